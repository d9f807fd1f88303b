"""Shared by the kinds that compare a result with the wanted one."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from checks.base import Case, CheckFault, Trial, doc
from checks.closeness import Closeness, narrowest
from checks.compare import difference
from checks.observation import Observation
from checks.values import Other, first_object, walk

Tolerance = Annotated[float, Meta(ge=0, le=1e300), doc("How far a number may be from the wanted one.")]


def compared(case: Case, seen: list[Observation], closeness: Closeness) -> list[Trial]:
    """A trial for each observation, which passes when its value is close to the wanted one."""
    closeness = replace(closeness, scales=case.scales, bits=case.bits)
    trials = _trials(case, seen, closeness)
    if all(trial.passed or trial.seen.failure for trial in trials):
        return trials
    values = [one.value for one in seen]
    bits = narrowest(values, may_be_half=True)
    if bits == 16 == narrowest((one.value for one in case.wanted), may_be_half=True):
        bits = narrowest(values)  # The true results look the same, so it is no sign of float16.
    return _trials(case, seen, replace(closeness, bits=bits)) if bits < case.bits else trials


def _trials(case: Case, seen: list[Observation], closeness: Closeness) -> list[Trial]:
    trials = []
    for number, (inputs, own, wanted) in enumerate(zip(case.inputs, seen, case.wanted, strict=False)):
        allowed = closeness.widened(case.errors[number]) if case.errors else closeness
        passed = own.failure is None and difference(own.value, wanted.value, allowed) is None
        trials.append(
            Trial(passed=passed, inputs=inputs, seen=own, yours=own.value, wanted=wanted.value, closeness=allowed)
        )
    return trials


def require_comparable(case: Case) -> None:
    for part in (part for wanted in case.wanted for part in walk(wanted.value, skim=True)):
        if isinstance(part, Other) and part.kind == "object":
            raise _not_plain(part.text)


def require_plain(case: Case) -> None:
    for wanted in case.wanted:
        if name := first_object(wanted.value):
            raise _not_plain(name)


def _not_plain(name: str) -> CheckFault:
    return CheckFault(
        f"The solution gives a {name} object, which cannot be compared. "
        "End the code in plain data: an attribute, or list(...)."
    )
