"""`gradient`: the student's derivative agrees with central differences of the solution's function."""

from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

from checks.base import Case, Problem, RunningCheck, Trial, doc
from checks.closeness import Closeness, quantities
from checks.kinds.numeric import Tolerance, compared
from checks.observation import CheckProbe, Differentiate, Evaluate, Files, Observation
from checks.show import digits_to_tell, index, number
from checks.source import code_problem, words
from checks.values import Group


class GradientCheck(RunningCheck, frozen=True, kw_only=True, tag="gradient"):
    gradient: Annotated[str, doc("Code that gives the student's derivative.")]
    of: Annotated[str, doc("Code that gives the function's value. An array's entries are summed.")]
    wrt: Annotated[str | tuple[str, ...], doc("The input to nudge. With a list, `gradient` gives one result each.")]
    tolerance: Tolerance = 0.0

    @property
    def nudged(self) -> tuple[str, ...]:
        return (self.wrt,) if isinstance(self.wrt, str) else self.wrt

    def probe(self) -> CheckProbe:
        return Evaluate(file=self.file, trials=(), code=self.after_setup(self.gradient))

    def solution_probe(self) -> CheckProbe:
        # The function is the solution's, so a wrong one with a matching derivative does not pass.
        return Differentiate(file=self.file, trials=(), code=self.after_setup(self.of), nudged=self.nudged)

    def read_solution(self, seen: Observation) -> tuple[Observation, float]:
        assert isinstance(seen.value, Group)
        slopes, error = seen.value.items
        assert isinstance(slopes, Group) and isinstance(error, float)
        steepest = max((abs(slope) for _, numbers in quantities(slopes) for slope in numbers), default=0.0)
        # The second term allows for the tiny constants that people add to keep a log or a division safe.
        error += min(1e-6, 1e-4 * steepest)
        return replace(seen, value=slopes.items[0] if isinstance(self.wrt, str) else slopes), error

    def what_ran(self) -> str:
        return self.gradient.strip()

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key, code in ("gradient", self.gradient), ("of", self.of):
            if problem := code_problem(code, statements=True):
                yield key, f"`{key}` {problem}."
        if not self.nudged or not self.given.keys() >= set(self.nudged):
            yield "wrt", "`wrt` must name inputs listed under `given`."

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        trials = compared(case, seen, Closeness(self.tolerance))
        return [trial if trial.passed else replace(trial, detail=self._wrong_slope(trial)) for trial in trials]

    def _wrong_slope(self, trial: Trial) -> str:
        found = trial.difference
        if not found or not isinstance(found.yours, float | int) or not isinstance(found.wanted, float):
            return ""
        name, path = self.nudged[0], found.path
        if isinstance(self.wrt, tuple) and isinstance(path[0], int):
            name, path = self.wrt[path[0]], path[1:]
        digits = digits_to_tell(found)
        yours, wanted, entry = number(found.yours, digits), number(found.wanted, digits), f"{name}{index(path)}"
        if isinstance(self.wrt, str) and name not in words(self.gradient.strip().rpartition("\n")[2]):
            # The input is the check's own, and the student has never seen its name.
            return f"Your slope{f' at {index(path)}' if path else ''} is {yours}, but a nudge gives {wanted}."
        return f"Your slope for {entry} is {yours}, but nudging {entry} gives {wanted}."
