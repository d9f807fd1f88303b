"""Which work a command's LESSON and PATH mean."""

from pathlib import Path

from grader.course.reader import read_lesson
from grader.errors import LearnError
from grader.student.workspace import Workspace, not_started


def find_work(workspace: Workspace, name: str | None, path: Path | None) -> tuple[str, Path | None]:
    """The lesson's id, and the file or folder. That is None for the lesson's folder in the workspace."""
    course = workspace.course
    if path is None and name is not None and course.find(name) is None and Path(name).exists():
        path = Path(name)
        name = next(filter(course.find, reversed(path.resolve().parts[-2:])), None)
    lesson_id = workspace.lesson_id(name)
    if path and not path.exists():
        raise LearnError(f"There is no file or folder at {path}.")
    if path or workspace.folder(lesson_id).is_dir():
        return lesson_id, path
    is_inside = workspace.here.is_relative_to(workspace.root)
    if (workspace.state if is_inside else workspace.state / "lessons" / lesson_id).is_dir():
        return lesson_id, None
    lesson = read_lesson(course.folder / lesson_id)
    if not (workspace.here / lesson.stored_name(lesson.editable[0])).exists():
        raise not_started(lesson_id)
    return lesson_id, workspace.here  # Files made by hand need no workspace around them.
