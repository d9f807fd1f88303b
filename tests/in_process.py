"""The command in pytest's own process, with real workers. Starting Python and a launcher is most of a small command.

Under the mark `in_process`, `support.learn` runs it so. Each feature keeps a test with a process of its own.
"""

import codecs
import gc
import io
import os
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from itertools import chain
from unittest.mock import patch

import cli
from grader.sandbox.forked import Launcher
from grader.terminal.console import console
from grader.terminal.encoding import spell_out

codecs.register_error("spell_out", spell_out)
is_wanted = False  # by the test that is running
_idle = defaultdict(list)  # launchers, by the libraries that they have loaded


class _Borrower:
    """Stands in for a sandbox's launcher. A worker finds the libraries that it asks for, and no other test's."""

    def __init__(self, setup):
        self.setup, self.borrowed = setup, {}

    def start(self, libraries):
        loaded = frozenset(libraries.trusted)
        if loaded not in self.borrowed:
            try:
                self.borrowed[loaded] = _idle[loaded].pop()
            except IndexError:
                self.borrowed[loaded] = Launcher(self.setup)
        return self.borrowed[loaded].start(libraries)

    def close(self):
        pass

    def wait(self):
        while self.borrowed:
            loaded, launcher = self.borrowed.popitem()
            _idle[loaded].append(launcher)


def end_launchers():
    for launcher in chain(*_idle.values()):
        launcher.close()
        launcher.wait()


def _stream(text=""):
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "spell_out", newline="\n", write_through=True)


def run(arguments, cwd, stdin, *, one_core):
    out, err = _stream(), _stream()
    with ExitStack() as stack:
        stack.callback(os.chdir, os.getcwd())
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        stack.callback(gc.enable)
        stack.callback(console.cache_clear)
        stack.enter_context(patch.dict(os.environ, COLUMNS="80"))
        stack.enter_context(patch.multiple(sys, argv=["learn", *arguments], stdin=_stream(stdin)))
        stack.enter_context(patch("grader.sandbox.forked.Launcher", _Borrower))
        if one_core:
            stack.enter_context(patch("os.sched_getaffinity", lambda _: {0}, create=True))
        stack.enter_context(redirect_stdout(out))
        stack.enter_context(redirect_stderr(err))
        console.cache_clear()
        os.chdir(cwd)
        status = cli._run()
    return subprocess.CompletedProcess(arguments, status, *(s.buffer.getvalue().decode() for s in (out, err)))
