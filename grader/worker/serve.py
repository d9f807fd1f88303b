"""A worker's life, the same whether it was forked or spawned."""

import faulthandler
import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import BinaryIO, NoReturn

from checks.observation import Frame
from grader.worker import wire
from grader.worker.contain import Walls
from grader.worker.execute import Executor
from grader.worker.program import LoadedProgram
from grader.worker.streams import Streams


class Workshop:
    """All that can be set up once, before any fork."""

    def __init__(self, setup: wire.Setup) -> None:
        os.chdir(setup.scratch)
        self.folder = os.getcwd()
        os.environ |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), self.folder)
        os.environ["MPLCONFIGDIR"] = os.fsdecode(setup.plotting_cache) or self.folder
        sys.dont_write_bytecode = True
        self.nowhere = os.open(os.devnull, os.O_RDWR)
        self.walls = Walls(setup)
        self.tried: set[str] = set()

    def preload(self, modules: tuple[str, ...], *, are_trusted: bool) -> None:
        """A library that fails to import here does so again in the program, where it is reported."""
        for name in modules:
            if name not in self.tried:
                self.tried.add(name)
                with suppress(Exception, SystemExit):
                    module = import_module(name)
                    if are_trusted:
                        self.walls.admit(module)


def serve(jobs: BinaryIO, replies: int, workshop: Workshop) -> NoReturn:
    try:
        for standard in 0, 1, 2:
            os.dup2(workshop.nowhere, standard)
        faulthandler.enable(replies, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
        gc.enable()
        Server(replies, workshop).run(jobs)
    finally:
        os._exit(0)


class Server:
    def __init__(self, replies: int, workshop: Workshop) -> None:
        self.replies, self.workshop = replies, workshop
        self.streams = Streams()
        self.executor: Executor | None = None
        self.gaps: tuple[str, ...] = ()
        self.seconds = 0.0

    def run(self, jobs: BinaryIO) -> None:
        while body := wire.read_frame(jobs.read):
            job = wire.decode_job(body)
            if job.delivery:
                problem = self._take(job.delivery)
                self._send(wire.Ready(os.getpid(), self.gaps, problem))
            if job.probe and self.executor:
                self.executor.program.skipped, self.seconds = job.skipped, job.seconds
                self._set_timer()
                for seen in self.executor.observe(job.probe, job.code):
                    self._send(wire.Result(seen))
                if sys.platform == "win32":
                    faulthandler.cancel_dump_traceback_later()

    def _take(self, delivery: wire.Delivery) -> str:
        workshop, libraries = self.workshop, delivery.libraries
        if self.executor is None:
            workshop.preload(libraries.trusted, are_trusted=True)
            self.gaps = workshop.walls.enter()
            workshop.preload(libraries.others, are_trusted=False)
            workshop.walls.limit_memory()
            program = LoadedProgram(workshop.folder, self._announce, is_walled=workshop.walls.are_up)
            self.executor = Executor(program, self.streams)
        else:
            self.executor.program.loader.use({})
            workshop.preload(libraries.trusted + libraries.others, are_trusted=False)
        self.executor.note_generators()
        self.executor.open_notebook = None
        try:
            self.executor.program.use(delivery.files)
        except OSError as error:
            return str(error.strerror)
        return ""

    def _announce(self, cell: Frame | None) -> None:
        self._send(wire.Progress(cell))
        self._set_timer()

    def _set_timer(self) -> None:
        if sys.platform == "win32":  # It has no signal with which the judge could ask for the stack.
            faulthandler.dump_traceback_later(self.seconds, file=self.replies)

    def _send(self, message: wire.Ready | wire.Progress | wire.Result) -> None:
        rest = memoryview(wire.frame(message))
        while rest:
            rest = rest[os.write(self.replies, rest) :]


def main() -> None:
    """Be a spawned worker, talking over the standard streams."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(replies, os.O_BINARY)
    if body := wire.read_frame(jobs.read):
        serve(jobs, replies, Workshop(wire.decode_setup(body)))
