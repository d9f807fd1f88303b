"""What objects other than Python's and numpy's own hold. Libraries are known by name, so none is ever imported."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from types import ModuleType
from typing import Any, Literal, NamedTuple

from checks.values import Other


class AlreadyPlain(NamedTuple):
    """Holds what is plain data already."""

    value: Any


def _attribute(name: str) -> AlreadyPlain:
    return AlreadyPlain(Other("attribute", str.encode(name, errors="backslashreplace").decode()))


class Adapted(NamedTuple):
    kind: Literal["array", "record", "table", "same as", "label"]
    contents: Any  # a numpy array, pairs of a key and a value, another object, or text


def _tensor(tensor: Any) -> Adapted:
    tensor = tensor.detach().cpu().to_dense().resolve_conj().resolve_neg()
    return Adapted("array", (tensor.float() if str(tensor.dtype) == "torch.bfloat16" else tensor).numpy())


def _cells(column: Any) -> Any:
    """The values of a column or an index, whichever way pandas stores them. What is missing is NaN or None."""
    if getattr(column, "nlevels", 1) > 1:
        return column.to_numpy()
    dtype = column.dtype
    if dtype.kind in "biufmM" and type(dtype).__module__.startswith("numpy"):
        return column.to_numpy()
    missing = column.isna()
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype") and not missing.any():
        return column.to_numpy(dtype.numpy_dtype)
    cells = column.astype(object)
    cells = cells.to_numpy(copy=True) if hasattr(cells, "to_numpy") else cells.copy()
    cells[missing] = None
    return cells


def _columns(table: Any) -> Iterator[tuple[Any, Any]]:
    yield _attribute("columns"), list(table.columns)
    yield _attribute("index"), _cells(table.index)
    if table.columns.is_unique:
        yield from ((label, _cells(column)) for label, column in table.items())
    else:
        yield _attribute("values"), table.to_numpy()


def _series(series: Any) -> Adapted:
    return Adapted("table", [(_attribute("index"), _cells(series.index)), (_attribute("values"), _cells(series))])


_BY_CLASS: dict[tuple[str, str], Callable[[Any], Adapted]] = {
    ("torch", "Tensor"): _tensor,
    ("pandas", "DataFrame"): lambda table: Adapted("table", _columns(table)),
    ("pandas", "Series"): _series,
    ("pandas", "Index"): lambda labels: Adapted("array", _cells(labels)),
    ("pandas", "ExtensionArray"): lambda column: Adapted("array", _cells(column)),
    ("pandas", "NAType"): lambda _: Adapted("same as", float("nan")),
    ("pandas", "Period"): lambda period: Adapted("label", str(period)),
    ("pandas", "Interval"): lambda interval: Adapted("label", str(interval)),
}


def library_class(thing: object) -> tuple[str, str] | None:
    """The library and the class, for a thing that has an adapter."""
    names = ((str(base.__module__).partition(".")[0], base.__name__) for base in type(thing).__mro__)
    return next((name for name in names if name in _BY_CLASS), None)


def adapt(thing: object) -> Adapted | None:
    """None for a thing whose public attributes do not say what it is, such as a function or a generator."""
    if known := library_class(thing):
        return _BY_CLASS[known](thing)
    if callable(thing) or isinstance(thing, ModuleType | BaseException | Iterator):
        return None
    names = _stored_names(thing)
    public = [(_attribute(name), getattr(thing, name)) for name in names if not name.startswith("_")]
    if not public and isinstance(thing, Enum):
        return Adapted("label", f"{type(thing).__name__}.{thing.name or thing.value}")
    # Such as the end of a linked list. A class written in C may hold what no attribute shows.
    is_empty = not names and hasattr(thing, "__dict__") and type(thing).__new__ is object.__new__
    return Adapted("record", public) if public or is_empty else None


def _stored_names(thing: object) -> list[str]:
    declared = (vars(base).get("__slots__", ()) for base in type(thing).__mro__)
    slots = (name for names in declared for name in ([names] if isinstance(names, str) else names))
    return sorted({*getattr(thing, "__dict__", ()), *(name for name in slots if hasattr(thing, name))})


def properties(thing: object) -> Iterator[tuple[str, object]]:
    """Those that stand in front of a private attribute, as `x` does for `_x`. Others might make objects without end."""
    if callable(thing) or isinstance(thing, ModuleType | BaseException | Iterator):
        return
    private = (name for name in _stored_names(thing) if name.startswith("_"))
    for name in sorted({name.rpartition("__")[2].lstrip("_") for name in private}):
        if name.isidentifier() and isinstance(getattr(type(thing), name, None), property):
            with suppress(Exception):
                yield name, getattr(thing, name)
