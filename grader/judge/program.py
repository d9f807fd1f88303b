"""One program, run for a lesson's checks."""

from functools import partial

from msgspec.structs import replace

from checks.cells import is_notebook
from checks.observation import CheckProbe, Experiment, Failure, Files, Observation, RunScript
from grader import limits
from grader.judge.libraries import misspelling_of
from grader.judge.reference import Reference
from grader.judge.schedule import observe_check
from grader.judge.swaps import observe_with_swaps
from grader.sandbox.sandbox import Sandbox


class Program:
    """A submission gets workers of its own and the lesson's time limit.

    A variant (the starter, a mistake, a mutant or a small edit) gets a short limit, and shares its worker with the
    others that name the same `shares_worker_with`.
    """

    def __init__(self, reference: Reference, own: Files, sandbox: Sandbox, shares_worker_with: object = None) -> None:
        self.reference, self.sandbox = reference, sandbox
        self.files = reference.lesson.program(own)
        self.delivery = reference.libraries.delivery(self.files)
        self.is_variant = shares_worker_with is not None
        # A submission's worker that has seen hidden inputs never runs a visible check, whose output the student reads.
        self.owners = {False: shares_worker_with or object(), True: shares_worker_with or object()}
        self.seen: list[tuple[CheckProbe, list[Observation]]] = []
        self.skipped: tuple[Failure, ...] = ()  # the limits that a notebook's statements have hit
        self.may_leave_traces = not self.is_variant

    def own_files(self, also: str) -> Files:
        """Without those that the lesson gives or borrows, for which the student does not answer here."""
        lesson = self.reference.lesson
        given = {*lesson.starter, *lesson.borrowed} - {also, *lesson.editable}
        return {name: content for name, content in self.files.items() if name not in given}

    def owner(self, index: int) -> object:
        return self.owners[self.reference.lesson.checks[index].hidden]

    def observe(self, index: int, probe: CheckProbe, seconds: float | None = None) -> list[Observation]:
        lesson, run = self.reference.lesson, partial(self._run, index, seconds=seconds)
        case = self.reference.cases[index]
        return observe_check(lesson.checks[index], probe, case, run, self.sandbox, lesson.spec.timeout)

    def observe_alone(self, index: int, probe: CheckProbe, number: int) -> Observation:
        """One trial that loads the file anew, in a worker where nothing has run before."""

        def in_new_worker(part: CheckProbe) -> list[Observation]:
            self.sandbox.release()
            return self._run(index, part, None)

        trials = (probe.trials[0], probe.trials[number]) if probe.watched and number else (probe.trials[number],)
        return observe_with_swaps(in_new_worker, replace(probe, trials=trials), self.reference.cases[index].originals)[
            -1
        ]

    def experiment(self, index: int, experiment: Experiment, seconds: float) -> list[Observation]:
        if self.has_notebook():
            seconds = max(seconds, self.reference.lesson.spec.timeout)  # A cell that was in time must be so again.
        budget = self.reference.reply_budget(index)
        seen = self.sandbox.observe(self.owner(index), self.delivery, experiment, seconds, budget, self.skipped)
        return list(map(self._with_typos_told_apart, seen))

    def loads_each_trial(self, probe: CheckProbe) -> bool:
        return isinstance(probe, RunScript) or bool(probe.watched or probe.trials[0].files)

    def has_notebook(self) -> bool:
        return any(is_notebook(self.files[name]) for name in self.reference.lesson.editable)

    def _run(self, index: int, probe: CheckProbe, seconds: float | None) -> list[Observation]:
        reference = self.reference
        limit = seconds or (reference.short_limit(index) if self.is_variant else reference.lesson.spec.timeout)
        has_crashed = False
        while True:
            budget = reference.reply_budget(index)
            seen = self.sandbox.observe(self.owner(index), self.delivery, probe, limit, budget, self.skipped)
            failure = seen[-1].failure
            if failure and failure.limit == "crash" and not has_crashed:
                has_crashed = True  # A worker that the system killed is no fault of the program's: it must repeat.
            elif failure and seconds is None and not self.is_variant and self._can_skip(failure):
                self.skipped += (failure,)
            else:
                return [self._with_typos_told_apart(one) for one in seen]

    def _can_skip(self, failure: Failure) -> bool:
        is_new = all(failure.statement != known.statement for known in self.skipped)
        return failure.statement is not None and is_new and len(self.skipped) < limits.NOTEBOOK_RETRIES

    def _with_typos_told_apart(self, seen: Observation) -> Observation:
        """`import nmupy` is the student's slip, and no library to install."""

        def checked(failure: Failure | None) -> Failure | None:
            if not failure or not failure.missing_library or self.reference.libraries.includes(failure.missing_library):
                return failure
            meant = misspelling_of(failure.missing_library, self.files)
            return replace(failure, missing_library="", nearby=(meant,)) if meant else failure

        if seen.failure is None and seen.setback is None:
            return seen
        return replace(seen, failure=checked(seen.failure), setback=checked(seen.setback))
