"""Answers that use what Python has gained since the oldest version that learn runs on."""

import sys

import pytest
from batches import course_with, grade_all

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="needs Python 3.15")

CHECK = {"value": "f(xs)", "given": {"xs": "[[int(n)] for n in rng.permutation(4)]"}}
SOLUTION = "def f(xs):\n    return {x[0]: i for i, x in enumerate(xs)}\n"
RIGHT = {
    "a frozendict": "def f(xs):\n    return frozendict({x[0]: i for i, x in enumerate(xs)})",
    "unpacking in a comprehension": "def f(xs):\n    return {**{x[0]: i} for i, x in enumerate(xs)}",
    "a lazy import": {"work.py": "lazy from helper import f", "helper.py": SOLUTION},
    "a lazy import that is never used": f"lazy import quillwort\n{SOLUTION}",
}
GENERIC = "def f[T](xs: list[T]) -> Later:\n    s = t'{xs}'\n    return {x[0]: i + 1 for i, x in enumerate(xs)}"
OTHERS = {
    "generic": (GENERIC, "failed", "`i + 1` is off by one"),
    "missing": ("lazy import quillwort\ndef f(xs):\n    return quillwort.f(xs)", "stopped", "pip install quillwort"),
    "a root": ("import math\ndef f(xs):\n    return math.sqrt(-len(xs))", "failed", "not defined for"),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new")
    answers = RIGHT | {name: work for name, (work, *_) in OTHERS.items()}
    return grade_all(folder, course_with(folder, [CHECK], SOLUTION), answers)


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass(rows, name):
    assert rows[name]["status"] == "passed", rows[name]["told"]


@pytest.mark.parametrize("name", OTHERS)
def test_other_answers_are_explained(rows, name):
    _, status, words = OTHERS[name]
    assert rows[name]["status"] == status and words in rows[name]["told"], rows[name]["told"]
