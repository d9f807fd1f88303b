"""What a person decides: adjustments.csv, manual marks, the deadline and the roster."""

import json
import shutil
from datetime import datetime

import pytest
from batches import notebook
from classes import LESSON, RIGHT, SQUARES, columns, doubling_course, feedback, grade, said, table
from support import ROOT, learn, write

from grader.classroom.results.adjustments import read_adjustments
from grader.classroom.results.record import join
from grader.classroom.results.result import ManualPart, Origin, StudentResult
from grader.classroom.roster import RosterFile, absent_students, perhaps_present
from grader.classroom.spreadsheet import number_in
from grader.classroom.student import Person, Student
from grader.errors import LearnError

pytestmark = pytest.mark.in_process

WRITTEN = LESSON.replace("mistakes:", "      - {manual: Why it doubles, title: Essay, points: 2}\nmistakes:")
CLASS = {"Élève Un/work.py": RIGHT, "student-b/work.py": SQUARES, "student-c/work.py": RIGHT}
CLEAN = "student,score,extra,comment,Essay\nÉlève Un,,0.5,Well put,1.5\nstudent-b,2,,,\n"
SAVED = {
    "with semicolons": "\ufeffWeek 3\r\n;;;;\r\nStudent;Score;EXTRA;Comment;essay ;Notes\r\n"
    "UN, eleve;;0,5;Well put;1,5;seen\r\n;;;;\r\nstudent-b;2,0;;;\r\n",
    "on several rows": "student\textra\tEssay\tscore\tcomment\nÉlève Un\t1\t\t\tWell put\n"
    "Élève Un\t-0.5\t1.5\nstudent-b\t\t\t2\n",
}
REFUSED = {
    "student,score\nstudent-a,1\n": ":2: student-a is nobody in this class. Did you mean",
    "student,score\n\nstudent-b,one\n": ":3: `score` is 'one'",
    "student,Essay\nstudent-b,3\n": ":2: `Essay` is 3, and it has to be from 0 to 2",
    "student,score\nstudent-b,1\nSTUDENT-B,2\n": ":3: An earlier row",
    "student,due\nstudent-b,3/4/2027\n": "either way round",
    f"student,due\nstudent-b,2027-01-18 18:{'7' * 40}\n": "it is not a date",
    "student,score\n,1\n": ":2: This row names no student",
    "student-b,1\nstudent,score\n": "The row for student-b is above the header",
    "student,extar\nstudent-b,1\n": "`extar` is not known",
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def imported(path):
    return {row[1]: row[3] for row in table(path)[1:]}


def test_decisions_reach_grades_and_feedback_however_the_file_was_saved(tmp_path):
    doubling_course(tmp_path, WRITTEN)
    assert "To mark: Essay" in said(grade(tmp_path, write(tmp_path / "class", CLASS)))
    assert set(columns(tmp_path, "score", "max_score", "status")) == {("", "5", "pending")}
    assert (tmp_path / "out/adjustments.csv").read_text().split() == ["student,score,extra,due,comment,Essay"]
    for text in CLEAN, *SAVED.values():
        write(tmp_path / "out", {"adjustments.csv": text})
        grade(tmp_path, "class")
        assert columns(tmp_path, "score", "status") == [("2", "failed"), ("", "pending"), ("5", "passed")], text
        assert (tmp_path / "out/adjustments.csv").read_bytes() == text.encode()
        told = feedback(tmp_path, "Élève Un")
        assert "5 of 5 points\n\nThe checks: 3 of 3\nEssay: 1.5 of 2\nExtra: +0.5" in told and "Well put" in told
    assert "pending, and is not a zero" in feedback(tmp_path, "student-c")

    write(tmp_path / "class", {"student-b/work.py": RIGHT})
    for text, words in REFUSED.items():
        before = contents(write(tmp_path / "out", {"adjustments.csv": text}))
        assert words in grade(tmp_path, "class", status=2).stderr and contents(tmp_path / "out") == before, text


def test_a_check_does_not_wait_for_a_person_and_an_edition_keeps_the_question(tmp_path):
    assert learn("--course", doubling_course(tmp_path, WRITTEN), "publish", "--out", "e", cwd=tmp_path).returncode == 0
    done = learn("--course", "e", "check", "1", write(tmp_path / "mine", {"work.py": RIGHT}), cwd=tmp_path)
    assert done.returncode == 0 and "A person marks this, for 2 points: Why it doubles" in done.stdout


def test_code_holds_what_was_graded_and_a_notebooks_answer_is_kept(tmp_path):
    doubling_course(tmp_path, WRITTEN)
    files = {"a/work.py": "from helper import double", "a/helper.py": RIGHT, "a/notes.txt": "x"}
    grade(tmp_path, write(tmp_path / "class", files | notebook(RIGHT, name="b/work.ipynb")))
    code = tmp_path / "out/code"
    assert sorted(path.relative_to(code).as_posix() for path in contents(code)) == [
        "a/helper.py",
        "a/work.py",
        "b/work.py",
    ]
    assert RIGHT in (code / "b/work.py").read_text()
    assert json.loads((tmp_path / "out/.class.json").read_text())["results"][1]["written"] == {"Essay": "# Lab"}
    write(tmp_path, {"roster.csv": "Name,Sukunimi\nZoé,Martin\n"})
    done = grade(tmp_path, write(tmp_path / "submissions", {"a/work.py": SQUARES}), "--roster", "roster.csv")
    assert "Nobody matches roster.csv. The columns read as its names: Name " in said(done)
    assert list(contents(code / "a").values()) == [SQUARES.encode()]


def test_the_roster_shows_who_is_absent_and_joins_sources(tmp_path):
    roster = 'Student,ID,SIS User ID,Section\n  Points Possible,,,\n"A, Student",11,s1,x\n"B, Student",12,s2,x\n'
    write(tmp_path, {"roster.csv": roster + '"C, Student",13,s3,x\n'})
    first = {"astudent_11_901_work.py": SQUARES, "guest_99_902_work.py": RIGHT}
    told = said(grade(tmp_path, write(tmp_path / "first", first), "--roster", "roster.csv"))
    assert "handed in nothing: B, Student, C, Student" in told and "Not on the roster" in told
    grade(tmp_path, write(tmp_path / "late", {"Student A/work.py": RIGHT, "s2/work.py": RIGHT}))
    assert sorted(columns(tmp_path, "student", "id", "score", "status")) == [
        ("A, Student", "s1", "3", "passed"),
        ("B, Student", "s2", "3", "passed"),
        ("C, Student", "s3", "0", "missing"),
        ("guest", "99", "3", "passed"),
    ]
    assert imported(tmp_path / "out/canvas.csv") == {"11": "3", "12": "3", "99": "3"}
    assert "which may be 0: B, Student, C, Student" in told

    def zero_in_the_gradebooks_file(*options):
        assert learn("gradebook", "out", "--out", "t.csv", "--canvas", "c.csv", *options, cwd=tmp_path).returncode == 0
        return imported(tmp_path / "c.csv").get("13")

    assert (zero_in_the_gradebooks_file(), zero_in_the_gradebooks_file("--canvas-zeros")) == (None, "0")
    write(tmp_path, {"out/adjustments.csv": "student,score\ns3,0\n"})
    assert zero_in_the_gradebooks_file() == "0"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{header}\nZoé,Martin\n" for header in ("Name,Surname", "First,Last", "Forename,Surname", "Prénom,Nom")),
        "Vorname;Name\nZoé;Martin\n",
        "Name,Surname\nZoé Martin,Martin\n",
        "Name,Intro to ML\nName,ID\nZoé Martin,1\n",
        "Student,,\nName;ID\nZoé Martin;1\n",
    ],
)
def test_a_rosters_names_are_found_under_any_usual_header(tmp_path, text):
    people = RosterFile(write(tmp_path, {"r.csv": text}) / "r.csv").people
    assert [person.name for person in people] == ["Zoé Martin"]


