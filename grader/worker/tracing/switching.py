"""Compiling a batch of edits.

Most edits change one expression. Those of one function or file are compiled as a single one, in which a variable
switches between them. That takes a fifth of the time, and every line stays where it was.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from types import CodeType
from typing import NamedTuple

from checks.observation import EditedCode
from grader.worker.program import compiled_source

SWITCH = "__edit__"


class Compiled(NamedTuple):
    source: str
    code: CodeType


def compile_edits(numbers: dict[EditedCode, int], path_of: Callable[[str], str]) -> dict[EditedCode, Compiled]:
    """Each edit that is valid Python, to be run with the builtin SWITCH set to its number."""
    by_original: dict[tuple[str, str], list[EditedCode]] = defaultdict(list)
    for edit in numbers:
        if edit.expression:
            start, end, before = edit.expression
            by_original[edit.file, edit.source[:start] + before + edit.source[end:]].append(edit)
    compiled: dict[EditedCode, Compiled] = {}

    def compile_for(edits: list[EditedCode], source: str) -> None:
        with suppress(Exception):
            code = compiled_source(source.encode(), path_of(edits[0].file), 0)
            compiled.update(dict.fromkeys(edits, Compiled(source, code)))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for (_, original), edits in by_original.items():
            compile_for(edits, _switched(original, {edit: numbers[edit] for edit in edits}))
        # These change more than an expression, or share a function with one that is not valid. A file waits to be run.
        for edit in (edit for edit in numbers if edit not in compiled and edit.function):
            compile_for([edit], edit.source)
    return compiled


def _switched(original: str, numbers: dict[EditedCode, int]) -> str:
    choices: dict[tuple[int, str], str] = defaultdict(str)
    for edit, number in numbers.items():
        assert edit.expression
        start, end, before = edit.expression
        choices[start, before] += f"({edit.source[start:end]}) if {SWITCH} == {number} else "
    for (start, before), tests in sorted(choices.items(), reverse=True):
        original = f"{original[:start]}({tests}({before})){original[start + len(before) :]}"
    return original
