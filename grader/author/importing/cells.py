"""An instructor's notebook as it is stored, and its cells as plain Python."""

import ast
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from checks.cells import split
from checks.source import tree_of
from grader import limits
from grader.course.notebook import from_cells
from grader.errors import LearnError

_NOSE = re.compile(r"(?m)^from nose\.tools import (assert_\w+(?: *, *assert_\w+)*) *$")


class _StoredOutput(Struct):
    output_type: str = ""
    name: str = ""
    data: dict[str, Any] = {}


class StoredCell(Struct):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    outputs: list[_StoredOutput] = []

    @property
    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", "".join(self.source))


class _Kernel(Struct):
    language: str = "python"


class _Metadata(Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(Struct):
    cells: list[StoredCell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def read_cells(path: Path) -> list[StoredCell]:
    if path.stat().st_size > limits.NOTEBOOK_SIZE:
        raise LearnError(f"{path} is over {limits.NOTEBOOK_SIZE // limits.MB} MB. Clear its largest outputs.")
    try:
        notebook = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Notebook)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise LearnError(f"{path} is not a readable notebook: {error}.") from error
    if (language := notebook.metadata.kernelspec.language).lower() not in ("python", "python3"):
        raise LearnError(f"{path} is in {language}. Only Python notebooks can come in.")
    return notebook.cells


def as_python(code: str) -> str:
    """A cell with its magics translated, or nothing if it does not parse."""
    cell = split(from_cells({1: without_nose(code)}))[0]
    return "" if cell.is_broken else "\n".join(line.rstrip() for line in cell.lines).strip()


def has_statements(code: str) -> bool:
    """Other than imports and a docstring."""
    body = (node for node in tree_of(code).body if not isinstance(node, ast.Import | ast.ImportFrom))
    return any(not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)) for node in body)


def without_nose(code: str) -> str:
    """nose does not load on Python 3.12, and its assertions were only unittest's under other names."""

    def from_unittest(found: re.Match[str]) -> str:
        names = re.findall(r"\w+", found[1])
        methods = (
            re.sub(r"_(\w)", lambda letter: letter[1].upper(), name.replace("equals", "equal")) for name in names
        )
        lines = (f"{name} = unittest.TestCase().{method}" for name, method in zip(names, methods, strict=True))
        return "\n".join(["import unittest", *lines])

    return _NOSE.sub(from_unittest, code)
