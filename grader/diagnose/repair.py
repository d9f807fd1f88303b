"""The last resort: find a line where one small edit would make the checks pass."""

import ast
import time

from msgspec.structs import replace

from checks.source import Function, mentions, tree_of, words
from checks.values import entries
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.edits import SmallEdit, small_edits
from grader.judge.attempt import Attempt, try_check
from grader.judge.program import Program

SECONDS = 0.35
_ENOUGH = 3
_MOST_SOURCE = 50_000


def find_repair(attempt: Attempt, others: list[Attempt]) -> Diagnosis | None:
    """An edit counts when it passes the attempt's check and each of the `others`."""
    wanted = {entry for trial in attempt.trials for entry in entries(trial.wanted)[:9]}
    if len(attempt.trials) < _ENOUGH and len(wanted) < _ENOUGH:
        return None  # Some edit would hit so small a target by chance.
    program, deadline = attempt.program, time.monotonic() + SECONDS
    lesson, shared_worker = program.reference.lesson, object()
    for file in (name for name in lesson.editable if len(program.files[name]) <= _MOST_SOURCE):
        source = program.files[file]
        for edit in small_edits(source, lesson.starter[file], _suspects(source, attempt)):
            left = deadline - time.monotonic()
            if left < attempt.case.seconds:
                return None
            edited = Program(program.reference, program.files | {file: edit.source}, program.sandbox, shared_worker)
            if not _looks_promising(edited, attempt, min(left, _patience(attempt))):
                continue
            retried = ((needed, try_check(edited, needed.index, _patience(needed))) for needed in (attempt, *others))
            if all(new.flawless or (new.passed and old.later_crash) for old, new in retried):
                return Diagnosis(_advice(edit), "repair", file, edit.line)
    return None


def _patience(attempt: Attempt) -> float:
    return 0.03 + 5 * attempt.case.seconds


def _looks_promising(edited: Program, attempt: Attempt, seconds: float) -> bool:
    """Whether the trials up to the first failing one now pass. Most edits are ruled out this cheaply."""
    probe = attempt.case.probe
    if probe is None:
        return True
    count = next((number for number, trial in enumerate(attempt.trials, 1) if not trial.passed), 1)
    seen = edited.observe(attempt.index, replace(probe, trials=probe.trials[:count]), seconds)
    return not Attempt(edited, attempt.index, seen).failing


def _advice(edit: SmallEdit) -> str:
    """What sort of thing is wrong and where, but not what to write instead."""
    old, new = edit.old, edit.new
    around = edit.parent if isinstance(old, ast.Name | ast.Constant | ast.Attribute) else old
    place = f"`{text}`" if isinstance(around, ast.expr) and len(text := ast.unparse(around)) <= 60 else "this line"
    match old, new:
        case ast.BinOp(left, _, right), _ if new in (left, right):
            suspect = f"what `{ast.unparse(right if new is left else left)[:40]}` is doing in {place}"
        case ast.BinOp(left, _, right), ast.BinOp() if new.left is right:
            suspect = f"the order of the two sides of {place}"
        case ast.BinOp(left, _, right), ast.BinOp() if new.left is not left or new.right is not right:
            suspect = f"which part of {place} is worked out first"
        case ast.BinOp() | ast.AugAssign() | ast.Compare() | ast.BoolOp(), _ if type(old) is type(new):
            suspect = f"the operator in {place}"
        case ast.Name(name), ast.Name():
            suspect = f"whether `{name}` is the one you mean in {place}"
        case (ast.UnaryOp(), _) | (_, ast.UnaryOp()):
            suspect = f"the signs in {place}"
        case ast.Constant(value), _:
            suspect = f"the {value!r} in {place}"
        case ast.Call(), ast.Call():
            suspect = f"the arguments in {place}"
        case ast.Call(function), _:
            suspect = f"what the call to `{ast.unparse(function)[:40]}` does here"
        case ast.Assign() | ast.AugAssign(), ast.Assign() | ast.AugAssign():
            suspect = "whether this line should replace the value or add to it"
        case _:
            suspect = place
    return f"Look closely at {suspect}: one small change there makes the check pass."


def _suspects(source: bytes, attempt: Attempt) -> list[set[int]]:
    """The lines that give the failing result, then those that they depend on, and so on; then all others."""
    body = tree_of(source).body
    waiting = [inner for node in body for inner in (node.body if isinstance(node, ast.ClassDef | ast.If) else [node])]
    names = words(attempt.evaluation.code) if attempt.evaluation else set()
    line = dict(attempt.smallest.rows).get("yours", "") if attempt.check.reads_output else ""
    groups = []
    while near := [node for node in waiting if _defines(node) & names or _prints(node, line)]:
        groups.append(_lines(near))
        waiting = [node for node in waiting if node not in near]
        names = names.union(*map(mentions, near))
    return [*groups, _lines(waiting)]


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, Function):
        return {node.name}
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}


def _prints(node: ast.stmt, line: str) -> bool:
    texts = (n.value.strip() for n in ast.walk(node) if isinstance(n, ast.Constant) and isinstance(n.value, str))
    return any(len(text) > 3 and line.startswith(text) for text in texts)


def _lines(statements: list[ast.stmt]) -> set[int]:
    return {line for node in statements for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)}
