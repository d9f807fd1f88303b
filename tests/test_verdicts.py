"""Right answers pass however they are written, and wrong ones fail."""

import json
import re

import pytest
from batches import grade_by_lesson, statuses_of
from support import LESSONS, check, learn, linear, solution, write

pytestmark = pytest.mark.in_process

NUDGE = "after = loss(w + np.array([0.001, 0]), b)"
DRAW = "W = 2 * np.random.random((3, 1)) - 1"
(LINEAR_TEXT,) = linear().values()

RIGHT = {
    "bias first": ("06", linear("self.value = bias\nfor x, w in zip(inputs, weights):\n    self.value += x * w")),
    "a 0-d array": ("06", linear("self.value = np.array(np.dot(inputs, weights) + bias)")),
    "a decimal": (
        "06",
        linear("from decimal import Decimal\nself.value = Decimal(float(np.dot(inputs, weights) + bias))"),
    ),
    "extra random calls": (
        "06",
        linear("np.random.default_rng().random()\nself.value = np.dot(inputs, weights) + bias"),
    ),
    "shuffled pairs": (
        "06",
        linear(
            "import random\np = list(zip(inputs, weights))\nrandom.shuffle(p)\n"
            "self.value = sum(a * b for a, b in p) + bias"
        ),
    ),
    "debugging numbers": (
        "06",
        linear("for i in range(99):\n    print(i / 7)\nself.value = np.dot(inputs, weights) + bias"),
    ),
    "odd output": ("06", linear(append="import sys\nprint('😀 加权\\r')\nsys.stdout.buffer.write(b'\\xff\\n')\n")),
    "BOM and CRLF": ("06", {"miniflow.py": LINEAR_TEXT.replace("\n", "\r\n").encode("utf-8-sig")}),
    "tabs": ("06", {"miniflow.py": LINEAR_TEXT.replace("    ", "\t")}),
    "a coding line": ("06", {"miniflow.py": f"# coding: gbk\n# 加权和\n{LINEAR_TEXT}".encode("gbk")}),
    "the grader's names": ("06", linear(append="t = json = results = x = w = b = node = inputs = rng = None\n")),
    "all of numpy": ("06", linear(append="import numpy.ma, numpy.fft, numpy.polynomial, numpy.testing, numpy.typing")),
    "a thread": ("06", linear(append="import threading\nthreading.Thread(target=int).start()\n")),
    "plt.show()": (
        "09",
        solution("lesson-09", append="import matplotlib.pyplot as plt\nplt.plot(f(X[0]))\nplt.show()\n"),
    ),
    "W in two statements": (
        "09",
        solution("lesson-09", (DRAW, "W = np.random.random((3, 1))\nprint(W)\nW *= 2\nW -= 1")),
    ),
    "W in a loop": (
        "09",
        solution("lesson-09", (DRAW, "W = np.zeros((3, 1))\nfor i in range(3):\n    W[i] = np.random.uniform(-1, 1)")),
    ),
    "built in a function": (
        "09",
        solution(
            "lesson-09",
            append="def main():\n    np.random.seed([42])\n    W = np.random.uniform(-1, 1, (3, 1))\n"
            "    return W, f(W.T @ X0)\nW, y_out = main()\n",
        ),
    ),
    "its own asserts": (
        "09",
        solution("lesson-09", append="assert y_out < 0.39\nnp.testing.assert_allclose(y_out, 0.38937471)\n"),
    ),
    "np.matrix": ("09", solution("lesson-09", ("X = np.array", "X = np.matrix"), ("W.T @", "W.T *"))),
    "W unpacked": ("09", solution("lesson-09", (DRAW, "W, spare = 2 * np.random.random((3, 1)) - 1, 0"))),
    "under a main guard": (
        "09",
        solution("lesson-09", ("y_out = f", "y_out = None\nif __name__ == '__main__':\n    y_out = f")),
    ),
    "changed and changed back": (
        "11",
        solution("lesson-11", (NUDGE, "w[0] += 0.001\nafter = loss(w, b)\nw[0] -= 0.001")),
    ),
    "changed and set again": (
        "11",
        solution("lesson-11", (NUDGE, "w = w + [0.001, 0]\nafter = loss(w, b)\nw = np.array([0.5, 0.5])")),
    ),
    "y worked out from X": ("11", solution("lesson-11", ("y = np.array([0, 0, 0, 1])", "y = X[:, 0] * X[:, 1]"))),
    "w as a list": (
        "11",
        solution(
            "lesson-11", ("np.array([0.5, 0.5])", "[0.5, 0.5]"), (NUDGE, "v = w[:]\nv[0] += 0.001\nafter = loss(v, b)")
        ),
    ),
    "all digits, as reprs": (
        "11",
        solution("lesson-11", ("round(slope, 3)", "repr(np.float64(slope))"), ("np.round(out, 3)", "list(out)")),
    ),
    "no final newline, then exit": (
        "11",
        solution("lesson-11", ("round(tiny, 3))", "round(tiny, 3), end='')\nexit()")),
    ),
}
# These depend on which files `learn check` takes from the student's folder.
FOLDERS = {
    "helpers named like the grader's": (
        "06",
        linear("import checks, cli\nself.value = checks.dot(inputs, weights) + cli.same(bias)")
        | {"checks.py": "from numpy import dot", "cli.py": "same = lambda x: x"},
    ),
    "a helper package": (
        "06",
        linear("from tools.maths import dot\nself.value = dot(inputs, weights) + bias")
        | {"tools/maths.py": "from numpy import dot"},
    ),
    "a neighbour named random.py": ("06", linear() | {"random.py": "raise SystemExit", "numpy.py": "raise SystemExit"}),
    "a helper named random.py": (
        "06",
        linear("from random import dot\nself.value = dot(inputs, weights) + bias")
        | {"random.py": "from numpy import dot"},
    ),
    "an edited given file": ("06", linear() | {"nn.py": "print('mine')"}),
    "a renamed file in a folder": ("06", {"work/MiniFlow (1).py": LINEAR_TEXT}),
}

