"""An nbgrader source notebook. A test cell earns all of its points or none, unless it ends in a number."""

import ast
import math
import re
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec import Struct

from checks.source import tree_of
from grader.author.importing import markers
from grader.author.importing.builder import DraftBuilder
from grader.author.importing.cells import StoredCell, as_python, has_statements
from grader.author.importing.draft import Draft, DraftStep
from grader.errors import LearnError

_AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *(?:HASHED )?AUTOTEST +(.+)")
_HASHED = re.compile(r"(?m)^[ \t]*#+ *HASHED AUTOTEST .*")
_MOST_LEVELS = 10  # of partial credit


class _Purpose(Struct):
    grade_id: str = ""
    grade: bool = False
    solution: bool = False
    task: bool = False
    locked: bool = False
    points: float | None = None


def is_its(cells: list[StoredCell]) -> bool:
    return any(cell.metadata.get("nbgrader") for cell in cells)


def read(path: Path, cells: list[StoredCell]) -> Draft:
    builder, is_step_over = DraftBuilder(path), False
    for number, cell in enumerate(cells, 1):
        place = builder.place(number)
        try:
            purpose = msgspec.convert(cell.metadata.get("nbgrader", {}), _Purpose, strict=False)
        except msgspec.ValidationError as error:
            raise LearnError(f"{place}: nbgrader's metadata is malformed: {error}.") from error
        title, points = purpose.grade_id or f"cell {number}", purpose.points or 0
        is_manual = purpose.task or (purpose.grade and purpose.solution)
        if cell.cell_type == "code":
            is_test = (purpose.grade and not purpose.solution) or (not purpose.solution and _has_tests(cell.text))
            if is_test:
                add_test(builder, title, markers.as_solution(cell.text, place), points, place, may_give_part=True)
            else:
                _add_code(builder, number, cell.text, purpose)
            is_step_over |= is_test
        elif cell.cell_type == "markdown" and (not purpose.solution or "BEGIN SOLUTION" in cell.text):
            if is_step_over:
                builder.draft.steps.append(DraftStep())
            is_step_over = False
            text = markers.without(markers.without(cell.text, "MARK SCHEME", place), "SOLUTION", place)
            # An answer whose markers are written some other way is still there.
            builder.add_text("" if "BEGIN SOLUTION" in text else text)
        if is_manual:
            builder.add_manual_check(title, points)
            if cell.cell_type != "code":
                builder.add_place_to_answer(number, title)
            is_step_over = True
    return builder.finish()


def _has_tests(code: str) -> bool:
    return bool(_AUTOTEST.search(code)) or "BEGIN HIDDEN TESTS" in code


def _add_code(builder: DraftBuilder, number: int, code: str, purpose: _Purpose) -> None:
    place = builder.place(number)
    code = markers.without(markers.without(code, "MARK SCHEME", place), "HIDDEN TESTS", place)
    starter = markers.as_starter(code, markers.NBGRADER_STUB, place)
    if purpose.solution and "BEGIN SOLUTION" not in code:  # Then the whole cell is the answer.
        starter = "\n".join(markers.NBGRADER_STUB)
    builder.add_code(
        number, starter, markers.as_solution(code, place), is_locked=purpose.locked and not purpose.solution
    )


def add_test(
    builder: DraftBuilder, title: str, code: str, points: float, place: str, *, may_give_part: bool = False
) -> None:
    """Students can run the part that is not hidden, but the points are for the whole."""
    if _HASHED.search(code):
        builder.draft.left_out.append(f"The hashing in {title}. Those lines are hidden tests, to keep their answers.")
    whole = _translated(markers.unmarked(code, "HIDDEN TESTS", place))
    shown = _translated(_HASHED.sub("", markers.without(code, "HIDDEN TESTS", place)))
    if not has_statements(whole):
        builder.draft.left_out.append(f"{title}, which is empty or is not valid Python. Points: {points:g}.")
        return
    if shown != whole and has_statements(shown):
        builder.add_check(title, _with_result(shown), 0, hidden=False)
        title += " (hidden)"
    if may_give_part and points and _may_end_in_a_number(whole):
        _add_levels(builder, title, whole, points, hidden=shown != whole)
    else:
        builder.add_check(title, _with_result(whole), points, hidden=shown != whole)
    builder.remember(shown, hidden=False)
    if shown != whole:
        builder.remember(whole, hidden=True)


def _may_end_in_a_number(code: str) -> bool:
    last = tree_of(code).body[-1]
    if not isinstance(last, ast.Expr) or isinstance(last.value, ast.Compare) or code.startswith("autotests = []"):
        return False
    return not (isinstance(last.value, ast.Call) and re.search(r"assert|^print$", ast.unparse(last.value.func)))


def _add_levels(builder: DraftBuilder, title: str, code: str, points: float, *, hidden: bool) -> None:
    """nbgrader takes a number that the cell ends in for its score. Here each level that it reaches is a check."""
    *statements, last = map(ast.unparse, tree_of(code).body)
    count = 1 if last.endswith(")") else min(math.ceil(points), _MOST_LEVELS)  # A call seldom gives one.
    levels = [round(points * number / count, 6) for number in range(count + 1)]
    for below, level in pairwise(levels):
        reached = f"isinstance(credit, bool) or not isinstance(credit, numbers.Real) or credit >= {level:g} - 1e-5"
        value = "\n".join([*statements, f"credit = {last}", "import numbers", f"bool({reached})"])
        name = f"{title}, {level:g} of {points:g}" if count > 1 else title
        builder.add_check(name, value, round(level - below, 6), hidden=hidden, expect=True)
    builder.draft.left_out.append(
        f"Any partial credit in {title} that is finer than {levels[1]:g}. It is rounded down."
    )


def _translated(code: str) -> str:
    """An AUTOTEST line asks for what the solution gives, as a `value` check does."""

    def recorded(line: re.Match[str]) -> str:
        return "\n".join(f"{line[1]}autotests.append({ast.unparse(part)})" for part in tree_of(line[2]).body)

    return as_python(f"autotests = []\n{_AUTOTEST.sub(recorded, code)}" if _AUTOTEST.search(code) else code)


def _with_result(code: str) -> str:
    return f"{code}\nautotests" if code.startswith("autotests = []") else f"{code}\nTrue"
