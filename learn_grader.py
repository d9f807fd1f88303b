"""Where the `learn` command starts.

A student may well have a cli.py, checks.py or grader.py on PYTHONPATH. This module has a name of its own, and puts
learn's folder ahead of theirs before it imports anything else.
"""

import os
import sys


def main() -> None:
    try:
        import _signal  # type: ignore[import-not-found]  # `signal` would first spend a millisecond on its enums.

        # Raised inside an import, KeyboardInterrupt can be printed and ignored, or turn into another exception.
        usual = _signal.getsignal(_signal.SIGINT)
        if usual != _signal.SIG_IGN:
            _signal.signal(_signal.SIGINT, _stop)
        if sys.platform != "win32":
            _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGINT])  # scripts/learn.py holds it back until now.
        sys.unraisablehook = _stop_if_interrupted
        _put_own_folder_first()
        from grader.sandbox import start

        if {"check", "run", "trace", "debug", "verify", "grade"} & set(sys.argv[1:4]):
            start.launch_early()
        import gc

        gc.disable()  # Imports make no garbage, and collecting during them costs a tenth of a check.
        import cli

        gc.freeze()
        gc.enable()
        _signal.signal(_signal.SIGINT, usual)
        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


def _stop(*_: object) -> None:
    os._exit(130)  # A launcher ends by itself when its socket closes.


def _stop_if_interrupted(ignored: "sys.UnraisableHookArgs") -> None:
    """Python cannot raise Ctrl+C out of a finalizer or an import's lock, so it is raised again a moment later."""
    if isinstance(ignored.exc_value, KeyboardInterrupt):
        import _thread
        import threading

        threading.Timer(0.01, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(ignored)


def check(lesson: str = "") -> None:
    """For a notebook's cell: print the report of `learn check` on the notebook, as it was last saved."""
    if "grader.worker.serve" in sys.modules:
        return  # The notebook is being graded, and this is one of its cells.
    import subprocess

    command = [sys.executable, os.path.abspath(__file__), "check", *filter(None, [lesson])]
    settings = os.environ | {"PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", env=settings)
    print(f"{done.stdout}\nThis is about the notebook as it was last saved. After an edit, save it and run this again.")


def _put_own_folder_first() -> None:
    setting = os.environ.get("PYTHONPATH")
    listed = set(map(os.path.abspath, setting.split(os.pathsep))) if setting else set()
    users = [
        path for path in sys.path if os.path.abspath(path) in listed and not path.rstrip("/").endswith("-packages")
    ]
    own = os.path.dirname(os.path.abspath(__file__))
    installed = [path for path in sys.path if path not in users]
    sys.path[:] = [*installed, *([] if own in installed else [own]), *users]


if __name__ == "__main__":
    main()
