"""Mistakes that nobody listed: the line is found and the mistake named by experiment, or nothing is claimed."""

import re
import subprocess
import sys

import pytest
from batches import course_with, grade_all, grade_by_lesson, notebook
from support import check, learn

pytestmark = pytest.mark.in_process

NUMBERS = {"n": "rng.integers(0, 7)", "xs": "rng.integers(-9, 10, n).tolist()"}
TASKS = {
    "count": (
        {"value": "count_over(xs, limit)", "given": NUMBERS | {"limit": "int(rng.integers(-9, 10))"}},
        "def count_over(xs, limit):\n    return sum(x > limit for x in xs)\n",
    ),
    "evens": ({"value": "evens(xs)", "given": NUMBERS}, "def evens(xs):\n    return [x for x in xs if x % 2 == 0]\n"),
    "spread": (
        {"value": "spread(xs)", "given": NUMBERS},
        "def spread(xs):\n    return max(xs) - min(xs) if xs else 0\n",
    ),
}


def function(head, body):
    return f"def {head}:\n" + "".join(f"    {line}\n" for line in body.split("; "))


def count(body):
    return "count", function("count_over(xs, limit)", body)


def evens(body):
    return "evens", function("evens(xs)", body)


def spread(body):
    return "spread", function("spread(xs)", body)


# Each has the line to change and the words.
NAMED = {
    "an equal entry": (
        *count("n = 0; for x in xs:;     if x >= limit:;         n += 1; return n"),
        4,
        "^It goes wrong when `limit` equals an entry of `xs`.* Look at the `>=`.$",
    ),
    "a test and its body on one line": (*count("n = 0; for x in xs:;     if x >= limit: n += 1; return n"), 4, "`>=`"),
    "reversed": (*count("return sum(x < limit for x in xs)"), 2, "wrong way round"),
    "an early return": (
        *count("n = 0; for x in xs:;     if x > limit:;         n += 1;     return n"),
        6,
        "only the first item is ever looked at|`return` is inside the loop",
    ),
    "a reset": (*count("n = 0; for x in xs:;     n = 0;     n += x > limit; return n"), 4, "`n` is set back"),
    "no update": (
        *count("n = i = 0; while i < len(xs):;     n += xs[i] > limit; return n"),
        4,
        "leaves `i`, `xs` unchanged|changes `i`",
    ),
    "one turn too many": (
        *count("n = 0; for i in range(len(xs) + 1):;     n += xs[i] > limit; return n"),
        3,
        "off by one|one turn too many",
    ),
    "two mistakes": (
        *count("n = 1; for x in xs:;     if x >= limit:;         n += 1; return n"),
        2,
        "`1` is the wrong value.*There is another mistake too.$",
    ),
    "an item for a list": (
        *evens("out = []; for x in xs:;     if x % 2 == 0:;         out += x; return out"),
        5,
        "`x` is a single item",
    ),
    "removing in a loop": (
        *evens("for x in xs:;     if x % 2:;         xs.remove(x); return xs"),
        4,
        "`xs.remove.x.` makes `xs` shorter while the loop goes through it",
    ),
    "a default that lasts": (
        "evens",
        function("evens(xs, out=[])", "for x in xs:;     if x % 2 == 0:;         out.append(x); return out"),
        4,
        "`out` is made only once",
    ),
    "the cause of a crash": (
        *spread("if not xs:;     return 0; xs = xs.sort(); return xs[-1] - xs[0]"),
        4,
        "`sort` changes the list itself and returns None",
    ),
    "no empty case": (*spread("xs = sorted(xs); return xs[-1] - xs[0]"), 3, "`xs` is empty"),
    "a test that never runs": (
        *spread("for x in xs:;     if len(xs) == 0:;         return 0;     return max(xs) - min(xs)"),
        3,
        "test for an empty `xs` is inside the loop",
    ),
    "a helper that is never called": (
        *spread("def inner():;     return max(xs) - min(xs) if xs else 0"),
        2,
        "never called",
    ),
    "a wrong answer when empty": (
        *spread("if len(xs) == 0:;     return []; return max(xs) - min(xs)"),
        3,
        "catches an empty",
    ),
    "endless recursion": (*spread("return spread(xs[1:])"), 2, "`spread....` leads to the very same call"),
}
# Each has words that would be false of it.
NOT_CLAIMED = {
    "an edit that fits only the empty list": (
        *spread("if not xs:;     return xs; return max(xs) - min(xs)"),
        "added up",
    ),
    "skipping the loop mends nothing": (
        *evens("i = 0; while i <= len(xs):;     xs = [x for x in xs if x != xs[i]];     i += 1; return xs"),
        "wrong way round",
    ),
    "one mistake is not two": (*count("return len([x for x in xs if x >= limit])"), "another mistake"),
    "a call that returns something": (*spread("sum = sum(xs); return sum"), "None"),
    "changing the input is allowed": (*spread("xs.sort(); return xs.pop() * 7 if xs else 5"), "modifies"),
    "a loop that reads its own variable": (*count("for j in range(j, len(xs)):;     return j"), "no times"),
    "a tuple is no array": (
        *evens("out = (); for x in xs:;     out += [x] if x % 2 == 0 else []; return out"),
        "arithmetic",
    ),
    "what gathers is no single item": (
        *evens("out = (); for x in xs:;     out = out + [x] * (x % 2 == 0); print(out)"),
        "single item",
    ),
    "nothing near": (*count("return (limit * 31 + len(xs) * 17) % 11"), "`"),
}


