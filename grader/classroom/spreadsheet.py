"""CSV files, as learn writes them and as a spreadsheet saves them again."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

from msgspec import Struct

from grader.errors import LearnError
from grader.limits import MB

_MOST_BYTES = 50 * MB
_MOST_TITLE_LINES = 20
# Where the list separator is a semicolon, a spreadsheet starts a new cell at one, whatever the quotes.
_FORMULA_START = re.compile(r"""(^|[;\n])(?=[\s"]*[=+\-@])""")
_FORMULA_GUARD = re.compile(r"""(^|[;\n])'(?=[\s"]*[=+\-@])""")
_NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)")
_SHORTENED_NUMBER = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]{2}")


class Sheet(Struct, frozen=True):
    titles: list[list[str]]  # the rows above the header
    header: list[str]
    rows: dict[int, list[str]]  # by line, each as long as the header, and none empty


def read_sheet(path: Path, header_likeness: Callable[[list[str]], int], advice: str) -> Sheet:
    """With commas, semicolons or tabs. `advice` ends the message when the file is refused.

    A title can look like a header, so the row with the greatest likeness is taken. One with 0 never is.
    """
    if path.stat().st_size > _MOST_BYTES:
        raise LearnError(f"{path} is larger than the limit of {_MOST_BYTES // MB} MB. {advice}")
    try:
        text = path.read_bytes().decode("utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise LearnError(f'{path} is not CSV in UTF-8. In the spreadsheet, save it as "CSV UTF-8".') from None
    csv.field_size_limit(_MOST_BYTES)  # A cell may hold a student's whole text.
    delimiter, likeness = _best_header(text, header_likeness)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    sheet = Sheet([], [], {})
    try:
        for row in reader:
            if not filled(row) or (not sheet.header and row[0].startswith("sep=")):
                continue
            if not sheet.header and header_likeness(row) >= likeness:
                sheet.header.extend(row)
            elif not sheet.header:
                sheet.titles.append(row)
            elif filled(row[len(sheet.header) :]):
                raise csv.Error("This row has more cells than the header")
            else:
                sheet.rows[reader.line_num] = (row + [""] * len(sheet.header))[: len(sheet.header)]
    except csv.Error as error:
        raise LearnError(f"{path}:{reader.line_num}: {error}. {advice}") from error
    if not sheet.header:
        raise LearnError(f"{path} has no header that names its columns. {advice}")
    return sheet


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """UTF-8. Excel needs a byte-order mark to see that, once there is anything but ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def folded(label: str) -> str:
    """A column's label, in any case and spacing. The lesson reader holds manual checks to differ in more."""
    return " ".join(label.split()).casefold()


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if text.strip() == "-" or number_in(text) is not None:
        return text
    return _FORMULA_START.sub(r"\1'", text)


def number_in(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(cell.strip().replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def meaning(cell: str) -> str | float:
    """What is left of a cell without the spelling that a spreadsheet changes by itself."""
    number = number_in(cell)
    return " ".join(_FORMULA_GUARD.sub(r"\1", cell).split()) if number is None else number


def is_unchanged(cell: str, written: str) -> bool:
    """Whether a spreadsheet could have made the cell out of what was written, with nobody typing."""
    if cell == written or meaning(cell) == meaning(written):
        return True
    if _SHORTENED_NUMBER.fullmatch(cell) and (number := number_in(written)):  # A long id becomes 1.23457E+11.
        return math.isclose(float(cell.replace(",", ".")), number, rel_tol=0.005)
    return False


def _best_header(text: str, header_likeness: Callable[[list[str]], int]) -> tuple[str, int]:
    """The delimiter that gives the likeliest header, or the first of equals, and that header's likeness."""
    lines = list(io.StringIO(text[:100_000], newline=""))
    candidates = [
        (header_likeness(row), -place, delimiter)
        for delimiter in ",;\t"
        for place, row in enumerate(islice(csv.reader(lines, delimiter=delimiter), _MOST_TITLE_LINES))
    ]
    likeness, _, delimiter = max(candidates, key=lambda candidate: candidate[:2], default=(0, 0, ","))
    return (delimiter, likeness) if likeness else (",", 1)
