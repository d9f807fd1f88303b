"""Results of the wrong type or shape."""

import math

from checks.closeness import Closeness
from checks.compare import Difference, difference, has_rows_in_another_order, same
from checks.show import column_name, describe, index, show
from checks.tables import COLUMNS, INDEX, VALUES, columns_of, row_count
from checks.text import counted, visible
from checks.values import Array, Group, Other, Shape, Value, class_of, grid, is_sequence, parts, size

_MOST_TO_SORT = 10_000
_ORDINALS = ("first", "second", "third", "fourth")


def explain_form(yours: Value, wanted: Value, closeness: Closeness) -> str:
    a, b = grid(yours), grid(wanted)
    if a and b:
        return _shape(*a, *b, closeness) if a[0] != b[0] else ""
    found = difference(yours, wanted, closeness)
    if found and found.path:
        inner = explain_form(found.yours, found.wanted, closeness)
        return inner.replace("your result", f"part {index(found.path)}").replace("Your result", part_name(found.path))
    if found and found.inside and isinstance(yours, Group) and isinstance(wanted, Group):
        return _table(yours, wanted, found.inside, closeness)
    if found and found.kind == "keys" and isinstance(found.wanted, Group) and found.wanted.kind == "record":
        yours, wanted = found.yours, found.wanted  # without the properties that do not count
    if isinstance(yours, str) and isinstance(wanted, str):
        return _text(yours, wanted)
    if found and found.kind == "keys" and isinstance(yours, Group) and isinstance(wanted, Group):
        own, needed = (group.items[:: 2 if group.is_keyed else 1] for group in (yours, wanted))
        noun = {"dict": "key", "record": "attribute"}.get(wanted.kind, "item")
        for items, others, verdict in (needed, set(own), "is missing"), (own, set(needed), "does not belong"):
            for item in items:
                if item not in others:
                    return f"The {noun} {show(item)} {verdict} in your {visible(wanted.name, 60) or wanted.kind}."
    if isinstance(yours, str) and yours == show(wanted):
        return f"Your result is the text {yours!r}, but it should be {describe(wanted)}, not a string."
    if class_of(yours) and class_of(yours) != class_of(wanted):
        return (
            f"Your result is {describe(yours)}, but it should be {describe(wanted)}.{_object_advice(class_of(yours))}"
        )
    if isinstance(yours, Other) and isinstance(wanted, Other) and yours.kind == wanted.kind:
        return ""
    if yours is not None and not (is_sequence(yours) and is_sequence(wanted)) and describe(yours) != describe(wanted):
        return f"Your result is {describe(yours)}, but it should be {describe(wanted)}."
    return ""


def _table(yours: Group, wanted: Group, found: Difference, closeness: Closeness) -> str:
    if found.kind == "keys" and not found.path:
        own, needed = columns_of(yours), columns_of(wanted)
        if VALUES in own or VALUES in needed:
            return "Your result does not have the right columns. Look at which names appear more than once."
        missing, extra = [key for key in needed if key not in own], [key for key in own if key not in needed]
        if missing:
            instead = f" It has {column_name(extra[0])}, which does not belong." if extra else ""
            return f"The column {column_name(missing[0])} is missing from your result.{instead}"
        return f"The column {column_name(extra[0])} does not belong in your result." if extra else ""
    if not found.path:
        return f"Your result has {counted(row_count(yours), 'row')}, but it should have {row_count(wanted)}."
    if found.path[0] == COLUMNS:
        are_right = VALUES not in wanted.pairs()
        return "The columns of your result are right but in another order." if are_right else ""
    if found.path[0] == INDEX:
        return "The values in your result are right, but its row labels (the index) are not."
    if has_rows_in_another_order(yours, wanted, closeness):
        return "The rows of your result are right but in another order."
    if isinstance(found.yours, str) != isinstance(found.wanted, str) and None not in (found.yours, found.wanted):
        place = "Your result" if found.path[0] == VALUES else f"The column {column_name(found.path[0])} of your result"
        return f"{place} holds {describe(found.yours)} where it should hold {describe(found.wanted)}."
    return ""


