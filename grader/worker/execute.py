"""The one operation: run a probe against a program, and say what happened in each trial."""

import builtins
import marshal
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from types import CodeType
from typing import Any

from msgspec.structs import replace

from checks.cells import is_notebook
from checks.convert import encodable, result_to_plain, to_plain
from checks.observation import (
    CLOCK,
    LINES,
    STATUS,
    SUITE,
    CheckProbe,
    Differentiate,
    Draw,
    Evaluate,
    Failure,
    FileProbe,
    Inputs,
    Observation,
    RunScript,
    TrialInput,
)
from checks.rebuild import from_plain, numpy
from checks.values import Value, code_of
from grader import limits
from grader.worker import clocks
from grader.worker.draw import draw, evaluate_input
from grader.worker.figures import figure_drawn_by
from grader.worker.program import LoadedProgram
from grader.worker.rounding import nudged, rounded
from grader.worker.slopes import slopes_of
from grader.worker.state import close_files_left_open, finish_script
from grader.worker.streams import Streams, TooMuchOutput
from grader.worker.wire import RESULT

Namespace = dict[str, Any]

_SLOW_NOTEBOOK = 0.2  # seconds


class _Scope(dict[str, Any]):
    """The check's own names in front of the program's, so that neither can disturb the other."""

    program: Namespace
    shared: tuple[str, ...]

    def __missing__(self, name: str) -> Any:
        if name in self.shared or name.startswith("__") or not hasattr(builtins, name):
            return self.program[name]
        if name == "globals":
            return lambda: self.program
        raise KeyError(name)


