"""report.html. The page draws itself from data, and only ever sets text, so no name or output can become markup."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean, median

import msgspec

from grader.classroom.results.folder import Run
from grader.classroom.results.mistakes import CommonMistake
from grader.classroom.results.result import StudentResult, max_score
from grader.course.model import Lesson
from grader.judge.report import tidy

_MOST_MISTAKES = 50  # of each kind
_MOST_BARS = 20


def report_page(
    lesson: Lesson,
    run: Run,
    results: Sequence[StudentResult],
    mistakes: Sequence[CommonMistake],
    remarks: Mapping[str, Sequence[str]],
) -> bytes:
    """`remarks` are shown beside a student's status, and are keyed by the student's key."""
    scores = [tidy(result.score) for result in results if result.score is not None]
    data = {
        "title": f"{lesson.id}: {lesson.spec.title}",
        "run": run,
        "most": max_score(lesson),
        "mean": tidy(round(fmean(scores), 2)) if scores else None,
        "median": tidy(median(scores)) if scores else None,
        "scores": _distribution(scores, max_score(lesson)),
        "steps": _pass_counts(lesson, results),
        "explained": _listed([common for common in mistakes if common.mistake.is_explained]),
        "unexplained": _listed([common for common in mistakes if not common.mistake.is_explained]),
        "students": [_student(result, remarks.get(result.student.key, ())) for result in results],
    }
    template = Path(__file__).with_name("report.html").read_bytes()
    return template.replace(b"@DATA@", msgspec.json.encode(data).replace(b"<", rb"\u003c"))


def _student(result: StudentResult, remarks: Sequence[str]) -> tuple[object, ...]:
    student = result.student
    if student.late:
        remarks = ["late", *remarks]
    return student.name, student.id, result.score, result.status, remarks, result.diagnosis, result.feedback_file


def _distribution(scores: list[float], most: float) -> list[tuple[str, int]]:
    """A bar per point where the points are few and whole, and otherwise per tenth, with full marks apart."""
    scores = [min(max(score, 0), most) for score in scores]  # A score that was typed in may lie outside.
    if most <= _MOST_BARS and all(isinstance(score, int) for score in [*scores, most]):
        counts = Counter(scores)
        return [(str(score), counts[score]) for score in range(int(most) + 1)]
    tenths = Counter(int(10 * score / most + 1e-9) for score in scores)
    return [(f"{10 * n} to {10 * n + 9}%" if n < 10 else "100%", tenths[n]) for n in range(11)]


def _pass_counts(lesson: Lesson, results: Sequence[StudentResult]) -> list[tuple[str, int]]:
    passes = Counter(step for result in results for step in result.passed_steps)
    return [(f"{step}. {lesson.spec.steps[step - 1].title}", passes[step]) for step in sorted(set(lesson.step_of))]


def _listed(mistakes: list[CommonMistake]) -> dict[str, object]:
    shown = [
        msgspec.structs.asdict(common.mistake) | {"members": common.members} for common in mistakes[:_MOST_MISTAKES]
    ]
    return {"shown": shown, "rest": [member for common in mistakes[_MOST_MISTAKES:] for member in common.members]}
