"""Values and text as a student reads them: short, and with nothing that a terminal would obey."""

import math
import os.path

from checks.compare import Difference
from checks.text import counted, visible
from checks.values import Array, Group, Other, Value, class_of, grid, parts, size

_BRACKETS = {"list": "[]", "array": "[]", "tuple": "()", "set": "{}", "dict": "{}"}
_WIDTH = 200


def number(value: float, digits: int = 8) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return repr(float(f"{value:.{max(digits, min(len(f'{abs(value):.0f}') + 1, 8))}g}"))
    return repr(value)


def show(value: Value, digits: int = 8) -> str:
    """A small matrix gets a line per row, and a few arrays a line each. Anything else gets one line."""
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


def _hanging(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _inline(value: Value, digits: int = 8, room: int = 12) -> str:
    if isinstance(value, int | float):
        return number(value, digits)
    if isinstance(value, Other):
        return _other(value)
    if isinstance(value, Group) and value.name:
        fields = [
            f"{_inline(key).lstrip('.')}={_inline(item, digits, room * 2 // 3)}"
            for key, item in _first_pairs(value, room)
        ]
        return f"{value.name}({', '.join(fields)})"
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
    if value.kind == "attribute":
        return f".{value.text}"
    try:
        if value.kind == "int":
            return str(int(value.text, 16)) if len(value.text) < 200 else "a number with hundreds of digits"
        if value.kind == "bytes":
            return repr(bytes.fromhex(value.text[: 2 * _WIDTH]))
    except ValueError:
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
    steps = ((visible(_inline(key), 40), isinstance(key, Other) and key.kind == "attribute") for key in path)
    return "".join(text if is_attribute else f"[{text}]" for text, is_attribute in steps)


def digits_to_tell(found: Difference | None) -> int:
    """Few, unless it takes many to see the difference."""
    return 8 if found and show(found.yours, 3) == show(found.wanted, 3) else 4


def where_they_differ(found: Difference, wanted: Value, digits: int = 8) -> str:
    """Point at a difference from `wanted` that the eye could miss. Empty when it is plain to see."""
    place = f"at {index(found.path)}, " if found.path else ""
    if isinstance(found.yours, str) and isinstance(found.wanted, str):
        return place + where_texts_differ(found.yours, found.wanted)
    if found.path and size(wanted) > 2:
        own_text, needed_text = (visible(_inline(value, digits), 60) for value in (found.yours, found.wanted))
        return f"{place}yours has {own_text} and not {needed_text}"
    if found.kind == "shape" and (own := grid(found.yours)) and (needed := grid(found.wanted)):
        return f"{place}yours has shape {own[0]} and not {needed[0]}"
    return ""


def where_texts_differ(yours: str, wanted: str) -> str:
    at = len(os.path.commonprefix([yours, wanted]))
    place = f"after {wanted[max(at - 20, 0) : at]!r}" if at else "at the start"
    own, needed = _character(yours, at), _character(wanted, at)
    contrast = f"has {own} and not {needed}" if own and needed else f"goes on with {own}" if own else f"lacks {needed}"
    return f"at character {at + 1}, {place}, yours {contrast}"


def _character(text: str, at: int) -> str:
    return {"": "", " ": "a space"}.get(text[at : at + 1], repr(text[at : at + 1]))
