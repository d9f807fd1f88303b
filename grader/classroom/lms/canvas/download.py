"""Canvas's download, whose files are named `<name>_[LATE_]<user id>_<attachment id>_<file>`.

A name may end in a number and a file may start with one, so some of these can be split in more than one way.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct

from grader.classroom.intake.level import Level, is_folder, renamed
from grader.classroom.intake.unpacking import without_copy_mark
from grader.classroom.student import HandIn, Student
from grader.course.found import Found

_ENDING = r"_(?:(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_AFTER_NAME = re.compile(r"(?=_(?P<late>LATE_)?(?P<id>[1-9][0-9]{0,19})" + _ENDING + "$)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]+)" + _ENDING)
_ID_SPREAD = 3  # Ids of one kind in one download are seldom further apart than this factor.
_PART_OF_A_NAME = re.compile(r"\d\d?|20\d\d")  # A small number or a year is less likely to be a user id.


class _Split(Struct, frozen=True):
    """One way to read a file's name."""

    name: str
    late: bool
    id: str  # empty when grading is anonymous
    attachment: int  # 0 for a text or link entry
    file: str


def is_download(level: Level) -> bool:
    """Names such as smith_2024_10_work.py fit the pattern too, but their numbers do not behave as ids do."""
    splits = list(_split_all(level)[0].values())
    if not splits or 2 * len(splits) < len(level):
        return False
    people = {(split.name, split.id) for split in splits if split.id}
    if len(people) > len({id for _, id in people}):
        return False
    if any(split.late or not split.id or not split.attachment for split in splits):
        return True
    if len(people) > 1 and len({split.attachment for split in splits}) == 1:
        return False
    # Canvas has more attachments than users, and a small number is rather a day, a month or an attempt.
    return any(split.attachment >= 1000 or split.attachment > max(int(split.id), 31) for split in splits)


def take_hand_ins(level: Level, lesson_names: Collection[str]) -> tuple[list[HandIn], list[str]]:
    """Also returns a line for each file whose user id is only the likelier of two."""
    splits, doubts = _split_all(level)
    people = {(split.name, split.id) for split in splits.values()}
    for folder in level.keys() - splits.keys():  # The instructor may have unpacked a student's zip in place.
        if own := [split for split in _splits(folder) if (split.name, split.id) in people]:
            splits[folder] = own[0]
    by_person: dict[tuple[str, str], list[str]] = {}
    for name in sorted(splits):
        by_person.setdefault((splits[name].name, splits[name].id), []).append(name)
    hand_ins = []
    for (person, id), names in by_person.items():
        files = [file for name in names for file in renamed(level.pop(name), name, splits[name].file)]
        late, upload = any(splits[name].late for name in names), max(splits[name].attachment for name in names)
        student = Student("Canvas", id or person, person or id, id, late=late, upload=upload)
        hand_ins.append(HandIn(student, (*files, *_importable_copies(files, lesson_names))))
    return hand_ins, [f"{name} as user {splits[name].id}" for name in doubts]


def _importable_copies(files: list[Found], lesson_names: Collection[str]) -> list[Found]:
    """Canvas turns a helpers.py that is handed in again into helpers-1.py, which no import would find."""
    taken = {file.path for file in files}.union(lesson_names)
    copies = []
    for file in files:
        original = without_copy_mark(file.path)
        if original.endswith(".py") and original not in taken and file.path not in lesson_names:
            taken.add(original)
            copies.append(Found(original, file.size, file.read))
    return copies


def _splits(name: str) -> list[_Split]:
    """Every way to read the name, from the shortest student's name to the longest."""
    if match := _ANONYMOUS.fullmatch(name):
        return [_split(match["name"], "", match)]
    splits = [_split(name[: match.start()], match["id"], match) for match in _AFTER_NAME.finditer(name)]
    return [split for split in splits if not re.search("[A-Z]", split.name)]  # Canvas writes names in lower case.


def _split(name: str, id: str, match: re.Match[str]) -> _Split:
    return _Split(name, bool(match["late"]), id, int(match["attachment"] or 0), match["file"] or match["entry"])


def _split_all(level: Level) -> tuple[dict[str, _Split], list[str]]:
    """The best reading of each file's name, and the names for which the rest of the download does not settle it."""
    options = {name: splits for name in level if not is_folder(level[name]) and (splits := _splits(name))}
    evidence = _Evidence(list(options.values()))
    chosen, doubts = {}, []
    for name, splits in options.items():
        left = evidence.narrow(splits)
        if len(left) > 1:
            doubts.append(name)
            left = [split for split in left if not _PART_OF_A_NAME.fullmatch(split.id)] or left[-1:]
        chosen[name] = left[0]
    return chosen, doubts


class _Evidence:
    """What the whole download says about how one name is to be read."""

    def __init__(self, options: list[list[_Split]]) -> None:
        certain = [splits[0] for splits in options if len(splits) == 1 and splits[0].id]
        self.owners = {split.id: split.name for split in certain}
        self.is_like_an_attachment = _near(split.attachment for split in certain if split.attachment)
        self.is_like_a_user = _near(map(int, self.owners))
        # These count what would follow if every unclear name were split at its first place, its second, and so on.
        unclear = [(place, split) for splits in options if len(splits) > 1 for place, split in enumerate(splits)]
        people = {(place, split.name, split.id) for place, split in unclear}
        self.names_per_id = Counter((place, id) for place, _, id in people)
        self.ids_per_name = Counter((place, name) for place, name, _ in people)
        files = {(place, split.attachment, split.name, split.file) for place, split in unclear}
        self.files_per_attachment = Counter((place, attachment) for place, attachment, _, _ in files)
        self.most_namesakes = max(2, len(options) // 20)  # More than that are team_101, team_102 and so on.

    def narrow(self, splits: list[_Split]) -> list[_Split]:
        """The readings that pass each test, strongest test first. A test that none passes is skipped."""
        if len(splits) == 1:
            return splits
        tests: list[Callable[[int, _Split], bool]] = [
            lambda _, split: self.owners.get(split.id) == split.name,
            lambda _, split: split.id not in self.owners,
            lambda place, split: self.names_per_id[place, split.id] == 1,
            lambda _, split: self._is_like_the_certain(split),
            lambda place, split: not split.attachment or self.files_per_attachment[place, split.attachment] == 1,
            lambda _, split: not split.attachment or split.attachment > int(split.id),
            lambda _, split: not split.attachment,
            lambda place, split: self.ids_per_name[place, split.name] <= self.most_namesakes,
        ]
        left = list(enumerate(splits))
        for test in tests:
            left = [option for option in left if test(*option)] or left
        return [split for _, split in left]

    def _is_like_the_certain(self, split: _Split) -> bool:
        is_entry = not split.attachment
        return self.is_like_a_user(int(split.id)) and (is_entry or self.is_like_an_attachment(split.attachment))


def _near(numbers: Iterable[int]) -> Callable[[int], bool]:
    known = list(numbers)
    low, high = min(known, default=0) / _ID_SPREAD, max(known, default=0) * _ID_SPREAD
    return lambda number: low <= number <= high
