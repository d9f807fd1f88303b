"""Plain data: the only form in which a value travels between a worker and the judge.

Nothing here needs numpy, so the judge starts without paying for it.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_DEPTH = 40
MAX_ITEMS = 5_000_000
MAX_YIELDED = 1000  # of an iterator, which may never end
FEWEST_YIELDED = 100  # of one that is cut short by the limit on recursion
_LARGE = 200_000  # entries


class Array(Struct, frozen=True, array_like=True, tag="array"):
    """A numeric array. Whatever its dtype, each entry is stored in eight bytes."""

    shape: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1, max_length=32)]
    dtype: Annotated[str, Meta(pattern=r"^(bool|u?int(8|16|32|64)|float(16|32|64))\Z")]
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) != 8 * math.prod(self.shape):
            raise ValueError("the array's data does not fit its shape")
        if math.prod(side or 1 for side in self.shape) > MAX_ITEMS:
            raise ValueError("the array is too large")

    def view(self) -> Sequence[float]:
        """The entries without a copy, and with bools as 0 and 1."""
        return memoryview(self.data).cast("d") if self.dtype.startswith("float") else memoryview(self.data).cast("q")

    def numbers(self) -> list[float]:
        return list(map(bool, self.view()) if self.dtype == "bool" else self.view())

    def entry(self, position: int) -> float:
        return bool(self.view()[position]) if self.dtype == "bool" else self.view()[position]


class Group(Struct, frozen=True, array_like=True, tag="group"):
    """A container. A set's items are sorted, and those of a keyed one are key, value, key, value.

    A record is an object's public attributes, and a table is its columns. Both have their class's `name`.
    An iterator is what it yielded, and then MORE if it had not ended.
    """

    kind: Literal["list", "tuple", "set", "dict", "array", "record", "table", "iterator"]
    items: "tuple[Value, ...]"
    name: str = ""

    def __post_init__(self) -> None:
        if self.is_keyed and len(self.items) % 2:
            raise ValueError("a key has no value")

    @property
    def is_keyed(self) -> bool:
        return self.kind in ("dict", "record", "table")

    def pairs(self) -> "dict[Value, Value]":
        return dict(zip(self.items[::2], self.items[1::2], strict=True))


class Other(Struct, frozen=True, array_like=True, tag="other"):
    """A value spelt as text.

    An `object` is known only by its type's name, `code` is an input still to evaluate, and `attribute` is a key.
    A `property` is a key too, which a record may do without. A `label`, such as `Color.RED`, is no more than its text.
    """

    kind: Literal[
        "int", "complex", "bytes", "object", "code", "attribute", "property", "label", "more",
        "date", "datetime", "time", "timedelta", "fraction", "decimal",
    ]  # fmt: skip
    text: str


class BuiltArray(Array, frozen=True, tag="built array"):
    """An input that a worker turns into a tensor. `recipe` is the expression that does so, from the array `it`."""

    recipe: str


class BuiltGroup(Group, frozen=True, tag="built group"):
    """An input that a worker turns into a table, say. `recipe` is the expression that does so, from the items `it`."""

    recipe: str = ""


Value = None | bool | int | float | str | Array | Group | Other | BuiltArray | BuiltGroup
_GROUPS = frozenset({Group, BuiltGroup})
NUMBER_OR_NONE = frozenset({type(None), bool, int, float})
_SIMPLE = NUMBER_OR_NONE | {str}
MORE = Other("more", "...")
Shape = tuple[int, ...]


def code_of(value: Value) -> str:
    """The expression, for an input that is still to be evaluated. Otherwise empty."""
    return value.text if isinstance(value, Other) and value.kind == "code" else ""


def is_sequence(value: Value) -> bool:
    return isinstance(value, Array) or (isinstance(value, Group) and value.kind in ("list", "tuple", "array"))


def walk(value: Value, depth: int = 0, *, skim: bool = False) -> Iterator[Value]:
    """Yield the value and all that it contains. Raises ValueError past MAX_DEPTH.

    With `skim`, numbers, text and None may be left out.
    """
    yield value
    if isinstance(value, Group):
        if depth >= MAX_DEPTH:
            raise ValueError("the value is nested too deeply")
        if len(value.items) > 100 and _GROUPS.isdisjoint(types := set(map(type, value.items))):  # This only saves time.
            yield from () if skim and types <= _SIMPLE else value.items
            return
        for item in value.items:
            if isinstance(item, Group):
                yield from walk(item, depth + 1, skim=skim)
            else:
                yield item


def first_object(value: Value) -> str | None:
    """The type of the first thing in the value that is not plain data."""
    return next(filter(None, map(class_of, walk(value, skim=True))), None)


def first_unbuilt(value: Value) -> str | None:
    """The type of the first thing in an input that a worker could not build again."""
    inner = walk(value, skim=True)
    return next((name for part in inner if not isinstance(part, BuiltGroup) and (name := class_of(part))), None)


def class_of(value: Value) -> str:
    """The class's name, for a record, a table or any other object. Empty for plain data."""
    if isinstance(value, Other) and value.kind == "object":
        return value.text
    return value.name if isinstance(value, Group) else ""


