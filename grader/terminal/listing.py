"""The list of lessons."""

from typing import NamedTuple

from rich.text import Text

from grader.terminal.console import MARKS, plain


class ListedLesson(NamedTuple):
    id: str
    title: str
    done: bool


def lesson_lines(lessons: list[ListedLesson], current: str | None) -> list[Text]:
    column = max(len(lesson.id) for lesson in lessons)
    mark, colour = MARKS["passed"]
    done = plain(mark, colour)
    return [
        Text.assemble(
            "> " if lesson.id == current else "  ",
            done if lesson.done else " " * done.cell_len,
            plain(f" {lesson.id.ljust(column)}  {lesson.title}", "bold" if lesson.id == current else ""),
        )
        for lesson in lessons
    ]
