"""Grading into a folder again: late batches, and what the instructor has typed there."""

import csv
import json
import shutil
import sys

import pytest
from classes import (
    LESSON,
    RIGHT,
    SQUARED,
    SQUARES,
    columns,
    doubling_course,
    download,
    edit,
    feedback,
    grade,
    said,
    table,
)
from support import ROOT, write

from grader.classroom.gradebook.typed import read_typed
from grader.classroom.results.edited_file import EditedFile
from grader.classroom.results.table import Table, last_written
from grader.errors import LearnError

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]

CLASS = {"ann_11_901_work.py": RIGHT, "bo_12_902_work.py": SQUARES}
LABELS = {name: name for name in ("student", "score", "status")}


def canvas(tmp_path):
    return table(tmp_path / "out" / "canvas.csv")


def report(tmp_path):
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    return json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first-run")
    grade(folder, download(folder, CLASS))
    return folder


@pytest.fixture
def graded(first_run, tmp_path):
    """CLASS has been graded into tmp_path."""
    shutil.copytree(first_run, tmp_path, dirs_exist_ok=True)


@pytest.mark.own_process
def test_a_late_batch_adds_to_the_class(tmp_path):
    grade(tmp_path, download(tmp_path, CLASS), "--canvas-assignment", "Week 3", "--canvas-points", "10")
    before = feedback(tmp_path, "bo")
    late = {"bo_LATE_13_903_work.py": RIGHT, "ann_LATE_11_link.html": "<a>"}
    done = grade(tmp_path, download(tmp_path, late))
    assert columns(tmp_path, "student", "id", "score") == [("ann", "11", "3"), ("bo", "12", "0"), ("bo", "13", "3")]
    assert (tmp_path / "out" / "feedback" / "bo_12.txt").read_text() == before
    assert [row[3] for row in canvas(tmp_path)] == ["Week 3", "10", "0", "10"]
    (mistake,) = report(tmp_path)["explained"]["shown"]
    assert (mistake["title"], mistake["members"], mistake["code"].split()[-1]) == (SQUARED, [1], "x")
    assert "the earlier result stands: ann" in said(done)
    assert "kept from an earlier run: bo" in said(done)


@pytest.mark.parametrize("change", ["lesson", "seed"])
def test_earlier_students_are_marked_until_they_are_graded_on_the_same_terms(tmp_path, change):
    write(tmp_path, {"first/ann.py": RIGHT, "late/bo.py": RIGHT})
    grade(tmp_path, "first", "--seed", "5")
    if change == "lesson":
        doubling_course(tmp_path, LESSON.replace("90000", "80000"))
    done = grade(tmp_path, "late", "--seed", "6" if change == "seed" else "5")
    assert "so grade first again: ann" in said(done)
    assert [(student[2], student[4]) for student in report(tmp_path)["students"]] == [(3, ["outdated"]), (3, [])]
    assert report(tmp_path)["students"][0][8] == ["Graded before the lesson or the seed changed, so grade first again"]
    assert "again" not in said(grade(tmp_path, "first"))


def test_a_student_leaves_only_when_row_and_feedback_are_both_deleted(tmp_path):
    grade(tmp_path, download(tmp_path, {"ann.py": RIGHT, "bo.py": RIGHT, "cy.py": RIGHT}))
    path = tmp_path / "out" / "grades.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    (tmp_path / "out" / "feedback" / "cy.txt").unlink()
    told = said(grade(tmp_path, download(tmp_path, {"ann.py": RIGHT})))
    assert "deleted: cy" in told and "bo, cy" not in told
    assert sorted(path.name for path in (tmp_path / "out" / "code").iterdir()) == ["ann", "bo"]
    assert columns(tmp_path, "student") == [("ann",), ("bo",)]


