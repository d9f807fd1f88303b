"""Noticing a save by looking, since network drives and WSL send no file-system events."""

import os
import time
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from grader import limits
from grader.course.picking import notebook_name
from grader.course.submission import Submission
from grader.student.lesson_folder import LessonFolder

_READ_EVERY = 0.4
_MOST_DATA_FILES = 10
_SETTLE = 0.004


class Watch:
    def __init__(self, paths: list[Path]) -> None:
        self.paths = list(map(str, paths))
        self.stamps, self.digests, self.last_read = self._stamps(), self._digests(), time.monotonic()

    def saved(self) -> bool:
        stamps = self._stamps()
        # Some drives keep times only to the second, so the contents are compared now and then too.
        if stamps == self.stamps and time.monotonic() < self.last_read + _READ_EVERY:
            return False
        if stamps != self.stamps:
            time.sleep(_SETTLE)  # An editor may have emptied the file and not yet filled it.
            stamps = self._stamps()
        before = self.stamps, self.digests
        self.stamps, self.digests, self.last_read = stamps, self._digests(), time.monotonic()
        return before != (self.stamps, self.digests)

    def _stamps(self) -> list[tuple[int, int, int]]:
        stamps = []
        for path in self.paths:
            with suppress(OSError):
                status = os.stat(path)
                stamps.append((status.st_mtime_ns, status.st_size, status.st_ino))
        return stamps

    def _digests(self) -> list[int]:
        digests = []
        for path in self.paths:
            with suppress(OSError), open(path, "rb") as file:
                digests.append(crc32(file.read(limits.SOURCE_SIZE)))
        return digests


def watched_files(work: LessonFolder, submission: Submission | None) -> set[Path]:
    lesson = work.lesson
    names = {*lesson.editable, *map(notebook_name, lesson.editable), *(submission.code() if submission else ())}
    earlier = {work.workspace.folder(lesson_id) / name for name, lesson_id in lesson.borrowed.items()}
    data = sorted(submission.files.keys() - names)[:_MOST_DATA_FILES] if submission else []
    # The folder itself changes when a file appears in it, such as a network that the student has saved.
    return {work.path, *(work.path / name for name in (*names, *data)), *earlier}
