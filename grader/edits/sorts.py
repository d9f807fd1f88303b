"""What sort of value an expression has, going by the values that a trace has shown."""

import ast
from collections.abc import Callable, Iterator
from functools import cache
from itertools import takewhile
from typing import Literal

from checks.observation import Inputs
from checks.values import Array, Group, Value, class_of, is_sequence, parts
from grader.edits.code import Code, called

Sort = Literal["number", "text", "list", "dict", "array", "object", ""]  # empty when it is not known


def sorter(code: Code, values: Inputs) -> Callable[[ast.expr | str], Sort]:
    """It takes an expression, or the name of a variable."""

    @cache
    def sort_of(node: ast.expr | str) -> Sort:
        match node:
            case ast.Constant(value):
                return "text" if isinstance(value, str) else "number"
            case ast.List() | ast.Tuple() | ast.ListComp():
                return "list"
            case ast.Call(ast.Name("len")):
                return "number"
            case ast.Call(ast.Attribute(attr="split" | "splitlines" | "readlines")):
                return "list"
            case ast.BinOp(left, _, right):
                return "number" if sort_of(right) == "number" == sort_of(left) else ""
        sorts = set(map(_sort, _possible_values(code, values, node)))
        return sorts.pop() if len(sorts) == 1 else ""

    return sort_of


def _possible_values(code: Code, values: Inputs, node: ast.expr | str) -> list[Value]:
    """None stands for one that is not known."""
    if isinstance(node, str):
        return [values.get(node)]
    if isinstance(node, ast.Name) and (source := next(_runs_through(code, node), None)):
        return [item for sequence in _possible_values(code, values, source) for item in _items(sequence)]
    if not isinstance(node, ast.Subscript) or isinstance(node.slice, ast.Slice):
        return [values.get(code.text(node))]
    # An array is left out, since its index may be an array too.
    lists = [
        _items(None if isinstance(owner, Array) else owner) for owner in _possible_values(code, values, node.value)
    ]
    match node.slice:
        case ast.Constant(int(position)):
            lists = [items[position : position + 1] or (None,) for items in lists]
    return [item for items in lists for item in items]


def _runs_through(code: Code, name: ast.Name) -> Iterator[ast.expr]:
    """What each comprehension around the name sets it from, the innermost first."""
    around = [name, *code.around(name)]
    for outer in around:
        earlier = takewhile(lambda loop: loop.iter not in around, getattr(outer, "generators", ()))
        for loop in reversed(list(earlier)):
            is_zipped = isinstance(loop.target, ast.Tuple) and called(loop.iter) == "zip"
            pairs = zip(loop.target.elts, loop.iter.args, strict=False) if is_zipped else [(loop.target, loop.iter)]
            yield from (source for target, source in pairs if isinstance(target, ast.Name) and target.id == name.id)


def _items(value: Value) -> tuple[Value, ...]:
    return parts(value) if isinstance(value, Array | Group) and is_sequence(value) else (None,)


def _sort(value: Value) -> Sort:
    if class_of(value):
        return "object"
    if isinstance(value, Group):
        return "dict" if value.kind == "dict" else "list"
    if isinstance(value, Array):
        return "array"
    return "number" if isinstance(value, int | float) else "text" if isinstance(value, str) else ""
