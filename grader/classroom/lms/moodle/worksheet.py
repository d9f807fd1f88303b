"""Reading the grading worksheet that the instructor downloaded from Moodle."""

import re
from pathlib import Path

from grader.classroom.spreadsheet import Sheet, filled, folded, read_sheet
from grader.errors import LearnError

_FEWEST_COLUMNS, _USUAL_COLUMNS = 4, 6
_IDENTIFIER = re.compile(r"\s*[^\d\s][^\d]*(\d+)\s*")
_NUMBER = re.compile(r"\d+([.,](\d{1,2}|\d{4,}))?")  # Three decimals could as well be thousands.
_TIME = re.compile(r"-|(?=.*\d[:.h]\d\d)[^<>\n]{8,80}")  # in any language, or a dash for none
_EMAIL = re.compile(r"[\w.+'-]+@[\w.-]+")
_AGAIN = "Download the grading worksheet from the assignment again."


def _header_likeness(row: list[str]) -> int:
    """In any language, labels have no digits. The count has a cap, so that no comment full of commas outdoes them."""
    labels = filled([cell for cell in row if not re.search(r"\d", cell)])
    return min(labels, _USUAL_COLUMNS) if filled(row) >= _FEWEST_COLUMNS else 0


class Worksheet:
    """Labels are translated, so where they are not English the columns are known by their place and content."""

    def __init__(self, path: Path, sheet: Sheet | None = None) -> None:
        sheet = sheet or read_sheet(path, _header_likeness, _AGAIN)
        if not sheet.rows:
            raise LearnError(f"{path} has no header with participants below it. {_AGAIN}")
        self.path, self.header = path, sheet.header
        self.labels = list(map(folded, self.header))
        self.identifier_column = self.column("identifier") or 0
        self.grade_column, maximum_column = self._grade_columns(list(sheet.rows.values()))
        self.rows: dict[str, list[str]] = {}  # by participant id
        self.maximum: dict[str, float] = {}
        for line, row in sheet.rows.items():
            id = self._id(line, row[self.identifier_column])
            if id in self.rows:
                raise LearnError(f"{path}:{line}: Participant {id} is listed a second time. {_AGAIN}")
            self.rows[id], self.maximum[id] = row, self._maximum(line, row[maximum_column])
        self.submitted_column, self.comments_column = self._later_columns(maximum_column)

    def column(self, english_label: str) -> int | None:
        return self.labels.index(english_label) if english_label in self.labels else None

    def email(self, id: str) -> str:
        """Empty where the site hides them. In a translated sheet it is known by its form."""
        row, column = self.rows[id], self.column("email address")
        cells = row[: self.grade_column] if column is None else [row[column]]
        return next(filter(_EMAIL.fullmatch, map(str.strip, cells)), "")

    def _id(self, line: int, cell: str) -> str:
        if match := _IDENTIFIER.fullmatch(cell):
            return match[1]
        raise LearnError(f"{self.path}:{line}: {cell!r} is not an identifier such as 'Participant 123'. {_AGAIN}")

    def _grade_columns(self, rows: list[list[str]]) -> tuple[int, int]:
        """The grade stands just before the maximum, which is the same number in every row."""
        if "grade" in self.labels and "maximum grade" in self.labels:
            return self.labels.index("grade"), self.labels.index("maximum grade")
        columns = [{cell.strip() for cell in column} for column in zip(*rows, strict=True)]
        for maximum in reversed(range(2, len(columns))):
            is_constant = len(columns[maximum]) == 1 and all(map(_NUMBER.fullmatch, columns[maximum]))
            holds_grades = all(map(_NUMBER.fullmatch, columns[maximum - 1] - {""}))
            if is_constant and holds_grades and ("grade" not in self.labels or self.labels[maximum - 1] == "grade"):
                return maximum - 1, maximum
        raise LearnError(
            f"{self.path} has no grade column followed by a maximum grade. The assignment must be graded in points, "
            "not on a scale, and the columns must be in Moodle's order."
        )

    def _later_columns(self, maximum: int) -> tuple[int | None, int | None]:
        """After the maximum come the time of the submission, that of the grade, and straight after it the comments."""
        submitted, comments = self.column("last modified (submission)"), self.column("feedback comments")
        if submitted is not None or comments is not None or "last modified (grade)" in self.labels:
            return submitted, comments
        last = len(self.labels) - 1
        times = [
            column
            for column in range(maximum + 1, last + 1)
            if all(_TIME.fullmatch(row[column].strip()) for row in self.rows.values())
        ]
        return times[0] if len(times) == 2 else None, last if times[-1:] == [last - 1] else None

    def _maximum(self, line: int, cell: str) -> float:
        if _NUMBER.fullmatch(cell.strip()) and (number := float(cell.replace(",", "."))):
            return number
        raise LearnError(f"{self.path}:{line}: The maximum grade is {cell!r}. Write it like 100 or 12.5.")
