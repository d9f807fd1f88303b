"""grades.csv."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.classroom.results.result import SET_BY_HAND, StudentResult
from grader.classroom.results.table import Row, Table
from grader.classroom.results.wording import with_typed_total
from grader.classroom.spreadsheet import inert, number_in
from grader.classroom.student import Person
from grader.judge.report import tidy

_LATE = {None: "", True: "yes", False: "no"}


def grades_table(results: Sequence[StudentResult], lesson_steps: Iterable[int]) -> Table:
    # A student who was graded on an earlier version of the lesson may have other steps.
    steps = sorted({step for result in results for step in result.step_points}.union(lesson_steps))
    step_columns = {step: f"step_{step}" for step in steps}
    names = ["student", "id", "email", "score", "max_score", "status", *step_columns.values()]
    names += ["late", "diagnosis", "feedback"]
    rows = {result.student.key: _row(result, step_columns) for result in results}
    return Table({name: name for name in names}, rows, identifying=("feedback", "id", "student"), called="student")


def with_typed_score(result: StudentResult, typed: Row) -> StudentResult:
    """The result with the score that a person gave it. One that is blank or not a number is no score."""
    if "score" not in typed:
        return result
    remarks = tuple(dict.fromkeys((*result.remarks, SET_BY_HAND)))
    if (score := number_in(typed["score"])) is None:
        return replace(
            result,
            score=None,
            diagnosis=f"The score in grades.csv is {typed['score']!r}, not a number.",
            remarks=remarks,
        )
    feedback = result.feedback and with_typed_total(result.feedback, tidy(score), result.max_score)
    return replace(result, score=tidy(score), feedback=feedback, needs=(), remarks=remarks)


def points_cell(points: float | None) -> str:
    return "" if points is None else str(tidy(points))


def _row(result: StudentResult, step_columns: dict[int, str]) -> Row:
    student = result.student
    person = student.person or Person("")
    return {
        "student": inert(student.shown_name),
        "id": inert(person.id or student.id),
        "email": inert(student.email or person.email),
        "score": points_cell(result.score),
        "max_score": points_cell(result.max_score),
        "status": result.status,
        **{column: points_cell(result.step_points.get(step)) for step, column in step_columns.items()},
        "late": _LATE[student.late],
        "diagnosis": inert(result.diagnosis),
        "feedback": inert(result.feedback_file),
    }
