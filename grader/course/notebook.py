"""A Jupyter notebook, or a .py file exported from one, as a script with its cells marked."""

import ast
import re
from functools import lru_cache
from importlib.util import decode_source
from typing import Literal

import msgspec
from msgspec import Struct

from checks.cells import Cell, join
from checks.source import parse

# These run the rest of their cell as ordinary Python. Left in place, that would be hidden inside a string.
_AROUND_PYTHON = re.compile(r"\A(\s*)%%(time|capture|prun)\b(.*)")
_EXPORTED_CELL = re.compile(r"# In\[[ \d*]*\]:")
# IPython reads the whole cell again for each line that it transforms, up to 500 times.
_MOST_TRANSFORMING = 1_000_000


class _StoredCell(Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(Struct):
    cells: list[_StoredCell]


def code_cells(data: bytes) -> dict[int, str]:
    """By their number among all the cells. Raises ValueError when the data is not a notebook."""
    return {number: "".join(cell.source) for number, cell in enumerate(_cells(data), 1) if cell.cell_type == "code"}


def text_cells(data: bytes) -> list[str]:
    return ["".join(cell.source).strip() for cell in _cells(data) if cell.cell_type != "code"]


def _cells(data: bytes) -> list[_StoredCell]:
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(str(error)) from error


def from_cells(cells: dict[int, str]) -> bytes:
    return join([_cell("cell", number, text) for number, text in cells.items()])


def from_export(source: bytes) -> bytes:
    """Jupyter marks the cells that it exports. Where nothing does, each top-level statement stands for one."""
    try:
        lines = decode_source(source).split("\n")
    except (SyntaxError, UnicodeError, LookupError):
        return source
    starts = [number for number, line in enumerate(lines, 1) if _EXPORTED_CELL.fullmatch(line.strip())]
    if not starts:
        whole = _cell("line", 1, "\n".join(lines))
        if whole.is_broken:
            return join([whole])
        lines = list(whole.lines)
        statements = ast.parse("\n".join(lines)).body
        starts = [
            before.end_lineno + 1
            for before, node in zip(statements, statements[1:], strict=False)
            if before.end_lineno and before.end_lineno < node.lineno
        ]
    bounds = sorted({1, *starts, len(lines) + 1})
    return join(
        [
            _cell("line", start, "\n".join(lines[start - 1 : end - 1]))
            for start, end in zip(bounds, bounds[1:], strict=False)
        ]
    )


@lru_cache(maxsize=64)  # Most of a class's cells are as they were handed out.
def _cell(unit: Literal["cell", "line"], number: int, text: str) -> Cell:
    text = _AROUND_PYTHON.sub(_in_place, re.sub(r"\r\n?", "\n", text))
    lines = text.split("\n")
    if parse(text):
        return Cell(unit, number, tuple(lines))
    python = _transformed(lines)
    return Cell(unit, number, tuple(python), is_broken=parse("\n".join(python)) is None)


def _in_place(magic: re.Match[str]) -> str:
    return f"{magic[1]}get_ipython().capture({magic[3]!r})" if magic[2] == "capture" else magic[1]


def _transformed(lines: list[str]) -> list[str]:
    """IPython's own translation of magics and shell lines, with every other line where it was."""
    text = "\n".join(lines)
    if len(text) * min(sum(bool(re.search(r"[%!?]|^\s*[,;/]", line)) for line in lines), 500) > _MOST_TRANSFORMING:
        return lines
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        translated = TransformerManager().transform_cell(text).removesuffix("\n").split("\n")  # type: ignore[no-untyped-call]
    except Exception:  # It lets through whatever the tokenizer raises on a broken cell.
        return lines
    aligned = [""] * next((number for number, line in enumerate(lines) if line.strip()), 0)
    for line in translated:
        aligned.append(line)
        # A magic that was continued with backslashes has become one line.
        while "get_ipython()." in line and len(aligned) < len(lines) and lines[len(aligned) - 1].endswith("\\"):
            aligned.append("")
    return aligned
