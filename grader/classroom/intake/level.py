"""One level of a source's folders, from which each layout takes the names that it understands."""

from msgspec.structs import replace

from grader.course.found import Found

Level = dict[str, list[Found]]  # each name in a folder, with the entries at or under it


def top_level(entries: list[Found]) -> Level:
    level: Level = {}
    for entry in entries:
        if entry.path:
            level.setdefault(entry.path.partition("/")[0], []).append(entry)
    return level


def is_folder(entries: list[Found]) -> bool:
    return all("/" in entry.path for entry in entries)


def inside(entries: list[Found]) -> list[Found]:
    """The entries, without their outermost folder in their paths."""
    return [replace(entry, path=entry.path.split("/", 1)[-1]) for entry in entries]


def renamed(entries: list[Found], old: str, new: str) -> list[Found]:
    return [replace(entry, path=(new + entry.path.removeprefix(old)).lstrip("/")) for entry in entries]
