"""Which step each piece of the solution belongs to: that of the first visible check that fails without it."""

import ast
from collections.abc import Iterator
from textwrap import indent

from msgspec import Struct

from checks.source import Function, defined_names, tree_of
from grader.judge.attempt import try_check
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.tasks import tasks_for
from grader.sandbox.sandbox import Sandbox


class Piece(Struct, frozen=True):
    """A statement inside a part, or a clause of a condition there, that a later step adds."""

    node: ast.stmt | ast.BoolOp
    step: int
    passes_on: str = ""  # before that step, the statement's name may simply stand for this one
    is_whole_block: bool = False
    other_clauses: str = ""  # of a condition: all of it before that step


class SolutionPart(Struct):
    """A function, a method or a top-level statement in which the solution differs from the starter."""

    file: str
    node: ast.stmt
    within: ast.ClassDef | None
    before: ast.stmt | None  # what the starter has in its place
    step: int = 0
    pieces: tuple[Piece, ...] = ()

    @property
    def name(self) -> str:
        own = self.node.name if isinstance(self.node, Function) else ""
        return f"{self.within.name}.{own}" if self.within and own else own


def lines_of(node: ast.stmt | ast.expr) -> range:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first, (node.end_lineno or first) + 1)


def replaced(lines: list[bytes], node: ast.stmt | ast.expr, stand_in: str) -> bytes:
    """The node's lines, with other code in its place."""
    opening, last = lines[node.lineno - 1][: node.col_offset], lines[lines_of(node)[-1] - 1]
    if isinstance(node, ast.expr):
        return opening + stand_in.encode() + last[node.end_col_offset :]
    return indent(stand_in, opening.decode() if opening.isspace() else "").encode()


def parts_of(reference: Reference, sandbox: Sandbox) -> list[SolutionPart]:
    lesson, parts = reference.lesson, list[SolutionPart]()
    for file, source in lesson.solution.items():
        if file.endswith(".py"):
            parts += _differing(file, tree_of(source).body, tree_of(lesson.starter[file]).body, None)
    trials = _Knockouts(reference, sandbox)
    for position, part in enumerate(parts):
        stand_in = ast.unparse(part.before) if part.before else "pass"
        reaching = steps_reaching(reference, part)
        # What no check needs may still use all that stands above it.
        latest = max((earlier.step for earlier in parts[:position]), default=lesson.step_of[-1])
        part.step = trials.first_failing(part.file, part.node, stand_in) or min(reaching, default=latest)
        if not part.name or max(reaching, default=0) > part.step:
            part.pieces = tuple(trials.later_pieces(part, part.node, part.step))
    return parts


def steps_reaching(reference: Reference, part: SolutionPart) -> set[int]:
    return {
        step
        for index, step in enumerate(reference.lesson.step_of)
        if any((task.file, task.name) == (part.file, part.name) for task in tasks_for(reference, index))
    }


def _differing(
    file: str, body: list[ast.stmt], given: list[ast.stmt], within: ast.ClassDef | None
) -> Iterator[SolutionPart]:
    unchanged, kept = [ast.dump(node) for node in given], set(map(ast.dump, body))
    dropped = [node for node in given if ast.dump(node) not in kept]
    for node in body:
        if (dump := ast.dump(node)) in unchanged:
            unchanged.remove(dump)
        elif not _is_docstring(node):
            names = defined_names(node)
            before = next((old for old in dropped if names and defined_names(old) == names), None)
            if isinstance(node, ast.ClassDef) and not within and not all(map(_is_empty, node.body)):
                yield from _differing(file, node.body, getattr(before, "body", []), node)
            else:
                yield SolutionPart(file, node, within, before)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_empty(node: ast.stmt) -> bool:
    return _is_docstring(node) or isinstance(node, ast.Pass)


class _Knockouts:
    """Runs of the solution with one statement replaced. They share a worker, in which no student's code has run."""

    def __init__(self, reference: Reference, sandbox: Sandbox) -> None:
        self.reference, self.sandbox, self.lesson = reference, sandbox, reference.lesson

    def first_failing(self, file: str, node: ast.stmt | ast.expr, stand_in: str) -> int | None:
        lines, own = self.lesson.solution[file].splitlines(), lines_of(node)
        lines[own.start - 1 : own.stop - 1] = [replaced(lines, node, stand_in)]
        program = Program(self.reference, self.lesson.solution | {file: b"\n".join([*lines, b""])}, self.sandbox, self)
        visible = (index for index, check in enumerate(self.lesson.checks) if not check.hidden)
        return next((self.lesson.step_of[index] for index in visible if not try_check(program, index).passed), None)

    def later_pieces(self, part: SolutionPart, parent: ast.stmt, step: int) -> Iterator[Piece]:
        lines = self.lesson.solution[part.file].splitlines()
        given = {ast.dump(node) for node in ast.walk(part.before) if isinstance(node, ast.stmt)} if part.before else ()
        holders = parent, *getattr(parent, "handlers", ()), *getattr(parent, "cases", ())
        for block in (getattr(one, field, []) for one in holders for field in ("body", "orelse", "finalbody")):
            for node in block:
                line, own = lines[node.lineno - 1], step
                if line[: node.col_offset].strip() or _is_empty(node) or ast.dump(node) in given:
                    continue
                is_alone = sum(not _is_empty(one) for one in block) == 1
                is_all = is_alone and parent is part.node
                if not is_all and (piece := self._piece(part, node, step, is_alone=is_alone)):
                    own = piece.step
                    yield piece
                yield from self._later_clause(part, getattr(node, "test", None), own)
                yield from self.later_pieces(part, node, own)

    def _later_clause(self, part: SolutionPart, test: ast.expr | None, step: int) -> Iterator[Piece]:
        if isinstance(test, ast.BoolOp):
            for clause in reversed(test.values):
                others = ast.unparse(ast.BoolOp(test.op, [one for one in test.values if one is not clause]))
                if (found := self.first_failing(part.file, test, others) or step) > step:
                    yield Piece(test, found, other_clauses=others)
                    return

    def _piece(self, part: SolutionPart, node: ast.stmt, step: int, *, is_alone: bool) -> Piece | None:
        is_branch = self.lesson.solution[part.file].splitlines()[node.lineno - 1].lstrip().startswith(b"elif")
        found = self.first_failing(part.file, node, "else: pass" if is_branch else "pass") or step
        if found > step:
            return Piece(node, found, is_whole_block=is_alone and not is_branch)
        match node:
            # Later lines need the name, though an earlier step may do without what this line does to the value.
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(plain)) | ast.Call(args=[ast.Name(plain), *_])):
                if (found := self.first_failing(part.file, node, f"{name} = {plain}") or step) > step:
                    return Piece(node, found, plain)
        return None
