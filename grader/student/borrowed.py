"""Copies of a student's earlier files in the folder of a lesson that uses them, so that `python` finds them too."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from grader.course.model import Lesson
from grader.storage import write_atomically
from grader.student.workspace import Workspace


def refresh_borrowed(workspace: Workspace, lesson: Lesson, passes: Callable[[str], bool]) -> Iterator[str]:
    """Bring each copy up to date, and say where it is not the student's finished work. `passes` grades a lesson."""
    unfinished = []
    for name, earlier in lesson.borrowed.items():
        source, copy = workspace.folder(earlier) / name, workspace.folder(lesson.id) / name
        own, present, fact = _read(source), _read(copy), f"lessons/{lesson.id}/borrowed/{name}"
        is_finished = own is not None and _is_finished(workspace, earlier, name, own, passes)
        wanted = own if is_finished else lesson.models.get(name, own)
        if present is not None and present != wanted and crc32(present) != workspace.recall(fact):
            yield f"You have edited the copy {workspace.shown(copy)}. Delete it to use your file of {earlier} again."
            continue
        if wanted is not None:
            if present != wanted:
                write_atomically(copy, wanted)
            workspace.remember(fact, crc32(wanted))
        unfinished += [f"{name} of {earlier}"] if not is_finished and wanted is not None else []
    if unfinished:
        effect = "so the model answer stands in" if lesson.models else "and may be the cause of a failure here"
        yield f"Your {' and '.join(unfinished)} {'is' if len(unfinished) == 1 else 'are'} unfinished, {effect}."


def _is_finished(workspace: Workspace, earlier: str, name: str, own: bytes, passes: Callable[[str], bool]) -> bool:
    """Graded once for each version of the file, and again if its lesson has gained or lost its tick."""
    fact, version = f"lessons/{earlier}/finished/{name}", [crc32(own), workspace.is_done(earlier)]
    known = workspace.recall(fact)
    if not isinstance(known, list) or known[:-1] != version:
        workspace.remember(fact, known := [*version, passes(earlier)])
    return known[-1] is True


def _read(path: Path) -> bytes | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return path.read_bytes()
    return None
