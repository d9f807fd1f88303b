"""A results folder's final grades: what the checks gave, with the deadline and all that a person has decided."""

import re
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from checks.text import counted
from grader.classroom.results.adjustments import Adjustment, adjustments_path, read_adjustments
from grader.classroom.results.record import ClassRecord
from grader.classroom.results.result import PENDING, SET_BY_HAND, StudentResult
from grader.judge.report import tidy

_POINTS_OF_THE_CHECKS = re.compile(r"\A[\d.]+ of [\d.]+ points\n\n")
_NO_ADJUSTMENT = Adjustment()
NO_TIME, ONLY_A_FLAG = "no time of handing in", "marked late, with no time to work out a penalty from"
NOT_ON_THE_ROSTER, TWICE = "not on the roster", "has two submissions"


def settle(out: Path, record: ClassRecord) -> list[StudentResult]:
    """In the record's order. Scores that were typed into grades.csv are not in it."""
    students = [result.student for result in record.results]
    adjustments = read_adjustments(adjustments_path(out), students, record.manual)
    if not (adjustments or record.manual or record.deadline or record.roster):
        return record.results
    submissions = Counter(student.person.key for student in students if student.person)
    return [
        _Settling(result, record, adjustments.get(result.student.key, _NO_ADJUSTMENT)).final(submissions)
        for result in record.results
    ]


class _Settling:
    """The order is: the checks and the marks, less the late penalty, or else a person's score; and then the extra."""

    def __init__(self, result: StudentResult, record: ClassRecord, adjustment: Adjustment) -> None:
        self.result, self.record, self.adjustment = result, record, adjustment
        self.lines: list[str] = []  # for the student
        self.remarks: list[str] = []
        self.needs: list[str] = []
        self.is_late = result.student.late

    def final(self, submissions: Counter[str]) -> StudentResult:
        result, adjustment, person = self.result, self.adjustment, self.result.student.person
        total = self._after_lateness(self._with_marks())
        if adjustment.score is not None:
            total, self.needs, self.lines = adjustment.score, [], [f"Set by your instructor: {tidy(adjustment.score)}"]
            self.remarks.append(SET_BY_HAND)
        if adjustment.extra:
            total = None if total is None else max(total + adjustment.extra, 0)
            self.lines.append(f"{'Extra' if adjustment.extra > 0 else 'Deducted'}: {adjustment.extra:+g}")
            self.remarks.append(f"{adjustment.extra:+g} by hand")
        if self.record.roster and (person is None or submissions[person.key] > 1):
            self.needs.append(TWICE if person else NOT_ON_THE_ROSTER)
        if not (self.lines or self.remarks or self.needs or adjustment.comments or self.record.manual):
            return replace(result, student=replace(result.student, late=self.is_late))
        total, is_pending = None if total is None else tidy(total), total is None and result.score is not None
        return replace(
            result,
            student=replace(result.student, late=self.is_late),
            status=PENDING if is_pending else result.status,
            score=total,
            max_score=self._most(),
            step_points=self._step_points(),
            feedback=self._feedback(total, is_pending=is_pending),
            marks=adjustment.marks,
            remarks=tuple(self.remarks),
            needs=tuple(self.needs),
            comment="\n\n".join(adjustment.comments),
        )

    def _most(self) -> float:
        return tidy(self.result.max_score + sum(part.points for part in self.record.manual))

    def _with_marks(self) -> float | None:
        result, marks = self.result, self.adjustment.marks
        if result.score is None or not self.record.manual:
            return result.score
        waiting = [part for part in self.record.manual if part.name not in marks and result.status != "missing"]
        for part in self.record.manual:
            given = "to be marked" if part in waiting else f"{tidy(marks.get(part.name, 0))} of {tidy(part.points)}"
            self.lines.append(f"{part.name}: {given}")
        self.needs += (f"to mark: {part.name}" for part in waiting)
        return None if waiting else result.score + sum(marks.values())

    def _after_lateness(self, total: float | None) -> float | None:
        deadline, student, extension = self.record.deadline, self.result.student, self.adjustment.due
        self.remarks += ["extension"] if extension else []
        if deadline is None or self.result.status == "missing":
            return total
        if student.submitted is None:
            if student.late is None:
                self.remarks.append(NO_TIME)
            elif student.late and deadline.penalty and not extension and not self.adjustment.extra:
                self.needs.append(ONLY_A_FLAG)
            return total
        days = deadline.days_late(student.submitted, extension)
        self.is_late, percent = days > 0, min(days * deadline.penalty, 100)
        self.remarks += [f"by {counted(days, 'day')}"] if days else []
        if percent:
            self.lines.append(f"{counted(days, 'day')} late: less {percent:g}%")
        return round(total * (1 - percent / 100), 2) if total is not None and percent else total

    def _step_points(self) -> dict[int, float]:
        points = dict(self.result.step_points)
        for part in self.record.manual:
            if part.name in self.adjustment.marks:
                points[part.step] = points.get(part.step, 0) + self.adjustment.marks[part.name]
        return points

    def _feedback(self, total: float | None, *, is_pending: bool) -> str | None:
        result, blocks = self.result, []
        if result.feedback is None or not (self.lines or self.adjustment.comments):
            return result.feedback
        if total is not None or is_pending:
            blocks.append(
                "Your total is pending, and is not a zero." if is_pending else f"{total} of {self._most()} points"
            )
            checks = [] if result.score is None else [f"The checks: {tidy(result.score)} of {tidy(result.max_score)}"]
            blocks += ["\n".join([*checks, *self.lines])] if self.lines else []
        blocks += [f"From your instructor:\n{comment}" for comment in self.adjustment.comments]
        return "\n\n".join([*blocks, _POINTS_OF_THE_CHECKS.sub("", result.feedback)]).rstrip()
