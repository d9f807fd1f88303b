"""canvas.csv, the file that Canvas's gradebook imports."""

from collections.abc import Sequence

from grader.classroom.results.grades import points_cell
from grader.classroom.results.result import StudentResult
from grader.classroom.results.table import Table
from grader.classroom.spreadsheet import inert
from grader.classroom.student import Student


def canvas_id(student: Student) -> str:
    """From Canvas's download, or from a roster that Canvas exported."""
    if student.layout == "Canvas" and student.id:
        return student.id
    return student.person.canvas_id if student.person else ""


def has_canvas_id(student: Student) -> bool:
    return bool(canvas_id(student))


def canvas_table(results: Sequence[StudentResult], assignment: str, points: float | None) -> Table:
    """Canvas takes a blank as an order to erase a grade, so students without a score are left out."""
    rows = {}
    for result in results:
        student = result.student
        if result.score is not None and (id := canvas_id(student)):
            score = points_cell(result.score if points is None else result.scaled(points))
            rows[id] = {"student": inert(student.shown_name), "id": inert(id), "section": "", "score": score}
    labels = {"student": "Student", "id": "ID", "section": "Section", "score": assignment}
    return Table(labels, rows, identifying=("id", "student"), called="student")
