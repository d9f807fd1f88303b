"""Bringing a new starter's definitions into a student's file, and changing no line that they wrote."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator
from typing import NamedTuple

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_Scope = ast.Module | ast.ClassDef


class Merged(NamedTuple):
    content: bytes
    added: list[str]
    renewed: list[str]  # functions and constants that the student had left as they were given


class _Splice(NamedTuple):
    start: int
    end: int
    lines: list[str]


def merge(own: bytes, new: bytes, old: bytes | None) -> Merged | None:
    """None when a file does not parse. Without the old starter, all that the file lacks counts as new."""
    try:
        return _Merge(_Source(own), _Source(new), _Source(old or b"")).result()
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        return None


class _Source:
    def __init__(self, content: bytes) -> None:
        self.encoding = tokenize.detect_encoding(iter(content.splitlines(keepends=True)).__next__)[0]
        self.lines = io.StringIO(content.decode(self.encoding), newline="").readlines()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse("".join(self.lines))

    def start(self, node: ast.stmt) -> int:
        """The index of its first line, counting its decorators."""
        return min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1

    def start_of_comments(self, node: ast.stmt) -> int:
        start = self.start(node)
        while start > 2 and self.lines[start - 1].startswith(f"{self.indent(node)}#"):  # Above are #! and coding.
            start -= 1
        return start

    def end(self, node: ast.stmt) -> int:
        """The index after its last line, counting the comments at the end of its body."""
        end = node.end_lineno or node.lineno
        for index in range(end, len(self.lines)):
            if re.match(rf"{self.indent(node)}[ \t]+#", self.lines[index]):
                end = index + 1
            elif self.lines[index].strip():
                break
        return end

    def text(self, node: ast.stmt) -> list[str]:
        return [line.rstrip() for line in self.lines[self.start(node) : self.end(node)]]

    def defines_one_name(self, node: ast.stmt) -> bool:
        """A function, a class, or a constant that has its lines to itself."""
        is_constant = isinstance(node, ast.Assign | ast.AnnAssign) and len(list(_bound(node))) == 1
        return isinstance(node, _DEFINITIONS) or (is_constant and self.is_alone(node))

    def is_alone(self, node: ast.stmt) -> bool:
        after = self.lines[(node.end_lineno or 0) - 1].encode()[node.end_col_offset :].strip()
        return node.col_offset == len(self.indent(node)) and not after.startswith(b";")

    def indent(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def step(self, scope: _Scope) -> str:
        """One level of indentation."""
        blocks = [scope] if isinstance(scope, ast.ClassDef) else [n for n in scope.body if isinstance(n, _DEFINITIONS)]
        return next(filter(None, (self.indent(block.body[0]) for block in blocks)), "    ")


class _Merge:
    def __init__(self, own: _Source, new: _Source, old: _Source) -> None:
        self.own, self.new, self.old = own, new, old
        self.added: list[str] = []
        self.renewed: list[str] = []
        self.splices: list[_Splice] = []

    def result(self) -> Merged:
        self._merge_scope(self.own.tree, self.new.tree, self.old.tree, "")
        lines = list(self.own.lines)
        ending = next((line[len(line.rstrip("\r\n")) :] for line in lines), "") or "\n"
        if self.splices and lines and not lines[-1].endswith(("\r", "\n")):
            lines[-1] += ending
        for splice in sorted(self.splices, key=lambda splice: (splice.start, splice.end))[::-1]:
            lines[splice.start : splice.end] = [line + ending for line in splice.lines]
        content = "".join(lines).encode(self.own.encoding, "backslashreplace")
        _Source(content)  # A merge that does not parse is given up.
        return Merged(content, self.added, self.renewed)

    def _merge_scope(self, own: _Scope, new: _Scope, old: _Scope, prefix: str) -> list[ast.stmt]:
        """Returns the statements that it takes from the new starter."""
        present = _bound_in(own)
        # What the old starter had and the file lacks, the student has removed or renamed.
        known = present | _bound_in(old)
        missing: list[ast.stmt] = [n for n in new.body if isinstance(n, _DEFINITIONS) and n.name not in known]
        taken = list(missing)
        for node in filter(self.new.defines_one_name, new.body):
            name = next(_bound(node))
            if mine := _definition(own, name):
                taken += self._merge_definition(own, new, mine, node, _definition(old, name), prefix)
        if isinstance(new, ast.Module):
            missing += _needed_by(taken, new, present)
        for node in new.body:
            if node in missing:
                self._insert(own, new, node, present)
                if not isinstance(node, _IMPORTS):
                    self.added += [prefix + name for name in _bound(node) if prefix + name not in self.added]
        return taken

    def _merge_definition(
        self, own: _Scope, new: _Scope, mine: ast.stmt, node: ast.stmt, given: ast.stmt | None, prefix: str
    ) -> list[ast.stmt]:
        name = prefix + next(_bound(node))
        if isinstance(node, ast.ClassDef):
            if not isinstance(mine, ast.ClassDef) or mine.body[0].lineno == mine.lineno or prefix:
                return []
            before = given if isinstance(given, ast.ClassDef) else ast.Module([], [])
            return self._merge_scope(mine, node, before, f"{name}.")
        if given is None or not self.own.defines_one_name(mine):
            return []
        if not self.own.text(mine) == self.old.text(given) != self.new.text(node):
            return []
        lines = self._lines(own, new, node, self.new.start(node))
        self.splices.append(_Splice(self.own.start(mine), self.own.end(mine), lines))
        self.renewed.append(name)
        return [node]

    def _insert(self, own: _Scope, new: _Scope, node: ast.stmt, present: set[str]) -> None:
        """After all that comes before it in the starter, since it may build on any of that."""
        earlier = new.body[: new.body.index(node)]
        names = {name for before in earlier for name in _bound(before)} & present
        anchors = _header(own)
        if not (is_import := isinstance(node, _IMPORTS)):
            anchors += [next(mine for mine in own.body if name in _bound(mine)) for name in names]
            alike = {ast.dump(mine): mine for mine in reversed(own.body)}
            anchors += [alike[shape] for shape in map(ast.dump, earlier) if shape in alike]
        if anchors:
            place = max(map(self.own.end, anchors))
        else:
            place = self.own.start_of_comments(own.body[0]) if own.body else len(self.own.lines)
        if isinstance(node, _IMPORTS):
            lacking = [alias for alias in node.names if _imported_name(alias) not in present]
            whole = (
                ast.Import(lacking)
                if isinstance(node, ast.Import)
                else ast.ImportFrom(node.module, lacking, node.level)
            )
            lines = [ast.unparse(whole)]
        else:
            lines = self._lines(own, new, node, self.new.start_of_comments(node))
        gap = [""] * (0 if is_import else 2 if isinstance(node, _DEFINITIONS) and isinstance(own, ast.Module) else 1)
        self.splices.append(_Splice(place, place, gap + lines if anchors or not own.body else lines + gap))

    def _lines(self, own: _Scope, new: _Scope, node: ast.stmt, start: int) -> list[str]:
        """The statement, indented as the student indents."""
        theirs, ours = self.own.step(own), self.new.step(new)
        docstrings = {part.value for part in ast.walk(node) if isinstance(part, ast.Expr)}
        strings = [p for p in ast.walk(node) if isinstance(p, ast.Constant | ast.JoinedStr) and p not in docstrings]
        inside_strings = {index for part in strings for index in range(part.lineno, part.end_lineno or 0)}
        lines = []
        for index in range(start, self.new.end(node)):
            line = self.new.lines[index].rstrip("\r\n")
            if index not in inside_strings:
                line = re.sub(f"^(?:{ours})+", lambda found: theirs * (len(found[0]) // len(ours)), line)
            lines.append(line)
        return lines


def _needed_by(taken: list[ast.stmt], starter: ast.Module, present: set[str]) -> list[ast.stmt]:
    """The imports, constants and helpers that these statements use and the student's file lacks."""
    needed: list[ast.stmt] = []
    for user in (queue := list(taken)):
        used = {part.id for part in ast.walk(user) if isinstance(part, ast.Name)} - present - _locals(user)
        for node in starter.body:
            can_supply = isinstance(node, (*_IMPORTS, *_DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Try))
            names = set(_bound(node))
            is_harmless = isinstance(node, _IMPORTS) or not names & present
            if can_supply and is_harmless and node not in queue and used & names:
                needed.append(node)
                queue.append(node)
    return needed


def _locals(node: ast.stmt) -> set[str]:
    parts = list(ast.walk(node))
    stored = {part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    return stored | {part.arg for part in parts if isinstance(part, ast.arg)}


def _header(scope: _Scope) -> list[ast.stmt]:
    """The docstring and the imports that open it."""
    header: list[ast.stmt] = []
    for node in scope.body:
        if not isinstance(node, _IMPORTS) and (header or ast.get_docstring(scope) is None):
            break
        header.append(node)
    return header


def _definition(scope: _Scope, name: str) -> ast.stmt | None:
    """None too when the name is bound twice, as a property's is."""
    found = [node for node in scope.body if name in _bound(node)]
    return found[0] if len(found) == 1 else None


def _bound_in(scope: _Scope) -> set[str]:
    return {name for node in scope.body for name in _bound(node)}


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that it gives a value in the scope around it."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield _imported_name(node)
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _bound(child)


def _imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
