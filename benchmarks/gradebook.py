"""Joining a term's results into a gradebook."""

import shutil

from bench import row
from classes import MEASURE, body_of, grade

# Run by the learn under test. Grading 40,000 submissions would take minutes, so a small class's results are copied.
FILL = """import random, shutil, sys
from pathlib import Path
from msgspec.structs import replace
from grader.classroom.lms.canvas.gradebook import canvas_table
from grader.classroom.results.edits import EditedFile
from grader.classroom.results.grades import grades_table
from grader.classroom.results.record import read_record, save_record
from grader.classroom.student import Student

random.seed(0)
for out in map(Path, sys.argv[2:]):
    record, results = read_record(out), []
    for n in range(int(sys.argv[1])):
        if random.random() > 0.01:
            student = Student("Canvas", str(n), f"student{n}", str(n), late=False, upload=n)
            results.append(replace(random.choice(record.results), student=student, feedback_file=f"student{n}.txt"))
    save_record(out, replace(record, results=results))
    (out / "grades.csv").unlink()
    shutil.rmtree(out / ".tables")
    EditedFile(out / "grades.csv", grades_table(results, ())).write()
    EditedFile(out / "canvas.csv", canvas_table(results, out.name, None)).write()
"""


def term_gradebook(bench, assignments=20, students=2000):
    grade(bench, "sample", map(body_of, range(20)))
    term, names = bench.scratch / "term", [f"week-{n}" for n in range(assignments)]
    for name in names:
        shutil.copytree(bench.scratch / "sample-results", term / name)
    done = bench.run(["python", "-c", FILL, str(students), *names], term)
    assert done.returncode == 0, done.stderr
    edited = shutil.copytree(term, bench.scratch / "term-edited")
    for name in names:
        grades = edited / name / "grades.csv"
        grades.write_bytes(grades.read_bytes().replace(b",,0,", b",,1,", 5))

    plain = ["learn", "gradebook", *names, "--out", "term.csv"]
    everything = [*plain, "--weight=week-0=3", "--drop-lowest=2", "--canvas=canvas.csv", "--mistakes=mistakes.csv"]
    cases = {
        f"`learn gradebook`, {assignments} assignments by {students:,} students": (plain, term),
        "With weights, dropping, `--canvas` and `--mistakes`": (everything, term),
        "With scores typed into every `grades.csv` since its last run": (plain, edited),
    }
    bench.compare({name: bench.job(*case, f"{students} students") for name, case in cases.items()}, 5)
    peaks = [bench.run(["python", "-c", MEASURE, *words], cwd).stdout.split()[-1] for words, cwd in cases.values()]
    row("The most memory that any of them takes", f"{max(map(int, peaks))} MB", "")
