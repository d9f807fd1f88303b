"""What learners' public solutions to well-known assignments do, written again in small."""

import pytest
from batches import course_with
from support import check_directly

COPY = "import sys\n{}\nopen('out.txt', 'w').write(open(sys.argv[1]).read())\n"
REFUSE = "if len(sys.argv) < 2:\n    {}"
COPYING = [
    {"output": "work.py", "args": ["in.txt"], "files": {"in.txt": "a"}, "writes": ["out.txt"]},
    {"output": "work.py", "args": [], "exit": 1},
]
GAUGE = {"value": "is_full(n)", "given": {"n": "int(rng.integers(85, 101))"}}
JAR = """
class Jar:
    def __init__(self, size):
        self.size = size
    @property
    def size(self):
        return self._size
    @size.setter
    def size(self, size):
        if size {} 0:
            raise ValueError
        self._size = size
"""


def report(course, work, sandbox):
    return check_directly(course / "lesson-01", {"work.py": work}, sandbox)


def statuses(course, work, sandbox):
    return [one["status"] for one in report(course, work, sandbox)["checks"]]


@pytest.mark.parametrize(
    ("refusal", "status"),
    [
        ("sys.exit('Give a file')", "passed"),
        ("print('Give a file'); sys.exit(1)", "passed"),
        ("print('Usage'); sys.exit()", "failed"),
        ("raise ValueError", "error"),
    ],
)
def test_a_refusal_may_be_worded_freely(tmp_path, sandbox, refusal, status):
    course = course_with(tmp_path, COPYING, COPY.format(REFUSE.format("print('Usage', file=sys.stderr); sys.exit(1)")))
    assert statuses(course, COPY.format(REFUSE.format(refusal)) + "print('Done')", sandbox) == ["passed", status]


def test_other_words_than_the_solutions_are_wrong_and_not_unstarted(tmp_path, sandbox):
    course = course_with(tmp_path, COPYING, COPY.format(REFUSE.format("sys.exit('Usage')")))
    assert statuses(course, COPY.format(REFUSE.format("sys.exit('No file')")), sandbox) == ["passed", "failed"]
    assert "should expect inputs like these" in report(course, COPY.format(""), sandbox)["feedback"]["diagnosis"]


def test_a_helper_of_the_solution_is_not_asked_for(tmp_path, sandbox):
    solution = "def level(n):\n    return n - 99\ndef is_full(n):\n    return level(n) >= 0\n"
    course = course_with(tmp_path, [GAUGE], solution, "def is_full(n):\n    pass\n")
    feedback = report(course, "def is_full(n):\n    return {}.get(n) > 0\n", sandbox)["feedback"]
    assert feedback["line"] == 2 and "level" not in str(feedback)


def test_a_number_other_than_the_one_in_the_task_is_found(tmp_path, sandbox):
    course = course_with(tmp_path, [GAUGE], "def is_full(n):\n    return n >= 99\n")
    lesson = course / "lesson-01/lesson.yaml"
    lesson.write_text(lesson.read_text().replace('"title": "Part 1"', '"title": "A", "task": "Full is 99% or more."'))
    assert "`90` is the wrong value" in str(report(course, "def is_full(n):\n    return n >= 90\n", sandbox))


def test_a_slip_in_a_setter_is_found(tmp_path, sandbox):
    course = course_with(tmp_path, [{"value": "Jar(n).size", "given": {"n": "int(rng.integers(9))"}}], JAR.format("<"))
    feedback = report(course, JAR.format("<="), sandbox)["feedback"]
    assert feedback["line"] == 10 and "Look at the `<=`" in feedback["diagnosis"]


def test_chance_is_not_blamed_where_it_is_asked_for(tmp_path, sandbox):
    check = {"value": "[roll() for _ in range(60)]", "condition": "min(value) >= 1", "say": "rolls of a die"}
    roll = "import random\ndef roll():\n    return random.choice([{}, 2, 3])\n"
    assert "seed" not in str(report(course_with(tmp_path, [check], roll.format(1)), roll.format(-7), sandbox))


def test_of_a_long_text_the_line_that_differs_is_shown(tmp_path, sandbox):
    chart = "def chart():\n    return ''.join(f'{{n:3}}| {{\"o\" * (n < {})}}\\n' for n in range(100, -1, -10))\n"
    course = course_with(tmp_path, [{"value": "chart()"}], chart.format(45))
    assert "yours   line 6 is ' 50| o'" in report(course, chart.format(55), sandbox)["feedback"]["message"]