def part_name(path: tuple[Value, ...], *, is_printed: bool = False) -> str:
    if len(path) == 1 and path[0] in range(len(_ORDINALS)):
        return f"The {_ORDINALS[int(path[0])]} {'number' if is_printed else 'part of your result'}"  # type: ignore[arg-type]
    return f"The part {index(path)} of your result" if path else "Your result"


def _object_advice(name: str) -> str:
    if name in ("function", "method", "builtin_function_or_method", "ufunc"):
        return " To get a function's result, call it with ()."
    if name in ("iterator", "generator", "map", "filter", "zip"):
        return " Its items have not been collected or added up yet."
    return ""


def _text(yours: str, wanted: str) -> str:
    if yours.lower() == wanted.lower():
        return "Your text differs from the wanted one only in upper and lower case."
    if yours.split() == wanted.split() or yours.replace(" ", "") == wanted.replace(" ", ""):
        return "Your text differs from the wanted one only in its spaces or line breaks."
    return ""


def _shape(shape: Shape, yours: list[float], wanted_shape: Shape, wanted: list[float], closeness: Closeness) -> str:
    def matches(numbers: list[float]) -> bool:
        return len(numbers) == len(wanted) > 0 and all(
            closeness.holds(a, b) for a, b in zip(numbers, wanted, strict=True)
        )

    shapes = f"shape {shape}, but it should have shape {wanted_shape}"
    if not wanted_shape:
        if matches(yours):
            return (
                f"The number is right, but it is inside a list or array of shape {shape}. It should be a single number."
            )
        for verb, combined in ("added up", sum(yours)), ("averaged", sum(yours) / max(len(yours), 1)):
            if len(yours) > 1 and matches([combined]):
                return f"Your result has {len(yours)} entries that are never {verb} into a single number."
        return "Your result is a whole list or array, but it should be a single number."
    if not shape:
        if matches(yours):
            return f"The number is right, but it should be in an array of shape {wanted_shape}."
        if len(wanted) > 1 and closeness.holds(yours[0], sum(wanted)):
            return f"Your result is the sum of all entries. It should keep them apart, in shape {wanted_shape}."
        return f"Your result is a single number, but it should have shape {wanted_shape}."
    if len(shape) == 2 and shape[::-1] == wanted_shape and matches(transposed(yours, shape)):
        return f"Your result is transposed, with rows and columns swapped. It has {shapes}."
    if matches(yours):
        column = " That is a column." if len(wanted_shape) == 2 and wanted_shape[1] == 1 else ""
        flat = "is flat, with" if len(shape) == 1 else "has"
        return f"The numbers are right, but your result {flat} shape {shape}. It needs shape {wanted_shape}.{column}"
    if len(shape) == 2 and shape[0] == shape[1] == len(wanted) > 1:
        return f"Your result has {shapes}. A square like that appears when a row and a column are broadcast together."
    return ""


def transposed(numbers: list[float], shape: Shape) -> list[float]:
    return [number for column in range(shape[1]) for number in numbers[column :: shape[1]]]


def explain_order(yours: Value, wanted: Value, closeness: Closeness) -> str:
    """The right entries in the wrong places."""
    if size(wanted) > _MOST_TO_SORT:
        return ""
    a, b = grid(yours), grid(wanted)
    is_square = a and b and a[0] == b[0] and len(a[0]) == 2 and a[0][0] == a[0][1]
    if a and b and is_square and all(closeness.holds(x, y) for x, y in zip(transposed(a[1], a[0]), b[1], strict=True)):
        return "Your result is transposed, with rows and columns swapped."
    if (
        isinstance(yours, Array | Group)
        and isinstance(wanted, Array | Group)
        and is_sequence(yours)
        and is_sequence(wanted)
    ):
        if same(Group("list", parts(yours)[::-1]), wanted, closeness):
            return "Your result has the right entries in reverse order."
        if sorted(map(_rough, parts(yours))) == sorted(map(_rough, parts(wanted))):
            return "Your result has the right entries in another order."
    return ""


def _rough(value: Value) -> str:
    return f"{value:.9g}" if isinstance(value, int | float) and math.isfinite(value) else repr(value)
