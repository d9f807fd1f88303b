"""Moodle's download, whose folders or files start with `<name>_<number>_assignsubmission_`.

In a team assignment the name and the number are the group's, and the default group has no number. Nothing in the
download says which kind it is, so only the worksheet can tell whose a number is.
"""

import re

from grader.classroom.intake.level import Level, renamed
from grader.classroom.student import HandIn, Student
from grader.course.found import Found

_NAME = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


def is_download(level: Level) -> bool:
    return any(map(_NAME.fullmatch, level))


def moodle_student(name: str, id: str) -> Student:
    return Student("Moodle", f"{id} {name}", name, id)  # By the number alone, group 7 would be participant 7.


def take_hand_ins(level: Level) -> list[HandIn]:
    files: dict[Student, list[Found]] = {}
    for match in list(filter(None, map(_NAME.fullmatch, level))):
        id = match["id"] or ""
        student = moodle_student(match["name"] or id, id)
        files.setdefault(student, []).extend(renamed(level.pop(match[0]), match[0], match["file"]))
    return [HandIn(student, tuple(own)) for student, own in files.items()]
