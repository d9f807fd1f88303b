"""Bringing a results folder of format 1 up to format 2.

Format 1 kept no record of the class, nor of what it wrote to the CSV files. Its report.html holds both as data, and
nobody edits that, so the records are made from it. No file that a person reads is changed here.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.lms.canvas.gradebook import canvas_table, has_canvas_id
from grader.classroom.lms.moodle.download import moodle_student
from grader.classroom.lms.moodle.grades import GRADE, Given, worksheet_table
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.results import folder
from grader.classroom.results.edited_file import owners, read_again
from grader.classroom.results.feedback import feedback_path
from grader.classroom.results.grades import grades_table
from grader.classroom.results.record import ClassRecord, save_record
from grader.classroom.results.result import NamedMistake, Origin, StudentResult
from grader.classroom.results.table import record_table
from grader.classroom.spreadsheet import folded, number_in
from grader.classroom.student import Student
from grader.judge.report import tidy

_PAGE_DATA = re.compile(rb'<script id="data" type="application/json">(.*?)</script>', re.DOTALL)
_CHECK_LINE = re.compile(r"^Step (\d+)  ([a-z ]{11})  (\d+(?:\.\d+)?) of ", re.MULTILINE)


class _Shown(Struct):
    title: str
    step: int
    hidden: bool
    example: str
    code: str
    members: list[int]


class _Mistakes(Struct):
    shown: list[_Shown]


class _Page(Struct):
    run: folder.Run
    most: float
    explained: _Mistakes
    unexplained: _Mistakes
    students: list[tuple[str, str, float | None, str, bool | None, str, str]]


def upgrade(out: Path, students: Sequence[Student], canvas_points: float | None) -> None:
    """`students` are those of the source now being graded. The class's record is saved last, so a kill does no harm."""
    if (out / folder.CLASS).exists() or not (page := _read_page(out / folder.REPORT)):
        return
    results = _identified(out, _results(out, page), students)
    record_table(out / folder.GRADES, grades_table(results, ()))
    record = ClassRecord(results=results)
    if (out / folder.CANVAS).exists():
        assignment, points = _canvas_settings(out / folder.CANVAS, results, canvas_points)
        record_table(out / folder.CANVAS, canvas_table(results, assignment, points))
        record = replace(record, canvas_assignment=assignment, canvas_points=points)
    if (out / folder.MOODLE).exists():
        record = replace(record, moodle_grades=_record_moodle(out / folder.MOODLE, results))
    save_record(out, replace(record, results=_without_misread_names(results, students)))


def _read_page(path: Path) -> _Page | None:
    """Without it, rows of the CSV files that differ from the new results are kept as if a person had typed them."""
    with suppress(FileNotFoundError, ValueError):
        if match := _PAGE_DATA.search(path.read_bytes()):
            return msgspec.json.decode(match[1], type=_Page)
    return None


def _results(out: Path, page: _Page) -> list[StudentResult]:
    mistakes: dict[int, NamedMistake] = {}
    for is_explained, listed in (True, page.explained), (False, page.unexplained):
        for number, shown in enumerate(listed.shown):
            kind = shown.title if is_explained else f"format 1: {number}"
            mistake = NamedMistake(kind, shown.title, is_explained, shown.step, shown.hidden, shown.example, shown.code)
            mistakes |= dict.fromkeys(shown.members, mistake)
    results = []
    for position, (name, id, score, status, late, diagnosis, file) in enumerate(page.students):
        points, passed = _steps(feedback_path(out / folder.FEEDBACK, file))
        result = StudentResult(
            student=Student("plain", file, name, id, late=late),
            origin=Origin("their download", page.run.seed, ""),
            status=status,
            score=score,
            max_score=page.most,
            step_points=points,
            passed_steps=passed,
            diagnosis=diagnosis,
            mistake=mistakes.get(position),
            feedback_file=file,
        )
        results.append(result)
    return results


def _steps(feedback: Path) -> tuple[dict[int, float], tuple[int, ...]]:
    """The points for each step, and the steps that passed, as the student was told."""
    text = feedback.read_text("utf-8", "replace") if feedback.is_file() else ""
    points: dict[int, float] = {}
    failed = set()
    for step, status, score in _CHECK_LINE.findall(text):
        points[int(step)] = tidy(points.get(int(step), 0) + float(score))
        if status.strip() != "passed":
            failed.add(int(step))
    return points, tuple(step for step in points if step not in failed)


