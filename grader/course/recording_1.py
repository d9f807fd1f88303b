"""Format 1 of a students' edition, and its migration. These types never change."""

from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from checks.base import Check
from checks.kinds.gradient import GradientCheck
from checks.kinds.value import ValueCheck
from checks.observation import Inputs
from checks.values import Other, Value
from grader.course import recording

# A gradient check allowed this much unless it had a tolerance of its own.
_GRADIENT_TOLERANCE = 1e-6
# Exceptions that a stand-in for input() raised, and what Python's own raises.
_EXCEPTIONS = {
    ("WaitsForInput", "input() has nothing to read"): ("EOFError", "EOF when reading a line"),
    ("WaitsForInput", "no more lines for input()"): ("EOFError", "EOF when reading a line"),
    ("WaitsForInput", "breakpoint() has nobody to talk to"): ("EOFError", "breakpoint() has nobody to talk to"),
}


class _Probe(Struct):
    originals: Inputs = {}
    names: tuple[str, ...] = ()


class _Seen(Struct):
    value: Value = None
    printed: str = ""


class _Case(Struct):
    probe: _Probe | None = None
    inputs: tuple[Inputs, ...] = ({},)
    wanted: tuple[_Seen, ...] = ()
    seconds: float = 0.0


class _Behaviour(Struct):
    answers: tuple[Value, ...]
    absence: str


class _Mistake(Struct):
    say: str
    behaviours: tuple[_Behaviour | None, ...]


class Recording(Struct):
    editable: tuple[str, ...]
    fingerprint: int
    cases: tuple[_Case, ...]
    tasks: tuple[tuple[recording.Task, ...], ...]
    mistakes: tuple[_Mistake, ...]


def migrate_check(check: Check) -> Check:
    """The check as its author published it, where a key's meaning or default has changed since."""
    if isinstance(check, GradientCheck):
        return replace(check, tolerance=check.tolerance or _GRADIENT_TOLERANCE)
    if isinstance(check, ValueCheck) and check.same_type:
        return replace(check, same_type="containers")
    return check


def migrate(old: Recording) -> recording.Recording:
    return recording.Recording(
        format=recording.FORMAT,
        editable=old.editable,
        fingerprint=old.fingerprint,
        checks=tuple(map(_recorded_check, old.cases)),
        tasks=old.tasks,
        mistakes=tuple(recording.RecordedMistake(m.say, tuple(map(_behaviour, m.behaviours))) for m in old.mistakes),
    )


def _recorded_check(case: _Case) -> recording.RecordedCheck:
    if case.probe is None:
        return recording.RecordedCheck()
    return recording.RecordedCheck(
        inputs=case.inputs,
        wanted=tuple(recording.RecordedRun(seen.value, seen.printed) for seen in case.wanted),
        seconds=case.seconds,
        names=case.probe.names,
        originals=case.probe.originals,
    )


def _behaviour(old: _Behaviour | None) -> recording.Behaviour | None:
    if old is None:
        return None
    renamed: dict[Value, Value] = {_raised(*before): _raised(*now) for before, now in _EXCEPTIONS.items()}
    return recording.Behaviour(tuple(renamed.get(answer, answer) for answer in old.answers), old.absence)


def _raised(kind: str, message: str) -> Value:
    return Other("object", f"{kind} {crc32(message.encode()):08x}")
