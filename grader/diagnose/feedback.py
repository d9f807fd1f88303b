"""From a failing attempt to what the student reads."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from importlib.util import decode_source
from itertools import pairwise

from msgspec.structs import replace

from checks.cells import cell_at
from checks.observation import Evaluate, Failure, Files, Frame, Inputs
from checks.printed import on_screen
from checks.show import describe, show, where_they_differ
from checks.source import line_at
from checks.text import visible
from checks.values import Array, code_of
from grader.course.submission import Submission
from grader.diagnose.absence import explain_absence
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.errors import explain_failure, explain_obstacle
from grader.diagnose.failure_slips import slip_at_failure
from grader.diagnose.general import explain_generally, explain_pattern
from grader.diagnose.known import known_mistake
from grader.diagnose.result_slips import slips_in_result
from grader.errors import LessonError
from grader.judge.attempt import Attempt
from grader.judge.report import Feedback, Obstacle, Status
from grader.judge.results import Results
from grader.judge.started import open_tasks

Place = tuple[str, int]  # a file and a line

_CODE_LINES = 8
_FRAMES = 3


def summarise(attempt: Attempt, status: Status) -> str:
    """One sentence on what happened, with no claim about why."""
    trial, failure = attempt.smallest, attempt.failure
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
        return explain_failure(failure, attempt.reference.lesson.spec.timeout)
    if failure:
        return visible(f"Your code raised {_exception(failure)}", 200).partition("\n")[0]
    if not attempt.case.probe:
        return visible(f"A rule is not kept: {attempt.check.what_ran()}")
    if attempt.check.reads_output:
        return (
            "The script does not print the wanted line." if trial.yours is None else "The script prints a wrong line."
        )
    return visible(trial.detail) or "Your result is not the wanted one."


def feedback_on(attempt: Attempt, results: Results, submission: Submission, *, search: bool) -> Feedback:
    lesson, failure, status = results.lesson, attempt.failure, results.statuses[attempt.index]
    found = None
    if not (failure and failure.is_obstacle):
        with suppress(RecursionError):  # A sum of hundreds of terms is too deep a tree to walk.
            found = explain_absence(attempt) if status == "not_started" else _diagnose(attempt, results, search=search)
    file = (
        attempt.check.file if attempt.check.file in lesson.editable else lesson.file_of(lesson.step_of[attempt.index])
    )
    line = None
    places: list[Place] = []
    if status != "not_started" and (pointed := _places(attempt, found, file, submission)):
        (file, line), places = pointed
    rows = [
        ("at", f"{visible(submission.locate(*place))}\n{_source_line(submission.files, *place)}".strip())
        for place in places
    ]
    if found and found.note:
        rows.append(("note", visible(found.note)))
    if status != "not_started":
        rows += _evidence(attempt)
    return Feedback(
        step=lesson.step_of[attempt.index],
        status=status,
        summary=" ".join([summarise(attempt, status), *map(visible, submission.notes)]),
        summary_adds_facts=bool(failure or attempt.smallest.detail or submission.notes),
        diagnosis=visible(found.text, 1000) if found else None,
        rows=tuple(rows),
        file=submission.origins.get(file, file),
        line=line and submission.own_line(file, line),
        hidden=attempt.check.hidden,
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


def _places(
    attempt: Attempt, found: Diagnosis | None, file: str, submission: Submission
) -> tuple[Place, list[Place]] | None:
    """The line to change, and the lines to show."""
    if found and found.line:
        return (found.file or file, found.line), [(found.file or file, found.line)]
    starter, failure = attempt.reference.lesson.starter, attempt.failure
    frames = [frame for frame in failure.frames if frame.file in submission.files] if failure else []
    # The student's own lines are the ones to look at, though the exception may surface in the starter's.
    own = [frame for frame in frames if _is_students(frame, submission.files, starter)] or frames[-1:]
    if own:
        shown = dict.fromkeys((frame.file, frame.line) for frame in own + frames[-1:])
        return (own[-1].file, own[-1].line), list(shown)[-_FRAMES:]
    line = attempt.smallest.line
    return ((file, line), [(file, line)]) if line else None


def _diagnose(attempt: Attempt, results: Results, *, search: bool) -> Diagnosis | None:
    others = (other for other in results.attempts.values() if other is not attempt)
    peers = [other for other in others if other.check.hidden <= attempt.check.hidden]
    found = _from_evidence(attempt, peers)
    if found is None and search and not (attempt.failure and attempt.failure.ends_probe):
        from grader.diagnose.repair import find_repair

        with suppress(LessonError):  # The author's judge may trip over what an edit gives.
            return find_repair(attempt, [peer for peer in peers if peer.passed or attempt.tests_the_same_code(peer)])
    return found


def _from_evidence(attempt: Attempt, peers: list[Attempt]) -> Diagnosis | None:
    failure = attempt.failure
    slip = slip_at_failure(failure, attempt.program.files) if failure else next(slips_in_result(attempt), None)
    if found := known_mistake(attempt, peers) or explain_absence(attempt):
        # Behaviour says what goes wrong, and the source may add how it came about.
        return replace(found, file=slip.file, line=slip.line, note=slip.text) if slip and not found.line else found
    if slip:
        return slip
    text = attempt.smallest.reason
    if failure:
        has_input = bool(attempt.case.probe and attempt.case.probe.trials[0].stdin is not None)
        text = text or explain_failure(failure, attempt.reference.lesson.spec.timeout, has_input=has_input)
        text = f"{_blame_the_call(attempt, failure) or explain_pattern(attempt)} {text}".strip()
    elif attempt.check.exact:
        text = text or explain_generally(attempt)
    return Diagnosis(text) if text else None


def _blame_the_call(attempt: Attempt, failure: Failure) -> str:
    """When the lesson's own code raises, it is because of what the student's line passed in."""
    files, starter = attempt.program.files, attempt.reference.lesson.starter
    for caller, called in reversed(list(pairwise(frame for frame in failure.frames if frame.file in files))):
        if _is_students(caller, files, starter):
            if not _is_students(failure.frames[-1], files, starter) and called.function.isidentifier():
                return f"`{visible(called.function)}` fails on the arguments that you pass to it."
            break
    return ""


def _evidence(attempt: Attempt) -> Iterator[tuple[str, str]]:
    trial, failure, probe = attempt.smallest, attempt.failure, attempt.case.probe
    if probe is None or (failure and failure.loading and trial is attempt.trials[0] and not trial.inputs.get("stdin")):
        yield from _variables(failure, {}) if failure else ()
        return
    code = attempt.check.what_ran().splitlines()
    yield "ran", visible("\n".join(code if len(code) <= _CODE_LINES else ["...", *code[1 - _CODE_LINES :]]), 800)
    inputs = probe.trials[attempt.number_of(trial)]
    for name, value in (inputs.given | inputs.swaps).items():
        yield name, visible(code_of(value)) or show(value)
    if inputs.stdin is not None:
        yield "typed", visible(inputs.stdin.rstrip("\n"))
    if failure:
        yield from _variables(failure, inputs.given)
        yield from (row for row in trial.rows if row[0] == "wanted")
        return
    if trial.rows:
        yield from ((label, visible(text)) for label, text in trial.rows)
    else:
        yield "yours", show(trial.yours)
        yield "wanted", show(trial.wanted)
        if not trial.detail and (found := trial.difference) and (where := where_they_differ(found, trial.wanted)):
            yield "differ", visible(where)
    if trial.seen.printed.strip() and isinstance(probe, Evaluate) and probe.names != (probe.code.strip(),):
        yield "printed", visible("\n".join(on_screen(trial.seen.printed).strip().splitlines()[-3:]), 200)


def _variables(failure: Failure, inputs: Inputs) -> Iterator[tuple[str, str]]:
    for name, value in list(failure.variables.items())[:6]:
        if name not in inputs or inputs[name] != value:
            label = f"{visible(name, 40)} by then" if name in inputs else visible(name, 40)
            yield label, describe(value) if isinstance(value, Array) else show(value)


def _is_students(frame: Frame, files: Files, starter: Files) -> bool:
    line = line_at(files.get(frame.file, b""), frame.line).strip()
    return line not in map(bytes.strip, starter.get(frame.file, b"").splitlines())


def _exception(failure: Failure) -> str:
    kind = "NameError" if failure.kind == "NeverSet" else failure.kind
    return f"{kind}: {failure.message}" if failure.message else kind


def _source_line(files: Files, file: str, line: int) -> str:
    if cell := cell_at(files.get(file, b""), line):
        return visible("".join(cell.lines[line - cell.start :][:1]).strip().expandtabs(4), 200)
    try:
        text = decode_source(files[file])
    except (SyntaxError, UnicodeError, LookupError):
        text = files[file].decode(errors="replace")
    return visible("".join(text.split("\n")[line - 1 : line]).strip().expandtabs(4), 200)


def _digest(attempt: Attempt) -> str:
    """Shown values are rounded, so the order of a sum does not split a group."""
    return blake2b(repr((attempt.index, list(map(show, attempt.answers)))).encode(), digest_size=8).hexdigest()