def grid(value: Value) -> tuple[Shape, list[float]] | None:
    """The shape and entries of a number, an array or evenly nested lists of numbers."""
    if isinstance(value, int | float):
        return (), [value]
    if isinstance(value, Array):
        return value.shape, value.numbers()
    if not isinstance(value, Group) or not is_sequence(value):
        return None
    inner: Shape | None = None
    numbers: list[float] = []
    for item in value.items:
        part = grid(item)
        if part is None or inner not in (None, part[0]):
            return None
        inner = part[0]
        numbers += part[1]
    return (len(value.items), *(inner or ())), numbers


def entries(value: Value) -> list[float]:
    """The numbers in a grid, and none for anything else."""
    numbers = grid(value)
    return numbers[1] if numbers else []


def is_finite(value: Value) -> bool:
    leaves = (entries(part) for part in walk(value) if not isinstance(part, Group))
    return all(all(map(math.isfinite, leaf)) for leaf in leaves)


def parts(value: Array | Group) -> tuple[Value, ...]:
    """What indexing gives: a container's items, an array's rows or entries."""
    if isinstance(value, Group):
        return value.items
    if len(value.shape) == 1:
        return tuple(value.numbers())
    step = 8 * math.prod(value.shape[1:])
    rows = (value.data[row * step : (row + 1) * step] for row in range(value.shape[0]))
    return tuple(Array(value.shape[1:], value.dtype, row) for row in rows)


def length(value: Value) -> int | None:
    """What len() gives for a list, a tuple or an array."""
    if isinstance(value, Array):
        return value.shape[0]
    return len(value.items) if isinstance(value, Group) and is_sequence(value) else None


def is_large(value: Value) -> bool:
    """Whether going through its entries one by one takes longer than importing numpy."""
    return _count(value) >= _LARGE


def _count(value: Value) -> int:
    if isinstance(value, Group):
        return len(value.items) if value.kind == "array" else sum(map(_count, value.items))
    return len(value.data) // 8 if isinstance(value, Array) else 1


def size(value: Value) -> int:
    """How many things a reader has to take in."""
    if isinstance(value, Array):
        return len(value.data) // 8
    if isinstance(value, Group):
        if value.kind == "array":  # This only saves time, on a table's long columns.
            types = set(map(type, value.items))
            if types == {str}:
                return sum(map(len, value.items))  # type: ignore[arg-type]
            if types <= {Other, *NUMBER_OR_NONE}:
                return len(value.items)
        return sum([1 if type(item) is float else size(item) for item in value.items])
    return len(value) if isinstance(value, str) else 1
