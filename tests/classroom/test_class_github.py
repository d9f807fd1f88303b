"""GitHub Classroom's clones, and the manual's workflow."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import pytest
import yaml
from classes import RIGHT, SQUARES, columns, doubling_course, download, grade
from support import learn, write

from grader.classroom.examiner import instructors_lesson
from grader.classroom.intake.listing import opened
from grader.classroom.intake.source import read_source

pytestmark = pytest.mark.in_process

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="makes real repositories")
COMMITTED = datetime(2024, 3, 1, 22, 30, tzinfo=timezone.utc)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    doubling_course(folder)
    return instructors_lesson(folder / "course" / "lesson-01")


def students(source, lesson):
    with opened(source) as entries:
        return [hand_in.student for hand_in in read_source(entries, lesson, source).hand_ins]


def clones(*paths, **remotes):
    """The files of repositories with settings and no commits."""
    files = {}
    for path in paths:
        urls = {"origin": path.rpartition("/")[2], **remotes}.items()
        config = "".join(f'[remote "{remote}"]\n\turl = git@example.com:course/{name}.git\n' for remote, name in urls)
        files |= {f"{path}/work.py": RIGHT, f"{path}/.git/config": config}
    return files


def git(folder, *arguments, at="2024-03-01T23:30:00+01:00"):
    dates = {"GIT_AUTHOR_DATE": "2020-01-01T00:00:00Z", "GIT_COMMITTER_DATE": at}
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, **dates}
    who = ["-c", "user.name=student-a", "-c", "user.email=student-a@example.com"]
    subprocess.run(["git", *who, *map(str, arguments)], cwd=folder, env=env, check=True, capture_output=True)


def repository(folder):
    write(folder, {"work.py": RIGHT})
    git(folder, "init")
    git(folder, "add", ".")
    for message in "Start", "Finish":
        git(folder, "commit", "--allow-empty", "-m", message)
    return folder


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (clones("hw-1-submissions/hw-1-student-a", "hw-1-submissions/hw-1-student-b"), ["student-a", "student-b"]),
        (clones("hw-1-submissions/hw-1-Student-A"), ["Student-A"]),
        (clones("hw-1-student-a", "hw-1-other"), ["other", "student-a"]),
        (clones("hw-1-student-a", "hw-1-student-b", upstream="class-hw-1-starter"), ["student-a", "student-b"]),
        (clones("lesson-01-student-a"), ["student-a"]),
        (clones("hw1-solo"), ["solo"]),
        (clones("hw-1-student-a"), ["hw-1-student-a"]),
        (clones("hw-a", "hw-b") | {"hw-c/work.py": RIGHT}, ["a", "b", "c"]),
    ],
    ids=["outer", "one", "shared", "upstream", "lesson", "one hyphen", "no hint", "lost .git"],
)
def test_the_assignment_is_taken_off_the_names(tmp_path, lesson, files, names):
    for source in write(tmp_path / "class", files), download(tmp_path, files):
        found = students(source, lesson)
        assert [(s.layout, s.name, s.submitted) for s in found] == [("GitHub", name, None) for name in names]


@pytest.mark.parametrize(
    "files",
    [{"student-a/work.py": RIGHT, "student-b/work.py": RIGHT}, clones("student-a", "student-b", origin="homework")],
    ids=["no repositories", "their own repositories"],
)
def test_other_folders_keep_their_names(tmp_path, lesson, files):
    assert [student.key for student in students(write(tmp_path, files), lesson)] == [
        "plain:student-a",
        "plain:student-b",
    ]


@needs_git
def test_the_last_commits_time_is_read_and_nothing_in_a_clone_is_run(tmp_path, lesson, monkeypatch):
    source, ran = tmp_path / "hw-submissions", tmp_path / "ran"
    loose = repository(source / "hw-loose")
    git(source, "clone", "--depth=1", loose.as_uri(), "hw-shallow")
    for name in "packed", "broken", "set-up":
        shutil.copytree(loose, source / f"hw-{name}")
    git(source / "hw-packed", "gc")
    write(source / "hw-broken", {".git/HEAD": "1" * 40})
    script = write(tmp_path, {"script": f"#!/bin/sh\ntouch '{ran}'\n"}) / "script"
    script.chmod(0o755)
    settings = f"""
[core]
repositoryformatversion = 1
fsmonitor = {script}
pager = {script}
[extensions]
partialClone = origin
[remote "origin"]
url = {loose}
uploadpack = {script}
promisor = true
"""  # With these, git itself would run the script to fetch the broken one's missing commit.
    for name in "broken", "set-up":
        write(source / f"hw-{name}", {".git/config": settings})
    times = {student.name: student.submitted for student in students(source, lesson)}
    assert times == {"broken": None} | dict.fromkeys(["loose", "packed", "set-up", "shallow"], COMMITTED)
    assert not ran.exists()
    monkeypatch.setenv("PATH", str(tmp_path / "nowhere"))
    assert {student.submitted for student in students(source, lesson)} == {None}


@needs_git
def test_only_a_commit_that_changes_the_work_gives_the_time(tmp_path, lesson):
    work = "from lib.helper import double  # See NOTES.txt\nopen('data/table.csv')\n"
    others = (
        ".github/check.yml",
        "Readme.md",
        "hw/NOTES.txt",
        "hw/requirements.txt",
        "hw/__pycache__/a.pyc",
        "hw/try.py",
    )
    changes = {"a": others, "b": ["hw/lib/helper.py"], "c": ["hw/data/table.csv"], "d": ["hw/work.py"]}
    for name, paths in changes.items():
        folder = write(tmp_path / "hw" / f"hw-{name}", {"hw/work.py": work, "hw/lib/helper.py": RIGHT})
        git(folder, "init")
        for day, files in (1, {}), (9, dict.fromkeys(paths, SQUARES)):
            git(write(folder, files), "add", ".")
            git(folder, "commit", "-m", "Work", at=f"2024-03-0{day}T00:00:00Z")
    assert [student.submitted.day for student in students(tmp_path / "hw", lesson)] == [1, 9, 9, 9]


@pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment")
@pytest.mark.own_process
def test_a_late_batch_updates_the_same_student(tmp_path):
    first = write(tmp_path / "hw-1-submissions", clones("hw-1-student-a", "hw-1-student-b"))
    grade(tmp_path, write(first, {"hw-1-student-b/work.py": SQUARES}))
    grade(tmp_path, write(tmp_path / "late", clones("hw-1-student-b")))
    assert columns(tmp_path, "student", "score") == [("student-a", "3"), ("student-b", "3")]


def test_the_manuals_workflow_passes_right_work_only(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "github.md").read_text("utf-8")
    workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])
    program, *arguments = shlex.split(workflow["jobs"]["check"]["steps"][-1]["run"])
    assert program == "learn"
    doubling_course(tmp_path)
    publish = shlex.split(re.search(r"^\$ learn (.* publish .*)", page, re.MULTILINE)[1])
    assert learn(*publish, cwd=tmp_path, one_core=True).returncode == 0
    for code, status in (RIGHT, 0), (SQUARES, 1):
        assert learn(*arguments, cwd=write(tmp_path / "template", {"work.py": code})).returncode == status
