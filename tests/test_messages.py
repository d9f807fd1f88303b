"""The mistake is named, and only as far as the evidence goes."""

import re

import pytest
from batches import grade_all, grade_by_lesson
from support import check, learn, linear, make_lesson, solution, write

pytestmark = pytest.mark.in_process

FORWARD = '    def forward(self):\n        """Store'

FOUNDING = {
    "no bias, in a loop": (
        "06",
        linear("self.value = 0\nfor x, w in zip(inputs, weights):\n    self.value += x * w"),
        "bias never",
    ),
    "returned": ("06", linear("return np.dot(inputs, weights) + bias"), "returns the right value.*`self.value`"),
    "printed": ("06", linear("print(np.dot(inputs, weights) + bias)"), "prints the right value"),
    "left in a local": ("06", linear("value = np.dot(inputs, weights) + bias"), "in `value`, but it is never stored"),
    "another attribute": ("06", linear("self.out = np.dot(inputs, weights) + bias"), "in `self.out`"),
    "misspelt method": (
        "06",
        solution("lesson-06", (FORWARD, FORWARD.replace("forward", "foward"))),
        "`foward`.*`forward`",
    ),
    "nested method": (
        "06",
        {
            "miniflow.py": re.sub(
                r'(?s)    def forward\(self\):\n        """Store.*?\+ bias',
                lambda m: "    " + m[0].replace("\n", "\n    "),
                linear()["miniflow.py"],
            )
        },
        "indented inside `__init__`",
    ),
    "a node for its value": (
        "06",
        linear("self.value = sum(x for x in self.inbound_nodes[0])"),
        "the object `self.inbound_nodes.0.` itself",
    ),
    "a node in a sum": (
        "06",
        linear("self.value = 1.0 + self.inbound_nodes[2]"),
        "the object `self.inbound_nodes.2.` itself",
    ),
    "list arithmetic": ("06", linear("self.value = sum(inputs * weights) + bias"), "lists do no arithmetic"),
    "no starting value": ("06", linear("self.value += bias"), "`self.value` is None here"),
    "sum as a variable": ("06", linear("sum = sum(inputs)"), "hides Python's own `sum`"),
    "items as positions": (
        "06",
        linear("for i in inputs:\n    self.value = inputs[i]"),
        "`i` holds an item|item rather",
    ),
    "seed assigned": ("09", solution("lesson-09", ("seed([42])", "seed = [42]")), "before any seed"),
    "no zip": ("06", linear("for x, w in inputs, weights:\n    self.value = x * w"), r"use zip\(\)"),
    "a long range": ("06", linear("for i in range(3):\n    self.value = inputs[i]"), "past the end"),
    "append assigned": (
        "06",
        linear("p = []\np = p.append(1)\nself.value = sum(p)"),
        "`append` changes the list itself and returns None",
    ),
    "a missing comma": ("09", solution("lesson-09", ("[0, 1, 1],", "[0, 1, 1]")), "comma is missing"),
    ".T called": ("09", solution("lesson-09", ("W.T", "W.T()")), "not a function"),
    "the global for the argument": ("09", solution("lesson-09", ("exp(-x)", "exp(-X)")), "`X` is the wrong variable"),
    "a row for a column": ("11", solution("lesson-11", ("X[:, 0]", "X[0]")), "picks a row, where a column"),
    "a function's name reused": (
        "11",
        solution("lesson-11", ("after = loss", "loss = after = loss")),
        "was a function",
    ),
    "no operator": ("06", linear("self.value = 2 bias"), "side by side"),
    "no f": ("11", solution("lesson-11", ('nudge:", round(slope, 3)', 'nudge: {slope:.3f}"')), "An `f` before"),
    "a wrong argument": (
        "11",
        solution("lesson-11", ("w + np.array([0.001, 0])", "w[0]")),
        "`predict` fails on what your code hands to it",
    ),
    "a crash like another mistake's": (
        "09",
        solution("lesson-09", ("X[0].re", "X[:, 0].re")),
        "Row and column are swapped",
    ),
    "the cause of a later crash": ("09", solution("lesson-09", ("[1, 1, 1]])", "[1, 1, 1]]).T")), "`X` is transposed"),
    "a crash halfway through building": (
        "09",
        solution("lesson-09", ("(3, 1)) - 1", "(3, 1))\nW -= one")),
        "`one` is not",
    ),
    "ten times a power": ("11", solution("lesson-11", ("[0.000001, 0]", "[10e-6, 0]")), "`10e-6` is the wrong value"),
    "the placeholder left below": ("09", solution("lesson-09", ("# Step 5", "X0 = None\n#")), "back to None"),
    "self in front of a local": ("06", linear("self.value = self.bias"), "a plain `bias`"),
    "emptied inputs": (
        "06",
        linear("self.value = bias\nwhile inputs:\n    self.value += inputs.pop() * weights.pop()"),
        "modifies its input",
    ),
    "Python 2": ("06", linear("print inputs"), "print needs parentheses"),
    "input()": ("06", linear("print(input('?'))"), r"calls input\(\)"),
    "a typo": ("06", linear("self.value = np.dot(inputs, wieghts) + bias"), "Did you mean `weights`"),
    "indentation": ("06", linear("x = 1\n  y = 2"), "Indentation error"),
    "math.exp on an array": ("09", solution("lesson-09", ("np.exp", "__import__('math').exp")), "np.exp, take arrays"),
    "shapes that do not fit": ("09", solution("lesson-09", ("W.T @ X0", "W @ X0")), "rows and columns of `W`"),
    "another variable": (
        "09",
        solution("lesson-09", ("X0 = X[0].reshape(3, 1)", "X0 = None\nx0 = X[0].reshape(3, 1)"), ("@ X0", "@ x0")),
        "in `x0`",
    ),
    "a wrong label": (
        "11",
        solution("lesson-11", ('"slope from the nudge:"', '"Slope from nudge:"')),
        "text around them",
    ),
}
# A slip is named when it is alone, and not when the second edit is what spoils the result.
SLIPS = {
    "an early bracket": ("11", [("round(after, 6))", "round(after), 6)")], "bracket closes too early"),
    "a harmless early bracket": (
        "11",
        [("# Step 2", "print('is', round(before), 6)\n#"), ("= 2 * (out", "= 0.01 + 3 * (out")],
        "bracket closes too early",
    ),
    "seed assigned": ("09", [("seed([42])", "seed = [42]")], "before any seed"),
    "seed assigned after a wrong y": (
        "09",
        [("seed([42])", "seed = [42]"), ("[[0], [0], [1], [1]]", "[[1], [0], [1], [0]]")],
        "before any seed",
    ),
}

