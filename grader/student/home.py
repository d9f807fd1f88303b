"""`learn init`, and the way to the user's own workspace from any folder."""

from contextlib import suppress
from pathlib import Path

import click

from checks.text import visible
from grader.errors import LearnError
from grader.student.bookmarks import Bookmark, holds_a_workspace, peek_at_bookmark, read_bookmark, write_bookmark
from grader.student.moved import subfolders
from grader.student.workspace import Workspace
from grader.terminal.commands import quoted, typable


def init(here: Path, folder: Path, course: Path | None) -> None:
    workspace = Workspace(here, course, root=folder.resolve())
    root, lessons, before = workspace.root, workspace.course.ids, peek_at_bookmark("home")
    around = Workspace(root)
    if around.root == root.parent and (around.state / "lessons" / root.name).is_dir():
        raise LearnError(f"{root} is a lesson's folder. For its workspace, type `learn init {quoted(around.root)}`.")
    has_work = workspace.state.is_dir()
    workspace.state.mkdir(parents=True, exist_ok=True)
    workspace.save_settings()
    write_bookmark("home", workspace.bookmark())
    lines = [f"Your workspace is {root}, and learn now finds it from any folder."]
    if has_work:
        lines.append(f"Your work there is kept: {sum(map(workspace.is_done, lessons))} of {len(lessons)} lessons done.")
    if before and before.folder != root and holds_a_workspace(before.folder):
        lines.append(f"The one before, {before.folder}, is untouched, and is still used when you are in it.")
    nearest = Workspace(here)
    if nearest.exists and nearest.root != root:
        lines.append(f"You are in another workspace, {nearest.root}. Leave it first.")
    if to_do := workspace.next_to_do():
        lines.append(f"Type `learn run {to_do}` to {'go on' if has_work else 'start'}.")
    click.echo(typable(visible("\n".join(lines), 4000)))


def students_workspace(here: Path, course: Path | None, *, is_needed: bool = True) -> Workspace:
    """The nearest, else the user's home, else the current folder. A lost home stops a command that needs one."""
    nearest = Workspace(here, course)
    if nearest.exists:
        return nearest
    try:
        bookmark = read_bookmark("home")
        home = bookmark and _locate(bookmark, here, course)
    except LearnError as problem:
        if is_needed and course is None:
            raise
        nearest.warn(str(problem))
        return nearest
    return home if home and not home.is_given_another_course() else nearest


def _locate(bookmark: Bookmark, here: Path, course: Path | None) -> Workspace:
    old = bookmark.folder
    if holds_a_workspace(old):
        return Workspace(here, course, root=old)
    places = {*subfolders(old.parent), *subfolders(here)}
    nearby = (Workspace(here, course, root=folder) for folder in places | {place / old.name for place in places})
    found = [workspace for workspace in nearby if workspace.recall("identity") == bookmark.identity]
    if len(found) != 1:
        raise LearnError(
            f"Your workspace is no longer at {old}. If you moved it, go there and type `learn init`, which keeps "
            "your work. To start afresh, type that in a new folder."
        )
    (home,) = found
    with suppress(OSError):
        write_bookmark("home", home.bookmark())
    home.tell(f"Your workspace has moved from {old} to {home.root}.")
    return home
