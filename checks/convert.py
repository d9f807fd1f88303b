"""Python and numpy objects to plain data, and back."""

import numbers
from collections import deque
from collections.abc import ItemsView, KeysView, Mapping, Set, ValuesView
from itertools import chain, islice
from typing import Any

import numpy as np

from checks.adapters import Attribute, adapt
from checks.values import MAX_DEPTH, MAX_ITEMS, Array, Group, Other, Value, walk

_INT64 = range(-(2**63), 2**63)
_NUMPY = (np.ndarray, np.generic)
_SEQUENCES = (list, tuple, range, deque, KeysView, ValuesView, ItemsView)
_DTYPES = {"i": "int", "u": "uint", "f": "float"}


class TooLarge(Exception):
    """The value has more entries or levels than a check may carry."""


def to_plain(thing: object, limit: int = MAX_ITEMS) -> Value:
    return _Converter(limit).convert(thing, 0)


def encodable(text: str) -> str:
    """The text with lone surrogates spelt out, since UTF-8 cannot hold them."""
    return str.encode(text, errors="backslashreplace").decode()


class _Converter:
    def __init__(self, room: int) -> None:
        self.room = room
        self.open_objects: set[int] = set()

    def spend(self, entries: int) -> None:
        self.room -= entries
        if self.room < 0:
            raise TooLarge(f"more than {MAX_ITEMS:,} entries")

    def convert(self, thing: Any, depth: int) -> Value:
        if thing is None or type(thing) in (float, bool):
            return thing  # type: ignore[no-any-return]
        if type(thing) is Attribute:
            return Other("attribute", encodable(thing.name))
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
        return self.object(thing, depth)

    def object(self, thing: Any, depth: int) -> Value:
        name = encodable(type(thing).__name__)
        adapted = adapt(thing) if id(thing) not in self.open_objects else None
        if adapted is None:
            return Other("object", name)
        if adapted.kind == "array":
            return self.array(adapted.contents, depth)
        self.open_objects.add(id(thing))
        items = self.items(chain.from_iterable(adapted.contents), depth)
        if any(isinstance(part, Other) and part.kind == "object" for part in walk(Group("list", items))):
            # It stays marked as open, so that a graph with cycles is not walked once for each of its paths.
            return Other("object", name)
        self.open_objects.remove(id(thing))
        return Group(adapted.kind, items, name)

    def items(self, things: Any, depth: int) -> tuple[Value, ...]:
        if depth >= MAX_DEPTH:
            raise TooLarge(f"more than {MAX_DEPTH} levels of nesting")
        taken = list(islice(things, self.room + 1))
        self.spend(len(taken))
        return tuple([self.convert(item, depth + 1) for item in taken])

    def array(self, array: Any, depth: int) -> Value:
        kind = array.dtype.kind
        if array.ndim == 0:
            # item() would keep a long double as it is.
            item = float(array) if kind == "f" else complex(array) if kind == "c" else array.item()
            return self.convert(item, depth)
        if kind not in "biuf" or (array.dtype == np.uint64 and array.max(initial=0) >= 2**63):
            return Group("array", self.items(array, depth))
        if array.ndim > 32:
            raise TooLarge("more than 32 dimensions")
        self.spend(array.size or int(np.prod([side or 1 for side in array.shape], dtype=float)))
        stored = array.astype(np.float64 if kind == "f" else np.int64, copy=False)
        dtype = "bool" if kind == "b" else f"{_DTYPES[kind]}{8 * min(array.itemsize, 8)}"
        return Array(array.shape, dtype, stored.tobytes())


def _set_order(value: Value) -> tuple[Any, ...]:
    if isinstance(value, int | float):
        return 0, value
    if isinstance(value, Group):
        return 1, [_set_order(item) for item in value.items]
    return 2, repr(value)


def from_plain(value: Value) -> Any:
    """A fresh object, which its user is free to change."""
    if type(value) in (float, int):
        return value
    if isinstance(value, Array):
        stored = np.float64 if value.dtype.startswith("float") else np.int64
        return np.frombuffer(value.data, stored).astype(value.dtype).reshape(value.shape)
    if isinstance(value, Group) and not value.name:
        if value.kind == "dict":
            return {_key(key): from_plain(item) for key, item in value.pairs().items()}
        if value.kind == "set":
            return set(map(_key, value.items))
        items = list(map(from_plain, value.items))
        return tuple(items) if value.kind == "tuple" else np.array(items) if value.kind == "array" else items
    if isinstance(value, Other):
        if value.kind == "int":
            return int(value.text, 16)
        if value.kind == "complex":
            return complex(value.text)
        if value.kind == "bytes":
            return bytes.fromhex(value.text)
    return value


def _key(value: Value) -> Any:
    if isinstance(value, Group) and not value.name:
        return (frozenset if value.kind == "set" else tuple)(map(_key, value.items))
    return from_plain(value)
