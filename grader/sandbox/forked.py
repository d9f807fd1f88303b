"""Workers forked from a launcher, on Linux."""

import os
import socket
from contextlib import suppress

from grader.sandbox import start
from grader.sandbox.process import with_scratch
from grader.worker import scratch, wire

_SEND_SECONDS = 30


class Launcher:
    def __init__(self, setup: wire.Setup) -> None:
        setup = with_scratch(setup)
        self.folder = os.fsdecode(setup.scratch)
        self.pid, descriptor = start.launcher()
        self.control = socket.socket(fileno=descriptor)
        with suppress(OSError):
            self.control.sendall(wire.frame(setup))

    def start(self, libraries: wire.Libraries) -> "Forked":
        ours, theirs = socket.socketpair()
        with theirs, suppress(OSError):
            socket.send_fds(self.control, [wire.frame(wire.Libraries(libraries.trusted))], [theirs.fileno()])
        return Forked(ours, self)

    def close(self) -> None:
        self.control.close()

    def wait(self) -> None:
        os.waitpid(self.pid, 0)
        scratch.remove(self.folder)


class Forked:
    def __init__(self, channel: socket.socket, launcher: Launcher) -> None:
        self.channel = channel
        self.control = launcher.control
        self.folder = launcher.folder

    def send(self, data: bytes) -> None:
        self.channel.settimeout(_SEND_SECONDS)
        with suppress(OSError):
            self.channel.sendall(data)

    def receive(self, seconds: float) -> bytes | None:
        if self.channel.gettimeout() != seconds:
            self.channel.settimeout(seconds)
        try:
            return self.channel.recv(1 << 16)
        except TimeoutError:
            return None
        except OSError:
            return b""

    def last_words(self) -> str:
        try:
            return self.control.recv(1 << 16, socket.MSG_DONTWAIT).decode(errors="replace")
        except OSError:
            return ""

    def end(self) -> None:
        self.channel.close()
        with suppress(OSError):
            self.control.sendall(wire.frame(wire.Libraries()))
