"""One conversation with a worker, which is not trusted once it has run student code."""

import os
import re
import signal
import sys
import time
from contextlib import suppress
from threading import Event

from msgspec.structs import replace

from checks.cells import is_notebook
from checks.observation import Draw, Evaluate, Experiment, Failure, Files, Frame, Limit, Observation, Probe, RunScript
from grader.errors import LearnError
from grader.sandbox.process import Process
from grader.sandbox.watchdog import TICK, Watchdog
from grader.worker import wire

_START_SECONDS = 120
_STACK_SECONDS, _STACK_TRIES = 0.5, 5
_TORN_STACK = re.compile(rb"<invalid frame>|<freed frame>|line \?\?\?")
_END_OF_STACK = re.compile(rb'File "<string>"|<invalid frame>|<freed frame>')
_STACK_LINE = re.compile(r'File "(.*)", line (\d{1,9}) in (\S+)')


class Cancelled(Exception):
    """The caller no longer wants the result."""


class _Stopped(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit = limit


class Worker:
    def __init__(self, process: Process, cancel: Event, copies: dict[str, bytes]) -> None:
        self.process, self.cancel = process, cancel
        self.copies = copies  # what this worker reads in place of the lesson's large files, if not those
        self.buffer = bytearray()
        self.delivery: wire.Delivery | None = None
        self.ready: wire.Ready | None = None
        self.bytes_left = 0
        self.seconds_used = 0.0  # by the last probe, without waits for a processor

    def send(self, job: wire.Job) -> None:
        if job.delivery and self.copies:
            job = replace(job, delivery=replace(job.delivery, data=self.copies))
        self.process.send(wire.frame(job))

    def greet(self) -> wire.Ready:
        """The answer to the first delivery."""
        if self.ready is None:
            self.ready = wire.decode_ready(self._trusted_frame())
            if self.ready.problem:
                raise LearnError(f"Cannot write to the temporary folder {self.process.folder}: {self.ready.problem}.")
        return self.ready

    def observe(
        self, delivery: wire.Delivery, probe: Probe, seconds: float, budget: int, skipped: tuple[Failure, ...]
    ) -> list[Observation]:
        """One observation per trial, or fewer when the last has a failure that ends the probe."""
        before, self.delivery = self.delivery, delivery
        code = wire.compile_check(probe.code) if isinstance(probe, Evaluate) else b""
        self.send(wire.Job(None if delivery is before else delivery, probe, code, seconds, skipped))
        pid, files = self.greet().pid, delivery.files
        self.bytes_left = budget
        count = _observations_of(probe)
        seen: list[Observation] = []
        watchdog = Watchdog(pid, self.process.folder, delivery, seconds)
        try:
            if before is not None and delivery is not before:
                # A variant of the program before may bring a library, whose import is not on the clock.
                is_slow = delivery.libraries != before.libraries
                self._frame(Watchdog(pid, self.process.folder, delivery, _START_SECONDS) if is_slow else watchdog)
                watchdog.enter_cell(None)
            while len(seen) < count and not (seen and _is_last(seen[-1], probe)):
                reply = wire.decode_reply(self._frame(watchdog))
                if isinstance(reply, wire.Result):
                    seen.append(reply.seen)
                    watchdog.excuse(reply.asleep if isinstance(probe, RunScript) else 0)
                elif any(map(is_notebook, files.values())):
                    watchdog.enter_cell(reply.cell)
        except wire.BadReply:
            seen.append(Observation(failure=Failure("Stopped", limit="crash")))
        except _Stopped as stop:
            stopped = self._post_mortem(stop.limit, pid, files)
            seen.append(Observation(failure=replace(stopped, loading=not seen and _was_loading(stopped, probe))))
        self.seconds_used = watchdog.used
        if (failure := seen[-1].failure) and failure.limit and watchdog.cell:
            seen[-1] = Observation(failure=_in_cell(failure, watchdog.cell))
        return seen

    def _trusted_frame(self) -> bytearray:
        self.bytes_left = 1 << 20
        try:
            return self._frame(Watchdog(0, self.process.folder, wire.NOTHING, _START_SECONDS), only_time=True)
        except _Stopped:
            words = (self._leftovers() + self.process.last_words()).strip().splitlines()
            raise LearnError(f"Could not start Python to run the code: {(words or ['it ended'])[-1]}") from None

    def _frame(self, watchdog: Watchdog, *, only_time: bool = False) -> bytearray:
        while True:
            if self.buffer[:1] not in (b"", wire.FRAME_START):
                raise _Stopped("crash")
            if len(self.buffer) >= wire.HEADER_SIZE:
                end = wire.HEADER_SIZE + wire.body_size(self.buffer)
                if end > self.bytes_left:
                    raise _Stopped("value")
                if end <= len(self.buffer):
                    body = self.buffer[wire.HEADER_SIZE : end]
                    del self.buffer[:end]
                    self.bytes_left -= end
                    return body
            if self.cancel.is_set():
                raise Cancelled
            if (limit := watchdog.breach()) and (limit == "time" or not only_time):
                raise _Stopped(limit)
            data = self.process.receive(TICK)
            if data == b"":
                raise _Stopped("crash")
            self.buffer += data or b""

    def _post_mortem(self, limit: Limit, pid: int, files: Files) -> Failure:
        """Find where the worker was from the stack that faulthandler writes."""
        can_be_asked = limit != "crash" and sys.platform != "win32"
        dump = self._ask_for_the_stack(pid) if can_be_asked else self._leftovers()
        paths = {os.path.join(os.path.realpath(self.process.folder), *name.split("/")): name for name in files}
        names = {path.encode("ascii", "backslashreplace").decode(): name for path, name in paths.items()}
        stack = [Frame(names[file], int(line), at) for file, line, at in _STACK_LINE.findall(dump) if file in names]
        cause = re.match(r"(?:Fatal Python error|Windows fatal exception|Timeout \(proven\)): (.{1,80})", dump)
        return Failure(
            "Stopped",
            message=cause[1] if cause else "",
            frames=tuple(reversed(stack[:7] + stack[7:][-1:])),
            limit="time" if dump.startswith("Timeout (") else limit,
        )

    def _ask_for_the_stack(self, pid: int) -> str:
        """Once in fifty times, the signal comes in the middle of making a call, when the stack cannot be read."""
        assert sys.platform != "win32"
        for _ in range(_STACK_TRIES):
            with suppress(OSError):
                os.kill(pid, signal.SIGUSR1)
            dump = self._leftovers()
            if not _TORN_STACK.search(self.buffer):
                break
            self.buffer.clear()
        return dump

    def _leftovers(self) -> str:
        deadline = time.monotonic() + _STACK_SECONDS
        while time.monotonic() < deadline and len(self.buffer) < 1 << 20:
            data = self.process.receive(TICK / 4)
            if data == b"" or (data is None and _END_OF_STACK.search(self.buffer)):
                break
            self.buffer += data or b""
        return self.buffer[-(1 << 16) :].decode(errors="replace")


def _observations_of(probe: Probe) -> int:
    if isinstance(probe, Experiment):
        return len(probe.edits) * sum(len(part.trials) for part in probe.probes)
    return len(probe.plans if isinstance(probe, Draw) else probe.trials)


def _was_loading(stopped: Failure, probe: Probe) -> bool:
    """An import counts with all that it calls. A script is all top level, so there only its own lines do."""
    frames = stopped.frames[:1] if isinstance(probe, Evaluate) else stopped.frames[-1:]
    return any(frame.function == "<module>" for frame in frames)


def _is_last(seen: Observation, probe: Probe) -> bool:
    if seen.failure is None:
        return False
    return bool(seen.failure.limit) if isinstance(probe, Experiment) else seen.failure.ends_probe


def _in_cell(failure: Failure, cell: Frame) -> Failure:
    """The failure, with the notebook's statement that was running. Without a stack, the cell's first must do."""
    statements = (frame for frame in failure.frames if (frame.file, frame.function) == (cell.file, cell.function))
    statement = next(statements, cell)
    return replace(failure, frames=failure.frames or (cell,), statement=statement, loading=True, survived=False)
