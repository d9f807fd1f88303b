"""What the sandbox needs from a way of starting workers."""

import os
import tempfile
from typing import Protocol

from msgspec.structs import replace

from grader.errors import LearnError
from grader.worker.wire import Libraries, Setup


class Process(Protocol):
    folder: str

    def send(self, data: bytes) -> None:
        """Never blocks for long, and never fails: a worker that is gone shows in `receive`."""

    def receive(self, seconds: float) -> bytes | None:
        """Some bytes, b"" at the end, or None when the time is up."""

    def last_words(self) -> str:
        """Why the worker could not start."""

    def end(self) -> None: ...


class ProcessSource(Protocol):
    def start(self, libraries: Libraries) -> Process: ...

    def close(self) -> None: ...

    def wait(self) -> None: ...


def with_scratch(setup: Setup) -> Setup:
    try:
        folder = tempfile.mkdtemp(prefix="learn-")
        if setup.user is not None:
            os.chown(folder, setup.user, setup.user)
    except OSError as error:
        raise LearnError(
            f"Cannot make a temporary folder: {error.strerror}. Free some space, or set TMPDIR."
        ) from error
    return replace(setup, scratch=os.fsencode(folder))
