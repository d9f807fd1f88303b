"""A folder of repositories named `<assignment>-<username>`, as `gh classroom clone student-repos` leaves them.

Both halves may hold hyphens, so a name alone does not say where the user name starts. The handle is therefore the
whole name, which is the same in every batch.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec import Struct

from grader.classroom.intake.level import Level, inside, is_folder, top_level
from grader.classroom.intake.listing import Clone
from grader.classroom.lms.github.repository import last_commit_time, remote_names
from grader.classroom.student import HandIn, Student
from grader.course.model import Lesson

Earlier = Callable[[], Iterable[Student]]  # who is already in the results, read only if it is needed

_OUTER_ENDING = "-submissions"


class Classroom(Struct, frozen=True):
    level: Level
    prefix: str  # in lower case, with its last hyphen. Empty for a lone repository that nothing explains
    is_sure: bool


def find_classroom(level: Level, outer: str, lesson_id: str, earlier: Earlier) -> Classroom | None:
    """Looks through the folders that wrap the class. `outer` is the name of the one that holds `level`."""
    while True:
        folders = [name for name, entries in level.items() if is_folder(entries)]
        clones = {
            name.lower(): remote_names(clone)
            for name in folders
            if (clone := _clone(level, name)) and not name.lower().endswith(_OUTER_ENDING)
        }
        if names := _named_alike(clones):
            shared = [prefix for prefix in _prefixes(names[0]) if all(name.startswith(prefix) for name in names)]
            if prefix := _from_outer_folder(shared, outer) or _from_earlier(shared, earlier):
                return Classroom(level, prefix, True)
            # Students' own repositories, handed in as folders, were cloned from something of another name.
            if 2 * sum(clones[name].get("origin", name) == name for name in names) > len(folders):
                if prefix := _from_starter(shared, [clones[name] for name in names], lesson_id):
                    return Classroom(level, prefix, True)
                is_cloned, has_choice = "origin" in clones[names[0]], len(shared) > 1
                if len(names) > 1:
                    return Classroom(level, shared[0], is_cloned and not has_choice)
                if is_cloned:
                    return Classroom(level, "" if has_choice else shared[0], not has_choice)
        if len(folders) != 1:
            return None
        level, outer = top_level(inside(level[folders[0]])), folders[0]


def take_hand_ins(classroom: Classroom, lesson: Lesson) -> list[HandIn]:
    """A folder that has lost its .git is still that student's."""
    level, prefix = classroom.level, classroom.prefix
    hand_ins: dict[str, HandIn] = {}
    for name in sorted(level):
        handle = name.lower()  # GitHub ignores case.
        if is_folder(level[name]) and handle.startswith(prefix) and handle != prefix and handle not in hand_ins:
            clone = _clone(level, name)
            files = tuple(inside(level.pop(name)))
            submitted = last_commit_time(clone, lesson, files) if clone else None
            student = Student("GitHub", handle, name[len(prefix) :], submitted=submitted)
            hand_ins[handle] = HandIn(student, files)
    return list(hand_ins.values())


def _clone(level: Level, name: str) -> Clone | None:
    return next((entry for entry in level[name] if isinstance(entry, Clone) and entry.path == f"{name}/"), None)


def _prefixes(name: str) -> list[str]:
    """The longest first."""
    return [name[: place + 1] for place in reversed(range(1, len(name) - 1)) if name[place] == "-"]


def _named_alike(names: Iterable[str]) -> list[str]:
    """Those with the commonest first word, which leaves out a stray such as the starter's repository."""
    first = {name: prefixes[-1] for name in sorted(names) if (prefixes := _prefixes(name))}
    commonest = [word for word, _ in Counter(first.values()).most_common(1)]
    return [name for name, word in first.items() if word in commonest]


def _from_outer_folder(shared: list[str], outer: str) -> str:
    prefix = outer.lower().removesuffix(_OUTER_ENDING) + "-"
    return prefix if prefix in shared else ""


def _from_earlier(shared: list[str], earlier: Earlier) -> str:
    known = {student.handle.removesuffix(student.name.lower()) for student in earlier() if student.layout == "GitHub"}
    return next((prefix for prefix in reversed(shared) if prefix in known), "")


def _from_starter(shared: list[str], remotes: list[dict[str, str]], lesson_id: str) -> str:
    """The lesson, or the repository that the students' were forked from, may be named after the assignment."""
    starters = {f"-{remote['upstream']}-" for remote in remotes if "upstream" in remote}
    for prefix in shared:
        if f"-{prefix}".endswith(f"-{lesson_id.lower()}-") or any(f"-{prefix}" in starter for starter in starters):
            return prefix
    return ""
