"""Listing a folder or a zip. Nothing is unpacked to disk, and no link is followed."""

import os
import re
import stat
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NoReturn

from checks.text import visible
from grader.course.found import Found
from grader.errors import LearnError
from grader.limits import MB

MOST_ENTRIES = 300_000

# Moodle starts a folder's name with the student's, which can be a full stop.
_CLUTTER = re.compile(
    r"(^|/)(\._|\.(?![^/]*_assignsubmission_)"
    r"|(__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini)(/|$))"
)
_GIT_CONFIG = "/.git/config"
_ESCAPE = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError, OSError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LINK = "it is a link or a special file, and those are not followed"


class Refused(Found, frozen=True):
    """An entry whose `read` only raises the reason."""


class Clone(Found, frozen=True):
    """A second entry for a folder that is a git repository. `read` gives the repository's settings."""

    git_folder: str = ""  # empty in a zip


def one_line(text: str) -> str:
    """A name with its control characters and undecodable bytes spelt out."""
    return visible(text, 4000).replace("\n", "\\n")


@contextmanager
def opened(source: Path, skip: Path | None = None) -> Iterator[list[Found]]:
    """Every entry but those under `skip`. A folder's path ends in a slash."""
    if source.is_dir():
        yield list_folder(source, skip)
        return
    if not source.is_file():
        raise LearnError(f"There is no folder or zip at {source}.")
    with source.open("rb") as file:
        try:
            entries = list_zip(file)
        except OSError as error:
            raise LearnError(f"{source} is refused: {error}.") from error
        yield entries


def list_folder(folder: Path, skip: Path | None = None) -> list[Found]:
    entries: list[Found] = []
    skipped = skip and os.path.realpath(skip)
    waiting = [(os.path.realpath(folder), "")]
    while waiting:
        parent, prefix = waiting.pop()
        try:
            for entry in list(os.scandir(parent)):
                path = prefix + one_line(entry.name)
                if entry.name == ".git" and entry.is_dir(follow_symlinks=False):
                    entries.append(Clone(prefix, 0, partial(read_git_file, entry.path, "config"), entry.path))
                if _CLUTTER.search(entry.name) or entry.path == skipped:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    entries.append(Found(f"{path}/", 0, bytes))
                    waiting.append((entry.path, f"{path}/"))
                elif entry.is_file(follow_symlinks=False):
                    entries.append(Found(path, entry.stat().st_size, partial(_read_file, entry.path)))
                else:
                    entries.append(_refused(path, _LINK))
        except OSError as error:
            if not prefix:
                raise
            entries.append(_refused(f"{prefix}*", str(error.strerror)))
        if len(entries) > MOST_ENTRIES:
            raise LearnError(f"{folder} holds more than {MOST_ENTRIES:,} files. Grade the class in parts.")
    return entries


def list_zip(file: IO[bytes]) -> list[Found]:
    """Raises OSError with the reason. Entries can be read from any thread while the file is open."""
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        raise OSError("it is not a zip file, or it is damaged or incomplete") from error
    if len(archive.infolist()) > MOST_ENTRIES:
        raise OSError(f"it holds more than {MOST_ENTRIES:,} files")
    lock = threading.Lock()

    def read(member: zipfile.ZipInfo) -> bytes:
        try:
            with lock, archive.open(member) as stream:
                return stream.read(member.file_size + 1)  # Bounded, even if the stated size is a lie.
        except _ZIP_FAULTS as error:
            raise OSError("it is damaged in the zip") from error

    entries: list[Found] = []
    for member in archive.infolist():
        path = _path(member)
        if _ESCAPE.search(path):
            raise OSError(f"the path {path} leads out of the archive")
        if path.endswith(_GIT_CONFIG) and member.file_size <= MB and not _why_unreadable(member):
            if not _CLUTTER.search(clone := path.removesuffix(_GIT_CONFIG) + "/"):
                entries.append(Clone(clone, 0, partial(read, member)))
        elif path and not _CLUTTER.search(path):
            reason = _why_unreadable(member)
            entries.append(_refused(path, reason) if reason else Found(path, member.file_size, partial(read, member)))
    return entries


def read_git_file(git_folder: str, name: str) -> bytes:
    """Raises OSError for a link or a special file. Only the start of a huge one is read."""
    path = os.path.join(git_folder, name)
    if not stat.S_ISREG(os.lstat(path).st_mode):
        raise OSError(_LINK)
    with open(path, "rb") as file:
        return file.read(MB)


def _path(member: zipfile.ZipInfo) -> str:
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so.
        name = name.encode("cp437").decode(errors="surrogateescape")
    return one_line(name.replace("\\", "/").removeprefix("./"))


def _why_unreadable(member: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return _LINK
    if member.flag_bits & _ENCRYPTED:
        return "it is protected by a password"
    # zipfile cannot bound what the other methods expand to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it is compressed with a method other than Deflate"
    return ""


def _read_file(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _refused(path: str, reason: str) -> Found:
    def refuse() -> NoReturn:
        raise OSError(reason)

    return Refused(path, 0, refuse)
