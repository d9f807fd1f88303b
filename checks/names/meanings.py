"""What an expression may stand for: the student's own function, class or module, or something from a library."""

import ast
from collections.abc import Generator, Iterable
from enum import Enum, auto
from itertools import islice

from msgspec import Struct

from checks.names.scopes import (
    COMPREHENSIONS,
    LONGEST_NAME,
    Binding,
    Element,
    Imported,
    Module,
    Receiver,
    Scope,
    read_module,
)
from checks.observation import Files
from checks.source import is_builtin

# Bounds on the work for one expression, which keep the whole linear. Real programs stay far below them.
_MOST_MEANINGS = 32
_MOST_PACKAGES = 8
_MOST_STARS = 8
_MOST_BASES = 32
_MAKE_METHODS = ("builtins.staticmethod", "builtins.classmethod", "builtins.property")
# These may give back the very object that they were given.
_PICKERS = ("builtins.next", "builtins.min", "builtins.max", "builtins.getattr", "copy.copy", "copy.deepcopy")


class Library(Struct, frozen=True):
    """Something that the student did not write, by its full name, such as `numpy.mean` or `builtins.sum`."""

    name: str


class OwnModule(Struct, frozen=True):
    name: str


class Instance(Struct, frozen=True):
    of: Scope
    inherited_only: bool = False  # as `super()` gives


class Method(Struct, frozen=True):
    """An attribute of an object whose class is not the student's, or is not known."""

    name: str


class Hint(Enum):
    """What little is known of some other value."""

    DATA = auto()  # a literal, or what a library made
    LINK = auto()  # None or an item of a collection, as the links between nodes are


Meaning = Scope | Library | OwnModule | Instance | Method | Hint
Meanings = tuple[Meaning, ...]
_Query = ast.expr | Binding | Imported
# Yields what it needs to know, and is sent the answer. This stands in for recursion.
_Inquiry = Generator[_Query, Meanings, list[Meaning]]


