"""Edits that change, move, add or remove a statement."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import cast

from checks.source import PURE_BUILTINS, Function, changed_names, mentions
from checks.values import Group
from grader.edits.code import Loop, called
from grader.edits.expressions import OTHER_OPERATORS, SYMBOLS
from grader.edits.scene import Edit, Scene

_BLANKS = ("0", "1", "[]", "''", "None", "False", "True", "{}", "-1")
_CHANGEABLE = ("list", "array", "dict")
_COPY = "__import__('copy')"
_EXITS = (ast.Return, ast.Break, ast.Continue)


def statement_edits(node: ast.stmt, scene: Scene) -> Iterator[Edit]:
    yield from _rewritten(node, scene)
    yield from _moved(node, scene)
    yield from _completed(node, scene)
    if not isinstance(node, ast.Pass | ast.Import | ast.ImportFrom | Loop):
        yield scene.edit("extra statement", node, "pass")


def _rewritten(node: ast.stmt, scene: Scene) -> Iterator[Edit]:
    code = scene.code
    keepers = ["return", *(f"{target} =" for target in sorted(scene.stores_in))] if code.function_of(node) else []
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, shown])) | ast.Return(ast.Call(ast.Name("print"), [*_, shown])):
            for keeper in (keeper for keeper in keepers if keeper != "return" or _has_a_taker(node, scene)):
                yield scene.edit("printed", node, f"{keeper} {code.text(shown)}")
        case ast.Expr(ast.Compare(target, [ast.Eq()], [value])):
            yield scene.edit("comparison for assignment", node, f"{code.text(target)} = {code.text(value)}")
        case ast.Expr(value) if not isinstance(value, ast.Constant):
            if isinstance(value, ast.BinOp):
                yield scene.edit("operator for assignment", node, f"{code.text(value.left)} = {code.text(value.right)}")
            own = [name for name in scene.variables(node) if name in mentions(value)]
            for keeper in keepers + [f"{name} =" for name in own]:
                yield scene.edit("result thrown away", node, f"{keeper} {code.text(value)}")
        case ast.Assign([target], value):
            left, right = code.text(target), code.text(value)
            may_be_none = scene.may_have_none and called(value) not in PURE_BUILTINS
            is_repeated = any(isinstance(outer, Loop) for outer in code.around(node)) or not isinstance(
                target, ast.Name
            )
            if (
                is_repeated
                and not isinstance(target, ast.Tuple | ast.List)
                and not (isinstance(target, ast.Name) and scene.is_unset(left, node))
                and not isinstance(value, ast.Constant)
                and left not in map(code.text, code.expressions(node)[1:])
            ):
                yield from (scene.edit("overwritten", node, f"{left} {symbol}= {right}", left) for symbol in "+*-&|")
            if left in scene.arguments and scene.sort_of(target) == "list" and not scene.failure:
                yield scene.edit("parameter replaced", node, f"{left}[:] = {right}", left)
            if isinstance(value, ast.Name | ast.Attribute | ast.Subscript):
                yield scene.edit("backward assignment", node, f"{right} = {left}", left)
            if isinstance(value, ast.Name | ast.Attribute) and scene.sort_of(value) in _CHANGEABLE:
                yield scene.edit("alias", node, f"{left} = {_COPY}.deepcopy({right})", left)
            if called(value) in ("copy", "list") or right.endswith("[:]"):
                yield scene.edit("shallow copy", value, f"{_COPY}.deepcopy({right})")
            if isinstance(target, ast.Attribute | ast.Name) and isinstance(value, ast.Call) and may_be_none:
                yield scene.edit("None from a call", node, right, called(value))
        case ast.AugAssign(target, op, value):
            left, right, symbol = code.text(target), code.operand(value), SYMBOLS.get(type(op), "")
            for other in OTHER_OPERATORS.get(symbol, "").split():
                yield scene.edit("wrong operator", node, f"{left} {other}= {right}", f"{symbol}=")
            yield scene.edit("added to the old value", node, f"{left} = {right}", left)
            yield scene.edit("input modified", node, f"{left} = {left} {symbol} {right}", left)
        case ast.Return(ast.Attribute() as held) if scene.sort_of(held) in _CHANGEABLE:
            yield scene.edit("original handed out", held, f"{_COPY}.deepcopy({code.text(held)})")
        case ast.Return(None):
            yield from (scene.edit("None for a value", node, f"return {name}") for name in scene.variables(node))
        case ast.If():
            is_plain = not node.orelse and code.text(node).startswith("if")
            start = code.span(node)[0]
            yield from [Edit("if for while", node, ((start, start + 2, "while"),))] if is_plain else ()
            if code.text(node).startswith("elif"):
                yield Edit("elif for if", node, ((start, start + 4, "if"),))
        case ast.Break() | ast.Continue():
            yield scene.edit("break for continue", node, "continue" if isinstance(node, ast.Break) else "break")
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Subscript() | ast.Attribute() as part), _, keywords) as call):
            for flag in (keyword.value for keyword in keywords if keyword.arg == "inplace"):
                kept = (code.span(call)[0],) * 2 + (f"{code.text(part)} = ",)
                yield Edit("changed a copy", node, (kept, code.replace(flag, "False")), code.quote(part))
        case ast.Assign(value=ast.Call(ast.Attribute(owner)) as call) | ast.Return(
            ast.Call(ast.Attribute(owner)) as call
        ):
            if scene.may_have_none and scene.sort_of(owner) in ("list", "dict", "array"):
                change = code.replace(call, f"[{code.text(call)}, {code.text(owner)}][1]")
                yield Edit("None from a call", node, (change,), called(call))


def _has_a_taker(node: ast.stmt, scene: Scene) -> bool:
    """Whether anything waits for a result from here. Otherwise a `return` would help only by cutting the run short."""
    function = scene.code.function_of(node)
    if not function or scene.never_ends:
        return False
    is_script = any(step.frame.function == "<module>" for step in scene.steps)
    calls = (call for line in scene.code.statements for call in scene.code.expressions(line))
    uses = [scene.code.parents[call] for call in calls if called(call) == function.name]
    return not is_script or not uses or not all(isinstance(use, ast.Expr) for use in uses)


def _moved(node: ast.stmt, scene: Scene) -> Iterator[Edit]:
    code, parent, block = scene.code, scene.code.parents[node], scene.code.block_of(node)
    position = block.index(node)
    out, text = code.lifted([node])
    rest_out, rest = code.lifted(block[position:])
    loops = [outer for outer in code.around(node) if isinstance(outer, Loop)]
    if isinstance(parent, ast.If) and (position or block is parent.orelse):
        whole = parent
        while code.text(whole).startswith("elif"):
            whole = cast(ast.If, code.parents[whole])
        yield Edit("inside the if", node, (rest_out, code.insert_after(whole, rest)))
    for loop in loops[:2]:
        if (parent is loops[0] and position and not isinstance(node, Loop)) or isinstance(node, ast.Return):
            kind = "return inside the loop" if isinstance(node, ast.Return) else "inside the loop"
            if isinstance(parent, ast.If) and block is parent.body:
                kind = "return too soon"
            yield Edit(kind, node, (rest_out, code.insert_after(loop, rest)))
            yield Edit(kind, node, (out, code.insert_after(loop, text)))
        if isinstance(node, ast.Assign) and "input" not in mentions(node.value):  # A new answer is no reset.
            yield Edit("reset in the loop", node, (out, code.insert_before(loop, text)), code.quote(node.targets[0]))
    before = block[position - 1] if position else None
    if isinstance(before, Loop | ast.If) and not isinstance(node, Function):
        kind = "outside the loop" if isinstance(before, Loop) else "outside the if"
        for count in range(1, min(len(block) - position, 3) + 1):
            gone, moved = code.lifted(block[position : position + count])
            yield Edit(kind, node, (gone, code.insert_after(before.body[-1], moved)))
    elif before and changed_names(node) | changed_names(before) and not _is_pause(before):
        yield Edit("wrong order of lines", node, (out, code.insert_before(before, text)), code.quote(before))
    if isinstance(before, ast.If) and _may_go_on_without_else(before) and not isinstance(node, Function):
        under_else = "else:\n " + text.replace("\n", "\n ")
        yield Edit("missing else", node, (out, code.insert_after(before, under_else)))
    loop_below = next((line for line in block[position:] if isinstance(line, Loop)), None)
    if isinstance(node, ast.Assign) and loop_below:
        yield Edit("never reset", node, (code.insert_before(loop_below.body[0], text),), code.quote(node.targets[0]))


def _is_pause(statement: ast.stmt) -> bool:
    """It does no harm at the end, but moving it there is no teacher's advice."""
    return isinstance(statement, ast.Expr) and called(statement.value) == "input"


