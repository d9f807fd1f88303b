"""`learn check`."""

import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread

import click

from checks.kinds.open_ended import OpenEnded
from checks.text import counted, visible
from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.reader import read_lesson
from grader.course.submission import Submission, from_path
from grader.grading import grade, nothing_to_grade
from grader.judge.report import Report, tidy
from grader.sandbox.sandbox import Sandbox
from grader.student.finding import find_work
from grader.student.workspace import Workspace
from grader.terminal.commands import typable
from grader.terminal.passed import print_pass


def check(workspace: Workspace, name: str | None, path: Path | None, as_json: bool) -> int:
    """Returns the exit status."""
    lesson_id, place = find_work(workspace, name, path)
    with Sandbox([workspace.course.folder]) as sandbox:  # It builds its walls while the lesson is read.
        if place is None:
            return _check_in_workspace(workspace, lesson_id, sandbox, as_json)
        lesson = read_lesson(workspace.course.folder / lesson_id)
        return _grade(lesson, partial(from_path, lesson, place), sandbox, as_json)


def _check_in_workspace(workspace: Workspace, lesson_id: str, sandbox: Sandbox, as_json: bool) -> int:
    from grader.student.lesson_folder import started_folder

    work = started_folder(workspace, lesson_id)
    workspace.open(lesson_id)
    notes = work.take_update()
    name = work.lesson.stored_name(work.lesson.editable[0])
    if not workspace.here.is_relative_to(workspace.root) and (workspace.here / name).exists():
        notes.append(f"This grades {work.path / name}. For the {name} here, type `learn check {lesson_id} .`")
    _print_notes(notes)

    def note_progress(report: Report) -> str:
        if report.feedback:
            if work.explain_move():
                return ""
            work.step = report.feedback.step
            return f"Edit {work.path_of(report.feedback.file)}, then `learn check`. Stuck? `learn hint`."
        work.mark_done()
        following = workspace.next_to_do()
        return f"Next: `learn run {following}`." if following else "You have finished the course."

    status = _grade(work.lesson, work.hand_in, sandbox, as_json, note_progress)
    if status == 1:
        _print_notes(work.review_tick())
    is_at_a_terminal = not as_json and sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    if is_at_a_terminal and any(b"breakpoint" in code for code in work.read(work.edited_names()).values()):
        from grader.student import following

        following.debug_at_breakpoint(work)
    return status


def _left_to_a_person(lesson: Lesson) -> list[str]:
    return [
        f"A person marks this, for {counted(tidy(c.points), 'point')}: {c.manual}" for _, c in lesson.manual_checks()
    ]


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        click.echo(typable(visible(note, 4000)), err=True)


def _load_meanwhile(module: str) -> None:
    """It loads while this thread waits for a worker, and must yield as soon as the worker answers."""
    sys.setswitchinterval(0.0002)
    Thread(target=import_module, args=(module,), daemon=True).start()


def _grade(
    lesson: Lesson,
    hand_in: Callable[[], Submission],
    sandbox: Sandbox,
    as_json: bool,
    advise: Callable[[Report], str] = lambda _: "",
) -> int:
    load_the_printer = None if as_json else partial(_load_meanwhile, "grader.terminal.report")
    if any(isinstance(check, OpenEnded) and check.names_numpy() for check in lesson.checks):
        _load_meanwhile("numpy")
    try:
        report = grade(lesson, hand_in(), sandbox=sandbox, on_failure=load_the_printer)
    except Unusable as problem:
        report = nothing_to_grade(lesson, str(problem))
    sandbox.dismiss()
    advice = advise(report)
    if as_json:
        import json

        click.echo(json.dumps(report.as_json(), indent=1))
    elif report.feedback is None:
        print_pass(lesson, report, advice)
    else:
        from grader.terminal.report import print_failure

        print_failure(lesson, report, report.feedback, advice)
    for note in () if as_json else (*report.notes, *_left_to_a_person(lesson)):
        click.echo(typable(visible(f"  {note}")))
    if report.feedback and report.feedback.obstacle == "lesson":
        return 2
    return 0 if report.passed else 1
