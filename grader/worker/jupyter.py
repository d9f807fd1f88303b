"""What Jupyter adds to Python. Magics that later code can depend on are run. Others, and shell lines, do nothing."""

import io
import os
import re
import runpy
import shlex
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from checks.convert import encodable
from grader.worker.obstacles import Obstacles


class Shell:
    """What `get_ipython()` gives. IPython's transformer turns each magic and shell line into a call on it."""

    def __init__(self, namespace: dict[str, Any], obstacles: Obstacles) -> None:
        self.user_ns, self.obstacles = namespace, obstacles
        self.end_capture: Callable[[], None] = _do_nothing
        self.unread_command = ""  # one whose output the current statement has asked for, in the words of a refusal
        namespace.update(display=_do_nothing, _="")

    def begin_statement(self) -> None:
        self.user_ns["get_ipython"] = self.get_ipython  # `from IPython import get_ipython` brings one that gives None.
        self.unread_command = ""

    def get_ipython(self) -> "Shell":
        return self

    def end_cell(self, value: object) -> None:
        self.end_capture()
        self.end_capture = _do_nothing
        if value is not None:
            self.user_ns["_"] = value

    def capture(self, line: str) -> None:
        """`%%capture`, for the rest of the cell."""
        screen, captured = sys.stdout, io.StringIO()
        sys.stdout = captured

        def end() -> None:
            sys.stdout = screen
            for name in filter(str.isidentifier, line.split()):
                self.user_ns[name] = SimpleNamespace(stdout=captured.getvalue(), stderr="", show=_do_nothing)

        self.end_capture = end

    def run_line_magic(self, name: str, line: str) -> Any:
        caller = sys._getframe(1)
        match name:
            case "time":
                return _evaluate(line, caller.f_globals, caller.f_locals)
            case "timeit" if "-o" in line.split():  # Its result is kept, so it runs once.
                started = time.perf_counter()
                _evaluate(re.sub(r"^(\s*-([nrp] ?\d+|\w+))*", "", line), caller.f_globals, dict(caller.f_locals))
                seconds = time.perf_counter() - started
                return SimpleNamespace(best=seconds, worst=seconds, average=seconds, stdev=0.0, timings=[seconds])
            case "run":
                self._run_file(shlex.split(line))
            case "cd":
                with suppress(OSError):
                    os.listdir(folder := line.strip(" '\""))  # It stays where it is, unless it may work there.
                    os.chdir(folder)
            case "pwd":
                return os.getcwd()
            case "env" | "set_env" if setting := re.fullmatch(r"(\w+)(?:=| +)(.*)", line.strip()):
                os.environ[setting[1]] = setting[2]
            case "pylab":
                exec("import numpy, matplotlib, pylab\nfrom pylab import *\nfrom numpy import *", self.user_ns)
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name == "capture":
            self.capture(line)
        if name in ("time", "capture", "prun"):
            exec(compile(cell, "<timed>", "exec"), self.user_ns)
        elif name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with open(path, "a" if {"-a", "--append"} & set(options) else "w", encoding="utf-8") as file:
                file.write(cell)
            sys.path_importer_cache.pop(os.path.dirname(os.path.abspath(path)), None)
        elif name in ("bash", "sh", "script", "shell"):
            self.system(cell.strip().partition("\n")[0])

    def system(self, command: str) -> None:
        if not re.match(r"\s*(pip3?|conda|ls|echo|cat|head|pwd)\b[^>]*$", command):  # These make no file to read.
            self.obstacles.skipped_command = command

    def getoutput(self, command: str) -> list[str]:
        self.system(command)
        self.unread_command = encodable(f"read the output of `{command[:100]}`")
        return []

    def __getattr__(self, name: str) -> Any:
        return _do_nothing

    def _run_file(self, words: list[str]) -> None:
        if script := next((word for word in words if not word.startswith("-")), None):
            path = os.path.abspath(script if os.path.exists(script) else f"{script}.py")
            result = runpy.run_path(path, self.user_ns if "-i" in words else None, "__main__")
            self.user_ns.update({name: value for name, value in result.items() if not name.startswith("__")})


def _evaluate(code: str, outer: dict[str, Any], inner: Any) -> Any:
    try:
        compiled = compile(code.strip(), "<timed>", "eval")
    except SyntaxError:
        compiled = compile(code.strip(), "<timed>", "exec")
    return eval(compiled, outer, inner)


def _do_nothing(*_: object, **__: object) -> None:
    pass
