"""Source with its telling parts blanked out, and its shape kept."""

import ast
import re
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise

from checks.source import tree_of

BLANK = b"____"
_OPERATOR = re.compile(rb"[-+*/%@&|^<>=!]+|\b(?:and|or|not\s+in|in|is\s+not|is)\b")

Span = tuple[int, int]


def with_blanks(source: bytes, lines: Collection[int]) -> bytes:
    """On these lines: constants, what is called or looked up, and operators that stand next to no other blank.

    A line with none of those loses the names that it reads.
    """
    finder = _Finder(source)
    nodes = [node for node in _telling(tree_of(source)) if node.lineno in lines]
    spans = {span for node in nodes if (span := finder.word(node))}
    for start, end in [span for node in nodes for span in finder.operators(node)]:
        if not any(source[a:b].isspace() or a == b for s, e in spans for a, b in ((e, start), (end, s)) if a <= b):
            spans.add((start, end))
    blanked = {source.count(b"\n", 0, start) + 1 for start, _ in spans}
    names = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    spans |= {finder.span(node) for node in names if node.lineno not in blanked and node.id not in ("self", "print")}
    for start, end in sorted(spans, reverse=True):
        source = source[:start] + BLANK + source[end:]
    return source


def _telling(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions, but for docstrings, type hints and the words that are to be printed."""
    is_print = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
    hints = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        is_words = isinstance(child, ast.Constant) and isinstance(child.value, str)
        if child in hints or (is_words and (is_print or isinstance(node, ast.Expr))):
            continue
        if isinstance(child, ast.expr):
            yield child
        if not _is_one_word(child):
            yield from _telling(child)


def _is_one_word(node: ast.AST) -> bool:
    is_negative = isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)
    return is_negative or isinstance(node, ast.Constant | ast.JoinedStr)


class _Finder:
    def __init__(self, source: bytes) -> None:
        self.source, self.starts = source, [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def span(self, node: ast.expr) -> Span:
        end = self.starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        return self.starts[node.lineno - 1] + node.col_offset, end

    def word(self, node: ast.expr) -> Span | None:
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()):
                return self.span(node)[1] - len(name.encode()), self.span(node)[1]
            case ast.Call(ast.Name(name) as function) if name != "print":
                return self.span(function)
        return self.span(node) if _is_one_word(node) and node.lineno == node.end_lineno else None

    def operators(self, node: ast.expr) -> Iterator[Span]:
        match node:
            case ast.BinOp(left, _, right):
                operands = [left, right]
            case ast.Compare(left, _, others):
                operands = [left, *others]
            case ast.BoolOp(_, values):
                operands = values
            case _:
                return
        for left, right in pairwise(operands):
            if found := _OPERATOR.search(self.source, self.span(left)[1], self.span(right)[0]):
                yield found.span()
