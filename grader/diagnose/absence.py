"""A result that is not there: the function is misplaced, or the value went somewhere else."""

import ast
from difflib import get_close_matches
from weakref import WeakKeyDictionary

from checks import printed
from checks.base import Trial
from checks.closeness import Closeness
from checks.compare import same
from checks.observation import TraceStep
from checks.source import Function, functions, line_at, parse, tree_of
from checks.values import Value, grid, size
from grader.course.recording import Task
from grader.diagnose.diagnosis import Diagnosis
from grader.judge.attempt import Attempt
from grader.judge.experiments import Experiments, Sample
from grader.judge.tasks import asked_tasks, is_attempted, tasks_for

_NOT_FOUND = {"NameError", "AttributeError", "ImportError", "NotImplementedError"}
_MOST_STEPS = 100_000
_explained: WeakKeyDictionary[Attempt, Diagnosis | None] = WeakKeyDictionary()


def explain_absence(attempt: Attempt) -> Diagnosis | None:
    if attempt not in _explained:
        _explained[attempt] = _explain(attempt) if attempt.case.probe and not attempt.passed else None
    return _explained[attempt]


def whereabouts(attempt: Attempt) -> str:
    """A word for what became of the result. Editions store these words, so they never change."""
    absence = explain_absence(attempt)
    return absence.kind if absence else ""


def missing_part(trial: Trial) -> Value:
    """The wanted value, or part of it, in whose place the program has None."""
    found = None if trial.seen.failure else trial.difference
    return found.wanted if found and found.yours is None else None


def gives_none(attempt: Attempt) -> bool:
    """Whether None came back, in the result or in the midst of the check's own code."""
    if failure := attempt.failure:
        return "NoneType" in failure.message and not failure.frames
    return missing_part(attempt.smallest) is not None


def _explain(attempt: Attempt) -> Diagnosis | None:
    failure = attempt.failure
    if not (failure and failure.kind in _NOT_FOUND) and not gives_none(attempt):
        return None
    if found := _placeholder_left(attempt):
        return found
    files, reference = attempt.program.files, attempt.reference
    tasks = tasks_for(reference, attempt.index)
    for task in asked_tasks(reference, attempt.index):
        if found := _misplaced(task, files[task.file], reference.lesson.starter[task.file]):
            return found
    if not attempt.evaluation or (failure and failure.frames):
        return None
    attempted = [task for task in tasks if is_attempted(task, files[task.file], reference.lesson.starter[task.file])]
    return _whereabouts(attempt, attempted) if attempted or not tasks else None


def _placeholder_left(attempt: Attempt) -> Diagnosis | None:
    probe = attempt.evaluation
    if probe is None or not probe.code.isidentifier() or attempt.smallest.yours is not None:
        return None
    body = tree_of(attempt.program.files[probe.file]).body
    sets = [line for line in body if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == probe.code]
    if len(sets) > 1 and [ast.unparse(line.value) == "None" for line in sets[-2:]] == [False, True]:
        text = f"This line sets `{probe.code}` back to None, after your own line has set it. Remove it."
        return Diagnosis(text, "placeholder", probe.file, sets[-1].lineno)
    return None


def _misplaced(task: Task, source: bytes, starter: bytes) -> Diagnosis | None:
    tree = parse(source)
    if tree is None:
        return None
    owner, _, name = task.name.rpartition(".")
    scope = next((n for n in reversed(tree.body) if isinstance(n, ast.ClassDef) and n.name == owner), tree)
    if owner and scope is tree:
        return None
    siblings = [node for node in scope.body if isinstance(node, Function)]
    own = [node for node in siblings if node.name == name]
    if len(own) > 1 and not is_attempted(task, source, starter):
        text = f"`{name}` is defined twice. Python keeps only the later one, on line {own[-1].lineno}."
        return Diagnosis(text, "twice", task.file, own[-1].lineno)
    if own and is_attempted(task, source, starter):
        return None
    for outer in siblings:
        for inner in ast.walk(outer):
            if inner is not outer and isinstance(inner, Function) and inner.name == name:
                text = f"`{name}` is indented inside `{outer.name}`, so nothing can call it. Line up the two `def`s."
                return Diagnosis(text, "nested", task.file, inner.lineno)
    if owner and (outside := functions(source).get(name)) and name not in functions(starter):
        text = f"`{name}` is outside the class `{owner}`, so it is not a method. Indent it."
        return Diagnosis(text, "outside", task.file, outside.lineno)
    given = {known.rpartition(".")[2] for known in functions(starter)}
    strangers = {node.name.lower(): node for node in siblings if node.name not in given and node.name != name}
    if not own and (close := get_close_matches(name.lower(), strangers, 1, 0.7)):
        text = f"You wrote `{strangers[close[0]].name}`, but the name has to be `{name}`. Check the spelling."
        return Diagnosis(text, "misspelt", task.file, strangers[close[0]].lineno)
    if owner and not own and task.name in functions(starter):
        return Diagnosis(
            f"The class `{owner}` is missing its method `{name}`.", "no method", task.file, scope.body[0].lineno
        )
    return None


