"""One program, tried on one check."""

import re
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

from msgspec.structs import replace

from checks.base import CheckFault, Trial
from checks.observation import CheckProbe, Evaluate, Failure, Inputs, Observation, RunScript
from checks.source import line_at
from checks.values import Array, Other, Value, class_of, size
from grader.errors import LessonError
from grader.judge.program import Program


def try_check(program: Program, index: int, seconds: float | None = None) -> "Attempt":
    probe = program.reference.cases[index].probe
    if probe is None:
        return Attempt(program, index, [])
    for earlier, seen in program.seen:
        if earlier == probe:
            return Attempt(program, index, seen)
    is_first_run = not program.sandbox.has_worker_for(program.owner(index))
    attempt = Attempt(program, index, program.observe(index, probe, seconds))
    has_hit_limit = any(one.failure and one.failure.limit for one in attempt.seen[-1:])
    is_in_doubt = program.may_leave_traces or (attempt.seen[0].is_shared and not program.is_variant)
    if is_in_doubt and attempt.check.is_searched and not attempt.flawless and not has_hit_limit:
        attempt = _confirmed(attempt, probe, is_first_run=is_first_run)
    if seconds is None or not has_hit_limit:
        program.seen.append((probe, attempt.seen))
    return attempt


def _confirmed(attempt: "Attempt", probe: CheckProbe, *, is_first_run: bool) -> "Attempt":
    """Runs share a process, where Python would start a new one for each. So a failure counts once it repeats alone."""
    program, index = attempt.program, attempt.index
    number = next((n for n, trial in enumerate(attempt.trials) if not trial.passed or attempt.later_crash), 0)
    has_failed_alone = is_first_run and (number == 0 or not program.loads_each_trial(probe))
    if not has_failed_alone and program.loads_each_trial(probe):
        again = Attempt(program, index, [*attempt.seen[:number], program.observe_alone(index, probe, number)])
        if again.flawless_so_far:
            return Attempt(program, index, _each_alone(program, index, probe))
    elif not has_failed_alone:
        program.sandbox.release()
        again = Attempt(program, index, program.observe(index, probe))
        if again.answers != attempt.answers or again.flawless:
            return again
    program.may_leave_traces = False  # It fails just the same alone, so it is taken at its word from here on.
    return attempt


def _each_alone(program: Program, index: int, probe: CheckProbe) -> list[Observation]:
    seen = []
    for number in range(len(probe.trials)):
        seen.append(program.observe_alone(index, probe, number))
        if seen[-1].failure and seen[-1].failure.ends_probe:
            break
    return seen


