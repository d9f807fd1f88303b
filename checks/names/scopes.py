"""One file's scopes: what each assigns, what each uses, and which assignment each name reads."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from checks.source import Function, parse, tree_of

LONGEST_NAME = 200  # Names are copied at each use, so an enormous one would take quadratic time.
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.For, ast.AsyncFor, ast.While, ast.Try, ast.Match, *COMPREHENSIONS)
# These look at a function that they are given, and never call it.
_INSPECTORS = {"print", "isinstance", "issubclass", "type", "id", "repr", "str", "help", "callable", "super"}
_INSPECTORS |= {"getattr", "setattr", "hasattr", "dir", "vars", "wraps"}


class Role(Enum):
    """What is done with an expression's value."""

    CALLED = auto()
    PASSED = auto()  # to a function that may call it, as in `map(f, xs)`
    RETURNED = auto()
    INSPECTED = auto()
    MENTIONED = auto()


class Use(Struct, frozen=True):
    node: ast.AST
    role: Role = Role.MENTIONED
    live: bool = True  # false under `if False:` and after a `return`
    call: ast.Call | None = None


class Imported(Struct, frozen=True):
    module: str
    name: str = ""


class Element(Struct, frozen=True):
    """An item of a collection, such as a loop's variable."""

    of: ast.expr


class Receiver(Struct, frozen=True):
    """The first parameter of a method."""

    owner: Scope


class Binding(Struct, eq=False):
    """One assignment. `earlier` is the one before it, when that may still hold."""

    value: ast.expr | Scope | Imported | Element | Receiver | None
    earlier: Binding | None = None


class Scope(Struct, eq=False):
    """A module, class, function, lambda or comprehension."""

    node: ast.AST
    file: str
    parent: Scope | None = None
    name: str = ""
    bindings: dict[str, Binding] = {}
    declared: dict[str, Scope] = {}  # the homes of its `global` and `nonlocal` names
    decorators: set[str] = set()
    children: list[Scope] = []
    uses: list[Use] = []
    returns: Binding | None = None
    branches: bool = False

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, Function | ast.Lambda)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def visible(self) -> Iterator[Scope]:
        """Where Python looks for a name. A class's names are hidden from the scopes within it."""
        return (scope for scope in self.outwards() if scope is self or not scope.is_class)

    @property
    def is_property(self) -> bool:
        return "property" in self.decorators or "cached_property" in self.decorators


class _Context(Struct, frozen=True):
    scope: Scope
    owner: Scope  # whose code this counts as: a comprehension's is its function's, and so is a decorator's
    live: bool = True
    certain: bool = True  # runs whenever its scope does


_Steps = Iterator[tuple[Use, _Context]]


