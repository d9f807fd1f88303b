"""The libraries that a lesson lists under `requires`."""

import shlex
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution

from packaging.requirements import Requirement

from grader.errors import LearnError


@cache
def required_modules(lesson_id: str, requires: tuple[str, ...]) -> frozenset[str]:
    """The names that they are imported by. Raises LearnError, with the command, if any is missing or too old."""
    modules, missing = set(), []
    for line in requires:
        wanted = Requirement(line)
        try:
            installed = distribution(wanted.name)
        except PackageNotFoundError:
            missing.append(line)
            continue
        modules |= _top_modules(installed)
        if not wanted.specifier.contains(installed.version, prereleases=True):
            missing.append(line)
    if missing:
        raise LearnError(
            f"{lesson_id} needs {', '.join(missing)}, which this Python does not have. "
            f"Install with `python -m pip install {shlex.join(missing)}`."
        )
    return frozenset(modules)


def _top_modules(installed: Distribution) -> set[str]:
    listed = (installed.read_text("top_level.txt") or "").split()
    paths = (line.partition(",")[0] for line in (installed.read_text("RECORD") or "").splitlines())
    names = listed or (path.partition("/")[0].removesuffix(".py") for path in paths if path.endswith(".py"))
    return {name for name in names if name.isidentifier() and not name.startswith("_")}
