"""Showing that a `while` loop or a wait never ends, so that nobody waits out the time limit.

A loop is a function of all that it can reach. Once it keeps coming to the same place with the same snapshot of that, it
will for ever. Any other loop is left to the time limit.
"""

import ast
import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from time import process_time
from types import FrameType
from typing import NamedTuple

from checks.observation import NEVER_ENDS, WAITS_FOR_EVER
from checks.source import is_empty_loop, tree_of
from grader.worker.snapshot import Names, snapshot
from grader.worker.stack import callers

SourceOf = Callable[[str], bytes | None]
_Place = ast.Name | ast.Attribute

# In seconds of processor time. Each look waits twice as long as the last, so slow code pays next to nothing.
_FIRST_WAIT, _LOOK = 0.015, 0.003
_MOST_FRAMES, _MOST_LOOPS = 50, 3  # that are looked at, from the innermost
_VISITS = 3  # The first round may still part two names for one list, or be handed an input by the lesson.
# These keep state where no variable shows it: for good, or while they run.
_OPAQUE = ast.YieldFrom | ast.Await | ast.Import | ast.ImportFrom | ast.ClassDef
_UNDER_WAY = ast.For | ast.ListComp | ast.DictComp | ast.SetComp | ast.GeneratorExp | ast.With | ast.Try


class _Loop(NamedTuple):
    lines: range
    anchors: set[int]  # lines at whose start the variables are all the state that there is
    variables: Names
    attributes: Names
    is_empty: bool


@contextmanager
def watching_loops(source_of: SourceOf, on_proof: Callable[[str], None]) -> Iterator[None]:
    if sys.platform == "win32":  # It has no timer signal.
        yield
        return
    wait = _FIRST_WAIT

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal wait
        signal.setitimer(signal.ITIMER_VIRTUAL, wait := 2 * wait)
        with suppress(RecursionError, MemoryError):
            if frame and _is_alone() and not sys.gettrace():
                _Follower(source_of, partial(on_proof, NEVER_ENDS)).follow(frame)

    def look_while_idle(_: int, frame: FrameType | None) -> None:
        if frame and _waits_for_a_thread(frame) and _is_alone():
            on_proof(WAITS_FOR_EVER)

    signal.signal(signal.SIGURG, look_while_idle)  # The timer counts only work, so the watchdog sends this.
    signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, wait)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _is_alone() -> bool:
    """Whether no other thread and no alarm could change what the code does next."""
    assert sys.platform != "win32"
    has_alarm = any(signal.getitimer(timer)[0] for timer in (signal.ITIMER_REAL, signal.ITIMER_PROF))
    return not has_alarm and len(sys._current_frames()) == 1


def _waits_for_a_thread(frame: FrameType) -> bool:
    """A queue, an event and a semaphore all wait in a Condition, which takes a lock that only `notify` frees."""
    threading = sys.modules.get("threading")
    if not threading or frame.f_code is not threading.Condition.wait.__code__:
        return False
    return frame.f_locals["timeout"] is None and frame.f_locals.get("waiter") in frame.f_locals["self"]._waiters


class _Follower:
    """Traces the loops that are running for a moment, and then lets them run at full speed again."""

    def __init__(self, source_of: SourceOf, on_proof: Callable[[], None]) -> None:
        self.source_of, self.on_proof = source_of, on_proof
        self.watched: list[tuple[int, _Loop, Counter[tuple[int, bytes]]]] = []  # each with its frame's id
        self.deadline = 0.0

    def follow(self, innermost: FrameType) -> None:
        for frame, loop in islice(self._running_loops(innermost), _MOST_LOOPS):
            if loop.is_empty:
                self.on_proof()
            if self._state(frame, loop) is not None:
                self.watched.append((id(frame), loop, Counter()))
                frame.f_trace = self
        if self.watched:
            self.deadline = process_time() + _LOOK
            sys.settrace(self)

    def __call__(self, frame: FrameType, event: str, _: object) -> "_Follower | None":
        with suppress(RecursionError, MemoryError):
            self.watched = [one for one in self.watched if one[0] != id(frame) or self._goes_on(frame, event, *one[1:])]
            if self.watched and process_time() < self.deadline:
                return self
        self.watched = []
        sys.settrace(None)
        frame.f_trace = None
        return None

    def _running_loops(self, innermost: FrameType) -> Iterator[tuple[FrameType, _Loop]]:
        for frame in islice(callers(innermost), _MOST_FRAMES):
            source = self.source_of(frame.f_code.co_filename)
            # A comprehension or a lambda is part of a line of the frame below it.
            is_part = frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>"
            if source and not is_part and (loops := _loops_in(source)):
                # A signal often finds the frame at a loop's jump back, which may have no line of its own.
                latest = [line for start, _, line in frame.f_code.co_lines() if start <= frame.f_lasti and line][-1:]
                yield from ((frame, loop) for loop in loops for line in latest if line in loop.lines)

    def _goes_on(self, frame: FrameType, event: str, loop: _Loop, visits: Counter[tuple[int, bytes]]) -> bool:
        if event != "line" or frame.f_lineno not in loop.anchors:
            # A `yield` counts as a return: whoever takes the items may stop asking for them.
            return event != "return" and frame.f_lineno in loop.lines
        if (state := self._state(frame, loop)) is None:
            return False
        visits[frame.f_lasti, state] += 1
        if visits[frame.f_lasti, state] == _VISITS:
            self.on_proof()
        return True

    def _state(self, frame: FrameType, loop: _Loop) -> bytes | None:
        scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
        return snapshot(scope, loop.variables, loop.attributes, lambda code: bool(self.source_of(code.co_filename)))


@lru_cache(maxsize=8)
def _loops_in(source: bytes) -> list[_Loop]:
    """The inner ones first."""
    loops = [node for node in ast.walk(tree_of(source)) if isinstance(node, ast.While)]
    return [_described(loop) for loop in reversed(loops) if not any(map(_is_opaque, ast.walk(loop)))]


def _is_opaque(node: ast.AST) -> bool:
    return isinstance(node, _OPAQUE) or (isinstance(node, _Place) and _name(node).startswith("__"))


def _described(loop: ast.While) -> _Loop:
    nodes = list(ast.walk(loop))
    lines = range(loop.lineno, _lines(loop.body[-1]).stop)
    midway = [node for node in nodes if isinstance(node, _UNDER_WAY)]
    spread = [
        node for node in nodes if isinstance(node, ast.expr | ast.Assign | ast.AugAssign) and len(_lines(node)) > 1
    ]
    anchors = set(lines).difference(*map(_lines, midway), *map(_lines, spread))
    adding = {place for node in nodes for place in _places_added_to(node)}

    def names(kind: type[_Place]) -> Names:
        places = {node for node in nodes if isinstance(node, kind)}
        return Names(read=set(map(_name, places - adding)), added_to=set(map(_name, places & adding)))

    return _Loop(lines, anchors, names(ast.Name), names(ast.Attribute), is_empty_loop(loop))


def _lines(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or 0) + 1)


def _name(place: _Place) -> str:
    return place.id if isinstance(place, ast.Name) else place.attr


def _places_added_to(node: ast.AST) -> Iterator[_Place]:
    match node:
        case ast.AugAssign(ast.Name() | ast.Attribute() as place, ast.Add() | ast.Sub()):
            yield place
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() | ast.Attribute() as place, "append" | "extend"))):
            yield place
        case ast.Assign([ast.Name() as name], ast.BinOp(ast.Name() as left, ast.Add())) if name.id == left.id:
            yield from (name, left)
