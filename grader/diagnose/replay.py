"""One run of the student's code, line by line, as text for any screen."""

from typing import Literal

from msgspec import Struct

from checks.base import Rows
from grader.judge.results import Results


class Moment(Struct, frozen=True):
    file: str
    line: int
    source: str
    depth: int  # how many of the student's calls are open around this one
    event: Literal["call", "line", "return"]
    function: str
    sets: Rows  # what the line set. For a call its arguments, and for a return `returns`
    variables: Rows  # all the names of this call afterwards


class Replay(Struct, frozen=True):
    inputs: Rows  # what ran, and on what
    moments: tuple[Moment, ...]
    ending: Rows  # yours and wanted, or the exception
    cut: str  # a sentence, if moments were left out


def replay_of(results: Results, step: int | None) -> Replay | None:
    """None when nothing can run."""
    return None
