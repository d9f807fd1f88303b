"""A CSV file in the results folder, with a record of what learn put in it, from which a person's edits can be told."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import LearnError
from grader.storage import write_atomically

Row = dict[str, str]  # cells by the name of their column

_RECORDS = ".tables"


class Table(Struct, frozen=True):
    """Rows have keys and columns have names that last from run to run, whatever the file shows."""

    labels: Row  # the header
    rows: dict[str, Row]  # as learn works them out
    identifying: tuple[str, ...] = ()  # the columns that say whose a row is, the surest first
    called: str = ""  # the column by which a message names a row
    typed: dict[str, Row] = {}  # the cells that a person has set
    typed_labels: Row = {}
    earlier: list[dict[str, Row]] = []  # for each version before this, newest first, the cells that were otherwise
    digest: str = ""  # of the file as it was written, unless it had rows that a person added


def last_written(path: Path) -> Table:
    """Empty if there is no record. It also settles what a killed `write_table` left behind."""
    record, next_record, draft = _places(path)
    if draft.exists():
        next_record.unlink(missing_ok=True)
        draft.unlink()
    elif next_record.exists():
        next_record.replace(record)
    if not record.exists():
        return Table({}, {})
    try:
        return msgspec.json.decode(record.read_bytes(), type=Table)
    except ValueError as error:
        raise LearnError(
            f"{record} is damaged ({error}). Remove it. Each cell of {path.name} that differs from the new results "
            "then counts as typed by hand."
        ) from error


class _Typed(Struct):
    """A record without its rows, which take far longer to read."""

    labels: Row
    typed: dict[str, Row] = {}
    typed_labels: Row = {}
    digest: str = ""


def if_untouched(path: Path) -> Table | None:
    """The record without its rows, if the file is exactly as it was written. It changes nothing."""
    with suppress(FileNotFoundError, ValueError):
        record = msgspec.json.decode(_places(path)[0].read_bytes(), type=_Typed)
        if record.digest == sha256(path.read_bytes()).hexdigest():
            return Table(record.labels, {}, typed=record.typed, typed_labels=record.typed_labels)
    return None


def write_table(path: Path, content: bytes, table: Table) -> None:
    """A file beside the wrong record would look edited, so the draft's presence tells which record is the file's."""
    record, next_record, draft = _places(path)
    write_atomically(draft, content, durable=True)
    write_atomically(next_record, msgspec.json.encode(table), durable=True)
    draft.replace(path)
    next_record.replace(record)


def record_table(path: Path, table: Table) -> None:
    """Note what learn wrote to a file that is already there."""
    write_atomically(_places(path)[0], msgspec.json.encode(table), durable=True)


def _places(path: Path) -> tuple[Path, Path, Path]:
    folder = path.parent / _RECORDS
    return folder / f"{path.stem}.json", folder / f"{path.stem}.next.json", folder / f"{path.stem}.draft"