class Executor:
    def __init__(self, program: LoadedProgram, streams: Streams) -> None:
        self.program, self.streams = program, streams
        self.numpy = numpy()  # Now, before a program can put a numpy.py of its own in the way.
        self.load_failure: Failure | None = None
        self.open_notebook: tuple[str, Namespace] | None = None  # its file, and its names as its cells left them
        self.run_check: Callable[[CodeType, Namespace], None] = exec  # An experiment runs it under a tracer.
        self.seeders: dict[str, Callable[[int], None]] = {}
        self.has_libraries = True  # beyond numpy itself. numpy.random is one, if the word `random` is in the code
        self.note_generators()

    def note_generators(self) -> None:
        """Before the program runs, because it may have its own random.py or write `np.random.seed = 42`."""
        for name in "random", "numpy.random":
            if name in sys.modules:
                self.seeders.setdefault(name, sys.modules[name].seed)

    def observe(self, probe: CheckProbe | Draw, code: bytes) -> Iterator[Observation]:
        for seen in self._draw(probe) if isinstance(probe, Draw) else self.each_trial(probe, code):
            yield seen
            if seen.failure and seen.failure.ends_probe:
                return

    def each_trial(self, probe: CheckProbe, code: bytes) -> Iterator[Observation]:
        return self._run_script(probe) if isinstance(probe, RunScript) else self._evaluate(probe, marshal.loads(code))

    def _draw(self, probe: Draw) -> Iterator[Observation]:
        self.open_notebook = None
        self.streams.begin(None, is_new_run=True)
        self.program.clean()
        self.program.loader.start_afresh("inputs", is_script=False)
        for number in range(len(probe.plans)):
            self._seed(sum(probe.seed) + number)
            try:
                yield Observation(to_plain(draw(probe, number)))
            except (Exception, SystemExit) as error:
                yield Observation(failure=self.program.describe(error))

    def _run_script(self, probe: RunScript) -> Iterator[Observation]:
        self.open_notebook = None
        self.streams.script = os.path.join(self.program.loader.folder, *probe.file.split("/")) if probe.is_given else ""
        for trial in probe.trials:
            self._begin(trial, is_new_run=True)
            with _rounding(probe):
                failure = self.program.start(probe, trial, as_script=True, forgives_prompts=False)
                try:
                    finish_script()
                except BaseException as error:
                    failure = failure or self.program.describe(error)
            seen = self._ending(probe, failure)
            if probe.is_given and self.streams.by_script.text() != seen.printed:
                seen = replace(seen, printed_by_script=self.streams.by_script.text())
            own_runs = (run for run in self.program.notebooks if run.file == probe.file)
            yield replace(seen, setback=next((run.spoiled_output for run in own_runs), None) or seen.setback)

    def _ending(self, probe: RunScript, failure: Failure | None) -> Observation:
        if probe.writes:
            close_files_left_open(self.program.scratch.folder, probe.writes)
        left: dict[str, object] = {name: self.program.scratch.content(name) for name in probe.writes}
        code, screen, message = self.program.exit_code, self.streams.printed(), ""
        if code is not None and not isinstance(code, int):  # Python prints it, and ends with 1.
            with suppress(Exception, TooMuchOutput):
                message = f"{code}\n"
                self.streams.say_last(str(code))
            code = 1
        left |= {STATUS: code % 256} if code and code % 256 else {}
        seen = self._observation(to_plain(left, limits.FILES_SIZE) if left else None, failure)
        complaint = encodable(self.streams.stderr.latest + message[: limits.PRINTED_KEPT])
        return replace(seen, other_screens=(screen, screen + complaint)) if STATUS in left and complaint else seen

    def _evaluate(self, probe: Evaluate, code: CodeType) -> Iterator[Observation]:
        self.streams.script = ""
        is_loaded = is_shared = self._reopen_notebook(probe)
        for trial in probe.trials:
            self._begin(trial, is_new_run=not is_loaded)
            with _rounding(probe):
                if not is_loaded or trial.swaps or trial.files:
                    is_loaded = self._load_and_keep(probe, trial)
                value, failure = self._last_call(probe, code, trial)
            own_runs = (run for run in self.program.notebooks if run.file == probe.file)
            setback = next((run.spoiled[name] for run in own_runs for name in probe.names if name in run.spoiled), None)
            seen = self._observation(value, failure)
            yield replace(seen, setback=setback or seen.setback, is_shared=is_shared)

    def _last_call(self, probe: Evaluate, code: CodeType, trial: TrialInput) -> tuple[Value, Failure | None]:
        if not trial.is_second_call:
            return self._try(probe, code, trial.given)
        before = self.program.scratch.glance(trial.files)
        value, failure = self._try(probe, code, trial.given)
        if failure or self.program.scratch.glance(trial.files) != before:
            return value, failure
        self._begin(trial, is_new_run=False)
        return self._try(probe, code, trial.given)

    def open(self, probe: Evaluate) -> None:
        """Load the file, for any number of calls of `evaluate_in_open_file`, until it is next run."""
        self.streams.script = ""
        if not self._reopen_notebook(probe):
            self._begin(probe.trials[0], is_new_run=True)
            self._load_and_keep(probe, probe.trials[0])
        self.program.open_file = probe.file
        if probe.suite not in ("", probe.file):  # Doctests need no collecting.
            with suppress(BaseException):  # Each trial reports it again.
                self.program.suite(probe).collect()

    def evaluate_in_open_file(self, probe: Evaluate, code: CodeType, trial: TrialInput) -> Observation:
        self._begin(trial, is_new_run=False)
        return self._observation(*self._try(probe, code, trial.given))

    def _begin(self, trial: TrialInput, *, is_new_run: bool) -> None:
        self.streams.begin(trial.stdin, is_new_run=is_new_run)
        self._seed(trial.seed)

    def _load_and_keep(self, probe: Evaluate, trial: TrialInput) -> bool:
        started = time.process_time()
        is_reusable = self._load(probe, trial)
        is_slow = _is_plain(probe) and time.process_time() - started > _SLOW_NOTEBOOK
        self._keep_notebook(probe.file if is_slow else None)
        return is_reusable

    def _keep_notebook(self, file: str | None) -> None:
        """One that is slow to run stays open for the checks that follow, as it would in Jupyter."""
        is_kept = file is not None and is_notebook(self.program.files[file])
        self.open_notebook = (file, dict(self.program.namespace(file))) if file and is_kept else None

    def _reopen_notebook(self, probe: Evaluate) -> bool:
        file = probe.file
        if self.open_notebook is None or self.open_notebook[0] != file or not _is_plain(probe):
            return False
        self.program.namespace(file).clear()
        self.program.namespace(file).update(self.open_notebook[1])
        return True

    def _load(self, probe: Evaluate, trial: TrialInput) -> bool:
        """Returns whether the next trial can use this load too."""
        source = self.program.files[probe.file]
        failure = self.program.start(probe, trial, as_script=is_notebook(source), forgives_prompts=True)
        namespace = self.program.namespace(probe.file)
        is_incomplete = any(namespace.get(name) is None for name in probe.names)
        if not failure and is_incomplete and b"__main__" in source and not is_notebook(source):
            # The names may be set under `if __name__ == "__main__"`.
            self.streams.feed(trial.stdin)
            failure = self.program.start(probe, trial, as_script=True, forgives_prompts=True)
        elif probe.afresh and not failure:
            self.streams.clear_screen()
        self.load_failure = failure
        if probe.afresh:
            self._seed(trial.seed)
        has_read_input = self.streams.has_been_read()
        if has_read_input and self.streams.is_used_up():  # An unguarded call has taken what was meant for the check.
            self.streams.feed(trial.stdin)
        return not trial.swaps and not trial.files and not has_read_input

    def _try(self, probe: Evaluate, code: CodeType, given: Inputs) -> tuple[Value, Failure | None]:
        earlier = self.load_failure
        if earlier and earlier.ends_probe:
            return None, earlier
        has_exited = earlier is not None and earlier.kind == "SystemExit"  # which a script is free to do
        try:
            return self._result(probe, code, given), None if has_exited else earlier
        except BaseException as error:
            if earlier and (not has_exited or isinstance(error, NameError)):
                return None, replace(earlier, survived=False)
            return None, self.program.describe(error)

    def _result(self, probe: Evaluate, code: CodeType, given: Inputs) -> Value:
        if isinstance(probe, Differentiate):
            return self._slopes(probe, code, given)
        scope = self._scope(probe, given)

        def run() -> object:
            self.run_check(code, scope)
            return scope[RESULT]

        return result_to_plain(figure_drawn_by(run) if probe.as_figure else run())

    def _slopes(self, probe: Differentiate, code: CodeType, given: Inputs) -> Value:
        def slopes_for(name: str) -> tuple[Any, float]:
            def function(moved: Any) -> Any:
                scope = self._scope(probe, given)
                scope[name] = moved
                exec(code, scope)
                return scope[RESULT]

            return slopes_of(function, from_plain(given[name]))

        slopes, errors = zip(*map(slopes_for, probe.nudged), strict=True)
        return to_plain((slopes, float(max(errors))))

    def _scope(self, probe: Evaluate, given: Inputs) -> _Scope:
        scope = _Scope({"np": self.numpy, CLOCK: clocks.seconds, LINES: clocks.LineCounter()})
        scope.program, scope.shared = self.program.namespace(probe.file), probe.names
        if probe.suite:
            scope[SUITE] = self.program.suite(probe)
        for name, value in given.items():
            scope[name] = evaluate_input(name, code, scope) if (code := code_of(value)) else from_plain(value)
            if probe.rounding:
                scope[name] = nudged(scope[name], probe.rounding)
        return scope

    def _seed(self, seed: int) -> None:
        if self.program.edit and not self.has_libraries:
            return  # It cannot draw at random, and seeding would take as long as its run.
        for seeder in self.seeders.values():
            seeder(seed % 2**32)

    def _observation(self, value: Value, failure: Failure | None) -> Observation:
        swapper = self.program.swapper
        return Observation(
            value=value,
            printed=self.streams.printed(),
            failure=failure,
            setback=self.program.obstacles.refusal,
            sites=tuple(swapper.reached.values()) if swapper else (),
        )


def _is_plain(probe: Evaluate) -> bool:
    """Whether the file loads as it would for any other check."""
    return not (probe.watched or probe.rounding) and not probe.trials[0].surroundings()


def _rounding(probe: FileProbe) -> AbstractContextManager[None]:
    return rounded(probe.rounding) if probe.rounding else nullcontext()
