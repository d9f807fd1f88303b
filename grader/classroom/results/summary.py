"""What `learn grade` says on the terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from checks.text import counted
from grader.classroom.intake.listing import one_line
from grader.classroom.results.folder import Run
from grader.classroom.results.mistakes import CommonMistake
from grader.classroom.results.result import GRADER_ERROR, PENDING, StudentResult
from grader.terminal.console import plain, say

_MISTAKES_SHOWN = 3
_NAMES_SHOWN = 10


def print_class(run: Run, results: Sequence[StudentResult], mistakes: Sequence[CommonMistake], unchanged: int) -> None:
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in counts.most_common())
    say(plain(f"{run.lesson}, {counted(len(results), 'student')}: {tally}.", "bold"))
    say(f"Seed {run.seed}. {unchanged} unchanged since an earlier run." if unchanged else f"Seed {run.seed}.")
    if not run.contained:
        say(plain(f"Student code was not contained: {'; '.join(run.gaps)}.", "yellow"))
    if mistakes:
        say("", "Most common mistakes")
        for common in mistakes[:_MISTAKES_SHOWN]:
            title = common.mistake.title
            if not common.mistake.is_explained:
                title = f"No diagnosis, but alike: {title}"
            say(f"{len(common.members):6}  {one_line(title)}")
    if ungraded := [result for result in results if result.score is None and result.status != PENDING]:
        ungraded.sort(key=lambda result: result.status != GRADER_ERROR)
        lines = _first([f"{result.student.name}: {result.diagnosis or result.status}" for result in ungraded])
        say("", plain("Without a score", "yellow"), *(plain(f"  {line}") for line in lines))
    if counts[GRADER_ERROR]:
        say(plain("A grader error is not the student's fault. The same command tries those students again.", "red"))


def print_notes(notes: dict[str, list[str]], written: Sequence[Path]) -> None:
    say("", *(plain(f"{note}: {', '.join(_first(items))}", "yellow") for note, items in notes.items() if items))
    say(*(plain(f"Wrote {path}") for path in written))


def print_interrupted() -> None:
    say("", "Stopped. The same command carries on from here.")


def _first(items: list[str]) -> list[str]:
    shown = [one_line(item) for item in items[:_NAMES_SHOWN]]
    if len(items) > _NAMES_SHOWN:
        shown.append(f"and {len(items) - _NAMES_SHOWN} more")
    return shown
