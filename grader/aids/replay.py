"""One run of the student's code, line by line, as text for any screen."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from checks.base import Rows, Trial
from checks.observation import ENDLESS, Files, Snapshot
from checks.text import visible
from grader.aids.subject import Subject, subject_of
from grader.diagnose.evidence import is_endless
from grader.diagnose.feedback import exception_text, source_line, summarise
from grader.diagnose.shown import outcome_rows
from grader.diagnose.statements import assigned_by, only_defines
from grader.judge.experiments import Experiments
from grader.judge.results import Results

MOST_LINES = 2_500_000
_LAST_LINES = 10
_LONGEST_VALUE = 160


class Moment(Struct, frozen=True):
    file: str
    line: int  # `Submission.locate` says where that is in a notebook
    source: str  # with its indentation
    depth: int  # how many of the student's calls are open around this one
    event: Literal["call", "line", "return"]
    function: str  # `<module>` at the top level, which has no call and no return
    sets: Rows  # what the line set. For a call its arguments, and for a return `returns`, `yields` or `raises`
    variables: Rows  # all the names of this call afterwards


class Replay(Struct, frozen=True):
    inputs: Rows  # what ran, and on what
    moments: tuple[Moment, ...]
    ending: Rows  # yours and wanted, or the exception
    cut: str  # a sentence, if moments were left out
    cut_at: int = 0  # how many moments come before those that were left out


def replay_of(results: Results, step: int | None) -> Replay | None:
    """None when nothing can run, for which `subject.why_nothing_runs` has the words."""
    subject = subject_of(results, step)
    if subject is None:
        return None
    experiments, trial, moments = first_moments(subject)
    trace, cut, cut_at = trial.seen.trace, "", len(moments)
    shown = max((snapshot.count for snapshot in trace.snapshots), default=0)
    if is_endless(trial):
        first = f" These are the first {shown:,}." if 0 < shown < trace.count else ""
        cut = f"The trace was stopped after {min(trace.count, MOST_LINES):,} lines had run.{first}"
        cut = cut if trace.count else "The run was stopped before any of it could be traced."
    elif shown < trace.count:
        moments += _last_moments(subject, experiments, trial, shown)
        last = sum(moment.event == "line" for moment in moments[cut_at:])
        cut = f"{trace.count:,} lines ran. These are the first {shown:,}{f' and the last {last}' if last else ''}."
        cut = cut if shown + last < trace.count else ""
    ending = _ending(subject, subject.trial if is_endless(trial) else trial)
    return Replay(subject.inputs, tuple(moments), tuple(ending), cut, cut_at)


def first_moments(subject: Subject) -> tuple[Experiments, Trial, list[Moment]]:
    """Where the check's own code calls nothing of the student's, the file's top level is followed."""
    experiments = Experiments(subject.attempt)
    trial = experiments.replay(subject.sample, MOST_LINES)
    if not trial.seen.trace.snapshots and not experiments.follows_load and not is_endless(trial):
        experiments.follows_load = True
        trial = experiments.replay(subject.sample, MOST_LINES)
    return experiments, trial, _moments(trial.seen.trace.snapshots, subject.attempt.program.files)


def _last_moments(subject: Subject, experiments: Experiments, trial: Trial, shown: int) -> list[Moment]:
    """Only a second run can know where the end begins. Values for every line of the first would take minutes."""
    count, failure = trial.seen.trace.count, trial.seen.failure
    if failure and failure.kind == "RecursionError":  # The tracer's own calls would move the end.
        return []
    skipped = max(count - _LAST_LINES, shown)
    again = experiments.replay(subject.sample, MOST_LINES, skipped).seen.trace
    last = [snapshot for snapshot in again.snapshots if snapshot.count > skipped]
    return _moments(last, subject.attempt.program.files) if again.count == count else []


def _moments(snapshots: Sequence[Snapshot], files: Files) -> list[Moment]:
    moments: list[Moment] = []
    next_lines: dict[int, int | None] = {}  # by depth
    for snapshot in reversed(snapshots):
        place, depth, sets = snapshot.frame, max(snapshot.depth, 0), snapshot.sets
        next_line, next_lines[depth] = next_lines.get(depth), place.line if snapshot.event == "line" else None
        if place.file not in files or (place.function == "<module>" and only_defines(files[place.file], place.line)):
            continue
        if snapshot.has_finished:
            assigned = assigned_by(files[place.file], place.line, next_line)
            sets = {name: text for name, text in snapshot.variables.items() if name in assigned} | sets
        source = visible(source_line(files, place.file, place.line).expandtabs(4), 200)
        names = {name: text for name, text in snapshot.variables.items() if name.rpartition(".")[0] in ("", "self")}
        function, variables = _one_line(place.function), _rows(names)
        moments.append(Moment(place.file, place.line, source, depth, snapshot.event, function, _rows(sets), variables))
    return moments[::-1]


def _rows(texts: dict[str, str]) -> Rows:
    return tuple((_one_line(name), _one_line(text)) for name, text in texts.items())


def _one_line(text: str) -> str:
    return visible(text, _LONGEST_VALUE).replace("\n", " ")


def _ending(subject: Subject, trial: Trial) -> Iterator[tuple[str, str]]:
    failure = trial.seen.failure
    if failure and (failure.limit or failure.is_obstacle or failure.kind == ENDLESS):
        yield "stopped", summarise(subject.attempt, "error")
    elif failure and failure.kind != "SystemExit":
        yield "raised", visible(exception_text(failure), 300)
    yield from outcome_rows(subject.check, subject.sample, trial)
