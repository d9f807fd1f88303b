"""`value`: the code gives what it gives in the solution."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta
from msgspec.structs import replace

from checks import printed
from checks.base import Case, CheckFault, Trial, ValueBased, doc
from checks.closeness import DIGITS, Closeness
from checks.kinds.numeric import Tolerance, compared, require_comparable
from checks.observation import Files, Observation
from checks.show import describe, show
from checks.values import Array, Group, Other, Value, parts

_WORDS: dict[bool | None, tuple[str, ...]] = {
    True: ("true", "yes", "on"),
    False: ("false", "no", "off"),
    None: ("", "null", "~", "none"),
}


class ValueCheck(ValueBased, frozen=True, kw_only=True, tag="value"):
    expect: Annotated[Any, doc("What the solution must give: for the first example, if there are any.")] = UNSET
    tolerance: Tolerance = 0.0
    digits: Annotated[int, Meta(ge=1, le=15), doc("How many significant digits of a float must agree.")] = DIGITS
    same_type: Annotated[
        bool | Literal["containers"], doc("Tell lists, tuples and arrays apart. With true, ints, floats and bools too.")
    ] = False

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        trials = compared(case, seen, Closeness(self.tolerance, digits=self.digits))
        return [self._with_types_checked(trial) if trial.passed and self.same_type else trial for trial in trials]

    def _with_types_checked(self, trial: Trial) -> Trial:
        pairs = list(_counterparts(trial.yours, trial.wanted))
        for yours, wanted in pairs:
            if _container(yours) != _container(wanted):
                reason = f"The contents are right, but they are in {describe(yours)}. This needs {describe(wanted)}."
                return replace(trial, passed=False, reason=reason)
        for yours, wanted in pairs if self.same_type is True else ():
            if (own := _number_type(yours)) != (needed := _number_type(wanted)):
                reason = f"{show(yours)} has the right value, but it is {own}. This needs {needed}."
                if isinstance(wanted, Array):
                    reason = f"The numbers are right, but each is {own}. This needs an array in which each is {needed}."
                return replace(trial, passed=False, reason=reason, instead=own)
        return trial

    def check_solution(self, case: Case) -> None:
        require_comparable(case)
        if self.expect is UNSET:
            return
        # `expect: 0` is true of a solution that gives rounding noise.
        slack = self.tolerance + max((scale.noise for scale in case.scales.values()), default=0.0)
        for wanted in case.wanted[:1] if self.examples or self.rerun_with else case.wanted:
            if not _pins(self.expect, wanted.value, slack):
                raise CheckFault(
                    f"The solution gives {show(wanted.value)}, but `expect` says {_as_written(self.expect)}. "
                    "Correct whichever is wrong."
                )


def _counterparts(yours: Value, wanted: Value) -> Iterator[tuple[Value, Value]]:
    """Of two values that are equal: the two, and each part of one with its part of the other."""
    yield yours, wanted
    if isinstance(yours, Group) and isinstance(wanted, Group):
        own = yours.items
        if wanted.is_keyed:
            pairs = {key: (key, item) for key, item in yours.pairs().items()}
            own = tuple(part for pair in wanted.pairs().items() for part in pairs.get(pair[0], pair))
        for pair in zip(own, wanted.items, strict=False):
            yield from _counterparts(*pair)


def _number_type(value: Value) -> str:
    if isinstance(value, Array) and value.data:
        name = value.dtype.removeprefix("u").rstrip("0123456789")
    else:
        name = value.kind if isinstance(value, Other) else type(value).__name__
    return {"bool": "a bool", "int": "an int", "float": "a float", "complex": "a complex number"}.get(name, "")


def _container(value: Value) -> str:
    return value.kind if isinstance(value, Group) else "array" if isinstance(value, Array) else ""


def _pins(expect: Any, value: Value, slack: float) -> bool:
    """YAML scalars arrive as text, and the solution's value says how to read them: `no` may be False or "no"."""
    if isinstance(expect, dict) and _container(value) == "set" and not any(expect.values()):
        expect = list(expect)  # YAML reads {a, b} as keys without values.
    if isinstance(expect, dict):
        pairs = value.pairs() if isinstance(value, Group) and value.kind == "dict" else None
        return (
            pairs is not None
            and len(pairs) == len(expect)
            and all(any(_pins(k, a, 0) and _pins(v, b, slack) for a, b in pairs.items()) for k, v in expect.items())
        )
    if isinstance(expect, list):
        if (
            not isinstance(value, Array | Group)
            or _container(value) in ("dict", "record", "table")
            or len(parts(value)) != len(expect)
        ):
            return False
        if _container(value) == "set":
            return all(any(_pins(e, item, slack) for e in expect) for item in parts(value))
        return all(_pins(e, item, slack) for e, item in zip(expect, parts(value), strict=True))
    if isinstance(value, str):
        return bool(expect == value)
    if (value is None or isinstance(value, bool)) and expect.lower() in _WORDS[value]:
        return True
    if not isinstance(value, int | float):
        return [line.pattern + str(line.numbers) for line in printed.read(expect)] == [
            line.pattern + str(line.numbers) for line in printed.read(show(value))
        ]
    if isinstance(value, int) and expect.lstrip("-").isdecimal():
        return abs(int(expect) - value) <= slack
    try:
        written = float(expect.lower().replace(".nan", "nan").replace(".inf", "inf"))
    except ValueError:
        return False
    decimals = max((n.decimals or 0 for line in printed.read(expect) for n in line.numbers), default=0)
    # 0.389 is a rounding, but 2.0 and 0.5 are meant exactly.
    rounding = 0.5 * 10.0**-decimals if decimals > 1 else 0.0
    return Closeness(slack + rounding + (1e-9 if written == 0 else 0.0)).holds(written, value)


def _as_written(expect: Any) -> str:
    if isinstance(expect, list):
        return "[" + ", ".join(map(_as_written, expect)) + "]"
    return str(expect) or "nothing"
