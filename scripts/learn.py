"""Run `learn` from a checkout, installing it first if need be: python3 scripts/learn.py run lesson-06"""

import sys

try:
    import os
    import signal

    from environment import programs

    command = [str(programs(".venv") / "learn"), *sys.argv[1:]]
    if sys.platform == "win32":
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # learn gets Ctrl+C too, and deals with it.
        sys.exit(subprocess.call(command))
    # Ctrl+C waits until learn is ready for it, since a Python that is still starting would print a traceback.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    os.execv(command[0], command)
except KeyboardInterrupt:
    sys.exit(130)
