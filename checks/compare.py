"""Whether two values are the same answer, and where and how they first differ."""

import math
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from checks.closeness import Closeness, place_within
from checks.tables import COLUMNS, INDEX, columns_of, in_sorted_order, is_missing, row_count, whole_columns
from checks.values import (
    FEWEST_YIELDED,
    MORE,
    Array,
    Group,
    Other,
    Value,
    entries,
    grid,
    is_large,
    is_sequence,
    length,
    parts,
)

USUAL = Closeness()
_Pairs = Iterable[tuple[int, tuple[float, float]]]  # your entry and the wanted one, by position
_FEW_ROWS = 10_000  # Python sorts these in less time than numpy takes to load


class Difference(Struct, frozen=True):
    """The innermost parts that differ, and the indices, keys or attributes that lead to them."""

    kind: Literal["type", "shape", "keys", "number", "text", "table"]
    yours: Value
    wanted: Value
    path: tuple[Value, ...] = ()
    # Tables are shown whole, so the path ends at them. This goes on from there, by the column and the row's position.
    inside: "Difference | None" = None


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
    if wanted.kind == "table":
        inside = _table_difference(yours, wanted, closeness, place)
        return Difference("table", yours, wanted, inside=inside) if inside else None
    if wanted.kind == "iterator":
        if yours.items[-1:] == wanted.items[-1:] == (MORE,):  # Both go on, and one may have been followed further.
            count = max(min(len(yours.items), len(wanted.items)) - 1, FEWEST_YIELDED)
            yours, wanted = (replace(one, items=one.items[:count]) for one in (yours, wanted))
        own: dict[Value, Value] = dict(enumerate(yours.items))
        found = _part_difference(own, Group("list", wanted.items[: len(own)]), closeness, place)
        return found or (Difference("shape", yours, wanted) if len(yours.items) != len(wanted.items) else None)
    if wanted.kind == "record":
        return _keyed_difference(*_attributes_that_count(yours, wanted), closeness, place)
    if wanted.is_keyed:
        return _keyed_difference(yours, wanted, closeness, place)
    in_order = Group("list", yours.items), Group("list", wanted.items)
    return Difference("keys", yours, wanted) if difference(*in_order, closeness, place) else None


def _attributes_that_count(yours: Group, wanted: Group) -> tuple[Group, Group]:
    """A property can stand in for an attribute. Otherwise it counts only where the wanted object has nothing else."""
    deciding = [key for key in wanted.items[::2] if isinstance(key, Other) and key.kind == "attribute"]
    stored = [key for key in yours.items[::2] if isinstance(key, Other) and key.kind == "attribute"]
    if 2 * len(deciding) == len(wanted.items) and 2 * len(stored) == len(yours.items):
        return yours, wanted
    names = {key.text for key in (*stored, *(deciding or wanted.items[::2])) if isinstance(key, Other)}

    def kept(record: Group, spelling: dict[str, Other]) -> Group:
        pairs = ((key, part) for key, part in record.pairs().items() if isinstance(key, Other) and key.text in names)
        return replace(record, items=tuple(x for key, part in pairs for x in (spelling.get(key.text, key), part)))

    spelling = {key.text: key for key in wanted.items[::2] if isinstance(key, Other)}
    return kept(yours, spelling), kept(wanted, spelling)


def _table_difference(yours: Group, wanted: Group, closeness: Closeness, place: str) -> Difference | None:
    """The cells come before the labels and their order, so a difference in those means that the cells are right."""
    own, needed = _with_keys_of(yours.pairs(), wanted.pairs()), wanted.pairs()
    if own is None:
        return Difference("keys", yours, wanted)
    if length(own.get(INDEX)) != length(needed.get(INDEX)):
        return Difference("shape", yours, wanted)
    in_bulk = is_large(wanted)
    for key in sorted(needed, key=lambda key: (key == COLUMNS, key == INDEX)):
        if found := _column_difference(own[key], needed[key], closeness, place_within(place, wanted, key), in_bulk):
            return replace(found, path=(key, *found.path))
    return None


def has_rows_in_another_order(yours: Group, wanted: Group, closeness: Closeness = USUAL) -> bool:
    """For tables that differ in a cell."""
    labels, rows = list(columns_of(wanted)), row_count(wanted)
    # An index that only counts the rows says nothing about which row is which.
    if entries(wanted.pairs().get(INDEX)) != list(range(rows)):
        labels.append(INDEX)
    if rows <= _FEW_ROWS and not is_large(wanted):
        return same(in_sorted_order(yours, labels), in_sorted_order(wanted, labels), closeness)
    from checks.bulk import lined_up

    own, needed = whole_columns(yours, labels, rows), whole_columns(wanted, labels, rows)
    return len(own) == len(needed) == len(labels) and not any(
        _column_difference(a, b, closeness, place_within("", wanted, label), in_bulk=True)
        for label, a, b in zip(labels, lined_up(own, needed, rows), needed, strict=True)
    )