def course_for(folder, task):
    return course_with(folder, [TASKS[task][0]], TASKS[task][1], timeout=0.5)


def feedback_on(folder, course, program):
    return check(folder, "1", {"work.py": program}, course)["feedback"]


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    return {task: course_for(tmp_path_factory.mktemp(task), task) for task in TASKS}


@pytest.fixture(scope="module")
def rows(tmp_path_factory, courses):
    answers = {name: case[:2] for name, case in (NAMED | NOT_CLAIMED).items()}
    return grade_by_lesson(tmp_path_factory.mktemp("experiments"), answers, courses)


@pytest.mark.parametrize("name", NAMED)
def test_the_line_is_found_and_the_mistake_named(rows, name):
    _, program, line, words = NAMED[name]
    told = rows[name]["told"]
    assert re.search(words, rows[name]["diagnosis"]), told
    _, _, first_place = told.partition(" at work.py, ")
    assert first_place.startswith(f"line {line} > {program.splitlines()[line - 1].strip()} "), told


@pytest.mark.parametrize("name", NOT_CLAIMED)
def test_what_no_run_has_shown_is_not_claimed(rows, name):
    assert rows[name]["status"] == "failed" and NOT_CLAIMED[name][2] not in rows[name]["diagnosis"]


def test_the_cause_comes_before_the_crash(tmp_path, courses):
    message = feedback_on(tmp_path, courses["spread"], NAMED["the cause of a crash"][1])["message"]
    assert re.search(r"(?s)at +work.py, line 4.*fails at +work.py, line 5", message)


def test_the_input_shown_is_small_and_has_no_scaffolding(tmp_path):
    given = {"n": "rng.integers(1, 40)", "raw": "rng.uniform(1, 9, n)"}
    value = "xs = raw + 1\ntotal(xs)"
    course = course_with(tmp_path, [{"value": value, "given": given}], "def total(xs):\n    return xs.sum()\n")
    message = feedback_on(tmp_path, course, "def total(xs):\n    return xs.mean()\n")["message"]
    assert re.search(r"ran +total\(xs\)\nxs +\[\d+\.\d\d?, \d+\.\d\d?\]\n", message), message


def test_a_function_that_has_passed_is_not_blamed_for_what_it_is_fed(tmp_path):
    checks = [{"value": f"{name}(xs)", "given": {"xs": "rng.integers(1, 9, 3).tolist()"}} for name in ("mean", "shift")]
    right = function("mean(xs)", "return sum(xs) / len(xs)")
    right += function("shift(xs)", "m = mean({}); return [x - m for x in xs]")
    course = course_with(tmp_path, checks, right.format("xs"))
    feedback = feedback_on(tmp_path, course, right.format("str(xs).split(',')"))
    assert feedback["line"] == 4 and "`mean` fails on what your code hands to it" in feedback["diagnosis"]


@pytest.mark.own_process
def test_a_slow_loop_is_not_called_endless(tmp_path):
    checks = [{"value": "pairs(n)", "given": {"n": "int(rng.integers(10**5, 10**6))"}, "trials": 2}]
    course = course_with(tmp_path, checks, "def pairs(n):\n    return n * n\n", timeout=0.3)
    slow = function(
        "pairs(n)", "total = 0; for a in range(n):;     for b in range(n):;         total += 1; return total"
    )
    feedback = feedback_on(tmp_path, course, slow)
    assert "time limit" in feedback["message"] and "never" not in str(feedback)


def test_no_line_is_blamed_in_code_that_is_only_slow(tmp_path):
    checks = [{"value": "is_prime(1_000_000_007)"}, {"value": "is_prime(n)", "given": {"n": "rng.integers(50)"}}]
    body = "d = 2; while {} <= n:;     if n % d == 0:;         return False;     d += 1; return n > 1"
    course = course_with(tmp_path, checks, function("is_prime(n)", body.format("d * d")), timeout=0.3)
    slow = function("is_prime(n)", body.format("d + 1"))
    assert feedback_on(tmp_path, course, slow)["diagnosis"].startswith("Your code was still running")


