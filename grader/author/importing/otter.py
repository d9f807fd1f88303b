"""A master notebook for Otter Assign. Each question becomes a step, and each test cell a check."""

import ast
import re
import textwrap
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import Struct

from checks.source import tree_of
from grader.author.importing import markers
from grader.author.importing.builder import DraftBuilder
from grader.author.importing.cells import StoredCell, as_python
from grader.author.importing.draft import Draft, DraftStep
from grader.errors import LearnError

_BLOCK = re.compile(r"(?i)\s*# *(?:(BEGIN|END) (QUESTION|SOLUTION|TESTS|PROMPT)|ASSIGNMENT CONFIG)[ \t]*(?:\n|$)")
_IGNORED = re.compile(r"(?i)\s*(## *ignore *##|# *ignore[ \t]*\n)")
_HIDDEN = re.compile(r"(?i)\A\s*(## *hidden test *##|# *hidden)[ \t]*\n")
_OTTERS_OWN = re.compile(r"(?m)^(import otter|grader = otter\.Notebook\(.*\)|grader\.(check|check_all|export)\(.*\))$")


class _Settings(Struct):
    name: str = ""
    files: tuple[str, ...] = ()
    student_files: tuple[str, ...] = ()
    autograder_files: tuple[str, ...] = ()  # They come in where a test names them.


class _QuestionSettings(Struct):
    name: str | int
    manual: bool = False
    all_or_nothing: bool = False
    points: float | list[float] | dict[str, float] | None = None


class _TestSettings(Struct):
    name: str | int = ""
    hidden: bool = False
    points: float | None = None
    success_message: Any = None
    failure_message: Any = None


class _Test(Struct):
    settings: _TestSettings
    code: str
    cell: StoredCell


_Config = TypeVar("_Config", _Settings, _QuestionSettings, _TestSettings)


def is_its(cells: list[StoredCell]) -> bool:
    return any((block := _block(cell)) and block[0] == "BEGIN QUESTION" for cell in cells)


def read(path: Path, cells: list[StoredCell]) -> Draft:
    builder, settings = DraftBuilder(path), _Settings()
    question: _QuestionSettings | None = None
    tests: list[_Test] = []
    inside = ""
    for number, cell in enumerate(cells, 1):
        place = builder.place(number)
        marker, config = _block(cell) or ("", "")
        if marker == "ASSIGNMENT CONFIG":
            settings = _config(config, _Settings, place)
            if unused := [str(key) for key in yaml.safe_load(config) or () if key not in _Settings.__struct_fields__]:
                builder.draft.left_out.append(f"Otter's settings {', '.join(unused)}.")
        elif marker in ("BEGIN QUESTION", "END QUESTION"):
            if (marker == "BEGIN QUESTION") == bool(question):
                raise LearnError(f"{place}: `{marker}` is out of turn. Each BEGIN needs its own END after it.")
            if question:
                _add_tests(builder, question, tests, place)
            question, tests, inside = None if question else _config(config, _QuestionSettings, place), [], ""
            builder.draft.steps.append(DraftStep(str(question.name) if question else ""))
        elif marker:
            inside = marker.removeprefix("BEGIN ") if marker.startswith("BEGIN") else ""
        elif _IGNORED.match(cell.text):
            continue
        elif cell.cell_type == "code" and inside == "TESTS":
            tests.append(_test(cell, place))
        elif cell.cell_type == "code":
            code = _OTTERS_OWN.sub("", cell.text)
            starter = markers.as_starter(code, markers.OTTER_STUB, place)
            builder.add_code(number, starter, "" if inside == "PROMPT" else markers.as_solution(code, place))
            if re.search(r"(?m)# ?SEED\s*$", code):
                builder.draft.left_out.append(
                    f"Seeding between cells. Only the solution has the seed in cell {number}."
                )
        elif cell.cell_type == "markdown" and (
            inside in ("", "PROMPT") or "otter_include" in cell.metadata.get("tags", ())
        ):
            builder.add_text(cell.text)
        elif cell.cell_type == "markdown" and inside == "SOLUTION" and question and question.manual:
            builder.add_place_to_answer(number, str(question.name))
    if question:
        raise LearnError(f"{path}: The question {question.name} has no `# END QUESTION`. Add it in a raw cell.")
    builder.draft.title = settings.name or builder.draft.title
    return builder.finish(settings.files + settings.student_files, has_private_files=True)


def _block(cell: StoredCell) -> tuple[str, str] | None:
    """A marker, and the YAML below it. Where there are no raw cells, as in Colab, it is fenced in a text cell."""
    fenced = re.fullmatch(r"(?s)\s*```otter\n(.*)```\s*", cell.text) if cell.cell_type == "markdown" else None
    text = fenced[1] if fenced else cell.text if cell.cell_type == "raw" else ""
    found = _BLOCK.match(text)
    return (found[0].strip("# \t\n").upper(), text[found.end() :]) if found else None


