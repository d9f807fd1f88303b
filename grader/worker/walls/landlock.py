"""Landlock, which confines a process to the files it is granted. See landlock(7).

The three system calls are made directly: the packages that wrap them add a quarter to a check's start-up.
"""

import ctypes
import os
import stat
import struct

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH = 1, 1

WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE, _MAKE_DIR, _MAKE_FILE, _MAKE_LINK, _REFER, _TRUNCATE = 0b11 << 4, 1 << 7, 1 << 8, 1 << 12, 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | _REMOVE | _MAKE_DIR | _MAKE_FILE | _MAKE_LINK | _REFER | _TRUNCATE
_FOR_FILES = READ_FILE | WRITE_FILE | _TRUNCATE
_RIGHTS_BY_VERSION = {1: (1 << 13) - 1, 2: (1 << 14) - 1, 3: (1 << 15) - 1}
# From these versions on, Landlock also confines truncating, and signals.
GUARDS_TRUNCATING, GUARDS_SIGNALS = 3, 6
_SCOPE_SIGNAL = 1 << 1

libc = ctypes.CDLL(None, use_errno=True)


def checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _call(*arguments: int | bytes | None) -> int:
    return checked(libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)))


def version() -> int:
    """Raises OSError where Landlock is off."""
    return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)


def ruleset(version: int) -> int:
    """A descriptor for rules that deny every path."""
    attributes = struct.pack("=Q", _handled(version))
    if version >= GUARDS_SIGNALS:
        attributes += struct.pack("=QQ", 0, _SCOPE_SIGNAL)
    return _call(_CREATE_RULESET, attributes, len(attributes), 0)


def grant(rules: int, version: int, path: str, rights: int) -> int | None:
    """Returns a handle on the path for the caller to close, or None if there is no such path."""
    try:
        handle = os.open(path, os.O_PATH)
    except OSError:
        return None
    allowed = rights & _handled(version)
    if not stat.S_ISDIR(os.fstat(handle).st_mode):
        allowed &= _FOR_FILES
    if allowed:
        _call(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", allowed, handle), 0)
    return handle


def _handled(version: int) -> int:
    return _RIGHTS_BY_VERSION[min(version, 3)]


def enforce(rules: int) -> None:
    _call(_RESTRICT_SELF, rules, 0)
