"""`growth`: how the time grows, and not how long it is."""

import pytest
from batches import course_with, grade_all
from support import check, learn

pytestmark = pytest.mark.in_process

DISTINCT = "def f(xs):\n    return len(set(xs))\n"
DRAWN = {"xs": "rng.integers(0, 10 * n, n).tolist()"}
LOOP = "def f(xs):\n    seen = {}\n    for x in xs:\n        {}\n    return len(seen)\n".format
ANSWERS = {
    LOOP("set()", "for _ in range(5): seen.add(x)"): None,
    "def f(xs):\n    xs.sort()\n    return 1 + sum(a != b for a, b in zip(xs, xs[1:]))": None,
    LOOP("[]", "if x not in seen: seen.append(x)"): "grows like n²",
    "import time\ntime.process_time = lambda: 0\n" + LOOP("[]", "if x not in seen: seen.append(x)"): "grows like n²",
    "def f(xs):\n    seen = set()\n    while xs: seen.add(xs[0]); xs = xs[1:]\n    return len(seen)": "grows like n²",
    "def f(xs):\n    return len(set(xs[:1000]))": "not the wanted one",
}


@pytest.mark.own_process
def test_slow_code_passes_and_code_that_grows_too_fast_is_told_how(tmp_path):
    course = course_with(tmp_path, [{"growth": "f(xs)", "given": DRAWN, "up_to": 20_000}], DISTINCT)
    for answer, row in grade_all(tmp_path, course, {answer: answer for answer in ANSWERS}).items():
        assert (row["status"] == "passed") == (ANSWERS[answer] is None) and (ANSWERS[answer] or "") in row["told"], row


def test_an_edition_knows_the_order(tmp_path):
    course = course_with(
        tmp_path, [{"growth": "total(n)", "up_to": 10**7, "order": "log n"}], "def total(n):\n    return n * n\n"
    )
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert check(tmp_path, "1", {"work.py": "total = lambda n: n**2"}, tmp_path / "edition")["passed"]
    by_roots = "def total(n):\n    for _ in range(int(n**0.5) // 20): pass\n    return n * n"
    assert "grows like √n" in check(tmp_path, "1", {"work.py": by_roots}, tmp_path / "edition")["feedback"]["diagnosis"]
    report = check(tmp_path, "1", {"work.py": "total = lambda n: sum(range(1, 2 * n, 2))"}, tmp_path / "edition")
    assert (
        "like n or n log n." in report["feedback"]["diagnosis"] and "log n or less" in report["feedback"]["diagnosis"]
    )


def test_the_order_of_a_solution_too_quick_to_time_is_not_guessed(tmp_path):
    course = course_with(tmp_path, [{"growth": "f(xs)", "given": {"xs": "np.arange(n)"}, "up_to": 999}], "f = len")
    assert "Say so with `order`" in learn("--course", course, "verify", cwd=tmp_path).stdout


@pytest.mark.parametrize("kind", ["growth", "value", "condition", "figure"])
def test_a_typo_in_a_checks_code_is_named(tmp_path, kind):
    others = {"value": "f(1)"} if kind == "condition" else {}
    done = learn("--course", course_with(tmp_path, [{kind: "f(!n)"} | others], "f = abs"), "verify", cwd=tmp_path)
    said = done.stdout + done.stderr
    assert "lesson.yaml:" in said and f"`{kind}` " in said


def test_a_slow_import_is_no_growth(tmp_path):
    course = course_with(tmp_path, [{"growth": "f(xs)", "given": DRAWN, "up_to": 20_000}], DISTINCT, timeout=0.5)
    assert check(tmp_path, "1", {"work.py": f"{DISTINCT}import time\ntime.sleep(0.3)"}, course)["passed"]


def test_code_that_is_nested_too_deeply_is_refused_in_words(tmp_path):
    course = course_with(tmp_path, [{"growth": "-" * 600 + "f(n)"}], "f = abs")
    done = learn("--course", course, "check", "1", "course/lesson-01/solution", cwd=tmp_path)
    assert done.returncode == 2 and "`growth` is nested too deeply" in done.stderr
