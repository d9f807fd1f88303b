"""What runs inside the container. Its job is one line on standard input, and the end of that input is Ctrl+C."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread

import msgspec

from checks.text import visible
from grader.classroom import commands
from grader.classroom.container.job import COURSE, UNCONTAINED, ContainerJob
from grader.classroom.place import NOBODY, Place, Uncontained
from grader.course.catalog import Course
from grader.errors import LearnError
from grader.storage import write_atomically


def main() -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        line = sys.stdin.buffer.readline()
        if not line.endswith(b"\n"):
            return 130
        Thread(target=_stop_at_end_of_input, daemon=True).start()
        return 0 if _grade(msgspec.json.decode(line, type=ContainerJob)) else 2
    except KeyboardInterrupt:
        return 130
    except Uncontained as gaps:
        print(f"In the container, {gaps}.", file=sys.stderr)
        return UNCONTAINED
    except (LearnError, OSError) as error:
        cause = f"{error.filename or 'A file'}: {error.strerror}." if isinstance(error, OSError) else str(error)
        print(f"learn: {visible(cause, 4000)}", file=sys.stderr)
    except Exception as error:
        if os.environ.get("LEARN_DEBUG"):
            raise
        print(f"learn: This is a fault in learn itself: {error!a}. LEARN_DEBUG=1 shows where.", file=sys.stderr)
    return 2


def _grade(job: ContainerJob) -> bool:
    if job.as_other_user and (os.stat(".").st_uid != 0 or os.stat(".").st_mode & 0o077):
        raise Uncontained("the folder that holds the course and the results is open to other users")
    for name, content in job.inputs.items():
        write_atomically(Path(name), content)
    options = msgspec.convert(job.options, commands.Options, dec_hook=lambda kind, value: kind(value))
    place = Place(job.tool, job.users_source, NOBODY if job.as_other_user else None)
    try:
        return commands.grade(Course(Path(COURSE)), job.lesson, Path(job.source), options, place)
    finally:
        if job.as_other_user:
            _hand_back(options.out)


def _stop_at_end_of_input() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGINT)


def _hand_back(out: Path) -> None:
    """Root wrote the results. They go to the owner of their folder."""
    owner = out.stat()
    for path in out.rglob("*") if owner.st_uid else ():
        with suppress(OSError):  # A folder shared with a virtual machine may have no owners to change.
            if path.lstat().st_uid == 0:
                os.lchown(path, owner.st_uid, owner.st_gid)


if __name__ == "__main__":
    sys.exit(main())
