"""`learn publish`: putting an edition in a folder, without harming anything else that is there.

A lesson is written in a hidden draft, and takes the old one's place by renaming, so students never see half of one.
The old one is then sorted out file by file, against a manifest of what was written. The next run finishes that if
this one is killed.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from hashlib import sha256
from itertools import count
from pathlib import Path

import msgspec
import yaml
from filelock import FileLock, Timeout
from msgspec import Struct

from grader.author.commands import audit_lessons
from grader.author.edition import write_edition
from grader.course import recording
from grader.course.catalog import Course
from grader.errors import LearnError
from grader.sandbox.pool import in_parallel
from grader.storage import write_atomically
from grader.terminal.commands import quoted
from grader.terminal.console import say
from grader.terminal.progress import with_progress

_FORMAT = 1
_MANIFEST = ".published.json"
_LOCK = ".published.lock"
_DRAFT = ".draft-learn-publish"
_REPLACED = ".replaced-learn-publish"
_SET_ASIDE = ".set-aside"


class _Published(Struct):
    """One lesson. While it is being replaced, a file has both its old and its new digest."""

    course: list[str]
    files: dict[str, list[str]]


class _Header(Struct):
    format: int


class _Manifest(_Header):
    lessons: dict[str, _Published]


def publish_course(course: Course, out: Path) -> bool:
    _survey(course, out)  # so that a refusal does not wait for verifying
    audits = list(audit_lessons(course, (), {}).values())
    if any(audit.faults for audit in audits):
        say("Nothing was published. Fix the broken lessons above first.")
        return False
    with _drafting(course, out) as draft:
        _finish_killed_run(course, out)
        lessons = [course.folder / id for id in course.ids]
        with closing(in_parallel(partial(write_edition, into=draft), lessons, [course.folder])) as written:
            list(with_progress(written, len(lessons), "Recording"))
        _install(course, draft, out)
    if any(audit.weaknesses for audit in audits):
        say("Warning: the weak lessons above let some wrong answers pass. They are published all the same.")
    say(f"Published to {out}. Students start with `learn --course {quoted(out)} run`.")
    return True


def _survey(course: Course, out: Path) -> dict[str, _Published]:
    """What was published to the folder before. Raises LearnError when this course cannot go there."""
    if out.resolve() == course.folder.resolve():
        raise LearnError(f"{out} is the course itself. Publish to another folder.")
    for name in _MANIFEST, _LOCK, _DRAFT, _REPLACED, _SET_ASIDE, *course.ids:
        if (out / name).is_symlink():
            raise LearnError(
                f"{out / name} is a link, which publishing does not follow. Move it, or publish elsewhere."
            )
    known = {id: lesson for id, lesson in _read_manifest(out).items() if _is_folder(out / id)}
    for path in sorted(out.iterdir()) if out.is_dir() else []:
        in_the_way = path.name in course.ids and path.name not in known
        if (path / "solution").exists() or (in_the_way and not (path / recording.FILE).is_file()):
            raise LearnError(f"{path} is not part of a students' edition, so it is left alone. Publish elsewhere.")
        if in_the_way and _titles(path) & _titles(course.folder / path.name):
            # From before there were manifests. Only the recording is surely as we wrote it.
            known[path.name] = _Published(_marks(course, out), {recording.FILE: [_digest(path / recording.FILE)]})
        if path.name in course.ids and not _is_from(known.get(path.name), course, out):
            raise LearnError(
                f"{path} was published from another course, or from this one in another place, so it is left alone. "
                "Publish elsewhere, or move it away first."
            )
    return known


def _marks(course: Course, out: Path) -> list[str]:
    """A course is known by where it is, or by where it is as seen from the edition, so the two can move together.

    Digests keep the author's folder names from the students.
    """
    places = [str(course.folder.resolve())]
    with suppress(ValueError):  # On Windows there is no path from one drive to another.
        places.append(os.path.relpath(places[0], out.resolve()).replace(os.sep, "/"))
    return [sha256(os.fsencode(place)).hexdigest() for place in places]


def _is_from(lesson: _Published | None, course: Course, out: Path) -> bool:
    return lesson is not None and not set(lesson.course).isdisjoint(_marks(course, out))


def _titles(lesson: Path) -> set[str]:
    """Of a lesson and its steps. Two versions of one lesson share some."""
    try:
        spec = yaml.load((lesson / "lesson.yaml").read_bytes(), yaml.BaseLoader)
        return {part["title"] for part in (spec, *spec["steps"])}
    except (OSError, yaml.YAMLError, LookupError, TypeError):
        return set()


@contextmanager
def _drafting(course: Course, out: Path) -> Iterator[Path]:
    """An empty folder to write in, and the output folder to ourselves."""
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / _LOCK).acquire(blocking=False)
    except Timeout as error:
        raise LearnError(f"Another `learn publish` is writing to {out}. Wait for it to end.") from error
    with lock:
        for path in out.glob(".draft-*"):
            if path.name == _DRAFT or _is_older_draft(path, course):
                shutil.rmtree(path)
        (out / _DRAFT).mkdir()
        try:
            yield out / _DRAFT
        finally:
            shutil.rmtree(out / _DRAFT, ignore_errors=True)


def _is_older_draft(path: Path, course: Course) -> bool:
    """Whether a killed version 0.1 left this. It gave its drafts random names, and put only whole lessons there."""
    if not _is_folder(path) or not re.fullmatch(r"\.draft-[a-z0-9_]{8}", path.name):
        return False
    return all(
        lesson.name in course.ids and (lesson / recording.FILE).is_file() and not (lesson / "solution").exists()
        for lesson in path.iterdir()
    )


def _finish_killed_run(course: Course, out: Path) -> None:
    for id in course.ids:
        old = out / _REPLACED / id
        if _is_folder(old) and (old / "lesson.yaml").exists() and not os.path.lexists(out / id):
            old.rename(out / id)  # Its successor never arrived.
    _sort_out_replaced(out, _read_manifest(out))


def _install(course: Course, draft: Path, out: Path) -> None:
    before = _survey(course, out)
    own = [id for id, lesson in before.items() if _is_from(lesson, course, out)]
    after = {id: lesson for id, lesson in before.items() if id not in own}
    meanwhile = dict(before)
    for id in course.ids:
        new = {name: [_digest(draft / id / name)] for name in _contents(draft / id)}
        old = before[id].files if id in before else {}
        after[id] = _Published(_marks(course, out), new)
        meanwhile[id] = _Published(after[id].course, {n: old.get(n, []) + new.get(n, []) for n in old | new})
    _write_manifest(meanwhile, draft, out)
    (out / _REPLACED).mkdir()
    for id in dict.fromkeys([*own, *course.ids]):
        if id in own:
            (out / id).rename(out / _REPLACED / id)
        if id in course.ids:
            (draft / id).rename(out / id)
    _sort_out_replaced(out, meanwhile)
    _write_manifest(after, draft, out)
    for path in sorted(out.iterdir()):
        if path.name not in after and (path / recording.FILE).is_file():
            say(f"{path} is not in this course, and where it came from is not recorded, so it stays.")


def _sort_out_replaced(out: Path, written: dict[str, _Published]) -> None:
    """Delete what is as we wrote it, carry what was added over to the new lesson, and set the rest aside."""
    replaced = out / _REPLACED
    if not replaced.exists():
        return
    aside = next(path for number in count(1) if not os.path.lexists(path := out / _SET_ASIDE / str(number)))
    for name in _contents(replaced):
        id, _, inner = name.partition("/")
        old, digests = replaced / name, written[id].files.get(inner, []) if id in written else []
        if digests and _digest(old) in digests:
            old.unlink()
        elif _is_folder(old) and (_is_folder(out / name) or not _is_folder(out / id)):
            old.rmdir()
        elif not digests and _is_folder(out / id) and _is_free(out, name):
            _move(old, out / name)
        else:
            _move(old, aside / name)
            say(f"{out / name} may hold someone's changes, so it is kept as {aside / name}.")
    for folder, _, _ in os.walk(replaced, topdown=False):
        os.rmdir(folder)


def _contents(folder: Path) -> list[str]:
    """The files, links and empty folders within. Links are not followed."""
    names = []
    for path in sorted(folder.iterdir()):
        inner = _contents(path) if _is_folder(path) else []
        names += [f"{path.name}/{name}" for name in inner] or [path.name]
    return names


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _is_free(out: Path, name: str) -> bool:
    """Whether nothing has that name, and the way to it passes through no file or link."""
    way = (out / folder for folder in Path(name).parents[:-1])
    return not os.path.lexists(out / name) and all(_is_folder(path) or not os.path.lexists(path) for path in way)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)


def _digest(path: Path) -> str:
    if path.is_symlink() or not path.is_file():
        return "not a file"
    digest = sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _read_manifest(out: Path) -> dict[str, _Published]:
    path = out / _MANIFEST
    if not path.exists():
        return {}
    try:
        if msgspec.json.decode(path.read_bytes(), type=_Header).format > _FORMAT:
            raise LearnError(f"{out} was published by a newer version of learn. Update learn, or publish elsewhere.")
        lessons = msgspec.json.decode(path.read_bytes(), type=_Manifest).lessons
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise LearnError(f"{path} is damaged. Delete it and publish again; no other file will be lost.") from error
    # Only a name that the folder really holds is trusted, so that none can lead out of it.
    present = {entry.name for folder in (out, out / _REPLACED) if folder.is_dir() for entry in folder.iterdir()}
    return {id: lesson for id, lesson in lessons.items() if id in present and not id.startswith(".")}


def _write_manifest(lessons: dict[str, _Published], draft: Path, out: Path) -> None:
    text = msgspec.json.format(msgspec.json.encode(_Manifest(_FORMAT, lessons), order="deterministic"))
    write_atomically(draft / _MANIFEST, text + b"\n", durable=True)  # in the draft, so that a kill leaves no litter
    os.replace(draft / _MANIFEST, out / _MANIFEST)
