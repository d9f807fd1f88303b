"""adjustments.csv: what a person has decided. It is theirs, so it is only ever read."""

from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from checks.kinds.manual import ADJUSTMENT_COLUMNS
from checks.text import visible
from grader.classroom.deadline import read_time
from grader.classroom.names import Directory
from grader.classroom.results.result import ManualPart
from grader.classroom.spreadsheet import csv_bytes, filled, meaning, number_in, read_sheet
from grader.classroom.student import Student
from grader.errors import LearnError

Decided = TypeVar("Decided", float, datetime)

_ADVICE = "Nothing has been changed."
_OWN_NOTES = ("note", "notes", "reason")  # columns that are the instructor's alone


class Adjustment(Struct):
    """All the rows about one student."""

    score: float | None = None
    extra: float = 0
    due: datetime | None = None
    comments: list[str] = []
    marks: dict[str, float] = {}


def blank_sheet(manual: Sequence[ManualPart]) -> bytes:
    return csv_bytes([[*ADJUSTMENT_COLUMNS, *(part.name for part in manual)]])


def read_adjustments(path: Path, students: Sequence[Student], manual: Sequence[ManualPart]) -> dict[str, Adjustment]:
    """By the student's key. Raises LearnError, with the row, for anything that cannot be carried out as it stands."""
    if not path.exists() or not path.stat().st_size:
        return {}
    sheet = read_sheet(path, _is_header, f"Its first column is `student`. {_ADVICE}")
    parts = {part.name: part for part in manual}
    used = [any(row[place].strip() for row in sheet.rows.values()) for place in range(len(sheet.header))]
    columns = [
        _column(path, label, [*ADJUSTMENT_COLUMNS, *parts]) if is_used else ""
        for label, is_used in zip(sheet.header, used, strict=True)
    ]
    if twice := next((name for name in columns if name and columns.count(name) > 1), None):
        raise LearnError(f"{path}: Two columns are both `{twice}`. Keep one. {_ADVICE}")
    directory, found = _directory(students), dict[str, Adjustment]()
    for line, cells in sheet.rows.items():
        row = {name: cell.strip() for name, cell in zip(columns, cells, strict=True) if name and cell.strip()}
        try:
            if row:
                student = _student(row.pop("student", ""), directory, students)
                _add(row, found.setdefault(student.key, Adjustment()), parts)
        except ValueError as error:
            raise LearnError(f"{path}:{line}: {error} {_ADVICE}") from error
    return found


def _is_header(row: list[str]) -> bool:
    return "student" in map(_folded, row) and (filled(row) > 1 or len(row) == 1)


def _folded(label: str) -> str:
    return str(meaning(label)).casefold()


def _column(path: Path, label: str, known: list[str]) -> str:
    """A misspelt label must not quietly drop someone's points."""
    name = next((name for name in known if _folded(name) == _folded(label)), "")
    if not name and _folded(label) not in _OWN_NOTES:
        listed = ", ".join(f"`{name}`" for name in (*known, "notes"))
        raise LearnError(f"{path}: The column `{visible(label, 60)}` is not known. Use {listed}. {_ADVICE}")
    return name


def _directory(students: Sequence[Student]) -> Directory[Student]:
    directory = Directory[Student]()
    for student in students:
        person = student.person
        ids = (student.id, student.email, *((person.id, person.email, *person.aliases) if person else ()))
        directory.add(student.key, student, (student.name, student.shown_name), ids)
    return directory


def _student(text: str, directory: Directory[Student], students: Sequence[Student]) -> Student:
    if not text:
        raise ValueError("This row names no student.")
    named = directory.named(text)
    fitting = list({one.key: one for one in (*directory.with_id(text), *named)}.values())
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        listed = ", ".join(f"{one.shown_name} ({one.id or one.email or one.layout})" for one in fitting[:5])
        raise ValueError(f"{visible(text, 80)} could be any of {listed}. Give an id or an email instead.")
    close = get_close_matches(text, [student.shown_name for student in students], 1)
    raise ValueError(f"{visible(text, 80)} is nobody in this class.{f' Did you mean {close[0]}?' if close else ''}")


def _add(row: dict[str, str], adjustment: Adjustment, parts: dict[str, ManualPart]) -> None:
    for column, cell in row.items():
        if column == "comment":
            adjustment.comments.append(cell.replace("\r\n", "\n"))
        elif column == "due":
            try:
                due = read_time(cell)[0]
            except ValueError as error:
                raise ValueError(f"`due` is {cell[:60]!r}, and {error}. Write it as 2027-01-15 23:59.") from error
            adjustment.due = _only(column, adjustment.due, due)
        elif (number := number_in(cell.removeprefix("'"))) is None:
            raise ValueError(f"`{column}` is {cell[:60]!r}, which is not a number.")
        elif column == "extra":
            adjustment.extra += number
        elif number < 0 or (column in parts and number > parts[column].points):
            limit = f"from 0 to {parts[column].points:g}" if column in parts else "0 or more"
            raise ValueError(f"`{column}` is {cell}, and it has to be {limit}. `extra` adds or takes away any points.")
        elif column == "score":
            adjustment.score = _only(column, adjustment.score, number)
        else:
            adjustment.marks[column] = _only(column, adjustment.marks.get(column), number)


def _only(column: str, earlier: Decided | None, later: Decided) -> Decided:
    if earlier not in (None, later):
        raise ValueError(f"An earlier row gives this student another `{column}`. Keep one.")
    return later
