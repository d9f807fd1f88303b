"""Finding a Docker or a Podman whose engine answers."""

import os
import platform
import shutil
import subprocess
import sys
from typing import Any

import msgspec

from grader.classroom.intake.listing import one_line

_ANSWER_SECONDS = 30


class NoTool(Exception):
    """Its text says what was tried."""


class Tool(msgspec.Struct, frozen=True):
    name: str
    path: str
    root_is_the_user: bool  # whether files that the container's root writes belong to the user

    def succeeds(self, *arguments: str) -> bool:
        try:
            return _ask(self.path, *arguments).returncode == 0
        except subprocess.TimeoutExpired:
            return False

    def user_options(self) -> list[str]:
        """Those that make the results the user's own."""
        if sys.platform == "win32" or self.root_is_the_user or os.getuid() == 0:
            return ["--user=0:0", "--cap-add=DAC_OVERRIDE"]
        return [f"--user={os.getuid()}:{os.getgid()}", *(f"--group-add={group}" for group in os.getgroups())]


def find_tool() -> Tool:
    problems = []
    for name in "docker", "podman":
        # Windows looks in the current folder too, which may hold students' files.
        if (path := shutil.which(name)) and os.path.isabs(path):
            try:
                return _described(path, _info(path))
            except NoTool as problem:
                problems.append(f"{name.title()} is installed, but {problem}.")
    raise NoTool(" ".join(problems) or "Neither Docker nor Podman is installed.")


def _info(path: str) -> dict[str, Any]:
    try:
        done = _ask(path, "info", "--format", "{{json .}}")
    except subprocess.TimeoutExpired:
        raise NoTool(f"its engine did not answer in {_ANSWER_SECONDS} seconds") from None
    except OSError as error:
        raise NoTool(f"it cannot be started ({error.strerror})") from None
    try:
        info = msgspec.json.decode(done.stdout, type=dict[str, Any])
    except ValueError:
        info = {}
    # Some versions of Docker succeed with no engine, and list the errors.
    if done.returncode or not info or info.get("ServerErrors"):
        said = info.get("ServerErrors") or done.stderr.decode(errors="replace").strip().splitlines() or ["no reason"]
        raise NoTool(f"its engine does not answer ({one_line(said[0])})")
    return info


def _described(path: str, info: dict[str, Any]) -> Tool:
    if "host" in info:  # Podman's form, also where it is installed as `docker`.
        return Tool("Podman", path, bool(info["host"].get("security", {}).get("rootless")))
    if info.get("OSType") != "linux":
        raise NoTool("it is not set to run Linux containers")
    is_rootless = "name=rootless" in (info.get("SecurityOptions") or ())
    # Docker Desktop translates owners, except for WSL2's own files.
    translates = info.get("OperatingSystem") == "Docker Desktop" and "microsoft" not in platform.release().lower()
    return Tool("Docker", path, is_rootless or translates)


def _ask(*command: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS)
