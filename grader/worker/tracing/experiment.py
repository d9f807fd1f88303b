"""Many short runs of a program, as it is or with an edit, each cut off once it goes on too long."""

import builtins
import marshal
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, cached_property, partial
from inspect import unwrap
from types import CodeType, FrameType
from typing import Any

import numpy as np
from msgspec.structs import replace

from checks.observation import ENDLESS, EditedCode, Evaluate, Experiment, Failure, Observation
from grader import limits
from grader.worker.clocks import sleeps
from grader.worker.execute import Executor
from grader.worker.tracing.recorder import Recorder
from grader.worker.tracing.switching import SWITCH, Compiled, compile_edits
from grader.worker.tracing.tracer import CutShort, Follow, Tracer
from grader.worker.walls.contain import LessMemory

if sys.version_info >= (3, 12):
    from grader.worker.tracing.monitor import Monitor

# Processor time for one trial. It stops what no count of lines would, such as a huge power.
_SECONDS, _SECONDS_WHEN_EDITED = 1.0, 0.1
_SECONDS_OF_A_REPLAY = 1.5
_SECONDS_IN_A_HURRY = 0.15  # These also pass while the program sleeps.


def carry_out(experiment: Experiment, executor: Executor) -> Iterator[Observation]:
    if any(edit and ("@" in edit.source or "dot" in edit.source) for edit in experiment.edits):
        _reserve_matrix_buffer()
    runner = _Runner(experiment, executor)
    try:
        with _line_events(experiment, runner.own_file) as runner.follow:
            for edit in experiment.edits:
                vars(builtins)[SWITCH] = runner.numbers[edit] if edit else None
                executor.program.purpose = "edit" if edit else "evidence"
                yield from runner.observe(edit)
    finally:
        vars(builtins).pop(SWITCH, None)
        executor.program.edit, executor.program.purpose, executor.run_check = None, "verdict", exec


def _line_events(experiment: Experiment, own_file: Callable[[str], str | None]) -> AbstractContextManager[Follow]:
    """The quickest way to follow a run in this much detail."""
    if sys.version_info >= (3, 12) and experiment.detail in ("count", "lines"):
        return Monitor(own_file)
    return nullcontext(lambda tracer: sys.settrace(tracer.enter if tracer else None))


