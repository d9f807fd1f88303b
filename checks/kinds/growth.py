"""`growth`: as the input grows, the code's time grows no faster than the solution's. Each size is a trial.

A worker gives the result and its seconds. The wanted value is the result and the name of the solution's order, which
holds on any machine.
"""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from checks.base import Case, CheckFault, Problem, RunningCheck, Trial, doc
from checks.closeness import Closeness, Quantities, quantities
from checks.kinds.numeric import Tolerance, compared, require_comparable
from checks.observation import CLOCK, CheckProbe, Evaluate, Files, Observation
from checks.source import code_problem, split_result, words
from checks.values import Group, Value

Order = Literal["log n", "sqrt n", "n", "n log n", "n^2", "n^3"]
# The highest power of n that each may show. Logarithms and the processor's caches add to the true one.
ORDERS = {"log n": 0.35, "sqrt n": 0.75, "n": 1.57, "n log n": 1.57, "n^2": 2.55, "n^3": 3.6, "2^n": math.inf}
_IN_WORDS = {
    "log n": "log n or less",
    "sqrt n": "√n",
    "n": "n or n log n",
    "n^2": "n²",
    "n^3": "n³",
    "2^n": "n⁴ or more",
}
COMPARED = 4  # the largest sizes that have run, over which the power is taken
_STEP, _MOST_SIZES, _SMALLEST = 3, 10, 3
# In seconds. Shorter times say more about the processor's caches than about the code.
_TOO_QUICK_TO_TELL, _SHORTEST, _MOSTLY_OVERHEAD = 150e-6, 40e-6, 1e-3
_FEWEST_LINES = 20


class GrowthCheck(RunningCheck, frozen=True, kw_only=True, tag="growth"):
    exact: ClassVar[bool] = False
    is_searched: ClassVar[bool] = False

    growth: Annotated[str, doc("Code whose time may grow no faster than the solution's. `given` sees the size, `n`.")]
    up_to: Annotated[int, Meta(ge=81, le=10**15), doc("The largest `n`.")] = 100_000
    order: Annotated[Order | None, doc("The fastest growth that passes. Default: the solution's.")] = None
    tolerance: Tolerance = 0.0

    def sizes(self) -> list[int]:
        step = max(_STEP, (self.up_to / (2 * _SMALLEST)) ** (1 / (_MOST_SIZES - 1)))
        sizes = (round(self.up_to / step**down) for down in reversed(range(_MOST_SIZES)))
        return [size for size in sizes if size >= _SMALLEST]

    def probe(self) -> CheckProbe:
        statements, result = map(ast.unparse, split_result(self.growth))
        timed = f"__started = {CLOCK}()\n{statements}\n(({result}), {CLOCK}() - __started)"
        return Evaluate(file=self.file, trials=(), code=self.after_setup(timed))

    def what_ran(self) -> str:
        return self.growth.strip()

    def problems(self) -> Iterator[Problem]:
        if problem := code_problem(self.growth, statements=True):
            yield "growth", f"`growth` {problem}."
            return
        try:
            self.probe()
        except RecursionError:
            yield "growth", "`growth` is nested too deeply. Move some of it into `setup`."
        if "n" in self.given:
            yield "given.n", "`n` is the size, which the check sets. Use it in the other inputs, and set `up_to`."
        if not any("n" in words(code) for code in (self.growth, self.setup, *self.given.values())):
            yield "growth", "Nothing here depends on the size. Use `n`, as in `given: {xs: rng.permutation(n)}`."
        for key in filter(lambda key: getattr(self, key), ("examples", "rerun_with")):
            yield key, f"The sizes are the trials here, so `{key}` has no use."
        yield from super().problems()

    def quantities(self, seen: Observation) -> Quantities:
        return quantities(_halves(seen)[0])

    def check_solution(self, case: Case) -> None:
        require_comparable(case)
        if ORDERS[allowed_order(case)] == math.inf:
            raise CheckFault("The solution's time grows faster than n³, so no answer could fail this check.")

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        trials = [self.judge_alone(case, number, one) for number, one in enumerate(seen)]
        wrong = next((number for number, trial in enumerate(trials) if not trial.passed), None)
        failure = None if wrong is None else seen[wrong].failure
        if wrong is not None and not (wrong and failure and failure.limit == "time"):
            return trials[: wrong + 1]
        costs = list(map(cost_of, seen[:wrong]))
        if wrong is None and power_of(self.sizes(), costs) <= ORDERS[allowed_order(case)]:
            return trials
        return [self._too_slow(costs, allowed_order(case), has_run_out=wrong is not None)]

    def judge_alone(self, case: Case, number: int, seen: Observation) -> Trial:
        """The result at one size."""
        own, wanted = (replace(one, value=_halves(one)[0]) for one in (seen, case.wanted[number]))
        alone = replace(case, inputs=(case.inputs[number],), wanted=(wanted,))
        return compared(alone, [own], Closeness(self.tolerance))[0]

    def _too_slow(self, costs: list[float], allowed: str, *, has_run_out: bool) -> Trial:
        sizes, wanted = self.sizes(), _IN_WORDS.get(allowed, allowed)
        measured = list(zip(sizes, costs, strict=False))[-COMPARED:]
        (small, least), (large, most) = measured[0], measured[-1]
        rows = [(f"n = {size:,}", _in_its_unit(cost)) for size, cost in measured]
        if (power := power_of(sizes, costs)) > ORDERS[allowed]:
            reason = f"Your results are right, but the work grows like {_IN_WORDS[_order_of(power)]}."
            detail = f"{large / small:,.0f} times the size takes {most / max(least, 1e-6):,.0f} times the work."
        else:
            reason = f"Your results are right up to n = {large:,}, and then the time runs out."
            detail = f"It has to reach n = {sizes[-1]:,}."
        rows += [(f"n = {sizes[len(costs)]:,}", "not finished in time")] if has_run_out else []
        reason += f" It should grow like {wanted}."
        return Trial(passed=False, yours="too slow", reason=reason, detail=detail, rows=tuple(rows))


