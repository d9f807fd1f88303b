"""Grading a class of notebooks beside otter-grader and nbgrader. Every one is different, and a quarter are wrong."""

import csv
import json
import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from bench import NOTEBOOK_PEERS, RIGHT, ROOT, answer, row
from classes import body_of, grade_folder, in_turns

PEER_FILES = ROOT / "benchmarks/peers"
DEMONSTRATION = """x, w, b = Input(), Input(), Input()
neuron = Linear(x, w, b)
print("Output:", forward_pass(neuron, topological_sort({x: [6, 14, 3], w: [0.5, 0.25, 1.4], b: 2})))"""
NBGRADER_TEST = """
import __main__

for *given, wanted in NOTEBOOK_CASES:
    assert abs(linear(__main__, *given) - wanted) < 1e-6"""


def markdown(text):
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def code(text, **for_nbgrader):
    marks = {"schema_version": 3, "grade": False, "solution": False, "locked": False} | for_nbgrader
    metadata = {"nbgrader": marks} if for_nbgrader else {}
    return {"cell_type": "code", "metadata": metadata, "source": text, "execution_count": None, "outputs": []}


def cells_with(body):
    imports, node, input_node, linear, *functions = re.split(r"\n\n\n(?=class |def )", answer(body))
    return [
        markdown("# The Linear node\n\nFinish `Linear.forward`, then run every cell."),
        code("%load_ext autoreload\n%autoreload 2"),
        code(imports),
        code(f"{node}\n\n\n{input_node}"),
        markdown("## Your part\n\n$$\\sum_i w_i x_i + b$$"),
        code(linear, grade_id="linear", solution=True),
        *map(code, functions),
        markdown("## Try it\n\nThis should print 12.7."),
        code(DEMONSTRATION),
    ]


def write_notebook(folder, cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "miniflow.ipynb"
    path.write_text(
        json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells})
    )
    return path


def run_peer(bench, peer, command, folder):
    # Jupyter would otherwise read the user's own kernels and settings, and write beside them.
    homes = {name: str(bench.scratch / name) for name in ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    done = bench.run(command, folder, peer, **homes)
    assert done.returncode == 0, f"{command}: {done.stdout}{done.stderr}"
    return done.stdout


def with_learn(bench, place, students):
    """Like the two below, it gives the seconds that grading took, and how many got full marks."""
    source = place / "learn"
    for student in range(students):
        write_notebook(source / f"student-{student}", cells_with(body_of(student)))
    seconds, _, full_marks = grade_folder(bench, source)
    return seconds, full_marks


def with_otter(bench, place, students):
    folder = shutil.copytree(PEER_FILES / "otter", place / "otter")
    shutil.copy(PEER_FILES / "cases.py", folder)
    run_peer(bench, "otter", "otter generate cases.py", folder)
    notebooks = [write_notebook(folder / f"student-{n}", cells_with(body_of(n))) for n in range(students)]
    started = time.perf_counter()
    printed = run_peer(bench, "otter", ["python", "grade_class.py", *notebooks], folder)
    return time.perf_counter() - started, int(printed.split()[-1])


def with_nbgrader(bench, place, students):
    """nbgrader uses one core, so two copies of the course take half of the class each."""
    test = code(
        (PEER_FILES / "cases.py").read_text() + NBGRADER_TEST, grade_id="test", grade=True, locked=True, points=1
    )
    courses = [shutil.copytree(PEER_FILES / "nbgrader", place / f"nbgrader-{half}") for half in range(2)]
    for course in courses:
        write_notebook(course / "source/lesson", [*cells_with(RIGHT), test])
        run_peer(bench, "nbgrader", "nbgrader generate_assignment lesson", course)
    for n in range(students):
        write_notebook(courses[n % 2] / f"submitted/student-{n}/lesson", [*cells_with(body_of(n)), test])
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as two:
        list(two.map(lambda course: run_peer(bench, "nbgrader", "nbgrader autograde lesson", course), courses))
    seconds, full_marks = time.perf_counter() - started, 0
    for course in courses:
        run_peer(bench, "nbgrader", "nbgrader export", course)
        with open(course / "grades.csv") as grades:
            full_marks += sum(float(one["score"]) == float(one["max_score"]) > 0 for one in csv.DictReader(grades))
    return seconds, full_marks


@contextmanager
def two_cores():
    """learn would use every core of a larger machine. Only Linux can hold it to two."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:2])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def notebook_class(bench, students=500, sample=16):
    """The peers grade the first `sample` of the class. Both sizes are multiples of four."""
    for peer, packages in NOTEBOOK_PEERS.items():
        bench.install_tool(peer, *packages)
    runs = {"otter-grader": (with_otter, sample), "nbgrader": (with_nbgrader, sample)}
    runs["`learn grade`"] = (with_learn, students)

    def rate_of(tool, turn):
        grade, size = runs[tool]
        seconds, full_marks = grade(bench, bench.scratch / f"notebooks-{turn}", size)
        assert full_marks == size * 3 // 4, f"{tool} gave full marks to {full_marks} of {size}"
        return size / seconds

    with two_cores():
        rates = dict(zip(runs, in_turns(*(partial(rate_of, tool) for tool in runs), rounds=3), strict=True))
    faster_peer = max(rates["otter-grader"], rates["nbgrader"])
    for tool, rate in rates.items():
        row(f"{tool}, {runs[tool][1]} notebooks", f"{rate:.2f} a second", f"{rate / faster_peer:.1f} x")
