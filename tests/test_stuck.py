"""The ladder of hints, `learn trace` and `learn debug`."""

import json
import re

import pytest
from support import check, learn, linear, make_lesson, solution, write

pytestmark = pytest.mark.in_process

LESSON = """
title: Sums
timeout: 1
steps:
  - title: Add up
    checks:
      - value: total([3, 4])
      - value: total([98765])
        hidden: true
"""
RIGHT = "def total(xs):\n    return sum(xs)\n"
LOOP = "def total(xs):\n    t = 0\n    for x in xs:\n        t = x\n        print('saw', x)\n    return t\n"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_lesson(tmp_path_factory.mktemp("course"), LESSON, RIGHT, "def total(xs):\n    pass\n")


def squeezed(done, status=0):
    assert done.returncode == status, done.stdout + done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    return re.sub(r"\s+", " ", done.stdout)


def run(command, course, folder, code, stdin=""):
    write(folder, {"work.py": code})
    return learn("--course", course, command, "1", cwd=folder, stdin=stdin)


@pytest.mark.own_process
def test_a_trace_shows_what_each_line_sets(course, tmp_path):
    shown = squeezed(run("trace", course, tmp_path, LOOP))
    assert "ran total([3, 4]) work.py 1 def total(xs): # xs = [3, 4] 2 t = 0 # t = 0 3 for x in xs: # x = 3" in shown
    assert "4 t = x # t = 4 5 print('saw', x) 3 for x in xs: 6 return t total returns 4 yours 4 wanted 7" in shown
    assert [path.name for path in tmp_path.iterdir()] == ["work.py"]


def test_a_trace_follows_generators_objects_and_a_crash(course, tmp_path):
    code = """import numpy as np
class Tensor:
    def __init__(self, data):
        self.data = data
def each(xs):
    yield xs[0]
def total(xs):
    t, note = Tensor(np.zeros((30, 2))), "\\x1b[2J"
    for x in each(xs):
        x += 0
    return xs[2]
"""
    shown = squeezed(run("trace", course, tmp_path, code))
    for part in "self.data = array of shape (30, 2)", "t = Tensor of shape (30, 2)", "each yields 3", "x += 0 # x = 3":
        assert part in shown
    assert "total raises IndexError raised IndexError: list index out of range" in shown and "\x1b" not in shown


def test_a_long_run_is_cut_down_to_its_two_ends(course, tmp_path):
    code = "def total(xs):\n    for i in range(20000):\n        t = i\n    return sum(xs)\n"
    shown = squeezed(run("trace", course, tmp_path, code))
    assert "40,002 lines ran. These are the first 999 and the last 10." in shown and "# t = 19999" in shown


def test_a_hidden_check_is_never_traced(course, tmp_path):
    shown = squeezed(run("trace", course, tmp_path, "def total(xs):\n    return xs[0] + xs[1]\n"))
    assert "total returns 7" in shown and "98765" not in shown


def test_the_trace_says_why_nothing_runs(course, tmp_path):
    done = run("trace", course, tmp_path, "def total(xs)\n")
    assert done.returncode == 1 and "Python cannot read your code" in done.stdout


def test_a_notebook_is_traced_by_its_cells(course, tmp_path):
    cells = [{"cell_type": "code", "source": source} for source in ("start = 1", LOOP.replace("= 0", "= start"))]
    write(tmp_path, {"work.ipynb": json.dumps({"nbformat": 4, "cells": cells})})
    shown = squeezed(learn("--course", course, "trace", "1", "work.ipynb", cwd=tmp_path))
    assert "work.ipynb [2] 1 def total(xs): # xs = [3, 4] [2] 2 t = start # t = 1" in shown


@pytest.mark.own_process
def test_the_debugger_stays_in_the_students_code(course, tmp_path):
    shown = squeezed(run("debug", course, tmp_path, LOOP, "p xs\nwhere\nup\n" + "step\n" * 10))
    assert "ran total([3, 4]) wanted 7" in shown and "> work.py(2)total() -> t = 0 (Pdb) p xs [3, 4]" in shown
    assert "Oldest frame" in shown and "saw 4" in shown and shown.endswith("The run has ended, with the result 4. ")
    assert set(re.findall(r"(\S+)\(\d+\)\S+\(\)", shown)) == {"work.py"}


@pytest.mark.own_process
def test_the_debugger_stops_at_a_breakpoint_and_after_a_crash(course, tmp_path):
    code = "def total(xs):\n    t = 5\n    breakpoint()\n    t -= 5\n    return 1 / t\n"
    shown = squeezed(run("debug", course, tmp_path, code, "p t\nc\np t\nq\n"))
    assert "work.py(2)" not in shown and "(Pdb) p t 5 (Pdb) c Your code raised ZeroDivisionError" in shown
    assert "-> return 1 / t (Pdb) p t 0" in shown


def test_a_right_answer_passes_with_a_breakpoint(course, tmp_path):
    code = RIGHT.replace("return", "breakpoint()\n    return")
    assert check(tmp_path, "1", {"work.py": code}, course)["passed"]


def test_the_ladder_ends_in_blanks_and_then_the_steps_solution(tmp_path):
    shown = [learn("--course", tmp_path / "course", *words, cwd=tmp_path).stdout for words in ladder(tmp_path)]
    assert "solution with blanks" in shown[0] and "return ____(xs) / ____(xs)" in shown[1]
    assert "return sum(xs) / len(xs)" in shown[2] and not re.search("if not|top|max", shown[2])
    assert "if not xs:\n          return 0" in shown[3] and "top" not in shown[3]


def ladder(folder):
    lesson = """
    title: Means
    steps:
      - {title: Mean, hints: [Divide.], checks: [value: "mean([1, 2])"]}
      - {title: Empty, checks: [value: "mean([])"]}
      - {title: Top, checks: [value: top]}
    """
    model = "def mean(xs):\n    if not xs:\n        return 0\n    return sum(xs) / len(xs)\ntop = max(1, 2)\n"
    make_lesson(folder / "course", lesson, model, "def mean(xs):\n    pass\n")
    return [["hint", "1"]] * 3 + [["solution", "1", "--step", "2", "--yes"]]


@pytest.mark.parametrize(
    ("lesson", "step", "has", "lacks"),
    [("5", 4, "if is_ready(reader, order):", "not in"), ("15", 1, "powers = np.exp(scores)", ".max")],
)
def test_no_later_step_shows(tmp_path, lesson, step, has, lacks):
    shown = learn("solution", lesson, "--step", step, "--yes", cwd=tmp_path).stdout
    assert has in shown and lacks not in shown


def test_spacing_is_no_difference_from_the_solution(tmp_path):
    write(tmp_path / "lesson-06", linear("\n\nself.value=np.dot( inputs,weights )+bias"))
    assert "the same as the model answer" in learn("solution", "6", "--all", "--yes", cwd=tmp_path).stdout
    write(tmp_path / "lesson-06", solution("lesson-06", ("        self.value = np.dot", "    self.value = np.dot")))
    assert "The model answer" in learn("solution", "6", "--all", "--yes", cwd=tmp_path).stdout
