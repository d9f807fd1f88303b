"""The frames of an exception or a call. Importing `traceback` for this would add a twentieth to every check."""

from collections.abc import Iterator
from dis import Instruction, get_instructions
from types import CodeType, FrameType


def raised_through(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Each frame with its line, the innermost last."""
    entry = error.__traceback__
    while entry:
        yield entry.tb_frame, entry.tb_lineno or 0
        entry = entry.tb_next


def callers(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame itself first."""
    while frame:
        yield frame
        frame = frame.f_back


def instructions_within(code: CodeType) -> Iterator[Instruction]:
    """With those of the functions, classes and comprehensions inside it."""
    for step in get_instructions(code):
        yield step
        if isinstance(step.argval, CodeType):
            yield from instructions_within(step.argval)
