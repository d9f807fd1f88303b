"""Shared by the kinds under which many answers are right, and the author's code decides."""

from contextlib import nullcontext, suppress
from typing import Any, ClassVar

from checks.base import Case, CheckFault, Rows, Trial, ValueBased
from checks.kinds.numeric import require_plain
from checks.observation import Inputs, Observation
from checks.printed import without_prompts
from checks.rebuild import from_plain, numpy
from checks.show import describe, show
from checks.source import words
from checks.values import Array, Group, Value, code_of, first_object, grid, is_finite, is_sequence, walk


class OpenEnded(ValueBased, frozen=True, kw_only=True):
    exact: ClassVar[bool] = False
    # Exceptions from the author's code that show a wrong result, as long as the solution's raises none.
    means_wrong: ClassVar[type[Exception]] = LookupError

    def decide(self, names: dict[str, Any]) -> tuple[bool, str, Rows]:
        """Given `value`, `printed`, `wanted` and the inputs: the verdict, its reason and what to show."""
        raise NotImplementedError

    def authors_code(self) -> str:
        raise NotImplementedError

    def names_numpy(self) -> bool:
        """Where the author's code does not, and is handed no array, the judge does without numpy."""
        return not words(self.authors_code()).isdisjoint(("np", "numpy"))

    def shortfall(self) -> str:
        """What a wrong result is not, if the author has said."""
        return ""

    def check_solution(self, case: Case) -> None:
        require_plain(case)

    def judge_one(self, inputs: Inputs, seen: Observation, wanted: Observation) -> Trial:
        passed, reason, rows = (False, "", ()) if seen.failure else self._decide_safely(inputs, seen, wanted)
        return Trial(
            passed=passed,
            inputs=inputs,
            seen=seen,
            yours=seen.value,
            wanted=wanted.value,
            reason=reason,
            detail="" if passed else self.shortfall(),
            rows=(("yours", show(seen.value)), *rows) if not passed else (),
        )

    def _decide_safely(self, inputs: Inputs, seen: Observation, wanted: Observation) -> tuple[bool, str, Rows]:
        if seen.value is None and wanted.value is not None:
            return False, "", ()
        misfit = f"Your code gives {describe(seen.value)}, where this needs something like {describe(wanted.value)}."
        if describe(seen.value) == describe(wanted.value):
            misfit = "What is inside your result is not what this needs."
        a, b = grid(seen.value), grid(wanted.value)
        # Extra dimensions would broadcast in the author's code, and NaN slips through negated comparisons.
        if first_object(seen.value) or (a and b and a[1] and b[1] and len(a[0]) != len(b[0])):
            return False, misfit, ()
        if is_finite(wanted.value) and not is_finite(seen.value):
            return False, "Your result contains nan or inf: a calculation overflowed or divided by zero.", ()
        try:
            return self._decide_on(inputs, seen, wanted)
        except CheckFault:
            raise
        except Exception as error:
            told = f"{type(error).__name__}: {error}"
            if _outline(seen.value) != _outline(wanted.value):
                return False, misfit, ()
            with suppress(Exception):
                if isinstance(error, self.means_wrong) and self._decide_on(inputs, wanted, wanted)[0]:
                    return False, "", (("checking it", f"raises {told}"),)
            raise CheckFault(f"On the result {show(seen.value)}, the check raises {told}") from error

    def _decide_on(self, inputs: Inputs, seen: Observation, wanted: Observation) -> tuple[bool, str, Rows]:
        values = (seen.value, wanted.value, *inputs.values())
        has_numpy = self.names_numpy() or any(_needs_numpy(part) for one in values for part in walk(one, skim=True))
        names = {"printed": without_prompts(seen.printed), "wanted": from_plain(wanted.value)}
        names |= {"np": numpy()} if has_numpy else {}
        for name, item in inputs.items():
            names[name] = eval(code, names) if (code := code_of(item)) else from_plain(item)
        with numpy().errstate(all="ignore") if has_numpy else nullcontext():
            return self.decide(names | {"value": from_plain(seen.value)})


def _needs_numpy(part: Value) -> bool:
    return isinstance(part, Array) or (isinstance(part, Group) and part.kind == "array") or bool(code_of(part))


def _outline(value: Value) -> object:
    """Everything about a value but its numbers and letters."""
    if numbers := grid(value):
        return numbers[0], type(value), {type(entry) for entry in numbers[1]}
    if isinstance(value, Group) and value.kind == "dict":
        return {key: _outline(item) for key, item in value.pairs().items()}
    if isinstance(value, Group):
        return is_sequence(value), list(map(_outline, value.items))
    return type(value)
