"""Writing files so that a kill or a full disk leaves the old version or the new one, never half of either."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def write_atomically(path: Path, data: bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as file:
        file.write(data)


def copy_atomically(source: str, path: Path) -> None:
    with open(source, "rb") as original, replacing(path) as file:
        while block := original.read(1 << 20):
            file.write(block)


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """`durable` also waits for the disk, for data that must outlive a power cut."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def cache_folder() -> Path:
    """The user's own, for what can be worked out again."""
    from platformdirs import user_cache_path

    return user_cache_path("learn-grader", appauthor=False)