def _may_go_on_without_else(test: ast.If) -> bool:
    match test.orelse:
        case [ast.If() as further] if further.col_offset == test.col_offset:
            return _may_go_on_without_else(further)
    return not test.orelse and not isinstance(test.body[-1], _EXITS)


def _completed(node: ast.stmt, scene: Scene) -> Iterator[Edit]:
    """A line is missing."""
    code, block, function = scene.code, scene.code.block_of(node), scene.code.function_of(node)
    is_in_loop = any(isinstance(outer, Loop) for outer in code.around(node))
    if is_in_loop and node is block[-1] and isinstance(code.parents[node], ast.If) and not isinstance(node, _EXITS):
        yield Edit("missing break", node, (code.insert_after(node, "break"),))
    if isinstance(node, ast.While) and scene.never_ends:
        for name in (name for name in scene.variables(node) if name in mentions(node.test)):
            for update in (" += 1", " -= 1") if scene.sort_of(name) == "number" else ():
                yield Edit("missing update", node.body[-1], (code.insert_after(node.body[-1], name + update),), name)
    if isinstance(node, Loop) and function and any(isinstance(inner, ast.Break) for inner in ast.walk(node)):
        for result in _results(function, scene):
            yield Edit("no case for the loop's end", node, (code.insert_after(node, f"else: return {result}"),))
    targets: list[ast.expr] = [node.target] if isinstance(node, ast.AugAssign) else []
    targets += [
        name
        for name in code.expressions(node)
        if isinstance(name, ast.Name)
        and scene.is_undefined(name)
        and function
        and name.id in changed_names(ast.Module(function.body, []))
    ]
    if isinstance(node, ast.Assign) and code.text(node.targets[0]) in map(code.text, code.expressions(node)[1:]):
        targets.append(node.targets[0])
    if function:
        first = next(line for line in function.body if line is node or line in code.around(node))
        above = function.body[: function.body.index(first)]
        started = {code.text(target) for line in above if isinstance(line, ast.Assign) for target in line.targets}
        for name, start in product((name for name in map(code.text, targets) if name not in started), _BLANKS[:4]):
            yield Edit("no starting value", first, (code.insert_before(first, f"{name} = {start}"),), name)


