"""`learn new --from`, on small assignments in each tool's format."""

import json

import pytest
from support import check, learn, write

EXERCISE = {
    ".meta/config.json": json.dumps(
        {"files": {"solution": ["tea.py"], "test": ["tea_test.py"], "exemplar": [".meta/exemplar.py"]}}
    ),
    ".meta/exemplar.py": "def cups(n):\n    return 2 * n\n\ndef spoons(n):\n    return n + 1\n",
    ".docs/instructions.md": "# Instructions\n\nMake tea.\n\n## 1. Cups\n\nTwo each.\n\n## 2. Spoons\n\nOne more.\n",
    ".docs/hints.md": "# Hints\n\n## 2. Spoons\n\n- Try [adding][add].\n\n[add]: https://example.org/add\n",
    "tea.py": "def cups(n):\n    pass\n\ndef spoons(n):\n    pass\n",
    "guests.py": "GUESTS = 3\n",
    "tea_test.py": """import unittest, pytest, tea
from guests import GUESTS

class CupsTest(unittest.TestCase):
    @pytest.mark.task(taskno=1)
    def test_cups(self):
        self.assertEqual(tea.cups(GUESTS), 6)

class SpoonsTest(unittest.TestCase):
    @pytest.mark.task(taskno=2)
    def test_spoons(self):
        self.assertEqual(tea.spoons(GUESTS), 4)
""",
}
DOUBLE = "def double(x):\n    ### BEGIN SOLUTION\n    return x + x\n    ### END SOLUTION\n"


def cell(source, kind="code", shows=None, **nbgrader):
    outputs = [{"output_type": "execute_result", "data": {"text/plain": [shows]}}] if shows else []
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": nbgrader}, "outputs": outputs}


def notebook(*cells):
    return json.dumps({"cells": cells})


def bring_in(tmp_path, files, name=""):
    return learn("new", "course/work", "--from", write(tmp_path / "source", files) / name, cwd=tmp_path)


def scores(tmp_path, files):
    return [result["score"] for result in check(tmp_path, "work", files, tmp_path / "course")["checks"]]


def lesson_file(tmp_path, name):
    return (tmp_path / "course/work" / name).read_text("utf-8")


def test_each_task_of_an_exercise_is_a_step_with_its_own_tests_and_hints(tmp_path):
    assert bring_in(tmp_path, EXERCISE).returncode == 0
    assert scores(tmp_path, {"tea.py": EXERCISE["tea.py"].replace("pass", "return n + n", 1)}) == [1, 0]
    assert "https://example.org/add" in lesson_file(tmp_path, "lesson.yaml").partition("title: Spoons")[2]


def test_nbgrader_cells_keep_their_points_and_hide_what_was_hidden(tmp_path):
    hidden = "assert_equal(double(0), 0)\n### BEGIN HIDDEN TESTS\nassert double(21) == 42\n### END HIDDEN TESTS"
    mock = "kept = double\ndouble = lambda x: 1\nassert quadruple(5) == 1\ndouble = kept"
    source = notebook(
        cell("# Doubling", "markdown"),
        cell("%matplotlib inline\nsize = int(open('size.txt').read())"),
        cell(DOUBLE, solution=True),
        cell("def quadruple(x):\n    return double(double(x))", solution=True),
        cell("from nose.tools import assert_equal\nassert_equal(double(size), 4)", grade=True, points=1),
        cell(hidden, grade=True, points=2),
        cell(mock, grade=True, points=4),
        cell("### AUTOTEST double(2); double(3)", grade=True, points=8),
        cell("Because it adds.", "markdown", grade=True, solution=True, grade_id="why", points=3),
    )
    done = bring_in(tmp_path, {"ps.ipynb": source, "size.txt": "2", "marks.csv": ""}, "ps.ipynb")
    assert "why, which a person marks" in done.stdout and "Students receive: ps.py, size.txt." in done.stdout
    starter = lesson_file(tmp_path, "starter/ps.py")
    assert starter.count("NotImplementedError") == 2 and "return" not in starter and "42" not in starter
    assert "Because" not in lesson_file(tmp_path, "lesson.yaml")
    work = notebook(cell("size = 2\ndef double(x): return x * x\ndef quadruple(x): return double(double(x))"))
    assert scores(tmp_path, {"ps.ipynb": work}) == [1, 0, 0, 4, 0]


def test_otter_tests_share_what_is_left_of_their_questions_points(tmp_path):
    prompt = 'a = 5 # SOLUTION NO PROMPT\n""" # BEGIN PROMPT\na = "yours"\n""" # END PROMPT\nb = [1, 2] # SOLUTION'
    source = notebook(
        cell("# BEGIN QUESTION\nname: q1\npoints: 5", "raw"),
        cell("# BEGIN SOLUTION", "raw"),
        cell(prompt),
        cell("The answer is five.", "markdown"),
        cell("# END SOLUTION", "raw"),
        cell("# BEGIN TESTS", "raw"),
        cell('""" # BEGIN TEST CONFIG\npoints: 3\n""" # END TEST CONFIG\nwanted = 5\na == wanted', shows="True"),
        cell("assert len(b) < wanted"),
        cell("# HIDDEN\nb[-1]", shows="2"),
        cell("# END TESTS", "raw"),
        cell("# END QUESTION", "raw"),
    )
    assert bring_in(tmp_path, {"hw.ipynb": source}, "hw.ipynb").returncode == 0
    assert lesson_file(tmp_path, "starter/hw.py").endswith('cell 3\na = "yours"\nb = ...\n')
    text = lesson_file(tmp_path, "lesson.yaml")
    assert text.count("hidden: true") == 1 and "five" not in text
    assert scores(tmp_path, {"hw.py": "a, b = 5, [1, 3]"}) == [3, 1, 0]


def test_a_module_gives_up_its_tests(tmp_path):
    tests = "assert double(2) == 4\ndef test_zero():\n    assert double(0) == 0\n"
    hidden = "### BEGIN HIDDEN TESTS\nassert double(3) == 6\n### END HIDDEN TESTS\n"
    assert bring_in(tmp_path, {"twice.py": DOUBLE + tests + hidden}, "twice.py").returncode == 0
    assert "assert" not in lesson_file(tmp_path, "starter/twice.py")
    assert scores(tmp_path, {"twice.py": "def double(x): return x * x"}) == [1, 1, 0]


@pytest.mark.parametrize(
    ("files", "name", "words"),
    [
        ({"a.txt": ""}, "a.txt", "takes an Exercism exercise"),
        ({"a.ipynb": "{"}, "a.ipynb", "not a readable notebook"),
        ({"a.ipynb": notebook(cell("x = 1"))}, "a.ipynb", "neither nbgrader's"),
        ({"a.py": DOUBLE}, "a.py", "has no tests"),
        ({"a.py": "### BEGIN SOLUTION\n"}, "a.py", "has no `END SOLUTION`"),
        (EXERCISE | {".meta/config.json": EXERCISE[".meta/config.json"].replace("tea.py", "../a.py")}, "", "outside"),
    ],
)
def test_what_cannot_come_in_is_refused_and_nothing_is_written(tmp_path, files, name, words):
    done = bring_in(tmp_path, files, name)
    assert done.returncode == 2 and words in done.stderr
    assert not (tmp_path / "course").exists()


def test_nothing_is_overwritten(tmp_path):
    write(tmp_path / "course/work", {"lesson.yaml": "mine"})
    assert bring_in(tmp_path, EXERCISE).returncode == 2
    assert lesson_file(tmp_path, "lesson.yaml") == "mine"
