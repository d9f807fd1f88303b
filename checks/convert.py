"""Python and numpy objects to plain data."""

import numbers
from collections import deque
from collections.abc import ItemsView, Iterator, KeysView, Mapping, Set, ValuesView
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from io import IOBase
from itertools import chain, islice
from typing import Any

import numpy as np

from checks.adapters import AlreadyPlain, adapt, properties
from checks.values import (
    FEWEST_YIELDED,
    MAX_DEPTH,
    MAX_ITEMS,
    MAX_YIELDED,
    MORE,
    NUMBER_OR_NONE,
    Array,
    Group,
    Other,
    Value,
)

_INT64 = range(-(2**63), 2**63)
_EXTRA_ITEMS = 200_000
_NUMPY = (np.ndarray, np.generic)
_SEQUENCES = (list, tuple, range, deque, KeysView, ValuesView, ItemsView)
_DTYPES = {"i": "int", "u": "uint", "f": "float"}


class TooLarge(Exception):
    """The value has more entries or levels than a check may carry."""


def to_plain(thing: object, limit: int = MAX_ITEMS) -> Value:
    """Leaves the thing as it is, so a running program can go on with it."""
    return Converter(limit).convert(thing, 0)


def result_to_plain(thing: object) -> Value:
    """For what nobody needs afterwards, since it uses up iterators."""
    return Converter(MAX_ITEMS, uses_up=True).convert(thing, 0)


def encodable(text: str) -> str:
    """The text with lone surrogates spelt out, since UTF-8 cannot hold them."""
    return str.encode(text, errors="backslashreplace").decode()


