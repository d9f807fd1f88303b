"""A feedback file per student.

Each ends in a seal made from its name and text. That is how a later run knows which files are its own and unedited.
The seals are recorded too, since a person may delete that line.
"""

import os
import re
import unicodedata
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace
from pathvalidate import FileNameSanitizer

from grader.classroom.results.folder import SEALS
from grader.classroom.results.result import StudentResult
from grader.classroom.results.wording import without_typed_total
from grader.classroom.student import Student
from grader.course.model import Lesson
from grader.storage import write_atomically

_SEAL = b"\nFeedback reference 1-"
_ANY_SEAL = re.compile(_SEAL.strip() + rb"[0-9a-f]{12}")
_LONGEST_STEM = 40  # characters, of up to four bytes each


class _Seals(msgspec.Struct):
    format: Literal[1]
    by_file: dict[str, str]


def with_file_names(results: Sequence[StudentResult]) -> list[StudentResult]:
    """A student keeps the name of their file. New ones are valid and distinct on every system, whatever the case."""
    sanitizer = FileNameSanitizer(fs_encoding="utf-8")
    stems = {r.student.key: sanitizer.sanitize(_stem(r.student)) for r in results if not r.feedback_file}
    taken = {_folded(result.feedback_file) for result in results}
    wanted = Counter(_folded(f"{stem}.txt") for stem in stems.values())
    named = []
    for result in results:
        if stem := stems.get(result.student.key):
            if wanted[_folded(f"{stem}.txt")] > 1 or _folded(f"{stem}.txt") in taken:
                stem += "~" + short_hash(result.student.key.encode())
            result = replace(result, feedback_file=f"{stem}.txt")
        named.append(result)
    return named


def feedback_path(folder: Path, name: str) -> Path:
    return folder / os.fsdecode(name.encode())  # UTF-8 on disk, whatever the locale.


def write_feedback(folder: Path, lesson: Lesson, results: Sequence[StudentResult]) -> list[str]:
    """Returns the names under which edited files were set aside."""
    folder.mkdir(exist_ok=True)
    kept, seals = [], _last_seals(folder.parent / SEALS)
    for result in results:
        if result.feedback is None:
            continue
        path = feedback_path(folder, result.feedback_file)
        heading = f"{lesson.id}  {lesson.spec.title}\n{result.student.shown_name}\n\n"
        text = f"{heading}{result.feedback}\n".encode()
        seal = _seal(path.name, text)
        if path.exists():
            old = path.read_bytes()
            sealed = old if _ANY_SEAL.search(old) else seals.get(result.feedback_file, "").encode()
            if seal.strip() in sealed:
                seals[result.feedback_file] = seal.strip().decode()
                continue  # The verdict stands, and so does whatever the instructor has added to it.
            if not _is_ours(path.name, old):
                if _seal(path.name, f"{heading}{without_typed_total(result.feedback)}\n".encode()).strip() in sealed:
                    continue  # They typed a score and wrote to the student, in one sitting.
                kept.append(f"{path.stem}.edited-{short_hash(old)}.txt")
                path.replace(folder / kept[-1])
        # Without the mark, a browser or an LMS guesses the encoding. It is no part of what is sealed.
        write_atomically(path, (b"" if text.isascii() else BOM_UTF8) + text + seal)
        seals[result.feedback_file] = seal.strip().decode()
    # Last, so that after a kill it never vouches for a file that is out of date.
    write_atomically(folder.parent / SEALS, msgspec.json.encode(_Seals(1, seals)))
    return kept


def _last_seals(path: Path) -> dict[str, str]:
    """Without them, a file that has lost its seal is only set aside."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Seals).by_file
    except (FileNotFoundError, ValueError):
        return {}


def feedback_text(folder: Path, result: StudentResult) -> str:
    """What the student was told. For the oldest results only their file has it, and that may be gone."""
    if result.feedback is not None:
        return result.feedback
    try:
        return feedback_path(folder, result.feedback_file).read_text("utf-8-sig", "replace")
    except OSError:
        return ""


def _stem(student: Student) -> str:
    name = re.sub(r"[^\w ]", _mark_or_underscore, unicodedata.normalize("NFC", student.name))
    id = re.sub(r"\W", "_", student.id, flags=re.ASCII)
    return "_".join(filter(None, [name[:_LONGEST_STEM].strip(" -"), id[:20]])) or "student"


def _seal(name: str, text: bytes) -> bytes:
    return _SEAL + short_hash(os.fsencode(unicodedata.normalize("NFC", name)) + text).encode() + b"\n"


def _is_ours(name: str, content: bytes) -> bool:
    content = content.removeprefix(BOM_UTF8)
    text = content.rpartition(_SEAL)[0]
    return content == text + _seal(name, text)


def short_hash(data: bytes) -> str:
    return blake2b(data, digest_size=6).hexdigest()


def _mark_or_underscore(match: re.Match[str]) -> str:
    return match[0] if match[0] == "-" or unicodedata.category(match[0]).startswith("M") else "_"


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFKD", stem.upper().casefold())
