"""One run of the container, from the outside."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread
from typing import IO, TextIO

import msgspec
from msgspec.structs import replace

from grader.classroom.container.image import PYTHON
from grader.classroom.container.job import CLOSED, INPUTS, OPEN, Mount, Plan
from grader.classroom.container.tool import Tool

_STOP_SECONDS = 10
_WALLS = (
    "--network=none",
    "--ipc=none",
    "--read-only",
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
    "--security-opt=label=disable",  # Under SELinux, the mounts would otherwise need the user's files relabelled.
    "--pids-limit=4096",
)
# To hand a worker its folder, make it another user, end it and clear up after it. The worker keeps none.
_TO_CHANGE_USER = "CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID"


def run(tool: Tool, image: str, plan: Plan, *, as_other_user: bool) -> int:
    """The exit status. The container stops when its input closes, so it does not outlive even a killed learn."""
    name = f"learn-grade-{os.urandom(6).hex()}"
    command = [tool.path, "run", f"--name={name}", *_options(tool, plan, as_other_user), f"--entrypoint={PYTHON}"]
    command += [image, "-m", "grader.classroom.container.inside"]
    # Ctrl+C must reach learn alone: the engine's client might leave, and let the container run on.
    apart = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    pipe = subprocess.PIPE
    client = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True, creationflags=apart
    )
    assert client.stdin
    streams = (client.stdout, sys.stdout), (client.stderr, sys.stderr)
    relays = [Thread(target=_relay, args=(*pair, plan.users_paths), daemon=True) for pair in streams]
    try:
        for relay in relays:
            relay.start()
        with suppress(OSError):  # A container that fails to start says why.
            client.stdin.write(msgspec.json.encode(replace(plan.job, as_other_user=as_other_user)) + b"\n")
            client.stdin.flush()
        while client.poll() is None:
            time.sleep(0.02)  # On Windows, Ctrl+C does not interrupt a wait.
        return client.returncode
    finally:
        try:
            with suppress(OSError):
                client.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                client.wait(_STOP_SECONDS)
        finally:
            if client.poll() not in (0, 2):
                tool.succeeds("kill", name)  # Podman's `rm --force` would first wait for it.
                tool.succeeds("rm", "--force", name)
                client.kill()
        for relay in relays:
            relay.join(_STOP_SECONDS)


def _options(tool: Tool, plan: Plan, as_other_user: bool) -> list[str]:
    root = CLOSED if as_other_user else OPEN
    options = ["--rm", "--init", "--interactive", "--pull=never", *_WALLS, f"--workdir={root}"]
    if tool.name == "Podman":
        options.append("--read-only-tmpfs=false")
    if as_other_user:
        options += ["--user=0:0", *(f"--cap-add={name}" for name in _TO_CHANGE_USER), "--tmpfs=/tmp:mode=711"]
    else:
        options += [*tool.user_options(), "--tmpfs=/tmp:mode=1777"]
    options += [f"--tmpfs={root}/{INPUTS}:mode=1777", *(f"--mount={_bind(mount, root)}" for mount in plan.mounts)]
    return options + [f"--env={name}={value}" for name, value in _settings().items()]


def _bind(mount: Mount, root: str) -> str:
    """Both tools read this as a line of CSV, which lets a path hold commas, colons and quotes."""
    fields = ["type=bind", f"source={mount.outside.resolve()}", f"target={root}/{mount.inside}"]
    csv.writer(line := io.StringIO()).writerow(fields if mount.is_writable else [*fields, "readonly"])
    return line.getvalue().removesuffix("\r\n")


def _settings() -> dict[str, str]:
    settings = {name: os.environ[name] for name in ("LEARN_DEBUG", "NO_COLOR", "TERM") if name in os.environ}
    if sys.platform != "win32" and sys.stdout.isatty() and sys.stderr.isatty():
        settings |= {"TTY_COMPATIBLE": "1", "COLUMNS": str(shutil.get_terminal_size().columns)}
    return settings | {"TZ": _time_zone()}


def _time_zone() -> str:
    """So that a time without a zone means the same inside. Where the zone has no name, today's offset stands in."""
    _, is_named, name = os.path.realpath("/etc/localtime").partition("/zoneinfo/")
    offset = time.strftime("%z")
    fixed = f"<{offset}>{'-' if offset[0] == '+' else '+'}{offset[1:3]}:{offset[3:5]}"
    return os.environ.get("TZ") or (name if is_named else fixed)


def _relay(pipe: IO[bytes], stream: TextIO, users_paths: dict[str, str]) -> None:
    """Pass on what the container says, with the user's own paths."""
    longest_first = sorted(users_paths, key=len, reverse=True)
    inside = re.compile(f"(?:{OPEN}/|{CLOSED}/)?({'|'.join(map(re.escape, longest_first))})")
    for line in io.TextIOWrapper(pipe, "utf-8", "replace", newline=""):
        with suppress(OSError):  # If nobody is listening, the container must still not block.
            stream.write(inside.sub(lambda found: users_paths[found[1]], line))
            stream.flush()
