"""Python's debugger, on the input that the report shows."""

from msgspec import Struct

from checks.base import Rows
from grader.course.submission import Submission
from grader.judge.results import Results


class DebugJob(Struct, frozen=True):
    inputs: Rows  # what runs, and on what


def debug_job(results: Results, step: int | None) -> DebugJob | None:
    return None


def run_debugger(job: DebugJob) -> None:
    return None


def has_breakpoint(submission: Submission) -> bool:
    return False
