"""What `input()` does when nobody is left to type. In Python it raises EOFError, and here it mostly does too."""

import os
import sys
from collections.abc import Iterator
from dis import get_instructions
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from grader.worker.stack import callers, instructions_within

_PATIENCE = 25  # calls in one run


class Unanswered:
    def __init__(self) -> None:
        self.folder = os.getcwd()
        self.count = 0

    def reply_to(self, asker: FrameType) -> str:
        """The line that is read. An empty one is the end of the input."""
        self.count += 1
        if self.count < _PATIENCE:
            return "\n" if _only_pauses(asker.f_code, asker.f_lasti) else ""
        # A loop catches the error and asks again, so it is raised once more from within the handler.
        for frame in callers(asker):
            if frame.f_code.co_filename.startswith(self.folder):
                frame.f_trace = _raise_on_the_next_line
        sys.settrace(sys.gettrace() or (lambda *_: None))
        return ""


@lru_cache(maxsize=64)
def _only_pauses(code: CodeType, offset: int) -> bool:
    """As `input("Press Enter")` does, whose result is thrown away or never read."""
    step = next((step for step in get_instructions(code) if step.offset > offset), None)
    if step and step.opname in ("STORE_NAME", "STORE_FAST"):
        return step.argval not in _names_read(code)
    return step is not None and step.opname == "POP_TOP"


def _names_read(code: CodeType) -> Iterator[object]:
    for step in instructions_within(code):
        if "LOAD" in step.opname and "CONST" not in step.opname:
            yield from step.argval if isinstance(step.argval, tuple) else [step.argval]


def _raise_on_the_next_line(frame: FrameType, event: str, _: object) -> Any:
    if event == "line":
        raise EOFError("EOF when reading a line")
    return _raise_on_the_next_line