class Sources:
    """A file, with the modules beside it that it imports."""

    def __init__(self, file: str, files: Files) -> None:
        self._folder = file[: file.rfind("/") + 1]
        self._files = files
        self._packages = {name[:at] for name in files for at, letter in enumerate(name) if letter == "/"}
        self._known: dict[_Query, Meanings] = {}
        self._lineages: dict[Scope, list[Scope]] = {}
        self.main = read_module(file, files[file])
        self.modules = {file: self.main}
        found = [self.main]
        for module in found:
            for imports in module.imports.values():
                for name in self.files_run_by(imports):
                    if name not in self.modules:
                        self.modules[name] = read_module(name, files[name])
                        found.append(self.modules[name])
        self._home = {node: module for module in found for node in (*module.scope_of, *module.scopes)}
        self._fields: dict[str, list[Binding]] = {}
        for module in found:
            for name, binding in module.fields.items():
                self._fields.setdefault(name, []).append(binding)

    def files_run_by(self, imports: list[Imported]) -> list[str]:
        paths = [f"{one.module}.{one.name}".strip(".").split(".")[:_MOST_PACKAGES] for one in imports]
        files = (self._file_of(".".join(path[: end + 1])) for path in paths for end in range(len(path)))
        return [file for file in files if file]

    def meanings(self, question: _Query) -> Meanings:
        if question not in self._known:
            self._known[question] = ()  # what an assignment that depends on itself is told
            waiting, answer = [(question, self._inquire(question))], None
            while waiting:
                asked, inquiry = waiting[-1]
                try:
                    needed = next(inquiry) if answer is None else inquiry.send(answer)
                except StopIteration as done:
                    answer = self._known[asked] = tuple(dict.fromkeys(done.value))[:_MOST_MEANINGS]
                    waiting.pop()
                    continue
                answer = self._known.get(needed)
                if answer is None:
                    self._known[needed] = ()
                    waiting.append((needed, self._inquire(needed)))
        return self._known[question]

    def find(self, dotted: str) -> Meanings | None:
        """What `f` or `Class.method` is once the file has run. None when the file has no such thing."""
        first, *attributes = dotted.split(".")
        binding = self.main.top.bindings.get(first)
        if binding and isinstance(binding.value, ast.Constant) and not binding.earlier:
            return None
        found = self._finish(self._global(self.main, first))
        if not binding:
            found = [meaning for meaning in found if isinstance(meaning, Scope)]
        for name in attributes:
            found = [meaning for owner in found if _is_class(owner) for meaning in self.member(owner, name)]
        return tuple(found) if found or (binding and not attributes) else None

    def member(self, owner: Meaning, name: str) -> list[Meaning]:
        return self._finish(self._member(owner, name))

    def lineage(self, cls: Scope) -> list[Scope]:
        self._finish(self._trace_lineage(cls))
        return self._lineages[cls]

    def _finish(self, inquiry: _Inquiry) -> list[Meaning]:
        try:
            needed = next(inquiry)
            while True:
                needed = inquiry.send(self.meanings(needed))
        except StopIteration as done:
            return list(done.value)

    def _file_of(self, module: str) -> str:
        path = module.replace(".", "/")
        names = (f"{folder}{path}{end}" for folder in (self._folder, "") for end in ("/__init__.py", ".py"))
        return next((name for name in names if name in self._files), "")

    def _module(self, name: str) -> OwnModule | Library:
        is_own = not name or self._file_of(name) or name.replace(".", "/") in self._packages
        return OwnModule(name) if is_own else Library(name[:LONGEST_NAME])

    def _inquire(self, question: _Query) -> _Inquiry:
        match question:
            case Binding():
                found = yield from self._assigned(question)
                return [*found, *(yield question.earlier)] if question.earlier else found
            case Imported():
                return (yield from self._imported(question))
            case ast.Name() if question in self._home:
                return (yield from self._named(question))
            case ast.Attribute():
                return (yield from self._attribute(question))
            case ast.Call() if question in self._home:
                return (yield from self._result(question))
            case ast.Lambda() if question in self._home:
                return [self._home[question].scopes[question]]
            case ast.IfExp():
                return (yield from _any_of([question.body, question.orelse]))
            case ast.BoolOp():
                return (yield from _any_of(question.values))
            case ast.NamedExpr() | ast.Await() | ast.Starred():
                return list((yield question.value))
            case ast.Subscript(slice=ast.Slice()):
                return [Hint.DATA, *_callables((yield question.value))]
            case ast.Subscript():
                return [Hint.LINK, *_callables((yield question.value))]
            case ast.List() | ast.Tuple() | ast.Set():
                return [Hint.DATA, *_callables((yield from _any_of(question.elts)))]
            case ast.Dict():
                return [Hint.DATA, *_callables((yield from _any_of(question.values)))]
            case ast.Constant(value=None):
                return [Hint.LINK]
            case ast.BinOp():
                return [Hint.DATA] if Hint.DATA in (yield question.left) else []
        return [Hint.DATA] if isinstance(question, (ast.Constant, ast.JoinedStr, *COMPREHENSIONS)) else []

    def _assigned(self, binding: Binding) -> _Inquiry:
        match value := binding.value:
            case None:
                return []
            case Scope():
                return [value]
            case Receiver():
                return [Instance(value.owner)]
            case Element():
                return [Hint.LINK, *_callables((yield value.of))]
        return list((yield value))

    def _imported(self, imported: Imported) -> _Inquiry:
        module = self._module(imported.module)
        if not imported.name:
            return [module]
        if isinstance(module, Library):
            return [_within(module, imported.name)]
        inner = self._module(f"{module.name}.{imported.name}".lstrip("."))
        found: list[Meaning] = [inner] if isinstance(inner, OwnModule) else []
        if source := self.modules.get(self._file_of(module.name)):
            found += yield from self._global(source, imported.name)
        return found

    def _global(self, module: Module, name: str) -> _Inquiry:
        if name in module.top.bindings:
            return list((yield module.top.bindings[name]))
        return (yield from self._from_stars(module, name))

    def _from_stars(self, module: Module, name: str) -> _Inquiry:
        """What a library exports is not known here, so each one may have supplied the name."""
        stars = islice(reversed(module.starred), _MOST_STARS)
        found = yield from _any_of(Imported(star, name) for star in stars)
        return [meaning for meaning in found if not isinstance(meaning, Library)] or found

    def _named(self, name: ast.Name) -> _Inquiry:
        module = self._home[name]
        if name in module.reads:
            return list((yield module.reads[name]))
        found = yield from self._from_stars(module, name.id)
        if name.id == "np":
            return [Library("numpy")]
        if name.id == "__builtins__":
            return [Library("builtins")]
        if is_builtin(name.id) and all(isinstance(meaning, Library) for meaning in found):
            found.append(Library(f"builtins.{name.id}"))
        return found

    def _attribute(self, node: ast.Attribute) -> _Inquiry:
        owners = yield node.value
        found: list[Meaning] = []
        for owner in owners:
            found += yield from self._member(owner, node.attr)
        if any(isinstance(meaning, Scope | Library | OwnModule) for meaning in found):
            return found
        if node.attr in self._fields:
            return found + (yield from _any_of(self._fields[node.attr]))
        return found or [Method(node.attr[:LONGEST_NAME])]

    def _member(self, owner: Meaning, name: str) -> _Inquiry:
        if isinstance(owner, Library):
            return [_within(owner, name)]
        if isinstance(owner, OwnModule):
            return list((yield Imported(owner.name, name)))
        cls = owner.of if isinstance(owner, Instance) else owner
        if isinstance(cls, Scope) and cls.is_class:
            yield from self._trace_lineage(cls)
            skipped = 1 if isinstance(owner, Instance) and owner.inherited_only else 0
            for ancestor in self._lineages[cls][skipped:]:
                if name in ancestor.bindings:
                    return list((yield ancestor.bindings[name]))
        return []

    def _trace_lineage(self, cls: Scope) -> _Inquiry:
        """Note the class and the student's classes that it inherits from, nearest first."""
        if cls not in self._lineages:
            line = self._lineages[cls] = [cls]
            for ancestor in line:
                for base in (yield from _any_of(getattr(ancestor.node, "bases", [])[:_MOST_BASES])):
                    if isinstance(base, Scope) and base.is_class and base not in line and len(line) < _MOST_BASES:
                        line.append(base)
        return []

    def _result(self, call: ast.Call) -> _Inquiry:
        module = self._home[call]
        if call in module.imports:
            return list((yield module.imports[call][0]))
        callees = yield call.func
        libraries = [callee for callee in callees if isinstance(callee, Library)]
        names = [library.name for library in libraries]
        if "builtins.super" in names:
            classes = [scope for scope in module.scope_of[call].outwards() if scope.is_class]
            return [Instance(cls, inherited_only=True) for cls in classes[:1]]
        if "builtins.getattr" in names and len(call.args) > 1 and isinstance(call.args[1], ast.Constant):
            return (yield from self._attribute(ast.Attribute(call.args[0], str(call.args[1].value))))
        found: list[Meaning] = [Hint.DATA] if any(name not in _PICKERS for name in names) else []
        for callee in callees:
            if isinstance(callee, Scope) and callee.is_class:
                found.append(Instance(callee))
            elif isinstance(callee, Scope) and callee.returns:
                found += yield callee.returns
        if call.args and not any(name.startswith("builtins.") and name not in _MAKE_METHODS for name in names):
            # `partial(f, 1)` and `np.vectorize(f)` give something that calls f.
            wrapped = _callables((yield call.args[0]))
            found += wrapped
            if any(isinstance(meaning, Scope) for meaning in wrapped):
                found += libraries
        return found


def _any_of(questions: Iterable[_Query]) -> _Inquiry:
    found: list[Meaning] = []
    for question in questions:
        found += yield question
    return found


def _is_class(meaning: Meaning) -> bool:
    return isinstance(meaning, Scope) and meaning.is_class


def _callables(meanings: Iterable[Meaning]) -> list[Meaning]:
    return [meaning for meaning in meanings if isinstance(meaning, Scope | Library)]


def _within(library: Library, name: str) -> Library:
    return Library(f"{library.name[:LONGEST_NAME]}.{name[:LONGEST_NAME]}")
