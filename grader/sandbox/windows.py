"""A Windows job object, which caps a worker's memory and ends it and its children when the judge ends."""

import ctypes
import sys
from ctypes import wintypes

from grader import limits
from grader.errors import LearnError

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_JOB_MEMORY, _DIE_ON_UNHANDLED_EXCEPTION, _KILL_ON_JOB_CLOSE = 0x200, 0x400, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x100 | 0x1
_PYTHON_AND_NUMPY = 200 * limits.MB

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that stay zero run together."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("active_processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class JobObject:
    def __init__(self, pid: int) -> None:
        self.handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        wanted = _Limits(
            flags=_JOB_MEMORY | _DIE_ON_UNHANDLED_EXCEPTION | _KILL_ON_JOB_CLOSE,
            job_memory=limits.MEMORY + _PYTHON_AND_NUMPY,
        )
        size = ctypes.sizeof(wanted)
        _checked(_kernel.SetInformationJobObject(self.handle, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(wanted), size))
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self.handle, process))
        finally:
            _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.CloseHandle(self.handle)


def _checked(result: int | None) -> int:
    """Each of these calls gives zero or NULL when it fails."""
    if not result:
        raise LearnError(f"Windows would not set limits on the code: {ctypes.FormatError(ctypes.get_last_error())}")
    return result
