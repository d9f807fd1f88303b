"""Each kind of check, on lessons of its own."""

import re

import pytest
from batches import course_with, grade_all
from support import check, learn, make_lesson, write

pytestmark = pytest.mark.in_process

NP = "import numpy as np\n"
ROOT = "def f(n):\n    if n < 0:\n        raise ValueError('negative')\n    return n ** 0.5"
JUDGES = "def is_root(value, n):\n    return abs(value * value - n) < 0.01 or 'Its square is not n.'\n"
GRADIENT = "{gradient: grad(w), of: loss(w), wrt: w, given: {w: 'rng.normal(size=(2, 3))'}}"
CUBES = NP + "loss = lambda w: np.sum(w ** 3)\ngrad = lambda w: 3 * w ** 2"
GREET = "{output: work.py, stdin: Ada, expect: 'Hello, Ada', given: {stdin: 'str(rng.choice([\"Bo\", \"Cy\"]))'}}"
PARITY = "n = 4\nprint('even' if n % 2 == 0 else 'odd')"
NO_LOOPS = "{value: 'f([1, 2])'}, {rule: No loops., forbid: [loop, call np.sum, import math], inside: f}"

# A check, its solution, and answers. None means that the answer is right; text is part of what it is told.
CASES = [
    ("{value: x}", "x = {'a': (1, 2.0), 'b': {3, 4}}", {
        "x = {'b': frozenset([4, 3.0]), 'a': [True, 2]}": None,
        "x = {'a': (1, 2)}": "key 'b' is missing",
        "x = {'a': (1, 2), 'b': [3, 4]}": "should be a set",
    }),
    ("{value: x}", "x = 10**30", {"x = 10**30": None, "x = 10**30 + 1": ""}),
    ("{value: x}", "x = 10**9", {"x = 1e9": None, "x = 10**9 + 1": ""}),
    ("{value: x, expect: yes}", "x = True", {NP + "x = np.True_": None, "x = 'True'": "not a string"}),
    ("{value: x, expect: no}", "x = 'no'", {"x = 'no'": None, "x = 'No'": "upper and lower case"}),
    ("{value: x, expect: 010}", "x = 10", {"x = 10": None, "x = 8": ""}),
    ("{value: x, tolerance: 1e-2}", "x = 1.0", {"x = 1.009": None, "x = 1.02": ""}),
    ("{value: x, same_type: yes}", NP + "x = np.ones(2)", {
        NP + "x = np.ones(2, 'float32')": None,
        NP + "x = np.array([1, 1])": "each is an int",
        "x = [1, 1]": "needs an array",
    }),
    ("{value: x, same_type: containers}", NP + "x = np.ones(2)", {
        NP + "x = np.array([1, 1])": None,
        "x = [1, 1]": "needs an array",
    }),
    ("{value: len(x)}", "x = [1, 2]", {"len = 5\nx = 'ab'": None}),
    ("{value: f(g), given: {g: 'lambda v: v + 1'}}", "f = lambda g: g(2)", {"f = lambda h: h(2)": None}),
    ("{setup: n = 3, value: f(n)}", "f = lambda n: n", {"f = abs": None, "f = lambda n: 0": "ran f(n) yours"}),
    ("{output: work.py, expect: ''}", "x = 1", {"x = 2": None, "print('hi')": "nothing printed"}),
    ("{output: work.py, expect: 'n: 1 True'}", "print('n:', 1, True)", {
        "print('n: np.float64(1.0) np.True_', end='\\r\\n')": None,
        "print('n: 1.4 True')": "",
    }),
    ("{output: work.py}", "print('a b')", {"print('a b  ')": None, "print('a  b')": "a space"}),
    ("{output: work.py}", NP + "print(np.arange(40) / 7)", {"print([n / 7 for n in range(40)])": None}),
    ("{output: work.py, expect: even, rerun_with: {n: rng.integers(99)}}", PARITY, {
        "n = 4\nprint('n is', n)\nprint(['even', 'odd'][n % 2])": None,
        "n = 4\nprint('even')\nprint('odd')": "also prints",
        "print('even')": "never sets `n`",
    }),
    ("{output: work.py, verbatim: true}", "print('a  2.50')", {
        "print('a  2.50 ')": None,
        "print('a  2.5')": "lacks '0'",
    }),
    ("{value: f(n), given: {n: rng.integers(999)}}", "f = lambda n: n", {
        "f = lambda n: n or 1": "n       0",
        "f = lambda n: n % 998": "n       998",
    }),
    ("{value: x}", "x = 3**39", {"x = 3**39": None, "x = 3.0**39": ""}),
    ("{value: f(2)}, {rule: Recurse., require: [recursion], inside: f}", "def f(n): return n and f(n - 1)", {
        "def f(n):\n    def g(k): return k and g(k - 1)\n    return g(n)": None,
        "def f(n): return 0": "f needs recursion",
    }),
    ("{output: work.py, rerun_with: {w: rng.random()}}", "w = 0.5\nw = w - 0.2 * w\nprint(w)", {
        "w = 0.5\nprint(0.8 * w)": None,
        "w = 0.5\nw = 0.4\nprint(w)": "",
    }),
    ("{value: x, rerun_with: {x: 'rng.random(3).tolist()'}, examples: [{x: [2, 1]}]}", "x = [1, 2]\nx.sort()", {
        "x = [1, 2]\nx = sorted(x)": None,
        "x = [1, 2]": "",
    }),
    ("{output: work.py, rerun_with: {n: 'rng.integers(1, 5)'}}", "n = 3\nfor i in range(n): print(i)", {
        "n = 3\nprint('n is', n)\nprint(*range(n), sep='\\n')": None,
        "n = 3\nfor i in range(n + 1): print(i)": "prints 4 lines of this kind",
    }),
    ("{value: x, same_type: true}", "x = {'a': [1], 'b': 2}", {"x = {'b': 2, 'a': [1]}": None}),
    ("{value: x, expect: 2880067194370816120}", "x = 2880067194370816120", {"x = 2880067194370816121": ""}),
    ("{output: work.py}", "print(7**400)", {"print(7**400)": None, "print(10**400)": ""}),
    ("{value: x}", "x = {0.1 + 0.2: 1}", {"x = {0.3: 1}": None, "x = {0.31: 1}": ""}),
    ("{value: x}", NP + "x = np.zeros((0, 3))", {"x = []": None, NP + "x = np.zeros((0, 2))": "shape"}),
    ("{value: i, condition: '[5, 9][value] == 9'}", "i = 1", {"i = -1": None, "i = 7": "IndexError"}),
    (GREET, "print('Hello,', input())", {
        "print(f\"Hello, {input('Name? ')}\")": None,
        "print('Name? ', end='')\nprint('Hello,', input())": None,
        "print('Hello,', open(0).read())": None,
        "input(), input()": "more often than there are lines",
        "print('Hello, Ada')": "wanted  Hello, ",
    }),
    (GRADIENT, CUBES, {
        "grad = lambda w: w * w * 3": None,
        "def grad(w):\n    g = 3 * w ** 2\n    g[1, 2] = 0\n    return g": "slope for w[1][2] is 0",
        "loss = lambda w: 0\ngrad = lambda w: 0 * w": "slope for w[0][0]",
    }),
    ("{value: f(n), given: {n: 'rng.integers(2, 99)'}, condition: abs(value ** 2 - n) < 0.01, say: a root}", ROOT, {
        "f = lambda n: -(n ** 0.5)": None,
        "f = lambda n: n / 2": "a root",
        "f = lambda n: 'text'": "a string",
        "f = lambda n: [n ** 0.5] * 2": "a list",
    }),
    ("{value: f(9), condition: not value > 5}", ROOT, {"f = lambda n: float('nan')": "nan"}),
    ("{value: f(n), given: {n: 'rng.integers(2, 99)'}, judge: 'judges.py:is_root'}", ROOT, {
        "f = lambda n: -(n ** 0.5)": None,
        "f = lambda n: n": "Its square is not n.",
    }),
    ("{value: f(-1), raises: ValueError, containing: Negative}", ROOT, {
        "class Mine(ValueError): pass\ndef f(n): raise Mine('a negative n')": None,
        "f = lambda n: ValueError()": "has to be raised",
        "f = lambda n: 0": "should raise ValueError",
        "def f(n): raise TypeError('negative')": "TypeError",
        "def f(n): raise ValueError('bad')": "should contain",
        "raise ValueError('negative')": "ValueError",
    }),
    (NO_LOOPS, "f = None\ndef f(x): return sum(x)", {
        "for _ in []: pass\ndef f(x): return x[0] + x[1]  # for": None,
        "def g(x): return sum(n for n in x)\ndef f(x): return g(x)": "a loop",
        "from numpy import sum as add\ndef f(x): return add(x)": "a call to np.sum",
        "import math as m\ndef f(x): return m.fsum(x)": "an import of math",
    }),
]  # fmt: skip


