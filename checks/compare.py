"""Whether two values are the same answer, and where and how they first differ."""

import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from checks.closeness import Closeness, place_within
from checks.values import Array, Group, Other, Value, grid, is_sequence, parts

USUAL = Closeness()


class Difference(Struct, frozen=True):
    """The innermost parts that differ, and the indices, keys or attributes that lead to them."""

    kind: Literal["type", "shape", "keys", "number", "text"]
    yours: Value
    wanted: Value
    path: tuple[Value, ...] = ()


def same(yours: Value, wanted: Value, closeness: Closeness = USUAL) -> bool:
    return difference(yours, wanted, closeness) is None


def difference(yours: Value, wanted: Value, closeness: Closeness = USUAL, place: str = "") -> Difference | None:
    """Lists, tuples and arrays stand in for each other. Shapes never do."""
    if yours == wanted:
        return None
    if isinstance(yours, int | float) and isinstance(wanted, int | float):
        return None if closeness.holds(yours, wanted, place) else Difference("number", yours, wanted)
    if isinstance(yours, str) and isinstance(wanted, str):
        return Difference("text", yours, wanted)
    if isinstance(yours, Other) or isinstance(wanted, Other):
        return _rare_number_difference(yours, wanted, closeness, place)
    if not isinstance(yours, Array | Group) or not isinstance(wanted, Array | Group):
        return Difference("type", yours, wanted)
    if is_sequence(yours) and is_sequence(wanted):
        return _sequence_difference(yours, wanted, closeness, place)
    if isinstance(yours, Array) or isinstance(wanted, Array) or (yours.kind, yours.name) != (wanted.kind, wanted.name):
        return Difference("type", yours, wanted)
    if wanted.is_keyed:
        return _keyed_difference(yours, wanted, closeness, place)
    in_order = Group("list", yours.items), Group("list", wanted.items)
    return Difference("keys", yours, wanted) if difference(*in_order, closeness, place) else None


def _sequence_difference(
    yours: Array | Group, wanted: Array | Group, closeness: Closeness, place: str
) -> Difference | None:
    has_array = isinstance(yours, Array) or isinstance(wanted, Array)
    if has_array and (own := grid(yours)) and (needed := grid(wanted)):
        if not own[1] and Group in (type(yours), type(wanted)) and _up_to_zero(own[0]) == _up_to_zero(needed[0]):
            return None
        if own[0] != needed[0]:
            return Difference("shape", yours, wanted)
        if isinstance(wanted, Array):
            return _entry_difference(own[1], needed[1], wanted.shape, closeness, place)
    if len(parts(yours)) != len(parts(wanted)):
        return Difference("shape", yours, wanted)
    return _part_difference(dict(enumerate(parts(yours))), wanted, closeness, place)


def _up_to_zero(shape: tuple[int, ...]) -> tuple[int, ...]:
    """All of an empty array's shape that nested lists can show."""
    return shape[: shape.index(0) + 1] if 0 in shape else shape


def _entry_difference(
    yours: list[float], wanted: list[float], shape: tuple[int, ...], closeness: Closeness, place: str
) -> Difference | None:
    share = 10.0**-closeness.digits
    for position, (a, b) in enumerate(zip(yours, wanted, strict=True)):
        # The first test only saves time: it is the least that `holds` allows a float.
        if a == b or (type(b) is float and abs(a - b) < share * abs(b)) or closeness.holds(a, b, place):
            continue
        index = (position // math.prod(shape[axis + 1 :]) % side for axis, side in enumerate(shape))
        return Difference("number", a, b, tuple(index))
    return None


def _keyed_difference(yours: Group, wanted: Group, closeness: Closeness, place: str) -> Difference | None:
    own, needed = yours.pairs(), wanted.pairs()
    if own.keys() != needed.keys():
        # Keys that were calculated may differ in their last digits.
        own_keys, needed_keys = (sorted(key for key in keys if isinstance(key, float)) for keys in (own, needed))
        renamed: dict[Value, Value] = {a: b for a, b in zip(own_keys, needed_keys, strict=False) if USUAL.holds(a, b)}
        count, own = len(own), {renamed.get(key, key): part for key, part in own.items()}
        if own.keys() != needed.keys() or count != len(needed):
            return Difference("keys", yours, wanted)
    return _part_difference(own, wanted, closeness, place)


def _part_difference(
    yours: dict[Value, Value], wanted: Array | Group, closeness: Closeness, place: str
) -> Difference | None:
    is_keyed = isinstance(wanted, Group) and wanted.is_keyed
    for key, part in wanted.pairs().items() if isinstance(wanted, Group) and is_keyed else enumerate(parts(wanted)):
        if found := difference(yours[key], part, closeness, place_within(place, wanted, key)):
            return replace(found, path=(key, *found.path))
    return None


def _rare_number_difference(yours: Value, wanted: Value, closeness: Closeness, place: str) -> Difference | None:
    """Complex numbers and integers past 64 bits, against any number."""
    try:
        a, b = _rare_number(yours), _rare_number(wanted)
        if isinstance(b, int):
            is_same = a == b or abs(a - b) <= closeness.slack > 0
        else:
            is_same = closeness.holds(abs(b) + abs(a - b), abs(b), place)
    except ValueError:
        return Difference("type", yours, wanted)
    except OverflowError:
        is_same = False
    return None if is_same else Difference("number", yours, wanted)


def _rare_number(value: Value) -> complex:
    if isinstance(value, int | float):
        return value
    if isinstance(value, Other) and value.kind in ("int", "complex"):
        return int(value.text, 16) if value.kind == "int" else complex(value.text)
    raise ValueError("not a number")
