"""What the machine lacks or forbids is never a student's zero, and nothing cached outlives what it came from."""

import os
import sys

import pytest
from batches import LINUX, course_with, grade_all, grade_folder, notebook
from support import ROOT, check, learn, write

HALF = "def half(n):\n    return n / 2\n"
VALUE = {"value": "half(n)", "given": {"n": "int(rng.integers(2, 99))"}, "trials": 4}


def library(tmp_path, **modules):
    """Installs the modules, and returns the environment that finds them."""
    packages = write(tmp_path / "site-packages", {f"{name}.py": text for name, text in modules.items()})
    packages.mkdir(exist_ok=True)
    return {"PYTHONPATH": str(packages)}


def said(done):
    return " ".join((done.stdout + done.stderr).split())


NEEDY = {
    "at the top": f"import quillwort\n{HALF}",
    "in a function": "def half(n):\n    import quillwort\n",
    "in a notebook": notebook("import quillwort", "def half(n):\n    return quillwort.half(n)"),
    "caught": "try:\n    import quillwort as q\nexcept ImportError:\n    pass\nhalf = lambda n: q.half(n)",
}
WALLED = {
    "open({!r})": "outside its folder",
    "import os\nos.get_terminal_size()": "a terminal",
    "import locale\nlocale.setlocale(locale.LC_ALL, 'xx_XX')": "a locale",
    "import socket\nsocket.socket()": "network",
    "import subprocess, sys\nsubprocess.run([sys.executable, '-V'])": "another program",
    "import sqlite3\nsqlite3.connect({!r} + '.db')": "outside its folder",
    "import os\nos.system('mkdir made')\nos.listdir('made')": "mkdir made",
}
MISSPELT = ["nunpy", "mathh", "numpy.linalgebra"]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("obstacles")
    data = write(folder / "elsewhere", {"data.csv": "1"}) / "data.csv"
    answers = NEEDY | {module: f"import {module}\n{HALF}" for module in MISSPELT}
    if sys.platform == "linux":
        answers |= {code: f"{code.format(str(data))}\n{HALF}" for code in WALLED}
    return grade_all(folder, course_with(folder, [VALUE], HALF), answers)


@pytest.mark.parametrize("name", NEEDY)
def test_a_missing_library_gives_no_score(rows, name):
    assert (rows[name]["status"], rows[name]["score"]) == ("stopped", "")
    assert "pip install quillwort" in rows[name]["told"]


@LINUX
@pytest.mark.parametrize("code", WALLED)
def test_containment_gives_no_score_and_says_what_it_stopped(rows, code):
    assert (rows[code]["status"], rows[code]["score"]) == ("stopped", "") and WALLED[code] in rows[code]["told"]


@pytest.mark.parametrize("module", MISSPELT)
def test_a_misspelt_import_is_the_students_error(rows, module):
    assert rows[module]["score"] == "0" and "pip install" not in rows[module]["told"]


@LINUX
def test_stopped_work_is_not_exported_and_is_graded_once_it_can_run(tmp_path):
    course, env = course_with(tmp_path, [VALUE], HALF), library(tmp_path)
    files = {
        "plain_71_801_work.py": HALF,
        "needy_72_802_work.py": f"import quillwort\n{HALF}",
        "walled_73_803_work.py": f"import socket\nsocket.socket()\n{HALF}",
    }
    write(tmp_path / "class", files)

    def graded():
        rows = grade_folder(tmp_path, course, env=env)
        exported = (tmp_path / "out/canvas.csv").read_text("utf-8")
        return {name: (row["status"], row["score"], f",{row['id']}," in exported) for name, row in rows.items()}

    passed, stopped = ("passed", "1", True), ("stopped", "", False)
    assert graded() == {"plain": passed, "needy": stopped, "walled": stopped}
    library(tmp_path, quillwort="")
    assert graded() == {"plain": passed, "needy": passed, "walled": stopped}


def test_stopped_work_has_no_grade_in_moodles_worksheet(tmp_path):
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade\n"
    sheet += "Participant 5,Plain,Submitted,,10.00\nParticipant 6,Needy,Submitted,,10.00\n"
    files = {
        "class/Plain_5_assignsubmission_file/work.py": HALF,
        "class/Needy_6_assignsubmission_file/work.py": f"import quillwort\n{HALF}",
    }
    write(tmp_path, files | {"sheet.csv": sheet})
    rows = grade_folder(tmp_path, course_with(tmp_path, [VALUE], HALF), "--moodle-worksheet", "sheet.csv")
    exported = (tmp_path / "out/moodle.csv").read_text("utf-8")
    assert rows["Needy"]["status"] == "stopped"
    assert "Plain,Submitted,10" in exported and "Needy,Submitted,0" not in exported


