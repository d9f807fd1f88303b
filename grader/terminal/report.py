"""A report on the screen."""

from rich.text import Text

from grader.course.model import Lesson
from grader.judge.report import Feedback, Report
from grader.terminal.console import MARKS, hanging, heading, inline, plain, say, width

_ROW_STYLES = {"yours": "red", "wanted": "green", "ran": "dim"}


def lesson_heading(lesson: Lesson, step: int | None, room: int, before_step: str = "") -> Text:
    title = Text.assemble(plain(lesson.id, "bold cyan"), "  ", plain(lesson.spec.title, "bold"))
    return heading(title, f"{before_step}step {step} of {len(lesson.spec.steps)}" if step else "", room)


def verdict(status: str, text: str, room: int) -> list[Text]:
    mark, colour = MARKS[status]
    return hanging(plain(f"  {mark} ", f"bold {colour}"), inline(text, "bold"), room)


def feedback_lines(feedback: Feedback, room: int, height: int | None = None) -> list[Text]:
    """When it must fit in `height` lines, the least telling parts go first."""
    top = verdict(feedback.status, feedback.diagnosis or feedback.summary, room)
    if feedback.diagnosis and feedback.summary not in feedback.diagnosis and feedback.summary_adds_facts:
        top += hanging(Text("    "), inline(feedback.summary), room)
    column = min(max((plain(label).cell_len for label, _ in feedback.rows), default=0), 16) + 2

    def row(label: str, text: str) -> list[Text]:
        return hanging(plain(f"    {label.ljust(column - 1)} ", "dim"), plain(text, _ROW_STYLES.get(label, "")), room)

    rows = [(label, row(label, text)) for label, text in feedback.rows]
    last_of_ran = row("ran", dict(feedback.rows).get("ran", "").rpartition("\n")[2])[:1]
    if height is not None and len(top) + 1 + sum(len(lines) for _, lines in rows) > height:
        brief = [(label, last_of_ran if label == "ran" else lines) for label, lines in rows if label != "printed"]
        if len(top) + sum(len(lines) for _, lines in brief) > height:  # Half of the inputs would only mislead.
            brief = [
                (label, lines) for label, lines in brief if label in ("at", "note", "ran", "yours", "wanted", "differ")
            ]
        return [*top, *(line for _, lines in brief for line in lines)][:height]
    return [*top, Text(), *(line for _, lines in rows for line in lines)] if rows else top


def print_failure(lesson: Lesson, report: Report, feedback: Feedback, advice: str) -> None:
    room = width()
    lines = [lesson_heading(lesson, feedback.step, room), Text(), *feedback_lines(feedback, room), Text()]
    for number, step in enumerate(lesson.spec.steps, 1):
        if statuses := [check.status for check in report.checks if check.step == number]:
            mark, colour = MARKS[next((status for status in statuses if status != "passed"), "passed")]
            lines.append(Text.assemble(plain(f"  {mark} ", colour), plain(f"{number}. {step.title}")))
    points = "No score" if report.score is None else f"{report.score} of {report.max_score} points"
    say(*lines, *hanging(Text("  "), inline(f"{points}. {advice}"), room))
