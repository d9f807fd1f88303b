"""Looking for a folder that has been renamed or moved."""

import os
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from pathlib import Path

from checks.observation import Files
from grader import limits

_MOST_ENTRIES = 500
_LEAST_LIKENESS = 0.5


def subfolders(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        listed = (entry for entry in islice(entries, _MOST_ENTRIES) if not entry.name.startswith("."))
        return sorted(Path(entry.path) for entry in listed if os.path.isdir(entry))
    return []


def new_place(old: Path, files: Files, taken: Collection[str]) -> Path | None:
    """The folder that holds these files, perhaps edited since: beside the old one, or by its name one level down."""
    beside = [folder for folder in subfolders(old.parent) if folder.name not in taken]
    likeness = {place: _likeness(place, files) for place in (*beside, *(folder / old.name for folder in beside))}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= _LEAST_LIKENESS else None


def _likeness(folder: Path, files: Files) -> float:
    """The share of the files' lines that the folder has, with a little more for the very same files."""
    found: Files = {}
    for name in files:
        if os.path.isfile(folder / name):
            with suppress(OSError), open(folder / name, "rb") as file:
                found[name] = file.read(limits.FILE_SIZE)
    wanted = _lines(files)
    return len(wanted & _lines(found)) / max(len(wanted), 1) + (found == files)


def _lines(files: Files) -> set[tuple[str, bytes]]:
    return {(name, line.strip()) for name, content in files.items() for line in content.splitlines() if line.strip()}
