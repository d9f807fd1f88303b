"""What runs inside Gradescope: `python -m grader.classroom.lms.gradescope.autograder ROOT [--prove]`."""

import os
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import Literal

import msgspec

from checks.text import visible
from grader.classroom.examiner import instructors_lesson, start_examiner
from grader.classroom.intake.listing import list_folder
from grader.classroom.intake.unpacking import unpack
from grader.classroom.place import NOBODY
from grader.classroom.results.wording import GRADER_FAILED, NO_SCORE, advice
from grader.course.found import Unusable
from grader.errors import LearnError
from grader.grading import nothing_to_grade
from grader.judge.report import CheckResult, Report
from grader.storage import write_atomically

SETTINGS = "learn-autograder.json"

# The default formats would render a student's output as HTML.
_DISPLAY = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "visibility": "visible",
    "stdout_visibility": "hidden",
}


class Settings(msgspec.Struct):
    format: Literal[1]
    lesson: str
    seed: int


def not_graded() -> dict[str, object]:
    """Stands as results.json until a verdict replaces it. It has no score, so that a fault is never a zero."""
    return _without_score(GRADER_FAILED, "grader_error")


def _without_score(text: str, status: str) -> dict[str, object]:
    test = {"name": "Not graded", "status": "failed", "output": text}
    return _DISPLAY | {"output": text, "tests": [test], "extra_data": {"format": 1, "status": status}}


def main(root: Path, *, prove_only: bool) -> None:
    started = time.monotonic()
    source, handed_in, results = root / "source", root / "submission", root / "results"
    settings = msgspec.json.decode((source / SETTINGS).read_bytes(), type=Settings)
    lesson = instructors_lesson(source / "course" / settings.lesson)
    user = NOBODY if sys.platform != "win32" and os.geteuid() == 0 else None
    if prove_only and user is not None:
        _prove_python_is_open_to(user)
    refusal = _uncontained if user is None else None
    examiner = start_examiner(lesson, settings.seed, [source, handed_in, results], user=user, refusal=refusal)
    gaps = examiner.gaps
    print(f"Seed {settings.seed}. Missing from full containment: {'; '.join(gaps) or 'nothing'}.")
    if prove_only:
        return
    try:
        report = examiner.grade(unpack(lesson, list_folder(handed_in)))
    except Unusable as problem:
        if problem.kind != "missing":
            _write(results, _without_score(f"Not graded: {visible(str(problem))} This is not a zero.", problem.kind))
            return
        report = nothing_to_grade(lesson, str(problem))
    if report.feedback:
        print(advice(report.feedback))  # Only staff see this, so it may tell of a hidden check.
    if report.score is None and (shown := report.for_student().feedback):
        _write(results, _without_score(f"{NO_SCORE}\n\n{advice(shown)}", "stopped"))
        return
    record = {"format": 1, "status": "graded", "contained": not gaps, "gaps": gaps, "user": user}
    content = results_of(report) | {
        "execution_time": round(time.monotonic() - started),
        "extra_data": record,
    }
    _write(results, content)


def _prove_python_is_open_to(user: int) -> None:
    """The solution's passing does not show this, as it may need only modules that were loaded by root."""
    module = Path(sysconfig.get_path("stdlib"), "csv.py")
    if subprocess.run(["test", "-r", module], user=user, group=user, extra_groups=[]).returncode:
        raise LearnError(
            f"Student code runs as the user nobody, who cannot read Python's standard library in {module.parent}. "
            "Open that folder and those above it to all users, or install Python in another place, such as /opt."
        )


def _write(results: Path, content: dict[str, object]) -> None:
    write_atomically(results / "results.json", msgspec.json.encode(content))


def _uncontained(gaps: str) -> str:
    return f"Student code cannot be contained ({gaps}), nor be run as another user."


def results_of(full_report: Report) -> dict[str, object]:
    """Students can resubmit, so not even whether a hidden check passes shows before grades are published."""
    report = full_report.for_student()
    if report.feedback and not report.feedback.hidden:
        output = advice(report.feedback)
    elif any(check.hidden for check in report.checks):
        output = "Your code passes every check that you can see. Hidden checks count too, and show with your grade."
    else:
        output = "All checks pass."
    tests = [_test(number, check) for number, check in enumerate(report.checks, 1)]
    return _DISPLAY | {"score": report.score, "output": output, "tests": tests}


def _test(number: int, check: CheckResult) -> dict[str, object]:
    return {
        "name": check.title,
        "number": f"{check.step}.{number}",
        "score": check.score,
        "max_score": check.max_score,
        "status": "passed" if check.status == "passed" else "failed",
        "output": check.message,
        "visibility": "after_published" if check.hidden else "visible",
    }


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), prove_only="--prove" in sys.argv[2:])
    except LearnError as error:
        sys.exit(f"learn: {error}")
