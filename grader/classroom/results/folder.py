"""The results folder: held by one run at a time, and tied to one lesson."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.errors import LearnError
from grader.storage import write_atomically

FORMAT = 3
RUN, JOURNAL, CLASS, FEEDBACK = "run.json", ".journal.jsonl", ".class.json", "feedback"
GRADES, REPORT, CANVAS, MOODLE = "grades.csv", "report.html", "canvas.csv", "moodle.csv"
CODE, EDITED_CODE, ADJUSTMENTS = "code", "code-edited", "adjustments.csv"
SEALS = ".feedback.json"


class _Versioned(msgspec.Struct):
    format: int


class Run(_Versioned, omit_defaults=True):
    lesson: str
    seed: int
    contained: bool
    gaps: tuple[str, ...]  # what was missing from full containment
    container: str | None = None  # the program that ran it, if grading was in one
    user: int | None = None  # whom student code ran as, in place of Landlock


@contextmanager
def held(out: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies, so a crash never blocks the next run."""
    from filelock import FileLock, Timeout  # The gradebook only reads, and does without the import.

    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise LearnError(f"Another `learn grade` is writing to {out}. Wait for it, or choose another --out.") from None
    with lock:
        yield


def format_of(out: Path) -> int:
    """Refuses one that is too new. Raises ValueError if run.json is damaged."""
    version = msgspec.json.decode((out / RUN).read_bytes(), type=_Versioned).format
    if version > FORMAT:
        raise LearnError(f"{out} was written by a newer version of learn. Update learn, or use another folder.")
    return version


def earlier_run(out: Path, lesson_id: str) -> Run | None:
    path = out / RUN
    if not path.exists():
        names = () if (out / JOURNAL).exists() or (out / CLASS).exists() else (GRADES, REPORT, CANVAS, MOODLE)
        if foreign := next((out / name for name in names if (out / name).exists()), None):
            raise LearnError(f"{foreign} was not written by learn, and would be replaced. Choose another --out.")
        return None
    try:
        format_of(out)
        run = msgspec.json.decode(path.read_bytes(), type=Run)
    except ValueError as error:
        raise LearnError(f"{path} is damaged ({error}). Remove it, and give the seed in {REPORT} as --seed.") from error
    if run.lesson != lesson_id:
        raise LearnError(f"{out} holds the results of {run.lesson}. Choose another --out for {lesson_id}.")
    return run


def save_run(out: Path, run: Run) -> None:
    write_atomically(out / RUN, msgspec.json.format(msgspec.json.encode(run)) + b"\n", durable=True)
