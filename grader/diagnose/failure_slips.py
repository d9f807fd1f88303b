"""Slips that the source shows, each reported only with the exception or timeout that it causes."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from checks.observation import Failure, Files, Frame
from checks.show import describe
from checks.source import Function, bound_names, is_builtin, mentions, parse, tree_of
from checks.values import Array, length
from grader.diagnose.diagnosis import Diagnosis

_RETURN_NOTHING = ("append", "extend", "insert", "sort", "reverse", "shuffle", "update", "print")


def slip_at_failure(failure: Failure, files: Files) -> Diagnosis | None:
    frame = failure.frames[-1] if failure.frames else None
    if frame and failure.limit == "time":
        return _stuck_loop(files.get(frame.file, b""), frame)
    if frame and "SyntaxError" in failure.bases:
        return _unreadable(files.get(frame.file, b""), frame)
    tree = parse(files.get(frame.file, b"")) if frame and not failure.limit else None
    if frame is None or tree is None:
        return None
    here = [node for node in ast.walk(tree) if _first_line(node) <= frame.line <= _last_line(node)]
    for text, line in _at_the_exception(failure, here, tree):
        return Diagnosis(text, "slip", frame.file, line or frame.line)
    return None


def _stuck_loop(source: bytes, frame: Frame) -> Diagnosis | None:
    """A while loop that only compares names, none of which its body sets or calls a method of."""
    for loop in ast.walk(tree_of(source)):
        if isinstance(loop, ast.While) and loop.lineno <= frame.line <= _last_line(loop):
            inside = [node for line in loop.body for node in ast.walk(line)]
            touched = bound_names(loop).union(*(mentions(n) for n in inside if isinstance(n, ast.Call | ast.Delete)))
            is_plain = not any(isinstance(n, ast.Attribute | ast.Subscript) for n in ast.walk(loop.test))
            tested = {name for name in mentions(loop.test) if not is_builtin(name)}
            calls = {name for n in ast.walk(loop.test) if isinstance(n, ast.Call) for name in mentions(n.func)}
            has_exit = any(isinstance(node, ast.Break | ast.Return) for node in inside)
            if tested and is_plain and not has_exit and not tested & (touched | calls):
                text = f"Nothing in this loop changes `{ast.unparse(loop.test)}`, so it ran into the time limit."
                return Diagnosis(text, "slip", frame.file, loop.lineno)
    return None


def _unreadable(source: bytes, frame: Frame) -> Diagnosis | None:
    """Two operands side by side, if a `*` between them is all that Python needs."""
    lines = source.split(b"\n")
    for gap in islice(re.finditer(rb"(?<=[\w)\]]) +(?=\w)", b"".join(lines[frame.line - 1 : frame.line])[:200]), 9):
        line = lines[frame.line - 1]
        left, right = line[: gap.start()], line[gap.end() :]
        is_sum = re.search(rb"[=+(]", left) and b"print" not in left
        if is_sum and parse(b"\n".join([*lines[: frame.line - 1], left + b"*" + right, *lines[frame.line :]])):
            text = "Syntax error: two values stand side by side with no operator or comma between them."
            return Diagnosis(text, "slip", frame.file, frame.line)
    return None


def _first_line(node: ast.AST) -> int:
    return getattr(node, "lineno", 0)


def _last_line(node: ast.AST) -> int:
    return getattr(node, "end_lineno", 0)


def _at_the_exception(failure: Failure, here: list[ast.AST], tree: ast.Module) -> Iterator[tuple[str, int]]:
    message, values = failure.message, failure.variables
    for node in here:
        match node:
            case ast.Subscript(ast.List()) if "indices" in message or failure.kind == "IndexError":
                yield "A comma is missing between two lists, so Python reads the second as an index.", 0
            case ast.Call(ast.Attribute(attr="T" | "shape" | "size" | "value" as name)) if "not callable" in message:
                yield f"`.{name}` is not a function, so it takes no ().", 0
            case ast.Call(ast.Name(name)) if "not callable" in message and name in values:
                if is_builtin(name) or any(isinstance(n, Function) and n.name == name for n in tree.body):
                    yield f"`{name}` was a function, but a variable has taken its name. Rename the variable.", 0
                yield f"`{name}` is {describe(values[name])}, but it is called like a function. Is a `*` missing?", 0
            case ast.Call(ast.Constant() | ast.BinOp() | ast.Subscript()) if "not callable" in message:
                yield "A `*` is missing before a bracket, so Python reads it as a call.", 0
            case ast.Call(ast.Attribute(attr="random" | "zeros" | "ones" as name), [_, _, *_]) if (
                failure.kind == "TypeError"
            ):
                yield f"`{name}` takes the shape as one argument, so the sizes need brackets of their own.", 0
            case ast.For(ast.Tuple(), ast.Tuple()) if "values to unpack" in message:
                yield "This loop takes each whole list in turn. To walk through lists side by side, use zip().", 0
            case ast.Subscript(ast.Name(name), ast.Constant(int(row))) if "shapes" in message or "matmul" in message:
                matrix = values.get(name)
                if isinstance(matrix, Array) and len(matrix.shape) == 2 and matrix.shape[0] != matrix.shape[1]:
                    sizes = {int(size) for size in re.findall(r"\((\d+),\)", message)}
                    if sizes == set(matrix.shape):
                        yield f"`{name}[{row}]` is a row of `{name}`, but the other side is as long as a column.", 0
            case ast.For(ast.Name(index), ast.Call(ast.Name("range")) as bounds) if failure.kind == "IndexError":
                if (position := values.get(index)) and any(position == length(v) for v in values.values()):
                    yield f"`{ast.unparse(bounds)}` goes on too long: `{index}` gets past a list's end.", node.lineno
    for node in ast.walk(tree) if "NoneType" in message else ():
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(attr=call) | ast.Name(call))):
                if call in _RETURN_NOTHING and values.get(name, 0) is None:
                    yield f"`{call}` returns None, so assigning its result makes `{name}` None.", node.lineno
            case ast.For(iter=ast.Call(ast.Attribute(attr=call))) if call in _RETURN_NOTHING and node in here:
                yield f"`{call}` changes the list and returns None, so there is nothing to loop over.", node.lineno
