"""A seccomp filter that refuses every system call a calculation does not need. See seccomp(2).

It closes what Landlock leaves open: sockets, signals, new processes, and changes to a file's mode or times.
libseccomp compiles it, and knows each architecture's call numbers.
"""

import ctypes
import errno
import os
import struct

from grader.worker.walls.landlock import GUARDS_SIGNALS, GUARDS_TRUNCATING, checked, libc

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile recvfrom stat lstat fstat
    newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64 getcwd mkdir mkdirat rmdir unlink
    unlinkat rename renameat renameat2 ftruncate fsync fdatasync chdir fchdir mmap munmap mremap mprotect madvise brk
    mbind futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity getcpu rt_sigaction
    rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit poll ppoll select
    pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 getsockname getpid getppid gettid getuid geteuid
    getgid getegid uname sysinfo getrandom exit exit_group preadv pwritev preadv2 pwritev2 copy_file_range flock
    fadvise64 msync mincore statfs fstatfs umask symlink symlinkat link linkat close_range getgroups getresuid
    getresgid getpgrp getpriority sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    get_mempolicy rt_sigpending rt_sigtimedwait timerfd_create timerfd_settime setrlimit
"""
# Landlock cannot tell one path from another for these, and copying a file calls them. They succeed and do nothing.
_IGNORED = "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat"
# Copying a file also asks for its extended attributes, and goes on when the file system has none.
_UNSUPPORTED = "listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr setxattr lsetxattr fsetxattr fallocate"
_ALLOW, _ERRNO, _MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7
_ALL, _CLONE_THREAD, _STREAM = 2**64 - 1, 0x10000, 1
_SET_SECCOMP, _MODE_FILTER = 22, 2
# Duplicating a descriptor, reading and setting its flags, and locking parts of its file.
_FCNTL_COMMANDS = (0, 1030, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38)
_TCGETS, _TIOCGWINSZ, _FIONBIO, _FIONCLEX, _FIOCLEX = 0x5401, 0x5413, 0x5421, 0x5450, 0x5451
_SET_THREAD_NAME, _GET_THREAD_NAME = 15, 16
_OPTIMIZE, _AS_A_TREE = 8, 2
# Before Landlock's third version, opening to read with O_TRUNC would empty any readable file.
_OPEN_FLAGS = [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]

# Each is a call, the position of one argument, a mask, and what the masked argument must equal.
_ALLOWED_IF = [
    ("clone", 0, _CLONE_THREAD, _CLONE_THREAD),
    ("prlimit64", 0, 0xFFFFFFFF, 0),  # Its own limits. Without privileges, a hard one can only go down.
    *(("prctl", 0, 0xFFFFFFFF, option) for option in (_SET_THREAD_NAME, _GET_THREAD_NAME)),
    ("socketpair", 1, 0xF, _STREAM),
    ("sendto", 4, _ALL, 0),
    *(("open", 1, *flags) for flags in _OPEN_FLAGS),
    *(("openat", 2, *flags) for flags in _OPEN_FLAGS),
    *(("fcntl", 1, 0xFFFFFFFF, command) for command in _FCNTL_COMMANDS),
    *(("ioctl", 1, 0xFFFFFFFF, request) for request in (_TCGETS, _TIOCGWINSZ, _FIONBIO, _FIONCLEX, _FIOCLEX)),
]


class Filter:
    """Raises OSError when libseccomp is missing."""

    def __init__(self, landlock_version: int) -> None:
        program = _compile(landlock_version)
        self.instructions = ctypes.create_string_buffer(program)
        self.header = struct.pack("@HP", len(program) // 8, ctypes.addressof(self.instructions))

    def enforce(self) -> None:
        checked(libc.prctl(_SET_SECCOMP, ctypes.c_ulong(_MODE_FILTER), self.header, None, None))


def _compile(landlock_version: int) -> bytes:
    """The filter as a BPF program."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.EPERM))
    # The kernel tries the filter on every call number as it installs it, which a tree makes quicker than a list.
    library.seccomp_attr_set(context, _OPTIMIZE, _AS_A_TREE)

    def add(action: int, call: str, condition: bytes | None = None) -> None:
        number = library.seccomp_syscall_resolve_name(call.encode())
        if number >= 0:  # Otherwise this architecture has no such call.
            library.seccomp_rule_add_array(context, action, number, int(condition is not None), condition)

    for call in _ALLOWED.split():
        add(_ALLOW, call)
    if landlock_version >= GUARDS_TRUNCATING:
        add(_ALLOW, "truncate")
    if landlock_version >= GUARDS_SIGNALS:
        for call in "kill", "tgkill":
            add(_ALLOW, call)
    for call in _IGNORED.split():
        add(_ERRNO, call)
    for call in _UNSUPPORTED.split():
        add(_ERRNO | errno.ENOTSUP, call)
    for call, position, mask, value in _ALLOWED_IF:
        add(_ALLOW, call, struct.pack("=IIQQ", position, _MASKED_EQUAL, mask, value))
    # A filter cannot see clone3's flags. This answer makes the C library start threads with clone.
    add(_ERRNO | errno.ENOSYS, "clone3")
    reading, writing = os.pipe()
    failed = library.seccomp_export_bpf(context, writing)
    library.seccomp_release(context)
    os.close(writing)
    with open(reading, "rb") as program:
        if failed:
            raise OSError(-failed, os.strerror(-failed))
        return program.read()
