"""The comments with which nbgrader and otter mark solutions and hidden tests."""

import ast
import re

from checks.source import parse
from grader.errors import LearnError

NBGRADER_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
OTTER_STUB = ("...",)
SOLUTION_MARK = re.compile(r"(?m)#\s*(BEGIN SOLUTION|SOLUTION( NO PROMPT)?\s*$)")
SOLUTION_CELL = re.compile(r'"solution":\s*true')  # in a stored notebook. Such a cell needs no marker
_LINE_MARK = re.compile(r"\s*# ?(SOLUTION NO PROMPT|SOLUTION|SEED)\s*$")


def regions(text: str, name: str, place: str) -> list[tuple[str, list[str]]]:
    """The text in stretches, each with the line that begins it if it is such a region. No marker is among the lines."""
    stretches: list[tuple[str, list[str]]] = [("", [])]
    for line in text.split("\n"):
        marker = re.search(rf"(?:#|===)\s*(BEGIN|END) {name}\b", line)
        if marker is None:
            stretches[-1][1].append(line)
        elif (marker[1] == "BEGIN") == bool(stretches[-1][0]):
            raise LearnError(f"{place}: `{marker[1]} {name}` is out of turn. Each BEGIN needs its own END after it.")
        else:
            stretches.append((line if marker[1] == "BEGIN" else "", []))
    if stretches[-1][0]:
        raise LearnError(f"{place}: `BEGIN {name}` has no `END {name}`. Add one.")
    return stretches


def without(text: str, name: str, place: str) -> str:
    return "\n".join(line for begin, lines in regions(text, name, place) if not begin for line in lines)


def unmarked(text: str, name: str, place: str) -> str:
    return "\n".join(line for _, lines in regions(text, name, place) for line in lines)


def as_solution(code: str, place: str) -> str:
    code = unmarked(without(_not_ignored(code, place), "PROMPT", place), "SOLUTION", place)
    return "\n".join(_LINE_MARK.sub("", line) for line in code.split("\n"))


def as_starter(code: str, stub: tuple[str, ...], place: str) -> str:
    kept: list[str] = []
    for begin, lines in regions(unmarked(_not_ignored(code, place), "PROMPT", place), "SOLUTION", place):
        if not begin:
            kept += [stubbed for line in lines if (stubbed := _stubbed(line)) is not None]
        elif "NO PROMPT" not in begin:
            kept += [_indent(begin) + line for line in stub]
    return "\n".join(kept)


def _not_ignored(code: str, place: str) -> str:
    return "\n".join(line for line in without(code, "IGNORE", place).split("\n") if not re.search(r"# ?IGNORE$", line))


def _stubbed(line: str) -> str | None:
    mark = _LINE_MARK.search(line)
    if mark is None or mark[1] != "SOLUTION":
        return None if mark else line
    tree = parse(line.strip())
    if tree and tree.body and isinstance(statement := tree.body[0], ast.Assign | ast.AnnAssign) and statement.value:
        target = line.strip().encode()[: statement.value.col_offset].decode().rstrip(" (")
        return f"{_indent(line)}{target} ..."
    # A line from the middle of a statement, such as a keyword argument.
    named = re.match(r"\s*[\w.]+\s*=(?!=)", line)
    return f"{named[0]} ..." if named else f"{_indent(line)}..."


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
