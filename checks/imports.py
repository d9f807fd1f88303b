"""What a program's files seem to import, read from their text because every submission pays for it.

This decides only what is loaded early and what is kept in the history. Python itself does the importing.
"""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:lazy[ \t]+)?"
    r"(?:from[ \t]+([\w.]+)[ \t]+import\b[ \t]*(\([^()]{0,2000}\)|[\w, \t]*)|import[ \t]+([\w., \t]+))",
    re.MULTILINE,
)


@lru_cache(maxsize=64)
def imported(source: bytes) -> tuple[str, ...]:
    """Dotted names, in order. `from a import b` gives `a` and `a.b`, since b may be a module."""
    names = []
    for package, members, modules in _IMPORT.findall(source.decode("utf-8-sig", "replace")):
        names += re.findall(r"(?:^|,)\s*([\w.]+)", modules)
        if package:
            prefix = package if package.endswith(".") else f"{package}."
            names += [package, *(prefix + name for name in re.findall(r"(?:^|[,(])\s*(\w+)", members))]
    return tuple(dict.fromkeys(names))


def reached(roots: Iterable[str], paths: Collection[str], read: Callable[[str], bytes]) -> list[str]:
    """The roots, and those of the paths that they import, directly or through each other."""
    found = dict.fromkeys(roots)
    waiting = [path for path in found if path.endswith(".py")]
    while waiting:
        importer = waiting.pop()
        for name in imported(read(importer)):
            for path in _files_for(name, posixpath.dirname(importer)):
                if path in paths and path not in found:
                    found[path] = None
                    waiting.append(path)
    return list(found)


def _files_for(name: str, folder: str) -> Iterable[str]:
    dots = len(name) - len(name.lstrip("."))
    bases = {"", folder} if not dots else {"/".join(folder.split("/")[: max(folder.count("/") + 2 - dots, 0)])}
    words = name.lstrip(".").split(".")
    for base in sorted(bases):
        for count in range(1, len(words) + 1):
            stem = posixpath.join(base, *words[:count])
            yield from (f"{stem}.py", f"{stem}/__init__.py")


def top_names(paths: Iterable[str]) -> set[str]:
    """The names under which the Python files among the paths can be imported."""
    sources = [path.removesuffix(".py") for path in paths if path.endswith(".py")]
    return {path.partition("/")[0] for path in sources}
