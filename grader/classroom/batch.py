"""Grading every student, on all cores."""

from collections.abc import Generator, Sequence
from contextlib import closing

from checks.observation import Files
from checks.text import visible
from grader.classroom.examiner import Examiner, Grader
from grader.classroom.intake.unpacking import documents, unpack
from grader.classroom.results.journal import Journal, digest
from grader.classroom.results.result import GRADER_ERROR, Origin, StudentResult, graded, missing, unscored
from grader.classroom.student import HandIn
from grader.course.found import Unusable
from grader.course.model import Lesson
from grader.errors import LearnError
from grader.grading import nothing_to_grade


class Batch:
    def __init__(self, lesson: Lesson, examiner: Examiner, journal: Journal, origin: Origin) -> None:
        self.lesson, self.examiner, self.journal, self.origin = lesson, examiner, journal, origin
        self.code: dict[str, Files] = {}  # what was graded, by the key of the student
        self.unchanged: set[str] = set()  # the keys of the students whose report an earlier run had made

    def grade_all(self, hand_ins: Sequence[HandIn]) -> Generator[StudentResult, None, None]:
        """The results, in the order that they finish."""
        # A fault can break a sandbox for all who follow in it, so those students get new ones while that helps.
        waiting, fruitless = list(hand_ins), 0
        while waiting:
            faults = []
            with closing(self.examiner.on_all_cores(self._result, waiting)) as results:
                for hand_in, result in results:
                    if result.status == GRADER_ERROR:
                        faults.append((hand_in, result))
                    else:
                        self.journal.save()
                        yield result
            fruitless = fruitless + 1 if len(faults) == len(waiting) else 0
            if fruitless == 2:
                yield from (result for _, result in faults)
                return
            waiting = [hand_in for hand_in, _ in reversed(faults)]  # The one who broke it then comes last.

    def _result(self, hand_in: HandIn, grade: Grader) -> StudentResult:
        lesson, student, origin = self.lesson, hand_in.student, self.origin
        try:
            return self._graded(hand_in, grade)
        except Unusable as problem:
            reason = visible(str(problem))
            if problem.kind == "missing":
                return missing(lesson, student, origin, nothing_to_grade(lesson, reason), reason)
            return unscored(lesson, student, origin, problem.kind, reason)
        except Exception as error:
            fault = str(error) if isinstance(error, LearnError) else f"{type(error).__name__}: {error}"
            return unscored(lesson, student, origin, GRADER_ERROR, visible(fault, 1000))

    def _graded(self, hand_in: HandIn, grade: Grader) -> StudentResult:
        submission = unpack(self.lesson, hand_in.files)
        given = self.lesson.starter.keys() - set(self.lesson.editable)
        self.code[hand_in.student.key] = {name: text for name, text in submission.code().items() if name not in given}
        key = digest(submission)
        if key in self.journal.from_earlier_runs:
            self.unchanged.add(hand_in.student.key)
        if not (report := self.journal.reports.get(key)):
            report = grade(submission)
            if report.score is not None:  # What stopped a submission may be gone by the next run.
                self.journal.add(key, report)
        result = graded(self.lesson, hand_in.student, self.origin, report, submission)
        if result.status == "not_started" and (others := documents(self.lesson, hand_in.files)):
            raise Unusable("unreadable", f"The code is not started, and the work may be in {others[0]}.")
        return result
