"""The files in one of a lesson's folders. Code and small files are read, and large data stays on the disk."""

import os
from collections.abc import Collection
from functools import cache
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from checks.observation import Files
from grader import limits
from grader.errors import LessonError

_JUNK = ("__pycache__", "Thumbs.db", "desktop.ini")
_CODE = (".py", ".ipynb")
# What is read is also sent to every worker, and written out there.
_READ_EACH, _READ_IN_ALL = 1 * limits.MB, 4 * limits.MB


class DataFile(Struct, frozen=True):
    """One version of a file on the disk."""

    path: str
    size: int
    changed: tuple[int, int]  # its mtime, and its ctime, which tools that keep the first still move

    @staticmethod
    def at(path: str | Path) -> "DataFile":
        status = os.stat(path)
        return DataFile(os.path.realpath(path), status.st_size, (status.st_mtime_ns, status.st_ctime_ns))


DataFiles = dict[str, DataFile]


@cache
def checksum(data: DataFile) -> int:
    crc = 0
    with open(data.path, "rb") as file:
        while block := file.read(limits.MB):
            crc = crc32(block, crc)
    return crc


def read_files(folder: Path) -> Files:
    return _read(folder, _listed(folder))


def read_with_data(folder: Path, editable: Collection[str] = (), prefix: str = "") -> tuple[Files, DataFiles]:
    """The files that are read, and those that are not, with `prefix` before each name."""
    listed, room = _listed(folder), _READ_IN_ALL
    data = {}
    for name in sorted(listed, key=listed.__getitem__):
        if not name.endswith(_CODE) and name not in editable:
            room -= listed[name]
            if listed[name] > _READ_EACH or room < 0:
                data[prefix + name] = DataFile.at(folder / name)
                del listed[name]
    return {prefix + name: content for name, content in _read(folder, listed).items()}, data


def _listed(folder: Path) -> dict[str, int]:
    """Each file's size."""
    sizes: dict[str, int] = {}
    room = limits.DATA_FILES_SIZE
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _JUNK)
        for name in sorted(names):
            if name.startswith(".") or name.endswith("~") or name in _JUNK:
                continue
            path = Path(parent, name)
            size = path.stat().st_size
            room -= size
            if size > limits.DATA_FILE_SIZE or room < 0 or len(sizes) >= limits.FILE_COUNT:
                raise LessonError(f"{path}: A lesson's folder may hold 1,000 files of 1 GB each, and 2 GB in all.")
            sizes[path.relative_to(folder).as_posix()] = size
    return sizes


def _read(folder: Path, sizes: dict[str, int]) -> Files:
    files: Files = {}
    room = limits.FILES_SIZE
    for name, size in sizes.items():
        room -= size
        if size > limits.FILE_SIZE or room < 0:
            raise LessonError(f"{folder / name}: Code and files to edit may be 16 MB each, and 64 MB in all.")
        content = (folder / name).read_bytes()
        # Edits in lesson.yaml have plain newlines, whatever the author's system.
        files[name] = content.replace(b"\r\n", b"\n") if name.endswith(".py") else content
    return files
