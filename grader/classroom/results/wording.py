"""What a student reads about a graded submission."""

import textwrap

from grader.judge.report import Feedback, Report, tidy

GRADER_FAILED = "Not graded: the grader failed, which is not your fault. This is not a zero. Tell your instructor."
NO_SCORE = "No score yet: your work could not run in full on the grading machine. This is not a zero."
_TYPED_TOTAL = "Your instructor has set your total to"


def with_typed_total(feedback: str, score: float, most: float) -> str:
    return f"{_TYPED_TOTAL} {score} of {most} points. That replaces the total below.\n\n{feedback}"


def without_typed_total(feedback: str) -> str:
    return feedback.partition("\n\n")[2] if feedback.startswith(_TYPED_TOTAL) else feedback


def advice(to_fix: Feedback) -> str:
    says_more = to_fix.diagnosis and to_fix.diagnosis not in to_fix.message
    return f"{to_fix.diagnosis}\n\n{to_fix.message}" if says_more else to_fix.message


def report_text(full_report: Report) -> str:
    report = full_report.for_student()
    lines = [NO_SCORE if report.score is None else f"{report.score} of {report.max_score} points", ""]
    lines += [*report.notes, ""] if report.notes else []
    if report.feedback:
        lines += [f"To fix first, in step {report.feedback.step}:", ""]
        lines += [textwrap.indent(advice(report.feedback), "  "), ""]
    for check in report.checks:
        status = check.status.replace("_", " ")
        lines.append(f"Step {check.step}  {status:11}  {tidy(check.score)} of {tidy(check.max_score)}  {check.title}")
        if check.message:
            lines.append(textwrap.indent(check.message, " " * 8))
    return "\n".join(lines)
