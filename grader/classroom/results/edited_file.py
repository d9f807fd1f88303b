"""Carrying what a person typed into one of our CSV files over to its next version."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from checks.text import visible
from grader.classroom.results.table import Row, Table, last_written, write_table
from grader.classroom.spreadsheet import Sheet, csv_bytes, folded, is_unchanged, meaning, number_in, read_sheet
from grader.errors import LearnError

_ADVICE = "Mend the file, or move it away to start it afresh. Nothing has been overwritten."
_VERSIONS_KEPT = 5
_SCORES = "score", "grade"  # the columns in which a person might well type an old value


class EditedFile:
    """A CSV file as it is now, set against what learn last wrote there and what it would write now."""

    def __init__(self, path: Path, fresh: Table) -> None:
        self.path, self.fresh, self.before = path, fresh, last_written(path)
        for key, row in fresh.rows.items():
            if self.before.rows.get(key) == row:
                self.before.rows[key] = row  # Most rows have not changed, and one copy of each saves memory.
        sheet = read_again(path, self.before.labels, fresh.labels)
        self.titles = sheet.titles
        self.labels = dict(zip(self._column_names(sheet), sheet.header, strict=True))
        rows = {line: dict(zip(self.labels, sheet.rows.pop(line), strict=True)) for line in list(sheet.rows)}
        keys = owners(rows, self.before, fresh)
        self.present = set(keys.values())
        self._undo_an_older_copy({key: rows[line] for line, key in keys.items()})
        self.typed = {key: cells for line, key in keys.items() if (cells := self._typed_cells(key, rows[line]))}
        # A row added above the students, such as Canvas's Points Possible, has to stay there.
        first = min(keys, default=0)
        self.added_above = [row for line, row in rows.items() if line < first]
        self.added_below = [row for line, row in rows.items() if line > first and line not in keys]

    def write(self) -> list[str]:
        """Write the fresh rows with the edits on top. Returns a line for each edit that was kept."""
        fresh = self.fresh
        gone = {key: self.before.rows[key] for key in self.typed if key not in fresh.rows and key in self.before.rows}
        table = replace(fresh, rows=fresh.rows | gone, typed=self.typed, typed_labels=self._typed_labels())
        labels = self._next_labels(table)

        def lines() -> Iterator[list[str]]:
            yield from self.titles
            yield list(labels.values())
            yield from (_cells(row, labels) for row in self.added_above)
            yield from (_cells(row | self.typed.get(key, {}), labels) for key, row in table.rows.items())
            yield from (_cells(row, labels) for row in self.added_below)

        content = csv_bytes(lines())
        digest = "" if self.added_above or self.added_below else sha256(content).hexdigest()
        write_table(self.path, content, replace(table, earlier=self._earlier_versions(table), digest=digest))
        return list(self._describe(table, labels))

    def _earlier_versions(self, table: Table) -> list[dict[str, Row]]:
        before = self.before.rows
        changed = {key for key, row in table.rows.items() if before.get(key, row) != row}
        versions: list[dict[str, Row]] = []
        for differences in {}, *self.before.earlier:
            version = {}
            for key in sorted((changed | differences.keys()) & table.rows.keys()):
                old, new = before.get(key, {}) | differences.get(key, {}), table.rows[key]
                if cells := {name: cell for name, cell in old.items() if new.get(name, cell) != cell}:
                    version[key] = cells
            if version and version not in versions:
                versions.append(version)
        return versions[:_VERSIONS_KEPT]

    def _undo_an_older_copy(self, rows: dict[str, Row]) -> None:
        """A spreadsheet that was open during a run saves the cells from before it, which nobody typed."""
        old = max((self._cells_from(version, rows) for version in self.before.earlier), key=len, default=[])
        if old and all(name in _SCORES for _, name in old):
            names = ", ".join(self.before.rows[key].get(self.fresh.called, key) for key, _ in old[:5])
            raise LearnError(
                f"{self.path} has scores from an earlier run, for {names}{' and others' if old[5:] else ''}. Were they "
                "typed back, or saved from a window that was left open? If you want them, give them as `score` in "
                "adjustments.csv. Either way, delete those rows, which come back. Nothing has been overwritten."
            )
        for key, name in old:
            rows[key][name] = self.before.rows[key][name]

    def _cells_from(self, version: dict[str, Row], rows: dict[str, Row]) -> list[tuple[str, str]]:
        """The keys and names of the cells that are as they were then. None, if any cell shows the file to be newer."""
        found = []
        for key, cells in version.items():
            for name in cells.keys() & rows.get(key, {}).keys() - self.before.typed.get(key, {}).keys():
                if is_unchanged(rows[key][name], self.before.rows[key][name]):
                    if not is_unchanged(cells[name], self.before.rows[key][name]):
                        return []
                elif is_unchanged(rows[key][name], cells[name]):
                    found.append((key, name))
        return found

    def _column_names(self, sheet: Sheet) -> list[str]:
        """Our name for each of the file's columns. One that a person added gets a name of its own."""
        names: list[str] = []
        for label in sheet.header:
            candidates = (
                name
                for labels in (self.before.typed_labels, self.before.labels, self.fresh.labels)
                for name, ours in labels.items()
                if folded(ours) == folded(label) and name not in names
            )
            names.append(next(candidates, ""))
        ours = list(self.before.labels)
        for place, name in enumerate(names):
            if not name:
                # A column of ours under a new label stands where it stood, counting from the left or from the right.
                places = [at for at in (place, place + len(ours) - len(names)) if 0 <= at < len(ours)]
                lost = (ours[at] for at in places if ours[at] not in names)
                names[place] = next((old for old in lost if self._holds(sheet, place, old)), f"added {place}")
        return names

    def _holds(self, sheet: Sheet, place: int, name: str) -> bool:
        """Whether at least half of a column of the file has values that we wrote in the named one."""
        written = {meaning(row.get(name, "")) for row in self.before.rows.values()}
        return 2 * sum(meaning(cells[place]) in written for cells in sheet.rows.values()) >= len(sheet.rows)

    def _typed_cells(self, key: str, row: Row) -> Row:
        before, typed_before = self.before.rows.get(key, {}), self.before.typed.get(key, {})
        typed = {}
        for name, cell in row.items():
            if name in typed_before and is_unchanged(cell, typed_before[name]):
                # It stays theirs even if learn has come to agree, and keeps the spelling that they gave it.
                typed[name] = typed_before[name] if name in before else cell
            elif name in before:
                if not is_unchanged(cell, before[name]):
                    typed[name] = _with_decimal_point(cell)
            elif cell.strip() and not is_unchanged(cell, self.fresh.rows.get(key, {}).get(name, "")):
                typed[name] = _with_decimal_point(cell) if name in self.fresh.labels else cell
        return typed

    def _typed_labels(self) -> Row:
        """A new label stands until learn has a new one of its own for that column."""
        return {
            name: label
            for name, label in self.labels.items()
            if (ours := self.before.labels.get(name)) and ours == self.fresh.labels.get(name)
            if folded(label) != folded(ours)
        }

    def _next_labels(self, table: Table) -> Row:
        """The file's columns in its own order, with any of ours that it lacks after their left neighbour."""
        in_use = {name for row in (*self.typed.values(), *self.added_above, *self.added_below) for name in row}
        names = [n for n in self.labels if n in table.labels or n in in_use or n not in self.before.labels]
        place = 0
        for name in table.labels:
            if name not in names:
                names.insert(place, name)
            place = names.index(name) + 1
        labels = self.labels | table.labels | table.typed_labels
        return {name: labels[name] for name in names}

    def _describe(self, table: Table, labels: Row) -> Iterator[str]:
        for key, cells in self.typed.items():
            row = table.rows.get(key, {})
            for name, cell in cells.items():
                if name in table.labels:
                    instead = _brief(row.get(name, ""))
                    yield f"{row.get(table.called, key)} {labels[name]} {_brief(cell)} (otherwise {instead})"
        yield from (f"the label {label}" for label in table.typed_labels.values())
        for name, label in labels.items():
            if name not in table.labels and (label or any(name in cells for cells in self.typed.values())):
                yield f"the column {label or 'with no label'}"
        for row in (*self.added_above, *self.added_below):
            yield f"the row {next(cell for cell in row.values() if cell.strip())}"


