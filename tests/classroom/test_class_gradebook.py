"""`learn gradebook`."""

import sys

import pytest
from classes import RIGHT, SQUARES, download, edit, grade, said, table
from support import learn, write

from grader.classroom.results import folder
from grader.classroom.results.edited_file import EditedFile
from grader.classroom.results.grades import grades_table
from grader.classroom.results.record import ClassRecord, save_record
from grader.classroom.results.result import NamedMistake, Origin, StudentResult
from grader.classroom.student import Person, Student

pytestmark = pytest.mark.in_process


def plain(name, **more):
    return Student("plain", name, name, **more)


def on_canvas(name, id):
    return Student("Canvas", id, name, id)


def on_moodle(name, id):
    return Student("Moodle", f"{id} {name}", name, id)


A, B, C = (on_canvas(f"student-{letter}", str(id)) for id, letter in enumerate("abc", 1))


def results(out, scores, most=10, mistakes=None, **remembered):
    rows = [
        StudentResult(
            student=student,
            origin=Origin("download.zip", 1, ""),
            status="unreadable" if score is None else "failed",
            score=score,
            max_score=most,
            mistake=(mistakes or {}).get(student),
            feedback_file=f"{number}.txt",
        )
        for number, (student, score) in enumerate(scores.items())
    ]
    folder.save_run(out, folder.Run(folder.FORMAT, "lesson-01", 1, True, ()))
    save_record(out, ClassRecord(results=rows, **remembered))
    EditedFile(out / folder.GRADES, grades_table(rows, ())).write()


def join(tmp_path, words):
    done = learn("gradebook", "--out", "term.csv", *words.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    return lines(tmp_path / "term.csv"), said(done)


def refusal(tmp_path, words):
    done = learn("gradebook", "--out", "term.csv", *words.split(), cwd=tmp_path)
    assert done.returncode == 2, done.stdout
    return done.stderr


def lines(path):
    return ["|".join(row) for row in table(path)]


def snapshot(out):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in [out, *out.rglob("*")]}


@pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment")
@pytest.mark.own_process
def test_a_graded_folder_counts_with_what_was_typed_and_is_left_as_it_was(tmp_path):
    files = {"student-a_1_901_work.py": RIGHT, "student-b_2_902_work.py": SQUARES}
    grade(tmp_path, download(tmp_path, files), "--canvas-points", "30")
    out = tmp_path / "out"
    edit(out / "grades.csv", ",0,3,", ",1.5,3,")
    edit(out / "canvas.csv", ",,30", ",,EX")
    write(out, {".tables/grades.draft": "left by a killed run", ".tables/grades.next.json": "{"})
    results(tmp_path / "quiz", {A: 4, B: 3})
    write(tmp_path, {"quiz/adjustments.csv": "student,extra\nstudent-b,2\n"})
    before = snapshot(out)
    rows, _ = join(tmp_path, "out quiz --canvas canvas.csv")
    assert rows == ["student|out|quiz|total", "student-a|3|4|7", "student-b|1.5|5|6.5"]
    assert lines(tmp_path / "canvas.csv") == [
        "Student|ID|Section|Doubling|quiz",
        "student-a|1||EX|4",
        "student-b|2||15|5",
    ]
    assert snapshot(out) == before


def test_absent_counts_as_0_pending_does_not_and_canvas_gets_no_blank(tmp_path):
    results(tmp_path / "a/out", {A: 1, B: 2, C: None, plain("=1+1"): 4}, canvas_assignment="One (7)", canvas_points=5)
    results(tmp_path / "b/out", {A: 5, C: 6})
    rows, summary = join(tmp_path, "a/out b/out --canvas canvas.csv")
    assert rows == [
        "student|a/out|b/out|total",
        "'=1+1|4||4",
        "student-a|1|5|6",
        "student-b|2||2",
        "student-c|pending|6|pending",
    ]
    assert "Absent from b/out, which counts as 0: =1+1, student-b" in summary
    assert lines(tmp_path / "canvas.csv") == ["Student|ID|Section|One (7)|b/out", "student-a|1||0.5|5"]
    join(tmp_path, "a/out b/out --canvas canvas.csv --canvas-zeros")
    assert lines(tmp_path / "canvas.csv")[2:] == ["student-b|2||1|0"]


