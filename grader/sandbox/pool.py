"""Many pieces of work on all cores."""

import os
import queue
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from grader.sandbox.sandbox import Sandbox

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Item, Sandbox], Result],
    items: Sequence[Item],
    forbidden: Iterable[Path] = (),
    threads: int | None = None,
    user: int | None = None,
    started: Sandbox | None = None,
) -> Generator[tuple[Item, Result], None, None]:
    """Yield each item with its result as it is done. Closing the generator ends every worker.

    Threads are enough, since the student code runs in other processes. Each thread has its own sandbox, and
    the first takes over the one that is `started`, which has its libraries loaded.
    """
    waiting = list(reversed(items))
    done: queue.SimpleQueue[tuple[Item, Result] | BaseException] = queue.SimpleQueue()
    cancel = threading.Event()
    paths = tuple(forbidden)

    def run(handed: Sandbox | None) -> None:
        if sys.platform == "linux":
            with suppress(OSError):  # A thread that wakes for one reply then lets its worker get on with the next.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        try:
            with handed or Sandbox(paths, user=user) as sandbox:
                sandbox.cancel = cancel
                while not cancel.is_set():
                    try:
                        item = waiting.pop()
                    except IndexError:
                        return
                    done.put((item, work(item, sandbox)))
        except BaseException as error:
            done.put(error)

    sys.setswitchinterval(0.0005)  # A thread that is busy judging must not keep the others' workers waiting.
    size = min(threads or cores(), len(items))
    crew = [threading.Thread(target=run, args=[None if number else started]) for number in range(size)]
    for thread in crew:
        thread.start()
    try:
        for _ in items:
            outcome = done.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
    finally:
        cancel.set()
        for thread in crew:
            thread.join()
