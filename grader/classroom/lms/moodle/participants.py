"""Which participants of a worksheet each submission belongs to.

A group's number can equal any participant's id, so a number counts only together with that participant's name.
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from grader.classroom.lms.moodle.worksheet import Worksheet
from grader.classroom.names import Directory, without_accents
from grader.classroom.student import Student
from grader.errors import LearnError

Participants = dict[str, list[str]]  # participant ids, by the key of the student or team

_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/*?]""")


def match_participants(sheet: Worksheet, students: Sequence[Student]) -> Participants:
    """A submission with a rival for the same participants has an empty list. One that is nobody's is left out."""
    students = [student for student in students if student.layout == "Moodle"]
    if not students:
        raise LearnError(f"{sheet.path} can be filled in only from Moodle's own download, whose names hold the ids.")
    people = _people(sheet, students)
    teams = max((_teams(sheet, column, students) for column in _group_columns(sheet)), key=len, default={})
    numbered = [student for student in students if student.id in sheet.rows]
    if teams.keys() > people.keys() or (teams and teams == people):
        return teams
    if people.keys() > teams.keys() and 2 * len(people) >= len(numbered):
        return people
    if teams:
        raise LearnError(
            f"The names in the download fit both the groups and the participants in {sheet.path}, so it is unclear "
            "whose each grade is. Download the submissions and the worksheet from the same assignment again."
        )
    if stranger := next((student for student in numbered if student.key not in people), None):
        raise LearnError(
            f"The download's {stranger.name} has the number {stranger.id}, but in {sheet.path} that participant has "
            "another name, and no group has this one. For a team assignment, the worksheet needs its Group column. "
            "Download it from the same assignment again."
        )
    raise LearnError(f"{sheet.path} lists none of these students. Is it the worksheet of another assignment?")


def with_outsiders(sheet: Worksheet, students: Sequence[Student], downloaded: Participants) -> Participants:
    """Adds those from the roster or another source, who have no number: by email, or else by a name with no rival."""
    participants, directory = dict(downloaded), Directory[str]()
    outsiders = [student for student in students if student.layout != "Moodle"]
    for id, row in sheet.rows.items() if outsiders else ():
        directory.add(id, id, [row[name_column(sheet)]], [sheet.email(id)])
    by_email = {s.key: directory.with_id(s.email or (s.person.email if s.person else "")) for s in outsiders}
    by_name = {s.key: directory.named(s.shown_name) for s in outsiders if not by_email[s.key]}
    for fitting in by_email, by_name:
        claims = Counter(chain(*participants.values(), *fitting.values()))
        participants |= {key: ids if len(ids) == claims[ids[0]] == 1 else [] for key, ids in fitting.items() if ids}
    return participants


def participants_emails(sheet: Worksheet, students: Sequence[Student]) -> dict[str, str]:
    """By the student's key. A team has none."""
    participants = match_participants(sheet, students)
    return {s.key: email for s in students if participants.get(s.key) == [s.id] and (email := sheet.email(s.id))}


def name_column(sheet: Worksheet) -> int:
    """Under blind marking there are no names, and the download is named after the identifier."""
    if (column := sheet.column("full name")) is not None:
        return column
    is_translated = "identifier" not in sheet.labels and sheet.column("group") != 1
    return 1 if is_translated else sheet.identifier_column


def _people(sheet: Worksheet, students: Sequence[Student]) -> Participants:
    named = [student for student in students if _is_participant(sheet, student)]
    submissions = Counter(student.id for student in named)
    return {student.key: [student.id] if submissions[student.id] == 1 else [] for student in named}


def _is_participant(sheet: Worksheet, student: Student) -> bool:
    if not (row := sheet.rows.get(student.id)):
        return False
    # Some sites put the username or the group before the name, or the surname first.
    words, full_name = _words(student.name), _words(row[name_column(sheet)])
    if full_name and full_name <= words:
        return True
    return words | {student.id} == _words(re.sub(r"(\d+)", r" \1", row[sheet.identifier_column]))


def _group_columns(sheet: Worksheet) -> list[int]:
    """In a translated sheet, the group is in one of the columns between the name and the grade."""
    if (column := sheet.column("group")) is not None:
        return [column]
    return [column for column in range(1, sheet.grade_column) if column != name_column(sheet)]


def _teams(sheet: Worksheet, column: int, students: Sequence[Student]) -> Participants:
    members: dict[str, list[str]] = {}
    for id, row in sheet.rows.items():
        members.setdefault(row[column].strip(), []).append(id)
    groups: dict[str, list[str]] = {}
    for group in filter(None, members):
        # Moodle may escape the name as HTML before it makes a file name of it.
        for spelling in {_as_file_name(html.unescape(group)), _as_file_name(html.escape(group, quote=False))}:
            groups.setdefault(spelling, []).append(group)
    names = {student.key: _as_file_name(student.name) for student in students}
    submissions = Counter(names.values())
    return {
        key: members[groups[name][0]] if len(groups[name]) == submissions[name] == 1 else []
        for key, name in names.items()
        if name in groups
    }


def _as_file_name(name: str) -> str:
    return " ".join(_NOT_IN_FILE_NAMES.sub("", unicodedata.normalize("NFC", name)).replace("_", " ").split())


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", without_accents(_as_file_name(name).casefold())))