def test_a_notebook_is_diagnosed_by_cell(tmp_path, courses):
    files = notebook("%time x = 1", NAMED["an equal entry"][1], "count_over([1], 0)")
    feedback = check(tmp_path, "1", files, courses["count"])["feedback"]
    assert "cell 3, line 4" in feedback["message"] and "Look at the `>=`" in feedback["diagnosis"]


def test_the_words_are_the_same_in_an_edition_in_a_class_and_on_a_busy_machine(tmp_path, courses):
    names = ["an equal entry", "two mistakes", "an early return"]
    answers, course = {name: NAMED[name][1] for name in names}, courses["count"]
    said = {name: feedback_on(tmp_path, course, program) for name, program in answers.items()}
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert {name: feedback_on(tmp_path, tmp_path / "edition", text) for name, text in answers.items()} == said
    spin = [sys.executable, "-c", "import time\nend = time.time() + 30\nwhile time.time() < end: pass"]
    load = [subprocess.Popen(spin) for _ in range(3)]
    try:
        rows = grade_all(tmp_path, course, answers, seed=77, env={"PYTHONHASHSEED": "7"})  # Another process.
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert {name: row["diagnosis"] for name, row in rows.items()} == {name: said[name]["diagnosis"] for name in names}
    assert [name for name in names if " ".join(said[name]["message"].split()) not in rows[name]["told"]] == []


def test_a_class_is_grouped_by_the_kind_of_mistake(tmp_path, courses):
    bodies = [
        "return sum(x >= limit for x in xs)",
        "return len([v for v in xs if limit <= v])",
        "return sum(x < limit for x in xs)",
    ]
    grade_all(tmp_path, courses["count"], {body: count(body)[1] for body in bodies})
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert re.findall(r'"members": ?\[([\d, ]*)\]', page) in (["0,1", "2"], ["0, 1", "2"])
    assert "Equal case, as in: " in page


def test_students_with_the_same_code_never_read_each_others_comments(tmp_path, courses):
    program = "def count_over(xs, limit):\n    return sum(x >=  # written by {}\n limit for x in xs)\n"
    names = [f"pupil{number}" for number in range(8)]
    rows = grade_all(tmp_path, courses["count"], {name: program.format(name) for name in names})
    assert all(set(re.findall(r"pupil\d", rows[name]["told"])) == {name} for name in names)


@pytest.mark.parametrize(
    ("check", "right", "wrong", "says", "never"),
    [
        ({"value": "f(a)", "given": {"a": "rng.integers(1, 9)"}}, "f = lambda a: a * 10**9",
         "f = lambda a: a * 10**9 + 1", "", "rounded"),
        ({"value": "f([3, 4, 5])"}, "f = sum",
         "def f(xs):\n    t = 0\n    for i in range(len(xs) + 1):\n        t += xs[i]\n    return t", "+ 1", "fixed"),
        ({"value": "f(a)", "given": {"a": "rng.integers(10**7, 10**8)"}}, "f = lambda a: a // 2",
         "f = lambda a: a // 2 + 0.5", "too large by 0.5", "lost its decimals"),
        ({"value": "f(xs); xs", "given": NUMBERS}, "f = list.sort", "def f(xs):\n    xs = list(xs)\n    xs.sort()",
         "The caller's stays", "None"),
    ],
)  # fmt: skip
def test_the_words_claim_nothing_false(tmp_path, check, right, wrong, says, never):
    (row,) = grade_all(tmp_path, course_with(tmp_path, [check], right), {"wrong": wrong}).values()
    assert row["status"] == "failed" and says in row["diagnosis"] and never not in row["diagnosis"], row["told"]


def test_a_line_too_many_is_traced_to_its_cause(tmp_path):
    start = "n = int(input())\nif n > 4:\n    print('Big:', n)\n"
    right = f"{start}else:\n    print('Small:', n)\n"
    answers = {
        "also runs after the `if`": f"{start}print('Small:', n)\n",
        "does harm": f"{right}    print('Small:', n)\n",
        "also prints `None`": right.replace("print('Big:', n)", "print(print('Big:', n))"),
    }
    if sys.version_info >= (3, 12):
        answers["`n + 1`"] = right.replace("'Big:', n", "f'Big: {n + 1}'")
    course = course_with(tmp_path, [{"output": "work.py", "given": {"stdin": "str(rng.integers(10))"}}], right)
    for words, row in grade_all(tmp_path, course, answers).items():
        assert row["status"] == "failed" and words in row["diagnosis"], row["told"]
