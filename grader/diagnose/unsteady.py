"""A result that moves when the same trial is run again: by itself, or with another seed."""

import ast

from msgspec.structs import replace

from checks.compare import same
from checks.source import changed_names
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.evidence import Evidence

_SECOND_CALL = "The first call is right, but a second one is not"


def explain_unsteadiness(evidence: Evidence) -> Diagnosis | None:
    alone, sample = evidence.traced, evidence.samples[evidence.failing[0]]
    if (
        (probe := sample.case.probe)
        and not alone.seen.failure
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
        for line in filter(None, map(scene.code.statement_at, sorted(evidence.lines_run(scene.file)))):
            if (function := scene.code.function_of(line)) and isinstance(line, ast.Expr | ast.AugAssign):
                with_defaults = function.args.args[len(function.args.args) - len(function.args.defaults) :]
                for name in sorted(changed_names(line) & (scene.top_names | {one.arg for one in with_defaults})):
                    text = f"{_SECOND_CALL}: `{name}` is made only once, and keeps what earlier calls put in it."
                    return Diagnosis(text, "kept between calls", scene.file, line.lineno)
    return Diagnosis(f"{_SECOND_CALL}: something is kept from one call to the next.", "kept between calls")
