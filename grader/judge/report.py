"""The result of grading, as data that any renderer can draw."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from checks.base import Rows

Status = Literal["passed", "failed", "not_started", "error", "blocked"]
# What kept the work from being judged, through no fault in it. `lesson` is a library that the lesson itself needs.
Obstacle = Literal["containment", "library", "lesson"]

JSON_FORMAT = 1


class CheckResult(Struct, frozen=True, kw_only=True):
    step: int
    title: str
    status: Status
    score: float
    max_score: float
    message: str
    hidden: bool


class Feedback(Struct, frozen=True, kw_only=True):
    """The one thing to fix first. Its text holds no control characters other than newline."""

    step: int
    status: Status
    summary: str
    diagnosis: str | None = None
    kind: str = ""  # a few words for the sort of mistake, where experiments have shown one
    summary_adds_facts: bool = False  # so it is worth showing beside a diagnosis
    rows: Rows = ()  # what ran, the inputs, yours and wanted
    file: str
    line: int | None = None
    place: tuple[str, int] | None = None  # the same in the program that ran, where a notebook is a script
    hidden: bool = False
    behaviour: str = ""  # equal for submissions that go wrong in the same way
    obstacle: Obstacle | None = None

    @property
    def message(self) -> str:
        width = max((len(label) for label, _ in self.rows), default=0) + 2
        rows = (label.ljust(width) + text.replace("\n", "\n" + " " * width) for label, text in self.rows)
        return "\n".join([self.summary, *rows])


class Report(Struct, frozen=True, kw_only=True):
    lesson: str
    checks: tuple[CheckResult, ...]
    feedback: Feedback | None
    notes: tuple[str, ...] = ()  # what the student should know, whatever the verdict

    @property
    def passed(self) -> bool:
        return all(check.status == "passed" for check in self.checks)

    @property
    def score(self) -> float | None:
        """None when an obstacle stopped the work, which is not a zero."""
        if self.feedback and self.feedback.obstacle:
            return None
        return tidy(sum(check.score for check in self.checks))

    @property
    def max_score(self) -> float:
        return tidy(sum(check.max_score for check in self.checks))

    def step_passed(self, step: int) -> bool:
        return all(check.status == "passed" for check in self.checks if check.step == step)

    def for_student(self) -> "Report":
        """The report with nothing left of the hidden checks but their points."""
        checks = tuple(_concealed(check) if check.hidden else check for check in self.checks)
        feedback = self.feedback
        if feedback and feedback.hidden:
            summary = "Your code passes every check that you can see, but not a hidden one."
            if feedback.obstacle:
                summary = "In a hidden check, your code needs something that this machine does not have or allow."
            feedback = Feedback(
                step=feedback.step,
                status="failed",
                summary=summary,
                file=feedback.file,
                hidden=True,
                obstacle=feedback.obstacle,
            )
        return replace(self, checks=checks, feedback=feedback)

    def as_json(self) -> dict[str, Any]:
        found = self.feedback
        feedback = found and {
            "message": found.message,
            "diagnosis": found.diagnosis,
            "file": found.file,
            "line": found.line,
            "step": found.step,
        }
        return {
            "format": JSON_FORMAT,
            "lesson": self.lesson,
            "passed": self.passed,
            "score": self.score,
            "max_score": self.max_score,
            "feedback": feedback,
            "notes": list(self.notes),
            "checks": [asdict(check) for check in self.checks],
        }


def tidy(points: float) -> float:
    """Points without float noise, and whole when they can be."""
    return int(points) if points == int(points) else round(points, 6)


def _concealed(check: CheckResult) -> CheckResult:
    return replace(check, title="Hidden check", status="passed" if check.status == "passed" else "failed", message="")
