"""The runner's loop: take verdicts, saves and keys, and draw when anything has changed."""

from grader.student.lesson_folder import LessonFolder
from grader.student.live.checker import Checker
from grader.student.live.controls import Controls
from grader.student.live.session import Session
from grader.student.live.view import screen
from grader.terminal.console import console, say
from grader.terminal.live import Terminal

_LOOK_EVERY = 0.015


def run_live(work: LessonFolder, notes: list[str]) -> None:
    with Checker(work.lesson) as checker, Terminal() as terminal:
        session = Session(checker, work, notes)
        controls = Controls(session, terminal)
        size = 0, 0
        while controls.running:
            has_news = session.poll(_LOOK_EVERY)
            keys = terminal.pressed()
            for key in keys:
                controls.press(key)
            size, was = terminal.size(), size
            if has_news or keys or size != was:
                console().size = size
                terminal.draw(screen(controls, *size), afresh=size != was)
    say(f"Your work is in {work.workspace.shown(session.work.path)}. `learn run` picks up where you left off.")
