"""What the source says of a line that has run, where its values alone do not tell."""

import ast
from functools import lru_cache

from checks.source import Function, changed_names, tree_of


@lru_cache(maxsize=4)
def _by_line(source: bytes) -> dict[int, ast.stmt]:
    """The innermost statement on each line, or the outermost of those that start on it."""
    found: dict[int, ast.stmt] = {}
    starts: dict[int, ast.stmt] = {}
    for node in ast.walk(tree_of(source)):
        if isinstance(node, ast.stmt):
            first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
            found |= dict.fromkeys(range(first, (node.end_lineno or first) + 1), node)
            starts.setdefault(node.lineno, node)
    return found | starts


def only_defines(source: bytes, line: int) -> bool:
    """Whether the line is an import, a definition or a docstring."""
    match _by_line(source).get(line):
        case None | ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.ClassDef():
            return True
        case statement:
            return isinstance(statement, Function)


def assigned_by(source: bytes, line: int, next_line: int | None) -> set[str]:
    """The names that the line has set, even to the value that they had. `next_line` is the call's next, if any."""
    statement = _by_line(source).get(line)
    if isinstance(statement, ast.For):
        has_item = statement.body[0].lineno <= (next_line or 0) <= (statement.body[-1].end_lineno or 0)
        return _targets([statement.target]) if has_item else set()
    if _by_line(source).get(next_line or 0) is statement:  # It goes on over several lines.
        return set()
    if isinstance(statement, ast.Assign):
        return _targets(statement.targets)
    return _targets([statement.target]) if isinstance(statement, ast.AugAssign) else set()


def _targets(targets: list[ast.expr]) -> set[str]:
    attributes = {ast.unparse(target) for target in targets if isinstance(target, ast.Attribute)}
    return attributes or changed_names(ast.Assign(targets, ast.Constant(None)))
