"""The engine with no command line: `grade`, and the parts that run nothing."""

import ast
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

from checks.base import Trial
from checks.compare import difference, same
from checks.convert import to_plain
from checks.observation import Observation, Trace
from grader.classroom.deadline import deadline_from, read_time
from grader.classroom.gradebook.assignment import Assignment, Grade
from grader.classroom.gradebook.totals import Scheme, Total
from grader.classroom.student import Student
from grader.course.reader import read_lesson
from grader.course.submission import Submission
from grader.edits.candidates import edits_in
from grader.edits.code import Code
from grader.edits.scene import Scene
from grader.grading import grade, nothing_to_grade
from grader.judge.reference import Reference
from grader.sandbox.sandbox import Sandbox

LESSON = read_lesson(ROOT / "tests/golden/course/lesson-01")
RIGHT = LESSON.solution["till.py"].decode()


@pytest.fixture(scope="module")
def graded():
    """Grades the solution after an edit, as a class is graded: in one sandbox, against one reference."""
    with Sandbox([LESSON.folder.parent]) as sandbox:
        reference = Reference(LESSON, sandbox, seed=1)

        def report(old, new, **options):
            assert old in RIGHT
            submission = Submission({"till.py": RIGHT.replace(old, new).encode()})
            return grade(LESSON, submission, sandbox=sandbox, reference=reference, **options)

        yield report


def statuses(report):
    return [check.status for check in report.checks]


def test_another_right_answer_passes(graded):
    report = graded("return result", "return float(sum(prices))", on_failure=pytest.fail)
    assert (report.passed, report.score, report.max_score, report.feedback) == (True, 4, 4, None)


def test_a_slip_that_nobody_listed_is_found_on_its_line(graded):
    report = graded("range(len(prices))", "range(len(prices) + 1)")
    assert (report.score, report.feedback.step, report.feedback.line) == (0, 1, 3)
    assert "off by one" in report.feedback.diagnosis


def test_the_diagnosis_changes_no_status(graded):
    edit, failures = ("paid - total(prices)", "total(prices) - paid"), []
    full, bare = graded(*edit), graded(*edit, diagnose=False, on_failure=lambda: failures.append(1))
    assert statuses(full) == statuses(bare) == ["passed", "failed", "failed"]
    assert (full.feedback.diagnosis, bare.feedback.diagnosis) == (LESSON.spec.mistakes[0].say, None)
    assert failures == [1]


def test_a_pasted_result_fails_the_hidden_check_and_learns_nothing_of_it(graded):
    report = graded("paid - total(prices)", "8 if paid == 20 and len(prices) == 3 else -1")
    assert (report.score, report.feedback.hidden) == (2, True)
    assert "paid" in report.feedback.message
    told = report.for_student()
    assert (told.score, told.feedback.rows, told.feedback.diagnosis) == (2, (), None)
    assert (told.checks[2].title, told.checks[2].message) == ("Hidden check", "")


def test_a_function_that_is_left_for_later_costs_only_its_own_points(graded):
    report = graded("return paid - total(prices)", "pass")
    assert (report.score, statuses(report)) == (1, ["passed", "not_started", "not_started"])


def test_code_that_ends_its_process_is_an_error_and_spoils_nobody_after_it(graded):
    assert statuses(graded("result = 0", "__import__('os')._exit(0)", diagnose=False))[0] == "error"
    assert graded("result = 0", "result = 0.0").passed


