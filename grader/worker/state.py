"""The settings of the process that programs often change, put back before each run.

Anything else that a run leaves behind may make a later one fail, and the judge then repeats that in a new worker.
"""

import _io
import atexit
import gc
import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from grader import limits


class ProcessState:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.recursion_limit = sys.getrecursionlimit()
        self.print_options = np.get_printoptions()
        atexit._clear()

    def restore(self) -> None:
        atexit._clear()
        os.chdir(self.folder)
        sys.setrecursionlimit(self.recursion_limit)
        if np.get_printoptions() != self.print_options:
            np.set_printoptions(**self.print_options)
        if plotting := sys.modules.get("matplotlib.pyplot"):
            plotting.close("all")


def finish_script() -> None:
    """What Python does between a script's last line and its exit."""
    if threading := sys.modules.get("threading"):
        pooled = getattr(sys.modules.get("concurrent.futures.thread"), "_threads_queues", ())  # Idle ones never end.
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon and thread not in pooled:
                thread.join()
    atexit._run_exitfuncs()


def close_files_left_open(folder: str, names: tuple[str, ...]) -> None:
    """As Python does when it exits. What wraps a file, such as text or gzip, must hand on its last bytes first."""
    if _identities(range(limits.OPEN_FILES)).isdisjoint(_identities(os.path.join(folder, name) for name in names)):
        return  # Going through every object takes many times as long as a script's run.
    endings = tuple(map(os.path.basename, names))
    streams = [thing for thing in gc.get_objects() if issubclass(type(thing), _io._IOBase)]
    for stream in sorted(streams, key=lambda one: (not isinstance(one, io.TextIOBase), type(one).__module__ == "_io")):
        with suppress(Exception):
            if os.fsdecode(stream.name).endswith(endings):
                stream.close()


def _identities(files: Iterable[int | str]) -> set[tuple[int, int]]:
    """Of those descriptors or paths that lead to a file."""
    found = set()
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            found.add((status.st_dev, status.st_ino))
    return found
