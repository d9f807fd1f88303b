"""The limits and walls around a worker. They are prepared once, and entered by each worker in turn."""

import errno
import os
import sys
from collections.abc import Collection
from contextlib import suppress
from types import ModuleType
from typing import Any

from grader import limits
from grader.worker.events import listen
from grader.worker.scratch import read_bytes
from grader.worker.wire import Setup

if sys.platform != "win32":
    import resource
if sys.platform == "linux":
    import ctypes

    from grader.worker.walls import landlock, readable, seccomp

_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES, _SIGKILL = 1, 38, 9
_CAPABILITIES_VERSION_3, _READ_ANY_FILE = 0x20080522, 0b110
# Each worker adds its own files under /proc to the rules that it inherits, which makes entering them slower.
_WORKERS_PER_RULESET = 32


class Walls:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.folder = os.getcwd()
        self.extra = [os.fsdecode(setup.plotting_cache)] if setup.plotting_cache else []
        self.data: list[str] = []
        self.rules: int | None = None
        self.uses_left = 0
        self.filter: Any = None
        self.gaps: list[str] = []
        self.are_up = False
        if sys.platform != "win32":
            _lower(resource.RLIMIT_FSIZE, limits.FILE_SIZE)
            _lower(resource.RLIMIT_NOFILE, limits.OPEN_FILES)
            _lower(resource.RLIMIT_CORE, 0)
        if sys.platform == "linux":
            landlock.libc.prctl(_SET_NO_NEW_PRIVILEGES, ctypes.c_ulong(1), None, None, None)
            try:
                if setup.user is None:  # Becoming another user does this anyway.
                    _drop_privileges()
            except OSError as error:
                self.gaps.append(f"the kernel refused to drop privileges ({error.strerror})")
        if sys.platform != "linux":
            self.gaps.append("containment needs Linux")
        elif not setup.contain:
            self.gaps.append("containment is switched off")
        else:
            try:
                self.version = landlock.version()
            except OSError as error:
                self.version = 0
                self.gaps.append(f"the kernel has no Landlock ({error.strerror})")
            try:
                self.filter = seccomp.Filter(self.version)
            except OSError:
                self.gaps.append("the libseccomp library is not installed")

    def admit(self, library: ModuleType) -> None:
        """Let workers read one of the lesson's libraries, wherever it is installed."""
        paths = getattr(library, "__path__", None) or filter(None, [getattr(library, "__file__", None)])
        if "." not in library.__name__:
            self.extra += paths
            self.uses_left = 0

    def prepare(self) -> None:
        """Make sure of a set of rules for one more worker."""
        if sys.platform != "linux" or not self.setup.contain or not self.version:
            return
        if not self.uses_left:
            if self.rules is not None:
                os.close(self.rules)
            listed, read = readable.readable(self.extra, map(os.fsdecode, self.setup.forbidden))
            self.rules, self.uses_left = landlock.ruleset(self.version), _WORKERS_PER_RULESET
            grants = [(path, landlock.READ_DIR) for path in listed] + [(path, landlock.READ) for path in read]
            grants += [(path, landlock.READ_FILE) for path in self.data]
            for path, rights in (*grants, (os.devnull, landlock.WRITE), (self.folder, landlock.WRITE)):
                if (handle := landlock.grant(self.rules, self.version, path, rights)) is not None:
                    os.close(handle)
        self.uses_left -= 1

    def enter(self, data: Collection[bytes]) -> tuple[str, ...]:
        """Confine this process for good, and return what is missing from full containment."""
        if sys.platform == "win32":
            return tuple(self.gaps)  # The judge sets Windows' limits from outside.
        if data:
            # The launcher's rules are shared with later workers, which must not inherit a right to private data.
            self.data, self.uses_left = list(map(os.fsdecode, data)), 0
        if data or self.rules is None:
            self.prepare()
        if self.setup.user is not None:
            os.setgroups([])
            os.setgid(self.setup.user)
            os.setuid(self.setup.user)
        if sys.platform == "linux":
            landlock.libc.prctl(_SET_PARENT_DEATH_SIGNAL, ctypes.c_ulong(_SIGKILL), None, None, None)
            try:
                self._confine()
            except OSError as error:
                self.gaps.append(f"the kernel refused to confine the process ({error.strerror})")
        return tuple(self.gaps)

    def limit_memory(self) -> None:
        """On top of what is in use, so the libraries come first."""
        if sys.platform == "linux":
            _lower(resource.RLIMIT_AS, _memory_in_use() + limits.MEMORY)

    if sys.platform == "linux":

        def _confine(self) -> None:
            if self.rules is not None:
                for path in readable.OF_THE_PROCESS:
                    # The handle stays open: the rule holds for this inode, and /proc would forget an unused one.
                    landlock.grant(self.rules, self.version, path, landlock.READ_FILE)
                landlock.enforce(self.rules)
                os.close(self.rules)
                self.are_up = True
            if self.filter:
                self.filter.enforce()
                listen(("os.chmod", "os.chown", "os.utime"), self._refuse_outside)
                self.are_up = True

    def _refuse_outside(self, event: str, arguments: tuple[Any, ...]) -> None:
        """The filter ignores every change of mode, owner or times. Outside the folder, the code is told so."""
        if not isinstance(arguments[0], int):
            path = os.path.realpath(os.fsdecode(arguments[0]))
            if not f"{path}/".startswith(f"{self.folder}/") and path not in self.data:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)


class LessMemory:
    """While it is entered, the process may grow by only so much from the size that it had when this was made."""

    def __init__(self, extra: int) -> None:
        if sys.platform == "linux":
            self.usual = resource.getrlimit(resource.RLIMIT_AS)
            self.lowered = min(_memory_in_use() + extra, self.usual[0]), self.usual[1]

    def __enter__(self) -> None:
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, self.lowered)

    def __exit__(self, *_: object) -> None:
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, self.usual)


if sys.platform != "win32":

    def _memory_in_use() -> int:
        with suppress(OSError):
            return int(read_bytes("/proc/self/statm", 100).split()[0]) * resource.getpagesize()
        return 0

    def _lower(kind: int, value: int) -> None:
        hard = resource.getrlimit(kind)[1]
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (value, value))


if sys.platform == "linux":

    def _drop_privileges() -> None:
        """Root could otherwise raise its limits. It may still read libraries that others own. See capset(2)."""
        header, sets = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION_3, 0), (ctypes.c_uint32 * 6)()
        landlock.checked(landlock.libc.capget(header, sets))
        if sets[1] or sets[4]:
            kept = sets[0] & _READ_ANY_FILE
            landlock.checked(landlock.libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))
