"""Who handed in what."""

from typing import Literal

from msgspec import Struct

from grader.course.found import Found

Layout = Literal["plain", "Canvas", "Moodle", "Gradescope"]


class Student(Struct, frozen=True, omit_defaults=True):
    """A person, or a team where the download has one submission per team."""

    layout: Layout  # of the source that they came from
    handle: str  # tells them from everyone else with that layout, and is the same in a later download
    name: str
    id: str = ""  # the LMS's own
    email: str = ""
    late: bool | None = None
    upload: int = 0  # where the download tells, it is larger for a later submission

    @property
    def key(self) -> str:
        return f"{self.layout}:{self.handle}"

    @property
    def order(self) -> tuple[str, ...]:
        return self.name.casefold(), self.name, self.id, self.key


class HandIn(Struct, frozen=True):
    student: Student
    files: tuple[Found, ...]