def _column_difference(
    yours: Value, wanted: Value, closeness: Closeness, place: str, in_bulk: bool
) -> Difference | None:
    if yours == wanted:
        return None
    if isinstance(yours, Array) and isinstance(wanted, Array):
        return _array_difference(yours, wanted, closeness, place, in_bulk)
    if not isinstance(yours, Array | Group) or not isinstance(wanted, Array | Group):
        return difference(yours, wanted, closeness, place)
    if length(yours) != length(wanted) or length(wanted) is None:
        return Difference("shape", yours, wanted)
    for row, (a, b) in enumerate(zip(parts(yours), parts(wanted), strict=True)):
        if a == b or (is_missing(a) and is_missing(b)):
            continue
        if found := difference(_day(a), _day(b), closeness, place):
            return Difference(found.kind, a, b, (row,))
    return None


def _day(cell: Value) -> Value:
    """pandas has no type for a day, so it is kept either as a date or as its midnight."""
    if isinstance(cell, Other) and cell.kind == "datetime" and cell.text.endswith(" 00:00:00"):
        return Other("date", cell.text.partition(" ")[0])
    return cell


def _sequence_difference(
    yours: Array | Group, wanted: Array | Group, closeness: Closeness, place: str
) -> Difference | None:
    if isinstance(yours, Array) and isinstance(wanted, Array):
        return _array_difference(yours, wanted, closeness, place, is_large(wanted))
    has_array = isinstance(yours, Array) or isinstance(wanted, Array)
    if has_array and (own := grid(yours)) and (needed := grid(wanted)):
        if not own[1] and _up_to_zero(own[0]) == _up_to_zero(needed[0]):
            return None
        if own[0] != needed[0]:
            return Difference("shape", yours, wanted)
        if isinstance(wanted, Array):
            return _entry_difference(enumerate(zip(own[1], needed[1], strict=True)), wanted.shape, closeness, place)
    if len(parts(yours)) != len(parts(wanted)):
        return Difference("shape", yours, wanted)
    return _part_difference(dict(enumerate(parts(yours))), wanted, closeness, place)


def _up_to_zero(shape: tuple[int, ...]) -> tuple[int, ...]:
    """All of an empty array's shape that nested lists can show."""
    return shape[: shape.index(0) + 1] if 0 in shape else shape


def _array_difference(
    yours: Array, wanted: Array, closeness: Closeness, place: str, in_bulk: bool
) -> Difference | None:
    if yours.shape != wanted.shape:
        return Difference("shape", yours, wanted)
    pairs: _Pairs
    if in_bulk:
        from checks.bulk import doubtful_positions

        positions = doubtful_positions(yours, wanted, 10.0**-closeness.digits, closeness.slack)
        pairs = ((position, (yours.entry(position), wanted.entry(position))) for position in positions)
    else:
        pairs = enumerate(zip(yours.numbers(), wanted.numbers(), strict=True))
    return _entry_difference(pairs, wanted.shape, closeness, place)


def _entry_difference(pairs: _Pairs, shape: tuple[int, ...], closeness: Closeness, place: str) -> Difference | None:
    share = 10.0**-closeness.digits
    for position, (a, b) in pairs:
        # The first test only saves time: it is the least that `holds` allows a float.
        if a == b or (type(b) is float and abs(a - b) < share * abs(b)) or closeness.holds(a, b, place):
            continue
        index = (position // math.prod(shape[axis + 1 :]) % side for axis, side in enumerate(shape))
        return Difference("number", a, b, tuple(index))
    return None


def _keyed_difference(yours: Group, wanted: Group, closeness: Closeness, place: str) -> Difference | None:
    own = _with_keys_of(yours.pairs(), wanted.pairs())
    return Difference("keys", yours, wanted) if own is None else _part_difference(own, wanted, closeness, place)


def _with_keys_of(own: dict[Value, Value], needed: dict[Value, Value]) -> dict[Value, Value] | None:
    """None when the keys differ. Those that were calculated may do so in their last digits."""
    if own.keys() == needed.keys():
        return own
    own_keys, needed_keys = (sorted(key for key in keys if isinstance(key, float)) for keys in (own, needed))
    renamed: dict[Value, Value] = {a: b for a, b in zip(own_keys, needed_keys, strict=False) if USUAL.holds(a, b)}
    matched = {renamed.get(key, key): part for key, part in own.items()}
    return matched if matched.keys() == needed.keys() and len(own) == len(needed) else None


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