class Module:
    """A file, read once in the order in which Python runs it."""

    def __init__(self, file: str, source: bytes) -> None:
        self.top = Scope(tree_of(source), file)
        self.scopes = {self.top.node: self.top}
        self.scope_of: dict[ast.AST, Scope] = {}  # for each name and attribute that is read
        self.reads: dict[ast.Name, Binding] = {}  # none for a builtin, or a name from `import *`
        self.fields: dict[str, Binding] = {}  # what is stored in attributes, of whichever object
        self.imports: dict[ast.AST, list[Imported]] = {}
        self.starred: dict[str, None] = {}
        self.shadowed_too_late: set[ast.Name] = set()
        self._read_later: list[ast.Name] = []
        self._first_set: dict[str, int] = {}
        self._line = 0
        waiting = [self._block(tree_of(source).body, _Context(self.top, self.top))]
        while waiting:
            step = next(waiting[-1], None)
            if step is None:
                waiting.pop()
            else:
                waiting.append(self._visit(*step))
        for name in self._read_later:
            self._resolve(name, finished=True)

    def _resolve(self, name: ast.Name, *, finished: bool) -> None:
        """A module or class sees what has been assigned so far. A function sees how things end up."""
        for scope in self.scope_of[name].visible():
            if scope.is_function and not finished:
                self._read_later.append(name)
                return
            home = scope.declared.get(name.id, scope)
            if name.id in home.bindings:
                self.reads[name] = home.bindings[name.id]
                if home is self.top and self._first_set.get(name.id, name.lineno + 1) > name.lineno:
                    self.shadowed_too_late.add(name)
                return
            if home is self.top:
                return

    def _bind(self, name: str, binding: Binding, place: _Context) -> None:
        home = place.scope.declared.get(name, place.scope)
        if not place.live and not home.is_function:
            return
        if home.is_function or home is not place.scope or not place.certain:
            binding.earlier = home.bindings.get(name)
        elif home is self.top:
            self._first_set.setdefault(name, self._line)
        home.bindings[name] = binding
        if home.is_class and not isinstance(binding.value, Scope):
            self.fields[name] = Binding(binding.value, self.fields.get(name))

    def _assign(self, target: ast.expr, value: ast.expr | Element | None, place: _Context) -> _Steps:
        if isinstance(target, ast.Name):
            self._bind(target.id, Binding(value), place)
        elif isinstance(target, ast.Tuple | ast.List):
            parts: list[ast.expr | Element | None] = [value if isinstance(value, Element) else None] * len(target.elts)
            if isinstance(value, ast.Tuple | ast.List) and len(value.elts) == len(target.elts):
                parts = list(value.elts)
            elif isinstance(value, ast.expr):
                parts = [Element(value)] * len(target.elts)
            for inner, part in zip(target.elts, parts, strict=True):
                yield from self._assign(inner, part, place)  # The parser allows only 200 brackets.
        elif isinstance(target, ast.Attribute):
            self.fields[target.attr] = Binding(value, self.fields.get(target.attr))
            yield Use(target.value), place
        else:
            yield Use(target), place

    def _block(self, statements: list[ast.stmt], place: _Context) -> _Steps:
        for statement in statements:
            self._line = statement.lineno
            yield Use(statement), place
            if isinstance(statement, ast.Return | ast.Raise | ast.Break | ast.Continue):
                place = replace(place, live=False)

    def _visit(self, use: Use, place: _Context) -> _Steps:
        node = use.node
        place.owner.uses.append(use if place.live else replace(use, live=False))
        if isinstance(node, _BRANCHES):
            place.owner.branches = True
            place = replace(place, certain=False)
        if isinstance(node, Function | ast.Lambda | ast.ClassDef):
            return self._definition(node, place)
        if isinstance(node, COMPREHENSIONS):
            return self._comprehension(node, place)
        if isinstance(node, ast.expr):
            return self._expression(use, place)
        return self._statement(node, place)

    def _open(self, node: ast.AST, place: _Context) -> Scope:
        self.scopes[node] = Scope(node, self.top.file, place.scope, getattr(node, "name", "")[:LONGEST_NAME])
        return self.scopes[node]

    def _definition(self, node: Function | ast.Lambda | ast.ClassDef, place: _Context) -> _Steps:
        scope = self._open(node, place)
        place.owner.children.append(scope)
        heading, inside = replace(place, owner=scope), _Context(scope, scope)
        for decorator in getattr(node, "decorator_list", ()):
            scope.decorators.add(_last_name(decorator))
            yield Use(decorator, Role.CALLED), heading
        if isinstance(node, ast.ClassDef):
            yield from _each([*node.bases, *node.keywords], heading)
        else:
            yield from _each([*node.args.defaults, *node.args.kw_defaults], heading)
            scope.bindings = _parameters(node.args, scope)
        if isinstance(node, ast.Lambda):
            scope.returns = Binding(node.body)
            yield Use(node.body, Role.RETURNED), inside
        else:
            yield from self._block(node.body, inside)
            self._bind(node.name, Binding(scope), place)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, at: _Context
    ) -> _Steps:
        inside = replace(at, scope=self._open(node, at))
        for clause in node.generators:
            yield Use(clause.iter), at if clause is node.generators[0] else inside
            yield from self._assign(clause.target, Element(clause.iter), replace(inside, live=True))
            yield from _each(clause.ifs, inside)
        yield from _each([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt], inside)

    def _expression(self, use: Use, place: _Context) -> _Steps:
        match node := use.node:
            case ast.Name(ctx=ast.Load()):
                self.scope_of[node] = place.scope
                self._resolve(node, finished=False)
            case ast.Name():
                self._bind(node.id, Binding(None), place)
            case ast.Attribute():
                self.scope_of[node] = place.scope
                yield Use(node.value), place
            case ast.Call():
                self.scope_of[node] = place.scope
                yield Use(node.func, Role.CALLED, call=node), place
                inspects = getattr(node.func, "id", "") in _INSPECTORS
                for argument in *node.args, *(keyword.value for keyword in node.keywords):
                    yield Use(argument, Role.INSPECTED if inspects else Role.PASSED), place
                if name := _imported_by_call(node):
                    self.imports[node] = [Imported(name)]
                yield from _each(_code_run_by(node), replace(place, certain=False))
            case ast.NamedExpr():
                yield Use(node.value), place
                home = next(scope for scope in place.scope.outwards() if not isinstance(scope.node, COMPREHENSIONS))
                yield from self._assign(node.target, node.value, replace(place, scope=home))
            case ast.Tuple() if use.role is Role.INSPECTED:
                yield from ((Use(item, use.role), place) for item in node.elts)
            case ast.Compare(left=ast.Attribute(attr=name), comparators=[ast.Constant(value=None) as nothing]):
                # `self.left is None` shows what the attribute can hold as well as an assignment does.
                self.fields[name] = Binding(nothing, self.fields.get(name))
                yield Use(node.left), place
            case _:
                yield from _each(ast.iter_child_nodes(node), place)

    def _statement(self, node: ast.AST, place: _Context) -> _Steps:
        match node:
            case ast.Assign():
                yield Use(node.value), place
                for target in node.targets:
                    yield from self._assign(target, node.value, place)
            case ast.AnnAssign():
                yield from _each([node.value], place)
                if node.value or place.scope is not self.top:
                    yield from self._assign(node.target, node.value, place)
            case ast.AugAssign():
                yield Use(node.value), place
                yield from self._assign(node.target, None, replace(place, certain=False))
            case ast.Delete():
                if place.scope.is_function:
                    yield from _each(node.targets, place)
                else:
                    yield from _each([target for target in node.targets if not isinstance(target, ast.Name)], place)
            case ast.Return(value=ast.expr() as value):
                place.scope.returns = Binding(value, place.scope.returns)
                yield Use(value, Role.RETURNED), place
            case ast.For() | ast.AsyncFor():
                yield Use(node.iter), place
                yield from self._assign(node.target, Element(node.iter), place)
                yield from self._block(node.body, place)
                yield from self._block(node.orelse, place)
            case ast.If() | ast.While():
                yield Use(node.test), place
                known = bool(node.test.value) if isinstance(node.test, ast.Constant) else None
                yield from self._block(node.body, replace(place, live=place.live and known is not False))
                yield from self._block(node.orelse, replace(place, live=place.live and known is not True))
            case ast.Import() | ast.ImportFrom():
                self._import(node, place)
            case ast.Global():
                place.scope.declared |= dict.fromkeys(node.names, self.top)
            case ast.Nonlocal():
                outer = [scope for scope in place.scope.outwards() if scope.is_function and scope is not place.scope]
                nearest = outer[0] if outer else place.scope  # `__class__` needs no outer function.
                for name in node.names:
                    place.scope.declared[name] = next((scope for scope in outer if name in scope.bindings), nearest)
            case _:
                # `except ... as name`, and the names in a `case` pattern
                caught = getattr(node, "name", None) or getattr(node, "rest", None)
                if isinstance(caught, str):
                    self._bind(caught, Binding(None), place)
                yield from _each(ast.iter_child_nodes(node), place)

    def _import(self, node: ast.Import | ast.ImportFrom, place: _Context) -> None:
        self.imports[node] = []
        for alias in node.names:
            if isinstance(node, ast.Import):
                imported, package = Imported(alias.name), alias.name.partition(".")[0]
                self._bind(alias.asname or package, Binding(imported if alias.asname else Imported(package)), place)
            else:
                start = self.top.file.split("/")[: -node.level] if node.level else []
                imported = Imported(
                    ".".join([*start, node.module[:LONGEST_NAME]] if node.module else start), alias.name
                )
                if alias.name == "*":
                    self.starred[imported.module] = None
                else:
                    self._bind(alias.asname or alias.name, Binding(imported), place)
            self.imports[node].append(imported)


