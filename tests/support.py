"""Running the real command on lessons and submissions made for a test."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import in_process

from grader.course.reader import read_lesson
from grader.course.submission import Submission
from grader.grading import grade

ROOT = Path(__file__).resolve().parents[1]
LESSONS = ROOT / "lessons"
LEARN = str(Path(sys.executable).with_name("learn"))
COMMAND = [LEARN] if os.path.exists(LEARN) else [sys.executable, "-m", "learn_grader"]
WORKER = os.environ.get("PYTEST_XDIST_WORKER")
# Seconds that a test waits for what must happen. Only a hang reaches it, however busy the machine is.
PATIENCE = 600
LINEAR = "self.value = np.dot(inputs, weights) + bias"


def own_core():
    """Keep this process to one core, which is another for each of pytest's workers."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[int(WORKER.removeprefix("gw")) % len(cores)]})


ON_ONE_CORE = own_core if WORKER and sys.platform == "linux" else None  # a `preexec_fn`


def learn(*arguments, cwd, env=None, stdin="", timeout=PATIENCE, one_core=False):
    """`grade` and `publish` load the libraries once for each core. `one_core` spares that when all are busy anyway.

    With `env`, the command always has a process of its own.
    """
    if in_process.is_wanted and not env:
        done = in_process.run(list(map(str, arguments)), cwd, stdin, one_core=one_core and bool(WORKER))
    else:
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PYTHONIOENCODING": "utf-8", "COLUMNS": "80", **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
            preexec_fn=ON_ONE_CORE if one_core else None,
        )
    assert "Traceback (most recent" not in done.stderr and "fault in learn itself" not in done.stderr, done.stderr
    return done


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def solution(lesson, *edits, append=""):
    """A built-in lesson's solution as {file: text}, after (old, new) edits."""
    (path,) = (LESSONS / lesson / "solution").glob("*.py")
    text = path.read_text("utf-8")
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return {path.name: text + append}


def linear(body=LINEAR, append=""):
    """lesson-06's file with this body for Linear.forward."""
    return solution("lesson-06", (LINEAR, textwrap.indent(body, " " * 8).strip()), append=append)


def make_lesson(course, yaml, solution, starter=None, name="lesson-01", **other_files):
    """A lesson whose student edits work.py. Returns the course's folder."""
    starter = "# Write your code here.\n" if starter is None else starter
    files = {"lesson.yaml": yaml, "solution/work.py": solution, "starter/work.py": starter}
    write(Path(course, name), {file: textwrap.dedent(text) for file, text in files.items()} | other_files)
    return Path(course)


def check_directly(lesson_folder, files, sandbox):
    """The same report as `check` gives, with no command to start, for tests that have many cases."""
    submission = Submission({name: text.encode() for name, text in files.items()})
    return grade(read_lesson(lesson_folder), submission, sandbox=sandbox).as_json()


def check(tmp_path, lesson, files, course=None, env=None):
    """The JSON report of `learn check` on these files."""
    folder = write(tmp_path / "José's work", files)
    done = learn(*(["--course", course] if course else []), "check", lesson, folder, "--json", cwd=tmp_path, env=env)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert report["passed"] == (done.returncode == 0)
    return report
