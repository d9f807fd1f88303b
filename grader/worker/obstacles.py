"""Telling when this machine, and not the work, is what stood in the way."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from msgspec.structs import replace

from checks.convert import encodable
from checks.observation import Failure, Files, Frame
from grader.worker.events import listen
from grader.worker.stack import callers, raised_through

_NETWORK = "use the network"
_PROCESSES = "start another program, or use multiprocessing"
_BY_MODULE = {"socket": _NETWORK, "ssl": _NETWORK} | dict.fromkeys(("subprocess", "multiprocessing"), _PROCESSES)
_EVENTS = ("import", "open", "sqlite3.connect", "socket.getaddrinfo", "os.system", "subprocess.Popen")


class Obstacles:
    """An exception usually shows one. For code that catches it, or gets none, this also notes what was tried."""

    def __init__(self, folder: str, own_file: Callable[[str], str | None]) -> None:
        self.folder, self.own_file = folder, own_file
        self.is_walled = False
        self.reset()
        listen(_EVENTS, self._hear)

    def reset(self) -> None:
        self.refusal: Failure | None = None  # the first that the code has met in this run
        self.skipped_command = ""
        self.imported: list[str] = []

    def marked(self, failure: Failure, error: BaseException, files: Files) -> Failure:
        """The failure, with the obstacle that it comes from, if any."""
        chain = list(_chain(error))
        library = next(filter(None, map(_missing_library, chain)), "") or self._missing_earlier(failure, error, files)
        refused = next(filter(None, map(_refusal, chain)), "") if self.is_walled else ""
        if self.refusal and not failure.limit:
            refused, self.refusal = refused or self.refusal.refused, None  # It has shown now, so it is no secret cause.
        if self.skipped_command and any(isinstance(link, FileNotFoundError) for link in chain):
            refused = refused or f"run `{self.skipped_command[:100]}`, and a file is then missing"
        return replace(failure, missing_library=encodable(library[:100]), refused=encodable(refused[:300]))

    def _missing_earlier(self, failure: Failure, error: BaseException, files: Files) -> str:
        """A library whose ImportError was caught, if the error is that a name from it is not there."""
        if not isinstance(error, NameError) or not error.name or not failure.frames:
            return ""
        source = files[failure.frames[-1].file].decode(errors="replace")
        for module in (module for module in self.imported if module not in sys.modules):
            lines = re.findall(rf"(?m)^.*\b(?:import|from) +{re.escape(module)}\b.*", source)
            if any(error.name in re.findall(r"\w+", line) for line in lines):
                return module
        return ""

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        caller, target = sys._getframe(1).f_back, arguments[0]
        if event == "import":  # Python 3.15 tells of one from inside importlib.
            outside = (f for f in callers(caller) if not f.f_code.co_filename.startswith("<frozen importlib"))
            caller = next(outside, None)
        if caller is None:
            return
        is_own = self.own_file(caller.f_code.co_filename) is not None
        if event == "import":
            self.imported += [target] if is_own else []
        elif not self.is_walled:
            return
        elif event in ("os.system", "subprocess.Popen"):
            self.skipped_command = os.fsdecode(target) if is_own else self.skipped_command
        elif event == "socket.getaddrinfo":
            self._note(_NETWORK, caller)
        elif (is_own or event != "open") and isinstance(target, str | bytes | os.PathLike):
            path = os.fsdecode(target)
            # SQLite only reads a database that is one of the lesson's large files.
            is_writing = arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else not os.path.islink(path)
            if self._is_closed(path) and (is_writing or not _can_read(path)):
                self._note(_outside(path), caller)

    def _is_closed(self, path: str) -> bool:
        """Whether the path is outside the folder, in a place that is there."""
        real = os.path.realpath(path)
        is_outside = not real.startswith(f"{self.folder}/") and not path.startswith("/dev/")
        return is_outside and os.path.isdir(os.path.dirname(real))

    def _note(self, refused: str, frame: FrameType) -> None:
        places = ((self.own_file(f.f_code.co_filename), f.f_lineno, f.f_code.co_name) for f in callers(frame))
        frames = [Frame(file, line, function) for file, line, function in places if file]
        self.refusal = self.refusal or Failure("PermissionError", frames=tuple(frames[:1]), refused=encodable(refused))


def _can_read(path: Any) -> bool:
    try:
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
    except OSError as error:
        return not isinstance(error, PermissionError)
    return True


def _outside(path: object) -> str:
    return f"use {str(path)[:200]}, which is outside its folder"


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The exception and those that led to it. A library may wrap what stopped it in one of its own."""
    for _ in range(20):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _missing_library(error: BaseException) -> str:
    if type(error) is ImportError and error.name is None and "-packages" in _raised_in(error):
        # A library says in its own words that it needs another for this.
        named = re.search(r"""['`"]([\w.-]+)['`"]""", str(error))
        return named[1] if named else ""
    if not isinstance(error, ModuleNotFoundError) or not isinstance(error.name, str):
        return ""
    package = sys.modules.get(error.name.rpartition(".")[0])
    # What an installed package lacks is a wrong name. But libraries share bare folders, as in `google.colab`.
    is_shared_folder = getattr(package, "__file__", "") is None and "-packages" in str(getattr(package, "__path__", ""))
    return error.name if package is None or is_shared_folder else ""


def _raised_in(error: BaseException) -> str:
    return "".join([frame.f_code.co_filename for frame, _ in raised_through(error)][-1:])


def _refusal(error: BaseException) -> str:
    """What the code tried to do, if this is how containment answers."""
    if type(error).__name__ == "gaierror":
        return _NETWORK
    if type(error).__module__ == "locale":
        return "use a locale that is not installed"
    if isinstance(error, OSError) and error.errno == errno.ENOTTY:
        return "use a terminal"
    if not isinstance(error, OSError) or error.errno not in (errno.EPERM, errno.EACCES, errno.EXDEV):
        return ""
    for frame, _ in raised_through(error):
        if words := _BY_MODULE.get(str(frame.f_globals.get("__name__")).partition(".")[0]):
            return words
    if error.filename is not None:
        return _outside(error.filename2 or error.filename)
    return "ask the system for something that is not allowed, such as another process"
