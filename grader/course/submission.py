"""A student's work: the lesson's files, and the tree of their own files around them."""

import posixpath
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from checks.cells import cell_at
from checks.imports import reached
from checks.observation import Files
from grader import limits
from grader.course.found import JUNK, Found, Unusable, files_in
from grader.course.model import Lesson
from grader.course.picking import code_in, pick, read, stem


class Submission(Struct, frozen=True):
    """The student's own files, under the names that the lesson uses."""

    files: Files
    origins: dict[str, str] = {}  # the name that each of the lesson's was handed in under; none for a missing one
    notes: tuple[str, ...] = ()  # on files that were expected and are missing, or are there and are not graded
    remarks: tuple[str, ...] = ()  # for the student, whatever the verdict
    prose: dict[str, str] = {}  # by file, what there is to read for a manual check

    def code(self) -> Files:
        """The lesson's files and the modules that they import."""
        return {name: self.files[name] for name in reached(self.origins, self.files, self.files.__getitem__)}

    def locate(self, file: str, line: int) -> str:
        """Where a line is, in the student's terms."""
        cell, origin = cell_at(self.files.get(file, b""), line), self.origins.get(file, file)
        if cell and cell.unit == "cell":
            return f"{origin}, cell {cell.number}, line {line - cell.start + 1}"
        return f"{origin}, line {self.own_line(file, line)}"

    def own_line(self, file: str, line: int) -> int | None:
        """The line's number in the file as it was handed in. A notebook has none."""
        cell = cell_at(self.files.get(file, b""), line)
        if cell is None:
            return line
        return cell.number + line - cell.start if cell.unit == "line" else None


def from_path(lesson: Lesson, path: Path, *, exact: bool = False) -> Submission:
    """The work in a folder, or in one file with those beside it that it names."""
    if path.is_dir():
        return assemble(lesson, files_in(path), exact=exact)
    if path.name in lesson.starter_names() - set(lesson.editable):
        return assemble(lesson, files_in(path.parent), exact=exact)
    return assemble(lesson, files_in(path.parent), chosen=Found(path.name, path.stat().st_size, path.read_bytes))


def assemble(lesson: Lesson, found: Iterable[Found], *, exact: bool = False, chosen: Found | None = None) -> Submission:
    """With `exact`, a file counts only under its own name or as a notebook of that name. Raises Unusable."""
    handed_in = [file for file in found if not JUNK.search(file.path)]
    files: Files = {}
    picked: dict[str, Found] = {}
    notes = []
    for name in lesson.editable:
        is_chosen = chosen and (len(lesson.editable) == 1 or stem(chosen.path) == stem(name))
        try:
            picked[name] = chosen if chosen and is_chosen else pick(lesson, name, handed_in, exact=exact)
        except Unusable as problem:
            notes.append(f"{name} is missing.")
            if problem.kind != "missing" or len(notes) == len(lesson.editable):
                raise
        # One missing file does not cost the points for the others.
        files[name] = code_in(picked[name]) if name in picked else lesson.starter[name]
    name, first = next(iter(picked.items()))
    root = "".join(f"{folder}/" for folder in first.path.split("/")[: -1 - name.count("/")])
    beside = {file.path.removeprefix(root): file for file in handed_in if file.path.startswith(root)}
    for name, earlier in lesson.borrowed.items():  # A whole workspace has it in its own lesson's folder.
        for file in (file for file in handed_in if f"/{file.path}".endswith(f"/{earlier}/{name}")):
            beside.setdefault(name, file)
        if name not in beside and name not in lesson.models:
            raise Unusable("unreadable", f"This builds on your {name}, which is not here. Finish {earlier} first.")
    files |= _own_tree(lesson, files, beside, only_named=chosen is not None)
    origins = {
        name: name if "/" in name and file.path.endswith(name) else posixpath.basename(file.path)
        for name, file in picked.items()
    }
    submission = Submission(files, origins, prose=_prose(lesson, picked, files))
    taken = {*lesson.starter_names(), *lesson.borrowed}
    spare = {file.path: name for name, file in beside.items() if name not in taken and file not in picked.values()}
    for file in (file for file in picked.values() if file is not chosen):
        alike = _named_after(file.path, spare)
        imported = submission.code() if alike else {}
        if others := [path for path in alike if spare[path] not in imported]:
            notes.append(f"{file.path} is graded, and not {' or '.join(others[:3])}.")
    return replace(submission, notes=tuple(notes))


def _named_after(script: str, paths: Iterable[str]) -> list[str]:
    """Such as work.ipynb and work_final.py, which the student may think are the work."""
    start = script.removesuffix(".py").lower()
    alike = (path for path in paths if path.lower().startswith(start) and path.endswith((".py", ".ipynb")))
    return sorted(path for path in alike if "/" not in path[len(start) :] and "test" not in path[len(start) :])


def _prose(lesson: Lesson, picked: dict[str, Found], files: Files) -> dict[str, str]:
    names = sorted({check.file for _, check in lesson.manual_checks()} & picked.keys())
    if not names:
        return {}
    from grader.course.prose import prose_in

    return {
        name: prose_in(picked[name].read(), files[name], lesson.starter[name], lesson.notebooks.get(name, b""))
        for name in names
    }


def _own_tree(lesson: Lesson, work: Files, beside: dict[str, Found], *, only_named: bool) -> Files:
    """The student's other files. Where there are too many, those that the code imports or names come first."""
    beside = {name: file for name, file in beside.items() if _can_stand_beside(name, lesson)}
    if not beside:
        return {}

    @cache
    def source(name: str) -> bytes:
        return work[name] if name in work else read(beside[name], limits.SOURCE_SIZE)

    imported = [name for name in reached(work, beside.keys() | work.keys(), source) if name in beside]
    if len(imported) > limits.FILE_COUNT:
        raise Unusable("unreadable", f"The work imports more than {limits.FILE_COUNT:,} files of its own.")
    tree = {name: source(name) for name in imported}
    code = b"\n".join([*work.values(), *tree.values()]).decode(errors="replace")

    def is_named(name: str) -> bool:
        return posixpath.basename(name) in code or f"{name.partition('/')[0]}/" in code

    others = [name for name in beside if name not in tree and not _hides_a_library(name)]
    named = list(filter(is_named, others))
    room = limits.FILES_SIZE - sum(map(len, tree.values()))
    for name in named if only_named else dict.fromkeys(named + sorted(others, key=lambda name: beside[name].size)):
        if len(tree) < limits.FILE_COUNT:
            with suppress(Unusable):
                tree[name] = read(beside[name], min(room, limits.FILE_SIZE))
                room -= len(tree[name])
    return tree


def _can_stand_beside(name: str, lesson: Lesson) -> bool:
    """Not in the place of one of the lesson's files, as a file or as a package, and not in numpy's."""
    *folders, _ = name.split("/")
    above = {"/".join(folders[:count]) for count in range(1, len(folders) + 1)}
    if (
        name.lower().endswith(".ipynb")
        or name.partition("/")[0].removesuffix(".py") == "numpy"
        or "\\" in name
        or ":" in name
    ):
        return False
    return not any(
        own == name or own.startswith(f"{name}/") or {own, own.removesuffix(".py")} & above
        for own in lesson.starter_names()
    )


def _hides_a_library(name: str) -> bool:
    """A neighbour named random.py, which the work does not import, would break the libraries that do."""
    return name.removesuffix("/__init__.py").removesuffix(".py") in sys.stdlib_module_names and name.endswith(".py")