def test_a_typed_score_outlives_regrades_and_reaches_the_import_file(tmp_path, graded):
    edit(tmp_path / "out" / "grades.csv", "bo,12,,0,", "bo,12,,3,")
    edit(tmp_path / "out" / "grades.csv", "ann,11,,3,", "ann,11,,excused,")
    for work in RIGHT, SQUARES:  # For a while, learn agrees with the instructor.
        done = grade(tmp_path, download(tmp_path, CLASS | {"bo_12_902_work.py": work}))
    assert columns(tmp_path, "score") == [("excused",), ("3",)]
    assert canvas(tmp_path)[1:] == [["bo", "12", "", "3"]]
    assert report(tmp_path)["students"][1][2:5] == [3, "failed", ["set by hand"]]
    assert "has set your total to 3 of 3 points" in feedback(tmp_path, "bo")
    assert "ann score excused (otherwise 3), bo score 3 (otherwise 0)" in said(done)

    edit(tmp_path / "out" / "grades.csv", "bo,12,,3,", "bo,12,,0,")
    grade(tmp_path, "download.zip")
    grade(tmp_path, download(tmp_path, {"bo_12_902_work.py": RIGHT}))
    assert columns(tmp_path, "score") == [("excused",), ("3",)]


def test_edits_are_told_from_what_a_spreadsheet_changes(tmp_path):
    files = {"josé_123456789012_923456789012_work.py": SQUARES, "bo_12_902_work.py": SQUARES, "=x/work.py": SQUARES}
    grade(tmp_path, download(tmp_path, files))
    path = tmp_path / "out" / "grades.csv"
    header, formula, bo, jose = table(path)
    formula[0], jose[1], jose[3], bo[0], bo[3] = "=x", "1,23457E+11", "0,00", "Bo Roe", "0,75"
    rows = [["Notes", *header], ["", *jose], ["=A1; see me", *bo], [], ["", *formula], ["absent", "cy", "", "", "0"]]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["sep=", ""], *rows])
    for _ in range(2):
        done = grade(tmp_path, download(tmp_path, dict.fromkeys(files, RIGHT)))
        assert columns(tmp_path, "Notes", "student", "id", "score", "status") == [
            ("", "'=x", "", "3", "passed"),
            ("=A1; see me", "Bo Roe", "12", "0.75", "passed"),
            ("", "josé", "123456789012", "3", "passed"),
            ("absent", "cy", "", "0", ""),
        ]
        assert "bo score 0.75 (otherwise 3), the column Notes, the row absent" in said(done)
    grade(tmp_path, download(tmp_path, {"cy.py": RIGHT}))
    assert columns(tmp_path, "Notes", "student", "score", "status")[2] == ("absent", "cy", "0", "passed")


def test_edits_to_the_canvas_file(tmp_path, graded):
    lines = ["Student,ID,SIS User ID,Section,Week 3 (42)", "Points Possible,,,,3", "bo,12,b7,,2.5", "ann,11,,,3"]
    write(tmp_path, {"out/canvas.csv": "\n".join(lines)})
    for _ in range(2):
        done = grade(tmp_path, download(tmp_path, {"ann_11_903_work.py": SQUARES, "cy_13_904_work.py": RIGHT}))
        assert list(map(",".join, canvas(tmp_path))) == [*lines[:2], "ann,11,,,0", lines[2], "cy,13,,,3"]
    assert "typed into canvas.csv: bo Week 3 (42) 2.5 (otherwise 0)" in said(done)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"bo,", b"b\xf6,", 'grades.csv is not CSV in UTF-8. In the spreadsheet, save it as "CSV UTF-8"'),
        (b"bo,12,,0,", b"bo,12,,0,75,", "grades.csv:3: This row has more cells than the header"),
    ],
    ids=["encoding", "a stray comma"],
)
def test_an_edited_file_that_cannot_be_read_is_left_as_it_is(tmp_path, graded, old, new, reason):
    path = tmp_path / "out" / "grades.csv"
    path.write_bytes(edited := path.read_bytes().replace(old, new))
    assert reason in grade(tmp_path, "download.zip", status=2).stderr
    assert path.read_bytes() == edited


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_kill_between_a_file_and_its_record_invents_no_edits(tmp_path, is_replaced):
    path, record = tmp_path / "out" / "grades.csv", tmp_path / "out" / ".tables" / "grades.json"
    grade(tmp_path, download(tmp_path, {"ann.py": SQUARES}))
    old_file, old_record = path.read_bytes(), record.read_bytes()
    grade(tmp_path, download(tmp_path, {"ann.py": RIGHT}))
    record.rename(record.with_name("grades.next.json"))
    record.write_bytes(old_record)
    if not is_replaced:
        path.rename(record.with_name("grades.draft"))
        path.write_bytes(old_file)
    grade(tmp_path, download(tmp_path, {"ann.py": "def double(x):\n    return 2 * x * (x < 100000)\n"}))
    assert columns(tmp_path, "score") == [("1",)]


