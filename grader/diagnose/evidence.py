"""What a failing program does on the small inputs of all the checks that test the same code."""

import ast
import math
from collections import Counter
from functools import cached_property

from msgspec.msgpack import encode

from checks.base import Trial
from checks.observation import ENDLESS, WAITS_FOR_EVER, Failure, Files
from checks.source import functions, is_empty_loop, tree_of
from grader.diagnose.split import condition_for
from grader.edits.code import Code, Loop
from grader.edits.scene import Scene
from grader.judge.attempt import Attempt, effort
from grader.judge.experiments import Experiments, Sample
from grader.judge.program import Program
from grader.judge.tasks import tasks_for

# The student's line; the starter's, in a function that is to be written; one in a function that has passed its checks.
OWN, GIVEN, PASSED = 0, 2, 4

_MOST_SAMPLES, _SAMPLES_IN_A_HURRY, _FEW_SAMPLES = 44, 6, 3
_MOST_SOURCE = 200_000
_STEPS, _STEPS_OF_A_LONG_RUN = 4000, 100_000


class Evidence:
    """The submission's, or that of a version with some edits made. `trials` has one for each sample."""

    def __init__(self, experiments: Experiments, program: Program, samples: list[Sample], most_steps: int) -> None:
        self.experiments, self.program, self.samples, self.most_steps = experiments, program, samples, most_steps
        self.trials = experiments.observe(program, samples, most_steps, "lines")

    def of(self, program: Program) -> "Evidence":
        return Evidence(self.experiments, program, self.samples, self._steps_for_a_version)

    def is_mended_in(self, program: Program) -> bool:
        trials = self.experiments.observe(program, self.samples, self._steps_for_a_version, "count")
        return all(trial.passed for trial in trials)

    @property
    def _steps_for_a_version(self) -> int:
        has_endless = any(map(is_endless, self.trials))  # Nothing then shows how long a right run may be.
        return self.most_steps if has_endless else min(self.most_steps, self.steps_for_an_edit)

    @cached_property
    def steps_for_an_edit(self) -> int:
        """Many edits make a loop endless, so each gets only a few times the lines that the program runs now."""
        return 600 + 3 * max((trial.seen.trace.count for trial in self.trials if not is_endless(trial)), default=0)

    @cached_property
    def failing(self) -> list[int]:
        """The positions of the trials that fail: the commonest symptom first, and the easiest to follow."""
        symptoms = {position: _symptom(trial) for position, trial in enumerate(self.trials) if not trial.passed}
        counts = Counter(symptoms.values())
        return sorted(symptoms, key=lambda position: (-counts[symptoms[position]], _effort(self.trials[position])))

    @property
    def has_one_symptom(self) -> bool:
        return len({_symptom(self.trials[position]) for position in self.failing}) == 1

    def turn_to_another_symptom(self) -> bool:
        """Put the trials that fail in another way first, if there are any."""
        first = _symptom(self.trials[self.failing[0]])
        self.failing.sort(key=lambda position: _symptom(self.trials[position]) == first)
        for stale in "traced", "scenes":
            vars(self).pop(stale, None)
        return _symptom(self.trials[self.failing[0]]) != first

    def lines_run(self, file: str) -> set[int]:
        return {line for p in self.failing for name, line in self.trials[p].seen.trace.lines if name == file}

    def condition_for(self, positions: list[int]) -> str:
        return condition_for([self.trials[p] for p in positions], [trial for trial in self.trials if trial.passed])

    @cached_property
    def traced(self) -> Trial:
        """The smallest failing trial once more, by itself, with the values that each line sets."""
        return self.experiments.observe(self.program, [self.samples[self.failing[0]]], self.most_steps, "values")[0]

    @cached_property
    def scenes(self) -> list[Scene]:
        """One for each of the student's files that the traced trial ran."""
        attempt = self.experiments.attempt
        stores_in = {task.stores_in for task in tasks_for(attempt.reference, attempt.index)}
        stores_in = {target for target in stores_in if target.startswith("self.")}
        own, ran = self.program.own_files(also=""), dict.fromkeys(file for file, _ in self.traced.seen.trace.lines)
        files = (file for file in ran if file in own and len(own[file]) < _MOST_SOURCE)
        lesson = attempt.reference.lesson
        step = lesson.spec.steps[lesson.step_of[attempt.index] - 1]
        instructions = f"{step.task} {step.text}"
        return [Scene(Code(own[file]), file, self.traced, self.trials, stores_in, instructions) for file in files]


