"""Gradescope's export of submissions: a folder each, and one file that says who made them."""

from collections import Counter

import yaml

from grader.classroom.intake.level import Level, inside
from grader.classroom.intake.listing import one_line
from grader.classroom.student import HandIn, Student
from grader.course.found import Found
from grader.errors import LearnError
from grader.limits import MB

METADATA = "submission_metadata.yml"
_MOST_BYTES = 200 * MB


def is_export(level: Level) -> bool:
    return METADATA in level


def take_hand_ins(level: Level) -> list[HandIn]:
    """Every member of a group is a student with the group's files."""
    hand_ins = []
    handles = Counter[str]()
    for folder, people in _read_submitters(level.pop(METADATA)[0]).items():
        files = tuple(inside(level.pop(folder, [])))
        for person in people or [{}]:
            name, id, email = (person.get(key, "") for key in (":name", ":sid", ":email"))
            handle = email or id or f"{name} in {folder}"  # A name alone could be a namesake's.
            handles[handle] += 1
            if handles[handle] > 1:
                handle += f" ({handles[handle]})"
            hand_ins.append(HandIn(Student("Gradescope", handle, name or email or folder, id, email), files))
    return hand_ins


def _read_submitters(metadata: Found) -> dict[str, list[dict[str, str]]]:
    """For each submission's folder, the fields of its submitters."""
    try:
        if metadata.size > _MOST_BYTES:
            raise OSError(f"it is larger than the limit of {_MOST_BYTES // MB} MB")
        return _submitters(metadata.read())
    except (OSError, yaml.YAMLError) as error:
        raise LearnError(f"{METADATA} cannot be read, so the students are unknown: {error}") from error


def _submitters(text: bytes) -> dict[str, list[dict[str, str]]]:
    """The file also holds every earlier result, so it is streamed. That keeps an id such as 007 as written, too."""
    found: dict[str, list[dict[str, str]]] = {}
    place: list[str | None] = []  # per open collection: the current key, None before a key, or "-" in a list
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        in_submitters = place[1:3] == [":submitters", "-"] and place[0] in found
        if isinstance(event, yaml.CollectionStartEvent):
            if in_submitters and len(place) == 3:
                found[str(place[0])].append({})
            place.append("-" if isinstance(event, yaml.SequenceStartEvent) else None)
            continue
        value = event.value if isinstance(event, yaml.ScalarEvent) else ""
        if isinstance(event, yaml.CollectionEndEvent):
            place.pop()
        elif place and place[-1] is None:
            place[-1] = value
            if len(place) == 1:
                found[value] = []
            continue
        elif in_submitters and len(place) == 4:
            found[str(place[0])][-1][str(place[3])] = one_line(value)
        if place and place[-1] != "-":
            place[-1] = None
    return {one_line(folder): people for folder, people in found.items()}
