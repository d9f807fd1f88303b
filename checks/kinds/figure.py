"""`figure`: the code draws what it draws in the solution. Data and labels count, and style does not."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec.structs import replace

from checks.base import Case, CheckFault, Problem, RunningCheck, Trial, doc
from checks.closeness import Closeness
from checks.kinds.numeric import Tolerance, compared
from checks.observation import NAMED_DATA, CheckProbe, Evaluate, Files, Observation
from checks.show import digits_to_tell, show
from checks.source import code_problem
from checks.text import counted, visible
from checks.values import Group, Value, length

_FURTHER_MARKS = ("areas", "segments", "meshes", "contours")  # Where the solution has none, these are decoration.


class FigureCheck(RunningCheck, frozen=True, kw_only=True, tag="figure"):
    exact: ClassVar[bool] = False

    figure: Annotated[str, doc("Code that draws a matplotlib figure, or gives one.")]
    tolerance: Tolerance = 0.0

    def probe(self) -> CheckProbe:
        code = f"import matplotlib.pyplot\n{self.after_setup(self.figure)}"  # So that it is loaded off the clock.
        return Evaluate(file=self.file, trials=(), code=code, as_figure=True)

    def what_ran(self) -> str:
        return self.figure.strip()

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if problem := code_problem(self.figure, statements=True):
            yield "figure", f"`figure` {problem}."

    def check_solution(self, case: Case) -> None:
        if not all(length(wanted.value) for wanted in case.wanted):
            raise CheckFault("The solution draws no lines or other marks here.")

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        pairs = [_with_the_same_parts(*pair) for pair in zip(seen, case.wanted, strict=False)]
        own, wanted = zip(*pairs, strict=True)
        trials = compared(replace(case, wanted=wanted), list(own), Closeness(self.tolerance))
        return [trial if trial.passed or trial.seen.failure else _in_a_plots_terms(trial) for trial in trials]


def _with_the_same_parts(seen: Observation, wanted: Observation) -> tuple[Observation, Observation]:
    """Which data a word of the legend names is compared only where both figures show it."""
    own, needed = _plots(seen.value), _plots(wanted.value)
    for plots in zip(own, needed, strict=False):
        for marks in (marks for marks in _FURTHER_MARKS if not length(plots[1].get(marks))):
            for plot in plots:
                plot.pop(marks, None)
        named = [_pairs(plot.pop(NAMED_DATA, None)) for plot in plots]
        for plot, numbers in zip(plots, named, strict=True):
            plot[NAMED_DATA] = _group({word: numbers[word] for word in named[1] if word in named[0]})
    return _holding(seen, own), _holding(wanted, needed)


def _plots(figure: Value) -> list[dict[Value, Value]]:
    return list(map(_pairs, figure.items)) if isinstance(figure, Group) else []


def _pairs(value: Value) -> dict[Value, Value]:
    return value.pairs() if isinstance(value, Group) and value.is_keyed else {}


def _group(pairs: dict[Value, Value]) -> Group:
    return Group("dict", sum(pairs.items(), ()))


def _holding(seen: Observation, plots: list[dict[Value, Value]]) -> Observation:
    return replace(seen, value=Group("list", tuple(map(_group, plots)))) if plots else seen


def _in_a_plots_terms(trial: Trial) -> Trial:
    """A figure is a list of plots. Each has its texts, and for each sort of mark a list of series."""
    found = trial.difference
    if found is None or len(found.path) < 2:
        count, needed = length(trial.yours) or 0, length(trial.wanted) or 0
        reason = (
            f"Your figure has {counted(count, 'plot')}, and it should have {needed}." if count else "Nothing is drawn."
        )
        return replace(trial, reason=reason, rows=(("wanted", counted(needed, "plot")),))
    plot, part, *within = found.path
    place = f"In plot {plot + 1}: " if isinstance(plot, int) and length(trial.wanted) != 1 else ""
    if part == NAMED_DATA and within:
        reason = f"{place}The data and the legend's words are right, but {show(within[0])} names the wrong series."
        return replace(trial, reason=reason, rows=(("wanted", "each word on its own data"),))
    yours, wanted = (show(value, digits_to_tell(found)) for value in (found.yours, found.wanted))
    if not within and isinstance(found.wanted, str):
        fault = "is missing" if not found.yours else "is not the wanted one" if found.wanted else "does not belong"
        return replace(trial, reason=f"{place}The {part} {fault}.", rows=(("yours", yours), ("wanted", wanted)))
    if found.kind == "shape":
        yours, wanted = (str(length(value)) for value in (found.yours, found.wanted))
    what = _named(str(part), within, is_count=found.kind == "shape")
    return replace(trial, detail=visible(f"{place}{what} differs."), rows=(("yours", yours), ("wanted", wanted)))


def _named(part: str, within: list[Value], *, is_count: bool) -> str:
    if not within:
        return f"The number of {part}"
    series = (
        f"the {part}" if within[0] == 0 or not isinstance(within[0], int) else f"series {within[0] + 1} of the {part}"
    )
    quantity = f"the {within[1]} of {series}" if len(within) > 1 else series
    if is_count:
        return f"The number of entries in {quantity}"
    return f"Entry {within[2]} in {quantity}" if len(within) > 2 else quantity.capitalize()
