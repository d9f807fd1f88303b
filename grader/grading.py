"""Grading one submission: every check's status, and the one thing to fix first."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from msgspec.structs import replace

from checks.text import visible
from grader.course.model import Lesson
from grader.course.submission import Submission
from grader.judge.cache import cached_reference
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.report import CheckResult, Feedback, Report, Status, tidy
from grader.judge.results import Results, judge, results_of
from grader.judge.stand_ins import with_stand_ins
from grader.sandbox.sandbox import Sandbox

_BLOCKED = "Not checked: it depends on a problem in an earlier check."


def grade(
    lesson: Lesson,
    submission: Submission,
    *,
    sandbox: Sandbox | None = None,
    reference: Reference | None = None,
    diagnose: bool = True,
    on_failure: Callable[[], None] | None = None,
) -> Report:
    """To grade many submissions, pass one sandbox and one reference for them all.

    Left out, the reference has the inputs that students practise on. Without `diagnose`, the feedback says
    only what happened, which is quicker. `on_failure` is called before the diagnosis begins.
    """
    with ExitStack() as stack:
        sandbox = sandbox or stack.enter_context(Sandbox([lesson.folder.parent]))
        reference = reference or stack.enter_context(cached_reference(lesson, sandbox))
        results = with_stand_ins(judge(reference, submission.files, sandbox))
        if on_failure and results.focus():
            on_failure()
        return report_on(results, submission, diagnose=diagnose)


def grade_in_two_rounds(reference: Reference, submission: Submission, sandbox: Sandbox) -> Report:
    """For where code can write outside its folder, and so leave a hidden check's inputs for a later run to print.

    All that the student reads is from a first round, before any hidden check has run. The points are from the second.
    """
    program = Program(reference, submission.files, sandbox)
    visible = with_stand_ins(results_of(program, only_visible=True), only_visible=True)
    first = report_on(visible, submission, diagnose=True)
    sandbox.release()  # The diagnosis has run edited code there.
    second = report_on(with_stand_ins(results_of(program)), submission, diagnose=first.feedback is None)
    checks = tuple(
        late if late.hidden else replace(late, message=early.message if early.status == late.status else "")
        for early, late in zip(first.checks, second.checks, strict=True)
    )
    feedback = second.feedback
    if feedback and not feedback.hidden:
        is_the_same = first.feedback and first.feedback.obstacle == feedback.obstacle
        feedback = first.feedback if is_the_same else replace(feedback, hidden=True)
    return replace(second, checks=checks, feedback=feedback)


def report_on(results: Results, submission: Submission, step: int | None = None, *, diagnose: bool) -> Report:
    """With a step, the feedback is about that one."""
    lesson, feedback = results.lesson, None
    if focus := results.focus(step):
        from grader.diagnose.feedback import feedback_on  # A submission that passes never loads the diagnosis.

        feedback = feedback_on(focus, results, submission, diagnose=diagnose)
    checks = (
        _result(lesson, index, status, _message(results, index), results.share(index))
        for index, status in results.statuses.items()
    )
    return Report(lesson=lesson.id, checks=tuple(checks), feedback=feedback, notes=tuple(_notes(results, submission)))


def nothing_to_grade(lesson: Lesson, reason: str) -> Report:
    """The report when the student's file is missing or cannot be read."""
    reason = visible(reason)
    results = (_result(lesson, i, "blocked" if i else "error", reason, 0) for i in range(len(lesson.checks)))
    feedback = Feedback(step=lesson.step_of[0], status="error", summary=reason, file=lesson.editable[0])
    return Report(lesson=lesson.id, checks=tuple(results), feedback=feedback)


def _message(results: Results, index: int) -> str:
    status = results.statuses[index]
    if status in ("passed", "blocked"):
        return _BLOCKED if status == "blocked" else ""
    from grader.diagnose.feedback import summarise

    return summarise(results.attempts[index], status)


def _notes(results: Results, submission: Submission) -> Iterator[str]:
    yield from submission.remarks
    for name, earlier in results.lesson.borrowed.items():
        if name in results.spoilers:
            yield f"The model answer stands in for your {name} of {earlier}, since this lesson does worse with yours."
        elif name not in submission.files:
            yield f"The model answer stands in for {name} of {earlier}, which was not handed in."


def _result(lesson: Lesson, index: int, status: Status, message: str, share: float) -> CheckResult:
    check, step = lesson.checks[index], lesson.step_of[index]
    points = tidy(check.points)
    return CheckResult(
        step=step,
        title=check.title or lesson.spec.steps[step - 1].title,
        status=status,
        score=tidy(points * share),
        max_score=points,
        message=message,
        hidden=check.hidden,
    )
