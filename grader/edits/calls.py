"""Edits of one call."""

import ast
from collections.abc import Iterator
from difflib import get_close_matches

from checks.source import is_builtin
from grader.edits.code import called
from grader.edits.scene import Edit, Scene

# Functions that are taken for one another.
_ALIKE = [
    "sum mean prod", "min max", "argmin argmax", "max argmax", "min argmin", "max maximum", "min minimum",
    "minimum maximum", "exp log", "log log10 log2", "sqrt square abs", "zeros ones", "zeros_like ones_like", "any all",
    "dot multiply outer", "append extend", "append add", "remove pop", "sorted reversed", "sort reverse",
    "int float round", "upper lower", "keys values items", "index count", "len sum", "rand randn", "floor ceil",
    "list tuple", "std var",
]  # fmt: skip
_WITH_AXIS = {
    "sum",
    "mean",
    "max",
    "min",
    "argmax",
    "argmin",
    "std",
    "var",
    "prod",
    "cumsum",
    "concatenate",
    "any",
    "all",
}
_WITH_KEY = {"sort", "sorted", "max", "min"}


def call_edits(node: ast.Call, scene: Scene) -> Iterator[Edit]:
    yield from _other_functions(node, scene)
    code, name = scene.code, called(node)
    function, arguments = code.operand(node.func), [*map(code.text, node.args), *map(code.text, node.keywords)]
    if any(isinstance(argument, ast.GeneratorExp) for argument in node.args):
        return

    def call(kind: str, parts: list[str], subject: str = "") -> Edit:
        return scene.edit(kind, node, f"{function}({', '.join(parts)})", subject or name)

    if isinstance(node.func, ast.Attribute) and (
        scene.sort_of(node.func.value) or not isinstance(node.func.value, ast.Name)
    ):
        yield scene.edit("extra call", node, code.text(node.func.value), name)
    if node.args and not isinstance(code.parents[node], ast.Expr):
        yield scene.edit("extra call", node, arguments[0], name)
    for position, argument in enumerate(arguments if len(arguments) < 6 else ()):
        yield call("extra argument", arguments[:position] + arguments[position + 1 :], argument)
        if position + 1 < len(node.args):
            yield call(
                "swapped arguments",
                [*arguments[:position], arguments[position + 1], argument, *arguments[position + 2 :]],
            )
    if node.args and isinstance(inner := node.args[0], ast.BinOp):
        rest = code.source[code.span(inner.left)[1] : code.span(inner)[1]].lstrip(") ")
        moved = f"{function}({', '.join([code.text(inner.left), *arguments[1:]])}) {rest}"
        yield scene.edit("inside the call", node, moved, code.quote(inner.right))
    for first, second in zip(node.args, node.args[1:], strict=False):
        if isinstance(first, ast.Call) and isinstance(second, ast.Constant) and not isinstance(second.value, str):
            joined = (code.span(first)[1] - 1, code.span(second)[1], f", {code.text(second)})")
            yield Edit("outside the call", node, (joined,), code.quote(second))
    for kind, more in _missing_arguments(node, scene):
        yield call(
            kind,
            [*arguments, more] if "=" in more else [*arguments[: len(node.args)], more, *arguments[len(node.args) :]],
        )
    if scene.raised("TypeError") and len(node.args) > 1:
        yield call("ungrouped arguments", [f"({', '.join(arguments)})"])
    if scene.raised("not callable"):
        yield scene.edit(
            "round brackets for an index", node, f"{function}[{', '.join(arguments)}]", code.quote(node.func)
        )
        if scene.sort_of(node.func) not in ("list", "text"):
            yield scene.edit("missing times", node, f"{function} * ({', '.join(arguments)})", code.quote(node.func))
        if not arguments and isinstance(node.func, ast.Attribute):
            yield scene.edit("not a function", node, function, name)
    if isinstance(node.func, ast.Attribute) and name in scene.functions and scene.raised(f"'{name}'"):
        for owners in [], [code.text(node.func.value)]:
            yield scene.edit("not a method", node, f"{name}({', '.join(owners + arguments)})", name)
    if (
        isinstance(node.func, ast.Name)
        and scene.is_undefined(node.func)
        and any(hasattr(of, name) for of in (list, str))
    ):
        for owner in scene.variables(node):
            yield scene.edit("a method", node, f"{owner}.{code.text(node)}", name)
    if name in ("remove", "index") and isinstance(node.func, ast.Attribute) and len(arguments) == 1:
        owner = code.operand(node.func.value)
        last = f"len({owner}) - 1 - {owner}[::-1].index({arguments[0]})"
        yield scene.edit("first of equal items", node, f"{owner}.pop({last})" if name == "remove" else last, name)
    if name == "range" and len(arguments) == 1:
        yield call("wrong start", ["1", *arguments])
    if name == "set" and len(arguments) == 1:
        yield scene.edit("order lost in a set", node, f"dict.fromkeys({arguments[0]})")


def _other_functions(node: ast.Call, scene: Scene) -> Iterator[Edit]:
    name, function = called(node), node.func
    others = [other for group in map(str.split, _ALIKE) if name in group for other in group]
    if isinstance(function, ast.Name) and "*" not in scene.top_names:
        others = [other for other in others if is_builtin(other) or other in scene.top_names]
    if scene.failure and name:
        others += get_close_matches(name, scene.failure.nearby, 2)
    if name in scene.functions or (name and isinstance(function, ast.Name) and scene.is_undefined(function)):
        others += [other for other, own in scene.functions.items() if len(own) == len(node.args)] + scene.unused(node)
    owner = f"{scene.code.operand(function.value)}." if isinstance(function, ast.Attribute) else ""
    for other in dict.fromkeys(others):
        if other != name:
            kind = "item for a list" if (name, other) == ("extend", "append") and node.args else "wrong function"
            change = scene.code.replace(function, owner + other)
            yield Edit(kind, node.args[0] if kind == "item for a list" else node, (change,), name)


def _missing_arguments(node: ast.Call, scene: Scene) -> Iterator[tuple[str, str]]:
    name, given = called(node), {keyword.arg for keyword in node.keywords}
    if name in _WITH_AXIS and scene.has_arrays:
        if "axis" not in given:
            yield from (("missing axis", f"axis={axis}{kept}") for axis in (0, 1) for kept in ("", ", keepdims=True"))
        elif "keepdims" not in given:
            yield "wrong shape", "keepdims=True"
    if name in _WITH_KEY:
        can_reverse = name.startswith("sort") and "reverse" not in given
        if can_reverse:
            yield "sorted the wrong way", "reverse=True"
        for index in (0, 1, 2) if "key" not in given and not scene.has_arrays else ():
            for order in ("", ", reverse=True") if can_reverse else ("",):
                yield "whole items compared", f"key=lambda item: item[{index}]{order}"
    if name == "pop" and not node.args:
        yield "taken from the wrong end", "0"
    if scene.raised("argument"):
        yield from (("missing argument", other) for other in scene.variables(node))
