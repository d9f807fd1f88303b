"""Observing the solution on each check's inputs, and making the case that submissions are judged by."""

import ast
import time
from functools import partial

from msgspec.structs import replace

from checks import closeness
from checks.base import Case, CheckFault, RunningCheck
from checks.imports import reached
from checks.kinds.growth import GrowthCheck
from checks.kinds.own_tests import OwnTestsCheck
from checks.kinds.suite import SuiteCheck, doctests_in
from checks.observation import (
    CLOCK,
    SUITE,
    CheckProbe,
    Differentiate,
    Draw,
    Evaluate,
    Failure,
    Inputs,
    Observation,
    Probe,
    RunScript,
)
from checks.show import show
from checks.source import Function, defined_names, free_names, is_builtin, mentions, tree_of, words
from checks.text import visible
from checks.values import Group, is_finite
from grader import limits
from grader.course.model import Lesson
from grader.course.recording import RecordedCheck, recorded_run
from grader.errors import LearnError, LessonError
from grader.judge.inputs import draw_inputs, draw_sizes, with_trials
from grader.judge.libraries import LessonLibraries, install_command
from grader.judge.schedule import observe_check
from grader.judge.swaps import built_values
from grader.sandbox.sandbox import Sandbox

PRACTICE_SEED = 0
_SMALL_SEED = 7919
_SMALL_TRIALS, _SMALL_RERUNS = 28, 6


def observe_solution(lesson: Lesson, libraries: LessonLibraries, sandbox: Sandbox, seed: int) -> tuple[Case, ...]:
    observer = _Observer(lesson, libraries, sandbox, seed)
    cases = []
    for check in lesson.checks:
        try:
            cases.append(observer.case(check) if isinstance(check, RunningCheck) else Case())
            check.check_solution(cases[-1])
        except CheckFault as fault:
            raise LessonError(f"{lesson.place(check.line)}: {fault}") from fault
    return tuple(cases)


def observe_small_case(
    lesson: Lesson, libraries: LessonLibraries, sandbox: Sandbox, check: RunningCheck
) -> Case | None:
    """The check on small inputs, which are the same whatever the seed. They earn no points, and serve the diagnosis."""
    check = replace(check, trials=min(3 * check.trials, _SMALL_RERUNS if check.rerun_with else _SMALL_TRIALS))
    try:
        case = _Observer(lesson, libraries, sandbox, _SMALL_SEED).small_case(check)
        check.check_solution(case)
    except CheckFault:
        return None
    return case


def case_from(recorded: RecordedCheck, check: RunningCheck, lesson: Lesson) -> Case:
    """From the bare facts of the solution's run, which are all that a students' edition has."""
    probe = with_trials(check.probe(), check, recorded.inputs, recorded.originals)
    if isinstance(probe, RunScript):
        probe = replace(probe, is_given=probe.file not in lesson.editable)
    else:
        probe = replace(probe, names=recorded.names, afresh=recorded.afresh)
    if recorded.ends_with_second_call:
        probe = replace(probe, trials=(*probe.trials[:-1], replace(probe.trials[-2], is_second_call=True)))
    wanted = tuple(run.observation() for run in recorded.wanted)
    found = [numbers for seen in wanted for numbers in check.quantities(seen)]
    surroundings, bits = _magnitudes(probe, wanted)
    noise = recorded.noise
    if noise is None:
        noise = closeness.noise_between(found, None, closeness.noise_ceiling(found, surroundings, bits))
    scales = closeness.scales_of(found, noise, surroundings)
    return Case(probe, recorded.inputs, wanted, recorded.seconds, recorded.originals, scales, bits, recorded.errors)


def _magnitudes(probe: CheckProbe, wanted: tuple[Observation, ...]) -> tuple[float, int]:
    """The largest number that the code is handed, and the bits of the narrowest float that goes in or comes out."""
    handed = [value for trial in probe.trials for value in (trial.given | trial.swaps).values()]
    bits = min(closeness.narrowest(handed), closeness.narrowest(seen.value for seen in wanted))
    return closeness.largest(handed), bits


