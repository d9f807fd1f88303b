"""Following a run through the program's own lines."""

from collections.abc import Callable
from contextlib import suppress
from types import FrameType, ModuleType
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
        lines = {(self.own_file(path) or "", line or 0) for path, line in self.lines}
        return Trace(self.count, tuple(sorted(lines)), tuple(self.steps))

    def enter(self, frame: FrameType, event: str, _: object) -> Callable[..., Any] | None:
        code = frame.f_code
        file = self.own_file(code.co_filename)
        if file is None or (file, code.co_firstlineno) in self.ignored:
            return None
        if self.detail == "count":
            return self._count
        self.calls += 1
        is_comprehension = code.co_name[0] == "<" and code.co_name != "<module>"
        if self.detail == "values" and not is_comprehension:
            return _Call(self, frame, file)
        if not self.steps and code.co_name in self.followed:
            self.steps.append(
                TraceStep("call", Frame(file, frame.f_lineno, code.co_name), self.calls, _variables(frame))
            )
        return self.note_line

    def _count(self, frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        self.count += event == "line"
        if self.count > self.most_lines:
            self.cut(frame)
        return self._count

    def note_line(self, frame: FrameType, event: str, _: object) -> Callable[..., Any]:
        if event == "line":
            self.lines.add((frame.f_code.co_filename, frame.f_lineno))
            self.count += 1
        if self.count > self.most_lines:
            self.cut(frame)
        return self.note_line

    def cut(self, frame: FrameType | None) -> None:
        while frame and frame.f_back and not self.own_file(frame.f_code.co_filename):
            frame = frame.f_back
        if frame and not self.cut_at:
            code = frame.f_code
            self.cut_at = Frame(self.own_file(code.co_filename) or "", frame.f_lineno or 0, code.co_name)
        raise CutShort


class _Call:
    """Notes the steps of one call."""

    def __init__(self, tracer: Tracer, frame: FrameType, file: str) -> None:
        self.tracer, self.file, self.number = tracer, file, tracer.calls
        self.held: Inputs = {}
        self.last: TraceStep | None = None
        if len(tracer.steps) < _MOST_STEPS:
            self.held = _variables(frame)
            tracer.steps.append(TraceStep("call", self._place(frame), self.number, dict(self.held)))

    def __call__(self, frame: FrameType, event: str, result: object) -> "_Call":
        steps = self.tracer.steps
        if self.last and event != "exception":
            self.last.sets.update(self._changes(frame))
            self.last = None
        if event == "line" and len(steps) < _MOST_STEPS:
            self.last = TraceStep("line", self._place(frame), self.number, {})
            steps.append(self.last)
        elif event == "return" and len(steps) < _MOST_STEPS + _MOST_RETURNS:
            steps.append(TraceStep("return", self._place(frame), self.number, self._changes(frame), _plain(result)))
        self.tracer.note_line(frame, event, None)
        return self

    def _place(self, frame: FrameType) -> Frame:
        return Frame(self.file, frame.f_lineno or 0, frame.f_code.co_name)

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
