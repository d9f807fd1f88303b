"""moodle.csv: the instructor's worksheet with the grades and the feedback filled in."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.lms.moodle.comments import as_comment, is_replaceable
from grader.classroom.lms.moodle.participants import Participants, match_participants, name_column, with_outsiders
from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.results.result import StudentResult
from grader.classroom.results.table import Table, last_written
from grader.classroom.spreadsheet import Sheet, inert, number_in
from grader.errors import LearnError

GRADE = "grade"
Given = dict[str, list[float]]  # by participant id, the grades from learn that Moodle may now hold


class FilledWorksheet(Struct, frozen=True):
    table: Table
    given: Given
    notes: dict[str, list[str]]
    mistakable: set[str]  # the keys of the teams whose number is also the id of someone who may not be in them


def fill(path: Path, sheet: Worksheet | None, results: Sequence[StudentResult], given: Given) -> FilledWorksheet | None:
    """The file at `path` as it should now be. Rows from earlier worksheets are brought up to date, too."""
    before, again = last_written(path), None
    if before.rows and not (sheet and before.rows.keys() <= sheet.rows.keys()):
        rows = ([row.get(name, "") for name in before.labels] for row in before.rows.values())
        with suppress(LearnError):  # Worksheets with different columns may not make one together.
            earlier = Worksheet(path, Sheet([], list(before.labels.values()), dict(enumerate(rows, 2))))
            again = _fill(earlier, results, before, given, is_from_moodle=False)
    if not sheet:
        return again
    if not again:
        return _fill(sheet, results, before, given, is_from_moodle=True)
    filled = _fill(sheet, results, again.table, again.given, is_from_moodle=True)
    return replace(filled, mistakable=filled.mistakable | again.mistakable)


def _fill(
    sheet: Worksheet, results: Sequence[StudentResult], before: Table, given_before: Given, *, is_from_moodle: bool
) -> FilledWorksheet:
    """A grade that is already in the sheet stays, unless learn itself gave it in an earlier run."""
    students = [result.student for result in results]
    participants = with_outsiders(sheet, students, match_participants(sheet, students))
    table, given = worksheet_table(sheet), dict(given_before)
    kept, replaced = [], []
    for result in results:
        for id in participants.get(result.student.key, ()):
            row = table.rows[id]
            cell, name = row[GRADE].strip(), row[table.called]
            present = number_in(cell)
            if result.is_absent or (grade := result.scaled(sheet.maximum[id])) is None:
                if not is_from_moodle and present in given.get(id, ()):
                    row[GRADE] = ""
                continue
            if cell in ("", "-"):
                given[id] = sorted({*given.get(id, ()), grade})
            elif present is not None and present in given.get(id, ()):
                # Only a sheet from Moodle shows which of learn's grades it holds.
                given[id] = sorted({present, grade} if is_from_moodle else {*given[id], grade})
                if present != grade:
                    replaced.append(f"{name} {cell} (now {grade:.2f})")
            else:
                given.pop(id, None)
                if present != grade:
                    kept.append(f"{name} {cell} (learn gives {grade:.2f})")
                continue
            row[GRADE] = f"{grade:.2f}"
    expected = [result.student for result in results if not result.is_absent]
    notes = {
        "Not in the worksheet": [student.name for student in expected if student.key not in participants],
        "Not filled in, as two submissions or two groups fit the name": [
            student.name for student in expected if participants.get(student.key) == []
        ],
        "Kept the grade that the worksheet already had": kept,
        "Replaced a grade that an earlier run gave": replaced,
    }
    notes |= _fill_comments(sheet, table, results, participants)
    numbered = (student for student in students if student.layout == "Moodle")
    mistakable = {s.key for s in numbered if s.id in sheet.rows and s.id not in participants.get(s.key, [s.id])}
    return FilledWorksheet(_with_earlier_parts(table, before), given, notes, mistakable)


def _fill_comments(
    sheet: Worksheet, table: Table, results: Sequence[StudentResult], participants: Participants
) -> dict[str, list[str]]:
    """Work with no score gets its feedback too, which says why. Returns notes for the summary."""
    if sheet.comments_column is None:
        return {"Found no column for feedback comments in": [sheet.path.name]}
    column, kept = list(table.labels)[sheet.comments_column], []
    for result in results:
        for id in participants.get(result.student.key, ()):
            row = table.rows[id]
            if not is_replaceable(row[column]):
                kept += [] if result.is_absent else [row[table.called]]
            elif result.feedback is not None:
                row[column] = "" if result.is_absent else as_comment(result.feedback)
    return {"Kept the comment that the worksheet already had": kept}


def worksheet_table(sheet: Worksheet) -> Table:
    names, uses = [], Counter[str]()
    for label in sheet.labels:
        uses[label] += 1
        names.append(f"{label} {uses[label]}")
    names[sheet.identifier_column], names[sheet.grade_column] = "identifier", GRADE
    # Moodle imports the comments, which are the instructor's own, so they alone get no apostrophe.
    comments = sheet.comments_column
    rows = {
        id: {names[column]: cell if column == comments else inert(cell) for column, cell in enumerate(cells)}
        for id, cells in sheet.rows.items()
    }
    labels = dict(zip(names, sheet.header, strict=True))
    return Table(labels, rows, identifying=("identifier",), called=names[name_column(sheet)])


def _with_earlier_parts(table: Table, before: Table) -> Table:
    """A later worksheet may list only some of the class, or have fewer columns."""
    lacking = {name: label for name, label in before.labels.items() if name not in table.labels}
    rows = {id: before.rows.get(id, {}) | table.rows.get(id, {}) for id in before.rows | table.rows}
    return replace(table, labels=table.labels | lacking, rows=rows)
