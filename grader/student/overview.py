"""`learn` and `learn list`."""

import json
import os
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import click

from grader.course.document import read_title
from grader.errors import LearnError, LessonError
from grader.student.bookmarks import holds_a_workspace, peek_at_bookmark
from grader.student.workspace import Workspace
from grader.terminal.commands import quoted
from grader.terminal.console import say
from grader.terminal.listing import ListedLesson, lesson_lines


def _listed(workspace: Workspace, lesson_id: str) -> ListedLesson:
    try:
        title = read_title(workspace.course.folder / lesson_id / "lesson.yaml")
    except LessonError:
        title = f"(cannot be read: `learn verify {lesson_id}` says why)"
    return ListedLesson(lesson_id, " ".join(title.split()), workspace.is_done(lesson_id))


def listed_lessons(workspace: Workspace) -> list[ListedLesson]:
    return [_listed(workspace, lesson_id) for lesson_id in workspace.course.ids]


def list_lessons(workspace: Workspace, as_json: bool) -> None:
    _review_ticks(workspace)
    if as_json:
        click.echo(json.dumps([lesson._asdict() for lesson in listed_lessons(workspace)], indent=1))
    else:
        say(*lesson_lines(listed_lessons(workspace), workspace.current()), *_whereabouts(workspace))


def where_am_i(workspace: Workspace) -> None:
    _review_ticks(workspace)
    ids, to_do = workspace.course.ids, workspace.next_to_do()
    learn = workspace.command()
    lines = [f"{sum(map(workspace.is_done, ids))} of {len(ids)} lessons done.", *_whereabouts(workspace)]
    if to_do is None:
        lines.append("You have finished the course.")
    elif to_do == workspace.current():
        step = workspace.count(f"lessons/{to_do}/step") or 1
        lines.append(f"You are on step {step} of {to_do}: {_listed(workspace, to_do).title}.")
        lines.append(f"Type `{learn} run` to go on, or `{learn} check` to grade your work.")
    else:
        lines.append(f"Type `{learn} run {to_do}` to start: {_listed(workspace, to_do).title}.")
    say(*lines, f"`{learn} list` shows all lessons, and `learn --help` all commands.")


def _review_ticks(workspace: Workspace) -> None:
    """Nobody opens a finished lesson again, so an update is noticed here. Only one whose files changed is read."""
    for lesson_id in filter(workspace.is_done, workspace.course.ids):
        with suppress(LearnError, OSError):
            fact, stamp = f"lessons/{lesson_id}/reviewed", _stamp(workspace.course.folder / lesson_id)
            if workspace.recall(fact) != stamp:
                from grader.student.lesson_folder import LessonFolder

                for note in LessonFolder(workspace, lesson_id).review_tick():
                    workspace.tell(note)
                workspace.remember(fact, stamp)


def _stamp(folder: Path) -> int:
    files = sorted(os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return crc32(repr([(status.st_mtime_ns, status.st_size) for status in map(os.stat, files)]).encode())


def _whereabouts(workspace: Workspace) -> list[str]:
    """Outside a workspace, no progress is to be seen, which must not look as if it were lost."""
    if workspace.exists:
        return [] if workspace.here.is_relative_to(workspace.root) else [f"Your workspace is {workspace.root}."]
    last = peek_at_bookmark("last")
    if last is None or workspace.chosen_course or not holds_a_workspace(last.folder):
        return []
    command = f"`learn init {quoted(last.folder)}`"
    return [f"This folder is not a workspace. Your last one is {last.folder}: {command} makes it yours in any folder."]
