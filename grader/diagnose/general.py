"""Mistakes that need no authoring, read from how the results differ across the trials."""

import math
from collections.abc import Iterator

from checks.base import Trial
from checks.compare import same
from checks.show import describe, index, show
from checks.values import Array, Group, Value, entries, grid, length, size
from grader.diagnose.arithmetic import Sample, explain_arithmetic
from grader.diagnose.form import explain_form, explain_order
from grader.judge.attempt import Attempt

_ENOUGH = 3
_MOST_ENTRIES = 100_000  # in all the trials that are searched for a rule


def explain_generally(attempt: Attempt) -> str:
    return next(filter(None, _candidates(attempt)), "")


def _candidates(attempt: Attempt) -> Iterator[str]:
    trial = attempt.smallest
    is_printed = attempt.check.reads_output
    if is_printed and not grid(trial.yours):
        return
    trials = [t for t in attempt.trials if t.passed or not t.seen.failure]
    trials = trials[: max(_MOST_ENTRIES // (size(trial.wanted) + 1), _ENOUGH)]
    if not any(t is trial for t in trials):
        trials.append(trial)
    failing = [t for t in trials if not t.passed]
    if attempt.trials[0].passed:  # Leftovers from earlier trials can pose as any other fault.
        yield _unsteady(attempt, trial)
    if not is_printed:
        yield _type_or_shape(trial, failing)
    yield _not_finite(trial)
    yield _constant(trials, is_printed)
    key = _part_at_fault(trial, is_printed)
    is_later_part = isinstance(trial.wanted, Group) and bool(key) and key[0] not in (0, trial.wanted.items[0])
    if is_later_part:  # The first part is right, and what it did to the inputs may be what spoils the rest.
        yield _modified(attempt, trial)
    if samples := _samples(trials, key):
        where = f"In number {key[0] + 1} of those printed: " if is_printed and key and isinstance(key[0], int) else ""
        rule = explain_arithmetic(samples)
        if rule:
            yield f"{where or f'At {index(key)}: '}{rule}" if key else rule
    if len(orders := {explain_order(t.yours, t.wanted, t.closeness) for t in failing}) == 1 and not is_printed:
        yield orders.pop()
    if not attempt.trials[0].passed:
        yield _unsteady(attempt, trial)
    if not is_later_part:
        yield _modified(attempt, trial)
    yield explain_pattern(attempt)


def _type_or_shape(trial: Trial, failing: list[Trial]) -> str:
    """A small example can have the right numbers by chance, so the largest has to agree."""
    largest = max(failing, key=lambda t: size(t.wanted), default=trial)
    small = explain_form(trial.yours, trial.wanted, trial.closeness)
    if small and _numbers_agree(trial) and not _numbers_agree(largest):
        return f"Your result is {describe(trial.yours)}, but it should be {describe(trial.wanted)}."
    yours = trial.yours
    if not small and isinstance(yours, Array) and "int" in yours.dtype and _has_decimals(trial.wanted):
        return "Your result is an array of integers, which cannot hold the decimals that are wanted."
    return small


def _numbers_agree(trial: Trial) -> bool:
    yours, wanted = (Group("list", tuple(sorted(entries(value)))) for value in (trial.yours, trial.wanted))
    return bool(wanted.items) and same(yours, wanted, trial.closeness)


def _not_finite(trial: Trial) -> str:
    found = trial.difference
    if not found or not isinstance(found.yours, float) or math.isfinite(found.yours):
        return ""
    if math.isnan(found.yours):
        return "Your result is nan, not a number. That comes from 0/0, inf/inf or the log of a negative number."
    return "Your result is infinite: a number overflowed, or something was divided by zero."


def _constant(trials: list[Trial], is_printed: bool) -> str:
    first = trials[0]
    if len(trials) < _ENOUGH or not all(same(t.yours, first.yours) for t in trials):
        return ""
    if sum(not same(t.wanted, first.wanted, first.closeness) for t in trials) < _ENOUGH - 1:
        return ""
    if is_printed:
        names = ", ".join(f"`{name}`" for name in trials[-1].inputs)
        return f"The line always shows the same numbers, whatever {names} may be. Work them out from the data."
    return f"Your result is always {show(first.yours)}, the same whatever the input."


def _part_at_fault(trial: Trial, is_printed: bool) -> tuple[Value, ...]:
    """In a result made of several things, the one that is wrong, if only one is."""
    yours, wanted = trial.yours, trial.wanted
    if not isinstance(yours, Group) or not isinstance(wanted, Group) or len(yours.items) != len(wanted.items):
        return ()
    if wanted.kind == "list" and grid(wanted) and not (is_printed and len(wanted.items) == 2):
        return ()
    found = trial.difference
    wrong = sum(not same(a, b, trial.closeness) for a, b in zip(yours.items, wanted.items, strict=True))
    return found.path[:1] if found and (wrong == 1 or not grid(wanted)) else ()


def _part(value: Value, key: tuple[Value, ...]) -> Value:
    if not key or not isinstance(value, Group):
        return value
    by_key: dict[Value, Value] = value.pairs() if value.kind == "dict" else dict(enumerate(value.items))
    return by_key.get(key[0])


def _samples(trials: list[Trial], key: tuple[Value, ...]) -> list[Sample]:
    samples = []
    for trial in trials:
        yours, wanted = grid(_part(trial.yours, key)), grid(_part(trial.wanted, key))
        if not yours or not wanted or yours[0] != wanted[0] or not all(map(math.isfinite, yours[1] + wanted[1])):
            return []
        inputs = {name: numbers for name, value in trial.inputs.items() if (numbers := grid(value))}
        samples.append(Sample(wanted[0], yours[1], wanted[1], inputs, trial.closeness.slack))
    return samples


def _unsteady(attempt: Attempt, trial: Trial) -> str:
    """Run the failing trial again by itself, and see whether the answer moves."""
    if not attempt.evaluation:
        return ""
    calls = attempt.again(trial, times=2, seed=0)
    if len(calls) < 2 or any(call.failure for call in calls):
        return ""
    if any(b"rand" in attempt.program.files[name] for name in attempt.reference.lesson.editable):
        other = attempt.again(trial, seed=1000)
        if other and not other[0].failure and not same(other[0].value, calls[0].value):
            return "Your result is different on each run: it depends on random numbers that no seed has fixed."
    if same(calls[0].value, trial.wanted, trial.closeness):
        return "The first call is right, but a second one is not: something is kept from one call to the next."
    return ""


def _modified(attempt: Attempt, trial: Trial) -> str:
    probe = attempt.case.probe
    if probe is None or not probe.trials[-1].given:
        return ""
    names = [name for seen in attempt.again(trial, trace=True) for name in seen.changed if name in trial.inputs]
    return f"Your code modifies its input `{names[0]}`. Work on a copy, or build a new value." if names else ""


def explain_pattern(attempt: Attempt) -> str:
    """What sets the inputs that pass apart from those that fail."""
    passing, failing = [t for t in attempt.trials if t.passed and t.inputs], attempt.failing
    if not passing or len(attempt.trials) < len(attempt.case.inputs) or not all(t.inputs for t in failing):
        return ""
    for name in [name for name in failing[0].inputs if _is_used(attempt, name)]:
        good, bad = ({length(t.inputs.get(name)) for t in group} for group in (passing, failing))
        if None in good | bad or good & bad or not _beyond_chance(len(passing), len(failing), len(good | bad)):
            continue
        if len(good) == 1:
            return (
                f"Your code is right only when `{name}` has length {min(good, key=str)}. It has to work for any length."
            )
        if len(bad) == 1:
            return f"Your code is right except when `{name}` has length {min(bad, key=str)}."
        if max(good) < min(bad):  # type: ignore[type-var,operator]
            return f"Your code is right only while `{name}` has a length of {max(good)} or less."  # type: ignore[type-var]
    chance = 1 / math.comb(len(passing) + len(failing), len(failing))
    tests = {"a negative number": _has_negative, "decimals": _has_decimals, "the same number twice": has_repeats}
    for name in [name for name in failing[0].inputs if _is_used(attempt, name) and chance < 0.01]:
        for what, test in tests.items():
            if all(test(t.inputs.get(name)) for t in failing) and not any(test(t.inputs.get(name)) for t in passing):
                return f"In these trials, your code goes wrong just when `{name}` has {what} in it."
    return ""


def _is_used(attempt: Attempt, name: str) -> bool:
    inputs = attempt.case.probe.trials[-1] if attempt.case.probe else None
    return inputs is not None and (name in inputs.given or name in inputs.swaps)


def _beyond_chance(passing: int, failing: int, lengths: int) -> bool:
    return passing + failing >= 8 and lengths < passing + failing and min(passing, failing) >= 2


def _has_negative(value: Value) -> bool:
    return any(entry < 0 for entry in entries(value))


def _has_decimals(value: Value) -> bool:
    return any(entry % 1 for entry in entries(value))


def has_repeats(value: Value) -> bool:
    numbers = entries(value)
    return len(set(numbers)) < len(numbers)