def _identified(out: Path, results: list[StudentResult], students: Sequence[Student]) -> list[StudentResult]:
    """The results, with the emails from grades.csv and the keys that intake gives the same students."""
    table = grades_table(results, ())
    sheet = read_again(out / folder.GRADES, table.labels)
    rows = {line: dict(zip(sheet.header, cells, strict=True)) for line, cells in sheet.rows.items()}
    emails = {key: rows[line].get("email", "") for line, key in owners(rows, table, table).items()}
    namesakes: dict[tuple[str, str], list[Student]] = {}
    for student in students:
        namesakes.setdefault((student.name, student.id), []).append(student)
    identified, taken = [], set()
    for result in results:
        old = replace(result.student, email=emails.get(result.student.key, ""))
        same = [new for new in namesakes.get((old.name, old.id), ()) if new.email in ("", old.email)]
        student = replace(old, layout=same[0].layout, handle=same[0].handle) if len(same) == 1 else _guessed(old)
        if student.key in taken:
            student = old
        taken.add(student.key)
        identified.append(replace(result, student=student))
    return identified


def _guessed(student: Student) -> Student:
    """Format 1 did not record the layout. Only Canvas gave lateness, and only Gradescope gave emails."""
    if student.late is not None:
        return replace(student, layout="Canvas", handle=student.id or student.name)
    if student.email:
        return replace(student, layout="Gradescope", handle=student.email)
    if student.id:
        return moodle_student(student.name, student.id)
    return replace(student, handle=student.name)


def _without_misread_names(results: list[StudentResult], students: Sequence[Student]) -> list[StudentResult]:
    """Drop the students whom format 1 made out of a name that it misread, now that the name is read rightly.

    It took team_1_501_9001_work.py for the work of Canvas user 1, and Moodle's default group for a plain folder.
    """
    on_canvas = {student.name for student in students if has_canvas_id(student)}
    on_moodle = {student.name for student in students if student.layout == "Moodle"}
    keys = {student.key for student in students}

    def is_misread(old: Student) -> bool:
        group, moodle_mark, _ = old.name.partition("_assignsubmission_")
        return f"{old.name}_{old.id}" in on_canvas or (bool(moodle_mark) and group in on_moodle)

    return [result for result in results if result.student.key in keys or not is_misread(result.student)]


def _canvas_settings(path: Path, results: list[StudentResult], points_now: float | None) -> tuple[str, float | None]:
    """The assignment's label, and the scale that explains most of the file's scores."""
    sheet = read_again(path, canvas_table([], "", None).labels)
    labels = list(map(folded, sheet.header))
    if "id" not in labels or "section" not in labels[:-1]:
        return "", points_now
    id_column, score_column = labels.index("id"), labels.index("section") + 1
    cells = {row[id_column].strip(): number_in(row[score_column]) for row in sheet.rows.values()}
    scored = [(result, cell) for result in results if result.score and (cell := cells.get(result.student.id))]
    estimates = Counter(tidy(round(cell / (r.score or 1) * r.max_score, 1)) for r, cell in scored)

    def explained(points: float | None) -> int:
        return sum(cell == (result.score if points is None else result.scaled(points)) for result, cell in scored)

    # One score that fits a scale may as well have been typed by hand.
    likely = [points for points, _ in estimates.most_common(5) if explained(points) > 1]
    return sheet.header[score_column], max([points_now, None, *likely], key=explained)


def _record_moodle(path: Path, results: list[StudentResult]) -> Given:
    """Record the sheet with the grades that format 1 gave, by id alone, and return those grades."""
    sheet = Worksheet(path)
    table = worksheet_table(sheet)
    by_id = {result.student.id: result for result in results}
    # Moodle fills its own columns in every row. The comments, which come last, may have been typed since.
    open_columns = {name for row in table.rows.values() for name, cell in row.items() if not cell.strip()}
    open_columns.add(list(table.labels)[-1])
    given: Given = {}
    for id, row in table.rows.items():
        grade = by_id[id].scaled(sheet.maximum[id]) if id in by_id else None
        for name in open_columns:
            del row[name]
        if grade is not None:
            row[GRADE], given[id] = f"{grade:.2f}", [grade]
        else:
            row.pop(GRADE, None)
    record_table(path, table)
    return given