def read_again(path: Path, *headers: Row) -> Sheet:
    """A file of ours with one of these headers, or an empty sheet if it is not there."""
    if not path.exists() or not path.stat().st_size:
        return Sheet([], [], {})
    labels = {folded(label) for header in headers for label in header.values()} - {""}
    return read_sheet(path, lambda row: len(labels.intersection(map(folded, row))) > 1, _ADVICE)


def owners(rows: dict[int, Row], before: Table, fresh: Table) -> dict[int, str]:
    """The key of each row of a file, by line. Rows may have been sorted, and any one cell may have been changed."""
    columns = fresh.identifying
    keys: dict[int, str] = {}
    written = before.rows | {key: before.rows.get(key, {}) | cells for key, cells in before.typed.items()}
    new = {key: row for key, row in fresh.rows.items() if key not in written}
    for ours in written, new:
        for compared in columns, *((column,) for column in columns):
            claimed = set(keys.values())
            waiting = {line: _identity(row, compared) for line, row in rows.items() if line not in keys}
            free = {key: _identity(row, compared) for key, row in ours.items() if waiting and key not in claimed}
            counts = Counter(free.values())
            by_identity = {who: key for key, who in free.items() if counts[who] == 1 and set(who) != {""}}
            for line, who in waiting.items():
                # A row that a person added is a new student's only if nothing in it speaks for a namesake.
                if who in by_identity and (ours is written or _agree(rows[line], ours[by_identity[who]], columns)):
                    keys[line] = by_identity.pop(who)
    return keys


def _identity(row: Row, columns: tuple[str, ...]) -> tuple[str | float, ...]:
    return tuple(meaning(row.get(column, "")) for column in columns)


def _agree(row: Row, ours: Row, columns: tuple[str, ...]) -> bool:
    """Whether the cells that both rows have are the same. The last column is the name, which has many spellings."""
    return all(is_unchanged(row[name], ours[name]) for name in columns[:-1] if row.get(name) and ours.get(name))


def _brief(cell: str) -> str:
    return visible(cell, 60) or "blank"


def _cells(row: Row, labels: Row) -> list[str]:
    return [row.get(name, "") for name in labels]


def _with_decimal_point(cell: str) -> str:
    return cell if number_in(cell) is None else cell.strip().replace(",", ".")
