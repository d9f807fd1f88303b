"""`learn trace` and `learn debug`. Each returns the exit status."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from checks.text import visible
from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.reader import read_lesson
from grader.course.submission import Submission, from_path
from grader.diagnose.replay import replay_of
from grader.diagnose.subject import why_nothing_runs
from grader.errors import LearnError
from grader.judge.cache import cached_reference
from grader.judge.results import Results, judge
from grader.sandbox.sandbox import Sandbox
from grader.student.aids import require_step
from grader.student.debugging import debug_job, run_debugger
from grader.student.lesson_folder import started_folder
from grader.student.workspace import Workspace, not_started
from grader.terminal.trace import print_replay

Made = TypeVar("Made")


def trace(workspace: Workspace, name: str | None, path: Path | None, step: int | None) -> int:
    found = _from_results(*_work(workspace, name, path), step, replay_of)
    if found:
        print_replay(*found)
    return 0 if found else 1


def debug(workspace: Workspace, name: str | None, step: int | None) -> int:
    found = _from_results(*_work(workspace, name, None), step, debug_job)
    if found:
        run_debugger(found[0])
    return 0 if found else 1


def _from_results(
    lesson: Lesson,
    hand_in: Callable[[], Submission],
    step: int | None,
    make: Callable[[Results, int | None], Made | None],
) -> tuple[Made, Submission] | None:
    """None once it has said why nothing can run."""
    require_step(lesson, step or 1)
    try:
        submission = hand_in()
    except Unusable as problem:
        click.echo(visible(str(problem)))
        return None
    with Sandbox([lesson.folder.parent]) as sandbox, cached_reference(lesson, sandbox) as reference:
        results = judge(reference, submission.files, sandbox)
        made = make(results, step)
        if made is None:
            click.echo(why_nothing_runs(results, step))
    return None if made is None else (made, submission)


def _work(workspace: Workspace, name: str | None, path: Path | None) -> tuple[Lesson, Callable[[], Submission]]:
    """As `learn check` finds it."""
    course = workspace.course
    if path is None and name is not None and course.find(name) is None and Path(name).exists():
        path = Path(name)
        name = next(filter(course.find, reversed(path.resolve().parts[-2:])), None)
    lesson_id = workspace.lesson_id(name)
    if path is None and (workspace.state.is_dir() or workspace.folder(lesson_id).is_dir()):
        work = started_folder(workspace, lesson_id)
        return work.lesson, work.hand_in
    if path and not path.exists():
        raise LearnError(f"There is no file or folder at {path}.")
    lesson = read_lesson(course.folder / lesson_id)
    if path is None and not (workspace.here / lesson.stored_name(lesson.editable[0])).exists():
        raise not_started(lesson_id)
    return lesson, lambda: from_path(lesson, path or workspace.here)