@pytest.fixture
def format_1(tmp_path):
    stored = ROOT / "tests/stored/results-1"
    for name, copy in ("course", "course"), ("download", "download"), ("results", "out"):
        shutil.copytree(stored / name, tmp_path / copy)
    return tmp_path


def test_results_of_format_1_open_whole_for_a_late_batch_and_a_regrade(format_1):
    before = table(format_1 / "out" / "grades.csv")
    done = grade(format_1, download(format_1, {"studente_15_905_work.py": RIGHT}))
    run = json.loads((format_1 / "out" / "run.json").read_text())
    assert (run["format"], run["seed"]) == (3, 1995039263)
    assert table(format_1 / "out" / "grades.csv")[:5] == before
    assert "grades.csv: studentb score 1.5 (otherwise 0) Wrote" in said(done)
    assert [row[3] for row in canvas(format_1)] == ["Week 3 (42)", "10", "5", "3.33", "0", "10"]
    assert report(format_1)["steps"] == [["1. Small numbers", 3], ["2. Large numbers", 2]]
    assert report(format_1)["explained"]["shown"][0]["members"] == [1]

    grade(format_1, "download")
    assert columns(format_1, "score") == [("3",), ("1.5",), ("1",), ("",), ("3",)]
    assert [row[1] for row in canvas(format_1)] == ["ID", "11", "12", "13", "15"]
    assert any("Come and see me" in path.read_text() for path in (format_1 / "out" / "feedback").glob("studentc*"))


def test_results_of_format_1_without_their_report_lose_no_row_and_no_edit(format_1):
    (format_1 / "out" / "report.html").unlink()
    grade(format_1, download(format_1, {"studentb_12_902_work.py": SQUARES}))
    assert sorted(columns(format_1, "id", "score")) == [("11", "3"), ("12", "1.5"), ("13", "1"), ("14", "0")]


@pytest.mark.own_process
def test_a_canvas_name_that_format_1_misread_does_not_keep_its_grade(format_1):
    grade(format_1, download(format_1, {"studenta_11_501_9001_work.py": RIGHT, "z_502_9002_work.py": RIGHT}))
    assert [row[1] for row in canvas(format_1)[1:]] == ["501", "12", "13", "14", "502"]


def test_team_grades_that_format_1_gave_to_the_wrong_people_are_put_right(format_1):
    teams = ROOT / "tests/stored/results-1/teams"
    shutil.rmtree(format_1 / "out")
    shutil.copytree(teams / "results", format_1 / "out")
    grade(format_1, teams / "download", "--moodle-worksheet", teams / "sheet.csv")
    assert columns(format_1, "student") == [("Default group",), ("Team A",), ("Team B",)]
    rows = table(format_1 / "out" / "moodle.csv")[1:]
    assert [row[4] for row in rows] == ["0.00", "100.00", "77", "100.00"]
    assert [row[-1][:6] for row in rows] == ["<pre>0", "<pre>3", "See me", "<pre>3"]