def _in_its_unit(cost: float) -> str:
    return f"{cost:,} lines run" if isinstance(cost, int) else f"{cost * 1000:,.2f} ms"


def power_of(sizes: Sequence[int], costs: Sequence[float]) -> float:
    """The p for which the last few costs go as n to the p."""
    last = len(costs) - 1
    first = max(last + 1 - COMPARED, 0)
    is_counted = isinstance(costs[last], int)
    if first >= last or costs[last] < (_FEWEST_LINES if is_counted else _TOO_QUICK_TO_TELL):
        return 0.0
    least = max(costs[first], _FEWEST_LINES if is_counted else _SHORTEST)
    return math.log(costs[last] / least) / math.log(sizes[last] / sizes[first])


def solutions_order(sizes: Sequence[int], times: Sequence[float]) -> str:
    """A library's quick pass over the input hides behind the cost of calling it, and must not rule out a loop."""
    if times[-1] < _TOO_QUICK_TO_TELL:
        raise CheckFault("The solution is too quick to show how it grows. Say so with `order`, such as `order: log n`.")
    power = power_of(sizes, times)
    return _order_of(max(power, 1) if times[-1] < _MOSTLY_OVERHEAD else power)


def _order_of(power: float) -> str:
    return next(order for order, highest in ORDERS.items() if power <= highest)


def allowed_order(case: Case) -> str:
    return str(_halves(case.wanted[0])[1])


def with_order(seen: Observation, order: str) -> Observation:
    return replace(seen, value=Group("tuple", (_halves(seen)[0], order)))


def cost_of(seen: Observation) -> float:
    """Seconds, or as an int the lines that ran."""
    cost = _halves(seen)[1]
    return cost if isinstance(cost, int | float) and 0 <= cost < 1e15 else 1e15


def _halves(seen: Observation) -> tuple[Value, Value]:
    items = seen.value.items if isinstance(seen.value, Group) else ()
    return (items[0], items[1]) if len(items) == 2 else (None, None)
