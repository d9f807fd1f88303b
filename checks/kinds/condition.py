"""`condition`: any result for which an expression holds is right."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Annotated, Any, ClassVar

from checks.base import Problem, Rows, doc
from checks.kinds.open_ended import OpenEnded
from checks.rebuild import numpy
from checks.show import number
from checks.source import code_problem, split_result


class ConditionCheck(OpenEnded, frozen=True, kw_only=True, tag="condition"):
    means_wrong: ClassVar[type[Exception]] = Exception

    condition: Annotated[str, doc("Python that must be true. It sees `value`, `wanted`, `printed` and the inputs.")]
    say: Annotated[str, doc("What the condition asks for, in words.")] = ""

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if problem := code_problem(self.condition, statements=True):
            yield "condition", f"`condition` {problem}."

    def authors_code(self) -> str:
        return self.condition

    def shortfall(self) -> str:
        return f"Your result falls short. Wanted: {self.say.strip().rstrip('.')}." if self.say else ""

    def decide(self, names: dict[str, Any]) -> tuple[bool, str, Rows]:
        statements, result = split_result(self.condition)
        before = set(names)
        exec(compile(statements, "<condition>", "exec"), names)
        holds = eval(compile(result, "<condition>", "eval"), names)
        if not isinstance(holds, bool):
            entries = numpy().asarray(holds)
            holds = bool(entries.size and entries.all())
        measured = [
            (name, number(_as_python(item)))
            for name, item in names.items()
            if name not in before and isinstance(item, Real)
        ]
        wanted = self.say or self.condition.strip().splitlines()[-1]
        return holds, "", (*measured, ("wanted", wanted))


def _as_python(item: Any) -> float:
    return item if isinstance(item, bool) else int(item) if isinstance(item, Integral) else float(item)
