"""The folder in which a worker runs."""

import os
import sys
from collections.abc import Iterable
from itertools import count

from checks.observation import Files
from grader import limits
from grader.worker.links import Links

_COMPARED_UP_TO = 64 * 1024


class Scratch:
    """Keeps the folder at exactly the program's files, writing only what a run has changed."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.files: Files = {}
        self.links = Links(folder)
        self.subfolders: set[str] = set()
        self.stamps: dict[str, tuple[int, int, int]] = {}  # of large files, which are not read back

    def use(self, files: Files) -> None:
        self.stamps = {name: stamp for name, stamp in self.stamps.items() if files.get(name) == self.files.get(name)}
        self.files = files
        names = (*files, *self.links.targets)
        self.subfolders = {name[:end] for name in names for end, letter in enumerate(name) if letter == "/"}
        self.restore()

    def add(self, files: Files) -> None:
        """Files for one run. `restore` takes them away again."""
        for name, content in files.items():
            self._write(name, content)

    def content(self, name: str) -> str | bytes | None:
        """Of a file that a run has written: text if it can be read as that, and None if it is not there."""
        try:
            data = read_bytes(os.path.join(self.folder, name), limits.FILE_SIZE)
        except OSError:
            return None
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError:
            return data

    def glance(self, names: Iterable[str]) -> object:
        """Equal for as long as the folder lists the same files, and the named ones hold the same."""
        return list(os.walk(self.folder)), list(map(self.content, names))

    def restore(self) -> None:
        intact, waiting = set(), [(self.folder, "")]
        for folder, prefix in waiting:
            for entry in list(os.scandir(folder)):
                name = prefix + entry.name
                if not entry.is_dir(follow_symlinks=False):
                    if self._is_intact(name, entry):
                        intact.add(name)
                    else:
                        os.unlink(entry.path)
                elif name in self.subfolders:
                    waiting.append((entry.path, f"{name}/"))
                else:
                    remove(entry.path)
        for name in self.files.keys() - intact:
            path = self._write(name, self.files[name])
            if len(self.files[name]) > _COMPARED_UP_TO:
                self.stamps[name] = _stamp(path)
        for name in self.links.targets.keys() - intact:
            self.links.make(name, path := self._place_for(name))
            self.stamps[name] = _stamp(path)

    def _is_intact(self, name: str, entry: os.DirEntry[str]) -> bool:
        if not entry.is_file(follow_symlinks=False):
            return self.links.is_link(name, entry.path)
        content = self.files.get(name)
        if content is None or len(content) > _COMPARED_UP_TO:
            return self.stamps.get(name) == _stamp(entry.path)
        try:
            return read_bytes(entry.path, len(content) + 1) == content
        except OSError:
            return False

    def _place_for(self, name: str) -> str:
        path = os.path.join(self.folder, name)
        if "/" in name:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        return path

    def _write(self, name: str, content: bytes) -> str:
        path = self._place_for(name)
        with open(path, "wb") as file:
            file.write(content)
        return path


def read_bytes(path: str, most: int) -> bytes:
    """In three system calls, where open() makes eight."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        return os.read(descriptor, most)
    finally:
        os.close(descriptor)


def _stamp(path: str) -> tuple[int, int, int]:
    status = os.stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns


def clear(folder: str) -> None:
    """Empty the folder. Subfolders are lifted to the top, so no depth of nesting defeats it."""
    numbers = count()
    while entries := list(os.scandir(folder)):
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                os.unlink(entry.path)
                continue
            os.chmod(entry.path, 0o700)
            for inner in list(os.scandir(entry.path)):
                if inner.is_dir(follow_symlinks=False):
                    os.chmod(inner.path, 0o700)
                names = (os.path.join(folder, f".lifted-{number}") for number in numbers)
                os.rename(inner.path, next(name for name in names if not os.path.lexists(name)))
            os.rmdir(entry.path)


def remove(folder: str) -> None:
    try:
        clear(folder)
        os.rmdir(folder)
    except OSError:
        pass  # A leftover temporary folder is not worth failing a command for.


def is_overfull(folder: str, own_count: int, own_size: int) -> bool:
    """Whether more has been written than is allowed on top of the program's own files."""
    entries, size, folders = -own_count, -own_size, [folder]
    while folders and entries <= limits.FILE_COUNT:
        try:
            for entry in os.scandir(folders.pop()):
                entries += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            # A folder that cannot be measured could hold anything. But on Windows, so looks one that is being deleted.
            if sys.platform != "win32":
                return True
    return entries > limits.FILE_COUNT or size > limits.FILES_SIZE