def _whereabouts(attempt: Attempt, tasks: list[Task]) -> Diagnosis | None:
    """Trace one trial, and look for the wanted value among all that the program held or printed."""
    probe = attempt.evaluation
    assert probe

    def wanted_in(trial: Trial) -> Value:
        return trial.wanted if trial.seen.failure else missing_part(trial)

    def distinctive(trial: Trial) -> tuple[bool, int]:
        wanted = wanted_in(trial)
        is_common = wanted in (None, 0, 1) or any(same(value, wanted) for value in trial.inputs.values())
        return not is_common, min(sum(map(size, trial.inputs.values())), 20)

    trial = max(attempt.failing, key=distinctive)
    wanted, sample = wanted_in(trial), Sample(attempt.index, attempt.case, attempt.number_of(trial))
    seen = Experiments(attempt).observe(attempt.program, [sample], _MOST_STEPS, "values")[0].seen
    by_function = {task.name.rpartition(".")[2]: task for task in tasks}
    steps = [step for step in seen.trace.steps if step.frame.function in (by_function or ["<module>"])]
    last_set = {(step.frame.function, name): step for step in steps for name in step.sets}

    def is_wanted(value: Value) -> bool:
        return distinctive(trial)[0] and same(value, wanted, trial.closeness)

    holders = {name: step for (_, name), step in last_set.items() if is_wanted(step.sets[name])}
    if not tasks:
        holder = next((name for name in holders if name not in probe.names), None)
        if holder and probe.names == (probe.code.strip(),):
            text = f"The right value is in `{holder}`, but the lesson looks for it under the name `{probe.names[0]}`."
            return _at(holders[holder], text, "other name")
        return None
    if not gives_none(attempt):
        return None
    for step in steps:
        if step.result is not None and (task := by_function[step.frame.function]).stores_in:
            what = "the right value" if is_wanted(step.result) else "its result"
            text = f"`{step.frame.function}` returns {what}, but nothing reads what it returns."
            return _at(step, f"{text} Store it in {_target(task)}.", "returned")
    # The function at fault is one that gave None, and not a helper that has the same value on the way.
    silent = [step.frame.function for step in steps if step.event == "return" and step.result is None]
    name = next((step.frame.function for step in holders.values() if step.frame.function in silent), None)
    task = by_function[name or silent[0]] if silent else tasks[-1]
    name, keep = task.name.rpartition(".")[2], f"stored in {_target(task)}" if task.stores_in else "returned"
    if _prints(seen.printed, wanted):
        text = f"`{name}` prints the right value, but it is never {keep}. Printing only shows it on the screen."
        source = attempt.program.files[task.file]
        prints = [s for s in steps if s.frame.function == name and b"print" in line_at(source, s.frame.line)]
        return _at(prints[-1], text, "printed") if prints else Diagnosis(text, "printed", task.file)
    for holder in sorted(holders, key=lambda holder: "." not in holder):
        if holders[holder].frame.function == name:
            text = f"`{name}` has the right value in `{holder}`, but it is never {keep}."
            return _at_the_end(attempt, task, text, "attribute" if "." in holder else "local")
    ran = [task for name, task in by_function.items() if name in silent or len(tasks) == 1]
    return next(filter(None, (_keeps_nothing(attempt, task) for task in ran)), None)


def _keeps_nothing(attempt: Attempt, task: Task) -> Diagnosis | None:
    nodes = list(ast.walk(functions(attempt.program.files[task.file])[task.name]))
    if task.stores_in.startswith("self."):
        stored = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
        if not any(f"self.{node.attr}" == task.stores_in for node in stored):
            return _at_the_end(attempt, task, f"`{task.name}` never stores a result in {_target(task)}.", "nothing")
    elif not task.stores_in and not any(isinstance(node, ast.Return) and node.value for node in nodes):
        return _at_the_end(
            attempt, task, f"`{task.name}` ends without returning a result, so it gives None.", "nothing"
        )
    if len(attempt.failing) < len(attempt.trials) and len(tasks_for(attempt.reference, attempt.index)) == 1:
        text = f"`{task.name}` gives a result for some inputs, but None for these. Follow its path for them."
        return Diagnosis(text, "sometimes", task.file)
    return None


def _target(task: Task) -> str:
    return task.stores_in if " " in task.stores_in else f"`{task.stores_in}`"


def _at(step: TraceStep, text: str, kind: str) -> Diagnosis:
    return Diagnosis(text, kind, step.frame.file, step.frame.line)


def _at_the_end(attempt: Attempt, task: Task, text: str, kind: str) -> Diagnosis:
    return Diagnosis(text, kind, task.file, functions(attempt.program.files[task.file])[task.name].end_lineno)


def _prints(text: str, wanted: Value) -> bool:
    numbers = grid(wanted)
    if numbers is None or not numbers[1]:
        return isinstance(wanted, str) and bool(wanted) and wanted in text
    count = len(numbers[1])
    tails = ([number.value for number in line.numbers[-count:]] for line in printed.read(text))
    return any(len(tail) == count and all(map(same, tail, numbers[1], [Closeness(1e-7)] * count)) for tail in tails)
