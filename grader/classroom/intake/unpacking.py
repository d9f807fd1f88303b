"""One student's files, with the zips among them opened in memory, as a submission."""

import io
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from grader.classroom.intake.listing import Refused, list_zip
from grader.course.found import CODE_ENDINGS, JUNK, Found, Unusable
from grader.course.model import Lesson
from grader.course.picking import pick
from grader.course.submission import Submission, assemble
from grader.limits import MB

MOST_BYTES = 100 * MB
MOST_ZIPPED_FILES = 20_000
DEEPEST_ZIP = 3
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")

_ZIP_ENTRY = b"PK\x01\x02"
_DOCUMENT_ENDINGS = (".html", ".pdf", ".doc", ".docx", ".odt", ".rtf")  # Text typed into an LMS arrives as HTML.
# What Canvas or a browser adds to the name of a file that it has seen before.
_COPY_MARK = re.compile(r"(-\d+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))(?=\.py$)")
_QUOTED_NAME = re.compile(r"""["'/]([^"'/\n]+)(?=["'])""")


def unpack(lesson: Lesson, files: Iterable[Found]) -> Submission:
    """Raises Unusable. The work is `missing` only when nothing that was handed in could hold it."""
    reader = _Reader(lesson)
    found = list(reader.expand(files))
    try:
        submission = assemble(lesson, found)
    except Unusable as problem:
        if problem.kind == "missing" and reader.unopened:
            raise Unusable("unreadable", reader.unopened[0]) from problem
        if problem.kind == "missing" and any(not name.lower().endswith(CODE_ENDINGS) for name in _own(lesson, found)):
            raise Unusable("unreadable", str(problem)) from problem
        raise
    _refuse_rival_helpers(lesson, submission, found)
    return submission


def graded_paths(lesson: Lesson, files: Sequence[Found]) -> list[str]:
    """Of the files that hold the work, the modules that it imports and the data that it names. Raises Unusable."""
    submission = unpack(lesson, files)
    found = [file for file in _Reader(lesson).expand(files) if not JUNK.search(file.path)]
    picked = {name: pick(lesson, name, found, exact=False).path for name in submission.origins}
    first = next(iter(picked))
    root, code = picked[first].removesuffix(submission.origins[first]), submission.code()
    quoted = {name for source in code.values() for name in _QUOTED_NAME.findall(source.decode(errors="replace"))}
    used = (name for name in submission.files if name in code or posixpath.basename(name) in quoted)
    paths = {*picked.values(), *(root + name for name in used if name not in lesson.editable)}
    return [file.path for file in files if any(f"{path}/".startswith(f"{file.path}/") for path in paths)]


def documents(lesson: Lesson, files: Iterable[Found]) -> list[str]:
    """The student's files in which only a person could find code."""
    return [name for name in _own(lesson, files) if name.lower().endswith(_DOCUMENT_ENDINGS)]


def without_copy_mark(path: str) -> str:
    return _COPY_MARK.sub("", path)


def _own(lesson: Lesson, files: Iterable[Found]) -> list[str]:
    """The names of the files that did not come with the lesson."""
    given = set(map(posixpath.basename, lesson.starter_names()))
    return [name for file in files if (name := posixpath.basename(file.path)) and name not in given]


def _refuse_rival_helpers(lesson: Lesson, submission: Submission, found: list[Found]) -> None:
    """With helpers.py beside a different helpers-1.py, grading either would be a guess."""
    for helper in sorted(submission.code().keys() - lesson.starter.keys()):
        by_original: dict[str, list[Found]] = {}
        for file in found:
            if f"/{(original := without_copy_mark(file.path))}".endswith(f"/{helper}"):
                by_original.setdefault(original, []).append(file)
        for copies in by_original.values():
            try:
                versions = {file.read(): file.path for file in reversed(copies)} if len(copies) > 1 else {}
            except OSError as error:
                raise Unusable("unreadable", f"A copy of {helper} cannot be read: {error}.") from error
            if len(versions) > 1 and submission.files[helper] in versions:
                paths = ", ".join(sorted(versions.values())[:5])
                raise Unusable("ambiguous", f"Several different files could be {helper}: {paths}.")


class _Reader:
    """Reads each file at most once, within one allowance for the whole submission."""

    def __init__(self, lesson: Lesson) -> None:
        # A zip may hold the lesson's data.
        self.most_bytes = self.bytes_left = MOST_BYTES + sum(data.size for data in lesson.data.values())
        self.files_left = MOST_ZIPPED_FILES
        self.contents: dict[Found, bytes] = {}
        self.unopened: list[str] = []

    def expand(self, files: Iterable[Found], prefix: str = "", depth: int = 0) -> Iterator[Found]:
        for file in files:
            path = prefix + file.path
            try:
                if path.lower().endswith(".zip"):
                    yield from self.expand(self._members(file, depth), f"{path}/", depth + 1)
                elif path.lower().endswith(OTHER_ARCHIVES):
                    raise OSError("only zip archives are opened")
                elif path and not path.endswith("/"):
                    yield Found(path, file.size, partial(self._read, file))
                    if isinstance(file, Refused):
                        file.read()
            except OSError as error:
                self.unopened.append(f"{path} cannot be read: {error.strerror or error}.")

    def _members(self, file: Found, depth: int) -> list[Found]:
        if depth >= DEEPEST_ZIP:
            raise OSError(f"zips may be nested only {DEEPEST_ZIP} deep")
        data = self._read(file)
        self.files_left -= data.count(_ZIP_ENTRY)  # Counted first, since parsing a huge listing is itself the harm.
        if self.files_left < 0:
            raise OSError(f"a submission's zips may hold only {MOST_ZIPPED_FILES:,} files")
        return list_zip(io.BytesIO(data))

    def _read(self, file: Found) -> bytes:
        if file not in self.contents:
            if file.size > self.bytes_left:
                raise OSError(f"it takes the submission past the limit of {self.most_bytes // MB} MB")
            self.bytes_left -= file.size
            self.contents[file] = file.read()
        return self.contents[file]
