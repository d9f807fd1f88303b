"""From a failing attempt to what the student reads."""

import os
from functools import lru_cache
from hashlib import blake2b
from importlib.util import decode_source

from checks.base import Trial
from checks.cells import cell_at
from checks.observation import ENDLESS, Failure, Files
from checks.show import show
from checks.text import visible
from grader.course.submission import Submission
from grader.diagnose.absence import explain_absence
from grader.diagnose.errors import explain_limit, explain_obstacle
from grader.diagnose.evidence import PASSED, suspects
from grader.diagnose.explain import Explanation, as_observed, explain
from grader.diagnose.shown import rows_for
from grader.judge.attempt import Attempt
from grader.judge.report import Feedback, Obstacle, Status
from grader.judge.results import Results
from grader.judge.started import open_tasks

FileLine = tuple[str, int]  # a file and a line


def summarise(attempt: Attempt, status: Status, shown: Trial | None = None) -> str:
    """One sentence on what happened in the trial that is shown, with no claim about why."""
    trial = shown or attempt.smallest
    failure = shown.seen.failure if shown and shown is not attempt.smallest else attempt.failure
    if failure and failure.kind == ENDLESS:
        failure = attempt.failure
    if status == "not_started":
        waiting = open_tasks(attempt)
        if waiting:
            return f"Not started yet: `{waiting[0].name}` is still to be written."
        if line := dict(trial.rows).get("wanted") if attempt.check.reads_output else None:
            return f"Not started yet: the script does not print `{line.partition(chr(10))[0]}`."
        code = attempt.check.what_ran()
        return f"Not started yet: `{code}` is still to be set." if code.isidentifier() else "Not started yet."
    if failure and failure.is_obstacle:
        return explain_obstacle(failure, lesson_needs_it=_obstacle(attempt) == "lesson")
    if failure and failure.limit:
        return explain_limit(failure, attempt.reference.lesson.spec.timeout)
    if failure:
        return visible(f"Your code raised {exception_text(failure)}", 200).partition("\n")[0]
    if not attempt.case.probe:
        return visible(f"A rule is not kept: {attempt.check.what_ran()}")
    if attempt.check.reads_output and not trial.detail:
        return (
            "The script does not print the wanted line." if trial.yours is None else "The script prints a wrong line."
        )
    return visible(trial.detail) or "Your result is not the wanted one."


def explanation_of(attempt: Attempt, results: Results, *, diagnose: bool) -> Explanation:
    """The trial that the report shows, and the mistake in it."""
    try:
        if results.statuses[attempt.index] == "not_started":
            return as_observed(attempt, explain_absence(attempt))
        if diagnose and not _obstacle(attempt):
            return explain(attempt, results.peers_of(attempt))
    except (RecursionError, LookupError, ValueError):
        # A sum of hundreds of terms is too deep a tree, and a trace can be forged. Neither may cost the verdict.
        if os.environ.get("LEARN_DEBUG"):
            raise
    return as_observed(attempt)


def feedback_on(attempt: Attempt, results: Results, submission: Submission, *, diagnose: bool) -> Feedback:
    lesson, status, peers = results.lesson, results.statuses[attempt.index], results.peers_of(attempt)
    explanation = explanation_of(attempt, results, diagnose=diagnose)
    found, trial, step = explanation.diagnosis, explanation.trial, lesson.step_of[attempt.index]
    file = attempt.check.file if attempt.check.file in lesson.editable else lesson.file_of(step)
    places = [] if status == "not_started" else _places(explanation, attempt, peers, file)
    file, line = places[0] if places else (file, 0)
    rows = [
        (label, _excerpt(submission, attempt.program.files, *place))
        for label, place in zip(("at", "fails at"), places, strict=False)
    ]
    if status != "not_started":
        rows += rows_for(lesson.checks[explanation.sample.index], explanation.sample, trial)
    return Feedback(
        step=step,
        status=status,
        summary=" ".join([summarise(attempt, status, trial), *map(visible, submission.notes)]),
        summary_adds_facts=bool(trial.seen.failure or trial.detail or submission.notes),
        diagnosis=visible(found.text, 1000) if found else None,
        kind=visible(found.kind) if found else "",
        rows=tuple(rows),
        file=submission.origins.get(file, file),
        line=submission.own_line(file, line) if line else None,
        hidden=attempt.check.hidden,
        place=(file, line) if line else None,
        behaviour=_digest(attempt),
        obstacle=_obstacle(attempt),
    )


def _obstacle(attempt: Attempt) -> Obstacle | None:
    failure = attempt.failure
    if failure is None or not failure.is_obstacle:
        return None
    if failure.refused:
        return "containment"
    return "lesson" if attempt.reference.libraries.includes(failure.missing_library) else "library"


def _places(explanation: Explanation, attempt: Attempt, peers: list[Attempt], file: str) -> list[FileLine]:
    """The line to change, and then the line of a crash that is only its consequence."""
    found, trial = explanation.diagnosis, explanation.trial
    failure = None if trial.passed else trial.seen.failure
    own_files = attempt.program.own_files(also="")
    frames = [(f.file, f.line) for f in failure.frames if f.file in own_files] if failure else []
    # A crash in the lesson's code, or in a function that has passed, comes from what was handed to it.
    own = [(file, line) for file, line in frames if suspects(attempt, peers, file).get(line, PASSED) < PASSED]
    cause = own[-1:] or frames[-1:] or ([(file, trial.line)] if trial.line else [])
    if found and found.line:
        cause = [(found.file or file, found.line)]
    is_crash = failure and not failure.limit and failure.kind != ENDLESS and "SyntaxError" not in failure.bases
    return list(dict.fromkeys(cause + (frames[-1:] if is_crash else [])))


def _excerpt(submission: Submission, files: Files, file: str, line: int) -> str:
    source = visible(source_line(files, file, line).strip().expandtabs(4), 200)
    return f"{visible(submission.locate(file, line))}\n> {source}"


def exception_text(failure: Failure) -> str:
    kind = "NameError" if failure.kind == "NeverSet" else failure.kind
    return f"{kind}: {failure.message}" if failure.message else kind


def source_line(files: Files, file: str, line: int) -> str:
    """With its indentation."""
    if cell := cell_at(files.get(file, b""), line):
        return "".join(cell.lines[line - cell.start :][:1]).rstrip()
    return "".join(_lines_of(files[file])[line - 1 : line]).rstrip()


@lru_cache(maxsize=4)
def _lines_of(source: bytes) -> list[str]:
    try:
        return decode_source(source).split("\n")
    except (SyntaxError, UnicodeError, LookupError):
        return source.decode(errors="replace").split("\n")


def _digest(attempt: Attempt) -> str:
    """Shown values are rounded, so the order of a sum does not split a group."""
    return blake2b(repr((attempt.index, list(map(show, attempt.answers)))).encode(), digest_size=8).hexdigest()