class Converter:
    def __init__(self, room: int, *, uses_up: bool = False) -> None:
        self.room, self.uses_up = room, uses_up
        self.open_objects: set[int] = set()
        self.room_for_extras, self.is_in_extra = min(room, _EXTRA_ITEMS), False
        self.unknowns = 0  # how many objects were known only by their class

    def spend(self, entries: int) -> None:
        self.room -= entries
        if self.room < 0:
            raise TooLarge(f"more than {MAX_ITEMS:,} entries")

    def convert(self, thing: Any, depth: int) -> Value:
        if thing is None or type(thing) in (float, bool) or (type(thing) is int and thing in _INT64):
            return thing  # type: ignore[no-any-return]
        if type(thing) is AlreadyPlain:
            return thing.value  # type: ignore[no-any-return]
        if isinstance(thing, float):  # numpy's float64 is one too
            return float.__float__(thing)
        if isinstance(thing, _NUMPY):
            return self.array(np.asarray(thing), depth)
        if isinstance(thing, int):
            whole = int(thing)
            self.spend(whole.bit_length() // 64)
            return whole if whole in _INT64 else Other("int", hex(whole))
        if isinstance(thing, str | bytes | bytearray):
            self.spend(len(thing) // 8)
            return encodable(thing) if isinstance(thing, str) else Other("bytes", thing.hex())
        if isinstance(thing, _SEQUENCES):
            return Group("tuple" if isinstance(thing, tuple) else "list", self.items(thing, depth))
        if isinstance(thing, Mapping):
            return Group("dict", self.items(chain.from_iterable(thing.items()), depth))
        if isinstance(thing, Set):
            return Group("set", tuple(sorted(self.items(thing, depth), key=_set_order)))
        if isinstance(thing, complex):
            return Other("complex", repr(complex(thing)))
        if isinstance(thing, numbers.Number):
            return float(thing)  # type: ignore[arg-type]
        if isinstance(thing, date | time | timedelta):
            return _moment(thing)
        if self.uses_up and isinstance(thing, Iterator) and not isinstance(thing, IOBase):
            return self.iterator(thing, depth)
        return self.object(thing, depth)

    def iterator(self, thing: Iterator[Any], depth: int) -> Value:
        items: list[Value] = []
        try:
            for item in islice(thing, MAX_YIELDED):
                items += self.items([item], depth)
            goes_on = len(items) == MAX_YIELDED and next(thing, MORE) is not MORE
        except RecursionError:  # An endless generator may well go one call deeper for each item.
            if len(items) < FEWEST_YIELDED:
                raise
            goes_on = True
        # They all have one name, since a generator is as good as a `map`.
        return Group("iterator", (*items, MORE) if goes_on else tuple(items), "iterator")

    def object(self, thing: Any, depth: int) -> Value:
        name = encodable(type(thing).__name__)
        if id(thing) in self.open_objects:
            return self.unknown(name)
        adapted = adapt(thing)
        if adapted and adapted.kind == "label":
            return Other("label", encodable(adapted.contents))
        if adapted and adapted.kind in ("array", "same as"):
            return self.convert(adapted.contents, depth)
        self.open_objects.add(id(thing))
        unknowns = self.unknowns
        items = self.items(chain.from_iterable(adapted.contents), depth) if adapted else ()
        is_table = adapted is not None and adapted.kind == "table"
        if self.unknowns == unknowns and not is_table:
            items += self.properties(thing, depth, are_needed=not items)
        if self.unknowns > unknowns or not (adapted or items):
            # It stays marked as open, so that a graph with cycles is not walked once for each of its paths.
            return self.unknown(name)
        self.open_objects.remove(id(thing))
        return Group("table" if is_table else "record", items, name)

    def properties(self, thing: Any, depth: int, *, are_needed: bool) -> tuple[Value, ...]:
        """Beside public attributes they are extras, and must not keep the object from being compared."""
        items: tuple[Value, ...] = ()
        for name, held in properties(thing):
            pair = AlreadyPlain(Other("property", name)), held
            items += self.items(pair, depth) if are_needed or self.is_in_extra else self.extra(pair, depth)
        return items

    def extra(self, things: tuple[Any, ...], depth: int) -> tuple[Value, ...]:
        """Nothing, where they are not plain data. All extras share an allowance, so that a large graph is given up."""
        aside = Converter(self.room_for_extras)
        aside.open_objects, aside.is_in_extra = set(self.open_objects), True
        items: tuple[Value, ...] = ()
        with suppress(Exception):
            items = aside.items(things, depth)
        self.room_for_extras = max(aside.room, 0)
        return () if aside.unknowns else items

    def unknown(self, name: str) -> Value:
        self.unknowns += 1
        return Other("object", name)

    def items(self, things: Any, depth: int) -> tuple[Value, ...]:
        if depth >= MAX_DEPTH:
            raise TooLarge(f"more than {MAX_DEPTH} levels of nesting")
        taken = list(islice(things, self.room + 1))
        self.spend(len(taken))
        return tuple([self.convert(item, depth + 1) for item in taken])

    def array(self, array: Any, depth: int) -> Value:
        kind = array.dtype.kind
        if kind in "mM" and np.datetime_data(array.dtype)[0] == "ns":
            coarse = array.astype(f"{kind}8[us]")  # Python's own classes go no finer, so item() would give an int.
            array = coarse if np.array_equal(coarse, array, equal_nan=True) else array
        if array.ndim == 0:
            # item() would keep a long double as it is.
            item = float(array) if kind == "f" else complex(array) if kind == "c" else array.item()
            return self.convert(item, depth)
        if kind == "M" and array.ndim == 1 and depth < MAX_DEPTH and _is_in_whole_seconds(array):
            self.spend(len(array))  # This only saves time, on a table's columns of dates.
            texts = np.datetime_as_string(array, "s").tolist()
            return Group("array", tuple([Other("datetime", text.replace("T", " ")) for text in texts]))
        if kind == "O" and array.ndim == 1 and depth < MAX_DEPTH and len(array) <= self.room:
            cells = array.tolist()
            types = set(map(type, cells))
            # These only save time, on a table's columns of numbers with gaps, and of text.
            if types <= NUMBER_OR_NONE and _are_small(cells):
                self.spend(len(cells))
                return Group("array", tuple(cells))
            if types <= {str, type(None)} and (text := "".join(filter(None, cells))) == encodable(text):
                self.spend(len(cells) + int((np.fromiter(map(len, filter(None, cells)), int) // 8).sum()))
                return Group("array", tuple(cells))
        if kind not in "biuf" or (array.dtype == np.uint64 and array.max(initial=0) >= 2**63):
            return Group("array", self.items(array, depth))
        if array.ndim > 32:
            raise TooLarge("more than 32 dimensions")
        self.spend(array.size or int(np.prod([side or 1 for side in array.shape], dtype=float)))
        stored = array.astype(np.float64 if kind == "f" else np.int64, copy=False)
        dtype = "bool" if kind == "b" else f"{_DTYPES[kind]}{8 * min(array.itemsize, 8)}"
        return Array(array.shape, dtype, stored.tobytes())


def _are_small(cells: list[Any]) -> bool:
    """Whether every number surely fits in 64 bits. With a NaN, the sum is one too."""
    with suppress(OverflowError):
        return bool(sum(map(abs, filter(None, cells))) < 2**62)
    return False


def _is_in_whole_seconds(moments: Any) -> bool:
    return np.datetime_data(moments.dtype)[0] in ("s", "ms", "us") and np.array_equal(moments.astype("M8[s]"), moments)


def _moment(thing: date | time | timedelta) -> Value:
    if type(thing).__name__ == "NaTType":
        return None
    if isinstance(thing, timedelta):
        return Other("timedelta", str((thing.days * 86_400 + thing.seconds) * 10**6 + thing.microseconds))
    if isinstance(thing, datetime):
        return Other("datetime", thing.isoformat(" "))
    return Other("date" if isinstance(thing, date) else "time", thing.isoformat())


def _set_order(value: Value) -> tuple[Any, ...]:
    if isinstance(value, int | float):
        return 0, value
    if isinstance(value, Group):
        return 1, [_set_order(item) for item in value.items]
    return 2, repr(value)