def test_an_earlier_hand_in_never_replaces_a_later_one(tmp_path):
    first = write(tmp_path / "first", CLASS | {"cy/work.py": SQUARES})
    late = write(tmp_path / "late", {"bo_LATE_12_950_work-1.py": RIGHT, "cy/work.py": RIGHT})
    for source in first, late, "first":
        grade(tmp_path, source)
    assert columns(tmp_path, "student", "status") == [("ann", "passed"), ("bo", "passed"), ("cy", "passed")]
    assert (tmp_path / "out/code/cy/work.py").read_text() == RIGHT
    assert not (tmp_path / "out/code-edited").exists()


def test_what_a_person_changed_in_code_or_feedback_is_not_lost(tmp_path, graded):
    write(tmp_path / "out/code/bo_12", {"work.py": f"{SQUARES}# Nearly\n", "try.py": "import work", "notes.txt": "x"})
    edit(tmp_path / "out/grades.csv", "bo,12,,0,", "bo,12,,2,")
    edit(tmp_path / "out/feedback/bo_12.txt", "0 of 3 points", "2 of 3 points, for the method")
    unsealed = feedback(tmp_path, "ann").partition("Feedback reference")[0] + "Neat\n"
    write(tmp_path, {"out/feedback/ann_11.txt": unsealed})
    assert "code-edited/bo_12/" in said(grade(tmp_path, "download.zip"))
    kept = sorted(path.read_text() for path in (tmp_path / "out/code-edited/bo_12").iterdir())
    assert kept == [f"{SQUARES}# Nearly\n", "import work"]
    assert sorted(path.read_text() for path in (tmp_path / "out/code/bo_12").iterdir()) == [SQUARES, "x"]
    assert "for the method" in feedback(tmp_path, "bo")
    assert feedback(tmp_path, "ann") == unsealed
    assert "kept as: ann_11.edited-" in said(grade(tmp_path, download(tmp_path, {"ann_11_903_work.py": SQUARES})))


def written(path, **cells):
    """Each row is a score, and perhaps a status."""
    rows = {name: dict(zip(LABELS, (name, *f"{own} ".split(" ")), strict=False)) for name, own in cells.items()}
    EditedFile(path, Table(LABELS, rows, ("student",), "student")).write()
    return path.read_text()


def test_a_file_that_was_left_open_and_saved_after_a_run_does_not_bring_its_scores_back(tmp_path):
    path = tmp_path / "grades.csv"
    left_open = written(path, a="0 failed", b="1 failed", c="1 failed")
    written(path, a="2 failed", b="2 failed", c="1 failed")
    now = {"a": "3 passed", "b": "2 failed", "c": "1 failed"}
    written(path, **now)
    path.write_text(left_open.replace("c,1", "c,1.5"))
    assert read_typed(path, lambda _: last_written(path)).cells == {"c": {"score": "1.5"}}
    assert written(path, **now).split()[1:] == ["a,3,passed", "b,2,failed", "c,1.5,failed"]
    edit(path, "b,2", "b,1")  # The rest of the file is new, so this old score is meant.
    assert read_typed(path, lambda _: last_written(path)).cells["b"] == {"score": "1"}
    assert "b,1,failed" in written(path, **now)


def test_old_scores_that_could_be_either_typed_or_left_over_are_refused(tmp_path):
    path = tmp_path / "canvas.csv"
    left_open = written(path, a="0", b="1")
    written(path, a="3", b="1")
    path.write_text(left_open)
    with pytest.raises(LearnError, match="scores from an earlier run, for a\\."):
        written(path, a="3", b="1")
    edit(path, "a,0,\n", "")
    assert "a,3," in written(path, a="3", b="1")


def test_a_year_in_a_name_is_no_user_id_and_a_browsers_copy_is_a_rival(tmp_path):
    files = {"lab_2024_48211_9912301_work.py": RIGHT, "lab_2025_48212_9912302_work.py": SQUARES}
    grade(tmp_path, write(tmp_path / "first", files))
    grade(tmp_path, write(tmp_path / "submissions", {"cy/work.py": SQUARES, "cy/work (1).py": RIGHT}))
    assert columns(tmp_path, "id", "status") == [("", "ambiguous"), ("48211", "passed"), ("48212", "failed")]
