"""`learn verify`."""

from contextlib import closing

from rich.text import Text

from grader.author.verify import SEEDS, Audit, verify_lesson
from grader.course.catalog import Course
from grader.sandbox.pool import in_parallel
from grader.terminal.console import MARKS, plain, say
from grader.terminal.progress import with_progress

_FAULTS_SHOWN = 12


def verify(course: Course, names: tuple[str, ...]) -> bool:
    return not any(audit.faults or audit.weaknesses for audit in audit_lessons(course, names))


def audit_lessons(course: Course, names: tuple[str, ...]) -> list[Audit]:
    """Verify the named lessons, or all of them, and print what was found."""
    folders = [course.folder / id for id in dict.fromkeys(map(course.resolve, names)) or course.ids]
    # Later lessons tend to be the slow ones, so they start first.
    with closing(in_parallel(verify_lesson, folders[::-1], [course.folder])) as results:
        audits = dict(with_progress(results, len(folders), "Verifying"))
    total = Audit()
    for folder in folders:
        say(*_lines(folder.name, audits[folder]))
        total.mutants += audits[folder].mutants
        total.caught += audits[folder].caught
        total.excused += audits[folder].excused
    sound = sum(not audit.faults and not audit.weaknesses for audit in audits.values())
    say("", f"{sound} of {len(folders)} lessons are sound over {len(SEEDS)} seeds. {_mutants(total)}.")
    return list(audits.values())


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
    lines += [plain(f"\n{problem}") for problem in problems[:_FAULTS_SHOWN]]
    if len(problems) > _FAULTS_SHOWN:
        lines.append(plain(f"\n...and {len(problems) - _FAULTS_SHOWN} more."))
    return [*lines, Text()] if problems else lines
