"""A simple rule that turns the wanted numbers into the student's, in every trial."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct

from checks.closeness import Closeness
from checks.show import number
from checks.text import counted
from checks.values import Shape

_MOST_ENTRIES = 2000
Grid = tuple[Shape, list[float]]


class Numbers(Struct, frozen=True):
    """One trial as numbers. `yours` and `wanted` have the same shape."""

    shape: Shape
    yours: list[float]
    wanted: list[float]
    inputs: dict[str, Grid]
    slack: float


Rule = Callable[[Numbers, int], float]  # what the student's entry would be


def explain_arithmetic(samples: list[Numbers]) -> str:
    distinct = {abs(entry) for sample in samples for entry in sample.wanted[:_MOST_ENTRIES] if entry}
    # With fewer different numbers, almost any rule fits by chance.
    if len(distinct) < 3 or not any(any(sample.yours) for sample in samples):
        return ""
    for rules in _plain_rules(), _input_rules(samples), _fitted_rules(samples):
        for text, rule in rules:
            if _holds(rule, samples):
                return text
    return ""


def _holds(rule: Rule, samples: list[Numbers]) -> bool:
    """It must also account for most of the error, since nearly any rule fits an error that is within the slack."""
    error = unexplained = 0.0
    with suppress(ArithmeticError, ValueError, KeyError, IndexError):
        for sample in samples:
            for i, yours in enumerate(sample.yours[:_MOST_ENTRIES]):
                predicted, wanted = float(rule(sample, i)), sample.wanted[i]
                # The wanted number's own rounding is scaled by the rule.
                scale = 1 + min(abs(predicted / wanted), 10) if wanted else 2
                if not Closeness(sample.slack * scale + 1e-9 * abs(wanted)).holds(yours, predicted):
                    return False
                if math.isfinite(yours - wanted):
                    error, unexplained = error + abs(yours - wanted), unexplained + abs(yours - predicted)
        return unexplained < error / 5
    return False


def _of_wanted(function: Callable[[float], float]) -> Rule:
    return lambda sample, i: function(sample.wanted[i])


def _plain_rules() -> Iterator[tuple[str, Rule]]:
    yield "Your result has the right size but the opposite sign.", _of_wanted(lambda w: -w)
    for digits in range(7):
        to = counted(digits, "decimal") if digits else "a whole number"
        yield f"Your result is rounded to {to}. Keep more digits.", partial(_rounded, digits)


def _rounded(digits: int, sample: Numbers, i: int) -> float:
    """Being near the rounded number is not enough, since the wanted one is near it too."""
    yours, rounded = sample.yours[i], round(sample.wanted[i], digits)
    has_other_cause = rounded == sample.wanted[i] != yours  # Rounding would have changed nothing.
    return rounded if round(yours, digits) == yours and not has_other_cause else math.nan


def _input_rules(samples: list[Numbers]) -> Iterator[tuple[str, Rule]]:
    cut = "Your result has lost its decimals, as int(), // or an array of integers would make it."
    yield cut, _of_wanted(math.trunc)
    yield cut, _of_wanted(math.floor)
    yield "Your result is never negative: it is the absolute value of the wanted one.", _of_wanted(abs)
    yield "Your result is 0 wherever the wanted one is negative.", _of_wanted(lambda w: max(w, 0))
    for name in samples[0].inputs:
        yield from _rules_with(name, samples)
    yield "Your result is the square of the wanted one.", _of_wanted(lambda w: w * w)
    yield "Your result is the square root of the wanted one.", _of_wanted(math.sqrt)
    yield "Your result is 1 minus the wanted one.", _of_wanted(lambda w: 1 - w)
    yield "Your result is 1 divided by the wanted one: the fraction is upside down.", _of_wanted(lambda w: 1 / w)


def _rules_with(name: str, samples: list[Numbers]) -> Iterator[tuple[str, Rule]]:
    if any(name not in sample.inputs for sample in samples):
        return

    def entry(sample: Numbers, i: int) -> float:
        shape, numbers = sample.inputs[name]
        if shape != sample.shape[len(sample.shape) - len(shape) :] and len(numbers) != len(sample.wanted):
            raise ValueError("the input does not line up with the result")
        return numbers[i % len(numbers)]

    def count(sample: Numbers) -> int:
        return sample.inputs[name][0][0]

    if len({tuple(sample.inputs[name][1][:5]) for sample in samples}) > 1:
        yield f"Your result is just `{name}`, unchanged.", entry
        yield f"Your result is the wanted one minus `{name}`.", lambda s, i: s.wanted[i] - entry(s, i)
        yield f"Your result is the wanted one plus `{name}`.", lambda s, i: s.wanted[i] + entry(s, i)
        yield f"Your result is the wanted one times `{name}`.", lambda s, i: s.wanted[i] * entry(s, i)
        yield f"Your result lacks a factor of `{name}`.", lambda s, i: s.wanted[i] / entry(s, i)
    if len({sample.inputs[name][0][:1] for sample in samples}) > 1:
        factor = f"by a factor of len({name})"
        yield f"Your result is too large {factor}, as a sum is for a mean.", lambda s, i: s.wanted[i] * count(s)
        yield f"Your result is too small {factor}, as a mean is for a sum.", lambda s, i: s.wanted[i] / count(s)


def _fitted_rules(samples: list[Numbers]) -> Iterator[tuple[str, Rule]]:
    pairs = ((y, w, s.slack) for s in samples for y, w in zip(s.yours[:_MOST_ENTRIES], s.wanted, strict=False))
    yours, wanted, slack = max(pairs, key=lambda pair: abs(pair[1]))
    # Rounded numbers give only a rough ratio, so try the shortest first.
    for digits in 1, 2, 3, 8:
        times = float(f"{yours / wanted:.{digits}g}")
        over = float(f"{wanted / yours:.{digits}g}") if yours else 0.0
        offset = float(f"{yours - wanted:.{digits}g}")
        if abs(times) > 1 and abs(times * wanted - wanted) > 20 * slack:
            factor = "twice" if times == 2 else f"{_short(times)} times"
            yield f"Your result is {factor} the wanted one.", _of_wanted(times.__mul__)
        if abs(over) > 1 and abs(yours) > 10 * slack and abs(yours - wanted) > 10 * slack:
            part = "half the wanted one" if over == 2 else f"the wanted one divided by {_short(over)}"
            yield f"Your result is {part}.", _of_wanted(over.__rtruediv__)
        if abs(offset) > 10 * slack:
            side = "large" if offset > 0 else "small"
            yield f"Your result is too {side} by {_short(abs(offset))}.", _of_wanted(offset.__add__)


def _short(value: float) -> str:
    return number(value).removesuffix(".0")
