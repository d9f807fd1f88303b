"""The settings of the process that programs often change, put back before each run.

Anything else that a run leaves behind can only make a later check fail, and the judge repeats that in a new worker.
"""

import atexit
import builtins
import os
import sys
import threading
import warnings

import numpy as np


class ProcessState:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.builtins = dict(vars(builtins))
        self.environment = dict(os.environ)
        self.recursion_limit = sys.getrecursionlimit()
        self.warning_filters = list(warnings.filters)
        self.print_options = np.get_printoptions()
        self.float_errors = np.geterr()
        atexit._clear()

    def restore(self) -> None:
        atexit._clear()
        os.chdir(self.folder)
        sys.setrecursionlimit(self.recursion_limit)
        for name in vars(builtins).keys() - self.builtins.keys():
            delattr(builtins, name)
        vars(builtins).update(self.builtins)
        if os.environ != self.environment:
            os.environ.clear()
            os.environ.update(self.environment)
        if warnings.filters != self.warning_filters:
            warnings.resetwarnings()
            warnings.filters.extend(self.warning_filters)  # type: ignore[attr-defined]
        if np.get_printoptions() != self.print_options:
            np.set_printoptions(**self.print_options)
        if np.geterr() != self.float_errors:
            np.seterr(**self.float_errors)
        if plotting := sys.modules.get("matplotlib.pyplot"):
            plotting.close("all")


def finish_script() -> None:
    """What Python does between a script's last line and its exit."""
    pooled = getattr(sys.modules.get("concurrent.futures.thread"), "_threads_queues", ())  # Idle ones never end.
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and not thread.daemon and thread not in pooled:
            thread.join()
    atexit._run_exitfuncs()
