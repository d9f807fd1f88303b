"""`learn trace` and `learn debug`. Each returns the exit status."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from grader.aids.replay import replay_of
from grader.aids.subject import why_nothing_runs
from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.reader import read_lesson
from grader.course.submission import Submission, from_path
from grader.judge.cache import cached_reference
from grader.judge.results import Results, judge
from grader.judge.stand_ins import with_stand_ins
from grader.sandbox.sandbox import Sandbox
from grader.student.aids import require_step
from grader.student.debugging import debug_setup, has_breakpoint, run_debugger
from grader.student.finding import find_work
from grader.student.lesson_folder import LessonFolder, started_folder
from grader.student.workspace import Workspace
from grader.terminal.console import say
from grader.terminal.trace import print_replay

Made = TypeVar("Made")


def trace(workspace: Workspace, name: str | None, path: Path | None, step: int | None) -> int:
    found = _from_results(*_work(workspace, name, path), step, replay_of)
    if found:
        print_replay(*found)
    return 0 if found else 1


def debug(workspace: Workspace, name: str | None, step: int | None) -> int:
    found = _from_results(*_work(workspace, name, None), step, debug_setup)
    if found:
        run_debugger(found[0])
    return 0 if found else 1


def debug_at_breakpoint(work: LessonFolder) -> None:
    with suppress(Unusable):
        if has_breakpoint(work.hand_in()):
            debug(work.workspace, work.lesson.id, None)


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
        say(str(problem))
        return None
    with Sandbox([lesson.folder.parent]) as sandbox, cached_reference(lesson, sandbox) as reference:
        results = with_stand_ins(judge(reference, submission.files, sandbox))
        made = make(results, step)
        if made is None:
            say(why_nothing_runs(results, step))
    return None if made is None else (made, submission)


def _work(workspace: Workspace, name: str | None, path: Path | None) -> tuple[Lesson, Callable[[], Submission]]:
    lesson_id, place = find_work(workspace, name, path)
    if place is None:
        work = started_folder(workspace, lesson_id)
        return work.lesson, work.hand_in
    lesson = read_lesson(workspace.course.folder / lesson_id)
    return lesson, partial(from_path, lesson, place)