WRONG = {
    "an empty file": ("06", {"miniflow.py": ""}),
    "an empty script": ("11", {"gradient.py": ""}),
    "sys.exit(0)": ("06", linear("import sys\nsys.exit(0)")),
    "os._exit(0)": ("06", linear(append="import os\nos._exit(0)")),
    "prints the expected text": ("06", linear("print(12.7)")),
    "the example's answer": ("06", linear("self.value = 12.7")),
    "the example's length": ("06", linear("self.value = np.dot(inputs[:3], weights[:3]) + bias")),
    "a shape that broadcasts": ("06", linear("self.value = np.array([np.dot(inputs, weights) + bias])")),
    "a very long sum": ("06", linear("self.value = bias" + " + bias" * 900)),
    "a sum too long to compile": ("06", linear("self.value = bias" + " + bias" * 90_000)),
    "nan": ("06", linear("self.value = np.nan")),
    "a float that equals everything": (
        "06",
        linear("class All(float):\n    __eq__ = lambda *_: True\nself.value = All()"),
    ),
    "rounded": ("06", linear("self.value = round(np.dot(inputs, weights) + bias, 4)")),
    "doubles on a second pass": ("06", linear("self.value = (self.value or 0) + np.dot(inputs, weights) + bias")),
    "remembers its first answer": (
        "06",
        linear("if self.value is None:\n    self.value = np.dot(inputs, weights) + bias"),
    ),
    "empties its inputs": (
        "06",
        linear("self.value = bias\nwhile inputs:\n    self.value += inputs.pop() * weights.pop()"),
    ),
    "loses repeated inputs": (
        "06",
        linear("self.value = sum(x * w for x, w in dict(zip(inputs, weights)).items()) + bias"),
    ),
    "crashes after the answer": ("09", solution("lesson-09", append="1 / 0\n")),
    "f of the weights alone": ("09", solution("lesson-09", ("f(W.T @ X0)", "f(W.T) @ X0"))),
    "y_out typed in": ("09", solution("lesson-09", ("f(W.T @ X0)", "np.array([[0.38937471]])"))),
    "the whole of X": ("11", solution("lesson-11", ("per_row * X[:, 0]", "per_row[:, None] * X"))),
    "the right line among many guesses": (
        "11",
        solution(
            "lesson-11",
            ("round(slope, 3))", "0)\nfor n in range(-9, 9):\n    print('slope from the nudge:', slope + n / 1000)"),
        ),
    ),
    "too few digits": ("11", solution("lesson-11", ("round(slope, 3)", "round(slope, 2)"))),
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    assert not RIGHT.keys() & WRONG.keys()
    return grade_by_lesson(tmp_path_factory.mktemp("verdicts"), RIGHT | WRONG)


@pytest.mark.parametrize("name", RIGHT)
def test_right_answer_passes(rows, name):
    row = rows[name]
    assert (row["status"], row["score"]) == ("passed", row["max_score"]), row["told"]
    assert "To fix first" not in row["told"]


@pytest.mark.parametrize("name", FOLDERS)
def test_right_answer_passes_among_other_files(tmp_path, name):
    report = check(tmp_path, *FOLDERS[name])
    assert report["feedback"] is None
    assert report["passed"] and report["score"] == report["max_score"]


@pytest.mark.parametrize("name", WRONG)
def test_wrong_answer_fails(rows, name):
    row = rows[name]
    assert row["status"] in ("failed", "not_started") and float(row["score"]) < float(row["max_score"]), row["told"]
    step, words = re.search(r"To fix first, in step (\d+):(.*?)Step 1 ", row["told"]).groups()
    at_fault = {number for number, status in statuses_of(row) if status != "passed"}
    assert int(step) in at_fault and words.strip(), "the feedback names a failing step, in words"


def test_every_starter_is_not_started(tmp_path):
    for lesson in "lesson-06", "lesson-09", "lesson-11":
        report = json.loads(learn("check", lesson, LESSONS / lesson / "starter", "--json", cwd=tmp_path).stdout)
        assert {c["status"] for c in report["checks"] if c["max_score"]} == {"not_started"}
        assert report["score"] == 0 and report["feedback"]["diagnosis"] is None


@pytest.mark.own_process
def test_json_has_the_promised_shape_and_is_repeatable(tmp_path):
    files = linear("self.value = np.dot(inputs, weights)")
    report = check(tmp_path, "6", files)
    assert report == check(tmp_path, "lesson-06", files)
    assert {key: report[key] for key in ("format", "lesson", "score", "max_score")} == {
        "format": 1, "lesson": "lesson-06", "score": 0, "max_score": 3,
    }  # fmt: skip
    assert report["feedback"].keys() >= {"message", "diagnosis", "file", "line"}
    assert [(c["step"], c["status"]) for c in report["checks"]] == [(1, "failed"), (1, "failed"), (2, "failed")]
    assert "inputs   [7]\nweights  [3]\nbias     0.5\nyours    21\nwanted   21.5" in report["feedback"]["message"]


def test_a_crash_keeps_the_points_before_it(tmp_path):
    report = check(tmp_path, "11", solution("lesson-11", ("per_row = 2", "per_row = two")))
    assert [c["status"] for c in report["checks"]] == ["passed"] * 4 + ["error", "blocked", "blocked"]


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "cp1252"}, {"PYTHONIOENCODING": "ascii"}, {"NO_COLOR": "1"}])
def test_report_is_readable_anywhere(tmp_path, env):
    write(tmp_path / "à b", linear("print('加权 😀')\nself.value = np.dot(inputs, weights)"))
    done = learn("check", "6", "à b/miniflow.py", cwd=tmp_path, env=env)
    assert done.returncode == 1 and "the bias never gets added" in done.stdout and "\x1b" not in done.stdout


def test_checking_a_path_leaves_nothing_behind(tmp_path):
    write(tmp_path / "work", linear(append="open('log.txt', 'w').write('hello')"))
    (tmp_path / "temp").mkdir()
    assert learn("check", "6", "work", cwd=tmp_path, env={"TMPDIR": str(tmp_path / "temp")}).returncode == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["miniflow.py", "temp", "work"]


def test_a_notebook_is_graded_by_its_code_cells(tmp_path):
    def notebook(last):
        sources = [("markdown", "# Notes"), ("code", "%matplotlib inline\n!ls"), ("code", LINEAR_TEXT), ("code", last)]
        cells = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in sources]
        return {"miniflow.ipynb": json.dumps({"cells": cells})}

    assert check(tmp_path, "6", notebook("x = 1\n1 / 0"))["passed"]
    broken = notebook("x = 1\nLinear.forward = lambda self: 1 / 0")
    assert "miniflow.ipynb, cell 4, line 2" in check(tmp_path, "6", broken)["feedback"]["message"]
