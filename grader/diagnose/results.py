"""Mistakes that show in how the results differ across the trials."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from checks.base import Trial
from checks.compare import same
from checks.show import column_name, describe, show
from checks.tables import COLUMNS, INDEX, VALUES, is_table
from checks.text import counted
from checks.values import Array, Group, Value, entries, grid, size
from grader.diagnose.arithmetic import Numbers, explain_arithmetic
from grader.diagnose.form import explain_form, explain_order, part_name

_ENOUGH = 3
_MOST_ENTRIES = 100_000  # in all the trials that are searched for a rule


def explain_results(trial: Trial, others: list[Trial], *, is_printed: bool) -> str:
    """`others` are all the trials of the check that the trial belongs to."""
    return next(filter(None, _candidates(trial, others, is_printed)), "")


def explain_rule(trial: Trial, trials: list[Trial], *, is_printed: bool) -> str:
    """A rule of arithmetic that turns the wanted numbers into the student's."""
    key = _part_at_fault(trial, is_printed)
    name = part_name(key, is_printed=is_printed)
    if key and is_table(trial.wanted):
        name = "Your result" if key[0] == VALUES else f"The column {column_name(key[0])} of your result"
    return explain_arithmetic(_as_numbers(trials, key)).replace("Your result", name)


def _candidates(trial: Trial, others: list[Trial], is_printed: bool) -> Iterator[str]:
    if trial.yours is None or (is_printed and not grid(trial.yours)):
        return
    trials = [t for t in others if (t.passed or not t.seen.failure) and t is not trial]
    trials = [trial, *trials[: max(_MOST_ENTRIES // (size(trial.wanted) + 1), _ENOUGH)]]
    failing = [t for t in trials if not t.passed]
    if not is_printed:
        yield _type_or_shape(trial, max(failing, key=lambda t: size(t.wanted)))
    found = trial.difference
    if found and isinstance(found.yours, float) and math.isnan(found.yours):
        yield "Your result is nan, not a number. That comes from 0/0, inf/inf or the log of a negative number."
    if found and isinstance(found.yours, float) and math.isinf(found.yours):
        yield "Your result is infinite: a number overflowed, or something was divided by zero."
    yield _constant(trials, is_printed)
    yield "" if is_printed else _unrounded(failing)
    yield explain_rule(trial, trials, is_printed=is_printed)
    if len(orders := {explain_order(t.yours, t.wanted, t.closeness) for t in failing}) == 1 and not is_printed:
        yield orders.pop()


def _type_or_shape(trial: Trial, largest: Trial) -> str:
    """A small example can have the right numbers by chance, so the largest has to agree."""
    small = explain_form(trial.yours, trial.wanted, trial.closeness)
    if small and _numbers_agree(trial) and not _numbers_agree(largest):
        is_grid = grid(trial.yours) and grid(trial.wanted)
        return "" if is_grid else f"Your result is {describe(trial.yours)}, but it should be {describe(trial.wanted)}."
    if isinstance(trial.yours, Array) and "int" in trial.yours.dtype and any(n % 1 for n in entries(trial.wanted)):
        return small or "Your result is an array of integers, which cannot hold the decimals that are wanted."
    return small


def _numbers_agree(trial: Trial) -> bool:
    yours, wanted = (Group("list", tuple(sorted(entries(value)))) for value in (trial.yours, trial.wanted))
    return bool(wanted.items) and same(yours, wanted, trial.closeness)


def _unrounded(failing: list[Trial]) -> str:
    pairs = [(trial.difference.yours, trial.difference.wanted) for trial in failing if trial.difference]
    floats = [(yours, wanted) for yours, wanted in pairs if isinstance(yours, float) and isinstance(wanted, float)]
    for digits in range(1, 5) if floats and len(floats) == len(failing) else ():
        # A whole number says nothing about decimals.
        if all(round(yours, digits) == wanted for yours, wanted in floats) and any(b % 1 for _, b in floats):
            return f"Your result is right but for its rounding: it should have {counted(digits, 'decimal')}."
    return ""


def _constant(trials: list[Trial], is_printed: bool) -> str:
    first = trials[0]
    if len(trials) < _ENOUGH or not all(same(t.yours, first.yours) for t in trials):
        return ""
    if sum(not same(t.wanted, first.wanted, first.closeness) for t in trials) < _ENOUGH - 1:
        return ""
    if is_printed:
        names = ", ".join(f"`{name}`" for name in trials[-1].inputs)
        return f"The line always shows the same numbers, whatever {names} may be. Work them out from the data."
    if is_table(first.yours):
        return "Your result is always the same table, whatever the input."
    return f"Your result is always {show(first.yours)}, the same whatever the input."


def _part_at_fault(trial: Trial, is_printed: bool) -> tuple[Value, ...]:
    """In a result made of several things, the one that is wrong, if only one is."""
    yours, wanted = trial.yours, trial.wanted
    if not isinstance(yours, Group) or not isinstance(wanted, Group) or len(yours.items) != len(wanted.items):
        return ()
    if wanted.kind == "list" and grid(wanted) and not (is_printed and len(wanted.items) == 2):
        return ()
    found = trial.difference
    if found and found.inside and not found.path:
        return tuple(key for key in found.inside.path[:1] if key not in (COLUMNS, INDEX))
    wrong = sum(not same(a, b, trial.closeness) for a, b in zip(yours.items, wanted.items, strict=True))
    key = found.path[:1] if found and (wrong == 1 or not grid(wanted)) else ()
    if key and isinstance(inner := _part(wanted, key), Group) and not grid(inner) and not is_table(inner):
        return key + _part_at_fault(replace(trial, yours=_part(yours, key), wanted=inner), is_printed)
    return key


def _part(value: Value, key: tuple[Value, ...]) -> Value:
    if not key or not isinstance(value, Group):
        return value
    by_key: dict[Value, Value] = value.pairs() if value.is_keyed else dict(enumerate(value.items))
    return _part(by_key.get(key[0]), key[1:])


def _as_numbers(trials: list[Trial], key: tuple[Value, ...]) -> list[Numbers]:
    found = []
    for trial in trials:
        yours, wanted = grid(_part(trial.yours, key)), grid(_part(trial.wanted, key))
        if not yours or not wanted or yours[0] != wanted[0] or not all(map(math.isfinite, yours[1] + wanted[1])):
            return []
        inputs = {name: numbers for name, value in trial.inputs.items() if (numbers := grid(value))}
        found.append(Numbers(wanted[0], yours[1], wanted[1], inputs, trial.closeness.slack))
    return found
