"""What a contained worker may read: Python, its libraries and the system's own data. Never a course."""

import os
import sys
from collections.abc import Iterable, Iterator

import numpy

_SYSTEM_FOLDERS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/local/share/fonts /usr/share/locale /usr/share/zoneinfo
    /etc/ssl/certs /sys/devices/system/cpu
"""
_SYSTEM_FILES = """
    /etc/ld.so.cache /etc/localtime /etc/timezone /etc/mime.types /etc/os-release /etc/ssl/openssl.cnf /dev/urandom
    /dev/random /dev/zero /proc/cpuinfo /proc/meminfo /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us
    /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
# Within Python's prefix. conda keeps time zones and fonts there.
_OF_PYTHON = ("lib", "lib64", "share/zoneinfo", "share/fonts", "fonts", "ssl")
# What libraries read to learn of the process itself, as scikit-learn does to find its thread pools.
OF_THE_PROCESS = tuple(f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status"))


def library_folders() -> set[str]:
    """Those that packages are installed in, and those that their links lead to."""
    folders = {path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")}
    folders.add(os.path.dirname(os.path.dirname(numpy.__file__)))
    return folders.union(*map(_linked_from, folders))


def _linked_from(folder: str) -> Iterator[str]:
    """uv and conda can install each file as a link into their cache, the package's metadata among them."""
    for entry in os.scandir(folder) if os.path.isdir(folder) else ():
        if entry.name.endswith(".dist-info") and (entry.is_symlink() or os.path.islink(f"{entry.path}/METADATA")):
            yield os.path.dirname(os.path.dirname(os.path.realpath(f"{entry.path}/METADATA")))
        elif entry.is_symlink():
            yield os.path.realpath(entry.path)


def readable(extra: Iterable[str], forbidden: Iterable[str]) -> tuple[set[str], list[str]]:
    """The folders whose names may be listed, and the paths whose contents may be read."""
    libraries, standard = library_folders(), os.path.dirname(os.__file__)
    # Any Python on the system may have its own copy of the built-in course.
    installs = [*libraries, f"{standard}/site-packages", "/usr/lib/python3/dist-packages"]
    secrets = _real([*forbidden, *(f"{folder}/lessons" for folder in installs)])
    prefixes = {sys.base_prefix, sys.base_exec_prefix}
    roots = {*libraries, standard, *extra, *(f"{prefix}/{part}" for prefix in prefixes for part in _OF_PYTHON)}
    roots = _real([*roots, *_SYSTEM_FOLDERS.split()]) - secrets
    return roots, [*_SYSTEM_FILES.split(), *(path for root in roots for path in _all_but(root, secrets))]


def _real(paths: list[str]) -> set[str]:
    return {os.path.realpath(path) for path in paths if os.path.exists(path)}


def _all_but(path: str, secrets: set[str]) -> Iterator[str]:
    """Landlock has no exceptions, so a folder with something secret in it is granted entry by entry."""
    if path in secrets:
        return
    if not any(secret.startswith(path + "/") for secret in secrets):
        yield path
        return
    for entry in os.scandir(path):
        if not entry.is_symlink():
            yield from _all_but(entry.path, secrets)