def test_the_lessons_own_library_is_asked_for(tmp_path):
    source, starter = f"import quillwort\n{HALF}", "import quillwort\n"
    course = course_with(tmp_path, [VALUE], source, starter)
    env = library(tmp_path, quillwort="")
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path, env=env).returncode == 0
    write(tmp_path, {"done/work.py": source, "fresh/work.py": starter})
    for lessons in course, "edition":
        for work in "done", "fresh":
            done = learn("--course", lessons, "check", "1", work, cwd=tmp_path)
            assert done.returncode == 2 and "python -m pip install quillwort" in said(done), said(done)
            assert "Not started" not in said(done)


def test_an_obstacle_in_a_hidden_check_tells_the_student_nothing_of_it(tmp_path):
    course = course_with(tmp_path, [VALUE, {"value": "half(864200)", "hidden": True}], HALF)
    work = "def half(n):\n    if n > 99:\n        __import__(f'lib{n}')\n    return n / 2\n"
    write(tmp_path / "class", {"prying/work.py": work, "plain/work.py": HALF})
    row = grade_folder(tmp_path, course)["prying"]
    assert (row["status"], row["score"]) == ("stopped", "") and "864200" not in row["told"]


@LINUX
def test_the_cache_is_in_the_users_folder_and_the_install_is_not_written_to(tmp_path):
    def installed():
        paths = (path for folder in ("lessons", "grader", "checks") for path in (ROOT / folder).rglob("*"))
        return {path: path.stat().st_mtime_ns for path in paths if path.is_file() and "__pycache__" not in path.parts}

    before = installed()
    done = learn("check", "6", ROOT / "lessons/lesson-06/solution", cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path)})
    assert done.returncode == 0 and installed() == before
    assert os.listdir(tmp_path) == ["learn-grader"] and os.listdir(tmp_path / "learn-grader/references")


def test_the_cache_is_void_when_a_librarys_file_changes(tmp_path):
    course = course_with(tmp_path, [VALUE], "from quillwort.parts import PARTS\nhalf = lambda n: n / PARTS\n")
    package = write(tmp_path / "site-packages/quillwort", {"__init__.py": "", "parts.py": "PARTS = 2\n"})
    assert check(tmp_path, "1", {"work.py": HALF}, course, library(tmp_path))["passed"]
    write(package, {"parts.py": "PARTS = 20\n"})
    assert not check(tmp_path, "1", {"work.py": HALF}, course, library(tmp_path))["passed"]


def test_a_slow_import_does_not_time_a_student_out(tmp_path):
    env = library(tmp_path, sluggish="import time\ntime.sleep(0.8)\n")
    course = course_with(tmp_path, [VALUE], HALF, timeout=0.4)
    assert check(tmp_path, "1", {"work.py": f"import sluggish\n{HALF}"}, course, env)["feedback"] is None


def test_a_slow_import_does_not_catch_mutants(tmp_path):
    env = library(tmp_path, sluggish="import time\ntime.sleep(0.8)\n")
    source = "import sluggish\ndef half(n):\n    if n > 5000:\n        return n - 41\n    return n / 2\n"
    course = course_with(tmp_path, [VALUE], source, "import sluggish\n", timeout=0.4)
    done = learn("--course", course, "verify", cwd=tmp_path, env=env)
    assert done.returncode == 1 and "passes every check" in said(done) and "n - 41" in said(done)


def test_a_library_that_asks_for_another_gives_no_score(tmp_path):
    env = library(tmp_path, tables="def save():\n    raise ImportError(\"Saving needs 'quillwort'.\")")
    work = {"work.py": f"import tables\ntables.save()\n{HALF}"}
    report = check(tmp_path, "1", work, course_with(tmp_path, [VALUE], HALF), env)
    assert report["score"] is None and "pip install quillwort" in report["feedback"]["message"]


@LINUX
def test_an_obstacle_takes_the_score_away_only_where_it_may_be_the_cause(tmp_path):
    log, wrong = str(tmp_path / "log.txt"), "half = lambda n: n"
    scores = {
        "": [
            f"def half(n):\n    try:\n        open({log!r}, 'w')\n"
            "        return n / 2\n    except OSError:\n        pass",
            notebook("!unzip data.zip", "two = int(open('data.csv').read())", "half = lambda n: n / two"),
        ],
        "0": [
            f"import os\nos.system('clear')\n{wrong}",
            "try:\n    import quillwort\nexcept ImportError:\n    pass\nhalf = lambda n: m",
            notebook(f"open({log!r}, 'w')", "import quillwort", "!unzip data.zip", wrong),
        ],
    }
    answers = {(score, number): work for score, works in scores.items() for number, work in enumerate(works)}
    rows = grade_all(tmp_path, course_with(tmp_path, [VALUE], HALF), answers)
    assert {key: row["score"] for key, row in rows.items()} == {key: key[0] for key in answers}
