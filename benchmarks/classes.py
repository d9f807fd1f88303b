"""Grading a class in which every submission is different and a quarter are wrong."""

import csv
import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench import PEERS, RIGHT, answer, row
from checking import WRONG

RIGHTS = [RIGHT, "self.value = sum(x * w for x, w in zip(inputs, weights)) + bias", f"{RIGHT} + 0"]
WRONGS = [body for body, _ in WRONG.values()] + ["return np.dot(inputs, weights) + bias"]
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)"""


def body_of(student):
    choices = WRONGS if student % 4 == 0 else RIGHTS
    return f"student_{student} = {student}; {choices[student // 4 % len(choices)]}"


def pytest_on(bench, folders, command=PEERS["pytest"][1], tool="pytest"):
    """Students a second, two at a time, and whether each passed."""
    started = time.perf_counter()
    with ThreadPoolExecutor(2) as two:
        runs = list(two.map(lambda folder: bench.run(command, folder, tool), folders))
    return len(folders) / (time.perf_counter() - started), [run.returncode == 0 for run in runs]


def in_turns(*rates, rounds):
    """The overall rate of each. They are measured by turns, so that a machine's drift hits all alike."""
    measured = [[rate(turn) for rate in rates] for turn in range(rounds)]
    return [statistics.harmonic_mean(column) for column in zip(*measured, strict=True)]


def pytest_rate(bench, folder_for, turn, students=24):
    """`folder_for` lays out one student's work with the tests, given a name and the body."""
    rate, passes = pytest_on(bench, [folder_for(f"{turn}-{n}", body_of(n)) for n in range(students)])
    assert passes == [n % 4 != 0 for n in range(students)]
    return rate


def grade(bench, name, bodies):
    source = bench.scratch / name
    for number, body in enumerate(bodies):
        (source / f"student-{number}").mkdir(parents=True, exist_ok=True)
        (source / f"student-{number}/miniflow.py").write_text(answer(body))
    return grade_folder(bench, source)


def grade_folder(bench, source, lesson="6", course=None):
    """The seconds taken, the largest process in MB, and how many got full marks."""
    out = source.with_name(f"{source.name}-results")
    shutil.rmtree(out, ignore_errors=True)
    started = time.perf_counter()
    command = ["learn", *(["--course", course] if course else []), "grade", lesson, source, "--out", out]
    done = bench.run(["python", "-c", MEASURE, *command], bench.scratch)
    seconds = time.perf_counter() - started
    assert done.returncode == 0, done.stdout + done.stderr
    with open(out / "grades.csv", encoding="utf-8-sig") as grades:
        full_marks = sum(student["score"] == student["max_score"] for student in csv.DictReader(grades))
    return seconds, int(done.stdout.split()[-1]), full_marks


def a_class(bench, size=1000):
    def rate_of(name, bodies):
        seconds, _, full_marks = grade(bench, name, bodies)
        assert full_marks == size * 3 // 4
        return size / seconds

    commented = [f"{body_of(n).partition('; ')[2]}  # student {n}" for n in range(size)]
    baseline, rate, repeating = in_turns(
        partial(pytest_rate, bench, lambda name, body: bench.submission(f"pytest-{name}", body, "pytest")),
        lambda _: rate_of("class", map(body_of, range(size))),
        lambda _: rate_of("repeating", commented),
        rounds=3,
    )
    row("pytest, two at a time", f"{baseline:.1f} a second", "1 x")
    row(f"`learn grade`, {size:,}", f"{rate:.0f} a second", f"{rate / baseline:.0f} x")
    row("The same answers, differing only in comments", f"{repeating:.0f} a second", f"{repeating / baseline:.0f} x")


def large_classes(bench):
    for size in 1000, 10000:
        seconds, memory, full_marks = grade(bench, f"class-{size}", map(body_of, range(size)))
        assert full_marks == size * 3 // 4
        row(f"`learn grade`, {size:,}", f"{seconds:.1f} s, {size / seconds:.0f} a second, {memory} MB", "")
    looping = (body_of(n) if n % 20 else f"while {n + 1}: pass" for n in range(200))
    row("`learn grade`, 200, one in twenty looping forever", f"{grade(bench, 'looping', looping)[0]:.0f} s", "")
