"""`learn gradescope`: the autograder's zip."""

import posixpath
import re
import stat
import zipfile
from pathlib import Path
from typing import BinaryIO

import msgspec

from checks.observation import Files
from grader.classroom.examiner import instructors_lesson, start_examiner
from grader.classroom.lms.gradescope import autograder
from grader.classroom.package.files import lesson_data, lesson_files, own_files
from grader.classroom.package.requirements import requirements_of
from grader.classroom.seed import class_seed
from grader.course.catalog import Course
from grader.course.model import Lesson
from grader.errors import LearnError
from grader.storage import replacing
from grader.terminal.console import plain, say

_RUNS_THERE = re.compile(r"(checks|grader)/(?!author/|student/|terminal/).*\.py")
_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}


def write_autograder(course: Course, name: str, out: Path, seed: int | None) -> None:
    lesson = instructors_lesson(course.folder / course.resolve(name))
    if out.exists() and not _is_autograder(out):
        raise LearnError(f"{out} is not an autograder that learn wrote, so it is left alone. Choose another --out.")
    seed = class_seed(seed)
    start_examiner(lesson, seed, [course.folder]).close()  # It refuses a lesson whose solution does not pass.
    requirements, unknown = requirements_of(lesson)
    files = _contents(lesson, seed, requirements)
    with replacing(out) as file:
        _write_zip(file, files, lesson)
    if unknown:
        warning = f"The lesson imports {', '.join(unknown)}, which no installed library provides."
        say(plain(f"{warning} If grading needs it, add its library to requirements.txt in the zip.", "yellow"))
    say(plain(f"Wrote {out}, with seed {seed}. It holds the solution, so it is for Gradescope and not for students."))


def _is_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return autograder.SETTINGS in archive.namelist()
    except zipfile.BadZipFile:
        return False


def _contents(lesson: Lesson, seed: int, requirements: list[str]) -> Files:
    # A checkout on Windows may have given the scripts line ends that no shell accepts.
    files = {name: Path(__file__).with_name(own).read_bytes().replace(b"\r", b"") for name, own in _SCRIPTS.items()}
    files["requirements.txt"] = "".join(f"{requirement}\n" for requirement in requirements).encode()
    files[autograder.SETTINGS] = msgspec.json.encode(autograder.Settings(1, lesson.id, seed))
    files["not-graded.json"] = msgspec.json.encode(autograder.not_graded())
    files |= {f"package/{name}": content for name, content in own_files().items() if _RUNS_THERE.fullmatch(name)}
    for name, content in lesson_files(lesson).items():
        path = posixpath.normpath(f"course/{lesson.id}/{name}")
        if not path.startswith("course/") or posixpath.isabs(name):
            raise LearnError(f"{lesson.folder / name} lies outside the course. Move it into the lesson's folder.")
        files[path] = content
    return files


def _write_zip(file: BinaryIO, files: Files, lesson: Lesson) -> None:
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts.
            member.external_attr = (stat.S_IFREG | (0o755 if name in _SCRIPTS else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        for name, data in lesson_data(lesson).items():
            archive.write(data.path, f"course/{lesson.id}/{name}", zipfile.ZIP_DEFLATED, compresslevel=1)
