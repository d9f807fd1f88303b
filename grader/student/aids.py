"""`learn hint` and `learn solution`."""

import re
import textwrap
from contextlib import suppress

import click

from checks.text import counted, visible
from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.submission import from_path
from grader.errors import LearnError
from grader.student.confirm import confirm
from grader.student.lesson_folder import LessonFolder
from grader.student.workspace import Workspace
from grader.terminal.commands import typable
from grader.terminal.maths import with_unicode_math


def require_step(lesson: Lesson, step: int) -> None:
    if step > len(lesson.spec.steps):
        raise LearnError(f"{lesson.id} has {counted(len(lesson.spec.steps), 'step')}.")


def hint(workspace: Workspace, name: str | None, step: int | None) -> None:
    """The next rung of the ladder: the hints, then the step's solution with blanks, and then that solution."""
    work = LessonFolder(workspace, workspace.lesson_id(name))
    steps = work.lesson.spec.steps
    if step is None:
        # A step that is only for reading needs no hint, so look ahead.
        step = next((n for n in range(work.step, len(steps) + 1) if work.rungs(n)), work.step)
    require_step(work.lesson, step)
    hints, rungs = steps[step - 1].hints, work.rungs(step)
    if not rungs:
        click.echo(f"Step {step} has no hints.")
        return
    workspace.open(work.lesson.id)
    shown = work.reveal_hint(step)
    if shown > len(hints):
        if _print_step(work.lesson, step, has_blanks=shown < rungs) and shown < rungs:
            click.echo(typable("`learn hint` fills in the blanks."))
        return
    text = with_unicode_math(re.sub(r"(?m)^```.*\n?", "", hints[shown - 1]).strip(), escape=False)
    # Plain sentences need no layout, and loading rich would add a quarter to this command.
    click.echo(visible(f"Hint {shown} of {len(hints)} for step {step}: {steps[step - 1].title}"))
    for line in typable(visible(text.expandtabs(4), len(text) * 4)).splitlines():
        click.echo(textwrap.fill(line, 78, initial_indent="  ", subsequent_indent="  ", break_long_words=False))
    if shown < len(hints):
        click.echo(typable("`learn hint` gives the next one."))
    elif shown < rungs:
        click.echo(typable("That is the last hint. `learn hint` now gives this step's solution with blanks."))
    else:
        click.echo("That is the last hint for this step.")


def solution(workspace: Workspace, name: str | None, yes: bool, step: int | None, everything: bool) -> None:
    work = LessonFolder(workspace, workspace.lesson_id(name))
    lesson, is_done = work.lesson, workspace.is_done(work.lesson.id)
    if not lesson.solution:
        raise LearnError("This edition of the course has no solutions. Try `learn hint`, or ask your instructor.")
    if step is None and not everything and not is_done:
        step = next((number for number in lesson.step_of if number >= work.step), lesson.step_of[-1])
    require_step(lesson, step or 1)
    answer = f"the answer to step {step}" if step else "the whole answer"
    if not (yes or is_done or confirm(f"You have not passed {lesson.id} yet. Show {answer} anyway?")):
        return
    if step:
        _print_step(lesson, step, has_blanks=False)
        click.echo(typable("`learn solution --all` shows every step."))
    else:
        _print_beside_own(work)


def _print_step(lesson: Lesson, step: int, *, has_blanks: bool) -> bool:
    """Returns whether the step has any code."""
    from grader.aids.step_solution import blanked, step_solution
    from grader.judge.cache import cached_reference
    from grader.sandbox.sandbox import Sandbox
    from grader.terminal.code import print_excerpt

    with Sandbox([lesson.folder.parent]) as sandbox, cached_reference(lesson, sandbox) as reference:
        source = (blanked if has_blanks else step_solution)(reference, step, sandbox)
    if source:
        title = lesson.spec.steps[step - 1].title
        print_excerpt(f"The solution to step {step}{', with blanks' if has_blanks else ''}: {title}", source)
    else:
        click.echo(f"Step {step} has no code to write.")
    return bool(source)


def _print_beside_own(work: LessonFolder) -> None:
    from grader.terminal.code import print_side_by_side

    lesson = work.lesson
    own = work.read(list(lesson.editable))
    with suppress(Unusable):
        own = from_path(lesson, work.path, exact=True).files if lesson.notebooks else own
    for file, model in lesson.solution.items():
        print_side_by_side(file, own.get(file, lesson.starter[file]), model)
