"""What became of one student's submission. These types are stored, so they hold none of the engine's own."""

from msgspec import Struct
from msgspec.structs import replace

from checks.cells import MARK
from checks.text import visible
from grader.classroom.results.wording import GRADER_FAILED, report_text
from grader.classroom.student import Student
from grader.course.model import Lesson
from grader.course.submission import Submission
from grader.judge.report import Feedback, Report, tidy

GRADER_ERROR, PENDING = "grader_error", "pending"
SET_BY_HAND = "set by hand"  # a remark
_CODE_LINES = 25


class NamedMistake(Struct, frozen=True):
    """The first thing for a student to fix, as the class report shows it."""

    kind: str  # equal for students who went wrong in the same way
    title: str
    is_explained: bool
    step: int
    hidden: bool
    example: str
    code: str


class ManualPart(Struct, frozen=True):
    """A check whose points a person gives."""

    name: str  # its column in adjustments.csv
    asks: str
    points: float
    step: int


class Origin(Struct, frozen=True):
    """The run that gave a result."""

    source: str
    seed: int
    lesson_digest: str  # empty when the result comes from format 1, which did not record it


class StudentResult(Struct, frozen=True, kw_only=True, omit_defaults=True):
    student: Student
    origin: Origin
    status: str
    score: float | None = None  # without one, `diagnosis` says why
    max_score: float
    step_points: dict[int, float] = {}
    passed_steps: tuple[int, ...] = ()
    diagnosis: str = ""
    mistake: NamedMistake | None = None
    feedback: str | None = None  # None when only the student's feedback file has the text
    feedback_file: str = ""
    place: tuple[str, int] | None = None  # the faulty line, in the student's folder under code/
    written: dict[str, str] = {}  # by the name of each manual check, what there is to read for it
    code: dict[str, str] = {}  # the hash of each file that was graded
    replaced: tuple[str, ...] = ()  # the marks of their hand-ins from other sources, which this one came after
    # What a person's decisions and the deadline add. These are worked out on each run, and never stored.
    marks: dict[str, float] = {}  # by the name of the manual check
    remarks: tuple[str, ...] = ()  # a few words each, such as "2 days late" or "set by hand"
    needs: tuple[str, ...] = ()  # why a person has to look
    comment: str = ""

    @property
    def code_folder(self) -> str:
        return self.feedback_file.removesuffix(".txt")

    @property
    def is_absent(self) -> bool:
        """Only the roster has them, and nobody gave a score. They may be excused, so an LMS is not sent their 0."""
        return self.student.layout == "roster" and not self.score and SET_BY_HAND not in self.remarks

    def scaled(self, points: float) -> float | None:
        """The score out of `points`. Only a score that was typed in can exceed them."""
        if self.score is None or not self.max_score:
            return self.score
        scaled = round(self.score / self.max_score * points, 2)
        return tidy(scaled if self.score > self.max_score else min(scaled, points))


def max_score(lesson: Lesson) -> float:
    return tidy(sum(check.points for check in lesson.checks))


def manual_parts(lesson: Lesson) -> tuple[ManualPart, ...]:
    return tuple(ManualPart(check.name, check.manual, check.points, step) for step, check in lesson.manual_checks())


def graded(lesson: Lesson, student: Student, origin: Origin, report: Report, submission: Submission) -> StudentResult:
    to_fix, steps = report.feedback, sorted(set(lesson.step_of))
    written = {check.name: submission.prose.get(check.file, "") for _, check in lesson.manual_checks()}
    result = StudentResult(
        student=student,
        origin=origin,
        status="stopped",
        max_score=report.max_score,
        feedback=report_text(report),
        place=to_fix.place if to_fix else None,
        written=written,
    )
    if to_fix and report.score is None:
        return replace(result, diagnosis=to_fix.summary)
    if report.passed:
        status = "passed"
    elif not report.score and to_fix and to_fix.status == "not_started":
        status = "not_started"
    else:
        status = "failed"
    return replace(
        result,
        status=status,
        score=report.score,
        step_points={step: tidy(sum(check.score for check in report.checks if check.step == step)) for step in steps},
        passed_steps=tuple(filter(report.step_passed, steps)),
        diagnosis=(to_fix.diagnosis or "") if to_fix else "",
        mistake=_mistake(lesson, to_fix, submission) if to_fix else None,
    )


def missing(lesson: Lesson, student: Student, origin: Origin, report: Report, reason: str) -> StudentResult:
    return StudentResult(
        student=student,
        origin=origin,
        status="missing",
        score=0,
        max_score=report.max_score,
        step_points=dict.fromkeys(lesson.step_of, 0),
        diagnosis=reason,
        feedback=report_text(report),
    )


def unscored(lesson: Lesson, student: Student, origin: Origin, status: str, reason: str) -> StudentResult:
    # The reason for a grader's fault can quote hidden inputs.
    feedback = GRADER_FAILED if status == GRADER_ERROR else f"Not graded: {reason}"
    return StudentResult(
        student=student, origin=origin, status=status, max_score=max_score(lesson), diagnosis=reason, feedback=feedback
    )


def _mistake(lesson: Lesson, to_fix: Feedback, submission: Submission) -> NamedMistake:
    is_untouched = to_fix.status == "not_started"
    behaviour = to_fix.summary if is_untouched else to_fix.behaviour
    return NamedMistake(
        kind=f"{to_fix.step}: {to_fix.kind}" if to_fix.kind else to_fix.diagnosis or f"{to_fix.step}: {behaviour}",
        title=to_fix.diagnosis or to_fix.summary,
        is_explained=bool(to_fix.diagnosis) or is_untouched,
        step=to_fix.step,
        hidden=to_fix.hidden,
        example=to_fix.message,
        code=_own_lines(lesson, submission, lesson.file_of(to_fix.step)),
    )


def _own_lines(lesson: Lesson, submission: Submission, file: str) -> str:
    """The lines of the student's file that the starter does not have."""
    given = {line.strip() for line in lesson.starter[file].splitlines()} | {b""}
    lines = []
    for number, line in enumerate(submission.files[file].splitlines(), 1):
        if line.strip() not in given and not line.startswith(MARK):
            text = visible(line.decode("utf-8-sig", "replace").expandtabs(4), 160)
            lines.append(f"{submission.own_line(file, number) or '':4}  {text}")
        if len(lines) > _CODE_LINES:
            return "\n".join([*lines[:-1], "      ..."])
    return "\n".join(lines)
