"""What objects other than Python's and numpy's own hold. Libraries are known by name, so none is ever imported."""

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, Literal, NamedTuple


class Attribute:
    """A key that is read with a dot."""

    def __init__(self, name: str) -> None:
        self.name = name


class Adapted(NamedTuple):
    kind: Literal["array", "record", "table"]
    contents: Any  # a numpy array, or pairs of a key and a value


def _tensor(tensor: Any) -> Adapted:
    return Adapted("array", tensor.detach().cpu().numpy())


def _table(table: Any) -> Adapted:
    labels = [(Attribute("columns"), list(table.columns)), (Attribute("index"), table.index.to_numpy())]
    if table.columns.is_unique:
        return Adapted("table", [*labels, *((label, column.to_numpy()) for label, column in table.items())])
    return Adapted("table", [*labels, (Attribute("values"), table.to_numpy())])


def _series(series: Any) -> Adapted:
    return Adapted("table", [(Attribute("index"), series.index.to_numpy()), (Attribute("values"), series.to_numpy())])


_BY_CLASS: dict[tuple[str, str], Callable[[Any], Adapted]] = {
    ("torch", "Tensor"): _tensor,
    ("pandas", "DataFrame"): _table,
    ("pandas", "Series"): _series,
}


def adapt(thing: object) -> Adapted | None:
    """None for a thing whose public attributes do not say what it is, such as a function or a generator."""
    for base in type(thing).__mro__:
        if adapter := _BY_CLASS.get((base.__module__.partition(".")[0], base.__name__)):
            return adapter(thing)
    if callable(thing) or isinstance(thing, ModuleType | BaseException | Iterator):
        return None
    slots = (name for base in type(thing).__mro__ for name in vars(base).get("__slots__", ()))
    names = sorted({*getattr(thing, "__dict__", ()), *(name for name in slots if hasattr(thing, name))})
    public = [(Attribute(name), getattr(thing, name)) for name in names if not name.startswith("_")]
    return Adapted("record", public) if public else None
