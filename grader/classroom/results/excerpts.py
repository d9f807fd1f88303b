"""A student's graded files as the report shows them: numbered as the student sees them, and of a bounded size."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from checks import cells
from checks.text import visible
from grader.classroom.results.feedback import feedback_path
from grader.classroom.results.result import StudentResult

_MOST_CODE = 60_000  # characters for one student
_LONGEST_LINE = 500
_CONTEXT = 6  # lines on each side of a faulty one


class Block(Struct, frozen=True):
    """Lines of one file, or of one cell of a notebook."""

    title: str
    first: int  # the number of the first line
    lines: list[str]
    fault: int | None  # the number of the faulty line


def student_code(code: Path, result: StudentResult, editable: Collection[str]) -> tuple[list[Block], bool]:
    """Also says whether any lines were left out. The faulty one never is."""
    # Anything else in the folder is the instructor's.
    files = {name: path for name, path in _files(code, result).items() if name.endswith(".py") or name in editable}
    faulty = result.place and result.place[0]
    shown, room, is_cut = [], _MOST_CODE, False
    for name in sorted(files, key=lambda name: (name != faulty, name not in editable, name)):
        if room <= 0:
            is_cut = True
            break
        for block in _blocks(name, files[name], result.place):
            count = 0
            while count < len(block.lines) and room > 0:
                room -= len(block.lines[count]) + 1
                count += 1
            is_cut |= count < len(block.lines)
            if block.fault and block.fault >= block.first + count:
                count = min(count, _near_fault(block).first - block.first)
                shown += [replace(block, lines=block.lines[:count], fault=None), _near_fault(block)]
            else:
                shown.append(replace(block, lines=block.lines[:count]))
    return [block for block in shown if block.lines], is_cut


def around_fault(code: Path, result: StudentResult) -> Block | None:
    if not result.place or not (path := _files(code, result).get(result.place[0])):
        return None
    return next((_near_fault(block) for block in _blocks(result.place[0], path, result.place) if block.fault), None)


def _near_fault(block: Block) -> Block:
    position = (block.fault or block.first) - block.first
    start = max(position - _CONTEXT, 0)
    return replace(block, first=block.first + start, lines=block.lines[start : position + _CONTEXT + 1])


def _files(code: Path, result: StudentResult) -> dict[str, Path]:
    if not result.code_folder:
        return {}
    folder = feedback_path(code, result.code_folder)
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return {
        os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace"): path
        for path in paths
        if path.is_file() and not path.is_symlink()
    }


def _blocks(name: str, path: Path, place: tuple[str, int] | None) -> Iterator[Block]:
    source = path.read_bytes()
    faulty = place[1] if place and place[0] == name else 0
    whole = cells.Cell("line", 1, tuple(_text(source).removesuffix("\n").split("\n")), start=1)
    for cell in cells.split(source) or [whole]:
        title, first = (f"{name}, cell {cell.number}", 1) if cell.unit == "cell" else (name, cell.number)
        lines = [visible(line.expandtabs(4), _LONGEST_LINE) for line in cell.lines]
        position = faulty - cell.start
        yield Block(visible(title), first, lines, first + position if 0 <= position < len(lines) else None)


def _text(source: bytes) -> str:
    """With the encoding and the line breaks that Python sees, so that line numbers agree."""
    with suppress(SyntaxError, ValueError, LookupError):
        return decode_source(source)
    return b"\n".join(source.splitlines()).decode("utf-8-sig", "replace")
