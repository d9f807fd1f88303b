"""What the debugger's process is told."""

from msgspec import Struct

from checks.observation import CheckProbe, Failure, Frame
from grader.worker.wire import Delivery


class DebugPlan(Struct, frozen=True, kw_only=True):
    delivery: Delivery
    probe: CheckProbe  # with one trial
    skipped: tuple[Failure, ...]  # a notebook's statements that have hit a limit
    follows_load: bool  # otherwise the file loads undisturbed, and only the check's call is followed
    start: Frame | None  # the line to stop at
    has_breakpoint: bool