def test_the_drop_is_the_one_that_helps_most(tmp_path):
    results(tmp_path / "quiz", {A: 0, B: None, C: None})
    results(tmp_path / "work", {A: 10, B: 10, C: 5})
    results(tmp_path / "exam", {A: 10, B: 100, C: 50}, most=100)
    rows, _ = join(tmp_path, "quiz work exam --drop-lowest 1 --weight exam=8")
    assert rows[1:] == [
        "student-a|0|10|10|50|exam",
        "student-b|pending|10|100|100|quiz",
        "student-c|pending|5|50|pending|",
    ]


def test_who_is_one_person(tmp_path):
    listed = Person("Student R", "r1")
    by_email = Student("Gradescope", "e@example.org", "Student E", "", "e@example.org")
    first = [plain("Stüdent D"), on_canvas("twin", "8"), on_moodle("Student M", "1"), plain("r", person=listed)]
    second = [plain("d, student"), on_canvas("twin", "9"), on_moodle("Student M", "2"), plain("x", person=listed)]
    results(tmp_path / "one", dict.fromkeys([*first, by_email], 1))
    results(tmp_path / "two", dict.fromkeys([*second, plain("e", email="E@example.org"), plain("Twin")], 2))
    rows, summary = join(tmp_path, "one two")
    assert rows[1:] == [
        "Student E||1|2|3",
        "Student M||1|2|3",
        "Student R|r1|1|2|3",
        "Stüdent D||1|2|3",
        "Twin|||2|2",
        "twin (8)||1||1",
        "twin (9)|||2|2",
    ]
    assert "Twin / twin (8) / twin (9)" in summary


def test_a_roster_joins_sources_and_repeated_mistakes_are_listed(tmp_path):
    def slip(step, kind, is_explained=True):
        return NamedMistake(f"{step}: {kind}", "Use <=.", is_explained, step, False, "", "")

    other, vague = plain("Student Z"), slip(1, "0", is_explained=False)
    results(tmp_path / "one", {A: 1, B: 1}, mistakes={A: slip(1, "equal case"), B: vague})
    results(tmp_path / "two", {other: 2, B: 1}, mistakes={other: slip(2, "equal case"), B: vague})
    write(tmp_path, {"roster.csv": "Student,ID,SIS User ID,SIS Login ID,Section\nStudent Z,1,z1,z,\n"})
    rows, summary = join(tmp_path, "one two --roster roster.csv --mistakes mistakes.csv")
    assert "Student Z|z1|1|2|3" in rows
    assert "Not found in the roster: student-b" in summary
    assert lines(tmp_path / "mistakes.csv")[1:] == ["Student Z|equal case|2|one, two|Use <=."]


def test_a_persons_file_is_never_replaced(tmp_path):
    results(tmp_path / "one", {A: 1})
    join(tmp_path, "one")
    write(tmp_path, {"mine.csv": "notes"})
    assert "mine.csv is not from" in refusal(tmp_path, "one --weight one=2 --mistakes mine.csv")
    edit(tmp_path / "term.csv", "1,1", "1,9")
    assert "has been edited" in refusal(tmp_path, "one")
    assert lines(tmp_path / "term.csv")[1] == "student-a|1|9"


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("one nowhere", "nowhere does not exist"),
        ("old", "once more"),
        ("new", "newer version"),
        ("one ./one/", "named twice"),
        ("one --weight one=nan", "a number from 0 up"),
        ("one --drop-lowest 1", "at most 0"),
        ("one --out one/grades.csv", "only to be read"),
    ],
)
def test_refusals(tmp_path, words, says):
    results(tmp_path / "one", {A: 1})
    write(tmp_path, {"old/run.json": '{"format": 1}', "new/run.json": '{"format": 99}'})
    assert says in refusal(tmp_path, words)
    assert not (tmp_path / "term.csv").exists()