@lru_cache(maxsize=4)
def read_module(file: str, source: bytes) -> Module:
    """Several rules often read one file. Callers must not change the result."""
    return Module(file, source)


def _each(nodes: Iterable[ast.AST | None], place: _Context) -> _Steps:
    leaves = ast.Constant | ast.expr_context | ast.operator | ast.cmpop
    return ((Use(node), place) for node in nodes if node and not isinstance(node, leaves))


def _parameters(args: ast.arguments, function: Scope) -> dict[str, Binding]:
    positional = [*args.posonlyargs, *args.args]
    bindings = {arg.arg: Binding(None) for arg in (*positional, args.vararg, args.kwarg) if arg}
    defaults = [*zip(positional[::-1], args.defaults[::-1], strict=False)]
    for arg, default in *defaults, *zip(args.kwonlyargs, args.kw_defaults, strict=True):
        bindings[arg.arg] = Binding(default)
    if positional and function.parent and function.parent.is_class and "staticmethod" not in function.decorators:
        bindings[positional[0].arg] = Binding(Receiver(function.parent))
    return bindings


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "id", getattr(node, "attr", "")))


def _code_run_by(call: ast.Call) -> list[ast.stmt]:
    """The statements in a text that is handed straight to `eval` or `exec`, as if they stood on the call's line."""
    if getattr(call.func, "id", "") not in ("eval", "exec") or not call.args:
        return []
    pieces = call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args[:1]
    text = "".join(str(piece.value) if isinstance(piece, ast.Constant) else "_" for piece in pieces).strip()
    if parse(text) is None:
        return []
    tree = ast.parse(text, "<source>")  # Not the shared tree, since its lines are changed.
    for node in ast.walk(tree):
        ast.copy_location(node, call)
    return tree.body


def _imported_by_call(call: ast.Call) -> str:
    if _last_name(call.func) in ("__import__", "import_module"):
        return next((str(argument.value) for argument in call.args[:1] if isinstance(argument, ast.Constant)), "")
    return ""
