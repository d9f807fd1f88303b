"""canvas.csv, the file that Canvas's gradebook imports."""

from collections.abc import Sequence

from grader.classroom.results.grades import points_cell
from grader.classroom.results.result import StudentResult
from grader.classroom.results.table import Table
from grader.classroom.spreadsheet import inert
from grader.classroom.student import Student


def has_canvas_id(student: Student) -> bool:
    return student.layout == "Canvas" and bool(student.id)


def canvas_table(results: Sequence[StudentResult], assignment: str, points: float | None) -> Table:
    """Canvas takes a blank as an order to erase a grade, so students without a score are left out."""
    rows = {}
    for result in results:
        student = result.student
        if result.score is not None and has_canvas_id(student):
            score = points_cell(result.score if points is None else result.scaled(points))
            rows[student.id] = {"student": inert(student.name), "id": student.id, "section": "", "score": score}
    labels = {"student": "Student", "id": "ID", "section": "Section", "score": assignment}
    return Table(labels, rows, identifying=("id", "student"), called="student")
