"""What is kept for the user, outside any workspace: where their home is, and where they worked last."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from grader.errors import LearnError
from grader.storage import write_atomically

FORMAT = 1
Name = Literal["home", "last"]


class Bookmark(NamedTuple):
    folder: Path
    identity: str  # also kept in the workspace, by which it is known after a move


def holds_a_workspace(folder: Path) -> bool:
    return os.path.isdir(folder / ".learn")


def read_bookmark(name: Name) -> Bookmark | None:
    """Raises LearnError for one that is damaged or too new."""
    path = _path(name)
    if not os.path.exists(path):
        return None
    with suppress(OSError, ValueError, RecursionError, LookupError, TypeError):
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise LearnError(f"{path} was written by a newer version of learn. Update learn to open it.")
        return Bookmark(Path(stored["folder"]), str(stored["identity"]))
    raise LearnError(f"{path} is damaged. Go to your workspace and type `learn init`, which keeps your work.")


def peek_at_bookmark(name: Name) -> Bookmark | None:
    with suppress(LearnError):
        return read_bookmark(name)
    return None


def write_bookmark(name: Name, bookmark: Bookmark) -> None:
    stored = {"format": FORMAT, "folder": str(bookmark.folder), "identity": bookmark.identity}
    write_atomically(_path(name), json.dumps(stored).encode())


def _path(name: Name) -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("LEARN_SETTINGS") or user_config_path("learn-grader", appauthor=False), f"{name}.json")
