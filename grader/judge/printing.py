"""All that a program prints while it is checked."""

from collections.abc import Iterator

from checks.observation import Evaluate
from checks.printed import on_screen
from checks.show import show
from grader.judge.attempt import Attempt
from grader.judge.experiments import Experiments, Sample
from grader.judge.results import Results

_LINES_OF_AN_ENDLESS_RUN = 2000


def printed_by(results: Results, step: int) -> list[tuple[str, str]]:
    """Each text with what was running: the import of the step's file, and then its checks, or all if it has none."""
    lesson = results.lesson
    attempts = [one for one in results.attempts.values() if not one.check.hidden and one.case.probe]
    attempts = [one for one in attempts if lesson.step_of[one.index] == step] or attempts
    found = [*_on_import(attempts), *(pair for attempt in attempts for pair in _in_trials(attempt))]
    return [(title, on_screen(text)) for title, text in dict.fromkeys(found) if text.strip()]


def _on_import(attempts: list[Attempt]) -> Iterator[tuple[str, str]]:
    """Checks wipe that from the screen before they start."""
    wiping = {one.check.file: one for one in attempts if one.evaluation and one.evaluation.afresh}
    for file, attempt in wiping.items():
        if attempt.evaluation and not (attempt.failure and attempt.failure.loading):
            probe = Evaluate(file=file, trials=attempt.evaluation.trials[:1], code="None")
            yield f"import {file.removesuffix('.py')}", attempt.program.observe_alone(attempt.index, probe, 0).printed


def _in_trials(attempt: Attempt) -> Iterator[tuple[str, str]]:
    for number, trial in enumerate(attempt.trials):
        seen = trial.seen
        if seen.failure and seen.failure.limit == "time" and attempt.check.is_searched:  # Its worker was ended.
            sample = Sample(attempt.index, attempt.case, number)
            seen = Experiments(attempt).observe(attempt.program, [sample], _LINES_OF_AN_ENDLESS_RUN, "count")[0].seen
        if seen.printed and attempt.case.probe:
            handed = attempt.case.probe.trials[number]
            inputs = (handed.given | handed.swaps | handed.surroundings()).items()
            values = ", ".join(f"{name} = {' '.join(show(value, digits=4).split())}" for name, value in inputs)
            code = attempt.check.what_ran().splitlines()[-1]
            yield f"{code}   with {values}" if values else code, seen.printed
