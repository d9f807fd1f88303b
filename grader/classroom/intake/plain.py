"""A source with a folder or a file per student."""

import re
from collections.abc import Collection

from grader.classroom.intake.level import Level, inside, is_folder, renamed
from grader.classroom.intake.listing import Refused
from grader.classroom.intake.unpacking import OTHER_ARCHIVES
from grader.classroom.student import HandIn, Student
from grader.course.found import CODE_ENDINGS, Found

_WORK_ENDINGS = (*CODE_ENDINGS, ".zip", *OTHER_ARCHIVES)
_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")  # In student.1, the number is part of the name.


def looks_like_work(name: str) -> bool:
    return name.lower().endswith(_WORK_ENDINGS)


def take_hand_ins(level: Level, lesson_names: Collection[str]) -> list[HandIn]:
    """Among folders alone, a loose README is nobody's."""
    loose = {name for name, entries in level.items() if not is_folder(entries)}
    takes_any_file = any(map(looks_like_work, loose.difference(lesson_names)))
    files: dict[str, list[Found]] = {}
    for name in list(level):
        if name not in loose:
            files.setdefault(name, []).extend(inside(level.pop(name)))
        elif name not in lesson_names and (takes_any_file or isinstance(level[name][0], Refused)):
            owner, file = _owner_and_file(name, lesson_names)
            files.setdefault(owner, []).extend(renamed(level.pop(name), name, file))
    return [HandIn(Student("plain", name, name), tuple(own)) for name, own in files.items()]


def _owner_and_file(name: str, lesson_names: Collection[str]) -> tuple[str, str]:
    for file in sorted(lesson_names, key=len, reverse=True):
        if name.endswith((f"_{file}", f"-{file}")) and (owner := name[: -len(file) - 1]):
            return owner, file
    for ending in _WORK_ENDINGS:
        if name.lower().endswith(ending):
            return name[: -len(ending)], name
    return _EXTENSION.sub("", name), name
