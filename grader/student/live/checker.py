"""Checking in the background, so that the screen stays alive and a save can interrupt."""

import threading
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from checks.observation import Files
from grader.aids.drawing import Drawing, draw
from grader.aids.printing import printed_by
from grader.aids.replay import Replay, replay_of
from grader.aids.step_solution import blanked, step_solution
from grader.course.found import Unusable
from grader.course.submission import Submission
from grader.grading import nothing_to_grade, report_on
from grader.judge.attempt import Attempt
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.report import Report
from grader.judge.results import Results, attempts_of
from grader.judge.stand_ins import with_stand_ins
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.worker import Cancelled
from grader.student.debugging import DebugSetup, debug_setup
from grader.student.lesson_folder import LessonFolder
from grader.student.live.watch import Watch, watched_files

Extra = Literal["output", "trace", "debug", "solution"]

_LOOK_EVERY = 0.015


class Request(Struct, frozen=True):
    work: LessonFolder
    step: int
    extras: frozenset[Extra] = frozenset()  # what is wanted beside the verdict


class Findings(Struct, frozen=True):
    """What is known so far of one version of the work, at one step. Without a report, checking has just begun."""

    work: LessonFolder
    step: int
    submission: Submission | None = None
    report: Report | None = None
    done: frozenset[str] = frozenset()  # the stages that have run
    drawing: Drawing | None = None
    printed: list[tuple[str, str]] = []
    replay: Replay | None = None
    debug: DebugSetup | None = None
    solutions: tuple[str, ...] = ()  # with blanks, and whole

    @property
    def files(self) -> Files:
        return self.submission.files if self.submission else {}


class Checker:
    """Only the latest request and the latest save matter. Each gets its verdict first, and then anything slower."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.tell: Callable[[Findings | BaseException], object] = lambda _: None
        self.woken, self.cancel, self.ended = threading.Event(), threading.Event(), threading.Event()
        self.fault: BaseException | None = None
        self.is_stale = True
        self.watch = Watch([])
        self.reference: Reference | None = None
        self.results: Results | None = None
        self.findings = Findings(request.work, request.step)
        self.threads = [threading.Thread(target=self._serve), threading.Thread(target=self._watch)]

    def __enter__(self) -> "Checker":
        self.woken.set()
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ended.set()
        self.check_again()
        for thread in self.threads:
            thread.join()

    def ask(self, request: Request) -> None:
        before, self.request = self.request, request
        if request.work is not before.work:
            self.check_again()
        self.woken.set()

    def check_again(self) -> None:
        self.is_stale = True
        self.cancel.set()
        self.woken.set()

    def _watch(self) -> None:
        while not self.ended.wait(_LOOK_EVERY):
            if self.watch.saved():
                self.check_again()

    def _serve(self) -> None:
        try:
            with Sandbox([self.request.work.lesson.folder.parent], cancel=self.cancel) as sandbox:
                while self.woken.wait():
                    self.woken.clear()
                    self.cancel.clear()
                    if self.ended.is_set():
                        return
                    self._answer(self.request, sandbox)
        except BaseException as error:
            self.fault = error
            self.tell(error)

    def _answer(self, request: Request, sandbox: Sandbox) -> None:
        try:
            for self.findings in self._stages(request, sandbox):  # noqa: B020
                self.tell(self.findings)
                if self.woken.is_set() and self.findings.report and "verdict" in self.findings.done:
                    return
        except Cancelled:
            self.woken.set()  # What was cut short is taken up again, unless a newer save replaces it.
        finally:
            sandbox.release()

    def _stages(self, request: Request, sandbox: Sandbox) -> Iterator[Findings]:
        if self.is_stale or self.findings.work is not request.work or "verdict" not in self.findings.done:
            self.is_stale = False
            yield from self._verdict(request, sandbox)
        results, submission, step = self.results, self.findings.submission, request.step
        if results is None or submission is None:
            yield replace(self.findings, step=step)
            return
        if self.findings.step != step:
            report = report_on(results, submission, step, diagnose=False)
            yield Findings(request.work, step, submission, report, frozenset({"verdict"}))
        plot, reference = request.work.lesson.spec.steps[step - 1].plot, results.program.reference
        stages: dict[str, Callable[[], dict[str, object]]] = {
            "output": lambda: {"printed": printed_by(results, step)},
            "solution": lambda: {
                "solutions": (blanked(reference, step, sandbox), step_solution(reference, step, sandbox))
            },
            "diagnosis": lambda: {"report": report_on(results, submission, step, diagnose=True)},
            "trace": lambda: {"replay": replay_of(results, step)},
            "debug": lambda: {"debug": debug_setup(results, step)},
            "plot": lambda: {"drawing": draw(plot, results.program) if plot else None},
        }
        for name, stage in stages.items():
            if name in ("diagnosis", "plot", *request.extras) and name not in self.findings.done:
                yield replace(self.findings, done=self.findings.done | {name}, **stage())

    def _verdict(self, request: Request, sandbox: Sandbox) -> Iterator[Findings]:
        work, step, lesson = request.work, request.step, request.work.lesson
        last, self.results = self.findings.submission, None
        yield Findings(work, step)
        try:
            submission = self._hand_in(work, last)
        except Unusable as problem:
            yield Findings(work, step, None, nothing_to_grade(lesson, str(problem)), frozenset({"verdict"}))
            return
        if self.reference is None or self.reference.lesson is not lesson:
            self.reference = Reference(lesson, sandbox)
        program, attempts = Program(self.reference, submission.files, sandbox), dict[int, Attempt]()
        for attempt in attempts_of(program):
            attempts[attempt.index] = attempt
            if attempt.failure and attempt.failure.limit == "time":  # The checks that follow may be as slow.
                yield Findings(
                    work, step, submission, report_on(Results(program, attempts), submission, step, diagnose=False)
                )
        self.results = with_stand_ins(Results(program, attempts))
        report = report_on(self.results, submission, step, diagnose=False)
        yield Findings(work, step, submission, report, frozenset({"verdict"}))
        if report.passed:
            work.mark_done()

    def _hand_in(self, work: LessonFolder, last: Submission | None) -> Submission:
        """The watch starts before the files are read, so that a save in between is seen afterwards."""
        paths = watched_files(work, last)
        self.watch = Watch(sorted(paths))
        submission = work.hand_in()
        return submission if paths >= watched_files(work, submission) else self._hand_in(work, submission)