def gather(attempt: Attempt, peers: list[Attempt], *, only_smallest: bool = False) -> Evidence | None:
    """None when the failure cannot be repeated in a short run."""
    failure = attempt.failure
    if attempt.case.probe is None or not attempt.check.is_searched or (failure and not _can_be_followed(failure)):
        return None
    if failure and failure.limit and not _repeats(attempt.program.files, failure):
        return None  # It is held up in a library, where no tracer follows.
    experiments, samples = Experiments(attempt), []
    for one in attempt, *(peer for peer in peers if not only_smallest and _bears_on(attempt, peer)):
        case = attempt.reference.small_case(one.index, experiments.sandbox)
        count = len(case.inputs) if case else one.case.first_calls
        if case or count == 1 or one.check.shares_points:
            samples += [Sample(one.index, case or one.case, n) for n in range(count)]
    samples = list({_identity(sample): sample for sample in samples}.values())
    if only_smallest:
        samples = sorted(samples, key=lambda sample: effort(sample.case.inputs[sample.number]))[:_FEW_SAMPLES]
    if experiments.is_hurried:
        samples = samples[:: math.ceil(len(samples) / _SAMPLES_IN_A_HURRY) or 1]
    evidence = _usable(Evidence(experiments, attempt.program, samples[:_MOST_SAMPLES], _STEPS), attempt)
    if only_smallest and not evidence.failing:
        return gather(attempt, peers)
    if not evidence.failing:  # It takes one of the check's own inputs to show the mistake.
        own = sorted(attempt.failing, key=_effort)[:4] + [trial for trial in attempt.trials if trial.passed][:4]
        samples = [Sample(attempt.index, attempt.case, attempt.number_of(trial)) for trial in own] + evidence.samples
        evidence = _usable(Evidence(experiments, attempt.program, samples, _STEPS_OF_A_LONG_RUN), attempt)
    return evidence if evidence.failing and experiments.seconds_left > 0 else None


def _bears_on(attempt: Attempt, peer: Attempt) -> bool:
    """A check that has inputs enough to show its own mistake is not mixed up with another's."""
    if not attempt.tests_the_same_code(peer):
        return False
    step_of = attempt.reference.lesson.step_of
    is_alike = type(peer.check) is type(attempt.check) and step_of[peer.index] == step_of[attempt.index]
    if peer.passed or is_alike or peer.check.what_ran() == attempt.check.what_ran():
        return True
    return attempt.reference.small_case(attempt.index, attempt.program.sandbox) is None


def _identity(sample: Sample) -> tuple[int, bytes]:
    """Small draws often come out alike."""
    return sample.index, encode((sample.handed.given, sample.handed.swaps, sample.handed.surroundings()))


def _can_be_followed(failure: Failure) -> bool:
    is_at_work = failure.limit in (None, "time", "memory", "output") and failure.message != WAITS_FOR_EVER
    return is_at_work and failure.kind != "NeverSet"


def _repeats(files: Files, failure: Failure) -> bool:
    """Whether the program was in a loop or a recursion of its own."""
    trees = ((ast.walk(tree_of(files.get(frame.file, b""))), frame.line) for frame in failure.frames)
    loops = (
        n for nodes, line in trees for n in nodes if isinstance(n, Loop) and n.lineno <= line <= (n.end_lineno or 0)
    )
    return not all(map(is_empty_loop, loops)) or len({frame.function for frame in failure.frames}) < len(failure.frames)


def _usable(evidence: Evidence, attempt: Attempt) -> Evidence:
    """Being cut short shows a mistake only in a program that has also hit a real limit. An obstacle never does."""
    has_hit_limit = attempt.failure and (attempt.failure.limit or attempt.failure.kind == "RecursionError")
    kept = [
        position
        for position, trial in enumerate(evidence.trials)
        if not (failure := trial.seen.failure) or not (failure.is_obstacle or (is_endless(trial) and not has_hit_limit))
    ]
    evidence.samples, evidence.trials = [evidence.samples[p] for p in kept], [evidence.trials[p] for p in kept]
    return evidence


def is_endless(trial: Trial) -> bool:
    return trial.seen.failure is not None and trial.seen.failure.kind == ENDLESS


def _symptom(trial: Trial) -> object:
    failure = trial.seen.failure
    if failure is None:
        return trial.yours is None
    return failure.kind if failure.kind == ENDLESS else (failure.kind, failure.frames[-1:])


def _effort(trial: Trial) -> tuple[int, int]:
    """A check that is written as one call has no inputs but the arguments in it."""
    steps = trial.seen.trace.steps
    return effort(trial.inputs if trial.inputs or not steps else steps[0].sets)


def suspects(attempt: Attempt, peers: list[Attempt], file: str, program: Program | None = None) -> dict[int, int]:
    """The lines that may be at fault, each with how unlikely that is: OWN, GIVEN or PASSED."""
    reference, source = attempt.reference, (program or attempt.program).files.get(file, b"")
    given = set(map(bytes.strip, reference.lesson.starter.get(file, b"").splitlines()))
    lines = {number: OWN for number, line in enumerate(source.splitlines(), 1) if line.strip() not in given}
    tasks = {task.name for task in tasks_for(reference, attempt.index)}
    passed = (peer for peer in peers if peer.passed and peer.case.probe and len(peer.trials) > 1)
    cleared = [{task.name for task in tasks_for(reference, peer.index)} for peer in passed]
    trusted = set[str]().union(*(names for names in cleared if not tasks <= names))
    for name, function in functions(source).items():
        own = range(function.lineno, (function.end_lineno or 0) + 1)
        if name in trusted:
            lines |= dict.fromkeys(lines.keys() & set(own), PASSED)
        elif name in tasks:
            lines = dict.fromkeys(own, GIVEN) | lines
    return lines
