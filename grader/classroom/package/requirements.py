"""The libraries that an autograder must install: those of learn, and those that the lesson imports."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, packages_distributions, requires
from pathlib import PurePosixPath

import msgspec

from checks.source import parse, tree_of
from grader.classroom.package.files import lesson_files
from grader.course.model import Lesson

_DISTRIBUTION = "learn-grader"
_IN_THE_ZIP = {"checks", "grader"}


def requirements_of(lesson: Lesson) -> tuple[list[str], list[str]]:
    """The lines of requirements.txt, and the imported modules whose library is not known here."""
    own = [line for line in requires(_DISTRIBUTION) or () if "extra ==" not in line]
    providers = packages_distributions()
    libraries, unknown = set(), []
    for module in sorted(_third_party_modules(lesson)):
        try:
            # Python 3.10 knows the modules only of libraries that list them. The others are tried by name.
            libraries.update(providers.get(module) or [distribution(module).name])
        except PackageNotFoundError:
            unknown.append(module)
    return list(dict.fromkeys([*own, *lesson.spec.requires, *sorted(libraries - {_DISTRIBUTION})])), unknown


def _third_party_modules(lesson: Lesson) -> set[str]:
    files = lesson_files(lesson)
    trees = [tree_of(content) for name, content in files.items() if name.endswith(".py")]
    holders_of_code: list[object] = [msgspec.to_builtins(lesson.checks)]
    for name, content in files.items():
        if name.endswith(".ipynb"):
            with suppress(ValueError):
                holders_of_code.append(msgspec.json.decode(content))
    for text in _texts(holders_of_code):
        if "import" in text:
            # A notebook's cell may be Python only in part.
            trees += map(tree_of, [text] if parse(text) else map(str.strip, text.splitlines()))
    # The first folder of a path is starter/ or solution/, which is no package.
    paths = [PurePosixPath(name.removesuffix(".py")).parts for name in files if name.endswith(".py")]
    local = {part for parts in paths for part in parts[1:] or parts}
    return {module for tree in trees for module in _imports(tree)} - local - sys.stdlib_module_names - _IN_THE_ZIP


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list | tuple):
        for part in data.values() if isinstance(data, dict) else data:
            yield from _texts(part)


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
