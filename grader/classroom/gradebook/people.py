"""Telling which students of different folders are one person."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import permutations

from msgspec import Struct

from grader.classroom.gradebook.assignment import Assignment, Grade
from grader.classroom.names import folded_words
from grader.classroom.student import Person, Student

_ROSTER, _CANVAS = "person", "Canvas"
_MOST_WORDS = 4


class Member(Struct, frozen=True):
    """A row of the gradebook."""

    name: str  # told from a namesake's
    roster_id: str
    canvas_id: str
    grades: list[Grade | None]  # by assignment


class _Group(Struct, eq=False):
    """Students who are known to be one person."""

    students: list[Student]
    people: list[Person]
    ids: dict[str, str]  # by who gave the id
    grades: list[tuple[int, Grade]]  # each after its assignment's place

    @property
    def names(self) -> list[str]:
        return [known.name for known in self.people] + [known.name for known in self.students]

    @property
    def name(self) -> str:
        """The roster's, else one with spaces in it, which Canvas's file names lack."""
        return self.people[0].name if self.people else max(self.names, key=lambda name: " " in name)

    @property
    def emails(self) -> list[str]:
        return [known.email.casefold() for known in self.people] + [known.email.casefold() for known in self.students]


def join_students(
    assignments: Sequence[Assignment], roster: Mapping[str, Person]
) -> tuple[list[Member], dict[str, list[str]]]:
    """The rows in order, and notes for the summary. `roster`, by student key, comes before a folder's own."""
    groups = _alike(assignments, roster)
    rivals: list[list[_Group]] = []
    groups = _unite(groups, lambda group: [group.ids.get(_ROSTER)], rivals)
    groups = _unite(groups, lambda group: [student.key for student in group.students], rivals)
    groups = _unite(groups, lambda group: [group.ids.get(_CANVAS)], rivals)
    groups = _unite(groups, lambda group: dict.fromkeys(group.emails), rivals)
    groups = _unite(groups, lambda group: map(folded_words, set(group.names)), rivals, may_share_a_folder=False)

    names = _distinct_names(groups, assignments)
    doubts = ({names[group] for group in alike if group in names} for alike in (*rivals, *_run_together(groups)))
    twice: list[str] = []
    members = [_member(group, names[group], assignments, twice) for group in groups]
    notes = {
        "Perhaps one person, but kept apart (--roster can tell)": sorted(
            {" / ".join(sorted(doubt)) for doubt in doubts if len(doubt) > 1}
        ),
        "Twice in one folder, so the higher score counts": twice,
    }
    return sorted(members, key=lambda member: (member.name.casefold(), member.name)), notes


def _alike(assignments: Sequence[Assignment], roster: Mapping[str, Person]) -> list[_Group]:
    groups: dict[Hashable, _Group] = {}
    numberings: dict[str, str] = {}
    for place, assignment in enumerate(assignments):
        # Moodle numbers participants afresh for each assignment, so two folders' numbers compare only if some recur.
        on_moodle = [grade.student.key for grade in assignment.grades if grade.student.layout == "Moodle"]
        moodle = next((numberings[key] for key in on_moodle if key in numberings), f"Moodle {place}")
        numberings |= dict.fromkeys(on_moodle, moodle)
        for grade in assignment.grades:
            student = grade.student
            person = roster.get(student.key, student.person) if roster else student.person
            same = student.layout, student.handle, student.name, student.id, student.email, person
            if not (group := groups.get(same)):
                group = groups[same] = _Group([student], [person] if person else [], _ids(student, person, moodle), [])
            group.grades.append((place, grade))
    return list(groups.values())


def _ids(student: Student, person: Person | None, moodle: str) -> dict[str, str]:
    ids = {_ROSTER: person.key} if person else {}
    if person and person.canvas_id:
        ids[_CANVAS] = person.canvas_id
    if student.id:
        ids[moodle if student.layout == "Moodle" else student.layout] = student.id
    elif student.email:
        ids[f"{student.layout} email"] = student.email.casefold()
    return ids


def _unite(
    groups: list[_Group],
    signs: Callable[[_Group], Iterable[Hashable]],
    rivals: list[list[_Group]],
    may_share_a_folder: bool = True,
) -> list[_Group]:
    """Join all groups that have a sign in common, or none of them if any two are different people."""
    by_sign: dict[Hashable, list[_Group]] = defaultdict(list)
    for group in groups:
        for sign in filter(None, signs(group)):
            by_sign[sign].append(group)
    joined_to: dict[_Group, _Group] = {}

    def now(group: _Group) -> _Group:
        while group in joined_to:
            group = joined_to[group]
        return group

    for alike in (alike for alike in by_sign.values() if len(alike) > 1):
        first, *others = current = list(dict.fromkeys(map(now, alike)))
        if others and (_ids_differ(current) or (not may_share_a_folder and _share_a_folder(current))):
            rivals.append(current)
            continue
        for other in others:
            first.students += other.students
            if other.people != first.people:
                first.people += other.people
            first.grades += other.grades
            first.ids |= other.ids
            joined_to[other] = first
    rivals[:] = [list(map(now, alike)) for alike in rivals]
    return [group for group in groups if group not in joined_to]


def _ids_differ(groups: list[_Group]) -> bool:
    ids: dict[str, str] = {}
    for group in groups:
        ids |= group.ids
    return not all(group.ids.items() <= ids.items() for group in groups)


def _share_a_folder(groups: list[_Group]) -> bool:
    owners: dict[int, _Group] = {}
    return any(owners.setdefault(place, group) is not group for group in groups for place, _ in group.grades)


def _run_together(groups: list[_Group]) -> Iterator[list[_Group]]:
    """Canvas writes a name as one word, which is too little to join by, but enough to ask about."""
    one_word = {words[0]: group for group in groups if len(words := folded_words(group.name)) == 1}
    for group in groups if one_word else ():
        if 1 < len(words := folded_words(group.name)) <= _MOST_WORDS:
            pairs = ([group, one_word[name]] for name in map("".join, permutations(words)) if name in one_word)
            yield from (pair for pair in pairs if not _ids_differ(pair) and not _share_a_folder(pair))


def _distinct_names(groups: list[_Group], assignments: Sequence[Assignment]) -> dict[_Group, str]:
    namesakes = defaultdict(list)
    for group in groups:
        namesakes[group.name].append(group)
    names: dict[_Group, str] = {}
    for name, alike in namesakes.items():
        if len(alike) == 1:
            names[alike[0]] = name
            continue
        marks = [next(iter(group.ids.values()), f"in {assignments[group.grades[0][0]].name}") for group in alike]
        for number, (group, mark) in enumerate(zip(alike, marks, strict=True), 1):
            names[group] = f"{name} ({mark})" if marks.count(mark) == 1 else f"{name} ({mark}, {number})"
    return names


def _member(group: _Group, name: str, assignments: Sequence[Assignment], twice: list[str]) -> Member:
    grades: list[Grade | None] = [None] * len(assignments)
    for place, grade in group.grades:
        if other := grades[place]:
            twice.append(f"{name} ({assignments[place].name})")
            grade = max(other, grade, key=lambda own: (own.score or 0, own.score is None))  # Pending outranks a 0.
        grades[place] = grade
    return Member(name, group.people[0].id if group.people else "", group.ids.get(_CANVAS, ""), grades)
