"""`learn reset` and `learn history`."""

import time

from checks.observation import Files
from grader.errors import LearnError
from grader.student.confirm import confirm
from grader.student.lesson_folder import started_folder
from grader.student.workspace import Workspace
from grader.terminal.console import plain, say, width

_LISTED = 15


def reset(workspace: Workspace, name: str | None, yes: bool) -> None:
    work = started_folder(workspace, name)
    if yes or confirm(f"Put the starter back in {workspace.shown(work.path)}? Your version is kept in the history."):
        work.reset()
        say(f"{work.lesson.id} is back at its start. `learn history` has your earlier versions.")


def history(workspace: Workspace, name: str | None, restore: int | None, show: int | None, everything: bool) -> None:
    work = started_folder(workspace, name)
    versions = work.history.versions()
    for number in restore, show:
        if number is not None and not 1 <= number <= len(versions):
            raise LearnError(f"There is no version {number}. `learn history` lists the {len(versions)} that there are.")
    if show:
        from grader.terminal.code import print_source

        for file, content in versions[show - 1].files().items():
            print_source(file, content)
    elif restore:
        work.replace(versions[restore - 1].files(), "before-restore")
        say(f"Version {restore} is back in {workspace.shown(work.path)}. What it replaced is in the history.")
    elif not versions:
        say("There are no versions yet. Each check keeps one.")
    else:
        first = 0 if everything else max(len(versions) - _LISTED, 0)
        lines = [plain(f"{first} older versions are not shown. Add --all to see them.", "dim")] if first else []
        before = versions[first - 1].files() if first else work.starter
        for number, version in enumerate(versions[first:], first + 1):
            when, files = time.strftime("%Y-%m-%d %H:%M", time.localtime(version.nanoseconds / 1e9)), version.files()
            lines.append(
                plain(f"{number:>4}  {when}  {version.reason.replace('-', ' '):<14}  {_new_line(files, before)}")
            )
            lines[-1].truncate(width(), overflow="crop")
            before = files
        say(*lines, f"Look at one with `learn history {work.lesson.id} --show N`. Bring it back with `--restore N`.")


def _new_line(files: Files, before: Files) -> str:
    """The first line that the version before did not have, by which to recognise this one."""
    for name, content in files.items():
        old = set(before.get(name, b"").splitlines())
        if line := next((line for line in content.splitlines() if line.strip() and line not in old), None):
            return line.strip()[:200].decode(errors="replace")
    return ""
