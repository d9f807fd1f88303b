"""What a submission is compared with: the solution's behaviour, observed once or read from a recording."""

from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from checks.base import Case, Check, RunningCheck
from checks.values import size
from grader import limits
from grader.course import recording
from grader.course.model import Lesson
from grader.course.recording import Behaviour, RecordedMistake, Task
from grader.errors import LessonError
from grader.judge.cases import PRACTICE_SEED, case_from, observe_solution
from grader.judge.libraries import LessonLibraries
from grader.sandbox.sandbox import Sandbox


class Observed(Struct):
    """All that is known of a lesson's own programs. The dicts are by check, and are filled as they are needed."""

    cases: tuple[Case, ...]
    tasks: dict[int, tuple[Task, ...]] = {}
    starter: dict[int, Behaviour | None] = {}
    mistakes: dict[tuple[int, int], Behaviour | None] = {}  # by mistake and check


class Reference:
    """Threads may share one."""

    def __init__(
        self, lesson: Lesson, sandbox: Sandbox, seed: int = PRACTICE_SEED, observed: Observed | None = None
    ) -> None:
        self.lesson = lesson
        self.libraries = LessonLibraries(lesson)
        self.recorded_mistakes: tuple[RecordedMistake, ...] = ()  # in a students' edition, which has no edits to run
        if lesson.recording:
            observed = self._replay(recording.decode(lesson.recording, lesson.folder))
        self.observed = observed or Observed(observe_solution(lesson, self.libraries, sandbox, seed))
        self.cases = self.observed.cases
        self.says = [mistake.say for mistake in self.recorded_mistakes or lesson.spec.mistakes]
        self._all_seconds = sum({id(case): case.seconds for case in self.cases}.values())
        self._budgets = [
            limits.REPLIES + 32 * sum(size(seen.value) + len(seen.printed) for seen in case.wanted)
            for case in self.cases
        ]

    def short_limit(self, index: int) -> float:
        """Ample time for a program that works as the solution does.

        The solution may have paid for a library's first use in any check, so the time of them all is allowed for.
        """
        return min(self.lesson.spec.timeout, 0.25 + 10 * self.cases[index].seconds + 3 * self._all_seconds)

    def reply_budget(self, index: int) -> int:
        return self._budgets[index]

    def _replay(self, recorded: recording.Recording) -> Observed:
        lesson = self.lesson
        if recorded.fingerprint != fingerprint(lesson.checks):
            raise LessonError(f"{lesson.place(1)}: The checks were edited after publishing. Get a fresh copy.")
        self.recorded_mistakes = recorded.mistakes
        cases = (
            case_from(facts, check, lesson) if isinstance(check, RunningCheck) else Case()
            for facts, check in zip(recorded.checks, lesson.checks, strict=True)
        )
        return Observed(tuple(cases), dict(enumerate(recorded.tasks)))


def fingerprint(checks: Iterable[Check]) -> int:
    """Changes when a recording would no longer fit the checks."""
    return crc32("\n".join(check.what_ran() for check in checks).encode())
