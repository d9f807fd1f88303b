"""Whether a lesson that was passed still is, once the course has changed."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.submission import Submission, from_path


def fingerprint(lesson: Lesson) -> int:
    """Changes with whatever a verdict may depend on."""
    sizes = [(name, data.size) for name, data in (lesson.data | lesson.private_data).items()]
    crc = crc32(ascii((lesson.checks, lesson.spec.timeout, sizes)).encode())
    for content in *lesson.starter.values(), *lesson.solution.values(), *lesson.private.values():
        crc = crc32(content, crc)
    return crc32(lesson.recording or b"", crc)


def any_passes(lesson: Lesson, current: Path, earlier: Iterable[Path]) -> bool | None:
    """Grade the work in these folders. None when there is none, or something other than the code stops that."""
    from grader.grading import grade
    from grader.sandbox.sandbox import Sandbox

    tried: list[Submission] = []
    beside = {}  # The history has only code, which may read the student's own data files.
    with suppress(Unusable, OSError):
        beside = from_path(lesson, current, exact=True).files
    with Sandbox([lesson.folder.parent]) as sandbox:
        for folder in *earlier, current:
            with suppress(Unusable, FileNotFoundError):
                kept = from_path(lesson, folder, exact=True)
                if (submission := Submission(beside | kept.files, kept.origins)) not in tried:
                    tried.append(submission)
                    report = grade(lesson, submission, sandbox=sandbox, diagnose=False)
                    if report.passed or report.score is None:
                        return report.passed or None
    return False if tried else None
