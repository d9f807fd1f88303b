"""Reading a table that is plain data. It may come from a student's process, so no part of it is taken for granted."""

from checks.values import Array, Group, Other, Value, length, parts

COLUMNS, INDEX = Other("attribute", "columns"), Other("attribute", "index")
VALUES = Other("attribute", "values")  # a series' one column, or all rows of a table in which a column's name repeats


def is_table(value: Value) -> bool:
    return isinstance(value, Group) and value.kind == "table" and INDEX in value.items[:4:2]


def is_missing(cell: Value) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell)


def row_count(table: Group) -> int:
    return length(table.pairs().get(INDEX)) or 0


def columns_of(table: Group) -> dict[Value, Value]:
    return {label: column for label, column in table.pairs().items() if label not in (COLUMNS, INDEX)}


def cell_at(column: Value, row: int) -> Value:
    if not isinstance(column, Array | Group) or row >= (length(column) or 0):
        return None
    if isinstance(column, Array) and len(column.shape) == 1:
        return column.entry(row)
    return parts(column)[row]


def whole_columns(table: Group, labels: list[Value], rows: int) -> list[Array | Group]:
    """Those of these labels that have one cell in each row."""
    columns = (column for column in map(table.pairs().get, labels) if isinstance(column, Array | Group))
    return [c for c in columns if length(c) == rows and (isinstance(c, Group) or len(c.shape) == 1)]


def in_sorted_order(table: Group, labels: list[Value]) -> Group:
    """A table of these columns alone, with its rows in an order that depends only on what they hold."""
    by_label = table.pairs()
    columns = [parts(column) if isinstance(column := by_label.get(label), Array | Group) else () for label in labels]
    rows = sorted(zip(*columns, strict=False), key=lambda row: list(map(_rough, row)))
    items: list[Value] = []
    for label, cells in zip(labels, zip(*rows, strict=True), strict=False):
        items += label, Group("array", cells)
    return Group("table", tuple(items), table.name)


def _rough(cell: Value) -> str:
    return "" if is_missing(cell) else f"{cell + 0:.6g}" if isinstance(cell, int | float) else repr(cell)
