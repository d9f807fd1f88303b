"""The lessons that were sound when last verified, so that only what has changed since is verified again."""

import os
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

import msgspec

from grader.author.verify import Audit
from grader.course.catalog import Course
from grader.course.lesson_files import DataFile
from grader.judge.cache import machine_state
from grader.storage import cache_folder, write_atomically

_Entries = dict[str, tuple[bytes, Audit]]  # by lesson: a digest of all that the audit rests on, and the audit


class Verified:
    """Make it before verifying, so that an edit in the meantime counts as a change."""

    def __init__(self, course: Course) -> None:
        self.path = cache_folder() / "verified" / _digest(os.fsencode(course.folder.resolve())).hex()
        self.versions = {id: _versions(course.folder / id) for id in course.ids}
        self.machine_state = cache(machine_state)
        self.entries: _Entries = {}
        with suppress(OSError, msgspec.DecodeError):
            self.entries = msgspec.msgpack.decode(self.path.read_bytes(), type=_Entries)

    def unchanged(self) -> dict[str, Audit]:
        return {id: audit for id, (basis, audit) in self.entries.items() if basis == self._basis(id, audit)}

    def keep(self, audits: dict[str, Audit]) -> None:
        for id, audit in audits.items():
            self.entries.pop(id, None)
            if audit.is_sound:
                self.entries[id] = self._basis(id, audit), audit
        with suppress(OSError):
            write_atomically(self.path, msgspec.msgpack.encode(self.entries))

    def _basis(self, id: str, audit: Audit) -> bytes:
        versions = [self.versions.get(one) for one in (id, *audit.earlier_lessons)]
        return _digest(ascii((versions, self.machine_state(audit.libraries))).encode())


def _versions(folder: Path) -> list[tuple[str, DataFile]]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with suppress(OSError):  # Reading the lesson reports it.
                found.append((os.path.join(os.path.relpath(parent, folder), name), DataFile.at(Path(parent, name))))
    return found


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()