def test_an_import_that_never_ends_is_tried_once(tmp_path, sandbox):
    course = course_with(tmp_path, [{"value": "f(1)"}, {"value": "f(2)"}], "def f(n): return n", timeout=0.3)
    work = "import random\ndef f(n):\n    while random.random() < 2:\n        pass\nf(3)\n"
    assert statuses(course, work, sandbox) == ["error", "blocked"]


def test_an_endless_loop_that_the_import_calls_is_named(tmp_path, sandbox):
    course = course_with(tmp_path, [GAUGE], "def is_full(n):\n    return n >= 99\n")
    work = "def is_full(n):\n    return n >= 99\ndef demo(left):\n    while left > 0:\n        print(left)\ndemo(3)\n"
    feedback = report(course, work, sandbox)["feedback"]
    assert "leaves `left` unchanged" in feedback["diagnosis"] and "raised" not in feedback["message"]


GRID = {"value": "marked(grid), grid", "given": {"grid": "rng.integers(9, size=(2, 2)).tolist()"}}
MARKED = "def marked(grid):\n    new = {}\n    new[0][0] = -1\n    return new\n"
SHELF = "class Shelf:\n    def __init__(self):\n        self.books = ['Emma', 'Ulysses']\n"
SHELF += "    def titles(self):\n        return {}\n"
MAIN = "def main():\n    print({!r})\n{}"
THIRD = {"value": "third(n)", "given": {"n": "int(rng.integers(99))"}}
# Each is a check, the solution, a learner's version, and what is said of it.
SLIPS = {
    "a shallow copy": (GRID, MARKED.format("[*map(list, grid)]"), MARKED.format("grid.copy()"), "only the outer level"),
    "no copy": (
        {"value": "shelf = Shelf()\nshelf.titles().clear()\nshelf.books"},
        SHELF.format("self.books[:]"),
        SHELF.format("self.books"),
        "`self.books` is handed out itself",
    ),
    "no call": ({"output": "work.py"}, MAIN.format("Hi", "main()"), MAIN.format("Hi", ""), "nothing calls it"),
    "a capital": ({"output": "work.py"}, "print('No match')", "print('No Match')", "capital letters"),
    "no rounding": (THIRD, "third = lambda n: round(n / 3, 3)", "third = lambda n: n / 3", "should have 3 decimals"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_the_slip_is_named(tmp_path, sandbox, name):
    check, solution, work, words = SLIPS[name]
    assert words in report(course_with(tmp_path, [check], solution), work, sandbox)["feedback"]["diagnosis"]


def test_a_step_is_explained_by_its_own_check(tmp_path, sandbox):
    given = {"a": "Day(int(rng.integers(3)))", "b": "Day(int(rng.integers(3)))"}
    day = "class Day:\n    def __init__(self, n):\n        self.n = n\n"
    day += "    def __lt__(self, b):\n        return self.n {} b.n\n"
    day += "    def __sub__(self, b):\n        return {}\n"
    checks = [{"value": "a < b", "given": given}, {"value": "a - b", "given": given}]
    course = course_with(tmp_path, checks, day.format("<", "self.n - b.n"))
    feedback = report(course, day.format("<=", "7"), sandbox)["feedback"]
    assert feedback["step"] == 1 and "a < b" in feedback["message"]


def test_no_loose_edit_is_fitted_to_one_odd_input(tmp_path, sandbox):
    examples = [{"rows": "[[0, 0], [1, 1]]"}]
    check = {"value": "full(rows)", "examples": examples, "given": {"rows": "[[0, 1], [int(rng.integers(2, 99))] * 2]"}}
    full = "def full(rows):\n    for row in rows:\n        if row[0] == row[1]{}:\n            return row[0]\n"
    feedback = report(course_with(tmp_path, [check], full.format(" != 0")), full.format(""), sandbox)["feedback"]
    assert "reverse" not in str(feedback) and "[[0, 0], [1, 1]]" in feedback["message"]


@pytest.mark.parametrize("stuck", ["main()", "while True: pass"])
def test_a_hang_under_the_main_guard_costs_no_function_its_points(tmp_path, sandbox, stuck):
    course = course_with(tmp_path, [{"value": "f(1)"}, {"value": "g(2)"}], "f = g = abs", timeout=0.3)
    work = f"g = abs\ndef main():\n    while True: pass\nif __name__ == '__main__':\n    {stuck}\n"
    assert statuses(course, work, sandbox) == ["error", "passed"]
