"""`learn verify`."""

from contextlib import closing

from rich.text import Text

from grader.author.verified import Verified
from grader.author.verify import SEEDS, Audit, verify_lesson
from grader.course.catalog import Course
from grader.sandbox.pool import in_parallel
from grader.terminal.console import MARKS, plain, say
from grader.terminal.progress import with_progress

_FAULTS_SHOWN = 12


def verify(course: Course, names: tuple[str, ...]) -> bool:
    """A lesson that is named is always verified anew."""
    verified = Verified(course)
    audits = audit_lessons(course, names, {} if names else verified.unchanged())
    verified.keep(audits)
    return all(audit.is_sound for audit in audits.values())


def audit_lessons(course: Course, names: tuple[str, ...], unchanged: dict[str, Audit]) -> dict[str, Audit]:
    """Verify the named lessons, or all of them, and print what was found."""
    ids = list(dict.fromkeys(map(course.resolve, names)) or course.ids)
    # Later lessons tend to be the slow ones, so they start first.
    folders = [course.folder / id for id in reversed(ids) if id not in unchanged]
    with closing(in_parallel(verify_lesson, folders, [course.folder])) as results:
        fresh = {folder.name: audit for folder, audit in with_progress(results, len(folders), "Verifying")}
    audits, total = {id: fresh.get(id) or unchanged[id] for id in ids}, Audit()
    for id, audit in audits.items():
        say(*_lines(id, audit))
        total.mutants += audit.mutants
        total.caught += audit.caught
        total.excused += audit.excused
    sound = sum(audit.is_sound for audit in audits.values())
    say("", f"{sound} of {len(ids)} lessons are sound over {len(SEEDS)} seeds. {_mutants(total)}.")
    if len(fresh) < len(ids):
        say(f"{len(ids) - len(fresh)} of them had not changed. Name a lesson to verify it again.")
    return audits


def _mutants(audit: Audit) -> str:
    caught = f"{audit.caught} of {audit.mutants} mutants caught"
    return f"{caught}, {audit.excused} listed as right" if audit.excused else caught


def _lines(lesson_id: str, audit: Audit) -> list[Text]:
    problems = audit.faults + audit.weaknesses
    mark, colour = MARKS["failed" if audit.faults else "weak" if audit.weaknesses else "passed"]
    lines = [Text.assemble(plain(f"{mark} ", colour), plain(lesson_id, "bold"))]
    if problems:
        lines[0].append(" is broken" if audit.faults else " is weak")
    if audit.mutants:
        lines[0].append(f"  {audit.mistakes} mistakes, {audit.also_right} also right, {_mutants(audit)}")
    elif not problems:
        lines[0].append("  with no mutant to try")
    lines += [plain(f"\n{problem}") for problem in problems[:_FAULTS_SHOWN]]
    if len(problems) > _FAULTS_SHOWN:
        lines.append(plain(f"\n...and {len(problems) - _FAULTS_SHOWN} more."))
    return [*lines, Text()] if problems else lines
