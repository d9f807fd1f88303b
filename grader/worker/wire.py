"""Messages between the judge and a worker: typed MessagePack in length-prefixed frames."""

import ast
import marshal
from collections.abc import Callable
from functools import lru_cache, partial

import msgspec
from msgspec import Struct

from checks.observation import Failure, Files, Frame, Observation, Probe
from checks.source import split_result
from checks.values import MAX_DEPTH, walk

# Whatever starts with another byte is not a frame, such as the stack that a stuck worker dumps.
FRAME_START = b"\0"
HEADER_SIZE = 5
# Heads the stack of a worker that gives up, in the manner of faulthandler's own headings.
PROVEN = "Timeout (proven)"

RESULT = "__result"
_SURELY_SHALLOW = 10 * MAX_DEPTH  # bytes. Each level of a value takes more than ten, for its tag and its kind


class Setup(Struct, frozen=True):
    """Paths are bytes, because a path need not be valid UTF-8."""

    scratch: bytes
    forbidden: tuple[bytes, ...]
    plotting_cache: bytes
    contain: bool
    user: int | None


class Libraries(Struct, frozen=True, omit_defaults=True):
    """Modules to import before the clock starts."""

    trusted: tuple[str, ...] = ()  # the lesson's and learn's own, which a launcher imports once for all workers
    others: tuple[str, ...] = ()  # those that only the student chose, which are imported inside the walls


class Delivery(Struct, frozen=True):
    """A program for the worker to lay out. It answers with Ready."""

    files: Files
    libraries: Libraries
    data: dict[str, bytes] = {}  # the path of each large file. A worker may read only those of its first delivery


NOTHING = Delivery({}, Libraries())


class Job(Struct, frozen=True, omit_defaults=True):
    delivery: Delivery | None  # None: the program of the job before
    probe: Probe | None
    code: bytes = b""  # the probe's, from `compile_check`
    seconds: float = 0.0
    # Limits that the notebook has hit before. The statement of each fails at once, in the same way.
    skipped: tuple[Failure, ...] = ()


class Ready(Struct, frozen=True):
    """A worker's first one is sent before any student code has run, so it can be trusted."""

    pid: int
    gaps: tuple[str, ...]  # why containment is not complete; empty when it is
    problem: str  # why the files could not be written. It keeps a full disk from looking like the student's fault


class Progress(Struct, frozen=True, tag="progress"):
    """A notebook's next cell starts, or with None the notebook has ended."""

    cell: Frame | None


class Result(Struct, frozen=True, tag="result"):
    seen: Observation
    asleep: float = 0.0  # the seconds of this trial in which the worker did not run


class BadReply(Exception):
    """The bytes are not what a worker sends."""


decode_setup = partial(msgspec.msgpack.decode, type=Setup)
decode_libraries = partial(msgspec.msgpack.decode, type=Libraries)
decode_ready = partial(msgspec.msgpack.decode, type=Ready)
decode_job = partial(msgspec.msgpack.decode, type=Job)
_decode_reply = msgspec.msgpack.Decoder(Progress | Result).decode
_encode = msgspec.msgpack.Encoder().encode


@lru_cache(maxsize=256)
def compile_check(code: str) -> bytes:
    """Bytecode that leaves the check's result in RESULT. Compiled once here, and not again by every worker."""
    statements, result = split_result(code)
    statements.body.append(ast.Assign([ast.Name(RESULT, ast.Store())], result.body))
    return marshal.dumps(compile(ast.fix_missing_locations(statements), "<check>", "exec"))


def frame(message: Struct) -> bytes:
    body = _encode(message)
    return FRAME_START + len(body).to_bytes(HEADER_SIZE - 1, "big") + body


def body_size(header: bytes | bytearray) -> int:
    return int.from_bytes(header[1:HEADER_SIZE], "big")


def read_frame(read: Callable[[int], bytes]) -> bytes | None:
    """The next frame from a trusted sender, or None at the end."""
    header = read(HEADER_SIZE)
    return read(body_size(header)) if len(header) == HEADER_SIZE else None


def decode_reply(body: bytes | bytearray) -> Progress | Result:
    """Student code can write to the channel, so nothing about the bytes is assumed."""
    try:
        reply: Progress | Result = _decode_reply(body)
        if isinstance(reply, Result) and len(body) > _SURELY_SHALLOW:
            _check_depth(reply.seen)
    except (ValueError, RecursionError, MemoryError, msgspec.DecodeError) as error:
        raise BadReply from error
    return reply


def _check_depth(seen: Observation) -> None:
    values = [seen.value, *(site.held for site in seen.sites)]
    values += (value for step in seen.trace.steps for value in (step.result, *step.sets.values()))
    values += (value for failure in (seen.failure, seen.setback) if failure for value in failure.variables.values())
    for value in values:
        for _ in walk(value, skim=True):
            pass