LESSON = """
    title: Scale and shift
    steps:
      - title: Write it
        checks:
          - value: shift(A, b)
            given:
              A: rng.uniform(-5, 5, (rng.integers(1, 5), 3)).round(3)
              b: round(rng.uniform(1, 5), 2)
"""
GENERAL = {
    "3 * A + b": "nothing keeps it",
    "return str(3 * A + b)": "`str` does not belong",
    "return (3 * A + b).T": "swaps rows and columns",
    "return (3 * A + b).ravel()": "`ravel` does not belong",
    "return -(3 * A + b)": "opposite sign",
    "return (3 * A + b) / 2": "half",
    "return (3 * A + b) * 7": "7 times",
    "return 3 * A": "minus `b`",
    "return (3 * A + b).round(1)": "rounded to 1 decimal|`round` does not belong",
    "return 3 * A + b if len(A) == 2 else A * 0 + len(A)": "when `A` has a length other than 2",
    "return A * np.nan": "nan",
    "return np.exp(A * A * 1e9)": "overflow",
    "return 3 * A + np.random.random()": "different on each run",
    "seen.append(b); return 3 * A + sum(seen)": "second one is not",
    "return 3 * (A + b) / 1": "worked out in the wrong order",
}


SHIFT = "import numpy as np\nseen = []\ndef shift(A, b):\n    {}\n".format


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    answers = {name: (lesson, files) for name, (lesson, files, _) in FOUNDING.items()}
    answers |= {name: (lesson, solution(f"lesson-{lesson}", *edits)) for name, (lesson, edits, _) in SLIPS.items()}
    return grade_by_lesson(tmp_path_factory.mktemp("founding"), answers)


