"""`learn verify`."""

from contextlib import closing

from rich.text import Text

from grader.author.verify import SEEDS, Verdict, verify_lesson
from grader.course.catalog import Course
from grader.sandbox.pool import in_parallel
from grader.terminal.console import MARKS, plain, say
from grader.terminal.progress import with_progress

_FAULTS_SHOWN = 12


def verify(course: Course, names: tuple[str, ...]) -> bool:
    folders = [course.folder / id for id in dict.fromkeys(map(course.resolve, names)) or course.ids]
    # Later lessons tend to be the slow ones, so they start first.
    with closing(in_parallel(verify_lesson, folders[::-1], [course.folder])) as results:
        verdicts = dict(with_progress(results, len(folders), "Verifying"))
    for folder in folders:
        say(*_lines(folder.name, verdicts[folder]))
    unsound = sum(bool(verdict.faults) for verdict in verdicts.values())
    total = Verdict([])
    for verdict in verdicts.values():
        total.mutants += verdict.mutants
        total.caught += verdict.caught
        total.excused += verdict.excused
    say("", f"{len(folders) - unsound} of {len(folders)} lessons are sound over {len(SEEDS)} seeds. {_mutants(total)}.")
    return not unsound


def _mutants(verdict: Verdict) -> str:
    excused = f", {verdict.excused} listed as right" * bool(verdict.excused)
    return f"{verdict.caught} of {verdict.mutants} mutants caught{excused}"


def _lines(lesson_id: str, verdict: Verdict) -> list[Text]:
    mark, colour = MARKS["failed" if verdict.faults else "passed"]
    counts = f"{verdict.mistakes} mistakes, {verdict.also_right} also right, {_mutants(verdict)}"
    lines = [Text.assemble(plain(f"{mark} ", colour), plain(lesson_id, "bold"), f"  {counts}" * bool(verdict.mutants))]
    lines += [plain(f"\n{fault}") for fault in verdict.faults[:_FAULTS_SHOWN]]
    if len(verdict.faults) > _FAULTS_SHOWN:
        lines.append(plain(f"\n...and {len(verdict.faults) - _FAULTS_SHOWN} more."))
    return lines + [Text()] * bool(verdict.faults)
