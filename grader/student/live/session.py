"""The open lesson and step, and the latest findings on the student's files."""

from grader.judge.report import Report
from grader.student.lesson_folder import LessonFolder
from grader.student.live.checker import Checker, Extra, Findings, Request
from grader.student.live.page import StepPage


class Session:
    def __init__(self, checker: Checker, notes: list[str]) -> None:
        self.checker, self.work = checker, checker.request.work
        self.workspace = self.work.workspace
        self.notes = notes  # shown until the next key
        self.workspace.tell = self.notes.append
        self.page = StepPage(self.work, checker.request.step)
        self.findings = Findings(self.work, self.page.number)
        self.extras: frozenset[Extra] = frozenset()
        self.is_checking = True
        self.want()

    @property
    def file(self) -> str:
        return self.work.lesson.file_of(self.page.number)

    @property
    def report(self) -> Report | None:
        return self.findings.report

    def want(self, *extras: Extra) -> None:
        """Ask for these beside the verdict, from now on."""
        self.extras = frozenset(extras)
        for_the_page: set[Extra] = {"solution"} if self.page.rungs else set()
        self.checker.ask(Request(self.work, self.page.number, self.extras | for_the_page))

    def take(self, findings: Findings) -> None:
        """While a check runs, the old findings stay, so that a quick one does not flicker."""
        if findings.work is not self.work or findings.step != self.page.number:
            return
        self.is_checking = findings.report is None
        if self.is_checking:
            return
        if self.findings.submission and findings.files != self.findings.files:
            self.page.reply = None
        self.findings = findings
        self.page.take(findings)

    def forget_the_verdict(self) -> None:
        self.findings = Findings(self.work, self.page.number, self.findings.submission)

    def turn_to(self, number: int) -> None:
        self.work.step = number
        self.page = StepPage(self.work, number)
        self.forget_the_verdict()
        self.want()

    def hint(self) -> None:
        self.page.hints = max(self.work.reveal_hint(self.page.number), self.page.hints + 1)
        self.want()

    def start(self, lesson_id: str) -> None:
        work = LessonFolder(self.workspace, lesson_id)
        self.notes += work.lay_out()
        self.work, self.findings = work, Findings(work, work.step)
        self.turn_to(work.step)

    def reset(self) -> None:
        self.work.reset()
        self.start(self.work.lesson.id)
        self.notes.append("The starter is back. `learn history` has your earlier versions.")
