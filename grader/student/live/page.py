"""What the runner shows for one step."""

from rich.text import Text

from checks import printed
from grader.course.model import Choice, Step
from grader.judge.drawing import Drawing
from grader.judge.report import Report
from grader.student.lesson_folder import LessonFolder
from grader.terminal.console import hanging, inline
from grader.terminal.live import Lines
from grader.terminal.maths import with_unicode_math
from grader.terminal.prose import question_markdown
from grader.terminal.report import feedback_lines, verdict
from grader.terminal.screen import render, render_markdown

END = 10**6  # a scroll position past any text


class Page:
    def __init__(self, work: LessonFolder, number: int) -> None:
        self.work, self.number = work, number
        self.step: Step = work.lesson.spec.steps[number - 1]
        self.hints = work.hints_shown(number)
        self.curves: Drawing | None = None
        self.reply: Choice | None = None
        self.is_answered = False
        self.scroll = 0
        self.is_at_end = False

    def body(self, room: int) -> Lines:
        """The step's text, then its plot, its question and its hints."""
        lines = [[], *render_markdown(f"**{self.step.title}**\n\n{self.step.text}", room)]
        if self.step.plot and self.curves is not None:
            from grader.terminal.plot import plot_lines

            lines += render("", *plot_lines(self.step.plot, self.curves, 0, room, 14), room=room)
        if self.step.question:
            lines += [[], *render_markdown(question_markdown(self.step.question), room)]
        for number, hint in enumerate(self.step.hints[: self.hints], 1):
            lines += [[], *render_markdown(f"**Hint {number}.** {hint}", room)]
        return lines

    def answer(self, typed: str) -> None:
        """Numbers compare by value, and words in any case."""
        assert self.step.question

        def meaning(text: str) -> object:
            lines = printed.read(text.strip("` \n").lower())
            return [(line.pattern.replace(" ", ""), [n.value for n in line.numbers]) for line in lines]

        choices = self.step.question.choices
        unlisted = Choice(answer=typed, why=f"It is {next(choice.answer for choice in choices if choice.right)}.")
        self.choose(next((choice for choice in choices if meaning(choice.answer) == meaning(typed)), unlisted))

    def choose(self, choice: Choice) -> None:
        self.reply, self.is_answered, self.scroll = choice, True, END

    def result(self, report: Report | None, room: int, height: int | None) -> list[Text]:
        if self.reply:
            opening = "Right." if self.reply.right else "Not quite."
            words = f"{opening} {with_unicode_math(self.reply.why.strip(), escape=False)}"
            return verdict("passed" if self.reply.right else "failed", words, room)[:height]
        if report is None:
            return [inline("  Checking...", "dim")]
        if report.feedback and not report.step_passed(self.number):
            earlier = [c.step for c in report.checks if c.step < report.feedback.step and c.status == "failed"]
            note = [
                inline(f"    Step {step} is not right yet either, and may be the cause.", "yellow")
                for step in earlier[:1]
            ]
            return feedback_lines(report.feedback, room, height and height - len(note)) + note
        if not report.step_passed(self.number):
            return verdict("blocked", "This step waits on an earlier one.", room)
        lines = self._progress(report, room)
        if self.step.question and not self.is_answered:
            lines.append(inline("    This step has a question for you, at the end of its text.", "dim"))
        return lines

    def _progress(self, report: Report, room: int) -> list[Text]:
        is_last = self.number == len(self.work.lesson.spec.steps)
        if report.passed and is_last:
            return verdict("passed", "Lesson complete. `learn solution` compares your answer with the model one.", room)
        if is_last:
            waiting = next(check.step for check in report.checks if check.status != "passed")
            return verdict("not_started", f"Step {waiting} is not finished yet.", room)
        if not self.step.checks:
            return hanging(Text("  "), inline("There is nothing to check in this step.", "dim"), room)
        return verdict("passed", "This step passes.", room)
