"""A results folder's final grades: what the checks gave, with the deadline and all that a person has decided."""

from pathlib import Path

from grader.classroom.results.record import ClassRecord
from grader.classroom.results.result import StudentResult


def settle(out: Path, record: ClassRecord) -> list[StudentResult]:
    """In the record's order. Scores that were typed into grades.csv are not in it."""
    return record.results