def lesson_with(tmp_path, checks, solution, judges=JUDGES):
    yaml = f"title: T\nsteps:\n  - title: S\n    checks: [{checks}]"
    return make_lesson(tmp_path / "course", yaml, solution, **{"judges.py": judges})


def in_file(checks, file):
    return re.sub(r"{(?=value|setup|gradient|rule)", f"{{file: {file}, ", checks).replace("work.py", file)


def lesson_of(folder, numbers):
    """A course of one lesson, in which each of these cases has a step and a file. Also returns its solution."""
    yaml, files, solutions = "title: T\nsteps:\n", {"judges.py": JUDGES}, {}
    for number in numbers:
        file, (checks, solution, _) = f"case{number}.py", CASES[number]
        yaml += f"  - title: S\n    checks: [{in_file(checks, file)}]\n"
        files |= {f"starter/{file}": "# Write your code here.\n", f"solution/{file}": solution}
        solutions[file] = solution
    return write(folder / "course/lesson-01", files | {"lesson.yaml": yaml}).parent, solutions


STEPS = 8  # to a lesson. Each lesson costs a command, and each step slows every answer.


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """Each answer is handed in beside the solutions of its lesson's other cases."""
    rows = {}
    for first in range(0, len(CASES), STEPS):
        folder, numbers = tmp_path_factory.mktemp("kinds"), range(len(CASES))[first : first + STEPS]
        course, solutions = lesson_of(folder, numbers)
        work = {(n, answer): solutions | {f"case{n}.py": answer} for n in numbers for answer in CASES[n][2]}
        rows |= grade_all(folder, course, work)
    return rows


