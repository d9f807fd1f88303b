"""Following a run through the program's own lines."""

import sys
from collections.abc import Callable
from contextlib import suppress
from types import CodeType, FrameType, ModuleType
from typing import Any

from checks.convert import to_plain
from checks.observation import Experiment, Frame, Inputs, Trace, TraceStep
from checks.values import Other, Value

_MOST_STEPS = 400
_MOST_RETURNS = 200
_MOST_ENTRIES = 2000


class CutShort(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Tracer:
    """`enter` is for `sys.settrace`. It counts lines, and with more detail notes them and the values that they set."""

    def __init__(self, own_file: Callable[[str], str | None], experiment: Experiment) -> None:
        self.own_file, self.most_lines = own_file, experiment.most_steps
        self.detail, self.followed, self.ignored = experiment.detail, experiment.followed, experiment.ignored
        self.count = self.calls = 0
        self.cut_at: Frame | None = None
        self.lines: set[tuple[str, int | None]] = set()  # with the file's path
        self.steps: list[TraceStep] = []

    def trace(self) -> Trace:
        if self.detail == "count":
            return Trace(self.count)
        lines = {(self.own_file(path) or "", line or 0) for path, line in self.lines}
        return Trace(self.count, tuple(sorted(lines)), tuple(self.steps))

    def enter(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        code = frame.f_code
        if not self.follows(code):
            return None
        self.note_call(code)
        is_comprehension = code.co_name[0] == "<" and code.co_name != "<module>"
        return _Call(self, frame) if self.detail == "values" and not is_comprehension else self.hear

    def hear(self, frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        if event == "line":
            self.note_line(frame.f_code, frame.f_lineno)
        return self.hear

    def follows(self, code: CodeType) -> bool:
        file = self.own_file(code.co_filename)
        return file is not None and (file, code.co_firstlineno) not in self.ignored

    def note_call(self, code: CodeType) -> None:
        self.calls += 1
        if self.detail == "lines" and not self.steps and code.co_name in self.followed:
            frame = self._innermost(sys._getframe())
            self.steps.append(TraceStep("call", self.place_of(frame), self.calls, _variables(frame)))

    def note_line(self, code: CodeType, line: int | None) -> None:
        self.count += 1
        if self.detail != "count":
            self.lines.add((code.co_filename, line))
        if self.count > self.most_lines:
            self.cut(sys._getframe())

    def cut(self, frame: FrameType | None) -> None:
        if frame and not self.cut_at:
            self.cut_at = self.place_of(self._innermost(frame))
        raise CutShort

    def place_of(self, frame: FrameType) -> Frame:
        code = frame.f_code
        return Frame(self.own_file(code.co_filename) or "", frame.f_lineno or 0, code.co_name)

    def _innermost(self, frame: FrameType) -> FrameType:
        """Of the program's own frames."""
        while frame.f_back and not self.own_file(frame.f_code.co_filename):
            frame = frame.f_back
        return frame


Follow = Callable[[Tracer | None], None]  # starts to report to a tracer, or with None stops


class _Call:
    """Notes the steps of one call."""

    def __init__(self, tracer: Tracer, frame: FrameType) -> None:
        self.tracer, self.place_of = tracer, tracer.place_of
        before = frame.f_trace  # A generator that goes on is still the same call.
        self.number: int = before.number if isinstance(before, _Call) and before.tracer is tracer else tracer.calls
        self.held: Inputs = {}
        self.last: TraceStep | None = None
        if len(tracer.steps) < _MOST_STEPS:
            self.held = _variables(frame)
            tracer.steps.append(TraceStep("call", self.place_of(frame), self.number, dict(self.held)))

    def __call__(self, frame: FrameType, event: str, result: object) -> "_Call":
        steps = self.tracer.steps
        if self.last and event != "exception":
            self.last.sets.update(self._changes(frame))
            self.last = None
        if event == "line" and len(steps) < _MOST_STEPS:
            self.last = TraceStep("line", self.place_of(frame), self.number, {})
            steps.append(self.last)
        elif event == "return" and len(steps) < _MOST_STEPS + _MOST_RETURNS:
            steps.append(TraceStep("return", self.place_of(frame), self.number, self._changes(frame), _plain(result)))
        self.tracer.hear(frame, event, None)
        return self

    def _changes(self, frame: FrameType) -> Inputs:
        before, self.held = self.held, _variables(frame)
        return {name: value for name, value in self.held.items() if name not in before or before[name] != value}


def _variables(frame: FrameType) -> Inputs:
    things = dict(frame.f_locals)
    with suppress(KeyError, TypeError):
        things |= {f"self.{name}": thing for name, thing in vars(things["self"]).items()}
    shown = ((name, thing) for name, thing in things.items() if isinstance(name, str) and "__" not in name)
    return {name: _plain(thing) for name, thing in shown if not isinstance(thing, ModuleType)}


def _plain(thing: object) -> Value:
    """An object, or a value too large to follow, is known by its class alone."""
    if type(thing).__module__ in ("builtins", "numpy", "collections"):
        with suppress(Exception):
            return to_plain(thing, _MOST_ENTRIES)
    return Other("object", type(thing).__name__)
