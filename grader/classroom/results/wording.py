"""What a student reads about a graded submission."""

import textwrap

from grader.judge.report import Feedback, Report, tidy

GRADER_FAILED = "Not graded: the grader failed, which is not your fault. This is not a zero. Tell your instructor."
NO_SCORE = "No score yet: your work could not run in full on the grading machine. This is not a zero."


def advice(to_fix: Feedback) -> str:
    return f"{to_fix.diagnosis}\n\n{to_fix.message}" if to_fix.diagnosis else to_fix.message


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
