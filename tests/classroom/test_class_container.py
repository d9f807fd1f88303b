"""`learn grade` in a container, with a stand-in for the engine."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import msgspec
import pytest
from classes import LESSON, RIGHT, arguments, columns, doubling_course, download, grade
from support import COMMAND, PATIENCE, write

from grader.classroom import container
from grader.classroom.container import is_in_container, job
from grader.classroom.container.tool import NoTool, find_tool
from grader.classroom.place import Place, Uncontained
from grader.course.catalog import Course
from grader.course.reader import read_lesson
from grader.errors import LearnError
from grader.sandbox.sandbox import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux" or is_in_container(), reason="needs Linux, outside a container")


def engine(tmp_path, name="docker", **settings):
    """The environment of a machine that has no containment, and nothing on its PATH but the stand-in."""
    code = Path(__file__).with_name("stand_in_engine.py").read_text()
    home = write(tmp_path / "engine", {"calls": "", name: f"#!{sys.executable} -S\n{code}"})
    (home / name).chmod(0o755)
    return {"PATH": str(home), "STAND_IN": str(home), "LEARN_CONTAINMENT": "off", **settings}


def calls(tmp_path, command):
    made = map(json.loads, (tmp_path / "engine" / "calls").read_text().splitlines())
    return [call for call in made if call[0] == command]


def test_a_class_is_graded_in_a_container_under_the_users_own_paths(tmp_path):
    base = tmp_path / 'é, a:b "c"'
    peek = f"open({str(base / 'course/lesson-01/solution/work.py')!r}).read()\n{RIGHT}"
    source = write(base / "clâss, 1:2", {"a.py": RIGHT, "c.py": peek})
    done = grade(base, source, "--seed", "7", env=engine(tmp_path))
    assert columns(base, "status") == [("passed",), ("stopped",)]
    assert "Building" in done.stdout and f"Wrote {base / 'out' / 'grades.csv'}" in done.stdout
    record = json.loads((base / "out" / "run.json").read_text())
    assert (record["seed"], record["contained"], record["container"]) == (7, True, "Docker")
    stored = (base / "out" / ".class.json").read_text("utf-8")
    assert "clâss, 1:2" in stored and "learn-at" not in stored + done.stdout
    assert "lesson-0" not in (tmp_path / "engine" / "built").read_text()

    (run,) = calls(tmp_path, "run")
    walls = "--network=none", "--rm", "--init", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only"
    assert {*walls, "--pids-limit=4096", f"--user={os.getuid()}:{os.getuid() and os.getgid()}"} <= set(run)
    mounts = csv.reader(word.removeprefix("--mount=") for word in run if word.startswith("--mount="))
    assert [(fields[1], fields[3:]) for fields in mounts] == [
        (f"source={base / 'course'}", ["readonly"]),
        (f"source={source}", ["readonly"]),
        (f"source={base / 'out'}", []),
    ]


def test_another_user_is_not_enough_without_seccomp(tmp_path, monkeypatch):
    monkeypatch.setattr(Sandbox, "gaps", lambda _: ("the kernel has no Landlock", "libseccomp is not installed"))
    lesson = read_lesson(doubling_course(tmp_path) / "lesson-01")
    with pytest.raises(Uncontained, match="^libseccomp"):
        Place("Docker", user=os.getuid()).start_examiner(lesson, 1, [], allow_uncontained=False)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")
def test_without_landlock_student_code_runs_as_another_user(tmp_path):
    source = download(tmp_path, {"a.py": f"import os\nassert os.getuid() == 65534\n{RIGHT}"})
    grade(tmp_path, source, env=engine(tmp_path, STAND_IN_LACKS="Landlock"))
    assert columns(tmp_path, "status") == [("passed",)]
    record = json.loads((tmp_path / "out" / "run.json").read_text())
    assert (record["contained"], record["user"]) == (False, 65534)
    first, second = calls(tmp_path, "run")
    assert "--cap-add=SETUID" not in first
    assert {"--cap-add=SETUID", "--workdir=/learn-closed"} <= set(second)


def test_ctrl_c_ends_the_container(tmp_path):
    doubling_course(tmp_path, LESSON.replace("timeout: 2", f"timeout: {PATIENCE}"))
    source = download(tmp_path, {"a.py": f"import time\ntime.sleep({PATIENCE})\n{RIGHT}"})
    command = [*COMMAND, *map(str, arguments(tmp_path, source))]
    with subprocess.Popen(command, env=os.environ | engine(tmp_path), cwd=tmp_path) as process:
        deadline = time.monotonic() + PATIENCE
        while not (tmp_path / "out" / ".journal.jsonl").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE / 4) == 130
    assert not Path("/proc", (tmp_path / "engine" / "pid").read_text()).exists()
    assert f"--name={calls(tmp_path, 'rm')[0][-1]}" in calls(tmp_path, "run")[0]


@pytest.mark.parametrize(
    ("settings", "said", "runs"),
    [
        ({"LEARN_IN_CONTAINER": "1"}, "(?s)already a container.*Docker or Podman.*WSL2", 0),
        ({"STAND_IN_FAILS": "build"}, "could not build", 0),
        ({"STAND_IN_FAILS": "run"}, "ended with status 125", 1),
        ({"STAND_IN_FAILS": "run", "STAND_IN_STATUS": "75"}, "Nor can it be in Docker's container", 2),
    ],
)
def test_refusals(tmp_path, monkeypatch, settings, said, runs):
    def uncontained(*_):
        raise Uncontained("containment needs Linux")

    monkeypatch.setattr(container.commands, "grade", uncontained)
    for name, value in engine(tmp_path, **settings).items():
        monkeypatch.setenv(name, value)
    options = msgspec.defstruct("Options", ["out"])(tmp_path / "out")
    with pytest.raises(LearnError, match=said):
        container.grade(Course(doubling_course(tmp_path)), "1", tmp_path / "class", options)
    assert len(calls(tmp_path, "run")) == runs


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"STAND_IN_FAILS": "info"}, "does not answer .It is out of order"),
        ({"STAND_IN_INFO": '{"ServerErrors": ["No daemon"]}'}, "does not answer .No daemon"),
        ({"STAND_IN_INFO": '{"OSType": "windows"}'}, "Linux containers"),
    ],
)
def test_an_engine_that_is_of_no_use_gives_way_to_the_next(tmp_path, monkeypatch, settings, said):
    for name, value in engine(tmp_path, **settings).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(NoTool, match=said):
        find_tool()
    podman = write(tmp_path / "engine", {"podman": """#!/bin/sh\necho '{"host": {"security": {"rootless": true}}}'"""})
    (podman / "podman").chmod(0o755)
    assert (find_tool().name, find_tool().root_is_the_user) == ("Podman", True)


def test_any_option_passes_through_and_files_are_copied(tmp_path):
    class Options(msgspec.Struct):
        out: Path
        roster: Path
        due: datetime

    source = write(tmp_path / "class", {"roster.csv": "a,b"})
    options = Options(source / "results", source / "roster.csv", datetime.fromisoformat("2030-01-02T03:04+05:00"))
    plan = job.plan("Docker", tmp_path / "course", "lesson-01", source, options)
    assert plan.job.inputs == {plan.job.options["roster"]: b"a,b"}
    assert plan.job.options["due"] == "2030-01-02T03:04:00+05:00"
    assert plan.job.options["out"] == f"{plan.job.source}/results"
    assert [mount.outside for mount in plan.mounts] == [tmp_path / "course", source, options.out]
