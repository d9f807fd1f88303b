"""Bringing a new starter's cells into a student's notebook, and changing no line that they wrote."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from grader.student.merge import Merged, merge

_Cell = dict[str, Any]  # as Jupyter stores it
_LEAST_LIKENESS = 0.5


def merge_notebook(own: bytes, new: bytes, old: bytes | None) -> Merged | None:
    """None when one is not a notebook. Without the old starter, every cell that the student's lacks counts as new."""
    try:
        notebook, given = _read(own), _read(new)["cells"]
        mine = notebook["cells"]
        before = _read(old)["cells"] if old else [given[number] for number in _twins(given, mine)]
        added, renewed = _merge_cells(mine, given, before)
        return Merged(f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode(), added, renewed)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _merge_cells(mine: list[_Cell], given: list[_Cell], before: list[_Cell]) -> tuple[list[str], list[str]]:
    """Changes `mine`. Returns what is added and what is renewed."""
    was = _twins(given, before)
    became = {number: mine[position] for number, position in _twins(before, mine).items()}
    kept = {number: became[was[number]] for number in was if was[number] in became}  # The rest were deleted.
    added, renewed = list[str](), list[str]()
    for number, cell in enumerate(given):
        if number not in was:
            # As late as it can go, since it may build on cells that the student has rewritten beyond recognition.
            place = next((_position(kept[later], mine) for later in kept if later > number), len(mine))
            mine.insert(place, _without_a_taken_id(cell, mine))
            added.append(f"cell {place + 1}")
        elif (own := kept.get(number)) and (old := _text(before[was[number]])) != _text(cell):
            if _text(own) == old:
                own["source"] = cell["source"]
                renewed.append(f"cell {_position(own, mine) + 1}")
            elif cell["cell_type"] == "code" and (merged := merge(*map(str.encode, (_text(own), _text(cell), old)))):
                own["source"] = merged.content.decode().splitlines(keepends=True)
                added += merged.added
                renewed += merged.renewed
    return added, renewed


def _position(cell: _Cell, cells: list[_Cell]) -> int:
    return next(position for position, other in enumerate(cells) if other is cell)


def _twins(cells: list[_Cell], others: list[_Cell]) -> dict[int, int]:
    """For each cell's position, that of the same cell among the others: by its text, its id and its likeness."""
    twins: dict[int, int] = {}
    for _, number, other in sorted(_likenesses(cells, others), key=lambda found: (-found[0], abs(found[1] - found[2]))):
        if number not in twins and other not in twins.values():
            twins[number] = other
    return dict(sorted(twins.items()))


def _likenesses(cells: list[_Cell], others: list[_Cell]) -> Iterator[tuple[float, int, int]]:
    for number, cell in enumerate(cells):
        for position, other in enumerate(others):
            if cell["cell_type"] == other["cell_type"]:
                lines, other_lines = _text(cell).split("\n"), _text(other).split("\n")
                likeness = SequenceMatcher(None, lines, other_lines).ratio()
                likeness += 1 if lines[0] == other_lines[0] else 0
                likeness += 1 if cell.get("id") and cell["id"] == other.get("id") else 0
                likeness += 2 if lines == other_lines else 0
                if likeness >= _LEAST_LIKENESS:
                    yield likeness, number, position


def _without_a_taken_id(cell: _Cell, cells: list[_Cell]) -> _Cell:
    taken = {other.get("id") for other in cells}
    while "id" in cell and cell["id"] in taken:
        cell = cell | {"id": f"{cell['id']}-new"}
    return cell


def _text(cell: _Cell) -> str:
    return "".join(cell.get("source", ""))


def _read(content: bytes) -> Any:
    return json.loads(content.decode("utf-8-sig"))
