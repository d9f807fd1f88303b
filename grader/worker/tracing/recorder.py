"""The tracer for a run that a student will read: a snapshot of each of its first lines, and of its last."""

from collections.abc import Callable, Iterable
from dis import opname
from inspect import CO_GENERATOR, CO_NEWLOCALS
from itertools import chain, islice
from types import FrameType, FunctionType, ModuleType
from typing import Any, Literal

from msgspec.structs import replace

from checks.observation import Experiment, Snapshot, Trace
from grader.worker.tracing.glance import attributes, glance
from grader.worker.tracing.tracer import Tracer

_FIRST_KEPT, _LAST_KEPT = 1000, 200
_MOST_NAMES, _MOST_MEMBERS = 60, 200


class _Call:
    """What one call held when it was last seen."""

    def __init__(self, frame: FrameType, depth: int) -> None:
        self.depth = depth
        self._look_at(frame)
        self.running: int | None = None  # the position of its unfinished line's snapshot
        self.error: BaseException | None = None  # one that is on its way out

    def _look_at(self, frame: FrameType) -> None:
        self.things = _things(frame)
        self.texts = {name: glance(thing) for name, thing in self.things.items()}
        self.members = _members(self.things)

    def changes(self, frame: FrameType) -> dict[str, str]:
        """An object that is new to a name is told as a whole, and one that was changed by its attributes."""
        things, texts, members = self.things, self.texts, self.members
        self._look_at(frame)
        changed = {name for name, text in self.texts.items() if texts.get(name) != text}
        # A list of objects reads differently once one of them has changed, though the line has not touched it.
        changed -= {name for name, held in self.members.items() if members.get(name) == held}
        rebound = {name for name, thing in self.things.items() if things.get(name) is not thing}
        parts = {name for name in changed | rebound if "." in name and name.partition(".")[0] not in rebound}
        wholes = {name for name in changed | rebound if "." not in name} - {name.partition(".")[0] for name in parts}
        return {name: text for name, text in self.texts.items() if name in parts or name in wholes}


class Recorder(Tracer):
    def __init__(self, own_file: Callable[[str], str | None], experiment: Experiment) -> None:
        super().__init__(own_file, experiment)
        self.resumes_after = experiment.resumes_after
        self.snapshots: list[Snapshot] = []
        self.open_calls: dict[FrameType, _Call] = {}
        self.room = _FIRST_KEPT

    def trace(self) -> Trace:
        return Trace(self.count, snapshots=tuple(self.snapshots))

    def enter(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        if not self._is_followed(frame):
            return None
        if self.room > 0 and frame.f_code.co_name != "<module>":
            call = self._call(frame)
            self._note("call", frame, call, {name: text for name, text in call.texts.items() if "." not in name})
        return self._follow

    def _is_followed(self, frame: FrameType) -> bool:
        """A comprehension is part of its line, and the body of a class only defines things."""
        code = frame.f_code
        file = self.own_file(code.co_filename)
        if file is None or code.co_name == "<module>":
            return file is not None
        is_function = bool(code.co_flags & CO_NEWLOCALS) and (code.co_name[0] != "<" or code.co_name == "<lambda>")
        return is_function and (file, code.co_firstlineno) not in self.ignored

    def _follow(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        if event == "line":
            if self.count == self.resumes_after and self.count and self.room <= 0:
                self.room, self.open_calls = _LAST_KEPT, {}
            self.count += 1
            if self.count > self.most_lines:
                self.cut(frame)
        if self.room > 0 or frame in self.open_calls:
            self._record(frame, event, argument)
        return self._follow

    def _record(self, frame: FrameType, event: str, argument: Any) -> None:
        call = self._call(frame)
        if event == "exception":
            # A loop over a generator ends with a StopIteration that the program never sees.
            call.error = None if argument[0] is StopIteration else argument[1]
            return
        if call.running is not None:
            line, sets = self.snapshots[call.running], call.changes(frame)
            finished = replace(line, sets=sets, variables=call.texts, has_finished=call.error is None)
            self.snapshots[call.running], call.running = finished, None
        if self.room > 0 and event == "line":
            call.running, call.error = len(self.snapshots), None
            self._note("line", frame, call, {})
            return
        del self.open_calls[frame]
        if isinstance(call.error, GeneratorExit) and self.snapshots[-1].event == "call":
            self.snapshots.pop()  # Python only woke the generator to close it.
        elif self.room > 0 and frame.f_code.co_name != "<module>":
            self._note("return", frame, call, _way_out(frame, call.error, argument))

    def _call(self, frame: FrameType) -> _Call:
        if frame not in self.open_calls:
            depth, caller = 0, frame.f_back
            while caller and caller not in self.open_calls:
                depth, caller = depth + self._is_followed(caller), caller.f_back
            self.open_calls[frame] = _Call(frame, depth + (self.open_calls[caller].depth + 1 if caller else 0))
        return self.open_calls[frame]

    def _note(
        self, event: Literal["call", "line", "return"], frame: FrameType, call: _Call, sets: dict[str, str]
    ) -> None:
        self.snapshots.append(Snapshot(event, self.place_of(frame), call.depth, self.count, sets, call.texts))
        self.room -= 1


def _way_out(frame: FrameType, error: BaseException | None, result: object) -> dict[str, str]:
    if error is not None:
        return {"raises": type(error).__name__}
    code = frame.f_code
    is_paused = code.co_flags & CO_GENERATOR and not opname[code.co_code[frame.f_lasti]].startswith("RETURN")
    return {"yields" if is_paused else "returns": glance(result)}


def _members(things: dict[str, object]) -> dict[str, list[int]]:
    """Of each list or dict of objects, which ones it holds."""
    groups = {name: thing for name, thing in things.items() if type(thing) in (list, tuple, dict)}
    firsts = ((name, list(islice(_entries(group), _MOST_MEMBERS))) for name, group in groups.items())
    return {name: list(map(id, entries)) for name, entries in firsts if entries and attributes(entries[0])}


def _entries(group: Any) -> Iterable[object]:
    entries: Iterable[object] = chain.from_iterable(group.items()) if isinstance(group, dict) else group
    return entries


def _things(frame: FrameType) -> dict[str, object]:
    """The call's names, and the attributes of the objects among them. What a file imports or defines is left out."""
    code = frame.f_code
    unshown = (ModuleType, FunctionType, type) if code.co_name == "<module>" else (ModuleType,)
    named = [(n, thing) for n, thing in frame.f_locals.items() if isinstance(n, str) and n.isidentifier()]
    things = {n: thing for n, thing in named if "__" not in n and not isinstance(thing, unshown)}
    things = dict(list(things.items())[-_MOST_NAMES:])
    return things | {f"{n}.{key}": part for n, thing in things.items() for key, part in attributes(thing).items()}
