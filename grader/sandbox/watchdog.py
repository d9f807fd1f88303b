"""Decides when a running check has gone past a limit that the worker cannot be trusted to notice."""

import os
import signal
import sys
import time
from contextlib import suppress

from checks.observation import Frame, Limit
from grader import limits
from grader.worker import scratch
from grader.worker.wire import Delivery

TICK = 0.02
_LOOK_EVERY = 0.1
# However busy the machine is, a check ends after this many times its limit.
_MOST_STRETCH = 30
# On Windows the worker dumps its stack when its own timer ends, which must come first.
_GRACE = 0.5 if sys.platform == "win32" else 0.0


class _Stopwatch:
    """Time that a process has spent, without the time that its threads have waited for a processor."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.last = time.monotonic()
        self.elapsed = self.waited = self.ran = 0.0
        self.threads: dict[str, tuple[float, float]] = {}  # each one's seconds of running and of waiting
        self.at_start: tuple[float, float] | None = None
        self.thread_count = 1

    @property
    def used(self) -> float:
        return self.elapsed - self.waited

    def tick(self) -> None:
        now = time.monotonic()
        # A long gap means that the machine slept or the judge was suspended.
        self.elapsed += min(now - self.last, 10 * TICK)
        self.last = now

    def read_scheduler(self) -> None:
        with suppress(OSError, ValueError):
            threads = os.listdir(f"/proc/{self.pid}/task")
            self.thread_count = len(threads)
            for thread in threads[: limits.THREADS]:
                with open(f"/proc/{self.pid}/task/{thread}/schedstat", "rb") as fields:
                    running, waiting, _ = map(int, fields.read().split())
                self.threads[thread] = running / 1e9, waiting / 1e9
        ran, waited = (sum(times[column] for times in self.threads.values()) for column in (0, 1))
        self.at_start = self.at_start or (ran, waited)
        self.ran = ran - self.at_start[0]
        # Threads also wait for each other, so time that any of them ran always counts.
        self.waited = max(min(waited - self.at_start[1], self.elapsed - self.ran), 0)


class Watchdog:
    """Each cell of a notebook has the time limit to itself, and the check's own clock stands still meanwhile."""

    def __init__(self, pid: int, folder: str, delivery: Delivery, seconds: float) -> None:
        self.pid, self.folder, self.delivery, self.seconds = pid, folder, delivery, seconds
        self.cell: Frame | None = None
        self.stopwatch = _Stopwatch(pid)
        self.next_look = TICK
        self.used_by_check = self.used_by_cells = self.elapsed_before = self.excused = 0.0

    @property
    def used(self) -> float:
        return self.used_by_check + self.used_by_cells + self.stopwatch.used

    def enter_cell(self, cell: Frame | None) -> None:
        """With None, the check's own code goes on."""
        self.stopwatch.tick()
        if self.cell:
            self.used_by_cells += self.stopwatch.used
        else:
            self.used_by_check += self.stopwatch.used
        self.elapsed_before += self.stopwatch.elapsed
        self.cell, self.stopwatch = cell, _Stopwatch(self.pid)

    def excuse(self, asleep: float) -> None:
        """A pause that a person would sit through once must not add up over twenty trials. The worker may be lying."""
        if asleep > 0:
            self.excused = min(self.excused + asleep, limits.EXCUSED_TIME * self.seconds)

    def _nudge_if_locked(self) -> None:
        """The worker then ends itself if nothing can wake it. A process with no handler for this signal ignores it."""
        if sys.platform != "linux":
            return
        with suppress(OSError), open(f"/proc/{self.pid}/wchan", "rb") as sleeping_in:
            if b"futex" in sleeping_in.read():
                os.kill(self.pid, signal.SIGURG)

    def breach(self) -> Limit | None:
        watch = self.stopwatch
        watch.tick()
        elapsed = self.elapsed_before + watch.elapsed
        if elapsed < self.next_look:
            return None
        self.next_look = elapsed + min(_LOOK_EVERY, self.seconds / 4)
        watch.read_scheduler()
        if watch.thread_count == 1:
            self._nudge_if_locked()
        left = self.seconds - self.used_by_check + min(self.excused, max(watch.used - watch.ran, 0))
        if self.cell:
            left = min(self.seconds, limits.NOTEBOOK_TIME * self.seconds - self.used_by_cells)
        if watch.used > left + _GRACE or elapsed > _MOST_STRETCH * self.seconds + _GRACE:
            return "time"
        if watch.thread_count > limits.THREADS:
            return "threads"
        files, data = self.delivery.files, self.delivery.data
        copied = sum(map(os.path.getsize, data.values())) if sys.platform == "win32" else 0
        if scratch.is_overfull(self.folder, len(files) + len(data), sum(map(len, files.values())) + copied):
            return "files"
        return None
