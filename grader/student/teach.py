"""`learn run`: the live runner on a terminal, and the whole lesson as text anywhere else."""

import sys

from grader.student.lesson_folder import LessonFolder
from grader.student.workspace import Workspace
from grader.terminal.console import console, plain, say, width
from grader.terminal.prose import prose, question_markdown
from grader.terminal.report import lesson_heading


def run(workspace: Workspace, name: str | None) -> None:
    ids = workspace.course.ids
    work = LessonFolder(workspace, workspace.lesson_id(name or workspace.current() or workspace.next_to_do() or ids[0]))
    notes = work.lay_out()
    if (
        sys.stdin
        and sys.stdin.isatty()
        and sys.stdout.isatty()
        and sys.stderr.isatty()
        and not console().is_dumb_terminal
    ):
        from grader.student.live.runner import run_live

        run_live(work, notes)
    else:
        _print_lesson(work, notes)


def _print_lesson(work: LessonFolder, notes: list[str]) -> None:
    steps = work.lesson.spec.steps
    say(lesson_heading(work.lesson, None, width()))
    for number, step in enumerate(steps, 1):
        say("", plain(f"Step {number} of {len(steps)}: {step.title}", "bold"), "")
        question = question_markdown(step.question) if step.question else ""
        task = f"**Your task.** {step.task}" if step.task else ""
        console().print(prose(f"{step.text}\n\n{task}\n\n{question}"), width=width())
    files = " and ".join(map(work.path_of, work.lesson.editable))
    say("", *notes, f"Edit {files}, then type `learn check`. On a terminal, `learn run` checks each time you save.")
