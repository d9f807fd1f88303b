"""What a submission is compared with: the solution's behaviour, observed once or read from a recording."""

from collections.abc import Iterable
from zlib import crc32

from msgspec import Struct

from checks.base import Case, Check, RunningCheck
from checks.kinds.output import with_other_answers
from checks.values import Value, size
from grader import limits
from grader.course import recording
from grader.course.model import Lesson
from grader.course.recording import Behaviour, RecordedMistake, Task
from grader.errors import LessonError
from grader.judge.cases import PRACTICE_SEED, case_from, observe_small_case, observe_solution
from grader.judge.inputs import is_drawn
from grader.judge.libraries import LessonLibraries
from grader.sandbox.sandbox import Sandbox

_LARGE_INPUT = 2000  # entries


class Observed(Struct):
    """All that is known of a lesson's own programs. The dicts are by check, and are filled as they are needed."""

    cases: tuple[Case, ...]
    tasks: dict[int, tuple[Task, ...]] = {}
    starter: dict[int, Behaviour | None] = {}
    mistakes: dict[tuple[int, int], Behaviour | None] = {}  # by mistake and check
    openings: dict[tuple[int, int], Value] = {}  # the same, for the first trial's answer alone
    causes: dict[int, str] = {}  # by mistake: the kind of slip that it is, if it is one
    small_cases: dict[int, Case | None] = {}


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
        self.cases = with_other_answers(lesson.checks, self.observed.cases)
        self.says = [mistake.say for mistake in self.recorded_mistakes or lesson.spec.mistakes]
        pairs = zip(self.observed.cases, lesson.checks, strict=True)
        self._all_seconds = sum({id(case): case.seconds for case, check in pairs if check.is_searched}.values())
        self._budgets = [
            limits.REPLIES + 32 * sum(size(seen.value) + len(seen.printed) for seen in case.wanted)
            for case in self.cases
        ]

    def short_limit(self, index: int) -> float:
        """Ample time for a program that works as the solution does.

        The solution may have paid for a library's first use in any check, so the time of them all is allowed for.
        """
        times = 10 if self.lesson.checks[index].is_searched else 1  # The others' seconds are those of many runs.
        return min(self.lesson.spec.timeout, 0.25 + times * self.cases[index].seconds + 3 * self._all_seconds)

    def small_case(self, index: int, sandbox: Sandbox) -> Case | None:
        """None where the inputs are fixed, private or large."""
        known, check = self.observed.small_cases, self.lesson.checks[index]
        if index not in known and not self.lesson.recording and isinstance(check, RunningCheck):
            least = min(sum(map(size, inputs.values())) for inputs in self.cases[index].inputs)
            is_possible = check.is_searched and is_drawn(check) and not check.reads_private() and least < _LARGE_INPUT
            known[index] = observe_small_case(self.lesson, self.libraries, sandbox, check) if is_possible else None
        return known.get(index)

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
        small = zip(recorded.small_checks, lesson.checks, strict=False)
        return Observed(
            tuple(cases),
            tasks=dict(enumerate(recorded.tasks)),
            causes={number: mistake.cause for number, mistake in enumerate(recorded.mistakes)},
            small_cases={
                index: case_from(facts, check, lesson)
                for index, (facts, check) in enumerate(small)
                if facts and isinstance(check, RunningCheck)
            },
        )


def fingerprint(checks: Iterable[Check]) -> int:
    """Changes when a recording would no longer fit the checks."""
    return crc32("\n".join(check.what_ran() for check in checks).encode())
