"""The student's folder, and the state kept in its `.learn/`.

Each fact is a small file of its own, written atomically. Two commands at once therefore need no lock, and a
damaged file costs one fact.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import click

from checks.text import visible
from grader.course.catalog import BUILT_IN, Course
from grader.errors import LearnError
from grader.storage import write_atomically
from grader.student.bookmarks import Bookmark, holds_a_workspace, peek_at_bookmark, write_bookmark
from grader.terminal.commands import quoted, typable

FORMAT = 1


class Workspace:
    def __init__(self, here: Path, course: Path | None = None, *, root: Path | None = None) -> None:
        self.here = here
        self.root = root or next(filter(holds_a_workspace, (here, *here.parents)), here)
        self.state = self.root / ".learn"
        self.exists = os.path.isdir(self.state)
        self.chosen_course = course
        self.has_warned = False
        self.tell: Callable[[str], None] = lambda text: click.echo(f"learn: {typable(visible(text, 4000))}", err=True)

    @cached_property
    def settings(self) -> dict[str, object]:
        settings = self.recall("workspace")
        if not isinstance(settings, dict) or not isinstance(settings.get("format"), int):
            if (self.state / "workspace.json").exists():
                self.warn(f"{self.state / 'workspace.json'} is damaged. If you use --course, give it once more.")
            return {}
        if settings["format"] > FORMAT:
            raise LearnError(f"{self.state} was written by a newer version of learn. Update learn to open it.")
        return settings

    @cached_property
    def course(self) -> Course:
        if self.chosen_course:
            return Course(self.chosen_course)
        folder = self._own_course()
        if not folder.is_dir():
            raise LearnError(
                f"The course is no longer at {folder}. Your work is safe. Say where the course is now with "
                f"`learn --course DIR init {quoted(self.root)}`."
            )
        return Course(folder)

    def _own_course(self) -> Path:
        remembered = self.settings.get("course")
        if not isinstance(remembered, str):
            return BUILT_IN
        folder = self.root / remembered
        if not folder.is_dir() and isinstance(way := self.recall("way-to-course"), str) and (self.root / way).is_dir():
            return (self.root / way).resolve()  # The two have moved together.
        return folder

    def is_given_another_course(self) -> bool:
        return self.chosen_course is not None and self.chosen_course.resolve() != self._own_course().resolve()

    def command(self) -> str:
        """How the next command must begin, to be about the same course as this one."""
        course = self.chosen_course
        return f"learn --course {quoted(course.resolve())}" if course and self.is_given_another_course() else "learn"

    def open(self, lesson_id: str) -> None:
        """Make this a workspace if it is not one, and remember its course and lesson."""
        for note in self.begin():
            self.tell(note)
        self.remember("last", lesson_id)

    def begin(self) -> list[str]:
        """Make this a workspace if it is not one, and return what the student should know of that."""
        notes = [] if self.exists else [self._announcement()]
        self.save_settings()
        if self.exists:
            with suppress(OSError):
                self._update_bookmarks()
        return notes

    def _announcement(self) -> str:
        text = f"This starts a new workspace in {self.root}."
        other = peek_at_bookmark("last") or peek_at_bookmark("home")
        if other is None or other.folder == self.root:
            return text
        if not holds_a_workspace(other.folder):
            return f"{text} Your last one is no longer at {other.folder}. If you moved it, type `learn init` there."
        return f"{text} Your last one is {other.folder}. To go on with that one, work in its folder."

    def save_settings(self) -> None:
        course = self.settings.get("course")
        if self.chosen_course or course:
            # Relative when it is inside the workspace, so that the two can move together.
            folder = Path(os.path.abspath(self.course.folder))
            course = (folder.relative_to(self.root) if folder.is_relative_to(self.root) else folder).as_posix()
            with suppress(ValueError):  # There is no way from one drive to another.
                self.remember("way-to-course", Path(os.path.relpath(folder, self.root)).as_posix())
        self.remember("workspace", {"format": FORMAT, "course": course})
        self.exists = self.exists or os.path.isdir(self.state)

    def bookmark(self) -> Bookmark:
        identity = self.recall("identity")
        if not isinstance(identity, str):
            self.remember("identity", identity := os.urandom(8).hex())
        return Bookmark(self.root, identity)

    def _update_bookmarks(self) -> None:
        own = self.bookmark()
        if peek_at_bookmark("last") != own:
            write_bookmark("last", own)
            home = peek_at_bookmark("home")
            if home and home.identity == own.identity and not holds_a_workspace(home.folder):
                write_bookmark("home", own)

    def folder(self, lesson_id: str) -> Path:
        folder = self.root / lesson_id
        # An author who tries a lesson from inside the course must not scatter files in the lesson itself.
        return self.root / "work" / lesson_id if (folder / "lesson.yaml").exists() else folder

    def shown(self, path: Path) -> str:
        """The path as the student would type it from here."""
        return os.path.relpath(path, self.here) if self.here.is_relative_to(self.root) else str(path)

    def current(self) -> str | None:
        """The lesson whose folder we are in, else the one opened last."""
        inside = self.here.relative_to(self.root).parts[:2] if self.here.is_relative_to(self.root) else ()
        if not self.state.is_dir():
            inside = (self.here.name,)
        return next((str(name) for name in (*inside, self.recall("last")) if name in self.course.ids), None)

    def lesson_id(self, name: str | None) -> str:
        if name is not None:
            return self.course.resolve(name)
        if found := self.current() or (self.course.ids[0] if len(self.course.ids) == 1 else None):
            return found
        first = self.next_to_do() or self.course.ids[0]
        raise LearnError(f"No lesson is open here. Start one with `{self.command()} run {first}`.")

    def next_to_do(self) -> str | None:
        """The first unfinished lesson, counting on from the current one."""
        ids, current = self.course.ids, self.current()
        start = ids.index(current) if current else 0
        return next((lesson_id for lesson_id in ids[start:] + ids[:start] if not self.is_done(lesson_id)), None)

    def is_done(self, lesson_id: str) -> bool:
        return self.recall(f"lessons/{lesson_id}/done") is True

    def count(self, fact: str) -> int:
        number = self.recall(fact)
        return max(number, 0) if isinstance(number, int) else 0

    def recall(self, fact: str) -> object:
        with suppress(OSError, ValueError, RecursionError):
            return json.loads((self.state / f"{fact}.json").read_bytes())
        return None

    def remember(self, fact: str, value: object) -> None:
        """Progress that cannot be saved is no reason to withhold a verdict."""
        if self.recall(fact) != value and not self.has_gone():
            try:
                write_atomically(self.state / f"{fact}.json", json.dumps(value).encode())
            except OSError as error:
                self.warn(f"Your progress cannot be saved in {self.state}: {error.strerror}.")

    def has_gone(self) -> bool:
        """Moved while a command runs. Writing now would leave an empty workspace in its place."""
        return self.exists and not os.path.isdir(self.state)

    def warn(self, text: str) -> None:
        if not self.has_warned:
            self.tell(visible(text, 4000))
        self.has_warned = True


def not_started(lesson_id: str) -> LearnError:
    return LearnError(f"{lesson_id} has not been started here. Start it with `learn run {lesson_id}`.")
