"""Trying one program's checks so that an endless loop costs one limit, and only the points that depend on it."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from checks.observation import NEVER_ENDS, Failure, Observation
from grader import limits
from grader.judge.attempt import Attempt, try_check
from grader.judge.program import Program

_FIRST_TRY, _LONGER_BY = 0.04, 4  # seconds, and times


class Pace:
    def __init__(self, program: Program) -> None:
        self.program, self.timeout = program, program.reference.lesson.spec.timeout
        self.has_stalled = False  # The program has spent a whole limit in a loop that gets nowhere.

    def attempt(self, index: int) -> Attempt:
        program, check = self.program, self.program.reference.lesson.checks[index]
        if program.is_variant or not check.is_searched:  # A variant's limit is short anyway.
            return try_check(program, index)
        deadline = program.sandbox.seconds_used + limits.SUITE_TIME * self.timeout
        attempt = self._paced(partial(try_check, program, index))
        # Each of a suite's tests has points of its own, so those after one that hit a limit still run.
        while check.shares_points and _was_cut_short(attempt) and program.sandbox.seconds_used < deadline:
            attempt = self._paced(partial(_go_on, attempt))
        return attempt

    def _paced(self, run: Callable[[float | None], Attempt]) -> Attempt:
        """After one stall, each run is first tried briefly. Code that is only slow still gets the whole limit."""
        seconds = _FIRST_TRY
        while self.has_stalled and seconds < self.timeout / 2:
            attempt = run(seconds)
            if not (failure := _limit_hit(attempt)) or failure.limit != "time":
                return attempt
            if failure.is_endless:
                return attempt
            if _is_stalled(attempt):
                endless = Observation(failure=replace(failure, message=NEVER_ENDS))
                return Attempt(self.program, attempt.index, [*attempt.seen[:-1], endless])
            seconds *= _LONGER_BY
        attempt = run(None)
        if (failure := _limit_hit(attempt)) and not failure.is_endless:  # A proof has cost no limit.
            self.has_stalled = self.has_stalled or _is_stalled(attempt)
        return attempt


def _limit_hit(attempt: Attempt) -> Failure | None:
    return next((one.failure for one in attempt.seen[-1:] if one.failure and one.failure.limit), None)


def _is_stalled(attempt: Attempt) -> bool:
    from grader.judge.stalled import is_stalled  # Few submissions need this.

    return is_stalled(attempt)


def _was_cut_short(attempt: Attempt) -> bool:
    failure = _limit_hit(attempt)
    return failure is not None and not failure.loading and len(attempt.seen) < len(attempt.case.inputs)


def _go_on(attempt: Attempt, seconds: float | None) -> Attempt:
    program, probe = attempt.program, attempt.case.probe
    assert probe
    rest = replace(probe, trials=probe.trials[len(attempt.seen) :])
    return Attempt(program, attempt.index, attempt.seen + program.observe(attempt.index, rest, seconds))
