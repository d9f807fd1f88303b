"""The files that decide a verdict: the lesson's, and those of learn itself."""

from pathlib import Path

from checks.observation import Files
from grader.course.lesson_files import DataFiles, checksum
from grader.course.model import Lesson
from grader.sandbox.start import ROOT


def lesson_files(lesson: Lesson) -> Files:
    """All that grading reads but the large files, by path within the lesson's folder."""
    files = {"lesson.yaml": (lesson.folder / "lesson.yaml").read_bytes(), **lesson.private}
    files |= {f"starter/{name}": content for name, content in lesson.starter.items()}
    files |= {f"solution/{name}": content for name, content in lesson.solution.items()}
    files |= {f"../{lesson.borrowed[name]}/solution/{name}": content for name, content in lesson.models.items()}
    companions = filter(None, (check.companion() for check in lesson.checks))
    return files | {name: (lesson.folder / name).read_bytes() for name in companions}


def lesson_data(lesson: Lesson) -> DataFiles:
    """The large files, by path within the lesson's folder."""
    return {f"starter/{name}": data for name, data in lesson.data.items()} | lesson.private_data


def lesson_version(lesson: Lesson) -> Files:
    """Differs when any file that grading reads does."""
    return lesson_files(lesson) | {name: b"%d %d" % (d.size, checksum(d)) for name, d in lesson_data(lesson).items()}


def own_files() -> Files:
    """learn without its command line and its course, by path within the installation."""
    root = Path(ROOT)
    paths = [root / "learn_grader.py", *(path for name in ("checks", "grader") for path in (root / name).rglob("*"))]
    named = {path.relative_to(root).as_posix(): path for path in sorted(paths) if path.is_file()}
    return {name: path.read_bytes() for name, path in named.items() if "__pycache__" not in name}