@pytest.mark.own_process
def test_a_teammate_is_not_taken_for_absent(tmp_path):
    write(tmp_path, {"roster.csv": 'Student,ID,Section\n"A, Student",11,x\n"B, Student",12,x\nSolo,13,x\n'})
    files = {"redteam_11_901_work.py": RIGHT, "solo_13_902_work.py": RIGHT}
    grade(tmp_path, write(tmp_path / "class", files), "--roster", "roster.csv")
    assert sorted(columns(tmp_path, "student", "score", "status")) == [
        ("A, Student", "3", "passed"),
        ("B, Student", "", "ambiguous"),
        ("Solo", "3", "passed"),
    ]
    assert ",12," not in (tmp_path / "out/canvas.csv").read_text()


@pytest.mark.parametrize("stranger", ["Robert Lee", "leerobert"])
def test_nor_is_someone_whose_name_is_partly_that_of_unmatched_work(stranger):
    students = [Student("plain", "a", "Ann Ames", person=Person("Ann Ames")), Student("plain", "b", stranger)]
    absent = absent_students(students, [Person("Lee, Bob"), Person("Doe, Cy")])
    assert [one.name for one in perhaps_present(absent, students)] == ["Lee, Bob"]


def test_of_two_submissions_a_decision_reaches_both_and_canvas_gets_the_higher(tmp_path):
    files = {"roster.csv": "name,id,canvas id\nStudent A,s1,11\n", "class/Student A.py": SQUARES, "class/s1.py": RIGHT}
    write(tmp_path, files)
    grade(tmp_path, "class", "--roster", "roster.csv")
    write(tmp_path, {"out/Adjustments.CSV": "student,extra\nStudent A,1\n"})
    assert "above the maximum: s1 4" in said(grade(tmp_path, "class"))
    assert columns(tmp_path, "score") == [("4",), ("1",)]
    assert (tmp_path / "out/canvas.csv").read_text().splitlines()[1:] == ["Student A,11,,4"]


