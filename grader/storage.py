"""Writing files so that a kill or a full disk leaves the old version or the new one, never half of either."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = False) -> None:
    """`durable` also waits for the disk, for data that must outlive a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        if os.path.lexists(draft):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error


def cache_folder() -> Path:
    """The user's own, for what can be worked out again."""
    from platformdirs import user_cache_path

    return user_cache_path("learn-grader", appauthor=False)
