"""Running a failing program again, on small inputs and with edits, for the diagnosis. No verdict rests on it."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from checks.base import Case, CheckFault, RunningCheck, Trial
from checks.observation import (
    CheckProbe,
    Detail,
    EditedCode,
    Evaluate,
    Experiment,
    Failure,
    Observation,
    TrialInput,
)
from checks.source import defined_names, functions, mentions, tree_of
from checks.values import size
from grader.judge.attempt import Attempt
from grader.judge.program import Program
from grader.judge.swaps import sites_to_swap
from grader.judge.tasks import tasks_for
from grader.worker.wire import compile_check

# Work is counted in runs and lines, so that a busy machine says the same thing. The seconds are a backstop for code
# that is slow in a library, and leave out waits for a processor.
RUNS = 3500
SECONDS, _LEAST_SECONDS = 4.0, 0.5
_LINES_A_RUN, _ENTRIES_A_RUN, _BYTES_A_RUN = 200, 100, 500
_RUNS_A_TEST = 6


class Sample(Struct, frozen=True):
    """One set of inputs of one check."""

    index: int
    case: Case
    number: int

    @property
    def handed(self) -> TrialInput:
        return self.case.probe.trials[self.number] if self.case.probe else TrialInput()


class Experiments:
    """They run in the submission's own worker, which still learns no wanted value."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.reference, self.sandbox = attempt, attempt.reference, attempt.program.sandbox
        self.follows_load = _depends_on_top_level(attempt)
        self.tasks = tuple(task.name for task in tasks_for(self.reference, attempt.index))
        self.runs_left: float = RUNS
        failure, timeout = attempt.failure, self.reference.lesson.spec.timeout
        self.is_hurried = failure is not None and failure.limit == "time" and not failure.is_endless
        self.seconds_left = min(SECONDS, max(timeout / 4, _LEAST_SECONDS)) if self.is_hurried else SECONDS
        self.swap_sites: dict[tuple[Program, int], tuple[int, ...]] = {}

    @property
    def is_spent(self) -> bool:
        return self.runs_left <= 0 or self.seconds_left <= 0

    def edited(self, program: Program, file: str, source: bytes) -> Program:
        edited = Program(
            self.reference, program.files | {file: source}, self.sandbox, program.owner(self.attempt.index)
        )
        edited.skipped = program.skipped
        return edited

    def observe(self, program: Program, samples: Sequence[Sample], most_steps: int, detail: Detail) -> list[Trial]:
        return self.try_edits(program, [None], samples, most_steps, detail)[0]

    def replay(self, sample: Sample, most_steps: int, resumes_after: int = 0) -> Trial:
        """The submission's trial, with a snapshot of each line."""
        # A student has asked for this, even of code that runs out of time.
        self.is_hurried, self.seconds_left = False, SECONDS
        probes = (self.probe_for(sample, most_steps),)
        (seen,) = self._run(self.attempt.program, probes, (None,), most_steps, "replay", resumes_after)
        return self._judge(sample, seen, is_edited=False)

    def probe_for(self, sample: Sample, most_steps: int) -> CheckProbe:
        """One that runs the submission on this sample alone."""
        return self._probe(self.attempt.program, [sample], most_steps)

    def try_edits(
        self,
        program: Program,
        edits: Sequence[EditedCode | None],
        samples: Sequence[Sample],
        most_steps: int,
        detail: Detail = "count",
    ) -> list[list[Trial]]:
        """For each edit, its trial on each sample."""
        if not edits or not samples:
            return [[] for _ in edits]
        groups = (list(neighbours) for _, neighbours in groupby(samples, key=lambda sample: id(sample.case)))
        probes = tuple(self._probe(program, group, most_steps) for group in groups)
        seen = iter(self._run(program, probes, tuple(edits), most_steps, detail))
        is_own = program is self.attempt.program
        return [[self._judge(one, next(seen), is_edited=bool(edit) or not is_own) for one in samples] for edit in edits]

    def _probe(self, program: Program, group: list[Sample], most_steps: int) -> CheckProbe:
        index, case = group[0].index, group[0].case
        probe = case.probe
        assert probe
        chosen = replace(probe, trials=tuple(probe.trials[sample.number] for sample in group))
        if not any(trial.swaps for trial in chosen.trials):
            return replace(chosen, watched=())
        if (program, index) not in self.swap_sites:
            (as_written,) = self._run(program, (replace(probe, trials=probe.trials[:1]),), (None,), most_steps, "count")
            self.swap_sites[program, index] = sites_to_swap(as_written.sites, case.originals)
        return replace(chosen, swap_at=self.swap_sites[program, index])

    def _run(
        self,
        program: Program,
        probes: tuple[CheckProbe, ...],
        edits: tuple[EditedCode | None, ...],
        most_steps: int,
        detail: Detail,
        resumes_after: int = 0,
    ) -> list[Observation]:
        """One observation for each trial with each edit, even where an edit has cost the worker its life."""
        experiment = Experiment(
            probes=probes,
            codes=tuple(compile_check(probe.code) if isinstance(probe, Evaluate) else b"" for probe in probes),
            edits=edits,
            most_steps=most_steps,
            follows_load=self.follows_load or any(probe.watched for probe in probes),
            detail=detail,
            is_hurried=self.is_hurried,
            followed=self.tasks,
            ignored_files=tuple(self.reference.lesson.borrowed),
            ignored=_given_functions(program, self.tasks),
            resumes_after=resumes_after,
        )
        width, seen = sum(len(probe.trials) for probe in probes), list[Observation]()
        while len(seen) < width * len(edits):
            more = [Observation(failure=Failure("Stopped", limit="time"))]
            if self.seconds_left > 0:
                before, rest = self.sandbox.seconds_used, replace(experiment, edits=edits[len(seen) // width :])
                more = program.experiment(self.attempt.index, rest, max(self.seconds_left, _LEAST_SECONDS))
                self.seconds_left -= self.sandbox.seconds_used - before
            seen += more + more[-1:] * (-len(more) % width)
        self.runs_left -= _cost(experiment, seen)
        return seen

    def _judge(self, sample: Sample, seen: Observation, *, is_edited: bool) -> Trial:
        check = self.reference.lesson.checks[sample.index]
        assert isinstance(check, RunningCheck)
        is_new_crash = is_edited and not self.attempt.later_crash  # It may only have cut a wrong line off.
        if seen.failure and seen.failure.survived and not self.attempt.failure and not is_new_crash:
            seen = replace(seen, failure=None)  # The crash is in a later part of the file, and is for later.
        try:
            trial = check.judge_alone(sample.case, sample.number, seen)
        except CheckFault:  # The author's judge need not be ready for what an edit gives.
            trial = Trial(passed=False, seen=seen)
        # Names that only served to draw the inputs mean nothing to a student.
        handed = sample.handed
        return replace(trial, inputs=handed.given | handed.swaps | handed.surroundings())


def _given_functions(program: Program, tasks: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """Those that stand in the starter as they do here, and are not the student's to write."""
    found = []
    for file, starter in program.reference.lesson.starter.items():
        lines = program.files[file].splitlines(keepends=True) if file in program.reference.lesson.editable else []
        for name, function in functions(program.files[file]).items() if lines else ():
            if name not in tasks and b"".join(lines[function.lineno - 1 : function.end_lineno]) in starter:
                found.append((file, function.lineno))
    return tuple(found)


def _cost(experiment: Experiment, seen: list[Observation]) -> float:
    inputs = (trial.given | trial.swaps for probe in experiment.probes for trial in probe.trials)
    entries = sum(size(value) for named in inputs for value in named.values())
    is_suite = bool(getattr(experiment.probes[0], "suite", ""))
    compiled = sum(len(edit.source) for edit in experiment.edits if edit)
    return (
        len(seen) * (2 if experiment.follows_load else 1) * (_RUNS_A_TEST if is_suite else 1)
        + sum(one.trace.count for one in seen) / _LINES_A_RUN
        + entries * len(experiment.edits) / _ENTRIES_A_RUN
        + compiled * (6 if experiment.probes[0].watched else 1) / _BYTES_A_RUN
    )


def _depends_on_top_level(attempt: Attempt) -> bool:
    """Otherwise the check only calls functions, and one load of the file serves every run."""
    probe, failure = attempt.case.probe, attempt.failure
    if not isinstance(probe, Evaluate) or probe.watched or probe.trials[0].surroundings():
        return True
    if failure and failure.loading:
        return True
    source = attempt.program.files[probe.file]
    called = {name.partition(".")[0] for name in functions(source)}
    tasks = {task.name.partition(".")[0] for task in tasks_for(attempt.reference, attempt.index)}
    if probe.suite and not tasks:  # Its tests may reach the functions through a module of helpers.
        statements = (line for line in tree_of(source).body if not defined_names(line) & called)
        return not called or any(mentions(line) & called for line in statements)
    setting = (line for line in tree_of(source).body if defined_names(line) & set(probe.names) - called)
    return not tasks or any(mentions(line) & tasks for line in setting)