@pytest.mark.parametrize("number", range(len(CASES)), ids=[case[0][:40] for case in CASES])
def test_kind(rows, number):
    for answer, told in CASES[number][2].items():
        row = rows[number, answer]
        if told is None:
            assert row["status"] == "passed", (answer, row["told"])
        else:
            advice = row["told"].partition(f"To fix first, in step {number % STEPS + 1}:")[2].partition("Step 1 ")[0]
            assert advice and " ".join(told.split()) in advice, (answer, row["told"])


@pytest.mark.own_process
def test_every_kinds_solution_passes_from_the_cache_too(tmp_path):
    course, solutions = lesson_of(tmp_path, range(len(CASES)))
    for _ in "observed", "cached":
        assert check(tmp_path, "1", solutions, course)["feedback"] is None


def test_a_rule_gives_no_points_for_doing_nothing(tmp_path):
    course = lesson_with(tmp_path, NO_LOOPS, "def f(x): return sum(x)")
    assert check(tmp_path, "1", {"work.py": "def f(x): pass"}, course)["score"] == 0


def test_a_faulty_judge_is_not_the_students_zero(tmp_path):
    course = lesson_with(
        tmp_path, "{value: f(9), judge: 'judges.py:j'}", ROOT, "def j(value):\n    return 1 / (value - 2) > 0"
    )
    write(tmp_path, {"work.py": "f = lambda n: 2.0"})
    done = learn("--course", course, "check", "1", "work.py", cwd=tmp_path)
    assert done.returncode == 2 and "lesson.yaml:4" in done.stderr and "ZeroDivisionError" in done.stderr


def test_a_missing_file_does_not_cost_the_others_points(tmp_path):
    course = lesson_with(tmp_path, "{value: a, file: work.py}, {value: b, file: more.py}", "a = 1")
    write(course / "lesson-01", {"starter/more.py": "", "solution/more.py": "b = 2"})
    report = check(tmp_path, "1", {"work.py": "a = 1"}, course)
    assert report["score"] == 1 and "more.py is missing" in report["feedback"]["message"]


def test_a_script_that_prints_something_else_has_been_started(tmp_path):
    course = lesson_with(tmp_path, "{output: work.py}", "print('tea 2.50')\nprint('total 2.50')")
    assert check(tmp_path, "1", {"work.py": "print('hello')"}, course)["checks"][0]["status"] == "failed"


def test_one_example_is_too_little_to_blame_a_line(tmp_path):
    course = lesson_with(tmp_path, "{value: 'f(2, 2)'}", "def f(a, b): return a * b")
    assert check(tmp_path, "1", {"work.py": "def f(a, b): return a - b + 1"}, course)["feedback"]["diagnosis"] is None


@pytest.mark.parametrize(
    ("condition", "needs_numpy"), [("value == [x]", False), ("np.all(value)", True), ("value[0] == v.sum()", True)]
)
def test_the_judge_loads_numpy_only_for_a_condition_that_needs_it(tmp_path, condition, needs_numpy):
    given = {"x": "3"} | ({"v": "np.ones(3)"} if "v." in condition else {})
    course = course_with(tmp_path, [{"value": "f(x)", "given": given, "condition": condition}], "f = lambda x: [x]")
    arguments = "--course", course, "check", "1", course / "lesson-01/solution"
    done = learn(*arguments, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0 and (" numpy._" in done.stderr or " numpy.core" in done.stderr) == needs_numpy
