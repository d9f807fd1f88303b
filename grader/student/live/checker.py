"""Checking in the background, so that the screen stays alive and a save can interrupt."""

import queue
import threading
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.course.submission import Submission
from grader.grading import nothing_to_grade, report_on
from grader.judge.attempt import Attempt
from grader.judge.drawing import Drawing, draw
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.report import Report
from grader.judge.results import Results, attempts_of
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.worker import Cancelled


class Request(Struct, frozen=True):
    lesson: Lesson
    submission: Submission | Unusable
    step: int


class Update(Struct, frozen=True):
    request: Request
    report: Report
    curves: Drawing | None = None


class Checker:
    """Only the latest request matters. Each gets its verdict first, and then anything slower."""

    def __init__(self, lesson: Lesson) -> None:
        self.requests: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        self.updates: queue.SimpleQueue[Update | BaseException] = queue.SimpleQueue()
        self.cancel = threading.Event()
        self.latest: Request | None = None
        self.reference: Reference | None = None
        self.judged: tuple[Submission, Results] | None = None
        self.thread = threading.Thread(target=self._serve, args=(lesson,))

    def __enter__(self) -> "Checker":
        self.thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.ask(None)
        self.thread.join()

    def ask(self, request: Request | None) -> None:
        is_new_work = request is None or self.latest is None or request.submission is not self.latest.submission
        self.latest = request
        if is_new_work:
            self.cancel.set()
        self.requests.put(request)

    def update(self, seconds: float) -> Update | None:
        try:
            update = self.updates.get(timeout=seconds)
        except queue.Empty:
            return None
        if isinstance(update, BaseException):
            raise update
        return update if update.request is self.latest else None

    def _serve(self, lesson: Lesson) -> None:
        try:
            with Sandbox([lesson.folder.parent], cancel=self.cancel) as sandbox:
                while request := self.requests.get():
                    self.cancel.clear()
                    try:
                        updates = self._updates(request, sandbox)
                        while request is self.latest and (update := next(updates, None)):
                            self.updates.put(update)
                    except Cancelled:
                        continue
                    finally:
                        sandbox.release()
        except BaseException as error:
            self.updates.put(error)

    def _updates(self, request: Request, sandbox: Sandbox) -> Iterator[Update]:
        if isinstance(request.submission, Unusable):
            yield Update(request, nothing_to_grade(request.lesson, str(request.submission)))
            return
        if self.reference is None or self.reference.lesson is not request.lesson:
            self.reference = Reference(request.lesson, sandbox)
        submission, step = request.submission, request.step
        if self.judged is None or self.judged[0] is not submission:
            program = Program(self.reference, submission.files, sandbox)
            attempts: dict[int, Attempt] = {}
            for attempt in attempts_of(program):
                attempts[attempt.index] = attempt
                if attempt.failure and attempt.failure.limit == "time":  # The checks that follow may be as slow.
                    yield Update(request, report_on(Results(program, attempts), submission, step, diagnose=False))
            self.judged = submission, Results(program, attempts)
        results = self.judged[1]
        update = Update(request, report_on(results, submission, step, diagnose=False))
        yield update
        if update.report.feedback and update.report.feedback.status != "not_started":
            update = replace(update, report=report_on(results, submission, step, diagnose=True))
            yield update
        if plot := request.lesson.spec.steps[step - 1].plot:
            yield replace(update, curves=draw(plot, results.program))
