"""A lesson's large files, which stand in the scratch folder as links to a file that the worker can only read."""

import errno
import os
import sys
from typing import Any

from grader import limits
from grader.worker.events import listen

_WRITING = os.O_WRONLY | os.O_RDWR


class Links:
    """Code that opens one to write gets a file of its own in the link's place."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.targets: dict[str, str] = {}  # by name in the folder
        self.is_listening = False

    def use(self, data: dict[str, bytes]) -> None:
        self.targets = {name: os.fsdecode(path) for name, path in data.items()}
        if data and not self.is_listening and sys.platform != "win32":
            self.is_listening = True
            listen(("open", "os.truncate", "sqlite3.connect"), self._hear)

    def make(self, name: str, path: str) -> None:
        if sys.platform == "win32":  # Making a link takes a privilege there.
            _copy(self.targets[name], path)
        else:
            os.symlink(self.targets[name], path)

    def is_link(self, name: str, path: str) -> bool:
        return name in self.targets and os.path.islink(path) and os.readlink(path) == self.targets[name]

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        flags = arguments[2] if event == "open" else os.O_RDWR
        if not flags & _WRITING or flags & os.O_EXCL or not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        path = os.fsdecode(arguments[0])
        if not os.path.islink(path) or (target := os.readlink(path)) not in self.targets.values():
            return
        if flags & os.O_TRUNC:
            os.unlink(path)
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666))
        elif os.path.getsize(target) <= limits.FILE_SIZE:
            os.unlink(path)
            _copy(target, path)
        elif event != "sqlite3.connect":  # SQLite makes do with reading.
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG), path)


def _copy(source: str, path: str) -> None:
    from shutil import copyfile  # Few runs need it, and every launcher would pay for it.

    copyfile(source, path)
