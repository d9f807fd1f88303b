"""The stored format of a students' edition: what the solution and the mistakes did, without their code.

It holds inputs and what came of them, and the engine judges those as it would a live run. Published courses must open
in every later release, so changing a type here, or in checks/values.py, means a new FORMAT and a migration.
"""

from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from checks.base import Check
from checks.observation import Failure, Inputs, Limit, Observation
from checks.values import Value
from grader.errors import LessonError

FILE = "recording.msgpack"
FORMAT = 2


class Task(Struct, frozen=True):
    """A function that the student has to write."""

    file: str
    name: str  # `f` or `Class.method`
    stores_in: str  # such as `self.value`; empty when the function returns its result


class RecordedRun(Struct, frozen=True, omit_defaults=True):
    """What a program did in one trial."""

    value: Value = None
    printed: str = ""
    raised: tuple[str, ...] = ()  # the exception's class and its bases
    message: str = ""
    limit: Limit | None = None

    def observation(self) -> Observation:
        failure = Failure(self.raised[0], self.message, limit=self.limit, bases=self.raised) if self.raised else None
        return Observation(self.value, self.printed, failure)


def recorded_run(seen: Observation, *, with_output: bool) -> RecordedRun:
    printed = seen.printed if with_output else ""
    if seen.failure is None:
        return RecordedRun(seen.value, printed)
    raised = tuple(dict.fromkeys((seen.failure.kind, *seen.failure.bases)))
    return RecordedRun(seen.value, printed, raised, seen.failure.message, seen.failure.limit)


class RecordedCheck(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The solution on one check. A rule runs nothing, and has the defaults."""

    inputs: tuple[Inputs, ...] = ()
    wanted: tuple[RecordedRun, ...] = ()
    seconds: float = 0.0
    names: tuple[str, ...] = ()  # those that the check's code takes from the student's file
    afresh: bool = False  # the solution neither prints nor sets a seed as it loads
    ends_with_second_call: bool = False  # the last trial repeats the one before, in a module that has been called once
    originals: Inputs = {}  # what the variables under `rerun_with` hold as the solution is written
    noise: dict[str, float] | None = None  # how far rounding moves the small numbers, by place. None: not measured
    errors: tuple[float, ...] = ()  # of a gradient's central differences, for each trial


class Behaviour(Struct, frozen=True, tag="summary"):
    """A failing program's answer in each trial of one check, in a form that another program's can equal."""

    answers: tuple[Value, ...]
    absence: str  # when there was no result, a word or a digest for what became of it


class RecordedFailure(Struct, frozen=True, tag="runs"):
    """A mistake on one check that it fails."""

    runs: tuple[RecordedRun, ...]
    # Where a missing result went, such as `printed` or `returned`. Its trace would give the solution away.
    whereabouts: str = ""


class RecordedMistake(Struct, frozen=True):
    say: str
    # For each check, None where the mistake passes. A rule, and an edition of format 1, have only a summary.
    checks: tuple[RecordedFailure | Behaviour | None, ...]
    cause: str = ""  # the kind of slip that it is, if it is one, by its name in grader/edits/kinds.py


class _Version(Struct, frozen=True):
    format: int


class _Header(_Version, frozen=True):
    editable: tuple[str, ...]


class Recording(_Header, frozen=True):
    fingerprint: int  # of the checks that were recorded
    checks: tuple[RecordedCheck, ...]
    tasks: tuple[tuple[Task, ...], ...]
    mistakes: tuple[RecordedMistake, ...]
    small_checks: tuple[RecordedCheck | None, ...] = ()  # each check on small inputs, for the diagnosis


_Stored = TypeVar("_Stored")


def read(folder: Path) -> bytes | None:
    return (folder / FILE).read_bytes() if (folder / FILE).is_file() else None


def editable(data: bytes, folder: Path) -> tuple[str, ...]:
    if _decode(data, folder, _Version).format > FORMAT:
        raise LessonError(f"{folder} was published by a newer version of learn. Update learn to open it.")
    return _decode(data, folder, _Header).editable


def decode(data: bytes, folder: Path) -> Recording:
    if _decode(data, folder, _Version).format == FORMAT:
        return _decode(data, folder, Recording)
    from grader.course import recording_1

    return recording_1.migrate(_decode(data, folder, recording_1.Recording))


def current_checks(data: bytes, folder: Path, checks: tuple[Check, ...]) -> tuple[Check, ...]:
    if _decode(data, folder, _Version).format == FORMAT:
        return checks
    from grader.course import recording_1

    return tuple(map(recording_1.migrate_check, checks))


def _decode(data: bytes, folder: Path, part: type[_Stored]) -> _Stored:
    try:
        return msgspec.msgpack.decode(data, type=part)
    except msgspec.DecodeError as error:
        raise LessonError(f"{folder / FILE} is damaged. Get a fresh copy of the course.") from error