def test_every_check_is_listed_when_there_is_nothing_to_grade():
    report = nothing_to_grade(LESSON, "till.py is missing.")
    assert (report.score, report.max_score, statuses(report)) == (0, 4, ["error", "blocked", "blocked"])


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("return a + b", "return a - b"),
        ("return a < b", "return a <= b"),
        ("return a * a", "return a * b"),
        ("print(a)", "return a"),
    ],
)
def test_an_edit_mends_a_slip_and_leaves_the_rest_as_it_was_written(wrong, right):
    template = "def f(a,b):  # é\n    {}  # mine\n"
    code = Code(template.format(wrong).encode())
    seen = Observation(trace=Trace(lines=(("work.py", 2),)))
    scene = Scene(code, "work.py", Trial(passed=False, seen=seen, wanted=1), [], set(), "")
    edited = [code.changed(edit.changes) for _, edit in edits_in(scene, [2], given=())]
    (mended, *_) = (text for text in edited if ast.dump(ast.parse(text)) == ast.dump(ast.parse(template.format(right))))
    assert mended.startswith("def f(a,b):  # é\n") and mended.endswith("  # mine\n")


@pytest.mark.parametrize(
    ("yours", "wanted"),
    [(0.1 + 0.2, 0.3), (3.0, 3), ((1, 2), [1, 2]), (np.array([1.0, 2.0]), [1, 2]), ({1: 2, 3: 4}, {3: 4, 1: 2})],
)
def test_values_that_are_the_same_answer(yours, wanted):
    assert same(to_plain(yours), to_plain(wanted))


@pytest.mark.parametrize(
    ("yours", "wanted", "kind", "path"),
    [
        (10**9 + 1, 10**9, "number", ()),
        (0.3001, 0.3, "number", ()),
        (float("nan"), 1.0, "number", ()),
        ("3", 3, "type", ()),
        ([[1, 2], [3, 5]], [[1, 2], [3, 4]], "number", (1, 1)),
        (np.zeros((2, 1)), np.zeros(2), "shape", ()),
        ({"a": 1}, {"a": 1, "b": 2}, "keys", ()),
        ({"a": "x"}, {"a": "X"}, "text", ("a",)),
    ],
)
def test_where_and_how_values_differ(yours, wanted, kind, path):
    found = difference(to_plain(yours), to_plain(wanted))
    assert (found.kind, found.path) == (kind, path)


@pytest.mark.parametrize(
    ("submitted", "extension", "days"),
    [
        ("2027-03-27 23:59:59", None, 0),
        ("2027-03-28 00:00:00", None, 1),
        ("2027-03-27 23:00:00+00:00", None, 1),
        ("2027-03-29 00:59:00", None, 1),  # The clocks went forward, so this is 24 hours.
        ("2027-03-29 01:00:00", None, 2),
        ("2027-03-29 23:30:00", "29.03.2027", 0),
        ("2027-03-29 23:30:00", "2027-03-29 21:00 UTC", 1),
    ],
)
def test_days_late(submitted, extension, days):
    deadline = deadline_from("2027-03-27 Europe/Paris", 10, None)
    assert deadline.days_late(datetime.fromisoformat(submitted), extension and read_time(extension)[0]) == days


@pytest.mark.parametrize("text", ["3/4/2027", "15 January", "2027-01-15 12:00 CST", "2027-02-30", "soon"])
def test_a_time_without_one_meaning_is_refused(text):
    with pytest.raises(ValueError):
        read_time(text)


ABSENT = object()


@pytest.mark.parametrize(
    ("scores", "weights", "drop", "total"),
    [
        ((5, ABSENT, 50), (), 0, Total(55)),
        ((5, None, 50), (), 0, Total(None)),
        ((10, 10, 50), ("exam=2",), 0, Total(75, [])),
        ((0, 10, 10), (), 1, Total(50, [2])),
        ((None, 10, 100), (), 1, Total(100, [0])),
        ((None, 5, 100), (), 1, Total(None)),
    ],
)
def test_a_terms_total(scores, weights, drop, total):
    points = {"quiz": 10, "work": 10, "exam": 100}
    assignments = [Assignment(name, Path(name), [], most, "", [], False) for name, most in points.items()]
    grades = [
        None if score is ABSENT else Grade(Student("plain", "a", "a"), score, most, None, "")
        for score, most in zip(scores, points.values(), strict=True)
    ]
    assert Scheme(assignments, weights, drop).total(grades) == total
