"""The files that a student handed in, before any of them is read."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

CODE_ENDINGS = (".py.txt", ".py", ".ipynb")
JUNK = re.compile(r"(^|/)(\.|__MACOSX/|__pycache__/|venv/|site-packages/|node_modules/)")
_MOST_ENTRIES = 5000


class Found(Struct, frozen=True):
    """A file that was handed in. `read` may raise OSError."""

    path: str  # relative, with forward slashes
    size: int
    read: Callable[[], bytes]


class Unusable(Exception):
    """There is nothing to grade. `kind` is `missing`, `unreadable` or `ambiguous`."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def files_in(folder: Path) -> list[Found]:
    """The nearest first. A link is followed only to code, and a lesson in the folder is no part of the work."""

    def entries() -> Iterator[os.DirEntry[str]]:
        queue = [str(folder)]
        for parent in queue:
            try:
                for entry in os.scandir(parent):
                    yield entry
                    if entry.is_dir(follow_symlinks=False) and _may_hold_work(entry):
                        queue.append(entry.path)
            except OSError:
                continue

    listed = islice(entries(), _MOST_ENTRIES)
    files = (Path(entry.path) for entry in listed if entry.is_file(follow_symlinks=entry.name.endswith(CODE_ENDINGS)))
    return [Found(file.relative_to(folder).as_posix(), file.stat().st_size, file.read_bytes) for file in files]


def _may_hold_work(folder: os.DirEntry[str]) -> bool:
    markers = ("lesson.yaml", "pyvenv.cfg")
    return not JUNK.search(f"{folder.name}/") and not any(os.path.exists(f"{folder.path}/{name}") for name in markers)
