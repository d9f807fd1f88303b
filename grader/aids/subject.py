"""The one run that the trace and the debugger follow: that of the report."""

from msgspec import Struct

from checks.base import Check, Rows, Trial
from grader.diagnose.explain import as_observed
from grader.diagnose.feedback import explanation_of, summarise
from grader.diagnose.shown import input_rows
from grader.judge.attempt import Attempt
from grader.judge.experiments import Sample
from grader.judge.results import Results


class Subject(Struct, frozen=True):
    attempt: Attempt
    sample: Sample  # which may be another check's, of the same code
    trial: Trial

    @property
    def check(self) -> Check:
        return self.attempt.reference.lesson.checks[self.sample.index]

    @property
    def inputs(self) -> Rows:
        return tuple(input_rows(self.check, self.sample, self.trial))


def subject_of(results: Results, step: int | None) -> Subject | None:
    attempt = _attempt(results, step)
    if attempt is None or _cannot_start(attempt):
        return None
    shown = as_observed(attempt) if attempt.passed else explanation_of(attempt, results, diagnose=True)
    return Subject(attempt, shown.sample, shown.trial)


def why_nothing_runs(results: Results, step: int | None) -> str:
    attempt = _attempt(results, step)
    if attempt and _cannot_start(attempt):
        said = summarise(attempt, "error").removesuffix(".")
        return f"Python cannot read your code, so none of it runs. {said}. `learn check` shows where."
    return f"{f'Step {step}' if step else 'This lesson'} has no check that runs your code on an input you can see."


def _attempt(results: Results, step: int | None) -> Attempt | None:
    """The report's. If that is a rule or hidden, or all is well, the step's nearest check that can be followed."""
    focus = results.focus(step)
    if focus and _can_be_followed(focus):
        return focus
    step_of, usable = results.lesson.step_of, list(filter(_can_be_followed, results.attempts.values()))
    own = [one for one in usable if step_of[one.index] == (step or (focus and step_of[focus.index]))]
    choice = own if own or step else usable
    return next((one for one in choice if not one.passed), choice[-1] if choice else None)


def _can_be_followed(attempt: Attempt) -> bool:
    return attempt.case.probe is not None and attempt.check.is_searched and not attempt.check.hidden


def _cannot_start(attempt: Attempt) -> bool:
    failure = attempt.failure
    return failure is not None and failure.loading and "SyntaxError" in failure.bases