def function_edits(function: Function, scene: Scene) -> Iterator[Edit]:
    """Edits of the function as a whole: its last line, its first, and its parameters."""
    code, last = scene.code, function.body[-1]
    inner = code.within(function)
    if not isinstance(last, ast.Return):
        for keeper in "return", *(f"{target} =" for target in sorted(scene.stores_in)):
            for result in _results(function, scene):
                yield Edit("no result", inner[-1], (code.insert_after(last, f"{keeper} {result}"),), function.name)
    parameters = [parameter for parameter in function.args.args if parameter.arg != "self"]
    for first, second in zip(parameters, parameters[1:], strict=False):
        yield Edit("swapped parameters", function, (code.replace(first, second.arg), code.replace(second, first.arg)))
    yield from _copies(function, inner, scene)
    place = scene.crash if scene.crash in inner else next((line for line in inner if isinstance(line, Loop)), function)
    for name in (parameter.arg for parameter in parameters):
        value = scene.arguments.get(name)
        for result in _BLANKS if value in ("", 0) or (isinstance(value, Group) and not value.items) else ():
            guard = code.insert_before(function.body[0], f"if not {name}: return {result}")
            yield Edit("no case for zero" if value == 0 else "no empty case", place or function, (guard,), name)


def _copies(function: Function, inner: list[ast.stmt], scene: Scene) -> Iterator[Edit]:
    """Work on copies of what the function is handed and then changes."""
    code, changes = scene.code, {}
    for name in (name for name, statement in scene.changed_in_place.items() if statement in inner):
        copy = f"{name} = __import__('copy').copy({name})"
        if name in (parameter.arg for parameter in function.args.args):
            changes[name] = code.insert_before(function.body[0], copy)
        for line in inner:
            if isinstance(line, ast.Assign) and isinstance(line.value, ast.Attribute) and name in changed_names(line):
                changes[name] = code.insert_after(line, copy)
    for name in list(changes)[:1]:
        yield Edit("input modified", scene.changed_in_place[name], tuple(changes.values()), name)


def _results(function: Function, scene: Scene) -> list[str]:
    names = [name for name in scene.variables(function.body[0]) if name != "self"][::-1]
    sizes = [f"len({name})" for name in names if scene.sort_of(name) in ("list", "text")]
    return [*names, *sizes, "0", "-1", "True", "False", "[]"]
