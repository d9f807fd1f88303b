"""What each way of diagnosing returns."""

from msgspec import Struct


class Diagnosis(Struct, frozen=True):
    text: str
    kind: str = ""  # a word for the fault, the same for all programs that have it
    file: str | None = None
    line: int | None = None
    note: str = ""
