"""A malformed lesson is reported at its line, with the fix."""

import subprocess
import sys

import pytest
from support import LESSONS, PATIENCE, check_directly, learn, make_lesson, write

from grader.errors import LessonError

pytestmark = pytest.mark.in_process

GOOD = """title: Twice
timeout: 5
steps:
  - title: Double it
    hints:
      - Add it to itself.
    checks:
      - value: f(x)
        given:
          x: rng.random()
        points: 2
mistakes:
  - replace: 2 * x
    with: x
    say: It is not doubled.
"""
FAULTS = [
    ("points", "pionts", 11, "Did you mean `points`?"),
    ("- value", "- valeu", 8, "Did you mean `value`?"),
    ("points: 2", "points: 2\n        points: 3", 12, "repeated"),
    ("points: 2", "points: many", 11, "needs a number"),
    ("points: 2", "points: -1", 11, ">= 0"),
    ("points: 2", "hidden: maybe", 11, "true or false"),
    ("points: 2", "wrt: x", 11, "belongs in a check with `gradient`"),
    ("points: 2", "file: wrok.py", 11, "Did you mean `work.py`?"),
    ("points: 2", "expect: 7", 8, "`expect` says 7"),
    ("Add it to itself.", "Note: add it.", 6, "quotes"),
    ("f(x)\n", "f(x\n", 8, "not valid Python"),
    ("f(x)\n", "y = f(x)\n", 8, "must end in an expression"),
    ("f(x)\n", "g(x)\n", 8, "NameError"),
    ("f(x)\n", "f\n", 8, "cannot be compared"),
    ("rng.random()", "rng.random(", 10, "not valid Python"),
    ("rng.random()", "rng.nope()", 8, "`x` raised AttributeError"),
    ("value: f(x)", f"tests: {'long' * 100}.py", 8, "is missing"),
    ("points: 2", 'judge: "a\\0.py:f"', 8, "No file can have this name"),
    ("given:", "rerun_with:", 8, "NameError"),
    ("replace: 2 * x", "replace: 3 * x", 13, "is not in solution/work.py"),
    ("    say: It is not doubled.\n", "", 13, "`say` is missing"),
    ("    hints:", "\thints:", 5, "spaces, not tabs"),
    (GOOD[GOOD.index("    checks") : GOOD.index("mistakes")], "", 3, "no automatic check"),
    (GOOD, "", 1, "keys with values"),
    ("timeout: 5", "timeout: " + "[" * 9000, 2, "nested"),
    (
        "timeout: 5",
        "a: &a [x, x]\n"
        + "".join(f"k{n}: &k{n} [*{f'k{n - 1}' if n else 'a'}, *a{f', *k{n - 1}' * bool(n)}]\n" for n in range(40)),
        16,
        "parts",
    ),
]


def check_with(tmp_path, yaml):
    course = make_lesson(tmp_path / "course", "", "f = lambda x: 2 * x", **{"lesson.yaml": yaml})
    return learn("--course", course, "check", "1", course / "lesson-01/solution", cwd=tmp_path)


@pytest.mark.parametrize(("old", "new", "line", "fix"), FAULTS, ids=[fault[3] for fault in FAULTS])
def test_fault(tmp_path, sandbox, old, new, line, fix):
    course = make_lesson(tmp_path / "course", "", "f = lambda x: 2 * x", **{"lesson.yaml": GOOD.replace(old, new)})
    with pytest.raises(LessonError) as fault:
        check_directly(course / "lesson-01", {"work.py": ""}, sandbox)
    assert f"lesson.yaml:{line}:" in str(fault.value) and fix in str(fault.value)


@pytest.mark.own_process
def test_the_command_gives_a_faults_line_and_fix(tmp_path):
    old, new, line, fix = FAULTS[0]
    done = check_with(tmp_path, GOOD.replace(old, new))
    assert done.returncode == 2 and f"lesson.yaml:{line}:" in done.stderr and fix in done.stderr


def test_a_lesson_as_people_save_it(tmp_path):
    yaml = GOOD.replace("timeout: 5", "timeout: 010").replace(
        "points: 2", "points: .5\n        tolerance: 1e-6\n        hidden: no"
    )
    done = check_with(tmp_path, yaml.replace("\n", "\r\n").encode("utf-8-sig"))
    assert done.returncode == 0 and "0.5 of 0.5 points" in done.stdout


def test_another_encoding_is_named(tmp_path):
    assert (
        "lesson.yaml:1: This is not UTF-8"
        in check_with(tmp_path, GOOD.replace("Twice", "Très").encode("cp1252")).stderr
    )


def test_a_missing_starter_is_named(tmp_path):
    write(tmp_path / "course/lesson-01", {"solution/extra.py": ""})
    assert "starter/extra.py is missing" in check_with(tmp_path, GOOD).stderr


def test_threads_may_read_their_first_lessons_at_once():
    """`learn verify` does so, and msgspec before 0.23 then crashes."""
    code = f"""import pathlib, sys, concurrent.futures
from grader.course.reader import read_lesson
sys.setswitchinterval(1e-5)
list(concurrent.futures.ThreadPoolExecutor(4).map(read_lesson, [pathlib.Path({str(LESSONS / "lesson-01")!r})] * 4))"""
    assert subprocess.run([sys.executable, "-c", code], timeout=PATIENCE).returncode == 0
