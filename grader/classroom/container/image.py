"""The image that a class is graded in. It holds learn and libraries, and nothing of a course or a student."""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

from checks.observation import Files
from grader.classroom.container.job import CLOSED, OPEN
from grader.classroom.container.tool import Tool
from grader.classroom.package.files import own_files
from grader.classroom.package.requirements import requirements_of
from grader.course.model import Lesson
from grader.errors import LearnError
from grader.terminal.console import plain, say

PYTHON = "/opt/learn/bin/python"

# learn's code comes last, so that a new version reuses the libraries' layer.
_RECIPE = f"""
USER root
RUN python3 -c "import ctypes; ctypes.CDLL('libseccomp.so.2')" 2>/dev/null \\
 || (apt-get update && apt-get install -y --no-install-recommends libseccomp2)
RUN command -v git || (apt-get update && apt-get install -y --no-install-recommends git) || echo "No commit times"
COPY requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/learn && {PYTHON} -m pip install --no-cache-dir -r /opt/requirements.txt
COPY package /opt/package
RUN chmod -R a+rX,go-w /opt/package && {PYTHON} -m compileall -q /opt/package \\
 && cp -pr /opt/package/. /opt/learn/lib/python3*/site-packages/ && rm -r /opt/package \\
 && mkdir -m 755 {OPEN} && mkdir -m 700 {CLOSED}
ENV LEARN_IN_CONTAINER=1 HOME=/tmp XDG_CACHE_HOME=/tmp/cache PYTHONUTF8=1 PYTHONUNBUFFERED=1
"""


def image_for(tool: Tool, lesson: Lesson) -> str:
    """Its name, once it has been built."""
    base = os.environ.get("LEARN_CONTAINER_BASE") or f"python:3.{sys.version_info.minor}-slim"
    requirements, unknown = requirements_of(lesson)
    # A lesson that only imports what learn needs anyway then shares its image with the others.
    bounded = {Requirement(line).name.lower() for line in requirements if Requirement(line).specifier}
    requirements = [line for line in requirements if line.lower() not in bounded]
    files = {"Dockerfile": f"FROM {base}{_RECIPE}".encode(), "requirements.txt": "\n".join(requirements).encode()}
    files |= {f"package/{name}": content for name, content in own_files().items()}
    image = f"localhost/learn-grader:{hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()[:16]}"
    if unknown:
        warning = f"The lesson imports {', '.join(unknown)}, which no installed library provides."
        say(plain(f"{warning} If grading needs it, list its library under `requires` in lesson.yaml.", "yellow"))
    if not tool.succeeds("image", "inspect", image):
        say(plain(f"Building {image} from {base}. This downloads Python and libraries, once, and takes some minutes."))
        if not _build(tool, image, files):
            raise LearnError(
                f"{tool.name} could not build the image, for the reason above. Building needs the network. "
                "Behind a mirror, set LEARN_CONTAINER_BASE to a Debian image with Python 3.10 or later."
            )
    return image


def _build(tool: Tool, image: str, files: Files) -> bool:
    with tempfile.TemporaryDirectory(prefix="learn-image-") as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        command = [tool.path, "build", "--force-rm", "--tag", image, folder]
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode == 0
