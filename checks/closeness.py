"""How far apart two numbers may be and still be the same answer.

A number is held to a share of its own size, so 0 is not 4e-19. Where terms cancel, that is too strict, so each *place*
in a result also has a floor, taken from the numbers that the solution gives there in all of a check's trials.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from checks.values import NUMBER_OR_NONE, Array, Group, Other, Value

DIGITS = 6
Quantities = Iterable[tuple[str, Sequence[float]]]  # numbers, by their place in a result

# By the bits of a narrow float: about a hundred of its roundings, or five of float16's.
_NARROW_SHARE = {32: 2e-5, 16: 5e-3}
# Beside quantities of size 1, what is below this may be rounding noise.
_SMALL = 1e-9
_SAMPLE = 500
_NO_NUMBERS = {str, Other, type(None)}


class Scale(Struct, frozen=True):
    """The solution's numbers at one place."""

    size: float = 0.0  # a typical one, or 0 where all are zero or noise
    noise: float = 0.0  # how far rounding can move the small ones
    surroundings: float = 1.0  # the largest number among the inputs


_UNKNOWN = Scale()


class Closeness(Struct, frozen=True):
    slack: float = 0.0  # an absolute allowance on top of all else
    scales: dict[str, Scale] = {}
    bits: int = 64  # of the narrowest float that was used
    digits: int = DIGITS

    def holds(self, yours: float, wanted: float, place: str = "") -> bool:
        if yours == wanted or (yours != yours and wanted != wanted):
            return True
        if not isinstance(wanted, int):
            return math.isfinite(wanted) and abs(yours - wanted) <= self.slack + self._rounding(wanted, place)
        # A count that is off by one is wrong, however large it is.
        if isinstance(yours, int) or abs(wanted) >= 2**53:
            return self.slack > 0 and abs(yours - wanted) <= self.slack
        rounding = self._rounding(wanted, place) if self.bits < 64 or not wanted else _SMALL + 1e-13 * abs(wanted)
        return abs(yours - wanted) <= self.slack + min(rounding, 0.1)

    def _rounding(self, wanted: float, place: str) -> float:
        scale, size = self.scales.get(place, _UNKNOWN), abs(wanted)
        if self.bits < 64:
            share = _NARROW_SHARE[self.bits]
            floor = share * (scale.size or scale.surroundings)
            is_another_scale = size < 1e-10 * scale.size  # Chance cancellation never comes this near to zero.
        else:
            share = 10.0**-self.digits
            largest = max(scale.size, scale.surroundings)
            floor = min(_SMALL * min(largest, 1) + 1e-13 * largest, share * scale.size or math.inf)
            is_another_scale = True
        if size > scale.noise and is_another_scale:
            floor = min(floor, 1000 * 10.0**-self.digits * size)
        return share * size + max(floor, scale.noise)

    def widened(self, slack: float) -> "Closeness":
        return replace(self, slack=self.slack + slack)

    def for_wrong_answers(self) -> "Closeness":
        """Nobody has measured a wrong answer's noise, so what is far below the right answer counts as zero."""
        noise = {place: max(s.noise, _SMALL * (s.size or s.surroundings)) for place, s in self.scales.items()}
        return replace(self, scales={place: replace(s, noise=noise[place]) for place, s in self.scales.items()})


def place_within(place: str, container: Value, key: Value) -> str:
    """A list's or an array's entries are one quantity. The parts of a tuple or of a keyed value each have their own."""
    if isinstance(container, Group) and (container.kind == "tuple" or container.is_keyed):
        return f"{place}[{key!r}]"
    return place


def quantities(value: Value, place: str = "") -> Quantities:
    if isinstance(value, int | float):
        yield place, [value]
    elif isinstance(value, Array):
        yield place, value.view()
    elif isinstance(value, Group) and (numbers := _numbers_in_column(value)) is not None:
        yield from [(place, numbers)] if numbers else ()
    elif isinstance(value, Group):
        for key, item in value.pairs().items() if value.is_keyed else enumerate(value.items):
            yield from quantities(item, place_within(place, value, key))


def largest(values: Iterable[Value]) -> float:
    """The size of the largest number in the values, or 1 when they have none."""
    sizes = (abs(n) for value in values for _, numbers in quantities(value) for n in _sample(numbers))
    return max(filter(math.isfinite, sizes), default=0) or 1.0


def noise_ceiling(found: Quantities, surroundings: float, bits: int) -> float:
    """Results above this are never taken for noise."""
    sizes = (abs(n) for _, numbers in found for n in _sample(numbers) if isinstance(n, float) and math.isfinite(n))
    return _NARROW_SHARE.get(bits, _SMALL) * max(1, surroundings, max(sizes, default=0))


