"""Running a notebook's cells, so that one that fails spoils only itself and what is made from it."""

import __future__

import ast
import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec.structs import replace

from checks.cells import Cell, is_notebook, split
from checks.observation import Failure, Frame
from checks.source import Function, bound_names, changed_names, defined_names
from grader.worker.jupyter import Shell

_IS_COROUTINE = 0x80
_BROKEN_DEFINITION = re.compile(r"(?m)^\s*(?:def|class)\s+(\w+)|^(\w+)\s*=")
_ANY_NAME = "*"


class Statement:
    """One at the top level."""

    def __init__(self, node: ast.stmt, path: str, flags: int) -> None:
        self.node, self.path, self.flags = node, path, flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.first_line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))

    @cached_property
    def code(self) -> CodeType:
        tree = ast.Expression(self.node.value) if isinstance(self.node, ast.Expr) else ast.Module([self.node], [])
        mode = "eval" if isinstance(self.node, ast.Expr) else "exec"
        code: CodeType = compile(tree, self.path, mode, self.flags, dont_inherit=True)
        return code

    @property
    def later_flags(self) -> int:
        """How the statements after this one are compiled."""
        node = self.node
        if isinstance(node, ast.ImportFrom) and node.module == "__future__" and "annotations" in bound_names(node):
            return __future__.annotations.compiler_flag
        return self.flags

    def holds(self, line: int) -> bool:
        return self.first_line <= line <= (self.node.end_lineno or self.first_line)

    @cached_property
    def defines(self) -> set[str]:
        return defined_names(self.node)

    @cached_property
    def reads(self) -> set[str]:
        names = {n.id for n in ast.walk(self.node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        return names - bound_names(self.node) if isinstance(self.node, Function | ast.ClassDef) else names

    def run(self, namespace: dict[str, Any]) -> Any:
        """Returns its value, if it is an expression."""
        result = eval(self.code, namespace)
        if self.code.co_flags & _IS_COROUTINE:
            import asyncio

            return asyncio.run(result)
        return result


@lru_cache(maxsize=8)
def statements_of(source: bytes | ast.Module, path: str) -> list[Statement]:
    """A notebook is read cell by cell, so that an edit of one cell leaves the others compiled."""
    if isinstance(source, ast.Module) or not is_notebook(source):
        return _statements_in(source if isinstance(source, ast.Module) else ast.parse(source, path), path, 0)
    statements: list[Statement] = []
    for cell in (cell for cell in split(source) if not cell.is_broken):
        statements += _statements_of_cell(cell, path, statements[-1].later_flags if statements else 0)
    return statements


@lru_cache(maxsize=256)
def _statements_of_cell(cell: Cell, path: str, flags: int) -> list[Statement]:
    return _statements_in(ast.parse("\n" * (cell.start - 1) + "\n".join(cell.lines), path), path, flags)


def _statements_in(tree: ast.Module, path: str, flags: int) -> list[Statement]:
    statements = []
    for node in tree.body:
        statements.append(Statement(node, path, flags))
        flags = statements[-1].later_flags
    return statements


def is_circumstance(failure: Failure) -> bool:
    """Whether it comes from running here and unattended, so that the student would not have seen it."""
    return failure.is_obstacle or failure.limit is not None or failure.is_unattended


class NotebookRun:
    """One run. It remembers which names a failure has left unset or stale, to say why a check then goes wrong."""

    def __init__(
        self,
        file: str,
        namespace: dict[str, Any],
        describe: Callable[[BaseException], Failure],
        skipped: Iterable[Failure],
    ) -> None:
        self.file, self.namespace, self.describe = file, namespace, describe
        self.skipped = {f.statement.line: f for f in skipped if f.statement and f.statement.file == file}
        self.spoiled: dict[str, Failure] = {}
        self.spoiled_output: Failure | None = None
        self.shell: Shell | None = None
        self.last_value: object = None

    def run_cells(
        self, cells: list[Cell], statements: list[Statement], shell: Shell, announce: Callable[[Frame], None]
    ) -> None:
        self.shell = shell
        waiting = statements[::-1]
        for cell in cells:
            own = []
            while waiting and waiting[-1].first_line < cell.start + len(cell.lines):
                own.append(waiting.pop())
            if cell.is_broken:
                self._note_broken(cell)
            elif own:
                announce(Frame(self.file, own[0].first_line, "<module>"))
                self.run_cell(own)
                shell.end_cell(self.last_value)

    def run_cell(self, statements: list[Statement], after: Failure | None = None) -> None:
        """A failure ends the cell, unless it is a circumstance: where the student ran the cell, it went on."""
        ended_by = None
        for position, statement in enumerate(statements):
            failure = ended_by or (after if position == 0 else None) or self._try(statement)
            if failure:
                self._spoil(statement, failure)
                ended_by = None if is_circumstance(failure) else failure
            elif self.spoiled:
                self._pass_on(statement)

    def cause_of(self, error: BaseException, *, in_own_code: bool) -> Failure | None:
        """The earlier failure, if the error is only that a name is missing which it kept from being set."""
        if isinstance(error, NameError):
            name = error.name
        elif isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
            name = error.name if vars(error.obj) is self.namespace else None
        else:
            found = re.match(r"cannot import name '(\w+)'", str(error)) if isinstance(error, ImportError) else None
            name = found[1] if found else None
        may_be_starred = in_own_code and isinstance(error, NameError)
        return self.spoiled.get(name or "") or (self.spoiled.get(_ANY_NAME) if may_be_starred else None)

    def _try(self, statement: Statement) -> Failure | None:
        for line, failure in self.skipped.items():
            if statement.holds(line):
                return failure
        if self.shell:
            self.shell.begin_statement()
        self.last_value = None
        try:
            self.last_value = statement.run(self.namespace)
        except BaseException as error:
            failure = self.describe(error)
            if failure.limit:
                raise  # The worker may be in no state to go on. The judge starts another, which skips this.
            cause = self.cause_of(error, in_own_code=True) or self._inherited(statement)
            return cause or replace(failure, loading=True)
        if self.shell and self.shell.unread_command:
            place = Frame(self.file, statement.first_line, "<module>")
            return Failure("PermissionError", frames=(place,), loading=True, refused=self.shell.unread_command)
        return None

    def _inherited(self, statement: Statement) -> Failure | None:
        causes = (self.spoiled[name] for name in sorted(statement.reads & self.spoiled.keys()))
        return next(filter(is_circumstance, causes), None)

    def _spoil(self, statement: Statement, failure: Failure) -> None:
        changed = {name for name in changed_names(statement.node) if type(self.namespace.get(name)) is not ModuleType}
        self.spoiled |= dict.fromkeys(statement.defines | changed, failure)
        if not isinstance(statement.node, Function) and self.spoiled_output is None:
            is_own_call = any(isinstance(self.namespace.get(name), FunctionType) for name in statement.reads)
            if "print" in statement.reads or is_own_call:
                self.spoiled_output = failure

    def _pass_on(self, statement: Statement) -> None:
        cause = self._inherited(statement)
        for name in statement.defines - {_ANY_NAME}:
            if cause:
                self.spoiled[name] = cause
            else:
                self.spoiled.pop(name, None)

    def _note_broken(self, cell: Cell) -> None:
        text = "\n".join(cell.lines)
        try:
            compile(text, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            return
        except Exception as error:
            line = cell.start + min(getattr(error, "lineno", None) or 1, len(cell.lines)) - 1
            failure = replace(
                self.describe(error),
                message=getattr(error, "msg", str(error)),
                frames=(Frame(self.file, line, "<module>"),),
                loading=True,
            )
        self.spoiled |= {function or variable: failure for function, variable in _BROKEN_DEFINITION.findall(text)}
        if "print" in text:
            self.spoiled_output = self.spoiled_output or failure
