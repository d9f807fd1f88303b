"""Gradescope's export of submissions: a folder each, and one file that says who made them and when."""

import re
from collections import Counter
from datetime import datetime

import yaml
from msgspec import Struct

from grader.classroom.intake.level import Level, inside
from grader.classroom.intake.listing import one_line
from grader.classroom.student import HandIn, Student
from grader.course.found import Found
from grader.errors import LearnError
from grader.limits import MB

METADATA = "submission_metadata.yml"
_MOST_BYTES = 200 * MB
_TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)(?:\.\d+)? ?(?:Z|UTC|([-+]\d\d):?(\d\d))")
# Ruby writes the time as a timestamp, or as an object that has one under `utc`.
_TIME_PLACES = ([":created_at"], [":created_at", "utc"])


class _Submission(Struct):
    people: list[dict[str, str]] = []  # the fields of each submitter
    created: datetime | None = None


def is_export(level: Level) -> bool:
    return METADATA in level


def take_hand_ins(level: Level) -> list[HandIn]:
    """Every member of a group is a student with the group's files."""
    hand_ins = []
    handles = Counter[str]()
    for folder, submission in _read_submissions(level.pop(METADATA)[0]).items():
        files = tuple(inside(level.pop(folder, [])))
        for person in submission.people or [{}]:
            name, id, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
            handle = email or id or f"{name} in {folder}"  # A name alone could be a namesake's.
            handles[handle] += 1
            if handles[handle] > 1:
                handle += f" ({handles[handle]})"
            student = Student("Gradescope", handle, name or email or folder, id, email, submitted=submission.created)
            hand_ins.append(HandIn(student, files))
    return hand_ins


def _read_submissions(metadata: Found) -> dict[str, _Submission]:
    """By the name of their folder."""
    try:
        if metadata.size > _MOST_BYTES:
            raise OSError(f"it is larger than the limit of {_MOST_BYTES // MB} MB")
        return _submissions(metadata.read())
    except (OSError, yaml.YAMLError) as error:
        raise LearnError(f"{METADATA} cannot be read, so the students are unknown: {error}") from error


def _submissions(text: bytes) -> dict[str, _Submission]:
    """The file also holds every earlier result, so it is streamed. That keeps an id such as 007 as written, too."""
    found: dict[str, _Submission] = {}
    place: list[str | None] = []  # per open collection: the current key, None before a key, or "-" in a list
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        in_submitters = place[1:3] == [":submitters", "-"] and place[0] in found
        if isinstance(event, yaml.CollectionStartEvent):
            if in_submitters and len(place) == 3:
                found[str(place[0])].people.append({})
            place.append("-" if isinstance(event, yaml.SequenceStartEvent) else None)
            continue
        value = event.value if isinstance(event, yaml.ScalarEvent) else ""
        if isinstance(event, yaml.CollectionEndEvent):
            place.pop()
        elif place and place[-1] is None:
            place[-1] = value
            if len(place) == 1:
                found[value] = _Submission()
            continue
        elif in_submitters and len(place) == 4:
            found[str(place[0])].people[-1][str(place[3])] = one_line(value)
        elif place[1:] in _TIME_PLACES and place[0] in found:
            found[str(place[0])].created = _time(value)
        if place and place[-1] != "-":
            place[-1] = None
    return {one_line(folder): submission for folder, submission in found.items()}


def _time(text: str) -> datetime | None:
    """Only a timestamp with its zone. Ruby puts a space before the zone, and writes nine decimals."""
    if not (match := _TIMESTAMP.fullmatch(text)):
        return None
    try:
        return datetime.fromisoformat(f"{match[1]}{match[2] or '+00'}:{match[3] or '00'}")
    except ValueError:
        return None