def has_small(found: Quantities, ceiling: float) -> bool:
    return any(n and isinstance(n, float) for _, numbers in found for n in numbers if -ceiling < n < ceiling)


def noise_between(first: Quantities, second: Quantities | None, ceiling: float) -> dict[str, float]:
    """By place, how far the small numbers move between two runs that round differently.

    Without a second run to go by, they are all taken for noise.
    """
    others: dict[str, list[float]] = _by_place(second or ())
    noise = {}
    for place, numbers in _by_place(first).items():
        again = others[place] if len(others[place]) == len(numbers) else [0.0] * len(numbers)
        pairs = zip(numbers, again, strict=True)
        moves = [min(ceiling, abs(a - b)) for a, b in pairs if isinstance(a, float) and abs(a) < ceiling]
        if any(moves):
            noise[place] = min(16 * max(moves), ceiling)
    return noise


def scales_of(found: Quantities, noise: dict[str, float], surroundings: float) -> dict[str, Scale]:
    scales = {}
    for place, numbers in _by_place((place, _sample(numbers)) for place, numbers in found).items():
        sizes = sorted(abs(n) for n in numbers if noise.get(place, 0) < abs(n) < 1e300)
        typical = float(sizes[(len(sizes) - 1) // 2]) if sizes else 0.0
        scales[place] = Scale(typical, noise.get(place, 0.0), float(surroundings))
    return scales


def narrowest(values: Iterable[Value], *, may_be_half: bool = False) -> int:
    """The bits of the narrowest float type in one program's results.

    `float()`, `.item()` and `.tolist()` drop the type, but leave numbers that fill a narrow float and no more. Exact
    results can look like float16's, so that is guessed only on request.
    """
    bits = 64
    samples: defaultdict[str, list[float]] = defaultdict(list)
    for value in filter(_may_hold_floats, values):
        for array in _float_arrays(value):
            bits = min(bits, int(array.dtype.removeprefix("float")))
        for place, numbers in quantities(value):
            samples[place] += _sample(numbers)
    for sample in samples.values():
        if any(_significant_bits(n) > 24 for n in _floats(sample)):
            continue
        numbers = list(_floats(sample))
        lengths = list(map(_significant_bits, numbers))
        # Halves and quarters have few digits, and rounding noise has few bits.
        long = [n for n, length in zip(numbers, lengths, strict=True) if length >= 18 and float(f"{n:.11g}") != n]
        if long:
            bits = min(bits, 32)
        fractions = {n for n, length in zip(numbers, lengths, strict=True) if length >= 9 and n % 0.125}
        if may_be_half and len(fractions) >= 3 and max(lengths) <= 11:
            bits = 16
    return bits


def _may_hold_floats(value: Value) -> bool:
    types = set(map(type, value.items)) if isinstance(value, Group) else {type(value)}
    return not types <= {int, bool, *_NO_NUMBERS}


def _floats(numbers: Iterable[float]) -> Iterator[float]:
    return (n for n in numbers if isinstance(n, float) and 0 < abs(n) < math.inf)


def _float_arrays(value: Value) -> Iterator[Array]:
    if isinstance(value, Array) and value.dtype.startswith("float"):
        yield value
    elif isinstance(value, Group) and not (NUMBER_OR_NONE | _NO_NUMBERS).issuperset(map(type, value.items)):
        for item in value.items:
            if isinstance(item, Array | Group):
                yield from _float_arrays(item)


def _numbers_in_column(group: Group) -> list[float] | None:
    """A quick way through a table's long columns of text, dates or numbers with gaps. None for any other group."""
    if group.kind != "array" or len(group.items) < _SAMPLE:
        return None
    types = set(map(type, group.items))
    if types <= _NO_NUMBERS:
        return []
    cells: Sequence[Any] = group.items
    return [cell for cell in cells if cell is not None] if types <= NUMBER_OR_NONE else None


def _significant_bits(number: float) -> int:
    whole = abs(number.as_integer_ratio()[0])
    return (whole // (whole & -whole)).bit_length()


def _by_place(found: Quantities) -> defaultdict[str, list[float]]:
    grouped: defaultdict[str, list[float]] = defaultdict(list)
    for place, numbers in found:
        grouped[place] += numbers
    return grouped


def _sample(numbers: Sequence[float]) -> Sequence[float]:
    return numbers[:: len(numbers) // _SAMPLE + 1]
