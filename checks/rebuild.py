"""Plain data to Python and numpy objects."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import cache
from importlib import import_module
from typing import Any

from checks.values import Array, BuiltArray, BuiltGroup, Group, Other, Value

_MOMENTS: dict[str, Callable[[str], object]] = {
    "date": date.fromisoformat,
    "datetime": lambda text: datetime.fromisoformat(re.sub(r"(\.\d{6})\d+", r"\1", text)),
    "time": time.fromisoformat,
    "timedelta": lambda text: timedelta(microseconds=int(text)),
}

# Only a worker puts one here. The judge imports no library of a lesson's, and makes do with the contents.
BUILDERS: list[Callable[[BuiltArray | BuiltGroup], Any]] = []


@cache
def numpy() -> Any:
    """Imported at its first use, since that takes as long as the rest of a check."""
    return import_module("numpy")


def from_plain(value: Value) -> Any:
    """A fresh object, which its user is free to change."""
    if type(value) in (float, int):
        return value
    if isinstance(value, BuiltArray | BuiltGroup) and BUILDERS:
        return BUILDERS[0](value)
    if isinstance(value, BuiltGroup) and value.name:
        return _contents(value)
    if isinstance(value, Array):
        stored = "float64" if value.dtype.startswith("float") else "int64"
        return numpy().frombuffer(value.data, stored).astype(value.dtype).reshape(value.shape)
    if isinstance(value, Group) and not value.name:
        if value.kind == "dict":
            return {_key(key): from_plain(item) for key, item in value.pairs().items()}
        if value.kind == "set":
            return set(map(_key, value.items))
        items = list(map(from_plain, value.items))
        return tuple(items) if value.kind == "tuple" else numpy().array(items) if value.kind == "array" else items
    if isinstance(value, Other):
        if value.kind == "int":
            return int(value.text, 16)
        if value.kind == "complex":
            return complex(value.text)
        if value.kind == "bytes":
            return bytes.fromhex(value.text)
        if value.kind in _MOMENTS:
            return _MOMENTS[value.kind](value.text)
        if value.kind in ("fraction", "decimal"):
            from decimal import Decimal  # Few lessons need these, and every worker would pay for them.
            from fractions import Fraction

            return Fraction(value.text) if value.kind == "fraction" else Decimal(value.text)
    return value


def _contents(value: BuiltGroup) -> Any:
    """An iterator's items, a series' values, or a table's columns by name."""
    if value.kind == "iterator":
        return list(map(from_plain, value.items))
    if value.name == "Series":
        return from_plain(value.items[-1])
    return {_key(label): from_plain(column) for label, column in list(value.pairs().items())[2:]}


def _key(value: Value) -> Any:
    if isinstance(value, Group) and not value.name:
        return (frozenset if value.kind == "set" else tuple)(map(_key, value.items))
    return from_plain(value)
