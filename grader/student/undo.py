"""`learn reset` and `learn history`."""

import time
from contextlib import suppress

from rich.text import Text

from checks.observation import Files
from grader.course.notebook import code_cells
from grader.course.picking import notebook_name
from grader.errors import LearnError
from grader.student.confirm import confirm
from grader.student.lesson_folder import started_folder
from grader.student.workspace import Workspace
from grader.terminal.console import MARKS, plain, say, width

_LISTED = 15


def reset(workspace: Workspace, name: str | None, yes: bool) -> None:
    work = started_folder(workspace, name)
    if yes or confirm(f"Put the starter of {work.lesson.id} back? Your version is kept in the history."):
        work.reset()
        say(f"{work.lesson.id} is back at its start. `learn history` has your earlier versions.")
        for name in map(notebook_name, work.lesson.editable):
            if name not in work.starter and (work.path / name).exists():
                say(f"Your {name} is untouched, and is what gets checked. To start afresh, move it away.")


def history(workspace: Workspace, name: str | None, restore: int | None, show: int | None, everything: bool) -> None:
    work = started_folder(workspace, name)
    versions = work.history.versions()
    for number in restore, show:
        if number is not None and not 1 <= number <= len(versions):
            raise LearnError(f"There is no version {number}. `learn history` lists the {len(versions)} that there are.")
    if show:
        from grader.terminal.code import print_source

        for file, content in _as_code(versions[show - 1].files()).items():
            print_source(file, content)
    elif restore:
        work.replace(versions[restore - 1].files(), "before-restore")
        say(f"Version {restore} of {work.lesson.id} is back. What it replaced is in the history.")
    elif not versions:
        say("There are no versions yet. Each check keeps one.")
    else:
        first = 0 if everything else max(len(versions) - _LISTED, 0)
        lines = [plain(f"{first} older versions are not shown. Add --all to see them.", "dim")] if first else []
        before = _as_code(versions[first - 1].files() if first else work.starter)
        for number, version in enumerate(versions[first:], first + 1):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(version.nanoseconds / 1e9))
            files, (mark, colour) = _as_code(version.files()), MARKS["passed"]
            label = plain(f"{mark} passed", colour) if version.passed else plain(version.reason.replace("-", " "))
            label.align("left", 14)
            lines.append(Text.assemble(f"{number:>4}  {when}  ", label, plain(f"  {_new_line(files, before)}")))
            lines[-1].truncate(width(), overflow="crop")
            before = files
        say(*lines, f"Look at one with `learn history {work.lesson.id} --show N`. Bring it back with `--restore N`.")


def _as_code(files: Files) -> Files:
    """With each notebook as its code cells. One that is damaged stays as it is."""
    shown = dict(files)
    for name in files:
        if name.endswith(".ipynb"):
            with suppress(ValueError):
                cells = (f"# Cell {number}\n{code.rstrip()}\n" for number, code in code_cells(files[name]).items())
                shown[name] = "\n".join(cells).encode(errors="replace")
    return shown


def _new_line(files: Files, before: Files) -> str:
    """The first line that the version before did not have, by which to recognise this one."""
    for name, content in files.items():
        old = set(before.get(name, b"").splitlines())
        lines = (line for line in content.splitlines() if line.strip() and not line.startswith(b"# Cell "))
        if line := next((line for line in lines if line not in old), None):
            return line.strip()[:200].decode(errors="replace")
    return ""
