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


def canvas_cell(result: StudentResult, points: float | None) -> str:
    return points_cell(result.score if points is None else result.scaled(points))


def canvas_table(results: Sequence[StudentResult], assignment: str, points: float | None) -> Table:
    """Canvas takes a blank as an order to erase a grade, so the absent and those without a score are left out."""
    best: dict[str, StudentResult] = {}  # Of one person's two, the higher counts, as in the gradebook.
    for result in results:
        if result.score is not None and not result.is_absent and (id := canvas_id(result.student)):
            best[id] = max(best.get(id, result), result, key=lambda own: own.score or 0)
    rows = {
        id: {"student": inert(r.student.shown_name), "id": inert(id), "section": "", "score": canvas_cell(r, points)}
        for id, r in best.items()
    }
    labels = {"student": "Student", "id": "ID", "section": "Section", "score": assignment}
    return Table(labels, rows, identifying=("id", "student"), called="student")
