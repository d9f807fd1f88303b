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

from grader.worker import scratch, serve, wire


def main() -> None:
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    control = _socket.socket(fileno=os.dup(0))
    body = wire.read_frame(lambda size: control.recv(size, _socket.MSG_WAITALL))
    if body is None:
        os._exit(0)
    workshop = serve.Workshop(wire.decode_setup(body))
    for standard in 0, 1, 2:
        os.dup2(workshop.nowhere, standard)
    worker = 0
    try:
        # Each message ends the worker before. One that comes with a channel starts the next.
        while True:
            header, attached, *_ = control.recvmsg(wire.HEADER_SIZE, _socket.CMSG_LEN(4), _socket.MSG_WAITALL)
            if worker:
                _end(worker)
                worker = 0
                scratch.clear(workshop.folder)
            if not header:
                break
            libraries = wire.decode_libraries(control.recv(wire.body_size(header), _socket.MSG_WAITALL))
            for *_, descriptor in attached:
                workshop.preload(libraries.trusted, are_trusted=True)
                worker = _fork(int.from_bytes(descriptor, sys.byteorder), control, workshop)
    except OSError as error:
        with suppress(OSError):
            control.sendall(str(error).encode())
    finally:
        if worker:
            _end(worker)
        scratch.remove(workshop.folder)
        os._exit(0)


def _fork(channel: int, control: _socket.socket, workshop: serve.Workshop) -> int:
    workshop.walls.prepare()
    # This moves every object to the oldest generation, so a worker's collector does not copy the pages they are on.
    gc.freeze()
    gc.unfreeze()
    worker = os.fork()
    if worker == 0:
        control.close()
        os.setpgid(0, 0)
        serve.serve(os.fdopen(channel, "rb"), channel, workshop)
    os.close(channel)
    return worker


def _end(worker: int) -> None:
    for kill in os.killpg, os.kill:
        with suppress(OSError):
            kill(worker, signal.SIGKILL)
    os.waitpid(worker, 0)
