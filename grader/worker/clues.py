"""Where a program's values went, for explaining a result that is missing."""

from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, Literal

from checks.convert import to_plain
from checks.observation import Clue, Frame
from checks.values import first_object

_MOST_CALLS = 500
_MOST_CLUES = 300
_MOST_ENTRIES = 2000


class Tracer:
    """A profile function that notes what each of the program's functions holds as it returns."""

    def __init__(self, own_file: Callable[[str], str | None]) -> None:
        self.own_file = own_file
        self.calls = 0
        self.found: dict[tuple[str, str, str], Clue] = {}

    def __call__(self, frame: FrameType, event: str, result: object) -> None:
        code = frame.f_code
        is_module = code.co_name == "<module>"
        file = self.own_file(code.co_filename) if event == "return" else None
        if file is None or (code.co_name[0] == "<" and not is_module):
            return
        self.calls += 1
        if self.calls > _MOST_CALLS:
            return
        where = Frame(file, frame.f_lineno, code.co_name)
        self._note("returned", code.co_name, result, where)
        for name, item in list(frame.f_locals.items()):
            self._note("global" if is_module else "local", name, item, where)
        with suppress(Exception):
            for name, item in vars(frame.f_locals["self"]).items():
                self._note("attribute", name, item, where)

    def _note(
        self, place: Literal["returned", "local", "attribute", "global"], name: str, item: Any, at: Frame
    ) -> None:
        with suppress(Exception):
            value = to_plain(item, _MOST_ENTRIES)
            if value is not None and not first_object(value) and "__" not in name and len(self.found) < _MOST_CLUES:
                self.found[place, name, at.function] = Clue(place, name, value, at)
