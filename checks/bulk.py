"""The steps of a comparison that numpy takes over for large values. Import this only for those."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from checks.values import NUMBER_OR_NONE, Array, Group, Value

Column = Array | Group


def doubtful_positions(yours: Array, wanted: Array, share: float, slack: float) -> Iterator[int]:
    """Those at which the entries are not plainly close."""
    a, b = np.asarray(yours.view()), np.asarray(wanted.view())
    with np.errstate(all="ignore"):
        is_close = (a == b) | ((a != a) & (b != b))
        if b.dtype.kind == "f":
            is_close |= abs(a - b) < slack + share * abs(b)
        elif a.dtype.kind == "f":
            is_close &= abs(a) < 2**53  # numpy compares a larger integer as the nearest float.
    return map(int, np.flatnonzero(~is_close))


def lined_up(yours: Sequence[Column], wanted: Sequence[Column], rows: int) -> Iterator[Value]:
    """Your columns, with each row moved to where the wanted row of the same rank is."""
    sources = np.empty(rows, np.intp)
    sources[_order(wanted, rows)] = _order(yours, rows)
    for column in yours:
        if isinstance(column, Array):
            yield Array(column.shape, column.dtype, np.asarray(column.view())[sources].tobytes())
        else:
            yield Group("array", tuple(np.fromiter(column.items, object, rows)[sources].tolist()))


def _order(columns: Iterable[Column], rows: int) -> Any:
    """One that depends only on what the rows hold. A column is read only while some rows are still tied."""
    ranks = np.zeros(rows, np.int64)
    for column in columns:
        within = np.unique(_rough(column), return_inverse=True)[1]
        distinct, ranks = np.unique(ranks * rows + within, return_inverse=True)
        if len(distinct) == rows:
            break
    return np.argsort(ranks)


def _rough(column: Column) -> Any:
    """Numbers without the digits that noise can change, and a stand-in for anything else."""
    if isinstance(column, Group) and not NUMBER_OR_NONE.issuperset(map(type, column.items)):
        return np.fromiter(map(hash, column.items), np.int64)
    numbers = np.array(column.view() if isinstance(column, Array) else column.items, float)
    with np.errstate(all="ignore"):
        return np.where(numbers % 1 == 0, numbers, numbers.astype(np.float32))
