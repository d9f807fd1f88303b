"""Everyone who has been graded into a results folder, so that a later batch adds to the class."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.deadline import Deadline
from grader.classroom.results import folder
from grader.classroom.results.feedback import short_hash, with_file_names
from grader.classroom.results.result import ManualPart, Origin, StudentResult
from grader.classroom.student import Person
from grader.errors import LearnError
from grader.storage import write_atomically

KEPT = "Not in this source, and kept from an earlier run"


class ClassRecord(Struct, frozen=True, kw_only=True):
    results: list[StudentResult] = []  # as learn gave them, without what a person has typed
    manual: tuple[ManualPart, ...] = ()
    deadline: Deadline | None = None
    roster: tuple[Person, ...] = ()
    canvas_assignment: str | None = None
    canvas_points: float | None = None
    moodle_grades: dict[str, list[float]] = {}  # by participant id, the grades from learn that Moodle may now hold


def read_record(out: Path) -> ClassRecord:
    path = out / folder.CLASS
    if not path.exists():
        return ClassRecord()
    try:
        return msgspec.json.decode(path.read_bytes(), type=ClassRecord)
    except ValueError as error:
        raise LearnError(f"{path} is damaged ({error}). Remove it, and grade each batch again.") from error


def save_record(out: Path, record: ClassRecord) -> None:
    write_atomically(out / folder.CLASS, msgspec.json.encode(record), durable=True)


def join(
    earlier: Sequence[StudentResult], batch: Sequence[StudentResult]
) -> tuple[list[StudentResult], dict[str, list[str]], dict[str, str]]:
    """The whole class in order, notes for the summary, and for each new result, the key that it had in the batch."""
    others = {result.student.key: result for result in earlier}
    results, changed, spared, superseded, resubmitted = [], [], [], [], []
    in_batch = {result.student.key for result in batch}
    elsewhere = {r.student.person.key: key for key, r in others.items() if r.student.person and key not in in_batch}
    taken = {}
    for new in batch:
        own_key = new.student.key
        if new.student.key not in others and new.student.person and new.student.person.key in elsewhere:
            new = _as_the_same_student(new, others, elsewhere.pop(new.student.person.key))
        if not (old := others.pop(new.student.key, None)):
            results.append(new)
            taken[own_key] = own_key
        elif (new.student.is_earlier_than(old.student) and not _is_same_on_moodle(old, new)) or _was_replaced(new, old):
            results.append(old)
            superseded.append(new.student.name)
        elif _is_nothing_to_grade(old, new) and old.status in ("passed", "failed"):
            results.append(old)
            spared.append(f"{new.student.name} ({new.diagnosis or 'not started'})")
        else:
            if old.student.is_earlier_than(new.student) and _is_same_on_moodle(old, new):
                new = replace(new, student=replace(new.student, submitted=old.student.submitted))
                resubmitted.append(new.student.name)
            results.append(_in_place_of(old, new))
            taken[new.student.key] = own_key
            if old.score is not None and old.student.layout != "roster" and new.score != old.score:
                changed.append(f"{new.student.name} {old.score:g} to {'blank' if new.score is None else new.score}")
    notes = {
        "Scores that changed": changed,
        "Nothing to grade this time, so the earlier result stands": spared,
        "An earlier run had a later submission, whose result stands": superseded,
        "The same work has a later time in the worksheet, so the earlier stands. Download it again": resubmitted,
        KEPT: [result.student.name for result in others.values() if result.student.layout != "roster"],
    }
    return with_file_names(sorted([*results, *others.values()], key=lambda result: result.student.order)), notes, taken


def _in_place_of(old: StudentResult, new: StudentResult) -> StudentResult:
    student, is_same_source = new.student, new.origin.source == old.origin.source
    is_same_work = old.code == new.code or (is_same_source and not old.code)
    if student.submitted is None and is_same_work:  # Moodle's, without its worksheet
        student = replace(student, submitted=old.student.submitted)
    replaced = old.replaced if is_same_source or old.code == new.code else (*old.replaced, _mark(old))
    return replace(new, student=student, feedback_file=old.feedback_file, replaced=replaced)


def _is_nothing_to_grade(old: StudentResult, new: StudentResult) -> bool:
    """The same code can become `not_started` only by a regrade, whose verdict counts."""
    return new.status in ("missing", "unreadable") or (new.status == "not_started" and new.code != old.code)


def _is_same_on_moodle(old: StudentResult, new: StudentResult) -> bool:
    """There the times are downloaded apart from the work, so a later one may be that of work that is not here."""
    is_same_text = all(old.written.get(name, text) == text for name, text in new.written.items())
    return new.student.layout == "Moodle" and bool(new.code) and old.code == new.code and is_same_text


def _was_replaced(new: StudentResult, old: StudentResult) -> bool:
    """Grading the first source again must not undo a late batch, even where neither has times."""
    return bool(old.replaced) and new.origin.source != old.origin.source and _mark(new) in old.replaced


def _mark(result: StudentResult) -> str:
    """The same for the same work from a source of the same name, by whatever path that is given."""
    return short_hash(msgspec.json.encode([PureWindowsPath(result.origin.source).name, sorted(result.code.items())]))


def _as_the_same_student(new: StudentResult, others: dict[str, StudentResult], key: str) -> StudentResult:
    """One person's work from another source. They keep the identity that an LMS knows them by."""
    old = others[key].student
    if old.layout == "roster" or (old.layout == "plain" and new.student.layout != "plain"):
        others[new.student.key] = others.pop(key)
        return new
    return replace(new, student=replace(old, late=new.student.late, submitted=new.student.submitted))


def is_outdated(result: StudentResult, now: Origin, max_score: float) -> bool:
    """Whether the result was given with another seed, or on another version of the lesson."""
    then = result.origin
    return then.seed != now.seed or then.lesson_digest not in ("", now.lesson_digest) or result.max_score != max_score
