"""One step's part of the solution, with nothing of a later step's."""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from checks.cells import MARK
from checks.source import defined_names
from grader.aids.blanks import with_blanks
from grader.aids.solution_parts import SolutionPart, lines_of, parts_of, replaced, steps_reaching
from grader.judge.reference import Reference
from grader.sandbox.sandbox import Sandbox

SolutionLine = tuple[bytes, bool]  # its text, and whether it is for the student to write in this step

_COMMENT = re.compile(rb"\s*#[^'\"]*$")
_parts: WeakKeyDictionary[Reference, list[SolutionPart]] = WeakKeyDictionary()


def step_solution(reference: Reference, step: int, sandbox: Sandbox) -> str:
    """Source text. Empty in a students' edition, and for a step that has no code."""
    return _text(reference, step, sandbox, has_blanks=False)


def blanked(reference: Reference, step: int, sandbox: Sandbox) -> str:
    """The same, with `____` for the telling parts of the lines that the student has to write in this step."""
    return _text(reference, step, sandbox, has_blanks=True)


def _text(reference: Reference, step: int, sandbox: Sandbox, *, has_blanks: bool) -> str:
    lesson, blocks = reference.lesson, list[bytes]()
    if not lesson.solution or step not in lesson.step_of:
        return ""
    if reference not in _parts:
        _parts[reference] = parts_of(reference, sandbox)
    chosen = _parts_for(reference, step)
    for file, source in lesson.solution.items():
        if own := [part for part in chosen if part.file == file]:
            lines = list(_excerpt(source.splitlines(), own, step, lesson.starter[file].splitlines()))
            heading = [f"# {lesson.stored_name(file)}".encode()] * (len(lesson.solution) > 1)
            blocks.append(b"\n".join([*heading, _joined(lines, has_blanks=has_blanks)]))
    return b"\n\n".join(blocks).decode(errors="replace")


def _parts_for(reference: Reference, step: int) -> list[SolutionPart]:
    parts = _parts[reference]
    if own := [part for part in parts if step in (part.step, *(piece.step for piece in part.pieces))]:
        return own
    # The step only asks more of what is already written, so it gets the latest of that.
    earlier = [part for part in parts if part.step < step and step in steps_reaching(reference, part)]
    return [part for part in earlier if part.step == max(one.step for one in earlier)]


def _joined(lines: list[SolutionLine], *, has_blanks: bool) -> bytes:
    source = b"\n".join(text for text, _ in lines).removeprefix(BOM_UTF8)
    if not has_blanks:
        return source
    new = {number for number, (_, is_new) in enumerate(lines, 1) if is_new}
    # A comment may well say what the blanks leave out.
    numbered = enumerate(with_blanks(source, new).split(b"\n"), 1)
    return b"\n".join(_COMMENT.sub(b"", text) if number in new else text for number, text in numbered)


def _excerpt(lines: list[bytes], parts: list[SolutionPart], step: int, starter: list[bytes]) -> Iterator[SolutionLine]:
    end, within = 0, None
    for part in parts:
        own = lines_of(part.node)
        if own.start <= end:  # It shares its line with the one before.
            continue
        first = own.start
        while _is_comment(lines, first - 1) and lines[first - 2] in starter:
            first -= 1
        if end and first > end + 1:
            yield b"", False
        if part.within and part.within is not within:
            yield from ((lines[n - 1], False) for n in range(lines_of(part.within).start, part.within.lineno + 1))
        given = {starter[number - 1].strip() for number in (lines_of(part.before) if part.before else ())}
        added = {number for piece in part.pieces if piece.step == step for number in lines_of(piece.node)} or own
        kept = _as_of(step, part, {number: lines[number - 1] for number in range(first, own.stop)}, lines)
        yield from ((text, number in added and text.strip() not in given) for number, text in sorted(kept.items()))
        end, within = own[-1], part.within


def _as_of(step: int, part: SolutionPart, kept: dict[int, bytes], lines: list[bytes]) -> dict[int, bytes]:
    """The part without what later steps add to it."""
    for piece in part.pieces:
        own = lines_of(piece.node)
        if piece.step <= step or own.start not in kept:
            continue
        first, margin = own.start, lines[own.start - 1][: piece.node.col_offset]
        while _is_comment(lines, first - 1):
            first -= 1
        kept = {number: line for number, line in kept.items() if not first <= number < own.stop}
        if piece.passes_on and isinstance(piece.node, ast.Assign):
            (name,) = defined_names(piece.node.targets[0])
            word = re.compile(rb"(?<![\w.])%s\b" % re.escape(name.encode()))
            kept = {n: word.sub(piece.passes_on.encode(), line) if n > first else line for n, line in kept.items()}
        elif piece.is_whole_block:
            kept[first] = margin + b"pass"
        elif piece.other_clauses:
            kept[first] = replaced(lines, piece.node, piece.other_clauses)
    return kept


def _is_comment(lines: list[bytes], number: int) -> bool:
    return number > 0 and lines[number - 1].lstrip().startswith(b"#") and not lines[number - 1].startswith(MARK)
