"""The functions that a check expects the student to have written."""

import ast
from functools import lru_cache

from checks.kinds.own_tests import OwnTestsCheck
from checks.observation import Evaluate, RunScript
from checks.source import Function, functions, reachable, words
from grader.course.recording import Task
from grader.judge.reference import Reference

_WORK = (ast.BinOp, ast.AugAssign, ast.Call, ast.For, ast.While, ast.If, ast.Compare, ast.UnaryOp)
_words_of_a_lesson = lru_cache(maxsize=32)(words)  # Each failing check of each student asks several times.


def tasks_for(reference: Reference, index: int) -> tuple[Task, ...]:
    """Those that the check can reach and that differ between the starter and the solution."""
    if isinstance(reference.lesson.checks[index], OwnTestsCheck):
        return ()  # The student chooses which tests to write.
    if index not in reference.observed.tasks:
        lesson, check = reference.lesson, reference.lesson.checks[index]
        probe = reference.cases[index].probe
        names = words(probe.code if isinstance(probe, Evaluate) else getattr(check, "inside", ""))
        if probe and (isinstance(probe, RunScript) or probe.file not in lesson.editable):
            names |= words(lesson.program(lesson.solution)[check.file].decode(errors="replace"))
        if isinstance(probe, Evaluate) and probe.suite:
            names |= words(
                (probe.suite_source or lesson.program(lesson.solution)[probe.suite]).decode(errors="replace")
            )
        reference.observed.tasks[index] = tuple(
            Task(file, name, _stores_in(function))
            for file, source in lesson.solution.items()
            for name, function in reachable(source, names).items()
            if _body(function) != _body(functions(lesson.starter[file]).get(name))
        )
    return reference.observed.tasks[index]


def asked_tasks(reference: Reference, index: int) -> list[Task]:
    """Without the helpers that only the solution has, which a student need not write and has never heard of."""
    lesson, probe = reference.lesson, reference.cases[index].probe
    texts = [source.decode(errors="replace") for name, source in lesson.starter.items() if name.endswith(".py")]
    texts += [f"{step.text} {step.task}" for step in lesson.spec.steps]
    texts += [probe.code, probe.suite_source.decode(errors="replace")] if isinstance(probe, Evaluate) else []
    known = _words_of_a_lesson(" ".join([*texts, getattr(lesson.checks[index], "inside", "")]))
    tasks = tasks_for(reference, index)
    return [task for task in tasks if all(word in known or word.startswith("__") for word in task.name.split("."))]


@lru_cache(maxsize=32)
def is_attempted(task: Task, own: bytes, starter: bytes) -> bool:
    function = functions(own).get(task.name)
    return does_work(function) and _body(function) != _body(functions(starter).get(task.name))


def does_work(function: Function | None) -> bool:
    """False for a stub: one that at most fetches some values, and then passes, raises or returns None."""
    return function is not None and any(_is_work(line) for line in function.body if not isinstance(line, ast.Raise))


@lru_cache(maxsize=64)
def _body(function: Function | None) -> list[str] | None:
    if function is None:
        return None
    try:  # ast.dump would first load Python's colour themes, for a sixth of a check's time.
        return [ast.unparse(statement) for statement in function.body[ast.get_docstring(function) is not None :]]
    except RecursionError:  # A sum of hundreds of terms.
        return [str(id(function))]


def _is_work(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Return) or _attribute_set_by(statement):
        value = getattr(statement, "value", None)
        return value is not None and not (isinstance(value, ast.Constant) and value.value in (None, ...))
    return any(isinstance(node, _WORK) for node in ast.walk(statement))


def _attribute_set_by(node: ast.AST) -> str:
    targets = node.targets if isinstance(node, ast.Assign) else []
    return next((ast.unparse(target) for target in targets if isinstance(target, ast.Attribute)), "")


def _stores_in(function: Function) -> str:
    nodes = list(ast.walk(function))
    if any(isinstance(node, ast.Return) and node.value for node in nodes):
        return ""
    stored = {name for name in map(_attribute_set_by, nodes) if name}
    return stored.pop() if len(stored) == 1 else "the object that it is meant to change"
