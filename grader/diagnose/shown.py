"""The input that shows a mistake and what came of it, with no more than a student has to read."""

import ast
import shlex
from collections.abc import Iterator

from checks.base import Check, Trial
from checks.kinds.own_tests import OwnTestsCheck
from checks.kinds.suite import SuiteCheck
from checks.observation import Evaluate, Failure, Inputs, TrialInput
from checks.printed import on_screen
from checks.show import describe, digits_to_tell, first_difference, index, show, where_they_differ
from checks.source import functions, tree_of
from checks.text import visible
from checks.values import Array, Group, Value, code_of, first_object, parts, size
from grader.edits.code import called
from grader.judge.experiments import Sample

_CODE_LINES = 8
_FEW = 8  # entries that can be compared by eye
_INPUT_LINES = 7
_SHORT_TEXT = 50  # characters, which fit on one line with their escapes


def rows_for(check: Check, sample: Sample, trial: Trial) -> Iterator[tuple[str, str]]:
    failure, probe = None if trial.passed else trial.seen.failure, sample.case.probe
    if probe is None or (failure and failure.loading and sample.number == 0 and not probe.trials[0].surroundings()):
        yield from _variables(failure, {})
        return
    if trial.rows and not check.is_searched:  # The rows say it all, and the inputs are large or secret.
        yield from (("ran", visible(check.what_ran())), *trial.rows)
        return
    yield from input_rows(check, sample, trial)
    yield from outcome_rows(check, sample, trial)


def _given(check: Check, sample: Sample) -> TrialInput:
    return TrialInput() if isinstance(check, OwnTestsCheck) else sample.handed


def input_rows(check: Check, sample: Sample, trial: Trial) -> Iterator[tuple[str, str]]:
    """What ran, and on what."""
    given = _given(check, sample)
    code, inputs = _what_ran(check, trial, given)
    lines = f"{code} {shlex.join(given.args)}".strip().splitlines()
    yield "ran", visible("\n".join(lines if len(lines) <= _CODE_LINES else ["...", *lines[1 - _CODE_LINES :]]), 800)
    texts = {name: visible(code_of(value)) or show(value, digits=6) for name, value in inputs.items()}
    is_long = sum(text.count("\n") + 1 for text in texts.values()) > _INPUT_LINES
    for name, text in texts.items():
        yield name, describe(inputs[name]) if is_long and "\n" in text else text
    for name, text in given.files.items():
        yield visible(name, 40), visible("\n".join(text.splitlines()[:_CODE_LINES])) or "empty"
    if given.stdin is not None:
        yield "typed", visible(given.stdin.rstrip("\n"))


def outcome_rows(check: Check, sample: Sample, trial: Trial) -> Iterator[tuple[str, str]]:
    failure, probe = None if trial.passed else trial.seen.failure, sample.case.probe
    if failure:
        yield from _variables(failure, _what_ran(check, trial, _given(check, sample))[1])
        yield from (row for row in trial.rows if row[0] == "wanted")
        return
    yield from ((label, visible(text)) for label, text in trial.rows) if trial.rows else _results(trial)
    if trial.seen.printed.strip() and isinstance(probe, Evaluate) and probe.names != (probe.code.strip(),):
        yield "printed", visible("\n".join(on_screen(trial.seen.printed).strip().splitlines()[-3:]), 200)


def _what_ran(check: Check, trial: Trial, given: TrialInput) -> tuple[str, Inputs]:
    """The call of the student's own function, without what the check builds around it."""
    code, steps, inputs = check.what_ran(), trial.seen.trace.steps, given.given | given.swaps
    if isinstance(check, SuiteCheck):
        return f"{code}::{inputs['test']}", {}
    match tree_of(code).body:
        case [ast.Expr(ast.Call(args=[inner]) as call)] if called(call) in functions(
            getattr(check, "setup", "").encode()
        ):
            return ast.unparse(inner), inputs
        case [_, *_, ast.Expr(ast.Call() as call)] if steps and called(call) == steps[0].frame.function:
            if not any(map(first_object, steps[0].sets.values())):
                return f"{called(call)}({', '.join(steps[0].sets)})", steps[0].sets
    return code, inputs


def _results(trial: Trial) -> Iterator[tuple[str, str]]:
    """Of a large result, only the part around the first difference."""
    found, yours, wanted, depth = trial.difference, trial.yours, trial.wanted, 0
    while found and depth < len(found.path) and _is_long(wanted, is_part=depth > 0):
        yours, wanted = (_at(value, found.path[depth]) for value in (yours, wanted))
        depth += 1
    place = f"{index(found.path[:depth])} is " if found and depth else ""
    if isinstance(yours, str) and isinstance(wanted, str) and len(wanted) > _SHORT_TEXT and "\n" in wanted:
        number = wanted.count("\n", 0, first_difference(yours, wanted))
        yours, wanted = (text.split("\n")[number] for text in (yours, wanted))
        place = f"{place.removesuffix('is ')}line {number + 1} is "
    digits = digits_to_tell(found)
    for label, value in ("yours", yours), ("wanted", wanted):
        is_outlined = isinstance(value, Array) and size(value) > _FEW and found and found.kind != "number"
        yield label, place + (describe(value) if is_outlined else show(value, digits=digits))
    if found and not trial.detail and (where := where_they_differ(found, trial.wanted, digits)):
        yield "differ", visible(where)


def _is_long(value: Value, *, is_part: bool) -> bool:
    if isinstance(value, Group) and value.kind == "record" and len(show(value)) < 120 and "..." not in show(value):
        return False  # A short linked list says more whole than by one of its links.
    return isinstance(value, Array | Group) and (size(value) > _FEW or (is_part and "\n" in show(value)))


def _at(value: Value, key: Value) -> Value:
    if isinstance(value, Group) and value.is_keyed:
        return value.pairs().get(key)
    return parts(value)[key] if isinstance(value, Array | Group) and isinstance(key, int) else None


def _variables(failure: Failure | None, inputs: Inputs) -> Iterator[tuple[str, str]]:
    """What the names on the line of a crash held."""
    for name, value in list(failure.variables.items())[:6] if failure else ():
        if (name not in inputs or inputs[name] != value) and not first_object(value):
            label = f"{visible(name, 40)} by then" if name in inputs else visible(name, 40)
            yield label, describe(value) if isinstance(value, Array) else show(value, digits=4)