class _Runner:
    follow: Follow

    def __init__(self, experiment: Experiment, executor: Executor) -> None:
        self.experiment, self.executor, self.program = experiment, executor, executor.program
        self.own_file = cache(self._followed_file)
        self.compiled = [marshal.loads(code) for code in experiment.codes if code]
        self.numbers = {edit: number for number, edit in enumerate(experiment.edits) if edit}
        if None in experiment.edits:
            self.program.open_file = ""  # The program as it is gets a fresh load. Edits share one.
        is_replay = experiment.detail == "replay"
        self.new_tracer = partial(Recorder if is_replay else Tracer, self.own_file, experiment)
        self.is_hurried = experiment.is_hurried
        self.seconds = _SECONDS_OF_A_REPLAY if is_replay else _SECONDS_IN_A_HURRY if self.is_hurried else _SECONDS
        self.sleeps_before = 0
        self.latest = Observation(failure=Failure(ENDLESS))
        self.room = limits.MEMORY // 4 if is_replay else limits.EXPERIMENT_MEMORY
        self.tracer = self.new_tracer()
        self.memory = LessMemory(self.room)
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, lambda _, frame: self.tracer.cut(frame))
            if self.is_hurried:
                signal.signal(signal.SIGALRM, self._cut_if_asleep)

    @cached_property
    def edited(self) -> dict[EditedCode, Compiled]:
        return compile_edits(self.numbers, self.program.loader.path_of)

    def _followed_file(self, path: str) -> str | None:
        file = self.program.own_file(path)
        return None if file in self.experiment.ignored_files else file

    def observe(self, edit: EditedCode | None) -> Iterator[Observation]:
        probes, executor = self.experiment.probes, self.executor
        calls = [probe for probe in probes if isinstance(probe, Evaluate)]
        if self.experiment.follows_load or not calls or (edit and not edit.function):
            shared = self.edited.get(edit) if edit else None
            self.program.edit = replace(edit, source=shared.source) if edit and shared else edit
            executor.run_check = exec
            for probe, code in zip(probes, self.experiment.codes, strict=True):
                executor.open_notebook = None
                observations = executor.each_trial(probe, code)
                yield from (self._limited(partial(self._traced, next, observations)) for _ in probe.trials)
            executor.open_notebook = None
            return
        if self.program.open_file != calls[0].file:
            self.program.edit = None
            executor.open(calls[0])
            self.memory = LessMemory(self.room)
        self.program.edit, executor.run_check = edit, partial(self._traced, exec)
        with self._function_replaced(edit) as is_valid:
            for call, compiled in zip(calls, self.compiled, strict=True):
                for trial in call.trials:
                    evaluate = partial(executor.evaluate_in_open_file, call, compiled, trial)
                    yield self._limited(evaluate) if is_valid else Observation(failure=Failure("SyntaxError"))

    def _traced(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Tracing slows all that runs under it, so as little as possible does."""
        self.follow(self.tracer)
        try:
            return function(*arguments)
        finally:
            self.follow(None)

    def _limited(self, observe: Callable[[], Observation]) -> Observation:
        tracer = self.tracer = self.new_tracer()
        seen = None
        with suppress(CutShort, MemoryError, StopIteration), self.memory:
            try:
                self._set_timer(_SECONDS_WHEN_EDITED if self.program.edit else self.seconds)
                seen = observe()
            finally:
                self._set_timer(0)
        if seen and seen.failure and seen.failure.kind == CutShort.__name__ and not tracer.cut_at:
            return self.latest  # This trial shares the load that an earlier one cut short.
        if seen is None or tracer.cut_at or (seen.failure and seen.failure.limit):
            printed = "" if self.program.edit else self.executor.streams.printed()
            seen = Observation(None, printed, Failure(ENDLESS, frames=(tracer.cut_at,) if tracer.cut_at else ()))
        self.latest = replace(seen, trace=tracer.trace())
        return self.latest

    def _set_timer(self, seconds: float) -> None:
        if sys.platform == "win32":
            return
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        if self.is_hurried:
            signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
            self.sleeps_before = sleeps()

    def _cut_if_asleep(self, _: int, frame: FrameType | None) -> None:
        """A program that has only waited for a processor goes on, so that a busy machine says the same thing."""
        if sleeps() > self.sleeps_before:
            self.tracer.cut(frame)

    @contextmanager
    def _function_replaced(self, edit: EditedCode | None) -> Iterator[bool]:
        """Yields whether the edit could be made."""
        if edit is None:
            yield True
            return
        try:
            namespace = self.program.namespace(edit.file)
            code = self.edited[edit].code
            function: Any = None
            for name in edit.function.split("."):
                function = (vars(function) if function else namespace)[name]
                code = _code_of(name, code)
            function = unwrap(getattr(function, "fget", function))
            original, function.__code__ = function.__code__, code
        except Exception:
            yield False
            return
        try:
            yield True
        finally:
            function.__code__ = original


def _code_of(name: str, outer: CodeType) -> CodeType:
    """The code of a function or class. That of `def f[T]` lies within the code of its type parameters."""
    names = name, f"<generic parameters of {name}>"
    found = next(part for part in outer.co_consts if isinstance(part, CodeType) and part.co_name in names)
    return found if found.co_name == name else _code_of(name, found)


@cache
def _reserve_matrix_buffer() -> None:
    """OpenBLAS maps tens of megabytes at its first product, and ends the process if it may not."""
    square = np.ones((110, 110))
    square @ square
