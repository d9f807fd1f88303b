"""`learn hint` and `learn solution`."""

import re
import textwrap
from contextlib import suppress

import click

from checks.text import visible
from grader.course.found import Unusable
from grader.course.submission import from_path
from grader.errors import LearnError
from grader.student.confirm import confirm
from grader.student.lesson_folder import LessonFolder
from grader.student.workspace import Workspace
from grader.terminal.maths import with_unicode_math


def hint(workspace: Workspace, name: str | None, step: int | None) -> None:
    work = LessonFolder(workspace, workspace.lesson_id(name))
    steps = work.lesson.spec.steps
    if step is None:
        # A step that is only for reading needs no hint, so look ahead.
        step = next((n for n in range(work.step, len(steps) + 1) if steps[n - 1].hints), work.step)
    if step > len(steps):
        raise LearnError(f"{work.lesson.id} has {len(steps)} steps.")
    hints = steps[step - 1].hints
    if not hints:
        click.echo(f"Step {step} has no hints.")
        return
    workspace.open(work.lesson.id)
    shown = work.reveal_hint(step)
    text = with_unicode_math(re.sub(r"(?m)^```.*\n?", "", hints[shown - 1]).strip(), escape=False)
    # Plain sentences need no layout, and loading rich would add a quarter to this command.
    click.echo(visible(f"Hint {shown} of {len(hints)} for step {step}: {steps[step - 1].title}"))
    for line in visible(text.expandtabs(4), len(text) * 4).splitlines():
        click.echo(textwrap.fill(line, 78, initial_indent="  ", subsequent_indent="  ", break_long_words=False))
    click.echo("`learn hint` gives the next one." if shown < len(hints) else "That is the last hint for this step.")


def solution(workspace: Workspace, name: str | None, yes: bool) -> None:
    from grader.terminal.code import print_side_by_side

    work = LessonFolder(workspace, workspace.lesson_id(name))
    lesson = work.lesson
    if not lesson.solution:
        raise LearnError("This edition of the course has no solutions. Try `learn hint`, or ask your instructor.")
    if yes or workspace.is_done(lesson.id) or confirm(f"You have not passed {lesson.id} yet. Show the answer anyway?"):
        own = work.read(list(lesson.editable))
        with suppress(Unusable):
            own = from_path(lesson, work.path, exact=True).files if lesson.notebooks else own
        for file, model in lesson.solution.items():
            print_side_by_side(file, own.get(file, lesson.starter[file]), model)
