"""Source text beside its tree, and changes to it that leave all else as it was written."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.util import decode_source
from itertools import accumulate

from checks.source import Function, tree_of

Change = tuple[int, int, str]  # the text from one offset to another, and what takes its place
Placed = ast.expr | ast.stmt | ast.keyword | ast.arg
Loop = ast.For | ast.While

_ATOMS = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.List, ast.Dict, ast.Set, ast.ListComp)


def called(node: ast.AST) -> str:
    """The name of the function or method, for a call."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", "")


def parts_of(node: ast.AST) -> Iterable[ast.AST]:
    """Those that can be edited. Of an f-string, they are what it fills in, which Python places rightly from 3.12."""
    if not isinstance(node, ast.JoinedStr):
        return ast.iter_child_nodes(node)
    return [part.value for part in node.values if isinstance(part, ast.FormattedValue) and sys.version_info >= (3, 12)]


def is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


class Code:
    def __init__(self, source: bytes) -> None:
        self.tree = tree_of(source)
        lines = decode_source(source).removesuffix("\n").split("\n") if self.tree.body else [""]
        # What is made from this is UTF-8, whatever a `coding` line said.
        lines[:2] = ["#" if line.startswith("#") and "coding" in line else line for line in lines[:2]]
        self.lines, self.source = lines, "\n".join([*lines, ""])
        self.starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self.parents: dict[ast.AST, ast.AST] = {}
        # Every edit asks for these.
        self.expressions, self.span = cache(self._expressions), cache(self._span)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """All of them, in the order that they are written."""
        found, waiting = [], list[ast.AST](self.tree.body[::-1])
        self.parents |= dict.fromkeys(waiting, self.tree)
        while waiting:
            node = waiting.pop()
            found += [node] if isinstance(node, ast.stmt) else []
            inner = [
                part
                for field in ("body", "handlers", "cases", "orelse", "finalbody")
                for part in getattr(node, field, ())
            ]
            self.parents |= dict.fromkeys(inner, node)
            waiting += inner[::-1]
        return found

    def _expressions(self, statement: ast.stmt) -> list[ast.expr]:
        """Those of the statement itself, as they are written, without the blocks below it."""
        nodes: list[ast.AST] = [statement]
        for node in nodes:
            for child in parts_of(node):
                if isinstance(child, ast.expr | ast.keyword | ast.comprehension):
                    self.parents[child] = node
                    nodes.append(child)
        return sorted((node for node in nodes if isinstance(node, ast.expr)), key=lambda n: (n.lineno, n.col_offset))

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node := self.parents.get(node):  # type: ignore[assignment]
            yield node

    def within(self, statement: ast.stmt) -> list[ast.stmt]:
        inner = [line for line in self.statements if statement in self.around(line)]
        return [line for line in inner if not is_docstring(line)] or inner

    def function_of(self, node: ast.AST) -> Function | None:
        return next((outer for outer in self.around(node) if isinstance(outer, Function)), None)

    @cached_property
    def statements_on(self) -> dict[int, list[ast.stmt]]:
        """By line. A statement with a block is on the lines of its header, and one line may hold several."""
        found: dict[int, list[ast.stmt]] = {}
        for statement in self.statements:
            body = getattr(statement, "body", None)
            last = max(body[0].lineno - 1, statement.lineno) if body else statement.end_lineno or statement.lineno
            for line in range(statement.lineno, last + 1):
                found.setdefault(line, []).append(statement)
        return found

    def statement_at(self, line: int) -> ast.stmt | None:
        return self.statements_on[line][-1] if line in self.statements_on else None

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        blocks = (getattr(self.parents[statement], field, []) for field in ("body", "orelse", "finalbody"))
        return next(block for block in blocks if statement in block)

    def _span(self, node: Placed) -> tuple[int, int]:
        return self._offset(node.lineno, node.col_offset), self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def _offset(self, number: int, column: int) -> int:
        line = self.lines[number - 1]
        return self.starts[number - 1] + (column if line.isascii() else len(line.encode()[:column].decode()))

    def line_span(self, first: Placed, last: Placed) -> tuple[int, int]:
        return self.starts[first.lineno - 1], self.starts[last.end_lineno or last.lineno]

    def text(self, node: Placed) -> str:
        start, end = self.span(node)
        return self.source[start:end]

    def operand(self, node: ast.expr) -> str:
        """Its text, in brackets unless it can do without them anywhere."""
        return self.text(node) if isinstance(node, _ATOMS) else f"({self.text(node)})"

    def quote(self, node: Placed) -> str:
        """For a sentence: one short line."""
        text = self.text(node)
        if isinstance(node, ast.stmt) and hasattr(node, "body"):
            text = text.partition("\n")[0].partition("#")[0].rstrip().removesuffix(":")
        text = " ".join(text.split())
        return text if len(text) <= 60 else f"{text[:40]} ... {text[-15:]}"

    def replace(self, node: Placed, text: str) -> Change:
        is_bare = not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred) or text.isidentifier()
        is_index = isinstance(self.parents.get(node), ast.Subscript) and ":" in text
        return *self.span(node), text if is_bare or is_index else f"({text})"

    def insert_before(self, statement: ast.stmt, text: str) -> Change:
        at = self.starts[statement.lineno - 1]
        return at, at, self._indented(text, statement)

    def insert_after(self, statement: ast.stmt, text: str) -> Change:
        at = self.starts[statement.end_lineno or statement.lineno]
        return at, at, self._indented(text, statement)

    def lifted(self, statements: list[ast.stmt]) -> tuple[Change, str]:
        """The change that takes neighbouring statements out, and their text with no indentation."""
        start, end = self.span(statements[0])[0], self.span(statements[-1])[1]
        return (start, end, "pass"), self.source[start:end].replace("\n" + self._margin(statements[0]), "\n")

    def _margin(self, statement: ast.stmt) -> str:
        line = self.lines[statement.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def _indented(self, text: str, like: ast.stmt) -> str:
        return "".join(f"{self._margin(like)}{line}\n" for line in text.split("\n"))

    def changed(self, changes: Iterable[Change], start: int = 0, end: int | None = None) -> str:
        """The source, or a part of it, with the changes made."""
        parts = []
        for first, last, text in sorted(changes):
            parts += [self.source[start:first], text]
            start = last
        return "".join([*parts, self.source[start:end]])
