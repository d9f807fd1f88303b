"""Workers started as new processes, where fork is missing or unsafe. One spare is kept warm."""

import os
import queue
import signal
import sys
import threading
from contextlib import suppress

from grader.sandbox import start
from grader.sandbox.process import with_scratch
from grader.worker import scratch, wire

if sys.platform == "win32":
    from grader.sandbox.windows import JobObject


class Spawner:
    def __init__(self, setup: wire.Setup) -> None:
        self.setup = setup
        self.spare: Spawned | None = Spawned(setup)
        self.has_started_one = False

    def start(self, libraries: wire.Libraries) -> "Spawned":
        process = self.spare or Spawned(self.setup)
        # A check that passes needs only one, and a spare would take a core from it.
        self.spare = Spawned(self.setup) if self.has_started_one else None
        self.has_started_one = True
        return process

    def close(self) -> None:
        if self.spare:
            self.spare.child.kill()

    def wait(self) -> None:
        if self.spare:
            self.spare.end()


class Spawned:
    """Threads carry the bytes, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, setup: wire.Setup) -> None:
        setup = with_scratch(setup)
        self.folder = os.fsdecode(setup.scratch)
        self.child = start.lone_worker()
        if sys.platform == "win32":
            self.job = JobObject(self.child.pid)
        self.ended = False
        self.outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.incoming: queue.Queue[bytes] = queue.Queue(maxsize=64)
        for carry in self._write, self._read:
            threading.Thread(target=carry, daemon=True).start()
        self.send(wire.frame(setup))

    def _write(self) -> None:
        assert self.child.stdin
        with suppress(OSError), self.child.stdin as pipe:
            while rest := memoryview(self.outgoing.get()):
                while rest:
                    rest = rest[pipe.write(rest) :]

    def _read(self) -> None:
        assert self.child.stdout
        with suppress(OSError), self.child.stdout as pipe:
            while not self.ended and (data := pipe.read(1 << 16)):
                self.incoming.put(data)
        self.incoming.put(b"")

    def send(self, data: bytes) -> None:
        self.outgoing.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self.incoming.get(timeout=seconds)
        except queue.Empty:
            return None

    def last_words(self) -> str:
        return ""  # They arrive through `receive`.

    def end(self) -> None:
        self.ended = True
        if sys.platform == "win32":
            self.job.close()
        else:
            with suppress(OSError):
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.kill()
        self.child.wait()
        self.send(b"")
        while not self.incoming.empty():
            self.incoming.get()
        scratch.remove(self.folder)
