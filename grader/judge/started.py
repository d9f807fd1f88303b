"""Telling work that has not begun from work that is wrong."""

import ast

from checks.base import Trial
from checks.compare import same
from checks.kinds.ending import status_of
from checks.kinds.own_tests import OwnTestsCheck
from checks.source import Function, changed_names, functions, mentions, same_code, tree_of
from checks.values import Value
from grader.course.recording import Behaviour, Task
from grader.judge.attempt import Attempt, try_check
from grader.judge.program import Program
from grader.judge.tasks import asked_tasks, does_work, is_attempted, tasks_for


def open_tasks(attempt: Attempt) -> list[Task]:
    files, starter = attempt.program.files, attempt.reference.lesson.starter
    tasks = asked_tasks(attempt.reference, attempt.index)
    return [task for task in tasks if not is_attempted(task, files[task.file], starter[task.file])]


def is_unstarted(attempt: Attempt, *, is_first_of_its_file: bool) -> bool:
    """Whether a failing check fails only because the student has not got to it."""
    files, lesson, failure = attempt.program.files, attempt.reference.lesson, attempt.failure
    if failure and failure.is_obstacle:
        return False
    if isinstance(attempt.check, OwnTestsCheck):
        return same_code(files[attempt.check.file], lesson.starter[attempt.check.file])
    if all(same_code(files[name], lesson.starter[name]) for name in lesson.editable):
        return True
    if failure and (failure.limit or "SyntaxError" in failure.bases):
        return False
    tasks, waiting = asked_tasks(attempt.reference, attempt.index), open_tasks(attempt)
    stubs = [task for task in waiting if not does_work(functions(files[task.file]).get(task.name))]
    if (tasks and not waiting) or (attempt.case.probe is None and not tasks):
        return False
    if any(_is_written_elsewhere(task, files[task.file], lesson.starter[task.file]) for task in stubs):
        return False
    if waiting and attempt.evaluation and _comes_from_a_stub(attempt):
        return True
    if len(waiting) < len(tasks) and _only_new_tasks_wait(attempt, waiting):
        return True
    if len(waiting) < len(tasks) and not stubs:
        return False
    if not tasks and _has_own_assignment(attempt):
        return False
    if attempt.script and not failure and not stubs:
        # Work on a script is for the first thing that it is checked for, until that passes.
        is_blank = all(trial.is_blank and not status_of(trial.seen) for trial in attempt.failing)
        return is_blank and not is_first_of_its_file
    return answers_like(attempt, _starter_behaviour(attempt))


def _only_new_tasks_wait(attempt: Attempt, waiting: list[Task]) -> bool:
    """Whether all that this step adds stands as the starter has it. The rest is earlier steps' work."""
    reference, step_of = attempt.reference, attempt.reference.lesson.step_of
    earlier = (index for index, step in enumerate(step_of) if step < step_of[attempt.index])
    new = set(asked_tasks(reference, attempt.index)).difference(*(tasks_for(reference, index) for index in earlier))
    return bool(new) and new <= set(waiting)


def answers_like(attempt: Attempt, other: Behaviour | None) -> bool:
    if other is None or len(other.answers) != len(attempt.answers):
        return False
    triples = zip(attempt.answers, other.answers, attempt.trials, strict=True)
    return all(is_same_answer(*triple) for triple in triples)


def is_same_answer(own: Value, theirs: Value, trial: Trial) -> bool:
    return own == theirs or same(own, theirs, trial.closeness.for_wrong_answers())


def _starter_behaviour(attempt: Attempt) -> Behaviour | None:
    reference, index = attempt.reference, attempt.index
    if index not in reference.observed.starter:
        starter = try_check(Program(reference, reference.lesson.starter, attempt.program.sandbox, reference), index)
        reference.observed.starter[index] = None if starter.passed else Behaviour(starter.answers, "")
    return reference.observed.starter[index]


def _comes_from_a_stub(attempt: Attempt) -> bool:
    if failure := attempt.failure:
        return not failure.loading and (failure.kind == "NotImplementedError" or "NoneType" in failure.message)
    found = attempt.smallest.difference
    return found is not None and found.yours is None


def _is_written_elsewhere(task: Task, own: bytes, starter: bytes) -> bool:
    """Whether a function that is new and that nothing calls has the task's name, or nearly."""
    from difflib import SequenceMatcher

    name, tree = task.name.rpartition(".")[2], tree_of(own)
    given = {ast.unparse(node) for node in ast.walk(tree_of(starter)) if isinstance(node, Function)}
    taken = {known.rpartition(".")[2] for known in functions(starter)} | mentions(tree)
    for node in ast.walk(tree):
        if isinstance(node, Function) and (node.name == name or node.name not in taken):
            is_alike = SequenceMatcher(None, node.name.lower(), name.lower()).ratio() >= 0.7
            is_another_method = any(
                f is node and "." in known and known != task.name and known in functions(starter)
                for known, f in functions(own).items()
            )
            if is_alike and not is_another_method and does_work(node) and ast.unparse(node) not in given:
                return True
    return False


def _has_own_assignment(attempt: Attempt) -> bool:
    """Whether the student has written a line that sets the variable that the check reads."""
    probe = attempt.evaluation
    if probe is None or not probe.code.isidentifier():
        return False

    def assignments(source: bytes) -> set[str]:
        return {
            ast.unparse(line)
            for line in tree_of(source).body
            if probe.code.lower() in map(str.lower, changed_names(line))
        }

    return bool(
        assignments(attempt.program.files[probe.file]) - assignments(attempt.reference.lesson.starter[probe.file])
    )
