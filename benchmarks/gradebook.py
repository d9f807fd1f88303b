"""Joining a term's results into a gradebook."""

import shutil

from bench import row
from classes import MEASURE, body_of, grade

# Run by the learn under test. Grading 40,000 submissions would take minutes, so a small class's results are copied.
FILL = """import random, shutil, sys
from datetime import datetime, timedelta
from pathlib import Path
from msgspec.structs import replace
from grader.classroom.deadline import deadline_from
from grader.classroom.lms.canvas.gradebook import canvas_table
from grader.classroom.lms.moodle.download import moodle_student
from grader.classroom.results.edited_file import EditedFile
from grader.classroom.results.grades import grades_table
from grader.classroom.results.record import read_record, save_record
from grader.classroom.results.settled import settle
from grader.classroom.student import Person, Student

random.seed(0)
source, size, *folders = sys.argv[1:]
people = [Person(f"Élève{n} Student{n % 300}", f"s{n}", f"s{n}@example.com") for n in range(int(size))]
Path("roster.csv").write_text("name,id,email\\n" + "".join(f"{p.name},{p.id},{p.email}\\n" for p in people), "utf-8")
for week, out in enumerate(map(Path, folders)):
    record, results = read_record(out), []
    for n, person in enumerate(people):
        student = Student("Canvas", str(n), f"student{n}", str(n), late=False, upload=n)
        if source != "Canvas":  # Moodle numbers the participants afresh for each assignment.
            student = moodle_student(person.name, str(week * len(people) + n))
        if source == "everything":
            student = replace(student, person=person, submitted=datetime(2027, 1, 15) + timedelta(hours=n % 27))
        if random.random() > 0.01:
            results.append(replace(random.choice(record.results), student=student, feedback_file=f"student{n}.txt"))
    record = replace(record, results=results)
    if source == "everything":
        record = replace(record, roster=tuple(people), deadline=deadline_from("2027-01-15 Europe/Paris", 10, None))
        decided = "".join(f"{result.student.name},1\\n" for result in results[::100])
        (out / "adjustments.csv").write_text(f"student,extra\\n{decided}", "utf-8")
    save_record(out, record)
    (out / "grades.csv").unlink()
    shutil.rmtree(out / ".tables")
    EditedFile(out / "grades.csv", grades_table(settle(out, record), ())).write()
    if source == "Canvas":
        EditedFile(out / "canvas.csv", canvas_table(results, out.name, None)).write()
"""


def term_gradebook(bench, assignments=20, students=2000):
    grade(bench, "sample", map(body_of, range(20)))
    names = [f"week-{n}" for n in range(assignments)]
    canvas, moodle, everything = (_term(bench, kind, names, students) for kind in ("Canvas", "Moodle", "everything"))
    edited = shutil.copytree(canvas, bench.scratch / "term-edited")
    for name in names:
        grades = edited / name / "grades.csv"
        grades.write_bytes(grades.read_bytes().replace(b",,0,", b",,1,", 5))

    plain = ["learn", "gradebook", *names, "--out", "term.csv"]
    options = ["--weight=week-0=3", "--drop-lowest=2", "--canvas=canvas.csv", "--mistakes=mistakes.csv"]
    cases = {
        f"`learn gradebook`, {assignments} assignments by {students:,} students": (plain, canvas),
        "With weights, dropping, `--canvas` and `--mistakes`": ([*plain, *options], canvas),
        "With scores typed into every `grades.csv` since its last run": (plain, edited),
        "From Moodle, with new ids in each assignment, and `--roster`": (
            [*plain, "--roster=roster.csv"],
            moodle,
        ),
        "From Moodle, each folder with a roster, a deadline and adjustments": (plain, everything),
    }
    bench.compare({name: bench.job(*case, f"{students} students") for name, case in cases.items()}, 5)
    peaks = [bench.run(["python", "-c", MEASURE, *words], cwd).stdout.split()[-1] for words, cwd in cases.values()]
    row("The most memory that any of them takes", f"{max(map(int, peaks))} MB", "")


def _term(bench, kind, names, students):
    term = bench.scratch / f"term-{kind}"
    for name in names:
        shutil.copytree(bench.scratch / "sample-results", term / name)
    done = bench.run(["python", "-c", FILL, kind, str(students), *names], term)
    assert done.returncode == 0, done.stderr
    return term
