"""Values and text as a student reads them: short, and with nothing that a terminal would obey."""

import math
from datetime import timedelta

from checks.compare import Difference, has_rows_in_another_order
from checks.tables import COLUMNS, INDEX, VALUES, cell_at, columns_of, is_missing, is_table, row_count
from checks.text import counted, visible
from checks.values import MORE, Array, Group, Other, Value, class_of, grid, parts, size

_BRACKETS = {"list": "[]", "array": "[]", "tuple": "()", "set": "{}", "dict": "{}"}
_DOTTED = ("attribute", "property")
_WIDTH = 200
_TABLE_ROWS, _TABLE_WIDTH, _CELL_WIDTH = 5, 60, 20


def number(value: float, digits: int = 8) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return repr(float(f"{value:.{max(digits, min(len(f'{abs(value):.0f}') + 1, 8))}g}"))
    return repr(value)


def show(value: Value, digits: int = 8) -> str:
    """A small matrix or a table gets a line per row, and a few arrays a line each. Anything else gets one line."""
    if isinstance(value, Group) and is_table(value):
        return _table(value, digits)
    if isinstance(value, Array) and len(value.shape) == 2 and 1 < value.shape[0] <= 4 and 1 < value.shape[1] <= 6:
        return "[" + ",\n ".join(_inline(row, digits) for row in parts(value)) + "]"
    if isinstance(value, Array) and len(value.shape) > 1 and size(value) > _WIDTH:
        return describe(value)
    if isinstance(value, Group) and value.kind in ("list", "tuple", "dict") and 1 < len(value.items) <= 8:
        arrays = sum(isinstance(item, Array) for item in value.items)
        if arrays > 1 and len(_inline(value, digits)) > 50:
            labelled = value.pairs() if value.kind == "dict" else dict(enumerate(value.items))
            return "\n".join(_hanging(f"{index((key,))} ", show(item, digits)) for key, item in labelled.items())
    text = visible(_inline(value, digits), _WIDTH)
    return f"{text}  shape {value.shape}" if isinstance(value, Array) and "..." in text else text


def _table(table: Group, digits: int) -> str:
    count, columns = row_count(table), columns_of(table)
    rows = range(count if count <= _TABLE_ROWS else _TABLE_ROWS - 1)
    if not rows:
        return visible(f"{describe(table)}: {_inline(table.pairs().get(COLUMNS, Group('list', ())))}", _WIDTH)
    lines, shown = [""] * (len(rows) + 1), -1
    for label, column in (INDEX, table.pairs()[INDEX]), *columns.items():
        heading = "" if label in (INDEX, VALUES) else _cell(label, digits)
        cells = [heading, *(_cell(cell_at(column, row), digits) for row in rows)]
        width = max(map(len, cells))
        if shown > 0 and len(lines[0]) + width > _TABLE_WIDTH:
            break
        lines = [f"{line}{cell:>{width}}  " for line, cell in zip(lines, cells, strict=True)]
        shown += 1
    if len(rows) < count or shown < len(columns):
        lines.append(f"... {_extent(table)}")
    return "\n".join(line.rstrip() for line in lines if line.strip())


def _cell(cell: Value, digits: int) -> str:
    is_bare = isinstance(cell, str) and cell and cell == cell.strip() and cell.isprintable()
    text = "NaN" if is_missing(cell) else str(cell) if is_bare else _inline(cell, digits)
    return visible(text, _CELL_WIDTH).replace("\n", " ")


def _extent(table: Group) -> str:
    rows = counted(row_count(table), "row")
    labels = table.pairs().get(COLUMNS)
    return f"{rows} and {counted(len(labels.items), 'column')}" if isinstance(labels, Group) else rows


