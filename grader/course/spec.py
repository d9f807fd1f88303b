"""From a YAML document to a Spec, with every fault reported at its line and with its fix."""

import re
import types
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from checks.base import Check
from checks.kinds import KINDS
from grader.course.document import Mapping, Sequence
from grader.course.model import Spec
from grader.errors import LessonError

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Here `[1, 2]` is Python or printed text, though YAML reads it as a list.
_CODE_KEYS = {"value", "figure", "growth", "gradient", "of", "condition", "x", "values", "image", "regions"}
_CODE_KEYS |= {"replace", "with", "expect", "answer", "stdin"}
_TYPE_WORDS = {"str": "text", "array": "a list", "object": "keys with values", "float": "a number"} | {
    "int": "a whole number",
    "bool": "true or false",
}


def to_spec(document: Any, path: Path) -> Spec:
    try:
        return msgspec.convert(_Typer(path).shape(document, Spec, "", 1), Spec)
    except msgspec.ValidationError as error:
        message, _, at = str(error).partition(" - at `$")
        key, line = _locate(document, at)
        raise LessonError(f"{path}:{line}: {_in_words(message, key)}") from error


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(word.lower(), names, 1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(names)}."


@cache
def _fields(struct: type[Struct]) -> dict[str, Any]:
    hints = {name: hint for base in reversed(struct.__mro__) for name, hint in _annotations(base).items()}
    names = zip(struct.__struct_fields__, struct.__struct_encode_fields__, strict=True)
    return {key: hints[name] for name, key in names if not key.startswith("#")}


def _annotations(base: type) -> dict[str, Any]:
    return dict(getattr(base, "__annotations__", {}))


class _Typer:
    """Reads each scalar as its field's type asks, and notes lines and kinds. msgspec then does the validating."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def shape(self, node: Any, hint: Any, key: str, line: int) -> Any:
        if get_origin(hint) is Annotated:
            hint = get_args(hint)[0]
        if get_origin(hint) in (Union, types.UnionType):
            hint = get_args(hint)[0]
        if isinstance(hint, type) and issubclass(hint, Struct) and isinstance(node, Mapping):
            return self.struct(node, hint)
        if get_origin(hint) is tuple and isinstance(node, Sequence):
            return [self.shape(item, get_args(hint)[0], key, node.lines[i]) for i, item in enumerate(node)]
        if get_origin(hint) is dict and isinstance(node, Mapping):
            return {name: self.shape(item, str, "value", line) for name, item in node.items()}
        if hint is str and key in _CODE_KEYS and isinstance(node, Mapping | Sequence):
            return node.as_typed or node
        if hint is bool and isinstance(node, str):
            return _BOOLEANS.get(node.lower(), node)
        if hint in (int, float) and isinstance(node, str):
            try:
                return hint(node)
            except ValueError:
                return node
        return node

    def struct(self, node: Mapping, struct: type[Struct]) -> dict[str, Any]:
        shaped: dict[str, Any] = {"#line": node.line}
        if issubclass(struct, Check):
            shaped["#kind"] = self.kind_of(node)
            struct = KINDS[shaped["#kind"]]
        fields = _fields(struct)
        for key, item in node.items():
            if key not in fields:
                owners = [kind for kind, other in KINDS.items() if key in _fields(other) and "#kind" in shaped]
                fix = f"It belongs in a check with `{owners[0]}`." if owners else suggestion(key, fields)
                raise LessonError(f"{self.path}:{node.lines[key]}: `{key}` is not a key here. {fix}")
            if item != "" or key in ("expect", "with", "stdin"):
                shaped[key] = self.shape(item, fields[key], key, node.lines[key])
        return shaped

    def kind_of(self, node: Mapping) -> str:
        if kind := next((kind for kind in KINDS if kind in node), None):
            return kind
        known = {key for check in KINDS.values() for key in _fields(check)}
        if odd := next((key for key in node if key not in known), None):
            raise LessonError(f"{self.path}:{node.lines[odd]}: `{odd}` is not a key here. {suggestion(odd, KINDS)}")
        raise LessonError(f"{self.path}:{node.line}: This check has no kind. Add one of: {', '.join(KINDS)}.")


def _locate(document: Any, at: str) -> tuple[str, int]:
    """The last key and the line at a msgspec path such as `.steps[0].title`."""
    node, last_key, line = document, "", getattr(document, "line", 1)
    for key, position in re.findall(r"\.(\w+)|\[(\d+)\]", at):
        step = key or int(position)
        last_key, line = key or last_key, node.lines[step]
        node = node[step]
    return last_key, line


def _in_words(message: str, key: str) -> str:
    subject = f"`{key}`" if key else "The lesson"
    if missing := re.search(r"missing required field (`\w+`)", message):
        return f"{missing[1]} is missing or empty here. Add it."
    if wrong := re.match(r"Expected `(\w+)[^`]*`, got `(\w+)`", message):
        wanted, got = (_TYPE_WORDS.get(name, name) for name in wrong.groups())
        fix = {"str": " Put the text in quotes.", "array": " Start each item on its own line with `- `."}
        return f"{subject} needs {wanted} here, not {got}.{fix.get(wrong[1], '')}"
    rule = re.sub(r"`(\w+)`", lambda name: _TYPE_WORDS.get(name[1], name[1]), message.removeprefix("Expected "))
    return f"{subject} needs {rule}."
