"""Starting the live runner."""

import sys

from grader.student.lesson_folder import LessonFolder
from grader.student.live.checker import Checker, Request
from grader.terminal.console import say


def run_live(work: LessonFolder, notes: list[str]) -> None:
    sys.setswitchinterval(0.0005)  # The screen must not wait for a diagnosis, nor a check for the screen.
    with Checker(Request(work, work.step)) as checker:
        from grader.student.live.app import Runner  # Textual loads while the first check runs.

        runner = Runner(checker, notes)
        if fault := runner.run():
            raise fault
    work = runner.session.work
    say(f"Your work is in {work.workspace.shown(work.path)}. `learn run` picks up where you left off.")
