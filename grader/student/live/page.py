"""What the runner shows of one step: its text, its task and its verdict."""

import re

from rich.text import Text

from grader.aids.drawing import Drawing
from grader.course.model import Choice, Step
from grader.judge.report import Report
from grader.student.lesson_folder import LessonFolder
from grader.student.live.checker import Findings
from grader.terminal.console import hanging, inline
from grader.terminal.maths import with_unicode_math
from grader.terminal.report import feedback_lines, verdict
from grader.terminal.screen import Lines, clickable, render, render_markdown

RUNGS = ("solution with blanks", "solution")  # what follows the hints
_TASK_IN_TEXT = re.compile(r"(?s)\*\*Your task\W*\*\*\W?\s*(.+?)(?:\n\n|$)")


class StepPage:
    def __init__(self, work: LessonFolder, number: int) -> None:
        self.work, self.number = work, number
        self.step: Step = work.lesson.spec.steps[number - 1]
        self.hints = work.hints_shown(number)
        self.drawing: Drawing | None = None
        self.position: int | None = None  # the slider's
        self.solutions: tuple[str, ...] = ()
        self.reply: Choice | None = None
        self.is_answered = self.task_is_cut = False

    @property
    def rungs(self) -> int:
        """How far past the hints the student has climbed."""
        return max(self.hints - len(self.step.hints), 0)

    def take(self, findings: Findings) -> None:
        self.solutions = findings.solutions or self.solutions
        if findings.drawing is None:
            return
        self.drawing, values = findings.drawing, findings.drawing.values
        slider = self.step.plot.slider if self.step.plot else None
        if self.position is None and values and slider and (start := slider.start) is not None:
            self.position = min(range(len(values)), key=lambda position: abs(values[position] - start))
        self.slide(0)

    def slide(self, by: int) -> None:
        if self.drawing and self.drawing.pictures:
            self.position = min(max((self.position or 0) + by, 0), len(self.drawing.pictures) - 1)

    def choose(self, choice: Choice) -> None:
        self.reply, self.is_answered = choice, True

    def task(self, room: int) -> Lines:
        """For a lesson that states none, its text's own words for it, or else the step's title."""
        in_text = _TASK_IN_TEXT.search(self.step.text)
        return render_markdown(self.step.task or (in_text[1] if in_text else self.step.title), room)

    def sections(self, room: int, height: int) -> dict[str, Lines]:
        """The parts of the text that scrolls, by name. A picture is fitted to `height`."""
        step = self.step
        found = {"text": render_markdown(f"**{step.title}**\n\n{step.text}", room)}
        if self.task_is_cut and step.task:
            found["task"] = render_markdown(f"**Your task.** {step.task}", room)
        if step.plot and self.drawing:
            from grader.terminal.plot import plot_lines

            found["picture"] = render(*plot_lines(step.plot, self.drawing, self.position or 0, room, height), room=room)
        if step.question:
            found["question"] = list(render_markdown(f"**Question.** {step.question.ask.strip()}", room))
            for number, choice in enumerate(() if step.question.typed else step.question.choices, 1):
                found["question"] += clickable(render_markdown(f"**({number})** {choice.answer}", room), str(number))
        for number, hint in enumerate(step.hints[: self.hints], 1):
            found[f"hint {number}"] = render_markdown(f"**Hint {number}.** {hint}", room)
        for number, (name, code) in enumerate(zip(RUNGS[: self.rungs], self.solutions, strict=False), 1):
            text = (
                f"**This step's {name}**\n\n````python\n{code}\n````" if code else "This step has no code of its own."
            )
            found[f"hint {len(step.hints) + number}"] = render_markdown(text, room)
        return found

    def result(self, report: Report | None, room: int, height: int | None) -> list[Text]:
        if self.reply:
            opening = "Right." if self.reply.right else "Not quite."
            words = f"{opening} {with_unicode_math(self.reply.why.strip(), escape=False)}"
            return verdict("passed" if self.reply.right else "failed", words, room)[:height]
        if report is None:
            return [inline("  Checking...", "dim")]
        notes = [line for note in report.notes for line in hanging(Text("    "), inline(note, "yellow"), room)]
        if report.feedback and not report.step_passed(self.number):
            earlier = [c.step for c in report.checks if c.step < report.feedback.step and c.status == "failed"]
            notes += [
                inline(f"    Step {n} is not right yet either, and may be the cause.", "yellow") for n in earlier[:1]
            ]
            return feedback_lines(report.feedback, room, height and max(height - len(notes), 1)) + notes
        if not report.step_passed(self.number):
            return verdict("blocked", "This step waits on an earlier one.", room)
        if self.step.question and not self.is_answered:
            keys = "`a` to answer" if self.step.question.typed else "`a` to see it, and then a number"
            notes.append(inline(f"    This step has a question. Press {keys}.", "dim"))
        return self._progress(report, room) + notes

    def _progress(self, report: Report, room: int) -> list[Text]:
        is_last = self.number == len(self.work.lesson.spec.steps)
        if report.passed and is_last:
            return verdict("passed", "Lesson complete. `learn solution` compares your answer with the model one.", room)
        if is_last:
            waiting = next(check.step for check in report.checks if check.status != "passed")
            return verdict("not_started", f"Step {waiting} is not finished yet.", room)
        if not self.step.automatic_checks:
            words = "A person marks this step." if self.step.checks else "There is nothing to check in this step."
            return hanging(Text("  "), inline(words, "dim"), room)
        return verdict("passed", "This step passes.", room)
