"""Inputs that are more than plain data. They are recorded with the means to make them again for each program."""

import ast
import builtins
import numbers
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from copy import copy
from datetime import date, time, timedelta, timezone
from functools import lru_cache
from importlib import import_module
from types import CodeType
from typing import Any

import numpy as np

from checks.adapters import AlreadyPlain, library_class
from checks.convert import Converter
from checks.rebuild import from_plain
from checks.values import MAX_ITEMS, MAX_YIELDED, MORE, Array, BuiltArray, BuiltGroup, Group, Other, Value

_LIBRARIES = {"pd": "pandas"} | {
    name: name for name in ("torch", "collections", "datetime", "decimal", "fractions", "itertools")
}


@lru_cache(maxsize=256)
def compiled(code: str) -> CodeType:
    return compile(code.strip(), "<input>", "eval")


@lru_cache(maxsize=256)
def _names(code: str) -> frozenset[str]:
    """Those that the expression reads. A lambda's are left out, since they belong to the student's file."""
    names, waiting = set(), list[ast.AST]([ast.parse(code.strip(), mode="eval")])
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif not isinstance(node, ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return frozenset(names)


def with_libraries(code: str, scope: dict[str, Any]) -> dict[str, Any]:
    """A library is imported only for an expression that names it, and the check's own code never sees the name."""
    if wanted := [name for name in _names(code) if name in _LIBRARIES and name not in scope]:
        scope = copy(scope)
        scope.update({name: import_module(_LIBRARIES[name]) for name in wanted})
    return scope


class _StandIn:
    """Takes the place of one of the student's classes while inputs are drawn, and writes down what is asked of it."""

    def __init__(self, code: str) -> None:
        self._code = code

    def __getattr__(self, name: str) -> "_StandIn":
        if name.startswith("_"):
            raise AttributeError(name)
        return _StandIn(f"{self._code}.{name}")

    def __call__(self, /, *arguments: Any, **named: Any) -> "_StandIn":
        written = [*map(_source, arguments), *(f"{name}={_source(thing)}" for name, thing in named.items())]
        return _StandIn(f"{self._code}({', '.join(written)})")

    def __bool__(self) -> bool:
        raise TypeError(f"{self._code} is made later, by the student's code, so it cannot be tested here")

    def __eq__(self, other: object) -> bool:
        return bool(self)

    def __hash__(self) -> int:
        return id(self)

    def __repr__(self) -> str:
        raise TypeError(f"{self._code} is made later, by the student's code, so it has no text here")


def stand_ins(code: str) -> dict[str, _StandIn]:
    """For the names that are spelt as classes are."""
    classes = (name for name in _names(code) if name[0].isupper() and not name.isupper())
    return {name: _StandIn(name) for name in classes if not hasattr(builtins, name)}


def _source(thing: Any) -> str:
    """An expression that gives the thing."""
    if isinstance(thing, _StandIn):
        return thing._code
    if isinstance(thing, np.generic):
        thing = thing.item()
    kind = type(thing)
    if kind is float and not np.isfinite(thing):
        return f"float('{thing}')"
    if thing is None or kind in (bool, int, float, complex, str, bytes, range, date, timedelta):
        return repr(thing)
    if isinstance(thing, date | time) and kind.__module__ == "datetime" and not getattr(thing, "tzinfo", None):
        return repr(thing)
    if kind.__module__ in ("fractions", "decimal"):
        return f"{kind.__module__}.{thing!r}"
    if kind is np.ndarray:
        return f"np.array({_source(thing.tolist())}, {str(thing.dtype)!r})"
    if kind is dict:
        return "{" + ", ".join(f"{_source(key)}: {_source(item)}" for key, item in thing.items()) + "}"
    if kind not in (list, tuple, set, frozenset):
        raise TypeError(f"a {kind.__name__} object cannot be drawn here. Build it in `setup`")
    items = ", ".join(map(_source, thing))
    if kind is tuple:
        return f"({items},)" if len(thing) == 1 else f"({items})"
    return f"[{items}]" if kind is list else f"{kind.__name__}([{items}])"


class _HoldsStandIn(Exception):
    pass


class _InputConverter(Converter):
    is_in_table = False

    def convert(self, thing: Any, depth: int) -> Value:
        kind = type(thing)
        if kind in (int, float, str, list):
            return super().convert(thing, depth)
        if kind is _StandIn:
            raise _HoldsStandIn
        if isinstance(thing, numbers.Number) and kind.__name__ in ("Fraction", "Decimal"):
            return Other("fraction" if kind.__name__ == "Fraction" else "decimal", str(thing))
        library = library_class(thing)
        if library == ("torch", "Tensor"):
            return self.tensor(thing, depth)
        if library in (("pandas", "DataFrame"), ("pandas", "Series")):
            was_in_table, self.is_in_table = self.is_in_table, True
            value = super().convert(thing, depth)
            self.is_in_table = was_in_table
        elif library or (isinstance(thing, date | time | timedelta) and not self.is_in_table and not _is_usual(thing)):
            return self.unknown(kind.__name__)
        else:
            value = super().convert(thing, depth)
        if isinstance(value, Other) and value.kind == "label":
            return self.unknown(kind.__name__)
        if not isinstance(value, Group):
            return value
        if value.items[-1:] == (MORE,):
            raise ValueError(f"An iterator drawn with rng must end within {MAX_YIELDED:,} items.")
        recipe = _table_recipe(thing) if value.kind == "table" else _container_recipe(thing)
        return BuiltGroup(value.kind, value.items, value.name, recipe) if recipe else value

    def tensor(self, tensor: Any, depth: int) -> Value:
        array = super().convert(tensor if tensor.ndim else tensor.reshape(1), depth)
        if not isinstance(array, Array):
            return self.unknown("Tensor")
        recipe = f"torch.tensor(it, dtype={tensor.dtype}).reshape({tuple(tensor.shape)})"
        return BuiltArray(array.shape, array.dtype, array.data, recipe + ".requires_grad_()" * tensor.requires_grad)


def _is_usual(moment: date | time | timedelta) -> bool:
    """Whether its text says all about it, which is not so for pandas' own classes or with a zone's summer time."""
    return type(moment).__module__ == "datetime" and isinstance(getattr(moment, "tzinfo", None), timezone | None)


def to_inputs(plan: dict[str, str], scope: dict[str, Any]) -> list[Any]:
    converter = _InputConverter(MAX_ITEMS)
    inputs = []
    for name, code in plan.items():
        # Any other iterator is made again from its expression, so it may be endless.
        converter.uses_up = "rng" in _names(code)
        try:
            inputs.append(AlreadyPlain(converter.convert(scope[name], 1)))
        except _HoldsStandIn:
            converter.open_objects.clear()
            converter.is_in_table = False
            inputs.append(AlreadyPlain(Other("code", _source(scope[name]))))
    return inputs


def _container_recipe(thing: Any) -> str:
    pairs = "dict(zip(it[::2], it[1::2]))"
    if isinstance(thing, Iterator):
        return "iter(it)"
    if type(thing) is deque:
        return f"collections.deque(it, {thing.maxlen})"
    if type(thing) in (Counter, OrderedDict):
        return f"collections.{type(thing).__name__}({pairs})"
    if type(thing) is defaultdict and thing.default_factory in (int, float, str, list, set, dict):
        return f"collections.defaultdict({thing.default_factory.__name__}, {pairs})"
    return ""


def _table_recipe(table: Any) -> str:
    """Empty for a table that its cells and types do not describe."""
    try:
        if table.ndim == 1:
            index = _index_recipe(table.index, "it[1]")
            return f"pd.Series(it[3], {index}, {_dtype(table.dtype)}, {_source(table.name)})"
        if not table.columns.is_unique:
            return ""
        types = ", ".join(map(_dtype, table.dtypes))
        columns = f"{{n: pd.Series(cells, dtype=kind) for n, (cells, kind) in enumerate(zip(it[5::2], [{types}]))}}"
        rows, labels = _index_recipe(table.index, "it[3]"), _index_recipe(table.columns, "it[1]")
        return f"pd.DataFrame({columns}, range({len(table)})).set_axis({rows}, axis=0).set_axis({labels}, axis=1)"
    except TypeError:
        return ""


def _index_recipe(index: Any, labels: str) -> str:
    if index.nlevels > 1:
        return f"pd.MultiIndex.from_tuples({labels}, names={_source(list(index.names))})"
    name = _source(index.name)
    if type(index).__name__ == "RangeIndex":
        return f"pd.RangeIndex({index.start}, {index.stop}, {index.step}, name={name})"
    recipe = f"pd.Index({labels}, {_dtype(index.dtype)}, name={name}, tupleize_cols=False)"
    return f"pd.{type(index).__name__}({recipe}, freq={index.freqstr!r})" if getattr(index, "freq", None) else recipe


def _dtype(dtype: Any) -> str:
    if dtype.name == "category":
        return f"pd.CategoricalDtype({_source(list(dtype.categories))}, {dtype.ordered})"
    return repr(str(dtype))


def build(value: BuiltArray | BuiltGroup) -> Any:
    if isinstance(value, BuiltArray):
        contents = from_plain(Array(value.shape, value.dtype, value.data))
    else:
        contents = [from_plain(_as_list(item) if value.kind == "table" else item) for item in value.items]
    return eval(compiled(value.recipe), with_libraries(value.recipe, {"it": contents}))


def _as_list(column: Value) -> Value:
    """numpy would turn a mix of numbers and text into text."""
    return Group("list", column.items) if isinstance(column, Group) and column.kind == "array" else column
