"""What the solution, the starter and the mistakes did, kept so that the next check need not observe them again.

It can be deleted at any time, and is ignored once anything that it depends on has changed.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec, source_hash
from pathlib import Path

import msgspec

from grader import limits
from grader.course.model import Lesson
from grader.judge.libraries import LessonLibraries
from grader.judge.reference import Observed, Reference
from grader.sandbox import start
from grader.sandbox.sandbox import Sandbox
from grader.storage import cache_folder, write_atomically

_LARGEST = 64 * limits.MB
_MOST_FILES = 200
_DIGEST_SIZE = 8


@contextmanager
def cached_reference(lesson: Lesson, sandbox: Sandbox) -> Iterator[Reference]:
    if lesson.recording:
        yield Reference(lesson, sandbox)
        return
    place = os.fsencode(f"{os.path.abspath(lesson.folder)}\n{sys.prefix}")
    path = cache_folder() / "references" / _digest(place).hex()
    spec = repr(lesson.spec).encode(errors="replace")
    files = msgspec.msgpack.encode((lesson.starter, lesson.solution, lesson.private))
    files += ascii((lesson.data, lesson.private_data)).encode()
    key = _digest(spec + files + machine_state(LessonLibraries(lesson).all).encode(errors="replace"))
    stored, observed = b"", None
    with suppress(OSError, ValueError, msgspec.DecodeError):
        stored = path.read_bytes()
        if stored == _sealed(stored[_DIGEST_SIZE:], key):
            observed = msgspec.msgpack.decode(stored[_DIGEST_SIZE:], type=Observed)
    reference = Reference(lesson, sandbox, observed=observed)
    yield reference
    data = msgspec.msgpack.encode(reference.observed)
    if (observed is None or data != stored[_DIGEST_SIZE:]) and len(data) < _LARGEST:
        with suppress(OSError):
            write_atomically(path, _sealed(data, key))
            _remove_oldest(path.parent)


def machine_state(libraries: Iterable[str]) -> str:
    """Changes with Python, with learn, with what is installed, and with any file of these libraries."""
    engine = [f"{start.ROOT}/{package}" for package in ("checks", "grader")]
    tops = sorted({name.partition(".")[0] for name in libraries} - {"numpy"})
    specs = filter(None, map(find_spec, tops))
    own = [path for spec in specs for path in spec.submodule_search_locations or [spec.origin or ""]]
    # Installing, upgrading or removing a package changes the folder that it is in.
    installs = [(path, _stamp(path)) for path in sys.path if path.rstrip("/").endswith("-packages")]
    settings = start.environment(), os.environ.get("LEARN_CONTAINMENT")
    return repr((sys.version, settings, installs, [stamp for path in engine + own for stamp in _stamps(path)]))


def _stamps(path: str) -> Iterator[tuple[int, int] | None]:
    if not os.path.isdir(path):
        yield _stamp(path)
        return
    with suppress(OSError):
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name):
            if entry.is_dir(follow_symlinks=False):
                yield from _stamps(entry.path) if entry.name != "__pycache__" else ()
            else:
                yield _stamp(entry.path)


def _stamp(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_mtime_ns, status.st_size
    return None


def _sealed(data: bytes, key: bytes) -> bytes:
    """The digest shows damage as well as another key."""
    return _digest(key + data) + data


def _digest(data: bytes) -> bytes:
    """The one that Python checks its own bytecode with. hashlib would add three milliseconds to every check."""
    return source_hash(data)


def _remove_oldest(folder: Path) -> None:
    if len(os.listdir(folder)) > _MOST_FILES:
        for path in sorted(folder.iterdir(), key=os.path.getmtime)[: _MOST_FILES // 2]:
            path.unlink()
