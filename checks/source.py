"""Reading Python source without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import zip_longest

from checks.cells import has_broken_cell

Function = ast.FunctionDef | ast.AsyncFunctionDef
# Those whose result depends on their arguments alone.
PURE_BUILTINS = {"abs", "all", "any", "bool", "chr", "dict", "divmod", "enumerate", "float", "int", "isinstance", "len"}
PURE_BUILTINS |= {"list", "max", "min", "ord", "range", "reversed", "round", "sorted", "str", "sum", "tuple", "type"}
PURE_BUILTINS |= {"format", "pow", "repr", "zip"}


@lru_cache(maxsize=12)
def parse(source: bytes | str) -> ast.Module | None:
    """The syntax tree, which callers must not change, or None when Python cannot read the source."""
    _ignore_remarks()
    try:
        # This refuses nesting so deep that building the tree's objects would crash Python 3.10. Compiling would too,
        # but takes a minute on a megabyte of like functions.
        with suppress(SyntaxError):
            symtable.symtable(source, "<source>", "exec")  # type: ignore[arg-type]
        return ast.parse(source, "<source>")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@cache
def _ignore_remarks() -> None:
    """The compiler's warnings about a submission are not the grader's to print."""
    warnings.filterwarnings("ignore", module="<source>")


def tree_of(source: bytes | str) -> ast.Module:
    """Like `parse`, with an empty tree for source that Python would refuse."""
    return parse(source) or ast.Module([], [])


@lru_cache(maxsize=4)
def same_code(first: bytes, second: bytes) -> bool:
    """Whether two sources differ at most in comments and layout."""
    if first.replace(b"\r\n", b"\n") == second:
        return True
    a, b = parse(first), parse(second)
    if a is None or b is None or has_broken_cell(first) or has_broken_cell(second):
        return False
    if _outline(a) != _outline(b):  # Most work differs here, which is quick to see.
        return False
    pairs = zip_longest(ast.walk(a), ast.walk(b))
    return all(type(x) is type(y) and _own_fields(x) == _own_fields(y) for x, y in pairs)


def _outline(node: ast.AST) -> list[object]:
    return [(type(statement), _outline(statement)) for statement in getattr(node, "body", ())]


def _own_fields(node: ast.AST) -> list[object]:
    """What sets a node apart, but for its children."""
    fields = (value if isinstance(value, list) else [value] for _, value in ast.iter_fields(node))
    return [[type(item) if isinstance(item, ast.AST) else repr(item) for item in items] for items in fields]


def line_at(source: bytes, number: int) -> bytes:
    """Counting from 1. Empty when there is no such line."""
    return b"".join(source.splitlines()[number - 1 : number])


def code_problem(code: str, *, statements: bool) -> str | None:
    """Why the text is not an expression or, where allowed, statements that end in one."""
    _ignore_remarks()
    try:
        body = ast.parse(code.strip(), "<source>").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return f"is not valid Python: {getattr(error, 'msg', error)}"
    try:
        compile(code.strip(), "<source>", "exec", dont_inherit=True)
    except (SyntaxError, RecursionError):
        return "is not valid Python outside a function"
    if not body or not isinstance(body[-1], ast.Expr):
        return "must end in an expression, whose value is the result"
    return None if statements or len(body) == 1 else "must be a single expression"


def split_result(code: str) -> tuple[ast.Module, ast.Expression]:
    """A check's statements, and the expression that ends them."""
    *statements, last = ast.parse(code.strip()).body
    assert isinstance(last, ast.Expr)
    return ast.Module(statements, []), ast.Expression(last.value)


def words(code: str) -> set[str]:
    return set(re.findall(r"[^\W\d]\w*", code))


def free_names(code: str) -> list[str]:
    """The names that the code reads before it sets them, in order of appearance."""
    read: dict[str, None] = {}
    bound: set[str] = set()
    for statement in tree_of(code.strip()).body:
        nodes = list(ast.walk(statement))
        own = bound_names(statement)
        loads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
        # In `x = f(x)` the old x is read; in a loop or a comprehension x is the statement's own.
        if not isinstance(statement, ast.Assign):
            bound |= own
        else:
            bound |= bound_names(statement.value)
        read |= {n.id: None for n in sorted(loads, key=lambda n: (n.lineno, n.col_offset)) if n.id not in bound}
        bound |= own
    return list(read)


def bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, Function | ast.ClassDef | ast.ExceptHandler) and node.name:
            names.add(node.name)
        elif isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
    return names


def changed_names(statement: ast.AST) -> set[str]:
    """The names that the statement sets, indexes into, or calls a method of for its effect (`rows.append(...)`)."""
    if isinstance(statement, Function | ast.ClassDef):
        return set()
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    targets = [*getattr(statement, "targets", ()), getattr(statement, "target", None)]
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        targets.append(getattr(statement.value.func, "value", None))
    inner = (*getattr(statement, "body", ()), *getattr(statement, "orelse", ()))
    names = {name for part in inner for name in changed_names(part)}
    while targets:
        target = targets.pop()
        if isinstance(target, ast.Name):
            names.add(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            targets += target.elts
        elif isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
            targets.append(target.value)
    return names


def defined_names(statement: ast.AST) -> set[str]:
    """The names that a top-level statement gives a value, without the locals of a function that it defines."""
    return {statement.name} if isinstance(statement, Function | ast.ClassDef) else bound_names(statement)


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in mentions(statement.test)


def is_empty_loop(loop: ast.stmt) -> bool:
    """`while True: pass`, which never ends. On one line, a tracer hears nothing of it."""
    match loop:
        case ast.While(ast.Constant(value), [ast.Pass()]):
            return bool(value)
    return False


def is_builtin(name: str) -> bool:
    return hasattr(builtins, name)


def functions(source: bytes) -> dict[str, Function]:
    """Top-level functions and methods, as `f` and `Class.method`. Of two with one name, the later."""
    found = {}
    for node in tree_of(source).body:
        if isinstance(node, Function):
            found[node.name] = node
        elif isinstance(node, ast.ClassDef):
            found |= {f"{node.name}.{inner.name}": inner for inner in node.body if isinstance(inner, Function)}
    return found


def mentions(tree: ast.AST) -> set[str]:
    named = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
    return {node.id if isinstance(node, ast.Name) else node.attr for node in named}


def reachable(source: bytes, names: Iterable[str]) -> dict[str, Function]:
    """The functions that code using these names might call, directly or through each other."""
    waiting, known = functions(source), set(names)
    reached: dict[str, Function] = {}
    while ready := [name for name in waiting if all(p in known or p.startswith("__") for p in name.split("."))]:
        for name in ready:
            reached[name] = waiting.pop(name)
            known |= mentions(reached[name])
    return reached