def _recipe(check: RunningCheck) -> str:
    """All that decides a check's case. Checks with one recipe share one run."""
    inputs = (check.given, check.examples, check.rerun_with, check.trials, check.fixed_surroundings(), check.hidden)
    of_some_kinds = [getattr(check, key, None) for key in ("wrt", "up_to", "order")]
    lists_lines = check.reads_output and bool(getattr(check, "expect", ""))
    return repr((check.probe(), check.solution_probe(), type(check), of_some_kinds, lists_lines, inputs))


class _Observer:
    def __init__(self, lesson: Lesson, libraries: LessonLibraries, sandbox: Sandbox, seed: int) -> None:
        self.lesson, self.sandbox, self.seed = lesson, sandbox, seed
        self.files = lesson.program(lesson.solution) | lesson.private
        self.delivery = libraries.delivery(self.files, also=["numpy.random"], with_private=True)
        self.owners = {False: object(), True: object()}  # Visible and hidden checks run apart, as a submission's do.
        self.cases: dict[str, Case] = {}
        self.draws: dict[str, list[Observation]] = {}

    def case(self, check: RunningCheck) -> Case:
        if (key := _recipe(check)) not in self.cases:
            self.cases[key] = self._new_case(check, self._inputs(check), may_call_twice=True)
        return self.cases[key]

    def _inputs(self, check: RunningCheck) -> tuple[Inputs, ...]:
        if isinstance(check, OwnTestsCheck):
            return check.inputs()
        if isinstance(check, GrowthCheck):
            return draw_sizes(check, self.seed, partial(self._observe, check))
        if not isinstance(check, SuiteCheck):
            return draw_inputs(check, self.seed, partial(self._draw, check))
        if check.place == "solution":
            tests = doctests_in(self.files[check.tests])
        else:
            seen = self._observe(check, with_trials(check.listing(), check, ({},), ()))
            self._require_sound(check, ({},), seen)
            tests = tuple({"test": name} for name in seen[0].value.items) if isinstance(seen[0].value, Group) else ()
        if not tests:
            raise CheckFault(f"No tests are found in {check.tests}.")
        return tests

    def small_case(self, check: RunningCheck) -> Case:
        """Without the inputs on which the solution itself fails, as a mean of no numbers would."""
        inputs = draw_inputs(check, self.seed, partial(self._observe, check), small=True)
        seen = self._run(check, self._completed(check.solution_probe(), check, inputs))
        usable = tuple(
            drawn
            for drawn, one in zip(inputs, seen, strict=False)
            if (check.tolerates(one.failure) if one.failure else is_finite(one.value))
        )
        if not usable:
            raise CheckFault("The solution fails on all small inputs.")
        return self._new_case(check, usable)

    def _observe(self, check: RunningCheck, probe: Probe) -> list[Observation]:
        return self.sandbox.observe(self.owners[check.hidden], self.delivery, probe, self.lesson.spec.timeout)

    def _draw(self, check: RunningCheck, probe: Draw) -> list[Observation]:
        """Checks often share their `given`, and a sample of a large file is slow to draw."""
        if (key := repr(probe)) not in self.draws:
            self.draws[key] = self._observe(check, probe)
        return self.draws[key]

    def _run(self, check: RunningCheck, probe: CheckProbe) -> list[Observation]:
        return observe_check(check, probe, None, partial(self._observe, check), self.sandbox, self.lesson.spec.timeout)

    def _new_case(self, check: RunningCheck, inputs: tuple[Inputs, ...], *, may_call_twice: bool = False) -> Case:
        probe = self._completed(check.solution_probe(), check, inputs)
        self.sandbox.start_worker(self.owners[check.hidden], self.delivery)
        started = time.monotonic()
        seen = self._run(check, probe)
        seconds = time.monotonic() - started
        self._require_sound(check, inputs, seen)
        originals = built_values(seen[0].sites)
        for name in check.rerun_with.keys() - originals.keys():
            if not any(name in words(other) for other in check.rerun_with.values()):
                raise CheckFault(f"`rerun_with` names `{name}`, but the solution's {probe.file} never sets it.")
        wanted, errors = zip(*map(check.read_solution, seen), strict=True)
        own = self._completed(check.probe(), check, inputs)
        recorded = RecordedCheck(
            inputs=inputs,
            wanted=tuple(recorded_run(one, with_output=check.reads_output) for one in wanted),
            seconds=seconds,
            names=own.names if isinstance(own, Evaluate) else (),
            afresh=isinstance(own, Evaluate) and own.afresh,
            originals=originals,
            noise={} if isinstance(probe, Differentiate) else self._noise(check, probe, wanted),
            errors=errors if any(errors) else (),
        )
        if may_call_twice and self._answers_twice_alike(check, probe, seen[-1]):
            inputs, runs = (*inputs, inputs[-1]), (*recorded.wanted, recorded.wanted[-1])
            recorded = replace(recorded, inputs=inputs, wanted=runs, ends_with_second_call=True)
        return case_from(recorded, check, self.lesson)

    def _answers_twice_alike(self, check: RunningCheck, probe: CheckProbe, last: Observation) -> bool:
        """With files, each trial imports anew, so only a second call can show what is kept from one to the next."""
        is_a_call = type(probe) is Evaluate and check.is_searched and not probe.suite and not probe.watched
        if not is_a_call or not probe.trials[-1].files or last.failure:
            return False
        return self._run(check, replace(probe, trials=(replace(probe.trials[-1], is_second_call=True),))) == [last]

    def _require_sound(self, check: RunningCheck, inputs: tuple[Inputs, ...], seen: list[Observation]) -> None:
        for drawn, one in zip(inputs, seen, strict=False):
            if one.failure and not check.tolerates(one.failure):
                if module := one.failure.missing_library:
                    raise LearnError(
                        f"{self.lesson.id} needs the library `{module}`, which is not installed. "
                        f"Install it with `{install_command(module)}`."
                    )
                given = ", ".join(f"{name} = {show(value)}" for name, value in drawn.items())
                fault = f"The solution {_what_went_wrong(one.failure)}"
                raise CheckFault(f"{fault}\nInputs: {given}" if given else fault)
        if check.reads_output and any(len(one.printed.encode()) > 2 * limits.PRINTED_KEPT for one in seen):
            raise CheckFault("The solution prints more than 256 kB, which is too much to compare.")

    def _noise(self, check: RunningCheck, probe: CheckProbe, wanted: tuple[Observation, ...]) -> dict[str, float]:
        """Whether a tiny result is true or is rounding noise shows when the solution rounds another way."""
        found = [numbers for seen in wanted for numbers in check.quantities(seen)]
        ceiling = closeness.noise_ceiling(found, *_magnitudes(probe, wanted))
        if not closeness.has_small(found, ceiling):
            return {}
        noise: dict[str, float] = {}
        for rounded in replace(probe, rounding=1), replace(probe, rounding=-1):
            again = (numbers for seen in self._run(check, rounded) for numbers in check.quantities(seen))
            for place, moved in closeness.noise_between(found, again, ceiling).items():
                noise[place] = max(moved, noise.get(place, 0.0))
        self.sandbox.release()  # What a library has worked out in the meantime is rounded the other way too.
        return noise

    def _completed(self, probe: CheckProbe, check: RunningCheck, inputs: tuple[Inputs, ...]) -> CheckProbe:
        probe = with_trials(probe, check, inputs, check.rerun_with)
        if isinstance(probe, RunScript):
            return probe
        free = [name for name in free_names(probe.code) if name not in ("np", SUITE, CLOCK, *probe.trials[0].given)]
        body = tree_of(self.files[probe.file]).body
        redefined = {name for statement in body for name in defined_names(statement)}
        names = tuple(name for name in free if not is_builtin(name) or name in redefined)
        loaded = reached([probe.file], self.files, self.files.__getitem__)
        return replace(probe, names=names, afresh=not any(map(self._acts_as_it_loads, loaded)))

    def _acts_as_it_loads(self, file: str) -> bool:
        """Whether importing the file may print or set a seed, which a check may then rely on."""
        body = tree_of(self.files[file]).body if file.endswith(".py") else []
        acting = {"print", "seed", *(line.name for line in body if isinstance(line, Function | ast.ClassDef))}
        runs = (mentions(line) for line in body if not isinstance(line, Function | ast.ClassDef))
        return any(used & acting and "__name__" not in used for used in runs)


def _what_went_wrong(failure: Failure) -> str:
    at = f" at {failure.frames[-1].file}, line {failure.frames[-1].line}" if failure.frames else ""
    if failure.limit:
        return f"hits the {failure.limit} limit{at}."
    if failure.refused:
        return f"is stopped by containment{at}: it tries to {visible(failure.refused)}."
    return f"raises {failure.kind}{at}: {visible(failure.message)}"
