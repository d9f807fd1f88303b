"""Every version of a student's files, each kept as a plain folder."""

import os
import re
import shutil
import time
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from checks.observation import Files
from grader.storage import write_atomically

_NAME = re.compile(r"(\d{20})-([a-z-]+)-([0-9a-f]{8})")


class Version(Struct, frozen=True):
    nanoseconds: int
    reason: str
    folder: Path

    @property
    def passed(self) -> bool:
        return self._mark.exists()

    def mark_passed(self) -> None:
        self._mark.touch()

    @property
    def _mark(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.passed")

    def files(self) -> Files:
        paths = (path for path in sorted(self.folder.rglob("*")) if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}


class History:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _names(self) -> list[str]:
        return sorted(filter(_NAME.fullmatch, os.listdir(self.folder))) if self.folder.is_dir() else []

    def _version(self, name: str) -> Version:
        return Version(int(name[:20]), name[21:-9], self.folder / name)

    def versions(self) -> list[Version]:
        """Oldest first."""
        return list(map(self._version, self._names()))

    def keep(self, files: Files, reason: str, *, durable: bool = False) -> Version | None:
        """Add a version, unless the latest is the same, and return the one that holds these files."""
        digest = f"{crc32(repr(sorted(files.items())).encode()):08x}"
        latest = next(map(self._version, self._names()[-1:]), None)
        if not files or (latest and not durable and latest.folder.name.endswith(digest) and latest.files() == files):
            return latest if files else None
        moment = max(time.time_ns(), latest.nanoseconds + 1 if latest else 0)  # The clock may be set back.
        draft = self.folder / f".draft-{os.urandom(6).hex()}"
        try:
            for name, content in files.items():
                write_atomically(draft / name, content, durable=durable)
            return self._version(draft.rename(self.folder / f"{moment:020d}-{reason}-{digest}").name)
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            raise OSError(error.errno, error.strerror, str(self.folder)) from error