def test_labels_that_are_equal_only_as_numbers_are_different_checks(tmp_path):
    def marks(text, *names):
        path = write(tmp_path, {"adjustments.csv": text}) / "adjustments.csv"
        parts = [ManualPart(name, "", 5, 1) for name in names]
        return read_adjustments(path, [Student("plain", "a", "a")], parts)["plain:a"].marks

    assert marks("student,1.1,1.10\na,,2\n", "1.1", "1.10") == {"1.10": 2}
    assert marks("student;1,1\na;2\n", "1.10") == {"1.10": 2}
    with pytest.raises(LearnError, match="Two columns are both `1.1`"):
        marks("student,1.1,1.1\na,,2\n", "1.1", "1.10")


def handed_in(code, day=None, source="a.zip", status="failed", essay=""):
    student = Student("Moodle", "1 a", "a", "1", submitted=day and datetime(2027, 1, day))
    work = {"code": {"work.py": code}, "written": {"Essay": essay}}
    return StudentResult(student=student, origin=Origin(source, 1, ""), status=status, max_score=3, **work)


def day_after(old, new):
    submitted = join([old], [new])[0][0].student.submitted
    return submitted and submitted.day


def test_a_time_is_kept_only_for_the_work_that_it_was_given_with():
    first = handed_in("1", day=5)
    for source in "a.zip", "a (1).zip":
        assert [day_after(first, handed_in(code, source=source)) for code in "12"] == [5, None]


def test_the_same_work_has_the_earliest_time_that_a_worksheet_gave_it():
    first = handed_in("1", day=5)
    later = handed_in("1", day=9), handed_in("1", day=2), handed_in("2", day=9), handed_in("1", day=9, essay="More")
    assert [day_after(first, new) for new in later] == [5, 2, 9, 9]
    assert any("Download it again" in note for note, names in join([first], later[:1])[1].items() if names)


def test_a_starter_does_not_replace_graded_work_but_a_regrade_does():
    joined = (join([handed_in("1")], [handed_in(code, status="not_started")]) for code in "21")
    assert [results[0].status for results, _, _ in joined] == ["failed", "not_started"]


def test_lateness_is_never_guessed(tmp_path):
    source = write(tmp_path / "class", {"a_LATE_11_901_work.py": RIGHT, "b_12_902_work.py": RIGHT, "c/work.py": RIGHT})
    for due in "2027-01-15 23:59", "2027-01-15 23:59 CST", "15 January 23:59 UTC", "2027-01-15 Mars/Base":
        assert "Write it as" in grade(tmp_path, source, "--due", due, status=2).stderr
    told = said(grade(tmp_path, source, "--due", "2027-01-15 +01:00", "--late-penalty", "10"))
    assert "not penalised. Decide in adjustments.csv: a" in told and "--due does not apply: c" in told
    assert columns(tmp_path, "score", "late") == [("3", "yes"), ("3", "no"), ("3", "")]
    write(tmp_path, {"out/adjustments.csv": "student,due\na,2027-01-15\nb,2026-01-18\n"})
    assert ":3: `due` is 2026-01-18, before the class's deadline" in grade(tmp_path, source, status=2).stderr


def test_results_of_format_2_open_whole_for_a_late_batch(tmp_path):
    shutil.copytree(ROOT / "tests/stored/results-1/course", tmp_path / "course")
    shutil.copytree(ROOT / "tests/stored/results-2/results", tmp_path / "out")
    grade(tmp_path, write(tmp_path / "late", {"studente_15_905_work.py": RIGHT}))
    assert columns(tmp_path, "score") == [("3",), ("1.5",), ("1",), ("",), ("3",)]
    assert "The number is squared" in feedback(tmp_path, "studentb")


@pytest.mark.own_process
def test_results_of_format_3_keep_their_roster_and_adjustments(tmp_path):
    shutil.copytree(ROOT / "tests/stored/results-1/course", tmp_path / "course")
    shutil.copytree(ROOT / "tests/stored/results-3/results", tmp_path / "out")
    grade(tmp_path, write(tmp_path / "late", {"studente_15_905_work.py": RIGHT}))
    scores = {"Student A": "3", "Student B": "0.5", "Student C": "1", "Student D": "2", "Student E": "3"}
    assert dict(columns(tmp_path, "student", "score")) == scores
    assert "For finding the typo" in feedback(tmp_path, "Student B")
    assert (tmp_path / "out/code/studentb_12/work.py").read_text() == SQUARES


def test_a_number_is_read_beside_any_kind_of_space():
    assert [number_in(f"{space}1,5{space}") for space in " \xa0\x1d"] == [1.5] * 3
