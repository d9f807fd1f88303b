"""How a check's trials are run. Most go to a worker together, and two kinds go one by one."""

from collections.abc import Callable

from msgspec.structs import replace

from checks.base import Case, Check
from checks.kinds.growth import (
    COMPARED,
    ORDERS,
    GrowthCheck,
    allowed_order,
    cost_of,
    power_of,
    solutions_order,
    with_order,
)
from checks.kinds.own_tests import OwnTestsCheck, all_pass
from checks.observation import CLOCK, LINES, CheckProbe, Evaluate, Failure, Observation
from grader import limits
from grader.judge.swaps import observe_with_swaps
from grader.sandbox.sandbox import Sandbox

RunProbe = Callable[[CheckProbe], list[Observation]]

_CLEARLY_SLOW = 0.05  # seconds, from which times are steady enough to stop the climb
_MOST_REPEATS = 4
_WELL_WITHIN = 0.15  # of a power, by which a program must be under its limit to need only one repeat


def observe_check(
    check: Check, probe: CheckProbe, case: Case | None, run: RunProbe, sandbox: Sandbox, timeout: float
) -> list[Observation]:
    """`case` is None for the solution, which defines it."""
    if isinstance(check, GrowthCheck):
        ladder = _Ladder(check, probe, run, sandbox, timeout)
        return ladder.climb(case) if case else ladder.climb_as_the_solution()
    if isinstance(check, OwnTestsCheck):
        return _each_version_alone(check, probe, case, run, sandbox)
    return observe_with_swaps(run, probe, case.originals if case else None)


def _each_version_alone(
    check: OwnTestsCheck, probe: CheckProbe, case: Case | None, run: RunProbe, sandbox: Sandbox
) -> list[Observation]:
    """In a new worker and with one seed, so that tests can tell the versions apart only by what the code does."""
    seen = []
    for trial, inputs in zip(probe.trials, case.inputs if case else check.inputs(), strict=True):
        sandbox.release()
        seen += run(replace(probe, trials=(replace(trial, seed=probe.trials[0].seed),)))
        if not inputs["mistake"] and not all_pass(seen[-1]):
            break
    sandbox.release()  # It has held the solution.
    return seen


class _Ladder:
    """Runs ever larger sizes. Each run loads the file anew, so no cache carries over, and its least time counts."""

    def __init__(self, check: GrowthCheck, probe: CheckProbe, run: RunProbe, sandbox: Sandbox, timeout: float) -> None:
        self.check, self.sizes, self.probe, self.run, self.sandbox = check, check.sizes(), probe, run, sandbox
        self.most_cost = limits.GROWTH_TIME * timeout
        self.deadline = sandbox.seconds_used + self.most_cost  # for repeats
        self.last_deadline = sandbox.seconds_used + limits.EXCUSED_TIME * timeout  # A slow import is no growth.
        self.seen: list[Observation] = []

    @property
    def power(self) -> float:
        return power_of(self.sizes, list(map(cost_of, self.seen)))

    def climb(self, case: Case | None) -> list[Observation]:
        """It ends at a wrong result, or as soon as the time clearly grows too fast."""
        highest = ORDERS[allowed_order(case)] if case else float("inf")
        for number, trial in enumerate(self.probe.trials):
            if sum(map(cost_of, self.seen)) > self.most_cost or self.sandbox.seconds_used > self.last_deadline:
                return [*self.seen, Observation(failure=Failure("Stopped", limit="time"))]
            self.seen += self.run(replace(self.probe, trials=(trial,)))
            if self.seen[-1].failure or (case and not self.check.judge_alone(case, number, self.seen[-1]).passed):
                return self.seen
            if len(self.seen) == len(self.sizes) or (cost_of(self.seen[-1]) > _CLEARLY_SLOW and self.power > highest):
                self._steady(highest if case else 0)
                if self.power > highest:
                    break
        return (self._by_lines(highest) if highest < 1 else None) or self.seen

    def climb_as_the_solution(self) -> list[Observation]:
        seen = self.climb(None)
        if seen[-1].failure:
            return seen
        order = self.check.order or solutions_order(self.sizes, list(map(cost_of, seen)))
        return [with_order(one, order) for one in seen]

    def _by_lines(self, highest: float) -> list[Observation] | None:
        """Below n, a few microseconds decide, which no clock gives steadily. None unless the lines grow too fast."""
        if not isinstance(self.probe, Evaluate) or cost_of(self.seen[-1]) > _CLEARLY_SLOW:
            return None
        code = self.probe.code.replace(CLOCK, LINES)
        counted = self.run(replace(self.probe, code=code, trials=self.probe.trials[: len(self.seen)]))
        is_whole = not any(one.failure for one in counted)
        return counted if is_whole and power_of(self.sizes, list(map(cost_of, counted))) > highest else None

    def _steady(self, highest: float) -> None:
        """Other work on the machine only ever adds time, so repeats bring the times nearer to the true ones."""
        first = max(len(self.seen) - COMPARED, 0)
        for repeat in range(_MOST_REPEATS):
            is_settled = self.power < highest - _WELL_WITHIN or (highest and self.power > highest + 2 * _WELL_WITHIN)
            if repeat and (is_settled or self.sandbox.seconds_used > self.deadline):
                return
            again = self.run(replace(self.probe, trials=self.probe.trials[first : len(self.seen)]))
            for number, one in enumerate(again, first):
                if not one.failure and cost_of(one) < cost_of(self.seen[number]):
                    self.seen[number] = one
