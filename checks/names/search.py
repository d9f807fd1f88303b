"""Finding syntax, imports, calls and recursion in the code that a rule looks at."""

import ast

from msgspec import Struct

from checks.names.meanings import Library, Meaning, Meanings, Method, OwnModule, Sources
from checks.names.reach import CALLS, Reach
from checks.names.scopes import Role, Scope, Use
from checks.source import is_builtin


class Occurrence(Struct, frozen=True):
    file: str
    line: int
    entered_at: int | None = None  # for a place in another file, the line of the main file that leads there


class Search:
    """`only_live` asks for what the code does. Without it a mention is enough, since it may be called unseen."""

    def __init__(self, sources: Sources, start: Meanings | None, *, only_live: bool) -> None:
        self._sources, self._only_live = sources, only_live
        self._reach = Reach(sources, start, only_live=only_live)
        self._named: dict[tuple[Meanings, str], list[Meaning]] = {}
        # After `f = np.mean`, f has no code of its own to look through.
        self._aliased = [meaning for meaning in start or () if isinstance(meaning, Library)]

    def syntax(self, kinds: tuple[type[ast.AST], ...]) -> list[Occurrence]:
        places = [self._place(scope, use.node) for scope, use in self._reach.uses() if isinstance(use.node, kinds)]
        return places + [
            self._place(scope, scope.node) for scope in self._reach.entered_at if type(scope.node) in kinds
        ]

    def recursion(self) -> list[Occurrence]:
        return [self._place(scope, scope.node) for scope in self._reach.recursive()]

    def imports_of(self, module: str) -> list[Occurrence]:
        def is_within(name: str) -> bool:
            return f"{name}.".startswith(f"{module}.")

        places = [self._alias_place() for library in self._aliased if is_within(library.name)]
        for scope, use in self._reach.uses():
            imports = self._sources.modules[scope.file].imports.get(use.node, [])
            names = [f"{imported.module}.{imported.name}".lstrip(".") for imported in imports]
            if isinstance(use.node, ast.Name | ast.Attribute):
                found = self._reach.meanings(scope, use)
                # Beside `from math import *`, `len` is still far more likely to be the builtin.
                if not any(isinstance(one, Library) and one.name.startswith("builtins.") for one in found):
                    names += [one.name for one in found if isinstance(one, Library | OwnModule)]
            if any(map(is_within, names)):
                places.append(self._place(scope, use.node))
        return places

    def calls_to(self, name: str) -> list[Occurrence]:
        places = [self._alias_place() for library in self._aliased if _ends_with(library.name, name)]
        return places + [
            self._place(scope, use.node) for scope, use in self._reach.uses() if self._is_call(scope, use, name)
        ]

    def _is_call(self, scope: Scope, use: Use, name: str) -> bool:
        if use.role is Role.INSPECTED or (self._only_live and use.role not in CALLS):
            return False
        meanings = self._reach.meanings(scope, use)
        if use.role is Role.CALLED and _is_spelt(use.node, meanings, name):
            return True
        if (meanings, name) not in self._named:
            self._named[meanings, name] = [meaning for meaning in meanings if _is_named(meaning, name)]
        # `stats.mean` that is only read is more likely a number than a method.
        return any(use.role in CALLS or not isinstance(one, Method) for one in self._named[meanings, name])

    def _place(self, scope: Scope, node: ast.AST) -> Occurrence:
        return Occurrence(scope.file, getattr(node, "lineno", 1), self._reach.entered_at[scope])

    def _alias_place(self) -> Occurrence:
        """The last line at the top level that names what `inside` is an alias of."""
        top = self._sources.main.top
        named = (use.node for use in reversed(top.uses) if isinstance(use.node, ast.Name | ast.Attribute))
        lines = (node.lineno for node in named if set(self._sources.meanings(node)) & set(self._aliased))
        imports = (getattr(node, "lineno", 1) for node in self._sources.main.imports)
        return Occurrence(top.file, next(lines, None) or next(imports, 1))


def _ends_with(full: str, name: str) -> bool:
    return f".{full}".endswith(f".{name}")


def _is_named(meaning: Meaning, name: str) -> bool:
    if isinstance(meaning, Library | Method):
        return _ends_with(meaning.name, name)
    if not isinstance(meaning, Scope) or not meaning.parent:
        return False
    if meaning.parent.is_class:
        return _ends_with(f"{meaning.parent.name}.{meaning.name}", name)
    # The student's own `sum` is not the one that a rule about `sum` means.
    module = meaning.file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return not is_builtin(name) and _ends_with(f"{module}.{meaning.name}", name)


def _is_spelt(callee: ast.AST, meanings: Meanings, name: str) -> bool:
    """Whether the call is written with that name, as a parameter's or a method's is, whatever it holds."""
    if isinstance(callee, ast.Name):
        return callee.id == name and not is_builtin(name)
    if not isinstance(callee, ast.Attribute):
        return False
    if getattr(callee.value, "id", "") == "self" and name == f"self.{callee.attr}":
        return True
    return callee.attr == name and not any(isinstance(meaning, Scope) for meaning in meanings)
