"""What the container is told to do, and where the user's paths are inside it."""

import os
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from grader.classroom.commands import Options
from grader.classroom.intake.listing import one_line

UNCONTAINED = 75  # the container's exit status when it has graded nobody for want of containment
# The working folder, which holds every mount. Only root can enter the second.
OPEN, CLOSED = "/learn-open", "/learn-closed"
COURSE, INPUTS, _SOURCE, _OUT = "learn-at-course", "learn-at-inputs", "learn-at-source", "learn-at-out"


class ContainerJob(msgspec.Struct, frozen=True):
    """Its paths are relative to the working folder."""

    tool: str
    lesson: str
    source: str
    users_source: str
    options: dict[str, Any]
    inputs: dict[str, bytes]
    as_other_user: bool = False


class Mount(msgspec.Struct, frozen=True):
    outside: Path
    inside: str
    is_writable: bool = False


class Plan(msgspec.Struct, frozen=True):
    job: ContainerJob
    mounts: list[Mount]
    users_paths: dict[str, str]  # by the path inside


def plan(tool: str, course: Path, lesson_id: str, source: Path, options: Options) -> Plan:
    # The source's name helps to tell a wrapper folder from a student's.
    source_inside = f"{_SOURCE}/{one_line(os.path.basename(os.path.abspath(source)))}"
    out, out_inside = options.out.resolve(), _OUT
    if out.is_relative_to(source.resolve()):  # Mounted anywhere else, the results would be taken for a student.
        out_inside = str(PurePosixPath(source_inside, *out.relative_to(source.resolve()).parts))
    mounts = [Mount(course, COURSE), Mount(source, source_inside), Mount(options.out, out_inside, is_writable=True)]
    users_paths = {mount.inside: str(mount.outside) for mount in mounts}
    inputs: dict[str, bytes] = {}

    def inside(path: Path) -> str:
        """Any other path is a file to read. It is copied, so that its folder stays outside."""
        if path is options.out:
            return out_inside
        name = f"{INPUTS}/{len(inputs)}/{one_line(path.name)}"
        inputs[name], users_paths[name] = path.read_bytes(), str(path)
        return name

    moved = msgspec.to_builtins(options, enc_hook=inside)
    return Plan(ContainerJob(tool, lesson_id, source_inside, one_line(str(source)), moved, inputs), mounts, users_paths)
