"""What Jupyter adds to Python. Magics that run code or write files do so; all others, and shell lines, do nothing."""

import os
import runpy
import shlex
import sys
from contextlib import suppress
from typing import Any


class Shell:
    """What `get_ipython()` gives. IPython's transformer turns each magic and shell line into a call on it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def install(self) -> None:
        """Called before each statement, since `from IPython import get_ipython` brings one that gives None."""
        self.user_ns["get_ipython"] = self.get_ipython
        self.user_ns.setdefault("display", _do_nothing)

    def get_ipython(self) -> "Shell":
        return self

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            caller = sys._getframe(1)
            try:
                code = compile(line.strip(), "<timed>", "eval")
            except SyntaxError:
                code = compile(line.strip(), "<timed>", "exec")
            return eval(code, caller.f_globals, caller.f_locals)
        if name == "run" and (script := next((word for word in shlex.split(line) if word[:1] != "-"), None)):
            path = script if os.path.exists(script) else f"{script}.py"
            result = runpy.run_path(os.path.abspath(path), self.user_ns if "-i" in line.split() else None, "__main__")
            self.user_ns.update({key: value for key, value in result.items() if not key.startswith("__")})
        if name == "cd":
            with suppress(OSError):
                os.listdir(folder := line.strip(" '\""))  # It stays where it is, unless it may work there.
                os.chdir(folder)
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("time", "capture", "prun"):
            exec(compile(cell, "<timed>", "exec"), self.user_ns)
        elif name in ("writefile", "file"):
            *options, path = shlex.split(line)
            with open(path, "a" if {"-a", "--append"} & set(options) else "w", encoding="utf-8") as file:
                file.write(cell)
            sys.path_importer_cache.pop(os.path.dirname(os.path.abspath(path)), None)

    def getoutput(self, command: str) -> list[str]:
        return []

    def __getattr__(self, name: str) -> Any:
        return _do_nothing


def _do_nothing(*_: object, **__: object) -> None:
    pass
