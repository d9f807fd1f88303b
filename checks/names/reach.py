"""Which code a function leads to, and which of that leads back to itself."""

import ast
from collections import deque
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from io import StringIO

from checks.names.meanings import Hint, Instance, Library, Meaning, Meanings, Method, Sources
from checks.names.scopes import Role, Scope, Use
from checks.source import is_builtin

CALLS = (Role.CALLED, Role.PASSED)
_MOST_NAMESAKES = 32
# Methods of containers, files and arrays. That the student has one too says little about an unknown object.
_COMMON_METHODS = {name for kind in (list, dict, set, str, deque, StringIO) for name in dir(kind)}
_COMMON_METHODS |= {"sum", "mean", "std", "var", "min", "max", "dot", "reshape", "flatten", "transpose", "all", "any"}
_COMMON_METHODS |= {"argmax", "argmin", "round", "clip", "tolist", "put"}


class Reach:
    """The code that a rule looks at. With `only_live`, code that is never run is left out."""

    def __init__(self, sources: Sources, start: Meanings | None, *, only_live: bool) -> None:
        """With no `start`, it begins from the whole of the program's main file."""
        self.sources, self._only_live, self._whole_file = sources, only_live, start is None
        self._methods: dict[str, list[Scope]] = {}
        for module in sources.modules.values():
            for scope in module.scopes.values():
                if scope.is_function and scope.parent and scope.parent.is_class:
                    self._methods.setdefault(scope.name, []).append(scope)
        # For each scope, the line of the main file that led to it.
        self.entered_at: dict[Scope, int | None] = {}
        self._calls: dict[Scope, list[Scope]] = {}
        self._opened_classes: set[Scope] = set()
        first = [sources.main.top] if start is None else [code for one in start for code in self._defined_by(one)]
        waiting = deque[tuple[Scope, int | None]]((scope, None) for scope in first)
        while waiting:
            scope, line = waiting.popleft()
            if scope not in self.entered_at:
                self.entered_at[scope] = line
                waiting.extend(self._leads_from(scope))

    def uses(self) -> Iterator[tuple[Scope, Use]]:
        return ((scope, use) for scope in self.entered_at for use in self._uses_in(scope))

    def meanings(self, scope: Scope, use: Use) -> Meanings:
        node = use.node
        if not isinstance(node, ast.expr):
            return ()
        if use.role is Role.MENTIONED and not isinstance(node, ast.Name | ast.Attribute | ast.Lambda):
            return ()
        found = self.sources.meanings(node)
        # In a script that ends with `sum = total(xs)`, the `sum(...)` in total is still the builtin.
        if (
            use.role is Role.CALLED
            and isinstance(node, ast.Name)
            and node in self.sources.modules[scope.file].shadowed_too_late
            and is_builtin(node.id)
            and all(isinstance(meaning, Hint) for meaning in found)
        ):
            return (Library(f"builtins.{node.id}"),)
        return found

    def recursive(self) -> list[Scope]:
        """The functions on one cycle of calls, if there is any."""
        try:
            TopologicalSorter(self._calls).prepare()
        except CycleError as cycle:
            return list(cycle.args[1])
        return []

    def _uses_in(self, scope: Scope) -> Iterator[Use]:
        return (use for use in scope.uses if use.live or not self._only_live)

    def _leads_from(self, scope: Scope) -> Iterator[tuple[Scope, int | None]]:
        module, entry = self.sources.modules[scope.file], self.entered_at[scope]
        calls = self._calls[scope] = []
        followed: set[tuple[Meanings, Role]] = set()
        if scope.is_function and not self._only_live:
            yield from ((child, entry) for child in scope.children)
        elif self._whole_file and module is self.sources.main and not scope.is_function:
            # A check may call any of these, unless a later definition has replaced it.
            defined = [one for binding in scope.bindings.values() for one in self.sources.meanings(binding)]
            kept = defined if self._only_live else [*scope.children, *defined]
            yield from ((one, entry) for one in kept if isinstance(one, Scope) and one.file == scope.file)
        for use in self._uses_in(scope):
            line = getattr(use.node, "lineno", None) if module is self.sources.main else entry
            if self._whole_file and not self._only_live and use.node in module.imports:
                files = self.sources.files_run_by(module.imports[use.node])
                yield from ((self.sources.modules[file].top, line) for file in files)
            meanings = self.meanings(scope, use)
            meanings += tuple(self._guess_methods(scope, use, meanings))
            if (meanings, use.role) in followed:
                continue
            followed.add((meanings, use.role))
            for meaning in meanings:
                is_read = isinstance(meaning, Scope) and meaning.is_property
                if is_read or use.role in CALLS:
                    called = self._run_by(meaning, use)
                    calls += called
                    yield from ((code, line) for code in called)
                if use.role in (*CALLS, Role.RETURNED) or (use.role is Role.MENTIONED and not self._only_live):
                    yield from ((code, line) for code in self._set_off_by(meaning))

    def _defined_by(self, meaning: Meaning) -> list[Scope]:
        """The code that `inside` stands for: a function, or all of a class."""
        cls = meaning.of if isinstance(meaning, Instance) else meaning
        if isinstance(cls, Scope):
            return [cls, *cls.children] if cls.is_class else [cls]
        return []

    def _run_by(self, meaning: Meaning, use: Use) -> list[Scope]:
        """The functions that calling this runs."""
        if isinstance(meaning, Scope) and meaning.is_function:
            return [meaning]
        if isinstance(meaning, Scope):
            names = ["__new__", "__init__", "__post_init__"]
        elif isinstance(meaning, Instance) and use.role is Role.CALLED:
            names = ["__call__"]
        else:
            return []
        return [one for name in names for one in self.sources.member(meaning, name) if isinstance(one, Scope)]

    def _set_off_by(self, meaning: Meaning) -> list[Scope]:
        """A function itself, or a class, whose operators Python may call without their being named."""
        if not isinstance(meaning, Scope):
            return []
        if meaning.is_function:
            return [meaning]
        if meaning in self._opened_classes:
            return []
        self._opened_classes.add(meaning)
        methods = (method for cls in self.sources.lineage(meaning) for method in cls.children)
        return [method for method in methods if method.name.startswith("__") and method.name.endswith("__")]

    def _guess_methods(self, scope: Scope, use: Use, meanings: Meanings) -> list[Scope]:
        """The student's methods that `thing.name` may be, when nothing shows the class of `thing`."""
        node = use.node
        if not isinstance(node, ast.Attribute) or node.attr not in self._methods:
            return []
        if not all(isinstance(meaning, Method | Hint) for meaning in meanings):
            return []
        owners = self.sources.meanings(node.value)
        if Hint.DATA in owners or not all(isinstance(owner, Method | Hint) for owner in owners):
            return []
        if node.attr in _COMMON_METHODS and Hint.LINK not in owners:
            return []
        methods = [
            method
            for method in self._methods[node.attr][:_MOST_NAMESAKES]
            if method.is_property or (use.call and _accepts(method, use.call))
        ]
        # Recursion needs a way to stop: a branch, or another class whose method is the base case.
        if not scope.branches and (len(methods) == 1 or _only_hands_on(scope, use)):
            return [method for method in methods if method is not scope]
        return methods


def _accepts(method: Scope, call: ast.Call) -> bool:
    assert isinstance(method.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    args = method.node.args
    if args.vararg or call.keywords or any(isinstance(argument, ast.Starred) for argument in call.args):
        return True
    most = len(args.posonlyargs) + len(args.args) - (0 if "staticmethod" in method.decorators else 1)
    return most - len(args.defaults) <= len(call.args) <= most


def _only_hands_on(method: Scope, use: Use) -> bool:
    """Whether the method is a wrapper that ends in `return self.inner.method()`."""
    body = getattr(method.node, "body", None)
    return isinstance(body, list) and getattr(body[-1], "value", None) is (use.call or use.node)
