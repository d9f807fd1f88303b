"""Following lines through sys.monitoring, where Python has it.

Since 3.12, each sys.settrace rewrites all the code that runs next, the worker's own too. For the hundreds of short
runs of a search, that takes longer than the runs. Here only the program's code is rewritten, and only once.
"""

import sys
from collections.abc import Callable
from types import CodeType

from grader.worker.tracing.tracer import Follow, Tracer

_TOOL = 4  # Python reserves this number for no kind of tool.
_EVENTS = sys.monitoring.events


class Monitor:
    """While it is entered, a tracer hears of the same calls and lines as it would from sys.settrace."""

    def __init__(self, own_file: Callable[[str], str | None]) -> None:
        self.own_file = own_file
        self.tracer: Tracer | None = None
        self.watched: list[CodeType] = []
        self.loop_lines: dict[tuple[int, int], int | None] = {}  # by a jump's code and offset

    def __enter__(self) -> Follow:
        sys.monitoring.use_tool_id(_TOOL, "learn")
        sys.monitoring.register_callback(_TOOL, _EVENTS.PY_START, self._start)
        sys.monitoring.register_callback(_TOOL, _EVENTS.LINE, self._line)
        sys.monitoring.register_callback(_TOOL, _EVENTS.JUMP, self._jump)
        sys.monitoring.set_events(_TOOL, _EVENTS.PY_START)
        sys.monitoring.restart_events()  # An earlier experiment may have followed other functions.
        return self._follow

    def __exit__(self, *_: object) -> None:
        sys.monitoring.set_events(_TOOL, _EVENTS.NO_EVENTS)
        for code in self.watched:
            sys.monitoring.set_local_events(_TOOL, code, _EVENTS.NO_EVENTS)
        sys.monitoring.free_tool_id(_TOOL)

    def _follow(self, tracer: Tracer | None) -> None:
        self.tracer = tracer

    def _start(self, code: CodeType, _: int) -> object:
        if self.tracer is None:
            return None if self.own_file(code.co_filename) else sys.monitoring.DISABLE
        if not self.tracer.follows(code):
            return sys.monitoring.DISABLE
        self.tracer.note_call(code)
        if not sys.monitoring.get_local_events(_TOOL, code):
            self.watched.append(code)
            sys.monitoring.set_local_events(_TOOL, code, _EVENTS.LINE | _EVENTS.JUMP)
        return None

    def _line(self, code: CodeType, line: int) -> None:
        if self.tracer:
            self.tracer.note_line(code, line)

    def _jump(self, code: CodeType, source: int, target: int) -> object:
        """A loop that stays on one line gives no event for the line, so its jump back stands for one."""
        key = id(code), source
        if key not in self.loop_lines:
            lines = {line for start, end, line in code.co_lines() if start <= source < end or start <= target < end}
            self.loop_lines[key] = lines.pop() if target < source and len(lines) == 1 else None
        if (line := self.loop_lines[key]) is None:
            return sys.monitoring.DISABLE
        self._line(code, line)
        return None
