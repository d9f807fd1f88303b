"""Grading with an existing pytest suite, beside pytest on the same file."""

import json
import re
import shutil
from functools import partial

from bench import LESSON, PEERS, ROOT, row
from checking import PASSES, WRONG
from classes import body_of, grade_folder, in_turns, pytest_rate

PYTEST = PEERS["pytest"][1]
# Student code may not start a process, so neither tool gets the test that runs nn.py in one.
SUITE = re.sub(
    r"def test_script.*\n.*\n|import s\w+\n", "", (ROOT / "benchmarks/peers/pytest/test_lesson.py").read_text()
)


def suite_class(bench, size=1000):
    course = _course(bench)
    for n in range(size):
        bench.submission(f"suite-class/{n:05}", body_of(n))
    peer = partial(pytest_rate, bench, lambda name, body: _with_suite(bench, f"suite-pytest-{name}", body))
    baseline, rate = in_turns(peer, lambda _: _grading_rate(bench, course, size), rounds=3)
    row("pytest, two at a time", f"{baseline:.1f} a second", "1 x")
    row(f"`learn grade`, {size:,}, with the same suite", f"{rate:.0f} a second", f"{rate / baseline:.1f} x")
    _one_check(bench, course)


def _course(bench):
    """Lesson 06 with no check but the suite, and no known mistakes, so every wrong answer is searched."""
    lesson = bench.scratch / "suite-course/lesson-01"
    shutil.copytree(LESSON, lesson)
    shutil.copy(ROOT / "benchmarks/peers/cases.py", lesson / "starter")
    (lesson / "starter/test_lesson.py").write_text(SUITE)
    steps = [{"title": "Linear", "checks": [{"tests": "test_lesson.py"}]}]
    (lesson / "lesson.yaml").write_text(json.dumps({"title": "A suite", "steps": steps}))
    return lesson.parent


def _with_suite(bench, name, body):
    folder = bench.submission(name, body, "pytest")
    (folder / "test_lesson.py").write_text(SUITE)
    return folder


def _grading_rate(bench, course, size):
    seconds, _, full_marks = grade_folder(bench, bench.scratch / "suite-class", "1", course)
    assert full_marks == size * 3 // 4
    return size / seconds


def _one_check(bench, course):
    check, jobs = ["learn", "--course", course, "check", "1", "."], {}
    answers = {"passing": (body_of(1), PASSES, "4 passed"), "failing": (*WRONG["a small edit found"], "4 failed")}
    for name, (body, says, pytest_says) in answers.items():
        folder = _with_suite(bench, f"suite-{name}", body)
        jobs[f"pytest, {name}"] = bench.job(PYTEST, folder, pytest_says, "pytest")
        jobs[f"`learn check`, {name}"] = bench.job(check, folder, says)
    bench.compare(jobs, rounds=15)