def _hanging(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _inline(value: Value, digits: int = 8, room: int = 12) -> str:
    if isinstance(value, int | float):
        return number(value, digits)
    if isinstance(value, Other):
        return _other(value)
    if isinstance(value, Group) and is_table(value):
        return f"<{value.name} of {_extent(value)}>"
    if isinstance(value, Group) and value.kind == "iterator":
        yielded = [_inline(item, digits, room * 2 // 3) for item in value.items[:room]]
        return f"iterator({', '.join(yielded + ['...'] * (len(value.items) > room))})"
    if isinstance(value, Group) and value.name:
        pairs = _first_pairs(value, max(room, 3) if room else 0)
        fields = [f"{_inline(key).lstrip('.')}={_inline(item, digits, room * 2 // 3)}" for key, item in pairs]
        return f"{value.name}({', '.join(fields + ['...'] * (len(value.items) > 2 * len(pairs)))})"
    if not isinstance(value, Array | Group):
        return repr(value[: _WIDTH + 1] if isinstance(value, str) else value)
    kind = value.kind if isinstance(value, Group) else "array"
    items = parts(value)
    step = 2 if isinstance(value, Group) and value.is_keyed else 1
    count = len(items) // step
    kept = range(min(count, room if count <= room else max(room // 2, 1)))
    shown = [": ".join(_inline(item, digits, room * 2 // 3) for item in items[i * step : (i + 1) * step]) for i in kept]
    if len(shown) < count:
        shown.append(f"... {count - len(shown)} more")
    if kind == "set" and not items:
        return "set()"
    opening, closing = _BRACKETS.get(kind, "{}")[0], _BRACKETS.get(kind, "{}")[1]
    return opening + ", ".join(shown) + ("," if kind == "tuple" and count == 1 else "") + closing


def _first_pairs(value: Group, room: int) -> list[tuple[Value, Value]]:
    return list(zip(value.items[: 2 * room : 2], value.items[1::2], strict=False))


def _other(value: Other) -> str:
    if value.kind in ("attribute", "property"):
        return f".{value.text}"
    try:
        if value.kind == "int":
            return str(int(value.text, 16)) if len(value.text) < 200 else "a number with hundreds of digits"
        if value.kind == "bytes":
            return repr(bytes.fromhex(value.text[: 2 * _WIDTH]))
        if value.kind == "timedelta":
            return str(timedelta(microseconds=int(value.text)))
    except (ValueError, OverflowError):
        pass
    return f"<{value.text} object>" if value.kind == "object" else value.text


def describe(value: Value) -> str:
    """What sort of thing the value is: "a number", "an array of shape (3, 1)"."""
    if value is None:
        return "None"
    if isinstance(value, bool):
        return "True or False"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, Array):
        return f"an array of shape {value.shape}"
    if isinstance(value, Group) and is_table(value):
        return f"{article(visible(value.name, 60))} of {_extent(value)}"
    if isinstance(value, Group) and value.kind == "iterator":
        return "an iterator"
    if isinstance(value, Other) and value.kind in ("date", "datetime", "time", "timedelta"):
        return article(value.kind)
    if isinstance(value, Other) and value.kind == "label":
        return visible(value.text, 60)
    if name := class_of(value):
        return f"{article(visible(name, 60))} object"
    if isinstance(value, Group):
        return f"{article(value.kind)} of {counted(len(value.items) // (2 if value.is_keyed else 1), 'item')}"
    if isinstance(value, Other) and value.kind == "bytes":
        return "bytes"
    return "a number"


def article(word: str) -> str:
    return f"an {word}" if word[:1].lower() in "aeiou" else f"a {word}"


def index(path: tuple[Value, ...]) -> str:
    steps = ((visible(_inline(key), 40), isinstance(key, Other) and key.kind in _DOTTED) for key in path)
    return "".join(text if is_attribute else f"[{text}]" for text, is_attribute in steps)


def column_name(label: Value) -> str:
    return f"`{visible(label if isinstance(label, str) else _inline(label), 40)}`"


def digits_to_tell(found: Difference | None) -> int:
    """Few, unless it takes many to see the difference."""
    found = found and (found.inside or found)
    return 8 if found and show(found.yours, 3) == show(found.wanted, 3) else 4


def where_they_differ(found: Difference, wanted: Value, digits: int = 8) -> str:
    """Point at a difference from `wanted` that the eye could miss. Empty when it is plain to see."""
    place = f"at {index(found.path)}, " if found.path else ""
    if found.inside and isinstance(found.yours, Group) and isinstance(found.wanted, Group):
        where = _where_tables_differ(found.inside, found.yours, found.wanted, digits)
        return where and place + where
    if found.kind == "shape" and isinstance(found.yours, Group) and found.yours.kind == "iterator":
        return f"{place}yours gives {_yield_count(found.yours)} and not {_yield_count(found.wanted)}"
    if isinstance(found.yours, str) and isinstance(found.wanted, str):
        return place + where_texts_differ(found.yours, found.wanted)
    if found.path and (size(wanted) > 2 or class_of(wanted)):
        own_text, needed_text = (visible(_inline(value, digits), 60) for value in (found.yours, found.wanted))
        return f"{place}yours has {own_text} and not {needed_text}"
    if found.kind == "shape" and (own := grid(found.yours)) and (needed := grid(found.wanted)):
        return f"{place}yours has shape {own[0]} and not {needed[0]}"
    return ""


def _yield_count(iterator: Value) -> str:
    items = iterator.items if isinstance(iterator, Group) else ()
    return f"over {len(items) - 1} items" if items[-1:] == (MORE,) else counted(len(items), "item")


def _where_tables_differ(found: Difference, yours: Group, wanted: Group, digits: int) -> str:
    if found.kind == "keys" and not found.path:
        own_columns = columns_of(yours)
        missing = [label for label in columns_of(wanted) if label not in own_columns and label != VALUES]
        return f"the column {column_name(missing[0])} is missing" if missing and VALUES not in own_columns else ""
    if len(found.path) < 2 or not isinstance(row := found.path[1], int) or found.path[0] == COLUMNS:
        return ""
    own, needed = (
        "a missing value" if is_missing(cell) else visible(_inline(cell, digits), 60)
        for cell in (found.yours, found.wanted)
    )
    if found.path[0] == INDEX:
        return f"the row at position {row} has the label {own} and not {needed}"
    if has_rows_in_another_order(yours, wanted):
        return "the rows are right but in another order"
    labels = wanted.pairs().get(INDEX)
    label = cell_at(labels, row)
    is_unique = isinstance(labels, Array | Group) and parts(labels).count(label) == 1
    place = f"row {visible(_inline(label), 40)}" if is_unique else f"the row at position {row}"
    column = "" if found.path[0] == VALUES else f"column {column_name(found.path[0])}, "
    return f"in {column}{place}, yours has {own} and not {needed}"


def first_difference(yours: str, wanted: str) -> int:
    differences = (at for at, (own, needed) in enumerate(zip(yours, wanted, strict=False)) if own != needed)
    return next(differences, min(len(yours), len(wanted)))


def where_texts_differ(yours: str, wanted: str) -> str:
    at = first_difference(yours, wanted)
    line, start = wanted.count("\n", 0, at) + 1, wanted.rfind("\n", 0, at) + 1
    place = (
        f"at character {at - start + 1}, after {wanted[max(at - 20, start) : at]!r}" if at > start else "at the start"
    )
    own, needed = _character(yours, at), _character(wanted, at)
    contrast = f"has {own} and not {needed}" if own and needed else f"goes on with {own}" if own else f"lacks {needed}"
    within = f"in line {line}, " if "\n" in wanted.rstrip() else ""
    return f"{within}{place}, yours {contrast}"


def _character(text: str, at: int) -> str:
    return {"": "", " ": "a space"}.get(text[at : at + 1], repr(text[at : at + 1]))
