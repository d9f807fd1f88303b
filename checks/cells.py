"""A notebook as a script in which comments mark the cells.

The script is always valid Python, so whatever reads source can read it: a cell that does not parse is commented out.
"""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

MARK = b"# %% learn: "
HEADER = MARK + b"notebook\n"
_MARKER = re.compile(r"# %% learn: (cell|line) (\d{1,9})(, commented out)?")
_COMMENT = "#| "


class Cell(Struct, frozen=True):
    unit: Literal["cell", "line"]  # a part of a notebook that was exported as .py is known by its line there
    number: int
    lines: tuple[str, ...]
    is_broken: bool = False
    start: int = 0  # its first line in the script


def is_notebook(source: bytes | str) -> bool:
    return isinstance(source, bytes) and source.startswith(HEADER)


def join(cells: list[Cell]) -> bytes:
    lines = []
    for cell in cells:
        marker = f"# %% learn: {cell.unit} {cell.number}"
        if cell.is_broken:
            lines += [f"{marker}, commented out", *(_COMMENT + line for line in cell.lines)]
        else:
            lines += [marker, *(f" {line}" if _MARKER.fullmatch(line) else line for line in cell.lines)]
    return HEADER + "\n".join([*lines, ""]).encode(errors="replace")


@lru_cache(maxsize=8)
def split(script: bytes) -> list[Cell]:
    """Empty for a script that is not a notebook."""
    if not is_notebook(script):
        return []
    lines = script.decode(errors="replace").removesuffix("\n").split("\n")
    markers = [(position, found) for position, line in enumerate(lines) if (found := _MARKER.fullmatch(line))]
    cells = []
    for (position, marker), (end, _) in zip(markers, [*markers[1:], (len(lines), None)], strict=False):
        own, is_broken = lines[position + 1 : end], bool(marker[3])
        if is_broken:
            own = [line.removeprefix(_COMMENT) for line in own]
        unit: Literal["cell", "line"] = "cell" if marker[1] == "cell" else "line"
        cells.append(Cell(unit, int(marker[2]), tuple(own), is_broken, position + 2))
    return cells


def cell_at(script: bytes, line: int) -> Cell | None:
    return next((cell for cell in reversed(split(script)) if cell.start <= line), None)


def has_broken_cell(script: bytes) -> bool:
    return any(cell.is_broken for cell in split(script))
