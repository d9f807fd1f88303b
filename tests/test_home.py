"""A student's workspace is found from anywhere, and outlives moves and course updates."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from support import COMMAND, ROOT, learn, make_lesson, write

from grader.student.home import init
from grader.student.lesson_folder import LessonFolder
from grader.student.merge import merge
from grader.student.workspace import Workspace

pytestmark = pytest.mark.in_process

LESSON = "title: T\nsteps: [{title: S, text: 'Run `python work.py`.', checks: [{value: f(3)}%s]}]"
STUB, RIGHT = "def f(x):\n    pass\n", "def f(x):\n    return 2 * x\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell or signal")


@pytest.fixture
def home(tmp_path):
    """A home with lesson-01 started, beside its course. Commands are run from tmp_path, which is outside it."""
    course, folder = make_lesson(tmp_path / "uni/course", LESSON % "", RIGHT, STUB), tmp_path / "uni/my work"
    init(tmp_path, folder, course)
    LessonFolder(Workspace(folder), "lesson-01").lay_out()
    return folder


def is_ticked(folder):
    return json.loads(learn("list", "--json", cwd=folder).stdout)[0]["done"]


@pytest.mark.own_process
def test_the_home_serves_students_commands_and_no_others(tmp_path):
    make_lesson(tmp_path / "uni/course", LESSON % "", RIGHT, STUB)
    home = tmp_path / "uni/my work"
    assert " run lesson-01`" in learn("--course", "uni/course", "init", "uni/my work", cwd=tmp_path).stdout
    assert "new workspace" not in learn("run", cwd=tmp_path).stdout
    assert (home / "lesson-01/work.py").read_text() == STUB and os.listdir(tmp_path) == ["uni"]
    assert "Did you mean lesson-06" in learn("verify", "leson-06", cwd=tmp_path).stderr
    make_lesson(tmp_path / "other", LESSON % "", RIGHT)
    shown = learn("--course", "other", "run", cwd=tmp_path).stdout
    assert f"starts a new workspace in {tmp_path}. Your last one is {home}." in shown
    assert (tmp_path / "lesson-01/work.py").exists()


def test_a_moved_home_or_course_is_found_or_explained(tmp_path, home):
    renamed = home.rename(home.with_name("renamed"))
    assert f"has moved from {home} to {renamed}" in learn("list", cwd=tmp_path).stderr
    (tmp_path / "far").mkdir()
    far = home.parent.rename(tmp_path / "far/away")
    done = learn("run", cwd=tmp_path)
    assert done.returncode == 2 and f"no longer at {renamed}" in done.stderr and os.listdir(tmp_path) == ["far"]
    assert "0 of 1 lessons" in learn("init", cwd=far / "renamed").stdout
    (far / "course").rename(far / "notes")
    assert " --course DIR init " in learn("list", cwd=tmp_path).stderr


def test_a_renamed_lesson_folder_is_never_replaced_silently(tmp_path, home):
    write(home / "lesson-01", {"work.py": STUB + "# mine\n"}).rename(home / "first")
    for command, status in ("run", 2), ("check", 1):
        done = learn(command, cwd=tmp_path)
        assert done.returncode == status and "seems to be in first." in " ".join((done.stdout + done.stderr).split())
    assert not (home / "lesson-01").exists()


def test_an_update_adds_stubs_and_takes_the_tick_but_an_experiment_does_not(tmp_path, home):
    course, file = home.with_name("course"), home / "lesson-01/work.py"
    for code, status in (RIGHT, 0), (RIGHT.replace("2", "5"), 1):
        file.write_bytes(code.encode())
        assert learn("check", "--json", cwd=tmp_path).returncode == status
    assert re.search(r"✓ passed +return 2 \* x\n.* checked +return 5 \* x", learn("history", cwd=tmp_path).stdout)
    make_lesson(course, LESSON % ", {value: f(4)}", RIGHT, STUB)
    assert is_ticked(tmp_path)
    make_lesson(
        course, LESSON % ", {value: g()}", f"{RIGHT}def g():\n    return 1\n", f"{STUB}\n\ndef g():\n    pass\n"
    )
    assert not is_ticked(tmp_path)
    assert "Added to your file: `g`." in learn("run", cwd=tmp_path).stdout
    assert file.read_text() == "def f(x):\n    return 5 * x\n\n\ndef g():\n    pass\n"
    (copy,) = home.glob(".learn/lessons/*/history/*before-update*/work.py")
    assert copy.read_text() == RIGHT.replace("2", "5")


OLD = '''"""Doc."""

def given():
    return 1

def unwanted():
    pass

class A:
    def one(self):
        pass  # here
'''
NEW = '''"""Doc."""
import json
from math import pi, tau

SIZE = 2 * pi

def given():
    return 2

def unwanted():
    pass

class A:
    def one(self):
        pass  # now here

    @staticmethod
    def two(size=SIZE):
        text = """
    kept"""
        # Write your code here.

# Comes last.
class B(A):
    pass
'''


def test_a_merge_keeps_the_students_encoding_line_ends_and_indentation():
    def stored(text):
        return f"# coding: latin-1\n{text}".replace("\n", "\r\n").encode("latin-1")

    own = '"""Doc."""\n\ndef given():\n    return 1\n\nclass A:\n\tdef one(self):\n\t\treturn "é"\n\nprint(A())'
    merged = merge(stored(own), NEW.encode(), OLD.encode())
    assert (merged.added, merged.renewed) == (["A.two", "SIZE", "B"], ["given"])
    assert merged.content == stored(
        '"""Doc."""\nfrom math import pi, tau\n\nSIZE = 2 * pi\n\ndef given():\n    return 2\n\n'
        'class A:\n\tdef one(self):\n\t\treturn "é"\n\n'
        '\t@staticmethod\n\tdef two(size=SIZE):\n\t\ttext = """\n    kept"""\n\t\t# Write your code here.\n\n\n'
        "# Comes last.\nclass B(A):\n    pass\n\nprint(A())\n"
    )
    assert merge(b"def given(:\n", NEW.encode(), OLD.encode()) is None


def test_an_update_renews_only_the_constants_that_were_left_as_given():
    old = b"RATE = 2\nSIZE = 1\nA = 1; B = 1\n"
    merged = merge(old.replace(b"SIZE = 1", b"SIZE = 7"), b"RATE = 3\nSIZE = 2\nA = 2; B = 2\n", old)
    assert (merged.content, merged.renewed) == (b"RATE = 3\nSIZE = 7\nA = 1; B = 1\n", ["RATE"])


def test_an_update_reaches_an_edited_notebook(tmp_path):
    def notebook(*cells):
        return json.dumps({"cells": [{"cell_type": "code", "source": cell, "outputs": [cell]} for cell in cells]})

    def hand_out(*cells):
        files = {"lesson.yaml": LESSON % "", "solution/work.ipynb": notebook(RIGHT)}
        write(tmp_path / "course/lesson-01", files | {"starter/work.ipynb": notebook(*cells)})
        work = LessonFolder(Workspace(tmp_path, tmp_path / "course"), "lesson-01")
        return work, work.lay_out()

    work, _ = hand_out("import math\nsize = 1", "unwanted = 0", STUB)
    own = notebook("import math\nsize = 1", RIGHT, "f(4)")
    write(work.path, {"work.ipynb": own})
    new = "import math\nsize = 2", "unwanted = 0", f"{STUB}\n\ndef g():\n    pass\n", "total = ..."
    (note,) = hand_out(*new)[1]
    assert "Added to your file: `g`, `cell 4`. Updated, as you had not edited it: `cell 1`." in note
    cells = json.loads((work.path / "work.ipynb").read_bytes())["cells"]
    assert ["".join(cell["source"]) for cell in cells] == [new[0], f"{RIGHT}\n\ndef g():\n    pass\n", "f(4)", new[3]]
    assert cells[1]["outputs"] == [RIGHT] and work.history.versions()[-1].files() == {"work.ipynb": own.encode()}
    assert hand_out(*new)[1] == []


def test_history_shows_a_notebook_by_its_code(tmp_path, home):
    cells = [{"cell_type": "markdown", "source": "Notes"}, {"cell_type": "code", "source": RIGHT}]
    write(home / "lesson-01", {"work.ipynb": json.dumps({"cells": cells})})
    assert learn("check", cwd=tmp_path).returncode == 0
    assert re.search(r"passed +def f\(x\):\n", learn("history", cwd=tmp_path).stdout)
    assert learn("history", "--show", "1", cwd=tmp_path).stdout.strip() == f"# work.ipynb\n# Cell 2\n{RIGHT}".strip()


@posix_only
def test_printed_commands_work_where_the_path_has_none_of_ours(tmp_path, home):
    bare = {"PATH": os.defpath, "COLUMNS": "300"}
    shown = learn("run", cwd=tmp_path, env=bare).stdout
    python, check = re.search(r"Run (.+) work\.py", shown)[1], re.search(r"type `(.+? check)`", shown)[1]
    typed = f"{python} -c 'import numpy' && {check} --json"
    (home / "lesson-01/work.py").unlink()
    done = subprocess.run(typed, shell=True, cwd=tmp_path, env=os.environ | bare, capture_output=True)
    assert "`learn run lesson-01` brings" in json.loads(done.stdout)["feedback"]["message"]


@posix_only
@pytest.mark.parametrize("module", ["click", "grader.student.checking"])
def test_ctrl_c_during_start_up(tmp_path, module):
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    words = [*COMMAND, "check", "6", ROOT / "lessons/lesson-06/solution"]
    with subprocess.Popen(words, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True) as command:
        next(line for line in command.stderr if line.endswith(f" {module}\n"))
        command.send_signal(signal.SIGINT)
        assert "Traceback" not in command.stderr.read()
    assert command.returncode == 130


@posix_only
def test_a_moved_clone_sets_itself_up_again(tmp_path):
    clone = write(tmp_path / "new", {"setup.cfg": "", ".venv/installed": "", ".venv/bin/python": ""})
    write(clone, {".venv/bin/learn": f"#!{tmp_path}/old/.venv/bin/python\n"})
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    words = [sys.executable, clone / "scripts/learn.py"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as command:
        assert "again, since it or Python has moved" in command.stderr.readline()
        os.killpg(command.pid, signal.SIGINT)
        assert "Traceback" not in command.stderr.read()
    assert command.returncode == 130
