"""The judge's way to observe a program."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Event

from checks.observation import Failure, Observation, Probe
from grader import limits
from grader.sandbox import start
from grader.sandbox.copies import shared_copy
from grader.sandbox.process import ProcessSource
from grader.sandbox.worker import Worker
from grader.storage import cache_folder
from grader.worker import wire


class Sandbox:
    """Runs one worker at a time. Use one sandbox per thread.

    `forbidden` paths stay unreadable even if they lie among Python's libraries. Root can run workers as another `user`.
    """

    def __init__(self, forbidden: Iterable[Path] = (), *, user: int | None = None, cancel: Event | None = None) -> None:
        secret = (*forbidden, Path(start.ROOT, "lessons"), cache_folder())
        paths = tuple(os.fsencode(os.path.abspath(path)) for path in secret)
        setup = wire.Setup(b"", paths, _plotting_cache(), os.environ.get("LEARN_CONTAINMENT") != "off", user)
        self.source: ProcessSource
        if sys.platform == "linux" and start.CAN_FORK:
            from grader.sandbox.forked import Launcher

            self.source = Launcher(setup)
        else:
            from grader.sandbox.spawned import Spawner

            self.source = Spawner(setup)
        self.user, self.cancel = user, cancel or Event()
        self.worker: Worker | None = None
        self.owner: object = None
        self.seconds_used = 0.0  # by all probes so far

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.dismiss()
        self.source.wait()

    def dismiss(self) -> None:
        """Let the processes start to exit. Leaving the `with` block waits until they have."""
        self.release()
        self.source.close()

    def observe(
        self,
        owner: object,
        delivery: wire.Delivery,
        probe: Probe,
        seconds: float,
        budget: int = limits.REFERENCE_REPLIES,
        skipped: tuple[Failure, ...] = (),
    ) -> list[Observation]:
        """Run the probe. Calls in a row with the same `owner` object share a worker; no others ever do."""
        try:
            worker = self._worker_for(owner, delivery)
            seen = worker.observe(delivery, probe, seconds, budget, skipped)
            self.seconds_used += worker.seconds_used
        except BaseException:
            self.release()
            raise
        if seen[-1].failure and seen[-1].failure.limit:
            self.release()
        return seen

    def has_worker_for(self, owner: object) -> bool:
        return self.worker is not None and self.owner is owner

    def gaps(self) -> tuple[str, ...]:
        """Why code cannot be fully contained here. Empty when it can."""
        return self.start_worker(object(), wire.NOTHING).gaps

    def start_worker(self, owner: object, delivery: wire.Delivery) -> wire.Ready:
        """Wait until the owner has a worker with its libraries loaded, so that what follows can be timed."""
        worker = self._worker_for(owner, delivery)
        if worker.delivery is None:
            worker.delivery = delivery
            worker.send(wire.Job(delivery, None))
        return worker.greet()

    def release(self) -> None:
        """End the current worker."""
        if self.worker:
            worker, self.worker = self.worker, None
            worker.process.end()

    def _worker_for(self, owner: object, delivery: wire.Delivery) -> Worker:
        if self.worker is None or owner is not self.owner:
            copies = {name: shared_copy(path) for name, path in delivery.data.items() if self._needs_copies}
            self.release()
            self.worker, self.owner = Worker(self.source.start(delivery.libraries), self.cancel, copies), owner
        return self.worker

    @cached_property
    def _needs_copies(self) -> bool:
        """Only containment keeps a lesson's own files from harm, and another user may not reach them."""
        if "LEARN_IN_CONTAINER" in os.environ:
            return True  # Landlock cannot grant a file in a folder that Docker Desktop shares.
        return sys.platform != "win32" and (self.user is not None or bool(self.gaps()))  # There, workers copy.


def _plotting_cache() -> bytes:
    """Where matplotlib keeps its list of fonts, which takes a second to make. Empty if there is no such place."""
    folder = cache_folder() / "matplotlib"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        return os.fsencode(folder)
    return b""
