"""Compiling a batch of edited functions.

Most edits change one expression. Those of one function are compiled as a single function, in which a global variable
switches between them. That takes a fifth of the time, and every line stays where it was.
"""

import warnings
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from types import CodeType

from checks.observation import EditedCode

SWITCH = "__edit__"


def compile_edits(numbers: dict[EditedCode, int], path_of: Callable[[str], str]) -> dict[EditedCode, CodeType]:
    """The code of each edit that is valid Python, to be run with SWITCH set to the edit's number."""
    by_original: dict[tuple[str, str], list[EditedCode]] = defaultdict(list)
    for edit in numbers:
        if edit.expression:
            start, end, before = edit.expression
            by_original[edit.file, edit.source[:start] + before + edit.source[end:]].append(edit)
    compiled: dict[EditedCode, CodeType] = {}

    def compile_for(edits: list[EditedCode], source: str) -> None:
        with suppress(Exception):
            compiled.update(dict.fromkeys(edits, compile(source, path_of(edits[0].file), "exec", dont_inherit=True)))

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for (_, original), edits in by_original.items():
            compile_for(edits, _switched(original, {edit: numbers[edit] for edit in edits}))
        # These change more than an expression, or share a function with one that is not valid.
        for edit in (edit for edit in numbers if edit not in compiled):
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
