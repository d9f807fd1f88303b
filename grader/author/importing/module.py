"""A .py file with solution markers. Its tests are asserts, `test_` functions, doctests, or a test file beside it."""

import ast
from itertools import groupby
from pathlib import Path

from checks.kinds.suite import doctests_in
from checks.source import Function, parse, tree_of
from grader.author.importing import markers
from grader.author.importing.builder import DraftBuilder
from grader.author.importing.draft import Draft, read_file, read_text
from grader.author.importing.nbgrader import add_test
from grader.errors import LearnError


def read(path: Path) -> Draft:
    text, builder, place = read_text(path.parent, path.name), DraftBuilder(path), str(path)
    if not markers.SOLUTION_MARK.search(text):
        raise LearnError(f"{path} has no solution markers. Put `### BEGIN SOLUTION` and `### END SOLUTION` in it.")
    if not parse(text):
        raise LearnError(f"{path} is not valid Python. Run it to see where.")
    code, tests = _parted(text, place)
    stub = markers.NBGRADER_STUB if "### BEGIN SOLUTION" in text else markers.OTTER_STUB
    starter, solution = markers.as_starter(code, stub, place), markers.as_solution(code, place)
    if not parse(starter):
        builder.draft.left_out.append(
            f"A starter that runs: starter/{path.name} is not valid Python without its solution."
        )
    builder.add_code(1, "", solution)
    builder.draft.starter[path.name], builder.draft.solution[path.name] = starter.encode(), solution.encode()
    builder.add_text(ast.get_docstring(tree_of(starter)) or f"Finish `{path.name}`.")
    for title, test in tests:
        add_test(builder, title, test, 1, place)
    checks = builder.draft.steps[-1].checks
    if doctests_in(solution.encode()):
        checks.append({"title": "Doctests", "tests": path.name})
    for name in f"test_{path.name}", f"{path.stem}_test.py":
        if path.with_name(name).is_file():
            _add_test_file(builder.draft, path.with_name(name))
    return builder.finish()


def _add_test_file(draft: Draft, path: Path) -> None:
    """With hidden tests in it, students get the rest, and the whole is a hidden check."""
    name, checks = path.name, draft.steps[-1].checks
    text = read_text(path.parent, name)
    visible = markers.without(text, "HIDDEN TESTS", str(path))
    if visible == text:
        draft.starter[name] = read_file(path.parent, name)
        checks.append({"title": name, "tests": name})
        return
    if any(isinstance(node, Function) and node.name.startswith("test") for node in ast.walk(tree_of(visible))):
        draft.starter[name] = visible.encode()
        checks.append({"title": name, "tests": name, "points": 0})
    draft.private[f"hidden_{name}"] = text.encode()
    checks.append({"title": f"{name} (hidden)", "tests": f"private/hidden_{name}", "hidden": True})


def _parted(text: str, place: str) -> tuple[str, list[tuple[str, str]]]:
    """The code without its tests, and each test with a title."""
    lines, tests = text.split("\n"), []
    taken: set[int] = set()
    spans = [span for name in ("TESTS", "HIDDEN TESTS") for span in _top_level_regions(lines, name, place)]
    for span in spans:
        if span.start not in taken:
            tests.append((span.start, markers.unmarked("\n".join(lines[span.start : span.stop]), "TESTS", place), ""))
            taken.update(span)
    for is_assert, group in groupby(tree_of(text).body, lambda node: isinstance(node, ast.Assert)):
        nodes = [node for node in group if node.lineno - 1 not in taken]
        for node in nodes if not is_assert else ():
            if isinstance(node, Function) and node.name.startswith("test_"):
                if node.args.args or node.decorator_list or isinstance(node, ast.AsyncFunctionDef):
                    raise LearnError(f"{place}:{node.lineno}: {node.name} needs pytest. Move it to a test file.")
                span = _span(node, lines)
                tests.append((span.start, "\n".join([*lines[span.start : span.stop], f"{node.name}()"]), node.name))
                taken.update(span)
        if is_assert and nodes:
            numbers = [number for node in nodes for number in _span(node, lines)]
            tests.append((numbers[0], "\n".join(lines[number] for number in numbers), ""))
            taken.update(numbers)
    code = "\n".join(line for number, line in enumerate(lines) if number not in taken)
    if "BEGIN HIDDEN TESTS" in code:
        raise LearnError(f"{place}: Hidden tests must be at the top level, or in a function named test_something.")
    return f"{code.rstrip()}\n", [(title or f"Test at line {start + 1}", test) for start, test, title in sorted(tests)]


def _top_level_regions(lines: list[str], name: str, place: str) -> list[range]:
    """Each with its two markers."""
    spans, position = [], 0
    for begin, inner in markers.regions("\n".join(lines), name, place):
        length = len(inner) + (2 if begin else 0)
        if begin.startswith("#"):
            spans.append(range(position, position + length))
        position += length
    return spans


def _span(node: ast.stmt, lines: list[str]) -> range:
    """With the indented comments that follow, since the last may close a region."""
    end = node.end_lineno or node.lineno
    while end < len(lines) and lines[end][:1].isspace() and lines[end].lstrip().startswith("#"):
        end += 1
    return range(node.lineno - 1, end)
