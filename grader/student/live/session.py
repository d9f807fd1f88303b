"""The open lesson and step, and the latest verdict on the student's files."""

import time

from grader.course.found import Unusable
from grader.course.picking import notebook_name
from grader.course.submission import Submission
from grader.judge.report import Report
from grader.student.lesson_folder import LessonFolder
from grader.student.live.checker import Checker, Request
from grader.student.live.page import END, Page
from grader.student.live.watch import Watch

_SLOW_CHECK = 0.25  # until then the old result stays, so that a quick check does not flicker


class Session:
    def __init__(self, checker: Checker, work: LessonFolder, notes: list[str]) -> None:
        self.checker, self.workspace = checker, work.workspace
        self.notes: list[str] = []  # shown until the next key
        self.workspace.tell = self.notes.append
        self.report: Report | None = None
        self.submission: Submission | None = None
        self.asked_at = 0.0
        self._open(work, notes)

    @property
    def file(self) -> str:
        return self.work.lesson.stored_name(self.work.lesson.file_of(self.page.number))

    def _open(self, work: LessonFolder, notes: list[str]) -> None:
        self.work, self.page = work, Page(work, work.step)
        self.notes += notes
        self.report = self.submission = None
        self.check()

    def check(self) -> None:
        lesson = self.work.lesson
        names = {*lesson.editable, *(self.submission.code() if self.submission else ())}
        notebooks = map(notebook_name, lesson.editable)
        # The watch starts before the files are read, so that a save in between is seen afterwards.
        self.watch = Watch([self.work.path / name for name in (*names, *notebooks)])
        self.page.reply, self.asked_at = None, time.monotonic()
        try:
            self.submission = self.work.hand_in()
        except Unusable as problem:
            self.submission = None
            self.checker.ask(Request(lesson, problem, self.page.number))
            return
        if names >= self.submission.code().keys():
            self.checker.ask(Request(lesson, self.submission, self.page.number))
        else:
            self.check()  # It imports files that were not being watched.

    def poll(self, seconds: float) -> bool:
        """Wait this long for a verdict, then look for a save. Returns whether there is something new to show."""
        update = self.checker.update(seconds)
        if update:
            self.report, self.asked_at = update.report, 0.0
            self.page.curves = update.curves or self.page.curves
            if update.report.passed:
                self.work.mark_done()
        if self.watch.saved():
            self.check()
        if self.report and self.asked_at and time.monotonic() > self.asked_at + _SLOW_CHECK:
            self.report = None
            return True
        return update is not None

    def turn_to(self, number: int) -> None:
        self.work.step = number
        self.page = Page(self.work, number)
        if self.submission:
            self.report = None
            self.checker.ask(Request(self.work.lesson, self.submission, number))

    def hint(self) -> None:
        self.page.hints = max(self.work.reveal_hint(self.page.number), self.page.hints + 1)
        self.page.scroll = END

    def start(self, lesson_id: str) -> None:
        work = LessonFolder(self.workspace, lesson_id)
        self._open(work, work.lay_out())

    def reset(self) -> None:
        self.work.reset()
        self._open(self.work, ["The starter is back. `learn history` has your earlier versions."])
