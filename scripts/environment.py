"""A virtual environment in the checkout, made on first use."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def programs(name: str, extras: str = "") -> Path:
    """The folder of the environment's programs, with this checkout installed in it."""
    if sys.version_info < (3, 10):  # noqa: UP036  This runs before pip can say so.
        sys.exit("learn needs Python 3.10 or newer.")
    folder = ROOT / name
    scripts = folder / ("Scripts" if sys.platform == "win32" else "bin")
    stamp, wanted = folder / "installed", (ROOT / "setup.cfg").read_bytes()
    is_current = stamp.exists() and stamp.read_bytes() == wanted
    if is_current and _works_here(folder, scripts):
        return scripts
    import subprocess
    import venv

    why = "again, since it or Python has moved. This" if is_current else "for this version. This happens once, and"
    print(f"Setting up {folder} {why} takes about a minute.", file=sys.stderr)
    try:
        venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{folder} cannot be set up: {error}")
    if subprocess.call([scripts / "python", "-m", "pip", "install", "--quiet", "--editable", f"{ROOT}{extras}"]):
        sys.exit("The installation failed. pip's message above says why.")
    (folder / "place").write_bytes(os.fsencode(folder))
    stamp.write_bytes(wanted)
    return scripts


def _works_here(folder: Path, scripts: Path) -> bool:
    """An environment's programs hold its full path, so a moved one is broken and a copied one runs the original."""
    ending = ".exe" if sys.platform == "win32" else ""
    place, learn = folder / "place", scripts / f"learn{ending}"
    if not learn.exists() or not (scripts / f"python{ending}").exists():
        return False
    return place.read_bytes() == os.fsencode(folder) if place.exists() else os.fsencode(folder) in learn.read_bytes()
