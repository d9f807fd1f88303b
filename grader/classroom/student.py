"""Who handed in what."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from grader.course.found import Found

Layout = Literal["plain", "Canvas", "Moodle", "Gradescope", "GitHub", "roster"]


class Person(Struct, frozen=True, omit_defaults=True):
    """A row of the instructor's roster."""

    name: str
    id: str = ""
    email: str = ""
    canvas_id: str = ""
    aliases: tuple[str, ...] = ()  # other ids and user names

    @property
    def ids(self) -> tuple[str, ...]:
        return self.id, self.email, *self.aliases

    @property
    def key(self) -> str:
        return (self.id or self.email or self.name).casefold()


class Student(Struct, frozen=True, omit_defaults=True):
    """A person, or a team where the download has one submission per team."""

    layout: Layout  # of the source that they came from
    handle: str  # tells them from everyone else with that layout, and is the same in a later download
    name: str
    id: str = ""  # the LMS's own
    email: str = ""
    late: bool | None = None
    upload: int = 0  # where the download tells, it is larger for a later submission
    submitted: datetime | None = None  # where the source tells. One without a zone is read in the deadline's
    person: Person | None = None  # who this is in the roster

    def is_earlier_than(self, other: "Student") -> bool:
        """Whether the sources show this hand-in to be the earlier of the two."""
        own, others = self.submitted, other.submitted
        if own and others and (own.tzinfo is None) == (others.tzinfo is None) and self.layout != "GitHub":
            return own < others
        return 0 < self.upload < other.upload

    @property
    def ids(self) -> tuple[str, ...]:
        """All that they go by, other than names. Some may be empty."""
        return self.id, self.email, *(self.person.ids if self.person else ())

    @property
    def shown_name(self) -> str:
        return self.person.name if self.person else self.name

    @property
    def key(self) -> str:
        return f"{self.layout}:{self.handle}"

    @property
    def order(self) -> tuple[str, ...]:
        return self.name.casefold(), self.name, self.id, self.key


class HandIn(Struct, frozen=True):
    student: Student
    files: tuple[Found, ...]
