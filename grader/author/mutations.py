"""Edits that nearly always turn a right program into a wrong one. Adding a kind makes sound lessons fail `verify`."""

import ast
import copy
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from msgspec import Struct

from checks.source import parse
from grader.edits.code import Code, called, parts_of

_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub, ast.Mult], ast.Sub: [ast.Add], ast.Mult: [ast.Add, ast.Div], ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult], ast.FloorDiv: [ast.Div], ast.Mod: [ast.FloorDiv],
    ast.BitXor: [ast.Pow], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.Gt, ast.LtE], ast.Gt: [ast.Lt, ast.GtE], ast.LtE: [ast.Gt, ast.Lt], ast.GtE: [ast.Lt, ast.Gt],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
}  # fmt: skip
_TWINS = {"max": "min", "maximum": "minimum", "argmax": "argmin", "exp": "log", "any": "all", "sum": "mean"}
_TWINS |= {"zeros": "ones", "zeros_like": "ones_like", "upper": "lower"}
_OTHER_NAME = _TWINS | {second: first for first, second in _TWINS.items()}
# Dropping one of these seldom changes a result.
_CONVERSIONS = {"float", "int", "list", "tuple", "array", "asarray", "copy", "print", "round", "str", "deque", "iter"}
_ONLY_SHOWN = {"print", "show", "close", "tight_layout", "grid", "figure"}
_ATOMS = (ast.Name, ast.Constant, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.stmt)


class Mutant(Struct, frozen=True):
    line: int
    before: str  # the whole lines that it touches
    after: str
    source: bytes
    is_harmless: bool


def mutants_of(source: bytes, starter: bytes, harmless: tuple[str, ...]) -> Iterator[Mutant]:
    """Edits of the lines that differ from the starter."""
    if parse(source) is None:
        return
    code = Code(source)
    matcher = SequenceMatcher(None, starter.decode(errors="replace").split("\n"), code.lines)
    own = {n + 1 for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal" for n in range(start, end)}
    excused = [found.span() for text in harmless for found in re.finditer(re.escape(text), code.source)]
    tried = {source}
    for node, parent in _places(code.tree, code.tree):
        for replacement in _mutations(node, parent) if getattr(node, "lineno", 0) in own else ():
            mutant = _splice(code, node, parent, replacement, excused)
            if mutant.source not in tried and mutant.before != mutant.after:
                tried.add(mutant.source)
                yield mutant


def _places(node: ast.AST, parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    if isinstance(node, ast.Raise | ast.Assert | ast.arg):
        return
    yield node, parent
    for child in parts_of(node):
        yield from _places(child, node)


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _is_guard(node: ast.AST) -> bool:
    """A tiny constant, there to keep a log or a division safe."""
    return isinstance(node, ast.Constant) and isinstance(node.value, float) and 0 < node.value < 1e-6


def _mutations(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp) and _is_guard(node.right):
        return
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_with(node, op=other()) for other in _OPERATORS.get(type(node.op), ()))
    match node:
        case ast.BinOp(left, op, right):
            yield left
            if isinstance(op, ast.Add | ast.Mult):
                yield right
        case ast.Compare(ops=[op]):
            yield from (_with(node, ops=[other()]) for other in _OPERATORS.get(type(op), ()))
        case ast.UnaryOp(operand=operand) if called(parent) != "reshape":
            yield operand
        case ast.Constant(bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(int(number) | float(number)) if not _is_guard(node):
            if called(parent) != "round" and not isinstance(parent, ast.UnaryOp):
                yield ast.Constant(number + 1)
        case ast.Attribute(value, "T"):
            yield value
        case ast.Attribute(attr=name) if name in _OTHER_NAME and called(parent) == name:
            yield _with(node, attr=_OTHER_NAME[name])
        case ast.Name(name) if name in ("max", "min", "any", "all") and called(parent) == name:
            yield ast.Name(_OTHER_NAME[name])
        case ast.Call(args=arguments, keywords=keywords):
            if len(arguments) == 1 and called(node) not in _CONVERSIONS and not isinstance(parent, ast.Expr):
                yield arguments[0]
            for keyword in (keyword for keyword in keywords if keyword.arg == "axis"):
                yield _with(node, keywords=[other for other in keywords if other is not keyword])
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=0)
        case ast.Return(value) if value:
            yield ast.Expr(value)
        case ast.Expr(ast.Call() as call) if called(call) not in _ONLY_SHOWN:
            yield ast.Pass()


def _splice(code: Code, node: ast.AST, parent: ast.AST, replacement: ast.AST, excused: list[tuple[int, int]]) -> Mutant:
    assert isinstance(node, ast.expr | ast.stmt)
    text, (start, end) = ast.unparse(replacement), code.span(node)
    first, last = code.line_span(node, node)
    head, tail = code.source[first:start], code.source[end:last]
    in_operation = isinstance(
        parent, ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Subscript | ast.Compare | ast.BoolOp
    )
    if in_operation and not isinstance(replacement, _ATOMS) and not (head.endswith("(") and tail.startswith(")")):
        text = f"({text})"
    is_harmless = any(low <= start and end <= high for low, high in excused)
    edited = code.changed([(start, end, text)])
    return Mutant(
        node.lineno, code.source[first:last].strip(), (head + text + tail).strip(), edited.encode(), is_harmless
    )
