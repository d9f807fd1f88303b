"""What each way of diagnosing returns."""

from msgspec import Struct


class Diagnosis(Struct, frozen=True):
    text: str
    kind: str = ""  # a few words, the same for all programs with this sort of mistake. A class is grouped by them
    file: str | None = None
    line: int | None = None
