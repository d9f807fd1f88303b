"""Showing that a `while` loop never ends, so that nobody waits out the time limit.

A loop that touches only plain data, and perhaps prints it, is a function of that data. Once it keeps coming to the
same place with the same data, it will for ever. Any other loop is left to the time limit.
"""

import ast
import builtins
import marshal
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from time import process_time
from types import CodeType, FrameType
from typing import Any, NamedTuple

from checks.source import PURE_BUILTINS, is_empty_loop, tree_of
from grader.worker import streams

# In seconds of processor time. Each look waits twice as long as the last, so slow code pays next to nothing.
_FIRST_WAIT, _LOOK = 0.015, 0.003
_MOST_ITEMS = 1500
_VISITS = 3  # The first round may still part two names for one list, or be handed an input by the lesson.
_PURE_BUILTINS = {name: getattr(builtins, name) for name in PURE_BUILTINS}
_BUILTINS_WITH_PRINT = _PURE_BUILTINS | {"print": print}  # Nothing that goes to the screen comes back.
# These keep state where no variable shows it.
_OPAQUE = ast.With | ast.Try | ast.Yield | ast.YieldFrom | ast.Await | ast.Import | ast.ImportFrom | ast.ClassDef
_ITERATING = ast.For | ast.ListComp | ast.DictComp | ast.SetComp | ast.GeneratorExp


class _Loop(NamedTuple):
    lines: range
    anchors: set[int]  # lines at whose start the variables are all the state that there is
    steering: list[str]
    collectors: list[str]  # names that are only added to, and so cannot steer the loop
    is_empty: bool


@contextmanager
def watching_loops(source_of: Callable[[str], bytes | None], on_proof: Callable[[], None]) -> Iterator[None]:
    if sys.platform == "win32":  # It has no timer signal.
        yield
        return
    wait = _FIRST_WAIT

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal wait
        signal.setitimer(signal.ITIMER_VIRTUAL, wait := 2 * wait)
        with suppress(RecursionError, MemoryError):
            has_alarm = any(signal.getitimer(timer)[0] for timer in (signal.ITIMER_REAL, signal.ITIMER_PROF))
            if frame and not has_alarm and not sys.gettrace() and len(sys._current_frames()) == 1:
                _follow(frame, source_of, on_proof)

    signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, wait)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _follow(frame: FrameType, source_of: Callable[[str], bytes | None], on_proof: Callable[[], None]) -> None:
    while frame.f_back and _is_part_of_a_line(frame.f_code):
        frame = frame.f_back
    source = source_of(frame.f_code.co_filename) or b""
    # A signal often finds the frame at a loop's jump back, which may have no line of its own.
    latest = [line for start, _, line in frame.f_code.co_lines() if start <= frame.f_lasti and line][-1:]
    around = [loop for loop in _loops_in(source) for line in latest if line in loop.lines]
    if any(loop.is_empty for loop in around):
        on_proof()
    if loops := [loop for loop in around if _state(frame, loop) is not None]:
        frame.f_trace = _Follower(frame, loops, on_proof)
        sys.settrace(frame.f_trace)


def _is_part_of_a_line(code: CodeType) -> bool:
    """As a comprehension, a lambda or the work of `print` is."""
    return (code.co_name.startswith("<") and code.co_name != "<module>") or code.co_filename == streams.__file__


class _Follower:
    """Traces one frame for a moment, and then lets it run at full speed again."""

    def __init__(self, frame: FrameType, loops: list[_Loop], on_proof: Callable[[], None]) -> None:
        self.frame_id, self.on_proof, self.deadline = id(frame), on_proof, process_time() + _LOOK
        self.watched = [(loop, Counter[tuple[int, bytes]]()) for loop in loops]

    def __call__(self, frame: FrameType, event: str, _: object) -> "_Follower | None":
        with suppress(RecursionError, MemoryError):
            if id(frame) == self.frame_id:
                self.watched = [one for one in self.watched if event == "line" and self._goes_on(frame, *one)]
            if self.watched and process_time() < self.deadline:
                return self
        self.watched = []
        sys.settrace(None)
        frame.f_trace = None
        return None

    def _goes_on(self, frame: FrameType, loop: _Loop, visits: Counter[tuple[int, bytes]]) -> bool:
        if frame.f_lineno not in loop.anchors:
            return frame.f_lineno in loop.lines
        if (state := _state(frame, loop)) is None:
            return False
        visits[frame.f_lasti, state] += 1
        if visits[frame.f_lasti, state] == _VISITS:
            self.on_proof()
        return True


def _state(frame: FrameType, loop: _Loop) -> bytes | None:
    """None unless it is all plain data, and small."""
    scope: dict[str, Any] = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    if any(type(scope.get(name)) not in (list, tuple, str, int, float) for name in loop.collectors):
        return None
    harmless = _BUILTINS_WITH_PRINT if sys.stdout is sys.__stdout__ else _PURE_BUILTINS
    values = [scope.get(name) for name in loop.steering if scope.get(name) is not harmless.get(name, ...)]
    waiting: list[Any] = list(values)
    room = _MOST_ITEMS
    while waiting:
        value = waiting.pop()
        if type(value) in (list, tuple, dict, str) and (room := room - len(value)) < 0:
            return None
        if type(value) in (list, tuple, dict):
            waiting += [*value, *value.values()] if type(value) is dict else value
        elif type(value) not in (type(None), bool, int, float, str):
            return None
    return marshal.dumps(values)  # Its format also tells which lists are one and the same.


@lru_cache(maxsize=8)
def _loops_in(source: bytes) -> list[_Loop]:
    loops = (node for node in ast.walk(tree_of(source)) if isinstance(node, ast.While))
    return [_described(loop) for loop in loops if not any(map(_is_opaque, ast.walk(loop)))]


def _is_opaque(node: ast.AST) -> bool:
    return isinstance(node, _OPAQUE) or (isinstance(node, ast.Attribute) and node.attr.startswith("_"))


def _described(loop: ast.While) -> _Loop:
    nodes = list(ast.walk(loop))
    lines = range(loop.lineno, _lines(loop.body[-1]).stop)
    midway = [node for node in nodes if isinstance(node, _ITERATING)]
    spread = [
        node for node in nodes if isinstance(node, ast.expr | ast.Assign | ast.AugAssign) and len(_lines(node)) > 1
    ]
    anchors = set(lines).difference(*map(_lines, midway), *map(_lines, spread))
    adding = {name for node in nodes for name in _names_added_to(node)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    steering = {name.id for name in names if name not in adding}
    collectors = sorted({name.id for name in names} - steering)
    return _Loop(lines, anchors, sorted(steering), collectors, is_empty_loop(loop))


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or 0) + 1)


def _names_added_to(node: ast.AST) -> Iterator[ast.Name]:
    match node:
        case ast.AugAssign(ast.Name() as name, ast.Add() | ast.Sub()):
            yield name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as name, "append" | "extend"))):
            yield name
        case ast.Assign([ast.Name() as name], ast.BinOp(ast.Name() as left, ast.Add())) if name.id == left.id:
            yield from (name, left)
