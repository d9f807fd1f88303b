"""Small lessons, and many answers graded by one `learn grade`, which costs about as much as three checks."""

import csv
import json
import re
import sys

import pytest
from support import learn, make_lesson, write

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def course_with(folder, checks, solution, starter=None, *, timeout=5, **other_files):
    """A course of one lesson, with a step for each check."""
    steps = [{"title": f"Part {number}", "checks": [check]} for number, check in enumerate(checks, 1)]
    yaml = json.dumps({"title": "Small", "timeout": timeout, "steps": steps}, indent=1)
    return make_lesson(folder / "course", yaml, solution, starter, **other_files)


def notebook(*cells, name="work.ipynb"):
    """Its first cell is a heading, so the first of these is cell 2."""
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return {name: json.dumps({"cells": [{"cell_type": "markdown", "source": "# Lab"}, *code], "nbformat": 4})}


def grade_folder(folder, course, *options, lesson="1", seed=1, env=None):
    """The rows of grades.csv for folder/class, by student, each with the text of its feedback under `told`."""
    arguments = "grade", lesson, "class", "--out", "out", "--seed", seed, "--allow-uncontained", *options
    done = learn(*(["--course", course] if course else []), *arguments, cwd=folder, env=env, one_core=True)
    assert (folder / "out/grades.csv").exists(), done.stdout + done.stderr
    rows = list(csv.DictReader((folder / "out/grades.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    for row in rows:
        row["told"] = " ".join((folder / "out/feedback" / row["feedback"]).read_text("utf-8").split())
    return {row["student"]: row for row in rows}


def grade_all(folder, course, answers, **options):
    """The row for each answer, which is {file: text} or the text of work.py."""
    students = {name: f"student{number:02}" for number, name in enumerate(answers)}
    for name, files in answers.items():
        write(folder / "class" / students[name], {"work.py": files} if isinstance(files, str) else files)
    rows = grade_folder(folder, course, **options)
    return {name: rows[student] for name, student in students.items()}


def grade_by_lesson(folder, answers, courses=None):
    """The row for each (lesson, work). A lesson is a built-in one, or a key of `courses`."""
    rows = {}
    for lesson in {lesson for lesson, _ in answers.values()}:
        its_own = {name: work for name, (other, work) in answers.items() if other == lesson}
        course, number = (courses[lesson], "1") if courses else (None, lesson)
        rows |= grade_all(folder / lesson, course, its_own, lesson=number)
    return rows


def statuses_of(row):
    """The status of each check, with its step, as in `(2, "not started")`."""
    found = re.findall(r"Step (\d+) ([a-z ]+) [\d.]+ of ", row["told"])
    return [(int(step), status) for step, status in found]


def steps_of(row):
    """The points for each step, as in `101`."""
    return "".join(points for column, points in row.items() if column.startswith("step_"))