def _config(text: str, kind: type[_Config], place: str) -> _Config:
    try:
        return msgspec.convert(yaml.safe_load(text) or {}, kind)
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise LearnError(f"{place}: Otter's configuration is malformed: {error}.") from error


def _test(cell: StoredCell, place: str) -> _Test:
    config = (line for begin, lines in markers.regions(cell.text, "TEST CONFIG", place) if begin for line in lines)
    settings = _config("\n".join(config), _TestSettings, place)
    code, is_marked = _HIDDEN.subn("", markers.without(cell.text, "TEST CONFIG", place))
    settings.hidden |= bool(is_marked)
    if not tree_of(code := as_python(code)).body:
        raise LearnError(f"{place}: This test is empty or is not valid Python. Mend it, or delete the cell.")
    return _Test(settings, code, cell)


def _add_tests(builder: DraftBuilder, question: _QuestionSettings, tests: list[_Test], place: str) -> None:
    left_out = builder.draft.left_out
    if question.manual and tests:
        builder.add_manual_check(str(question.name), 0)
        left_out.append(f"The points that a person gives for {question.name}. Its tests have them all, so set some.")
    elif question.manual:
        builder.add_manual_check(str(question.name), question.points if isinstance(question.points, float) else 1)
    if any(test.settings.success_message or test.settings.failure_message for test in tests):
        left_out.append("The tests' own success and failure messages.")
    shares, is_one_test = _points(question, tests, place), question.all_or_nothing and len(tests) > 1
    if is_one_test:
        is_hidden = any(test.settings.hidden for test in tests)
        builder.add_check(f"{question.name} - all", _together(tests), round(sum(shares), 6), hidden=is_hidden)
    for number, (test, points) in enumerate(zip(tests, shares, strict=True), 1):
        title, hidden = str(test.settings.name or f"{question.name} - {number}"), test.settings.hidden
        value, more = _observed(test)
        builder.add_check(title, value, 0 if is_one_test else points, hidden=hidden, **more)
        builder.remember(test.code, hidden=hidden)


def _together(tests: list[_Test]) -> str:
    """Code that gives the result of each test."""
    lines = ["test_results = []"]
    for test in tests:
        *statements, last = map(ast.unparse, tree_of(_observed(test)[0]).body)
        lines += [*statements, f"test_results.append({last})"]
    return "\n".join([*lines, "test_results"])


def _points(question: _QuestionSettings, tests: list[_Test], place: str) -> list[float]:
    """Tests without points of their own share what is left of the question's."""
    total, own = question.points, [test.settings.points for test in tests]
    if isinstance(total, dict):
        return [total.get("each", 1)] * len(tests)
    if isinstance(total, list):
        if len(total) != len(tests):
            raise LearnError(f"{place}: {question.name} lists {len(total)} points for {len(tests)} tests.")
        return total
    taken = sum(points or 0 for points in own)
    total = (taken or 1) if total is None else total
    if taken > total + 1e-9:
        raise LearnError(f"{place}: The tests of {question.name} have more points than the question has.")
    # Rounded as reports round them, so that three thirds still add up to one.
    sums = [round(max(total - taken, 0) * count / (own.count(None) or 1), 6) for count in range(own.count(None) + 1)]
    shares = (round(after - before, 6) for before, after in pairwise(sums))
    return [next(shares) if points is None else points for points in own]


def _observed(test: _Test) -> tuple[str, dict[str, bool]]:
    """Otter compares what the cell shows: its last expression, and what it prints."""
    *before, last = tree_of(test.code).body
    results = (
        output.data.get("text/plain", "") for output in test.cell.outputs if output.output_type != "display_data"
    )
    shown = "".join("".join(result) for result in results)
    is_expression = isinstance(last, ast.Expr)
    if any(output.name == "stdout" for output in test.cell.outputs):
        lines = [*map(ast.unparse, before), f"shown = {ast.unparse(last)}" if is_expression else ast.unparse(last)]
        body = textwrap.indent("\n".join(lines), "    ")
        start = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as screen:"
        return f"{start}\n{body}\nscreen.getvalue(){', shown' if is_expression else ''}", {}
    if not is_expression:
        return f"{test.code}\nTrue", {}
    if shown.startswith("<") or re.fullmatch(r"type\([^()]*\)", ast.unparse(last)):  # These are not plain data.
        return "\n".join([*map(ast.unparse, before), f"repr({ast.unparse(last)})"]), {}
    # Without `expect`, a solution that has stopped passing would make False the right answer.
    return test.code, {"expect": True} if shown in ("True", "np.True_") else {}
