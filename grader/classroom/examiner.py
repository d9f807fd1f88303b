"""What a class is graded against: the instructor's lesson, once its own solution has passed."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from grader.course.model import Lesson
from grader.course.reader import read_lesson
from grader.course.submission import Submission
from grader.errors import LearnError, LessonError
from grader.grading import grade, grade_in_two_rounds
from grader.judge.reference import Reference
from grader.judge.report import Report
from grader.sandbox.pool import cores, in_parallel
from grader.sandbox.sandbox import Sandbox

Item = TypeVar("Item")
Result = TypeVar("Result")
Grader = Callable[[Submission], Report]

_WORTH_A_THREAD = 6  # students. Each thread starts a launcher, which loads the libraries again


class Examiner(Struct):
    """Grades submissions against a solution that has itself passed."""

    reference: Reference
    gaps: tuple[str, ...]  # what is missing from full containment
    forbidden: Sequence[Path]  # closed to student code
    user: int | None  # whom student code runs as, if not the current user
    started: Sandbox | None  # the one that proved the solution, until students take it over

    def grade(self, submission: Submission) -> Report:
        with self._take_started() or Sandbox(self.forbidden, user=self.user) as sandbox:
            return self._grade_in(sandbox, submission)

    def close(self) -> None:
        """For an examiner that will grade nobody."""
        if sandbox := self._take_started():
            sandbox.close()

    def _grade_in(self, sandbox: Sandbox, submission: Submission) -> Report:
        lesson = self.reference.lesson
        if self.gaps and any(check.hidden for check in lesson.checks):
            return grade_in_two_rounds(self.reference, submission, sandbox)
        return grade(lesson, submission, sandbox=sandbox, reference=self.reference)

    def _take_started(self) -> Sandbox | None:
        sandbox, self.started = self.started, None
        return sandbox

    def on_all_cores(
        self, work: Callable[[Item, Grader], Result], items: Sequence[Item]
    ) -> Generator[tuple[Item, Result], None, None]:
        """Each item with its result, as they finish. `work` is handed a function that grades in its own sandbox."""

        def in_sandbox(item: Item, sandbox: Sandbox) -> Result:
            return work(item, partial(self._grade_in, sandbox))

        threads = min(cores() + 1, 1 + len(items) // _WORTH_A_THREAD)
        if self.user is not None:
            threads = 1  # Workers of one user could read each other's folders.
        return in_parallel(in_sandbox, items, self.forbidden, threads, self.user, self._take_started())


def start_examiner(
    lesson: Lesson,
    seed: int,
    forbidden: Sequence[Path],
    *,
    user: int | None = None,
    refusal: Callable[[str], str] | None = None,
) -> Examiner:
    """With `refusal`, which words the error from what is missing, containment must be complete."""
    with ExitStack() as unless_it_starts:
        sandbox = unless_it_starts.enter_context(Sandbox(forbidden, user=user))
        gaps = sandbox.gaps()
        if gaps and refusal:
            raise LearnError(refusal("; ".join(gaps)))
        reference = _proven_reference(lesson, sandbox, seed)
        sandbox.release()
        unless_it_starts.pop_all()
    return Examiner(reference, gaps, forbidden, user, sandbox)


def instructors_lesson(folder: Path) -> Lesson:
    lesson = read_lesson(folder)
    if lesson.recording is not None:
        raise LearnError(
            f"{folder} is from a students' edition, which has no solution and no hidden checks. "
            "Name the course that it was published from with `learn --course DIR`."
        )
    return lesson


def _proven_reference(lesson: Lesson, sandbox: Sandbox, seed: int) -> Reference:
    """The solution's behaviour, once the solution has itself passed as a submission."""
    try:
        reference = Reference(lesson, sandbox, seed)
        report = grade(lesson, Submission(lesson.solution), sandbox=sandbox, reference=reference)
        if not report.passed:
            check = next(c for c, r in zip(lesson.checks, report.checks, strict=True) if r.status != "passed")
            said = report.feedback.message if report.feedback else ""
            raise LessonError(f"{lesson.place(check.line)}: The solution does not pass this check. {said}")
    except LessonError as error:
        raise LessonError(f"{error}\nThat was with seed {seed}. Nobody was graded. Try `learn verify`.") from error
    return reference