class Attempt:
    """When the file crashes after doing what the check looks at, that work is judged. `later_crash` is the crash."""

    def __init__(self, program: Program, index: int, seen: list[Observation], *, forgiving: bool = True) -> None:
        self.program, self.index, self.seen = program, index, seen
        self.reference = program.reference
        self.check, self.case = self.reference.lesson.checks[index], self.reference.cases[index]
        probe = self.case.probe
        self.evaluation = probe if isinstance(probe, Evaluate) else None
        self.script = probe if isinstance(probe, RunScript) else None
        self.trials = self._judge(seen)
        if any(map(self._is_set_back, self.trials)):
            causes = (
                (one, one.setback if self._is_set_back(t) else one.failure)
                for one, t in zip(seen, self.trials, strict=False)
            )
            self.trials = self._judge([replace(one, failure=cause) for one, cause in causes])
        self.later_crash = None
        crashes = [trial.seen.failure for trial in self.trials if trial.seen.failure and not trial.passed]
        if forgiving and crashes and all(crash.survived for crash in crashes):
            before = self._judge([replace(one, failure=None) for one in seen])
            if all(trial.passed or self._was_finished(trial, crashes[0]) for trial in before):
                self.trials, self.later_crash = before, crashes[0]
        self.failing = [trial for trial in self.trials if not trial.passed]
        self.passed = not self.failing and len(self.trials) == len(self.case.inputs)

    @property
    def flawless(self) -> bool:
        return self.passed and self.later_crash is None

    @property
    def flawless_so_far(self) -> bool:
        return not self.failing and self.later_crash is None

    def _is_set_back(self, trial: Trial) -> bool:
        """Whether the trial fails because of a notebook cell that had failed before it."""
        seen = trial.seen
        if trial.passed or seen.setback is None:
            return False
        if seen.failure and seen.failure.frames:
            return seen.setback.is_obstacle and not seen.failure.limit
        return self.evaluation is not None or trial.is_blank

    def _was_finished(self, trial: Trial, crash: Failure) -> bool:
        """Whether a wrong result is complete, and so more likely the crash's cause than its effect."""
        probe = self.evaluation
        if probe is None or not crash.frames or crash.is_obstacle:
            return False
        if trial.yours is None and not probe.code.isidentifier():
            return False
        source = self.program.files.get(crash.frames[0].file, b"").splitlines()
        later = b"\n".join(source[crash.frames[0].line - 1 :]).decode(errors="replace")
        return not any(re.search(rf"(?m)^[^=#(\n]*\b{name}\b[^=\n]*=", later) for name in probe.names)

    def _judge(self, seen: list[Observation]) -> list[Trial]:
        try:
            return self.check.judge(self.case, seen, self.program.own_files(also=self.check.file))
        except CheckFault as fault:
            raise LessonError(f"{self.reference.lesson.place(self.check.line)}: {fault}") from fault

    def tests_the_same_code(self, other: "Attempt") -> bool:
        own, theirs = self.evaluation, other.evaluation
        return bool(own and theirs and own.file == theirs.file and set(own.names) == set(theirs.names))

    @cached_property
    def smallest(self) -> Trial:
        return easiest(self.failing or self.trials)

    @property
    def failure(self) -> Failure | None:
        return self.smallest.seen.failure if any(trial.seen.failure for trial in self.failing) else None

    @cached_property
    def answers(self) -> tuple[Value, ...]:
        """Up to the first limit, where a known mistake's run ends."""
        stops = (n for n, one in enumerate(self.trials, 1) if one.seen.failure and one.seen.failure.limit)
        return answers_in([replace(one, seen=self.comparable(one.seen)) for one in self.trials[: next(stops, None)]])

    def comparable(self, seen: Observation) -> Observation:
        """ "invalid syntax" says nothing without its line. A digest keeps the solution's words out of a recording."""
        failure = seen.failure
        if not failure or "SyntaxError" not in failure.bases or not failure.frames:
            return seen
        line = line_at(self.program.files.get(failure.frames[-1].file, b""), failure.frames[-1].line)
        return replace(seen, failure=replace(failure, message=f"{crc32(f'{failure.message}{[line]!r}'.encode()):08x}"))

    def number_of(self, trial: Trial) -> int:
        return next(number for number, own in enumerate(self.trials) if own is trial)


def easiest(trials: Sequence[Trial]) -> Trial:
    """The one that is easiest to follow. An obstacle or a limit comes before all else."""
    for trial in reversed(trials):
        if trial.seen.failure and (trial.seen.failure.limit or trial.seen.failure.is_obstacle):
            return trial
    return min(trials, key=lambda trial: effort(trial.inputs))


def answers_in(trials: Sequence[Trial]) -> tuple[Value, ...]:
    """What a program did in each trial, in a form that another program's can equal."""
    return tuple(map(_answer, trials))


def _answer(trial: Trial) -> Value:
    failure = trial.seen.failure
    if failure is None or trial.passed:
        is_other_class = class_of(trial.yours) and class_of(trial.yours) != class_of(trial.wanted)
        return Other("object", class_of(trial.yours)) if is_other_class else trial.yours
    if failure.limit:
        return Other("object", f"{failure.limit} limit")
    digest = failure.message if "SyntaxError" in failure.bases else f"{crc32(failure.message.encode()):08x}"
    return Other("object", f"{failure.kind} {digest}")


def effort(inputs: Inputs) -> tuple[int, int]:
    """How much there is to read."""
    total = sum(map(size, inputs.values()))
    return total, len(repr([_numbers(value) for value in inputs.values()])) if total < 50 else 0


def _numbers(value: Value) -> object:
    return value.numbers() if isinstance(value, Array) else value
