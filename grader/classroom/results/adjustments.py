"""adjustments.csv: what a person has decided. It is theirs, so it is only ever read."""

from collections.abc import Sequence
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from checks.kinds.manual import ADJUSTMENT_COLUMNS
from checks.text import visible
from grader.classroom.deadline import Deadline, read_time
from grader.classroom.names import Directory
from grader.classroom.results import folder
from grader.classroom.results.result import ManualPart
from grader.classroom.spreadsheet import Sheet, csv_bytes, filled, folded, meaning, number_in, read_sheet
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


def adjustments_path(out: Path) -> Path:
    """In any letter case, so that a folder gives the same grades on every system."""
    paths = sorted(path for path in out.glob("*") if path.name.lower() == folder.ADJUSTMENTS)
    if len(paths) > 1:
        raise LearnError(f"{out} has both {paths[0].name} and {paths[1].name}. Keep one. {_ADVICE}")
    return paths[0] if paths else out / folder.ADJUSTMENTS


def read_adjustments(
    path: Path, students: Sequence[Student], manual: Sequence[ManualPart], deadline: Deadline | None = None
) -> dict[str, Adjustment]:
    """By the student's key. Raises LearnError, with the row, for anything that cannot be carried out as it stands."""
    if not path.exists() or not path.stat().st_size:
        return {}
    sheet = read_sheet(path, _is_header, f"Its first column is `student`. {_ADVICE}")
    parts = {part.name: part for part in manual}
    columns = _columns(path, sheet, [*ADJUSTMENT_COLUMNS, *parts])
    place = list(map(folded, sheet.header)).index("student")
    above = [cell for cells in sheet.titles if filled(cells) > 1 for cell in cells[place : place + 1]]
    asked = [cells[columns.index("student")] for cells in sheet.rows.values()] if "student" in columns else []
    directory, found = Directory[Student](only_for=[*above, *asked]), dict[str, Adjustment]()
    for student in students:
        directory.add(student.key, student, {student.name, student.shown_name}, student.ids)
    if stray := next((text for text in above if directory.with_id(text) or directory.named(text)), None):
        raise LearnError(f"{path}: The row for {visible(stray, 80)} is above the header. Move it below. {_ADVICE}")
    for line, cells in sheet.rows.items():
        row = {name: cell.strip() for name, cell in zip(columns, cells, strict=True) if name and cell.strip()}
        try:
            if row:
                for student in _submissions_of(row.pop("student", ""), directory, students):
                    _add(row, found.setdefault(student.key, Adjustment()), parts, deadline)
        except ValueError as error:
            raise LearnError(f"{path}:{line}: {error} {_ADVICE}") from error
    return found


def _is_header(row: list[str]) -> bool:
    return "student" in map(folded, row) and (filled(row) > 1 or len(row) == 1)


def _columns(path: Path, sheet: Sheet, known: list[str]) -> list[str]:
    """The name of each, or nothing for notes and empty ones. A misspelt label must not quietly drop points."""
    names = [_column(label, known) for label in sheet.header]
    columns = []
    for place, (label, name) in enumerate(zip(sheet.header, names, strict=True)):
        is_used = any(row[place].strip() for row in sheet.rows.values())
        if is_used and not name and folded(label) not in _OWN_NOTES:
            listed = ", ".join(f"`{name}`" for name in (*known, "notes"))
            raise LearnError(f"{path}: The column `{visible(label, 60)}` is not known. Use {listed}. {_ADVICE}")
        if is_used and name and names.count(name) > 1:
            raise LearnError(f"{path}: Two columns are both `{name}`. Keep one, or mend a label. {_ADVICE}")
        columns.append(name if is_used else "")
    return columns


def _column(label: str, known: list[str]) -> str:
    """A spreadsheet may have saved the label 2.10 as 2,1, which will do unless there is a 2.1 too."""
    fitting = [name for name in known if folded(name) == folded(label)]
    fitting = fitting or [name for name in known if meaning(folded(name)) == meaning(folded(label))]
    return fitting[0] if len(fitting) == 1 else ""


def _submissions_of(text: str, directory: Directory[Student], students: Sequence[Student]) -> list[Student]:
    """More than one where the roster shows that they are the same person's."""
    if not text:
        raise ValueError("This row names no student.")
    fitting = list({one.key: one for one in (*directory.with_id(text), *directory.named(text))}.values())
    if len({one.person or one for one in fitting}) == 1:
        return fitting
    if fitting:
        listed = ", ".join(f"{one.shown_name} ({one.id or one.email or one.layout})" for one in fitting[:5])
        raise ValueError(f"{visible(text, 80)} could be any of {listed}. Give an id or an email instead.")
    close = get_close_matches(text, [student.shown_name for student in students], 1)
    raise ValueError(f"{visible(text, 80)} is nobody in this class.{f' Did you mean {close[0]}?' if close else ''}")


def _add(row: dict[str, str], adjustment: Adjustment, parts: dict[str, ManualPart], deadline: Deadline | None) -> None:
    for column, cell in row.items():
        if column == "comment":
            adjustment.comments.append(cell.replace("\r\n", "\n"))
        elif column == "due":
            try:
                due = read_time(cell)[0]
            except ValueError as error:
                raise ValueError(f"`due` is {cell[:60]!r}, and {error}. Write it as 2027-01-15 23:59.") from error
            if deadline and deadline.days_late(deadline.due, due):
                raise ValueError(f"`due` is {cell}, before the class's deadline of {deadline.due:%Y-%m-%d %H:%M}.")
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
