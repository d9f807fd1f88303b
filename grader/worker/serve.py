"""A worker's life, the same whether it was forked or spawned."""

import faulthandler
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from itertools import islice
from time import monotonic, process_time
from typing import BinaryIO, NoReturn

from checks.observation import CLOCK, LINES, Evaluate, Experiment, FileProbe, Frame, Observation, Probe, RunScript
from grader.worker import wire
from grader.worker.endless import watching_loops
from grader.worker.execute import Executor
from grader.worker.program import LoadedProgram
from grader.worker.state import ProcessState
from grader.worker.streams import Streams
from grader.worker.suites.suite import prepare_pytest
from grader.worker.tracing.experiment import carry_out
from grader.worker.walls.contain import Walls

_SENT_TOGETHER = 16  # Waking the judge for each would take as long as the run.


class Server:
    """A launcher sets one up, so that each worker that it forks finds all but its own walls and files ready."""

    def __init__(self, setup: wire.Setup) -> None:
        os.chdir(setup.scratch)
        self.folder = os.getcwd()
        os.environ |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self.folder)
        os.environ["MPLCONFIGDIR"] = os.fsdecode(setup.plotting_cache) or self.folder
        sys.dont_write_bytecode = True
        self.walls = Walls(setup)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in 0, 1, 2:
            os.dup2(nowhere, standard)
        os.close(nowhere)
        self.streams = Streams()
        self.program = LoadedProgram(self.folder, self._announce)
        self.executor = Executor(self.program, self.streams)
        self.tried: set[str] = set()
        self.gaps: tuple[str, ...] | None = None  # None until the walls are up
        self.replies = self.streams.nowhere.fileno()
        self.seconds = 0.0

    def preload(self, modules: tuple[str, ...], *, are_trusted: bool) -> None:
        """A library that fails to import here does so again in the program, where it is reported."""
        if self.tried.issuperset(modules):
            return
        self.program.use({})
        for name in (name for name in modules if name not in self.tried):
            self.tried.add(name)
            with suppress(Exception, SystemExit):
                module = import_module(name)
                if are_trusted:
                    self.walls.admit(module)
                if are_trusted and name == "pytest":
                    prepare_pytest(self.folder)
        self.program.state = ProcessState(self.folder)
        self.executor.note_generators()

    def rehearse(self, probe: Probe) -> None:
        """Answer a job as a worker would, but to nobody."""
        code = wire.compile_check(probe.code) if isinstance(probe, Evaluate) else b""
        self._answer(wire.decode_job(wire.frame(wire.Job(None, probe, code))[wire.HEADER_SIZE :]))

    def serve(self, jobs: BinaryIO, replies: int) -> NoReturn:
        try:
            self.replies = replies
            faulthandler.enable(replies, all_threads=False)
            if sys.platform != "win32":
                faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
            self.streams.open_files()
            gc.enable()
            while body := wire.read_frame(jobs.read):
                self._answer(wire.decode_job(body))
        finally:
            os._exit(0)

    def _answer(self, job: wire.Job) -> None:
        if job.delivery:
            problem = self._take(job.delivery)
            self._send(wire.Ready(os.getpid(), self.gaps or (), problem))
        if job.probe:
            self.program.skipped, self.seconds = job.skipped, job.seconds
            self._set_timer()
            if isinstance(job.probe, Experiment):
                results = map(wire.Result, carry_out(job.probe, self.executor))
                while several := list(islice(results, _SENT_TOGETHER)):
                    self._send(*several)
            else:
                with self._loop_watch(job.probe):
                    self._send_each(job.probe, self.executor.observe(job.probe, job.code))
            if sys.platform == "win32":
                faulthandler.cancel_dump_traceback_later()

    def _send_each(self, probe: Probe, trials: Iterator[Observation]) -> None:
        idle = monotonic() - process_time()
        for seen in trials:
            before, idle = idle, monotonic() - process_time()
            self._send(wire.Result(seen, asleep=idle - before))
            if isinstance(probe, RunScript):
                self._set_timer()  # The judge may excuse this run's sleep, so the timer must not end the next.

    def _loop_watch(self, probe: Probe) -> AbstractContextManager[None]:
        is_measured = isinstance(probe, Evaluate) and (CLOCK in probe.code or LINES in probe.code)
        if is_measured or not isinstance(probe, FileProbe) or probe.rounding:
            return nullcontext()  # A look would add to the cost, or what runs is not the source as written.
        return watching_loops(lambda path: self.program.files.get(self.program.loader.file_of(path)), self._give_up)

    def _give_up(self, cause: str) -> NoReturn:
        os.write(self.replies, f"{wire.PROVEN}: {cause}\n".encode())
        faulthandler.dump_traceback(self.replies, all_threads=False)
        os._exit(0)

    def _take(self, delivery: wire.Delivery) -> str:
        libraries = delivery.libraries
        if self.gaps is None:
            self.preload(libraries.trusted, are_trusted=True)
            self.gaps = self.walls.enter(delivery.data.values())
            self.program.obstacles.is_walled = self.walls.are_up
            self.preload(libraries.others, are_trusted=False)
            self.walls.limit_memory()
        else:
            self.preload(libraries.trusted + libraries.others, are_trusted=False)
        self.executor.open_notebook = None
        self.executor.has_libraries = bool(libraries.trusted or libraries.others)
        self.program.scratch.links.use(delivery.data)
        try:
            self.program.use(delivery.files)
        except OSError as error:
            return str(error.strerror)
        return ""

    def _announce(self, cell: Frame | None) -> None:
        self._send(wire.Progress(cell))
        self._set_timer()

    def _set_timer(self) -> None:
        if sys.platform == "win32":  # It has no signal with which the judge could ask for the stack.
            faulthandler.dump_traceback_later(self.seconds, file=self.replies)

    def _send(self, *messages: wire.Ready | wire.Progress | wire.Result) -> None:
        rest = memoryview(b"".join(map(wire.frame, messages)))
        while rest:
            rest = rest[os.write(self.replies, rest) :]


def main() -> None:
    """Be a spawned worker, talking over the standard streams."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(replies, os.O_BINARY)
    if body := wire.read_frame(jobs.read):
        Server(wire.decode_setup(body)).serve(jobs, replies)
