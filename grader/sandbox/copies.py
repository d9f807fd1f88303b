"""Read-only copies of a lesson's large files, for workers that cannot be given the lesson's own. All share them."""

import os
import shutil
import tempfile
from functools import cache
from threading import Lock

from grader.errors import LearnError

_lock = Lock()
_made: dict[bytes, tuple[bytes, object]] = {}  # by the original's path: the copy's, and the stamps of both


def shared_copy(original: bytes) -> bytes:
    """Made again if either file has changed."""
    with _lock:
        try:
            # Only a worker that is told the name can find the file.
            copy, stamps = _made.get(original) or (os.fsencode(f"{_folder().name}/{os.urandom(16).hex()}"), None)
            if stamps != (_stamp(original), _stamp(copy)):
                shutil.copyfile(original, copy + b".new")
                os.chmod(copy + b".new", 0o444)
                os.replace(copy + b".new", copy)
                _made[original] = copy, (_stamp(original), _stamp(copy))
        except OSError as error:
            raise LearnError(f"Cannot copy {os.fsdecode(original)} to a temporary folder: {error.strerror}.") from error
        return copy


def remove_copies() -> None:
    if _folder.cache_info().currsize:
        _folder().cleanup()


@cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory(prefix="learn-data-")
    os.chmod(folder.name, 0o711)
    return folder


def _stamp(path: bytes) -> tuple[int, int] | None:
    return (os.stat(path).st_size, os.stat(path).st_ctime_ns) if os.path.exists(path) else None
