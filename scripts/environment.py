"""A virtual environment in the checkout, made on first use."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def programs(name: str, extras: str = "") -> Path:
    """The folder of the environment's programs, with this checkout installed in it."""
    if sys.version_info < (3, 10):  # noqa: UP036  This runs before pip can say so.
        sys.exit("learn needs Python 3.10 or newer.")
    folder = ROOT / name
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    stamp, wanted = folder / "installed", (ROOT / "setup.cfg").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Setting up {folder}. This happens once, and takes about a minute.", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        if subprocess.call([scripts / "python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"]):
            sys.exit("The installation failed. pip's message above says why.")
        stamp.write_bytes(wanted)
    return scripts
