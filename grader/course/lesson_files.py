"""The files in one of a lesson's folders."""

import os
from pathlib import Path

from checks.observation import Files
from grader import limits
from grader.errors import LessonError

_JUNK = ("__pycache__", "Thumbs.db", "desktop.ini")


def read_files(folder: Path) -> Files:
    files: Files = {}
    room = limits.FILES_SIZE
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _JUNK)
        for name in sorted(names):
            if name.startswith(".") or name.endswith("~") or name in _JUNK:
                continue
            path = Path(parent, name)
            size = path.stat().st_size
            room -= size
            if size > limits.FILE_SIZE or room < 0 or len(files) >= limits.FILE_COUNT:
                raise LessonError(f"{path}: A lesson's folder may hold 1,000 files of 16 MB each, and 64 MB in all.")
            content = path.read_bytes()
            # Edits in lesson.yaml have plain newlines, whatever the author's system.
            files[path.relative_to(folder).as_posix()] = (
                content.replace(b"\r\n", b"\n") if name.endswith(".py") else content
            )
    return files
