"""Every report so far, a line each, so that a run can resume and a rerun grades only what changed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO, Literal

import msgspec

from grader.classroom.package.files import lesson_version
from grader.course.model import Lesson
from grader.judge.cache import machine_state
from grader.judge.libraries import LessonLibraries
from grader.judge.report import Report


class _Line(msgspec.Struct):
    format: Literal[1]
    basis: str
    submission: str
    report: Report


class Journal:
    """`reports` is keyed by the submission's digest. Any thread may add to it, and one thread saves."""

    def __init__(self, file: BinaryIO, basis: str, reports: dict[str, Report]) -> None:
        self.file, self.basis, self.reports = file, basis, reports
        self.from_earlier_runs = frozenset(reports)
        self._unsaved: list[str] = []

    def add(self, submission: str, report: Report) -> None:
        self.reports[submission] = report
        self._unsaved.append(submission)

    def save(self) -> None:
        while self._unsaved:
            submission = self._unsaved.pop()
            self.file.write(msgspec.json.encode(_Line(1, self.basis, submission, self.reports[submission])) + b"\n")
        self.file.flush()


def digest(value: object) -> str:
    return blake2b(msgspec.msgpack.encode(value, order="deterministic"), digest_size=16).hexdigest()


def basis_of(lesson: Lesson, seed: int, gaps: tuple[str, ...]) -> str:
    """A digest of all that decides a report, other than the submission."""
    return digest([lesson_version(lesson), seed, gaps, machine_state(LessonLibraries(lesson).all)])


@contextmanager
def open_journal(path: Path, basis: str) -> Iterator[Journal]:
    reports = {}
    decoder = msgspec.json.Decoder(_Line)
    with path.open("a+b") as file:
        file.seek(0)
        text = b"\n"
        for text in file:
            with suppress(ValueError):  # A line that a crash tore costs one regrade.
                if (line := decoder.decode(text)).basis == basis:
                    reports[line.submission] = line.report
        if not text.endswith(b"\n"):
            file.write(b"\n")
        yield Journal(file, basis, reports)
