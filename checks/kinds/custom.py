"""`judge`: the author's own function decides, in the judge's process."""

import inspect
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Annotated, Any

from msgspec import field

from checks.base import CheckFault, Problem, Rows, doc
from checks.kinds.open_ended import OpenEnded
from checks.rebuild import numpy
from checks.source import functions, parse


class CustomCheck(OpenEnded, frozen=True, kw_only=True, tag="judge"):
    judge_with: Annotated[str, doc("A function in the lesson's folder, as judges.py:name.")] = field(name="judge")
    source: bytes = field(default=b"", name="#source")

    def companion(self) -> str:
        return self.judge_with.rpartition(":")[0]

    @property
    def function(self) -> str:
        return self.judge_with.rpartition(":")[2]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not self.companion():
            yield "judge", "Name the file and the function, as in `judge: judges.py:is_sorted`."
        elif parse(self.source) is None:
            yield "judge", f"{self.companion()} is not valid Python. Run it to see where."
        elif self.function not in functions(self.source):
            yield "judge", f"{self.companion()} defines no function named `{self.function}`."

    def authors_code(self) -> str:
        return self.source.decode(errors="replace")

    def decide(self, names: dict[str, Any]) -> tuple[bool, str, Rows]:
        function = _load(self.source, self.companion(), self.function)
        parameters = inspect.signature(function).parameters
        verdict = function(**{name: item for name, item in names.items() if name in parameters})
        if isinstance(verdict, str):
            return False, verdict, ()
        if not isinstance(verdict, bool) and not isinstance(verdict, numpy().bool_):
            raise CheckFault(f"`{self.function}` returned {verdict!r}. Return True, False, or the mistake in words.")
        return bool(verdict), "", ()


@lru_cache(maxsize=32)
def _load(source: bytes, file: str, name: str) -> Callable[..., object]:
    namespace: dict[str, Any] = {"__name__": "judges"}
    exec(compile(source, file, "exec"), namespace)
    function: Callable[..., object] = namespace[name]
    return function
