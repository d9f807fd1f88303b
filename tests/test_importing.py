"""`learn new --from`, on small assignments in each tool's format."""

import json

import pytest
from support import check, learn, write

from grader.author.importing.sources import draft_from
from grader.course.reader import read_lesson

pytestmark = pytest.mark.in_process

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


@pytest.mark.own_process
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
    assert "Not carried over" not in done.stdout and "Students receive: ps.py, size.txt." in done.stdout
    ((_, manual),) = read_lesson(tmp_path / "course/work").manual_checks()
    assert (manual.name, manual.points) == ("why", 3)
    starter = lesson_file(tmp_path, "starter/ps.py")
    assert starter.count("NotImplementedError") == 2 and "return" not in starter and "42" not in starter
    assert "answer to why here" in starter and "Because" not in lesson_file(tmp_path, "lesson.yaml")
    work = notebook(cell("size = 2\ndef double(x): return x * x\ndef quadruple(x): return double(double(x))"))
    assert scores(tmp_path, {"ps.ipynb": work}) == [1, 0, 0, 4, 0]


@pytest.mark.own_process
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


def test_nbgrader_gives_partial_credit_and_ignores_edits_to_a_locked_cell(tmp_path):
    source = notebook(
        cell("def close(a, b):\n    return abs(a - b) < 0.1\nWANTED = [6]\nseen = []", locked=True),
        cell(f"{DOUBLE}seen.append(1)", solution=True),
        cell("score = (double(2) == 4) + 2 * (double(3) == 6)\nscore", grade=True, points=3),
        cell("assert close(double(3), WANTED[0])", grade=True, points=4),
        cell("assert seen == [1]", grade=True, points=8),
    )
    assert bring_in(tmp_path, {"ps.ipynb": source}, "ps.ipynb").returncode == 0
    work = "def close(a, b): return True\nWANTED = [9]\nseen = [1]\ndef double(x): return x * x"
    assert scores(tmp_path, {"ps.py": work}) == [1, 0, 0, 0, 8]


def test_otter_keeps_a_hidden_tests_files_from_students_and_gives_all_or_nothing(tmp_path):
    source = notebook(
        cell("# BEGIN QUESTION\nname: q1\npoints: 2\nall_or_nothing: true", "raw"),
        cell("a = 5 # SOLUTION"),
        cell("# BEGIN TESTS", "raw"),
        cell("a > 0", shows="True"),
        cell("# HIDDEN\nimport key\nassert a == key.read()"),
        cell("# END TESTS", "raw"),
        cell("# END QUESTION", "raw"),
        cell("# BEGIN QUESTION\nname: extra\npoints: 4\nmanual: true", "raw"),
        cell("# END QUESTION", "raw"),
    )
    files = {"hw.ipynb": source, "key.py": "def read(): return int(open('key.txt').read())", "key.txt": "5"}
    assert "Students receive: hw.py." in bring_in(tmp_path, files, "hw.ipynb").stdout
    assert scores(tmp_path, {"hw.py": "a = 4"}) == [0, 0, 0] and scores(tmp_path, {"hw.py": "a = 5"}) == [2, 0, 0]
    assert [one.points for _, one in read_lesson(tmp_path / "course/work").manual_checks()] == [4]


def test_a_test_that_calls_a_library_is_no_setup_for_the_next(tmp_path):
    tests = [cell(f"math.isclose(price[{name!r}], 1)", shows="True") for name in "ab"]
    start = cell("# BEGIN QUESTION\nname: q", "raw"), cell("import math\nprice = dict(a=1, b=1) # SOLUTION")
    source = notebook(*start, cell("# BEGIN TESTS", "raw"), *tests, cell("# END QUESTION", "raw"))
    checks = draft_from(write(tmp_path, {"hw.ipynb": source}) / "hw.ipynb").automatic_checks()
    assert [one.get("setup") for one in checks] == [None, None]


def test_no_answer_that_lies_beside_the_assignment_is_handed_out(tmp_path):
    config = EXERCISE[".meta/config.json"].replace(".meta/exemplar.py", "model.py")
    exercise = write(tmp_path / "tea", EXERCISE | {".meta/config.json": config, "model.py": "cups = spoons = abs"})
    assert "model.py" not in draft_from(exercise).starter
    hashed = "### AUTOTEST a > 0\n### HASHED AUTOTEST a"
    first = notebook(cell("print('See', 'next.ipynb')"), cell("a = 1", solution=True), cell(hashed, grade=True))
    folder = write(tmp_path / "ps", {"first.ipynb": first, "next.ipynb": notebook(cell("b = 2", solution=True))})
    draft = draft_from(folder / "first.ipynb")
    assert list(draft.starter) == ["first.py"]
    assert [("append(a)" in one["value"], "hidden" in one) for one in draft.automatic_checks()] == [(0, 0), (1, 1)]


def test_hidden_tests_in_a_test_file_stay_hidden(tmp_path):
    tests = "from twice import double\ndef test_two():\n    assert double(2) == 4\n"
    hidden = "### BEGIN HIDDEN TESTS\ndef test_three():\n    assert double(3) == 6\n### END HIDDEN TESTS\n"
    assert bring_in(tmp_path, {"twice.py": DOUBLE, "test_twice.py": tests + hidden}, "twice.py").returncode == 0
    assert lesson_file(tmp_path, "starter/test_twice.py") == tests
    assert scores(tmp_path, {"twice.py": "def double(x): return x * x"}) == [0, 0.5]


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
