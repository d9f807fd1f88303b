"""Each report, to the letter, for the lesson and the class in tests/golden.

After a change that is meant, run `REWRITE_GOLDEN=1 pytest tests/test_golden.py`, and read the difference in git.
"""

import json
import os
import sys

import pytest
from support import ROOT, learn

from grader.classroom.lms.gradescope.autograder import results_of
from grader.course.reader import read_lesson
from grader.course.submission import from_path
from grader.grading import grade

GOLDEN = ROOT / "tests/golden"
COURSE, CLASS = GOLDEN / "course", GOLDEN / "class"
# On Windows, rich takes a pipe for an old console, and leaves its last column empty.
SCREEN = {"NO_COLOR": "1", "COLUMNS": "81" if sys.platform == "win32" else "80"}


def assert_golden(name, text):
    path = GOLDEN / "expected" / name
    if os.environ.get("REWRITE_GOLDEN"):
        path.write_bytes(text.encode())
    assert text == path.read_bytes().decode()


def checked(folder, answer, *options):
    done = learn("--course", COURSE, "check", "1", CLASS / f"{answer}.py", *options, cwd=folder, env=SCREEN)
    assert done.returncode == (answer != "pass"), done.stderr
    return done.stdout


@pytest.mark.parametrize("answer", ["pass", "known-mistake", "exception", "not-started"])
def test_the_terminal_report_at_80_columns(tmp_path, answer):
    assert_golden(f"terminal-{answer}.txt", checked(tmp_path, answer))


def test_the_json_of_a_check(tmp_path):
    assert_golden("check.json", checked(tmp_path, "exception", "--json"))


def test_the_grades_and_a_feedback_file(tmp_path):
    options = "--out", "out", "--seed", "1", "--allow-uncontained"
    done = learn("--course", COURSE, "grade", "1", CLASS, *options, cwd=tmp_path, one_core=True)
    assert done.returncode == 0, done.stderr
    assert_golden("grades.csv", (tmp_path / "out/grades.csv").read_bytes().decode())
    assert_golden("feedback.txt", (tmp_path / "out/feedback/known-mistake.txt").read_bytes().decode())


def test_gradescopes_results():
    """Without the time and the containment, which are the machine's."""
    lesson = read_lesson(COURSE / "lesson-01")
    report = grade(lesson, from_path(lesson, CLASS / "known-mistake.py"))
    assert_golden("results.json", json.dumps(results_of(report), indent=1) + "\n")
