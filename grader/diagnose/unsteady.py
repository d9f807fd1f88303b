"""A result that moves when the same trial is run again: by itself, or with another seed."""

import ast
from collections.abc import Iterator

from msgspec.structs import replace

from checks.compare import same
from checks.source import bound_names
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.evidence import Evidence
from grader.edits.code import Code

_SECOND_CALL = "The first call is right, but a second one is not"


def explain_unsteadiness(evidence: Evidence) -> Diagnosis | None:
    alone, sample = evidence.traced, evidence.samples[evidence.failing[0]]
    if (
        (probe := sample.case.probe)
        and not alone.seen.failure
        and evidence.experiments.attempt.check.exact
        and any("rand" in s.code.source for s in evidence.scenes)
    ):
        reseeded = replace(probe, trials=tuple(replace(trial, seed=trial.seed + 1000) for trial in probe.trials))
        sample = replace(sample, case=replace(sample.case, probe=reseeded))
        (other,) = evidence.experiments.observe(evidence.program, [sample], evidence.most_steps, "count")
        if not other.seen.failure and not same(other.yours, alone.yours):
            text = "Your result is different on each run: it depends on random numbers that no seed has fixed."
            return Diagnosis(text, "unseeded random numbers")
    if not alone.passed and not sample.handed.is_second_call:
        return None
    for scene in evidence.scenes:
        lines = filter(None, map(scene.code.statement_at, sorted(evidence.lines_run(scene.file))))
        # A count that runs on is more often meant than a list that fills up.
        for line in sorted(lines, key=lambda line: isinstance(line, ast.AugAssign)):
            for name, how in _lasting(line, scene.code):
                return Diagnosis(f"{_SECOND_CALL}: `{name}` {how}.", "kept between calls", scene.file, line.lineno)
    return Diagnosis(f"{_SECOND_CALL}: something is kept from one call to the next.", "kept between calls")


def _lasting(line: ast.stmt, code: Code) -> Iterator[tuple[str, str]]:
    """What the line changes in place that outlives its function's call, and why it does."""
    function, path = code.function_of(line), _changed_in_place(line)
    if not function or not path:
        return
    parameters = [one.arg for one in function.args.args]
    with_defaults = parameters[len(parameters) - len(function.args.defaults) :]
    local = bound_names(function) - {name for node in code.within(function) for name in getattr(node, "names", ())}
    if path[0] in with_defaults or path[0] in _variables_in(code.tree.body) - local - set(parameters):
        yield path[0], "is made only once, and keeps what earlier calls put in it"
    for owner in (node for node in code.statements if isinstance(node, ast.ClassDef) and len(path) > 1):
        is_also_its_own = any(f"self.{path[1]}" in map(code.text, getattr(n, "targets", ())) for n in code.statements)
        if path[1] in _variables_in(owner.body) and not is_also_its_own:
            yield path[1], f"belongs to the class, so every `{owner.name}` shares it"


def _changed_in_place(line: ast.stmt) -> list[str]:
    """The names on the way to it, as `self`, `rows` and `append` for `self.rows[0].append(x)`."""
    match line:
        case ast.Expr(ast.Call(ast.Attribute() as node)) | ast.AugAssign(node) | ast.Assign([ast.Subscript() as node]):
            return _path(node)
    return []


def _path(node: ast.expr) -> list[str]:
    match node:
        case ast.Attribute(owner, name):
            return [*_path(owner), name]
        case ast.Subscript(owner) | ast.Call(owner):
            return _path(owner)
    return [getattr(node, "id", "")]


def _variables_in(block: list[ast.stmt]) -> set[str]:
    return {name for line in block if isinstance(line, ast.Assign | ast.AnnAssign) for name in bound_names(line)}
