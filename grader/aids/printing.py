"""All that a program prints while it is checked."""

from collections.abc import Iterator

from checks.observation import RunScript
from checks.printed import on_screen
from checks.show import show
from grader import limits
from grader.judge.attempt import Attempt
from grader.judge.experiments import Experiments, Sample
from grader.judge.program import Program
from grader.judge.results import Results

_LINES_OF_AN_ENDLESS_RUN = 2000
_SECONDS_AS_A_SCRIPT = 2.0


def printed_by(results: Results, step: int) -> list[tuple[str, str]]:
    """Each text with what was running: the step's checks, or all if it has none, and then its file as a script."""
    lesson = results.lesson
    attempts = [one for one in results.attempts.values() if not one.check.hidden and one.case.probe]
    attempts = [one for one in attempts if lesson.step_of[one.index] == step] or attempts
    found = [pair for attempt in attempts for pair in _in_trials(attempt)]
    found += _by_itself(results.program, lesson.file_of(step), attempts)
    return [(title, on_screen(text)) for title, text in dict.fromkeys(found) if text.strip()]


def _by_itself(program: Program, file: str, attempts: list[Attempt]) -> Iterator[tuple[str, str]]:
    """Checks skip what stands under `__main__`, and wipe what an import prints."""
    own = [one for one in attempts if one.check.file == file]
    if (
        not own
        or not own[0].check.is_searched
        or any(one.script or (one.failure and one.failure.loading) for one in own)
    ):
        return
    trials = own[0].case.probe.trials[:1] if own[0].case.probe else ()
    probe = RunScript(file=file, trials=trials)
    (seen,) = program.sandbox.observe(
        object(), program.delivery, probe, _SECONDS_AS_A_SCRIPT, limits.REPLIES, program.skipped
    )
    if seen.failure and seen.failure.limit:
        yield f"python {file}", "It runs too long to show here. Run it yourself."
    else:
        stop = f"It stops with {seen.failure.kind}: {seen.failure.message}" if seen.failure else ""
        yield f"python {file}", seen.printed + stop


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
