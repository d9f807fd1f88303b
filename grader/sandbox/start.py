"""Starting a clean Python for workers. This imports next to nothing, so that it can run before all else."""

import os
import sys

TYPE_CHECKING = False  # Importing it from `typing` would take two milliseconds.
if TYPE_CHECKING:
    from subprocess import Popen

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# macOS's system libraries are not safe to use after a fork.
CAN_FORK = sys.platform == "linux" and os.environ.get("LEARN_WORKERS") != "spawn"

_early_launchers: list[tuple[int, int]] = []
_early_workers: "list[Popen[bytes]]" = []


def command(module: str) -> list[str]:
    """A Python that starts as usual, finds what this one finds, and runs the module's `main`."""
    own_folder_is_first = not (sys.flags.isolated or getattr(sys.flags, "safe_path", False))
    paths = [os.path.abspath(path) for path in sys.path[own_folder_is_first:]]
    if ROOT not in paths:
        paths.insert(0, ROOT)
    # Imports make no garbage. A worker turns the collector on again before it runs anything else.
    code = f"import gc, sys; gc.disable(); sys.path[:] = {paths!a}; from {module} import main; main()"
    # In a Windows virtual environment, sys.executable is a stub that starts the real one.
    python = getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable
    return [python, "-c", code]


def environment() -> dict[str, str]:
    """What Python and numpy need to start, and none of the user's own variables."""
    needed = ["LD_LIBRARY_PATH", "PYTHONHOME", "OPENBLAS_CORETYPE"]
    fixed = {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "MPLBACKEND": "Agg", "USER": "student"}
    fixed |= dict.fromkeys(
        ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    )
    fixed["MALLOC_ARENA_MAX"] = "1"  # glibc would set aside 64 MB for each thread, out of the memory limit.
    fixed["JOBLIB_MULTIPROCESSING"] = "0"  # scikit-learn's `n_jobs` then works, in this one process.
    if sys.platform == "win32":
        needed += ["SYSTEMROOT", "PATH", "WINDIR", "WINEDLLOVERRIDES"]
        fixed["__PYVENV_LAUNCHER__"] = sys.executable  # It tells the real Python which environment it is in.
    return {name: os.environ[name] for name in needed if name in os.environ} | fixed


def launch_early() -> None:
    """Let numpy load in another process while this one does its own imports."""
    try:
        if CAN_FORK:
            _early_launchers.append(launcher())
        else:
            _early_workers.append(lone_worker())
    except OSError:
        return  # It is tried again, and reported, when a worker is needed.
    import atexit

    atexit.register(end_unused)


def end_unused() -> None:
    while _early_launchers:
        pid, _ = _early_launchers.pop()
        os.kill(pid, 9)
        os.waitpid(pid, 0)
    while _early_workers:
        with _early_workers.pop() as child:
            child.kill()


def lone_worker() -> "Popen[bytes]":
    """A worker in a new Python, which talks over its standard streams."""
    if _early_workers:
        return _early_workers.pop()
    import subprocess

    return subprocess.Popen(
        command("grader.worker.serve"),
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=environment(),
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def launcher() -> tuple[int, int]:
    """A launcher's process id and the socket that controls it."""
    if _early_launchers:
        return _early_launchers.pop()
    import _socket

    ours, theirs = _socket.socketpair()
    arguments = command("grader.worker.launcher")
    streams = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), standard) for standard in (0, 1, 2)]
    pid = os.posix_spawn(arguments[0], arguments, environment(), file_actions=streams, setpgroup=0)
    theirs.close()
    return pid, ours.detach()
