"""A process that loads numpy and the lesson's libraries once, and forks workers, one at a time.

Jobs go straight from the judge to each worker, so the launcher's memory, which every worker inherits, never holds
a solution or another student's work.
"""

import _socket  # `socket` adds only conveniences, and three milliseconds.
import gc
import os
import signal
import sys
from contextlib import suppress
from itertools import count

from grader.worker import scratch, serve, wire

_WARM_UP_AFTER = 16  # forks, which is about as many as it takes to pay off


def main() -> None:
    _close_inherited_files()
    control = _socket.socket(fileno=os.dup(0))
    body = wire.read_frame(lambda size: control.recv(size, _socket.MSG_WAITALL))
    if body is None:
        os._exit(0)
    server = serve.Server(wire.decode_setup(body))
    server.walls.prepare()
    worker, forks = 0, count()
    try:
        # Each message ends the worker before. One that comes with a channel starts the next.
        while True:
            header, attached, *_ = control.recvmsg(wire.HEADER_SIZE, _socket.CMSG_LEN(4), _socket.MSG_WAITALL)
            if not header:
                break
            if worker:
                _end(worker)
                worker = 0
                scratch.clear(server.folder)
            libraries = wire.decode_libraries(control.recv(wire.body_size(header), _socket.MSG_WAITALL))
            for *_, descriptor in attached:
                server.preload(libraries.trusted, are_trusted=True)
                if next(forks) == _WARM_UP_AFTER:
                    from grader.worker.warm_up import warm_up

                    warm_up(server)
                worker = _fork(int.from_bytes(descriptor, sys.byteorder), control, server)
    except OSError as error:
        with suppress(OSError):
            control.sendall(str(error).encode())
    finally:
        if worker:
            _end(worker)
        scratch.remove(server.folder)
        os._exit(0)


def _close_inherited_files() -> None:
    """A Python that was built without close_range(2) tries each number in turn, so the range is kept short."""
    highest = os.sysconf("SC_OPEN_MAX")
    with suppress(OSError):
        highest = max(map(int, os.listdir("/proc/self/fd")))
    os.closerange(3, highest + 1)


def _fork(channel: int, control: _socket.socket, server: serve.Server) -> int:
    server.walls.prepare()
    # This moves every object to the oldest generation, so a worker's collector does not copy the pages they are on.
    gc.freeze()
    gc.unfreeze()
    worker = os.fork()
    if worker == 0:
        control.close()
        os.setpgid(0, 0)
        server.serve(os.fdopen(channel, "rb"), channel)
    os.close(channel)
    return worker


def _end(worker: int) -> None:
    for kill in os.killpg, os.kill:
        with suppress(OSError):
            kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
