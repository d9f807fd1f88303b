"""A running program's values, each as one short line. Nothing is used up, and no `__repr__` of the program's runs."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from types import FunctionType, GeneratorType, MethodType
from typing import Any

import numpy as np

from checks.convert import encodable, to_plain
from checks.show import number, show

_WIDTH = 70
_ENTRIES_OF_A_SMALL_ARRAY = 12
_ITEMS = 10
_LEVELS = 3
_BRACKETS = {list: "[]", deque: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
_BY_OWN_REPR = ("builtins", "datetime", "decimal", "fractions", "pathlib", "re")


def glance(thing: object) -> str:
    try:
        return encodable(_text(thing, _LEVELS))
    except Exception:
        return encodable(f"<{type(thing).__name__}>")


def attributes(thing: object) -> dict[str, object]:
    """Those that were set on an object. A function, a class, an array or a table has none to show."""
    if isinstance(thing, type | FunctionType | np.ndarray) or type(thing).__module__.startswith("pandas"):
        return {}
    with suppress(Exception):
        found = vars(thing) if hasattr(thing, "__dict__") else {n: getattr(thing, n) for n in thing.__slots__}  # type: ignore[attr-defined]
        return {name: value for name, value in islice(found.items(), 20) if "__" not in name}
    return {}


def _text(thing: Any, levels: int) -> str:
    name = type(thing).__name__
    if isinstance(thing, np.generic):
        thing = thing.item()
    if thing is None or isinstance(thing, float):
        return "None" if thing is None else number(thing, 6)
    if isinstance(thing, np.ndarray):
        return _array(thing, is_alone=levels == _LEVELS)
    if isinstance(thing, str | bytes):
        return _cut(repr(thing[:_WIDTH]))
    if isinstance(thing, FunctionType | MethodType | type | GeneratorType):
        kind = "class" if isinstance(thing, type) else "generator" if isinstance(thing, GeneratorType) else "function"
        return f"<{kind} {thing.__name__}>"
    if brackets := next((pair for base, pair in _BRACKETS.items() if isinstance(thing, base)), ""):
        return _collection(thing, brackets, levels)
    if (shape := _shape(thing)) is not None:
        return f"{name} of shape {shape}"
    if type(thing).__module__ in _BY_OWN_REPR:
        return f"<{name}>" if " at 0x" in (text := repr(thing)) else _cut(text)
    fields = attributes(thing) if levels >= _LEVELS - 1 else {}
    # What links one object to others would crowd out what it holds itself.
    simple = {key: value for key, value in fields.items() if not attributes(value) and not _holds_objects(value)}
    texts = (f"{key}={_text(value, 1)}" for key, value in simple.items())
    return f"{name}({_joined(texts, len(simple))})" if simple else f"<{name}>"


def _holds_objects(thing: object) -> bool:
    return isinstance(thing, list | tuple | set) and (not thing or bool(attributes(next(iter(thing)))))


def _array(array: Any, *, is_alone: bool) -> str:
    if array.size <= (_ENTRIES_OF_A_SMALL_ARRAY if is_alone else 4) and array.dtype.kind in "biufU":
        entries = " ".join(show(to_plain(array.tolist()), 4).split())
        if len(entries) <= _WIDTH and "..." not in entries:
            return f"{entries} shape {array.shape}"
    return f"array of shape {array.shape}" if is_alone else f"shape {array.shape}"


def _shape(thing: object) -> tuple[int, ...] | None:
    with suppress(Exception):
        return tuple(map(int, thing.shape))  # type: ignore[attr-defined]
    data = attributes(thing).get("data")
    return data.shape if isinstance(data, np.ndarray | np.generic) else None


def _collection(things: Any, brackets: str, levels: int) -> str:
    if not things:
        return "set()" if isinstance(things, set | frozenset) else brackets
    if levels == 0:
        return f"{brackets[0]}...{brackets[1]}"
    if isinstance(things, dict):
        texts = (f"{_text(key, levels - 1)}: {_text(value, levels - 1)}" for key, value in things.items())
    else:
        texts = (_text(item, levels - 1) for item in things)
    comma = "," if brackets == "()" and len(things) == 1 else ""
    return f"{brackets[0]}{_joined(texts, len(things))}{comma}{brackets[1]}"


def _joined(texts: Iterable[str], count: int) -> str:
    kept: list[str] = []
    for text in islice(texts, _ITEMS):
        if kept and len(", ".join([*kept, text])) > _WIDTH:
            break
        kept.append(text)
    return ", ".join(kept + [f"... {count - len(kept)} more"] * (len(kept) < count))


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
