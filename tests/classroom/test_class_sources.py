"""Downloads as they arrive, and submissions that cannot be graded."""

import json
import stat
import sys
import zipfile

import pytest
from classes import RIGHT, SQUARED, SQUARES, STARTER, columns, download, feedback, grade, grades, table, zipped
from support import learn, linear, write

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]

NOTEBOOK = json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": RIGHT}]})


def test_a_built_in_lesson_from_a_folder_that_also_holds_the_results(tmp_path):
    write(tmp_path / "right", linear())
    write(tmp_path / "no bias", linear("self.value = np.dot(inputs, weights)"))
    write(tmp_path, {"README.md": "Week 3"})
    (tmp_path / "empty").mkdir()
    done = learn("grade", "6", ".", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0
    assert columns(tmp_path, "student", "status") == [("empty", "missing"), ("no bias", "failed"), ("right", "passed")]
    empty, wrong, right = grades(tmp_path)
    assert (empty["score"], wrong["score"], right["score"]) == ("0", "0", right["max_score"])
    assert "bias never gets added" in wrong["diagnosis"]
    assert "Ignored, as nobody's work: README.md" in done.stdout
    first = grades(tmp_path)
    assert learn("grade", "6", ".", "--out", "out", cwd=tmp_path).returncode == 0
    assert grades(tmp_path) == first


def test_ordinary_mess_is_graded(tmp_path):
    files = {
        "week 3/renamed/Work (1).py": RIGHT,
        "week 3/wrapped/homework/final/work.py": RIGHT,
        "week 3/nested.zip": zipped({"inner.zip": zipped({"a/work.py": RIGHT}), "__MACOSX/a/._work.py": b"\0"}),
        "week 3/notebook/work.ipynb": NOTEBOOK,
        "week 3/j.doe.py": RIGHT,
        "week 3/prefixed_work.py": RIGHT,
        "week 3\\windows\\work.py": RIGHT,
        "week 3/helped/work.py": "from mine import double\n",
        "week 3/helped/mine.py": RIGHT,
        "week 3/helped/work_old.py": SQUARES,
        "week 3/helped/work_notes.py": "print(2 * 3)",
        "week 3/wrapped/homework/final/work_timed.py": "import work\ndouble = work.double\n",
        "week 3/helped/data.zip": "not needed, and not a zip",
        "week 3/.DS_Store": b"\0",
        "__MACOSX/week 3/._j.doe.py": b"\0",
    }
    grade(tmp_path, download(tmp_path, files))
    names = ["helped", "j.doe", "nested", "notebook", "prefixed", "renamed", "windows", "wrapped"]
    assert columns(tmp_path, "student", "score", "status", "late") == [(name, "3", "passed", "") for name in names]


@pytest.mark.parametrize("path", ["solo/homework/work.py", "submissions/solo/work.py"])
def test_a_class_of_one_keeps_its_name(tmp_path, path):
    grade(tmp_path, download(tmp_path, {path: RIGHT}))
    assert columns(tmp_path, "student", "score") == [("solo", "3")]


def test_bad_submissions_get_a_row_that_says_why_and_spoil_no_other(tmp_path):
    link = zipfile.ZipInfo("link/work.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "ambiguous/first.py": RIGHT,
        "ambiguous/second.py": SQUARES,
        "binary/work.py": b"\0\1",
        "bzip2/work.zip": zipped({"work.py": RIGHT}, zipfile.ZIP_BZIP2),
        "corrupt/work.py": "# to be damaged",
        "crowded/work.zip": zipped({str(n): "" for n in range(20_001)}, zipfile.ZIP_STORED),
        "deep/1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"work.py": RIGHT})})})}),
        "escape/work.zip": zipped({"../work.py": RIGHT}),
        "essay/work.pdf": "%PDF",
        "good/work.py": RIGHT,
        "huge/work.zip": zipped({"work.py": b"#" * 2_000_000}),
        link: "../../course/lesson-01/solution/work.py",
        "rar/work.rar": "Rar!",
        "torn/work.zip": zipped({"work.py": RIGHT})[:-30],
        "untouched/work.py": STARTER,
    }
    files |= {"versions/work.py": SQUARES, "versions/work 2.py": RIGHT, "versions/Work_final.py": RIGHT}
    data = zipped(files, zipfile.ZIP_STORED).replace(b"to be damaged", b"is now broken")
    done = grade(tmp_path, write(tmp_path, {"class.zip": data}) / "class.zip")
    wanted = {
        "ambiguous": ("ambiguous", "", "first.py, second.py"),
        "binary": ("unreadable", "", "not Python source"),
        "bzip2": ("unreadable", "", "other than Deflate"),
        "corrupt": ("unreadable", "", "damaged in the zip"),
        "crowded": ("unreadable", "", "only 20,000 files"),
        "deep": ("unreadable", "", "only 3 deep"),
        "escape": ("unreadable", "", "../work.py leads out of the archive"),
        "essay": ("unreadable", "", "work.py is missing. Found: work.pdf"),
        "good": ("passed", "3", ""),
        "huge": ("unreadable", "", "limit of 1 MB"),
        "link": ("unreadable", "", "it is a link"),
        "rar": ("unreadable", "", "only zip archives"),
        "torn": ("unreadable", "", "damaged or incomplete"),
        "untouched": ("not_started", "0", ""),
        "versions": ("failed", "0", ""),
    }
    assert "is graded, and not Work_final.py or work 2.py." in feedback(tmp_path, "versions")
    assert columns(tmp_path, "student", "status", "score") == [(name, *row[:2]) for name, row in wanted.items()]
    for student, diagnosis in columns(tmp_path, "student", "diagnosis"):
        assert wanted[student][2] in diagnosis
        assert wanted[student][2] in feedback(tmp_path, student)
    assert "ambiguous: Several different files" in done.stdout


def test_links_in_a_folder_are_not_followed(tmp_path):
    source = write(tmp_path / "class", {"honest/work.py": RIGHT, "file link/notes.txt": ""})
    (source / "file link" / "work.py").symlink_to(source / "honest" / "work.py")
    (source / "folder link").symlink_to(source / "honest")
    grade(tmp_path, source)
    assert columns(tmp_path, "student", "status") == [
        ("file link", "unreadable"),
        ("folder link", "unreadable"),
        ("honest", "passed"),
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (zipped({"a/work.py": RIGHT, "../b/work.py": RIGHT}), "../b/work.py leads out of the archive"),
        (zipped({"a/work.py": RIGHT})[:-9], "damaged or incomplete"),
        (zipped({"work.py": RIGHT}), "one student's work"),
        (zipped({"submission_metadata.yml": "a: [", "a/work.py": RIGHT}), "submission_metadata.yml cannot be read"),
    ],
    ids=["escape", "torn", "one student", "metadata"],
)
def test_an_unusable_source_is_refused_before_anything_is_written(tmp_path, content, said):
    assert said in grade(tmp_path, write(tmp_path, {"class.zip": content}) / "class.zip", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.own_process
def test_canvas(tmp_path):
    files = {
        "doejane_LATE_123_98765_work-1.py": "from helpers import double\n",
        "doejane_LATE_123_98766_helpers-2.py": RIGHT,
        "doejane_124_98767_work.py": SQUARES,
        "de_la_peña_125_98768_week_3.zip": zipped({"work.py": RIGHT}),
        "roerichard_126_link.html": "<html>",
        "publicjohn_127_98769_work.py": b"\0",
        "added by hand/work.py": RIGHT,
    }
    done = grade(tmp_path, download(tmp_path, files), "--canvas-assignment", "Week 3 (42)", "--canvas-points", "10")
    assert columns(tmp_path, "student", "id", "score", "step_1", "step_2", "late") == [
        ("added by hand", "", "3", "1", "2", ""),
        ("de_la_peña", "125", "3", "1", "2", "no"),
        ("doejane", "123", "3", "1", "2", "yes"),
        ("doejane", "124", "0", "0", "0", "no"),
        ("publicjohn", "127", "", "", "", "no"),
        ("roerichard", "126", "", "", "", "no"),
    ]
    assert grades(tmp_path)[3]["diagnosis"] == SQUARED
    assert table(tmp_path / "out" / "canvas.csv") == [
        ["Student", "ID", "Section", "Week 3 (42)"],
        ["de_la_peña", "125", "", "10"],
        ["doejane", "123", "", "10"],
        ["doejane", "124", "", "0"],
    ]
    assert "not for import: added by hand" in done.stdout


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["LATE_anon_12345_901_work.py", "anon_aB3dE_902_work.py"], [("anon_12345", "yes"), ("anon_aB3dE", "no")]),
        (["doe_2024_01_work.py", "roe_2024_01_work.py"], [("doe_2024_01", ""), ("roe_2024_01", "")]),
    ],
    ids=["anonymous", "only like Canvas"],
)
def test_numbers_that_are_not_canvas_ids_make_no_import_file(tmp_path, names, wanted):
    grade(tmp_path, download(tmp_path, dict.fromkeys(names, RIGHT)))
    assert columns(tmp_path, "student", "late") == wanted
    assert not (tmp_path / "out" / "canvas.csv").exists()