@pytest.mark.parametrize("name", FOUNDING)
def test_founding_mistakes_are_named(rows, name):
    assert re.search(FOUNDING[name][2], rows[name]["diagnosis"]), rows[name]["told"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return make_lesson(tmp_path_factory.mktemp("shift") / "course", LESSON, SHIFT("return 3 * A + b"), SHIFT("pass"))


@pytest.fixture(scope="module")
def general(course):
    return grade_all(course.parent, course, {body: SHIFT(body) for body in GENERAL})


def feedback_on(tmp_path, course, body):
    return check(tmp_path, "1", {"work.py": SHIFT(body)}, course)["feedback"]


@pytest.mark.parametrize("body", GENERAL)
def test_general_mistakes_need_no_authoring(general, body):
    assert re.search(GENERAL[body], general[body]["diagnosis"]), general[body]["told"]


def test_a_small_edit_points_at_the_line_without_the_fix(tmp_path, course):
    feedback = feedback_on(tmp_path, course, "scaled = A ** 3\n    return scaled + b")
    assert (feedback["line"], "`**` in `A ** 3` is the wrong operation" in feedback["diagnosis"]) == (4, True)
    assert "A * 3" not in str(feedback)


def test_a_mistake_in_a_step_that_passes_is_not_blamed(tmp_path):
    yaml = """
        title: Fares
        steps:
        - {title: One, checks: [{value: fare(km), given: {km: "rng.integers(2, 99)"}}]}
        - {title: Two, checks: [{value: both_ways(km), given: {km: "rng.integers(2, 99)"}}]}
        mistakes: [{replace: 6 * km, with: 3 * km, say: The fare is halved.}]
        """
    right = "def fare(km):\n    return 6 * km\ndef both_ways(km):\n    return 2 * fare(km)\n"
    course = make_lesson(tmp_path / "course", yaml, right)
    # Both give the same wrong answers in step 2.
    halved, one_way = (
        check(tmp_path, "1", {"work.py": right.replace(*edit)}, course)["feedback"]
        for edit in (("6 *", "3 *"), ("2 * ", ""))
    )
    assert (halved["step"], halved["diagnosis"]) == (1, "The fare is halved.")
    assert one_way["step"] == 2 and one_way["diagnosis"] != "The fare is halved."


def test_a_missing_line_is_no_evidence_for_a_mistake(tmp_path):
    yaml = """
        title: Sums
        steps: [{title: One, checks: [{output: work.py, stdin: "3", given: {stdin: "str(rng.integers(2, 99))"}}]}]
        mistakes: [{replace: "'Double:', 2 * n); print('Done'", with: "'oops'", say: A word is printed.}]
        """
    script = "n = int(input())\nprint('Got', n)\n{}\n"
    course = make_lesson(tmp_path / "course", yaml, script.format("print('Double:', 2 * n); print('Done')"))
    # Both lack the same line, and print something else in its place.
    known, other = (
        check(tmp_path, "1", {"work.py": script.format(f"print({word!r})")}, course)["feedback"]
        for word in ("oops", "hmm")
    )
    assert known["diagnosis"] == "A word is printed." != other["diagnosis"]


def test_a_known_mistakes_advice_does_not_go_to_code_that_follows_it(tmp_path):
    body = "for x, w in zip(inputs, weights):\n    total = 0\n    total += x * w\nself.value = total + bias"
    feedback = check(tmp_path, "6", linear(body))["feedback"]
    assert "set back on every turn" in feedback["diagnosis"]
    assert feedback["line"] == 34


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_blamed_only_for_the_result_that_it_spoils(rows, name):
    _, edits, told = SLIPS[name]
    assert rows[name]["status"] == "failed" and (told in rows[name]["told"]) == (len(edits) == 1), rows[name]["told"]


def test_no_evidence_gives_no_diagnosis(tmp_path, course):
    assert feedback_on(tmp_path, course, "return np.cos(A) * b + 11")["diagnosis"] is None


def test_an_exception_shows_only_the_students_lines(tmp_path):
    feedback = check(tmp_path, "6", linear("self.value = np.reshape(inputs, (5, 5))"))["feedback"]
    assert (feedback["file"], feedback["line"]) == ("miniflow.py", 33)
    assert set(re.findall(r"\w+\.py", feedback["message"])) == {"miniflow.py"}


def test_a_syntax_error_has_its_line(tmp_path):
    report = check(tmp_path, "6", linear("self.value = np.dot(inputs, weights + bias"))
    assert report["feedback"]["line"] == 33 and "Syntax error" in report["feedback"]["diagnosis"]


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("list(range(5000))", "[n + (n == 4321) for n in range(5000)]", "at [4321], yours has 4322 and not 4321"),
        ("'ab' * 900 + ' c'", "'ab' * 900 + '  c'", "at character 1802"),
    ],
)
def test_a_difference_far_in_is_pointed_out(tmp_path, right, wrong, told):
    course = make_lesson(tmp_path / "course", "title: T\nsteps: [{title: S, checks: [{value: x}]}]", f"x = {right}")
    assert told in check(tmp_path, "1", {"work.py": f"x = {wrong}"}, course)["feedback"]["message"]


@pytest.mark.own_process
def test_a_students_text_cannot_drive_the_terminal(tmp_path):
    write(tmp_path, linear(r"raise ValueError('\x1b]0;title\x07 [bold]x[/bold] \u202e')"))
    shown = learn("check", "6", ".", cwd=tmp_path).stdout
    assert r"\x1b]0;title\x07 [bold]x[/bold]" in shown and not set(shown) & set("\x1b\x07\u202e")
