"""A lesson's large files in a student's folder. They have no history, and are seldom read."""

import os
from itertools import count
from pathlib import Path

from grader.course.lesson_files import DataFile, checksum
from grader.storage import copy_atomically


def hand_out(data: DataFile, path: Path) -> None:
    copy_atomically(data.path, path)
    os.utime(path, ns=(data.changed[0], data.changed[0]))


def is_copy(data: DataFile, path: Path) -> bool:
    own = DataFile.at(path)
    return own.size == data.size and (own.changed[0] == data.changed[0] or checksum(own) == checksum(data))


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.edited-{number}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))
