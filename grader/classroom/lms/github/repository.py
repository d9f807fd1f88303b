"""What a clone's .git folder says. It may be a student's own, so nothing that it configures or holds is run."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

from grader.classroom.intake.listing import Clone, read_git_file
from grader.classroom.intake.unpacking import graded_paths
from grader.course.found import Found
from grader.course.model import Lesson

_REMOTE = re.compile(r'^\[remote "([^"]+)"\][^[]*?^\s*url\s*=\s*(\S+)', re.MULTILINE)
_BRANCH = re.compile(r"ref: (refs/heads/(?!.*\.\.)[^\\:\0]+)")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_SECONDS = 5


def remote_names(clone: Clone) -> dict[str, str]:
    """The name of the repository behind each remote, in lower case."""
    try:
        config = clone.read().decode(errors="replace")
    except OSError:
        return {}
    return {
        remote: url.rstrip("/").rpartition("/")[2].removesuffix(".git").lower()
        for remote, url in _REMOTE.findall(config)
    }


def last_commit_time(clone: Clone, lesson: Lesson, files: Sequence[Found]) -> datetime | None:
    """Of the last commit to a graded file. None in a zip, without git, or if the repository is empty or broken."""
    git = shutil.which("git")
    if not clone.git_folder or not git or not os.path.isabs(git):  # A relative one could be among the submissions.
        return None
    try:
        commit = _head(clone.git_folder)
        if not _COMMIT.fullmatch(commit):
            return None
        with suppress(ValueError, subprocess.CalledProcessError):  # A shallow clone cannot tell what a commit changed.
            return _commit_time(git, clone.git_folder, commit, _graded_pathspecs(lesson, files))
        return _commit_time(git, clone.git_folder, commit, [])
    except (OSError, ValueError, OverflowError, subprocess.SubprocessError):
        return None


def _graded_pathspecs(lesson: Lesson, files: Sequence[Found]) -> list[str]:
    try:
        return [f":(literal){path}" for path in graded_paths(lesson, files)]
    except Exception:  # Grading meets the same fault, and reports it for this student alone.
        return []


def _head(folder: str) -> str:
    head = read_git_file(folder, "HEAD").decode().strip()
    if not (branch := _BRANCH.fullmatch(head)):
        return head
    try:
        return read_git_file(folder, branch[1]).decode().strip()
    except FileNotFoundError:
        lines = read_git_file(folder, "packed-refs").decode(errors="replace").splitlines()
        return next((line.split()[0] for line in lines if line.endswith(f" {branch[1]}")), "")


def _commit_time(git: str, folder: str, commit: str, paths: list[str]) -> datetime:
    """Git gets an empty repository that borrows the objects, so it never sees the clone's settings or hooks."""
    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "refs").mkdir()
        Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
            "GIT_DIR": empty,
            "GIT_OBJECT_DIRECTORY": os.path.join(folder, "objects"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        how_far = "--max-count=1" if paths else "--no-walk"
        done = subprocess.run(
            [git, "-c", "core.commitGraph=false", "rev-list", how_far, "--timestamp", commit, "--", *paths],
            cwd=empty,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    if (seconds := int(done.stdout.partition(b" ")[0])) <= 0:  # Git gives 0 for a date that it cannot read.
        raise ValueError("the commit has no time")
    return datetime.fromtimestamp(seconds, timezone.utc)
