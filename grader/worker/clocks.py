"""What a run is measured with. Each is read before and after the code."""

import sys
import time
from types import FrameType
from typing import Any

if sys.platform != "win32":
    import resource

# Processor time leaves out the waits of a busy machine. Windows counts it only in steps of 16 ms.
seconds = time.perf_counter if sys.platform == "win32" else time.process_time


def sleeps() -> int:
    """How often the process has given up its processor of its own accord. See getrusage(2)."""
    if sys.platform == "win32":
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


class LineCounter:
    """Counts the lines of Python that run between its first reading and its second."""

    def __init__(self) -> None:
        self.count, self.is_counting = 0, False

    def __call__(self) -> int:
        self.is_counting = not self.is_counting
        sys.settrace(self._note if self.is_counting else None)
        return self.count

    def _note(self, frame: FrameType, event: str, _: object) -> Any:
        self.count += event == "line"
        return self._note
