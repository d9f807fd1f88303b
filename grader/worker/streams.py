"""The standard streams that student code sees."""

import io
import os
import sys
from contextlib import suppress
from types import FrameType
from typing import Any

from checks.observation import TYPED
from grader import limits
from grader.worker.events import listen
from grader.worker.stack import callers
from grader.worker.unanswered import Unanswered

if sys.platform == "linux":
    from grader.worker.walls.landlock import checked, libc

_ERRORS_KEPT = 2000
_CLOSE_ON_EXEC = 1  # See memfd_create(2).


class TooMuchOutput(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class _Ends:
    """Keeps the start and the end of what is written."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.total = 0

    def add(self, data: Any) -> None:
        self.total += len(data)
        if self.total > limits.PRINTED:
            raise TooMuchOutput
        self.kept += data
        if len(self.kept) > 3 * limits.PRINTED_KEPT:
            self.kept[limits.PRINTED_KEPT : -limits.PRINTED_KEPT] = b"\n...\n"

    def text(self) -> str:
        return self.kept.decode(errors="replace")


class _Output(io.BufferedIOBase):
    name = "<stdout>"

    def __init__(self, streams: "Streams") -> None:
        self.streams = streams

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stay open for the next trial."""

    def write(self, data: Any) -> int:
        streams = self.streams
        streams.screen.add(data)
        if streams.script and sys._getframe(1).f_code.co_filename == streams.script:
            streams.by_script.add(data)
        return len(data)


class _Errors(io.TextIOWrapper):
    latest = ""

    def write(self, text: str) -> int:
        count = super().write(text)
        self.latest = (self.latest + text)[-_ERRORS_KEPT:]
        return count


class _Input(io.TextIOWrapper):
    streams: "Streams"

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        line = super().readline(size)
        if not line and (asker := self._asker(sys._getframe(1))):
            line = self.streams.unanswered.reply_to(asker)
        self.streams.note_typing(line)
        return line

    def _asker(self, reader: FrameType) -> FrameType | None:
        """The code that waits for a person to type, if that is what this read is."""
        if self.streams.has_prompt is None and reader.f_globals.get("__name__") != "getpass":
            return None
        return next((frame for frame in callers(reader) if frame.f_globals.get("__name__") != "getpass"), None)


class Streams:
    """Descriptors 0 and 1 are nameless files, for code that goes round `sys.stdin` and `sys.stdout`."""

    def __init__(self) -> None:
        self.screen, self.by_script = _Ends(), _Ends()
        self.script = ""  # the path of a file whose own printing is also kept apart
        self.has_prompt: bool | None = None  # of an input() that is about to read; None for any other read
        self.unanswered = Unanswered()
        self.input_file = self.output_file = -1
        self.nowhere = open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
        self.text: str | None = None
        self.stdin: io.TextIOWrapper = self._new_stdin()
        self.stderr = self._new_stderr()
        self.stdout = self._new_stdout()
        listen(["builtins.input"], self._hear_input)
        sys.breakpointhook = _breakpoint

    def open_files(self) -> None:
        """Each worker needs its own."""
        self.input_file, self.output_file = _nameless_file(), _nameless_file()

    def close_files(self) -> None:
        for standard in 0, 1:
            os.dup2(self.nowhere.fileno(), standard)
        os.close(self.input_file)
        os.close(self.output_file)

    def begin(self, stdin: str | None, *, is_new_run: bool) -> None:
        self.clear_screen()
        self.unanswered.count = 0
        if is_new_run or self.stdout.buffer is None:
            self.stdout = self._new_stdout()
            for standard, descriptor in enumerate((self.input_file, self.output_file, self.nowhere.fileno())):
                os.dup2(descriptor, standard)
            self.stderr = self._new_stderr() if self.stderr.buffer is None or self.stderr.closed else self.stderr
            self.stderr.latest = ""
            sys.stderr = sys.__stderr__ = self.stderr  # type: ignore[misc]
        sys.stdout = sys.__stdout__ = self.stdout  # type: ignore[misc]
        self._use_stdin(self.stdin)
        if stdin is not None or self.text is not None or self.stdin.buffer is None or self.stdin.closed:
            self.feed(stdin)

    def clear_screen(self) -> None:
        self.screen, self.by_script = _Ends(), _Ends()

    def feed(self, text: str | None) -> None:
        """Put this on standard input, from its start."""
        if text is not None or self.text is not None:
            os.ftruncate(self.input_file, 0)
            os.lseek(self.input_file, 0, os.SEEK_SET)
            os.write(self.input_file, (text or "").encode())
            os.lseek(self.input_file, 0, os.SEEK_SET)
            os.dup2(self.input_file, 0)
        self.text = text
        self._use_stdin(self._new_stdin())

    def _use_stdin(self, stdin: io.TextIOWrapper) -> None:
        sys.stdin = self.stdin = stdin
        # While these two are one object, getpass on Windows waits for a console and ignores what is typed here.
        sys.__stdin__ = self._new_stdin() if sys.platform == "win32" else stdin  # type: ignore[misc]

    def has_been_read(self) -> bool:
        return bool(self.text) and os.lseek(self.input_file, 0, os.SEEK_CUR) > 0

    def is_used_up(self) -> bool:
        with suppress(ValueError, OSError):
            return self.stdin.tell() >= len((self.text or "").encode())
        return True

    def printed(self) -> str:
        with suppress(Exception, TooMuchOutput):
            if sys.stdout is not self.stdout:  # The code may have put its own wrapper around ours.
                sys.stdout.flush()
            if size := os.lseek(self.output_file, 0, os.SEEK_CUR):
                os.lseek(self.output_file, 0, os.SEEK_SET)
                data = os.read(self.output_file, size)
                os.ftruncate(self.output_file, 0)
                os.lseek(self.output_file, 0, os.SEEK_SET)
                self.screen.add(data)
        return self.screen.text()

    def say_last(self, text: str) -> None:
        for ends in self.screen, self.by_script:
            ends.add(f"{text}\n".encode(errors="replace"))

    def note_typing(self, line: str) -> None:
        """On a screen, what is typed ends the line that asked for it."""
        has_prompt, self.has_prompt = self.has_prompt, None
        for ends in self.screen, self.by_script:
            if not ends.kept or ends.kept.endswith(b"\n"):
                continue
            if has_prompt or ends.kept[-9:].rstrip(b" ").endswith((b":", b"?", b">")):
                ends.add(f"{TYPED}{line.rstrip()}\n".encode(errors="replace"))
            elif has_prompt is not None:
                ends.add(b"\n")

    def _hear_input(self, event: str, arguments: tuple[Any, ...]) -> None:
        self.has_prompt = arguments[0] is not None and str(arguments[0]) != ""

    def _new_stdin(self) -> _Input:
        stdin = _Input(open(0, "rb", closefd=False), "utf-8")  # noqa: SIM115
        stdin.streams = self
        return stdin

    def _new_stderr(self) -> _Errors:
        return _Errors(open(2, "wb", closefd=False), "utf-8", "backslashreplace")

    def _new_stdout(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(_Output(self), "utf-8", "backslashreplace", newline="\n", write_through=True)


def _nameless_file() -> int:
    if sys.platform == "linux":
        return checked(libc.memfd_create(b"stream", _CLOSE_ON_EXEC))  # conda's Python has no os.memfd_create.
    import tempfile

    with tempfile.TemporaryFile(dir=os.pardir) as file:
        return os.dup(file.fileno())


def _breakpoint(*_: object, **__: object) -> None:
    """Nobody is there to talk to a debugger, and a right answer stays right with one left in."""
