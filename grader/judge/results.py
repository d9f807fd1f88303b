"""A submission's status on every check."""

from collections.abc import Iterator

from checks.observation import Files, Frame, RunScript
from checks.source import is_main_guard, tree_of
from grader.judge.attempt import Attempt
from grader.judge.pace import Pace
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.report import Status
from grader.sandbox.sandbox import Sandbox

_ENOUGH_TRIALS = 4


class Results:
    """A check that is blocked has no attempt."""

    def __init__(self, program: Program, attempts: dict[int, Attempt]) -> None:
        self.program, self.lesson, self.attempts = program, program.reference.lesson, dict(attempts)
        indices = range(len(self.lesson.checks))
        self.statuses: dict[int, Status] = {
            i: self._status(attempts[i]) if i in attempts else "blocked" for i in indices
        }
        self.spoilers: list[str] = []  # the student's earlier files, with which the results would have been worse
        self._charge_each_crash_once()
        self._withhold_free_points()

    def _status(self, attempt: Attempt) -> Status:
        if attempt.passed:
            return "passed"
        from grader.judge.started import is_unstarted  # A submission that passes never loads this.

        same_file = (
            other for other in self.attempts.values() if other.script and other.check.file == attempt.check.file
        )
        if is_unstarted(attempt, is_first_of_its_file=next(same_file, None) is attempt):
            return "not_started"
        return "error" if attempt.failure else "failed"

    def _charge_each_crash_once(self) -> None:
        """A file that crashes partway keeps the points for what it did before, but never all of them."""
        charged = set()
        for index, attempt in list(self.attempts.items()):
            if (failure := attempt.failure) and failure.loading and self.statuses[index] == "error":
                if (failure.kind, failure.frames[-1:]) in charged:
                    self.statuses[index] = "blocked"
                    del self.attempts[index]
                charged.add((failure.kind, failure.frames[-1:]))
        # A crash that no check has run into falls to the last visible check that it came after.
        for attempt in sorted(self.attempts.values(), key=lambda attempt: (attempt.check.hidden, -attempt.index)):
            if (crash := attempt.later_crash) and attempt.passed and (crash.kind, crash.frames[-1:]) not in charged:
                charged.add((crash.kind, crash.frames[-1:]))
                self.attempts[attempt.index] = Attempt(self.program, attempt.index, attempt.seen, forgiving=False)
                self.statuses[attempt.index] = "error"

    def _withhold_free_points(self) -> None:
        """Code that does nothing breaks no rule, so a rule counts only beside a running check that passes."""
        cases, step_of = self.program.reference.cases, self.lesson.step_of
        for index, status in self.statuses.items():
            if cases[index].probe is None and status == "passed":
                running = [i for i in self.statuses if cases[i].probe]
                beside = [self.statuses[i] for i in [i for i in running if step_of[i] == step_of[index]] or running]
                if beside and "passed" not in beside:
                    self.statuses[index] = "not_started" if set(beside) == {"not_started"} else "blocked"

    def share(self, index: int) -> float:
        """The part of a check's points that is earned."""
        status, attempt = self.statuses[index], self.attempts.get(index)
        if status in ("failed", "error") and attempt and attempt.failing:
            return attempt.check.share(attempt.case, attempt.trials)
        return int(status == "passed")

    def focus(self, step: int | None = None) -> Attempt | None:
        """The failing check to talk about, within one step if it is given."""
        failing = [attempt for attempt in self.attempts.values() if not attempt.passed]
        if step is not None:
            own = [attempt for attempt in failing if self.lesson.step_of[attempt.index] == step]
            blocked = any(s == "blocked" and self.lesson.step_of[i] == step for i, s in self.statuses.items())
            failing = own or [attempt for attempt in failing if blocked and self.statuses[attempt.index] == "error"]
        if not failing:
            return None
        if stopped := next((attempt for attempt in failing if attempt.failure and attempt.failure.is_obstacle), None):
            return stopped
        first = failing[0]
        if len(first.trials) >= _ENOUGH_TRIALS or not first.case.probe or (first.failure and first.failure.ends_probe):
            return first
        # One example is thin evidence. A check of the same code on many inputs says more.
        richer = (a for a in failing if len(a.trials) >= _ENOUGH_TRIALS and self._same_subject(first, a))
        return next(richer, first)

    def peers_of(self, attempt: Attempt) -> list[Attempt]:
        """The other attempts that may bear on what is said about this one. Nothing hidden reaches a student so."""
        return [
            one for one in self.attempts.values() if one is not attempt and one.check.hidden <= attempt.check.hidden
        ]

    def _same_subject(self, first: Attempt, other: Attempt) -> bool:
        if first.check.hidden != other.check.hidden:
            return False
        if self.statuses[other.index] == "not_started" != self.statuses[first.index]:
            return False
        if first.script:
            same_step = self.lesson.step_of[first.index] == self.lesson.step_of[other.index]
            return same_step and other.evaluation is not None
        from grader.judge.tasks import tasks_for

        own, others = (set(tasks_for(one.reference, one.index)) for one in (first, other))
        return first.tests_the_same_code(other) and others <= own


def judge(
    reference: Reference, own: Files, sandbox: Sandbox, shares_worker_with: object = None, *, only_visible: bool = False
) -> Results:
    return results_of(Program(reference, own, sandbox, shares_worker_with), only_visible=only_visible)


def results_of(program: Program, *, only_visible: bool = False) -> Results:
    """What the program has been seen to do already is not run again."""
    return Results(program, {attempt.index: attempt for attempt in attempts_of(program, only_visible=only_visible)})


def attempts_of(program: Program, *, only_visible: bool = False) -> Iterator[Attempt]:
    """Each check in turn, the visible ones first, but for those whose file has already failed to load."""
    checks, cases = program.reference.lesson.checks, program.reference.cases
    unloadable, pace = set(), Pace(program)
    for index in sorted(range(len(checks)), key=lambda i: checks[i].hidden):
        way_in = checks[index].file, isinstance(cases[index].probe, RunScript)  # A file may import and yet not run.
        if way_in not in unloadable and not (only_visible and checks[index].hidden):
            attempt = pace.attempt(index)
            if _cannot_load(attempt):
                unloadable.add(way_in)
            yield attempt


def _cannot_load(attempt: Attempt) -> bool:
    failure, probe = attempt.failure if len(attempt.trials) == 1 else None, attempt.case.probe
    if not failure or not failure.loading or not probe or probe.trials[0].surroundings():
        return False
    if attempt.program.has_notebook():  # A cell spoils only itself, until too many have hit a limit.
        return failure.statement is not None and all(failure.statement != f.statement for f in attempt.program.skipped)
    if failure.limit and attempt.evaluation:
        return all(_runs_on_import(frame, attempt) for frame in failure.frames[:1])
    return bool(failure.limit) or "SyntaxError" in failure.bases


def _runs_on_import(frame: Frame, attempt: Attempt) -> bool:
    """A file that lacks a name is also tried as a script, and a check may import a file that no other does."""
    guards = filter(is_main_guard, tree_of(attempt.program.files[frame.file]).body)
    is_guarded = any(guard.lineno <= frame.line <= (guard.end_lineno or 0) for guard in guards)
    return frame.file == attempt.check.file and not is_guarded
