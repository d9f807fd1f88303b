"""Where a class is graded, and how much containment that place must have."""

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.examiner import Examiner, start_examiner
from grader.course.model import Lesson
from grader.errors import LearnError
from grader.sandbox.sandbox import Sandbox

NOBODY = 65534  # the user
_NO_LANDLOCK = "the kernel has no Landlock"


class Uncontained(LearnError):
    """Its text is what is missing from full containment."""


class Place(Struct, frozen=True):
    container: str | None = None  # the program that runs it
    source: str | None = None  # as the user named it, outside the container
    user: int | None = None  # whom student code runs as, where file permissions must stand in for Landlock

    def start_examiner(self, lesson: Lesson, seed: int, forbidden: Sequence[Path], allow_uncontained: bool) -> Examiner:
        if self.user is None:
            return start_examiner(lesson, seed, forbidden, refusal=None if allow_uncontained else _refuse)
        with Sandbox(forbidden, user=self.user) as sandbox:
            # Without seccomp, a process could outlive its student's turn and read the next one's work.
            if others := [gap for gap in sandbox.gaps() if not gap.startswith(_NO_LANDLOCK)]:
                _refuse("; ".join(others))
        examiner = start_examiner(lesson, seed, forbidden, user=self.user)
        gaps = (f"{gap}, so a container and a separate user stood in for it" for gap in examiner.gaps)
        return replace(examiner, gaps=tuple(gaps))


HERE = Place()


def _refuse(gaps: str) -> NoReturn:
    raise Uncontained(gaps)
