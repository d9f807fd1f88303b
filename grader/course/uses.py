"""The files that a lesson takes from earlier ones."""

from pathlib import Path

from msgspec import Struct

from checks.base import is_outside
from checks.observation import Files
from grader.course.lesson_files import DataFiles, read_files, read_with_data
from grader.errors import LessonError


class Used(Struct):
    given: Files = {}
    data: DataFiles = {}
    borrowed: dict[str, str] = {}  # each file that the student wrote earlier, and its lesson's id
    models: Files = {}  # the model answers for those. A students' edition has none


def read_uses(folder: Path, entries: dict[str, int], own: set[str], *, is_edition: bool) -> Used:
    """`entries` have their lines. `own` are the names in this lesson's starter, where an edition has the given ones."""
    used = Used()
    for entry, line in entries.items():
        place, (earlier, _, name) = f"{folder / 'lesson.yaml'}:{line}", entry.partition("/")
        if is_outside(entry) or not name or earlier >= folder.name or name.endswith(".ipynb"):
            raise LessonError(f"{place}: `{entry}` is not a file of an earlier lesson. Write it as lesson-01/work.py.")
        if name in (*used.given, *used.data, *used.borrowed):
            raise LessonError(f"{place}: Two files would be named {name} here. Rename one.")
        solution = read_files(folder.parent / earlier / "solution")
        if name in own and name in solution:
            raise LessonError(f"{place}: starter/{name} would hide the student's earlier file. Rename or remove it.")
        if name in own:
            continue
        if name in solution or is_edition:
            used.borrowed[name] = earlier
            used.models |= {} if is_edition else {name: solution[name]}
            continue
        starter, data = read_with_data(folder.parent / earlier / "starter")
        if name not in starter and name not in data:
            raise LessonError(f"{place}: {earlier} has no file {name}. Name one in its starter/ or solution/.")
        used.given |= {name: starter[name]} if name in starter else {}
        used.data |= {name: data[name]} if name in data else {}
    return used
