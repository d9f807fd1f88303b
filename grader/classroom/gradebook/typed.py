"""What a person has typed into a CSV file of a results folder, found without changing the folder."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.results.edited_file import EditedFile, read_again
from grader.classroom.results.table import Row, Table, if_untouched, last_written, record_table
from grader.classroom.spreadsheet import csv_bytes
from grader.errors import LearnError

Fresh = Callable[[set[str]], Table]  # what learn would write now, without the rows that have these keys


class Typed(Struct, frozen=True):
    labels: Row
    cells: dict[str, Row]  # by the key of their row
    added_rows: list[Row]


def read_typed(path: Path, fresh: Fresh) -> Typed:
    """It reads a copy, since `last_written` tidies up after a killed run, and would do so under a live one."""
    if record := if_untouched(path):
        return Typed(record.labels | record.typed_labels, record.typed, [])
    with TemporaryDirectory() as scratch:
        for original in path, *path.parent.glob(f".tables/{path.stem}.*"):
            if original.exists():
                copy = scratch / original.relative_to(path.parent)
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(original, copy)
        try:
            return _typed(Path(scratch, path.name), fresh)
        except LearnError as error:
            raise LearnError(str(error).replace(scratch, str(path.parent))) from error


def _typed(path: Path, fresh: Fresh) -> Typed:
    before = last_written(path)
    labels = before.labels | before.typed_labels
    if not path.exists():
        return Typed(before.labels, {}, [])
    untouched = _take_out_untouched(path, before, labels) if before.labels else set()
    file = EditedFile(path, fresh(untouched))
    return Typed(labels | file.labels, file.typed, [*file.added_above, *file.added_below])


def _take_out_untouched(copy: Path, before: Table, labels: Row) -> set[str]:
    """Leave only the changed rows in the copy and its record, since matching a row is slow. Returns the other keys."""
    sheet, width = read_again(copy, before.labels, labels), len(labels)
    if sheet.header[:width] != list(labels.values()):
        return set()
    keys = {tuple(row.values()): key for key, row in before.rows.items() if key not in before.typed}
    owners = {line: key for line, cells in sheet.rows.items() if (key := keys.pop(tuple(cells[:width]), None))}
    untouched = set(owners.values())
    copy.write_bytes(csv_bytes([sheet.header, *(cells for line, cells in sheet.rows.items() if line not in owners)]))
    rows = {key: row for key, row in before.rows.items() if key not in untouched}
    record_table(copy, replace(before, rows=rows, earlier=list(filter(untouched.isdisjoint, before.earlier))))
    return untouched