@pytest.mark.own_process
def test_gradescope_export(tmp_path):
    metadata = """
submission_1:
  :submitters:
  - :name: Jane Doe
    :sid: 007
    :email: jane@example.com
  - :name: Richard Roe
    :email: richard@example.com
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2024-01-01 10:00:00 Z
    time: *1
  :history:
  - :submitters:
    - :name: An earlier partner
    :created_at: 2023-12-01 10:00:00 Z
submission_2:
  :submitters: []
  :created_at: 2024-01-01 10:00:00.297916000 -08:00
submission_3:
  :submitters:
  - {":name": John Public, ":sid": 12}
"""
    files = {"submission_metadata.yml": metadata, "submission_1/work.py": RIGHT, "submission_2/work.py": SQUARES}
    grade(tmp_path, download(tmp_path, {f"assignment_9_export/{name}": text for name, text in files.items()}))
    assert columns(tmp_path, "student", "id", "email", "status") == [
        ("Jane Doe", "007", "jane@example.com", "passed"),
        ("John Public", "12", "", "missing"),
        ("Richard Roe", "", "richard@example.com", "passed"),
        ("submission_2", "", "", "failed"),
    ]
    results = json.loads((tmp_path / "out" / ".class.json").read_bytes())["results"]
    times = [result["student"].get("submitted") for result in results]
    assert times == ["2024-01-01T10:00:00Z", None, "2024-01-01T10:00:00Z", "2024-01-01T10:00:00-08:00"]
