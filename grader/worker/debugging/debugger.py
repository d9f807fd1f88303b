"""The debugger's process. It runs one trial as a worker would, but on the terminal and with no limits."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import msgspec

from checks.observation import Evaluate, Failure, Observation
from checks.show import show
from checks.text import visible
from grader.worker import serve, wire  # noqa: F401  # By `serve`, a notebook's `check()` knows not to run.
from grader.worker.debugging.debug_plan import DebugPlan
from grader.worker.debugging.own_pdb import OwnPdb
from grader.worker.execute import Executor
from grader.worker.program import LoadedProgram
from grader.worker.scratch import read_bytes
from grader.worker.stack import raised_through
from grader.worker.streams import Streams


class _Typed(io.TextIOWrapper):
    """The check's input, shown as if someone typed it."""

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = super().readline(size)
        print(line.rstrip("\n"), file=sys.__stdout__)
        return line


class _TerminalStreams(Streams):
    """What the program prints goes to the screen, and is not kept."""

    def begin(self, stdin: str | None, *, is_new_run: bool) -> None:
        self.feed(stdin)

    def feed(self, text: str | None) -> None:
        self.text, self.source = text, io.BytesIO((text or "").encode())
        sys.stdin = self.stdin = _Typed(self.source, "utf-8")

    def has_been_read(self) -> bool:
        return self.source.closed or self.source.tell() > 0

    def printed(self) -> str:
        return ""

    def say_last(self, text: str) -> None:
        print(text)


class _Program(LoadedProgram):
    """Keeps the exceptions themselves, for their frames."""

    def __init__(self, folder: str) -> None:
        super().__init__(folder, lambda _: None)
        self.errors: list[tuple[Failure, BaseException]] = []

    def _describe_alone(self, error: BaseException) -> Failure:
        self.errors.append((super()._describe_alone(error), error))
        return self.errors[-1][0]

    def error_behind(self, failure: Failure) -> BaseException | None:
        alike = (error for one, error in self.errors[::-1] if (one.kind, one.frames) == (failure.kind, failure.frames))
        return next(alike, None)


class _Session:
    def __init__(self, plan: DebugPlan) -> None:
        self.plan, self.program = plan, _Program(os.getcwd())
        self.pdb = OwnPdb(self.program.own_file, os.getcwd())
        self.executor = Executor(self.program, _TerminalStreams())
        self.program.scratch.links.use(plan.delivery.data)
        self.program.use(plan.delivery.files)
        self.program.skipped = plan.skipped
        self.start = None if plan.has_breakpoint else plan.start
        self.is_following = False
        sys.breakpointhook = self._breakpoint
        signal.signal(signal.SIGINT, self.pdb.sigint_handler)  # type: ignore[arg-type]

    def run(self) -> None:
        seen = self._observe()
        if self.plan.has_breakpoint and not self.pdb.has_stopped and not seen.failure and self.plan.start:
            self.pdb.message("This input never reaches your breakpoint(), so here is the run from its start.")
            self.start = self.plan.start
            seen = self._observe()
        self._end(seen)

    def _observe(self) -> Observation:
        probe = self.plan.probe
        self.executor.open_notebook = None
        code = wire.compile_check(probe.code) if isinstance(probe, Evaluate) else b""
        trials = self.executor.each_trial(probe, code)
        if self.plan.follows_load:
            seen: Observation = self._followed(next, trials)
            return seen
        self.executor.run_check = partial(self._followed, exec)
        return next(trials)

    def _followed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        self.is_following = True
        if self.start:
            self.pdb.stop_at(self.start)
        try:
            return function(*arguments)
        finally:
            sys.settrace(None)
            self.is_following = False

    def _breakpoint(self, *_: object, **__: object) -> None:
        """A call that the file makes of its function as it loads is on another input than the one announced."""
        frame = sys._getframe(1)
        if self.is_following or frame.f_code.co_name == "<module>":
            self.pdb.set_trace(frame)

    def _end(self, seen: Observation) -> None:
        sys.settrace(None)
        probe, failure = self.plan.probe, seen.failure
        if failure is None or failure.kind == "SystemExit":
            has_result = isinstance(probe, Evaluate) and not (probe.suite or probe.as_figure or failure)
            self.pdb.message(f"The run has ended{f', with the result {show(seen.value, 6)}' if has_result else ''}.")
            return
        self.pdb.message(visible(f"Your code raised {failure.kind}: {failure.message}".removesuffix(": "), 1000))
        error = self.program.error_behind(failure)
        if error and any(self.pdb.is_own(frame) for frame, _ in raised_through(error)):
            self.pdb.message("This is where. `p NAME` shows what a name held then, and `q` leaves.")
            self.pdb.look_back_on(error)


def main() -> None:
    gc.enable()
    sys.dont_write_bytecode = True
    plan = msgspec.msgpack.decode(read_bytes(sys.argv[1], os.path.getsize(sys.argv[1])), type=DebugPlan)
    for name in (*plan.delivery.libraries.trusted, *plan.delivery.libraries.others):
        with suppress(Exception):  # The program's own import reports it.
            import_module(name)
    screen = sys.stdout
    _Session(plan).run()
    screen.flush()
    os._exit(0)  # The program's threads are not waited for.
