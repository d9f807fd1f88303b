"""The instructor's list of the class, which gives each student one identity across sources."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.intake.listing import one_line
from grader.classroom.names import Directory, folded_words, is_partly_in, is_same_name, without_accents
from grader.classroom.spreadsheet import Sheet, read_sheet
from grader.classroom.student import Person, Student
from grader.errors import LearnError

# Labels without their spaces and signs, the likeliest first.
_NAME = ("name", "fullname", "student", "studentname")
_GIVEN = ("firstname", "givenname", "forename", "first", "vorname", "prenom", "nombre", "nome", "voornaam")
_SURNAME = ("lastname", "surname", "familyname", "last", "nachname", "nom", "apellidos", "cognome", "achternaam")
_ID = ("sisuserid", "studentid", "sid", "idnumber", "id", "identifier")
_EMAIL = ("email", "emailaddress")
_ALIASES = ("sisloginid", "username", "login", "github", "githubusername", "canvasid", "alias", *_ID)
_ADVICE = "Give it a header with `name`, and `id`, `email` or `github` where you have them."


def _label(text: str) -> str:
    return re.sub(r"[\W_]", "", without_accents(text.casefold()))


class RosterFile:
    """A plain list, or the class as Canvas, Moodle, Gradescope or GitHub Classroom exports it."""

    def __init__(self, path: Path) -> None:
        known = {*_NAME, *_GIVEN, *_SURNAME, *_EMAIL, *_ALIASES}
        sheet = read_sheet(path, lambda row: len(known.intersection(map(_label, row))), _ADVICE)
        self.name, self.header, self.people = path.name, sheet.header, _people_in(sheet, path)

    def note_on_no_match(self) -> dict[str, list[str]]:
        """For the summary. The likely cause is a column of names whose label is not known."""
        labels = [label for label in self.header if _label(label) in (*_NAME, *_GIVEN, *_SURNAME)]
        return {f"Nobody matches {self.name}. The columns read as its names": labels or ["none"]}


def _people_in(sheet: Sheet, path: Path) -> list[Person]:
    people: dict[str, Person] = {}
    for line, cells in sheet.rows.items():
        person = _person(
            {_label(label): one_line(cell.strip()) for label, cell in zip(sheet.header, cells, strict=True)}
        )
        if not person.name or folded_words(person.name) == ("points", "possible"):  # Canvas's second row
            continue
        if people.setdefault(person.key, person) != person:
            raise LearnError(f"{path}:{line}: {person.id or person.email or person.name} is listed twice.")
    if not people:
        raise LearnError(f"{path} lists nobody. {_ADVICE}")
    return list(people.values())


def _person(row: dict[str, str]) -> Person:
    def first(labels: tuple[str, ...]) -> str:
        return next(filter(None, map(row.get, labels)), "")

    id, email = first(_ID), first(_EMAIL)
    aliases = tuple(dict.fromkeys(row[label] for label in _ALIASES if row.get(label) not in (None, "", id)))
    name, given, surname = first(_NAME), first(_GIVEN), first(_SURNAME)
    # Beside one half of a name, `name` is the other half, unless it holds both.
    if row.get("name") and not (given and surname) and not {*folded_words(given + surname)} <= {*folded_words(name)}:
        name = f"{given} {name} {surname}".strip()
    name = name or f"{given} {surname}".strip() or id or email or "".join(aliases[:1])
    is_from_canvas = {"student", "id", "section"} <= row.keys()
    return Person(name, id, email, row["id"] if is_from_canvas else row.get("canvasid", ""), aliases)


def absent_students(students: Sequence[Student], people: Sequence[Person]) -> list[Student]:
    """They stand for the people who are none of these students."""
    present = {student.person.key for student in students if student.person}
    return [Student("roster", person.key, person.name, person=person) for person in people if person.key not in present]


def perhaps_present(absent: Sequence[Student], students: Sequence[Student]) -> list[Student]:
    """Those of the absent whose work may be here under another name, such as a team's or a fuller one."""
    strangers = [student for student in students if not student.person]
    if 2 * len(strangers) > len(students) or any(map(_is_a_canvas_group, students)):
        return list(absent)
    return [one for one in absent if any(is_partly_in(one.name, stranger.name) for stranger in strangers)]


def _is_a_canvas_group(student: Student) -> bool:
    """Canvas gives a group's work the group's name, and the id of one member."""
    person = student.person
    return student.layout == "Canvas" and person is not None and not is_same_name(student.name, person.name)


class Roster:
    def __init__(self, people: Sequence[Person]) -> None:
        self.directory = Directory[Person]()
        for person in people:
            self.directory.add(person.key, person, [person.name], (*person.ids, person.email.partition("@")[0]))
        self.by_canvas_id = {person.canvas_id: person for person in people if person.canvas_id}

    def person_of(self, student: Student) -> Person | None:
        """Nobody, unless exactly one person fits."""
        if student.layout == "Canvas" and student.id and self.by_canvas_id:
            return self.by_canvas_id.get(student.id)
        fitting = self._fitting(student)
        return fitting[0] if len(fitting) == 1 else None

    def _fitting(self, student: Student) -> list[Person]:
        if student.email and (by_email := self.directory.with_id(student.email)):
            return by_email
        named = self.directory.named(student.name)
        if student.layout == "Moodle":
            return named  # Its number is the assignment's own, and could equal anybody's id.
        numbered = self.directory.with_id(student.id)
        if student.layout == "Canvas":  # So could Canvas's, where the roster does not say that it has them.
            return [person for person in named if person in numbered] or named
        return numbered or self.directory.with_id(student.name) or named
