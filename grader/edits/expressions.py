"""Edits of one expression."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher

from checks.source import is_builtin
from grader.edits.calls import call_edits
from grader.edits.code import called
from grader.edits.scene import Edit, Scene

SYMBOLS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">",
    ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not",
}  # fmt: skip
OTHER_OPERATORS = {
    "+": "- * /", "-": "+ * /", "*": "+ / ** @ -", "/": "* // - %", "//": "/ %", "%": "// /", "**": "*", "@": "*",
    "^": "**", "&": "and", "|": "or",
}  # fmt: skip
_OTHER_COMPARISONS = {
    "equal case": {"<": ["<="], "<=": ["<"], ">": [">="], ">=": [">"]},
    "reversed comparison": {"<": [">", ">="], "<=": [">=", ">"], ">": ["<", "<="], ">=": ["<=", "<"]},
    "opposite test": {
        "==": ["!="],
        "!=": ["=="],
        "in": ["not in"],
        "not in": ["in"],
        "is": ["is not"],
        "is not": ["is"],
    },
    "exact test": {"==": ["<=", ">="], "!=": ["<", ">"]},
    "loose test": {"<=": ["=="], ">=": ["=="], "<": ["!=", "=="], ">": ["!=", "=="]},
    "identity test": {"is": ["=="], "is not": ["!="]},
}


def expression_edits(node: ast.expr, scene: Scene) -> Iterator[Edit]:
    parent = scene.code.parents[node]
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(parent, ast.Assign | ast.AugAssign):
            yield from _other_names(node, scene, "wrong target")
        return
    is_called = isinstance(parent, ast.Call) and parent.func is node
    match node:
        case ast.Compare():
            yield from _comparison(node, scene)
        case ast.BinOp():
            yield from _arithmetic(node, scene)
        case ast.BoolOp(op, values):
            other = " or " if isinstance(op, ast.And) else " and "
            yield scene.edit("and for or", node, other.join(map(scene.code.operand, values)))
            for value in values:
                rest = (" and " if other == " or " else " or ").join(
                    scene.code.operand(v) for v in values if v is not value
                )
                yield Edit("extra condition", value, (scene.code.replace(node, rest),))
            is_bare = not isinstance(values[-1], ast.Compare | ast.BoolOp)
            if isinstance(first := values[0], ast.Compare) and len(values) == 2 and is_bare:
                test = f"{scene.code.operand(first.left)} {SYMBOLS[type(first.ops[0])]} {scene.code.operand(values[1])}"
                yield scene.edit("bare operand of or", values[1], test)
        case ast.UnaryOp(op, operand):
            yield scene.edit(
                "opposite test" if isinstance(op, ast.Not) else "wrong sign", node, scene.code.text(operand)
            )
            if isinstance(op, ast.USub) and isinstance(operand, ast.Call) and operand.args:
                moved = scene.code.replace(operand.args[0], f"-{scene.code.operand(operand.args[0])}")
                yield scene.edit("misplaced minus", node, scene.code.changed([moved], *scene.code.span(operand)))
        case ast.Constant():
            yield from _constant(node, scene)
        case ast.Subscript():
            yield from _indexing(node, scene)
        case ast.Call():
            yield from call_edits(node, scene)
        case ast.Name() | ast.Attribute() if not is_called and not _is_library(node, scene):
            yield from _other_names(node, scene, "wrong variable")
        case ast.List(items) | ast.Tuple(items):
            yield from _items(node, items, scene)
    if not is_called and not isinstance(node, ast.Slice | ast.Starred | ast.Lambda) and not _is_library(node, scene):
        yield from _wrapped(node, parent, scene)


def _is_library(node: ast.expr, scene: Scene) -> bool:
    is_owner = isinstance(scene.code.parents[node], ast.Attribute) and isinstance(node, ast.Name)
    return is_owner and scene.code.text(node) in (scene.top_names - set(scene.variables(node)) - scene.values.keys())


def _comparison(node: ast.Compare, scene: Scene) -> Iterator[Edit]:
    code, sides = scene.code, [node.left, *node.comparators]
    texts, symbols = list(map(code.operand, sides)), [SYMBOLS[type(op)] for op in node.ops]

    def joined(texts: list[str], symbols: list[str]) -> str:
        return " ".join(part for pair in zip(texts, [*symbols, ""], strict=True) for part in pair)

    for position, symbol in enumerate(symbols):
        for kind, others in _OTHER_COMPARISONS.items():
            for other in others.get(symbol, ()):
                yield scene.edit(
                    kind, node, joined(texts, [*symbols[:position], other, *symbols[position + 1 :]]), symbol
                )
    if symbols == ["in"] and scene.sort_of(node.left) in ("list", ""):
        for each in "all", "any":
            yield scene.edit(
                "list as one item", node, f"{each}(_ in {texts[1]} for _ in {texts[0]})", code.quote(node.left)
            )
    if isinstance(sides[1], ast.List | ast.Tuple) and not sides[1].elts and symbols[0] in ("==", "!="):
        yield scene.edit(
            "narrow emptiness test", node, f"len({texts[0]}) {symbols[0]} 0", type(sides[1]).__name__.lower()
        )
    if symbols[0] in ("<", "<=", ">", ">=", "==") and not any(isinstance(side, ast.Constant) for side in sides):
        owners = [code.operand(side.value) for side in sides if isinstance(side, ast.Subscript)]
        for index in 0, 1, 2:
            if all(scene.sort_of(side) in ("list", "") for side in sides):
                yield scene.edit("whole items compared", node, joined([f"{text}[{index}]" for text in texts], symbols))
            if len(owners) == len(sides):
                yield scene.edit("wrong part compared", node, joined([f"{text}[{index}]" for text in owners], symbols))


def _arithmetic(node: ast.BinOp, scene: Scene) -> Iterator[Edit]:
    code, symbol = scene.code, SYMBOLS.get(type(node.op), "")
    left, right = code.operand(node.left), code.operand(node.right)
    if symbol in ("+", "-") and right == "(1)":
        yield scene.edit("off by one", node, left)
    for other in OTHER_OPERATORS.get(symbol, "").split():
        if other != "@" or scene.has_arrays:
            kind = {"*@": "entrywise product", "@*": "matrix product"}.get(symbol + other, "wrong operator")
            yield scene.edit(kind, node, f"{left} {other} {right}", symbol)
    if symbol and (symbol not in "+*" or "number" not in map(scene.sort_of, (node.left, node.right))):
        yield scene.edit("swapped sides", node, f"{right} {symbol} {left}", symbol)
    yield scene.edit("extra term", node, left, code.quote(node.right))
    yield scene.edit("extra term", node, right, code.quote(node.left))
    if isinstance(inner := node.left, ast.BinOp) and type(inner.op) in SYMBOLS:
        regrouped = (
            f"{code.operand(inner.left)} {SYMBOLS[type(inner.op)]} ({code.operand(inner.right)} {symbol} {right})"
        )
        yield scene.edit("wrong grouping", node, regrouped)
    if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in SYMBOLS:
        regrouped = (
            f"({left} {symbol} {code.operand(inner.left)}) {SYMBOLS[type(inner.op)]} {code.operand(inner.right)}"
        )
        yield scene.edit("wrong grouping", node, regrouped)
    if isinstance(call := node.left, ast.Call) and call.args:
        moved = code.replace(call.args[0], f"{code.operand(call.args[0])} {symbol} {right}")
        yield scene.edit("outside the call", node, code.changed([moved], *code.span(call)), code.quote(node.right))


def _constant(node: ast.Constant, scene: Scene) -> Iterator[Edit]:
    value, names = node.value, scene.readable(node)
    if isinstance(value, bool):
        yield scene.edit("wrong constant", node, repr(not value))
        for name in (name for name in names if scene.sort_of(name) == "number"):
            for test in ("== 0", "== 1", "> 0", "> 1") if isinstance(scene.code.parents[node], ast.Return) else ():
                yield scene.edit("answer without a test", node, f"{name} {test}", name)
    elif isinstance(value, int | float):
        is_signed = isinstance(scene.code.parents[node], ast.UnaryOp)
        for name in names if not is_signed and called(scene.code.parents[node]) != "round" else ():
            sort = scene.sort_of(name)
            sizes = {
                "array": ["len({})", "{}.shape[1]"],
                "list": ["len({})"],
                "text": ["len({})"],
            }
            for size in sizes.get(sort, ()):
                yield scene.edit("fixed number", node, size.format(name))
            if sort == "number":
                yield scene.edit("constant for a variable", node, name)
        others = [value + 1, value - 1, *((-1, 0, 1, 2) if isinstance(value, int) else (value * 10, value / 10, 0))]
        if value not in scene.stated_numbers:
            others += [number for number in scene.stated_numbers if value / 2 < number < value * 2][:4]
        for other in dict.fromkeys(others):
            if other != value:
                yield scene.edit("wrong constant", node, repr(other))
    elif value is None:
        for other_value in ("0", "[]", "''", "False", *names):
            yield scene.edit("None for a value", node, other_value)
    elif isinstance(value, str) and "{" in value:
        yield scene.edit("missing f", node, f"f{scene.code.text(node)}")


def _indexing(node: ast.Subscript, scene: Scene) -> Iterator[Edit]:
    code, index = scene.code, node.slice
    owner, text = code.operand(node.value), code.text(index)
    yield scene.edit("extra index", node, owner, code.quote(node.value))
    if isinstance(index, ast.Slice):
        lower, upper, step = (code.operand(part) if part else "" for part in (index.lower, index.upper, index.step))
        ends = [(upper, lower), ("", upper), (lower, ""), (lower or "1", upper), (lower, upper or "-1")]
        ends += [(lower, f"{lower} + {upper}")] if lower and upper else []
        yield Edit("wrong slice", node, (code.replace(index, "::-1"),))
        for first, last in ends:
            yield Edit("wrong slice", node, (code.replace(index, f"{first}:{last}:{step}"),))
        return
    if isinstance(node.value, ast.List) and isinstance(code.parents[node], ast.List):
        yield Edit("missing comma", node, ((*code.span(node), f"{owner}, [{text}]"),))
    if scene.raised("not subscriptable"):
        yield scene.edit("square brackets for a call", node, f"{owner}({text})", code.quote(node.value))
    if not isinstance(index, ast.Tuple):
        for sliced in (f":{text}", f"{text}:") if text != "0" else ():
            yield scene.edit("entry for a slice", node, f"{owner}[{sliced}]")
        if scene.has_arrays:
            yield scene.edit("row for a column", node, f"{owner}[:, {text}]")
        if isinstance(index, ast.Name) and isinstance(code.parents[node], ast.Call) and scene.raised("integer"):
            yield scene.edit("item for its position", node, text)
        elif any(
            isinstance(loop, ast.For) and (code.text(loop.target), code.text(loop.iter)) == (text, owner)
            for loop in code.around(node)
        ):
            yield scene.edit("item as an index", node, text, text)
    elif len(index.elts) == 2:
        yield scene.edit("swapped indices", node, f"{owner}[{code.text(index.elts[1])}, {code.text(index.elts[0])}]")


def _items(node: ast.expr, items: list[ast.expr], scene: Scene) -> Iterator[Edit]:
    code = scene.code
    if isinstance(code.parents[node], ast.Subscript):
        return
    for first, second in zip(items[:4], items[1:], strict=False):
        yield Edit(
            "wrong order", node, (code.replace(first, code.text(second)), code.replace(second, code.text(first)))
        )
    if isinstance(node, ast.Tuple):
        yield scene.edit("tuple for a list", node, f"list(({code.text(node)}))")
    if len(items) == 1:
        yield scene.edit("extra brackets", node, code.text(items[0]), code.quote(items[0]))


def _other_names(node: ast.Name | ast.Attribute, scene: Scene, kind: str) -> Iterator[Edit]:
    code, own = scene.code, scene.sort_of(node)
    if isinstance(node, ast.Attribute):
        owner = code.operand(node.value)
        for other in scene.attributes if node.attr != "T" else ():
            if other != node.attr and (isinstance(node.ctx, ast.Load) or scene.is_set_later(other)):
                yield scene.edit("wrong attribute", node, f"{owner}.{other}", node.attr)
        if isinstance(node.ctx, ast.Load):
            yield scene.edit("extra transpose" if node.attr == "T" else "extra attribute", node, owner, node.attr)
            if node.attr in scene.variables(node) and scene.raised(f"'{node.attr}'"):
                yield scene.edit("extra self", node, node.attr, node.attr)
        return
    names = scene.readable(node) if isinstance(node.ctx, ast.Load) else scene.variables(node)
    others = [name for name in names if name != node.id]
    if node.id in scene.functions and node.id not in scene.variables(node):
        taken = scene.functions[node.id]
        for arguments in taken, others[: len(taken)]:
            yield scene.edit("never called", node, f"{node.id}({', '.join(arguments)})")
        return
    for loop in code.around(node) if isinstance(node.ctx, ast.Load) else ():
        if isinstance(loop, ast.For) and code.text(loop.target) == node.id and scene.sort_of(loop.iter) == "list":
            yield scene.edit("item for its position", node, f"{code.operand(loop.iter)}.index({node.id})")
    if own == "number" and isinstance(node.ctx, ast.Load):
        yield from (scene.edit("variable for a constant", node, number) for number in "10")
    if scene.is_undefined(node):
        others.sort(key=lambda other: -SequenceMatcher(None, other, node.id).ratio())
    if is_builtin(node.id) and node.id not in scene.variables(node):
        kind = "built-in name"
    for other in others + ([f"self.{node.id}"] if "self" in others and node.id in scene.attributes else []):
        is_free = scene.failure or isinstance(code.parents[node], ast.Return | ast.Call)
        if is_free or own in ("", scene.sort_of(other)) or not scene.sort_of(other):
            yield scene.edit(kind, node, other)
    scope = code.function_of(node)
    if scope and isinstance(node.ctx, ast.Load) and node.id not in scene.variables(node):
        uses = [use for use in ast.walk(scope) if isinstance(use, ast.Name) and use.id == node.id]
        for other in others if len(uses) > 1 and node is min(uses, key=code.span) else ():
            yield Edit(kind, node, tuple(code.replace(use, other) for use in uses))


def _may_be_a_lone_item(node: ast.expr, parent: ast.AST, scene: Scene) -> bool:
    """Whether it stands where a list may be wanted."""
    if isinstance(node, ast.List | ast.BinOp) or called(node) in scene.functions or scene.raised("None"):
        return False
    match scene.code.parents.get(parent):
        case ast.Assign([target]) if scene.code.text(target) == scene.code.operand(node):
            return False  # In `out = out + x`, it is never `out` that is the single item.
    if isinstance(parent, ast.Assign):
        return isinstance(node, ast.Subscript) and scene.failure is not None
    return isinstance(getattr(parent, "op", None), ast.Add) or called(parent) in ("extend", "list", "tuple")


def _wrapped(node: ast.expr, parent: ast.AST, scene: Scene) -> Iterator[Edit]:
    """Something that is missing around the expression."""
    if isinstance(parent, ast.Expr) and isinstance(node, ast.Call):
        return  # Nothing uses its result.
    text, sort = scene.code.operand(node), scene.sort_of(node)
    is_result = isinstance(parent, ast.Return | ast.Assign | ast.AugAssign) and parent.value is node
    is_operand = isinstance(parent, ast.BinOp | ast.Call | ast.keyword) or is_result
    is_position = isinstance(parent, ast.Slice | ast.Compare) or called(parent) in ("range", "insert", "pop")
    is_position = is_position or (isinstance(parent, ast.Subscript) and parent.slice is node)
    is_compared = isinstance(parent, ast.Compare)
    is_looped = isinstance(parent, ast.For | ast.comprehension) and parent.iter is node
    is_named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    may_be_array = scene.has_arrays and sort in ("array", "")
    is_counted = is_position or (is_result and not isinstance(parent, ast.AugAssign))
    is_counted = is_counted or (isinstance(parent, ast.BinOp) and sort == "number")
    wraps = {
        "off by one": ["{} + 1", "{} - 1"] if is_counted and sort in ("number", "") else [],
        "wrong sign": ["-{}"] if is_operand and sort in ("number", "array", "") else [],
        "item for a list": ["[{}]", "({},)"] if _may_be_a_lone_item(node, parent, scene) else [],
        "never called": ["{}()"] if is_named and sort in ("object", "") else [],
        "integer array": ["{}.astype(float)"] if may_be_array and is_result else [],
        "never rounded": ["round({})", "round({}, 1)", "round({}, 2)", "int({})"]
        if is_result and sort != "list"
        else [],
        "repeats kept": ["set({})"] if isinstance(parent, ast.Call) and sort in ("list", "text") else [],
        "object for its attribute": [
            f"{{}}.{name}" for name in scene.attributes if is_named and sort in ("object", "")
        ],
        "whole for a part": ["{}[0]", "{}[1]", "{}[-1]"] if sort in ("list", "array", "") and not is_looped else [],
        "list for an array": [f"{scene.numpy}.array({{}})"]
        if scene.failure and is_operand and sort == "list" and "numpy" in scene.code.source
        else [],
        "missing transpose": ["{}.T"] if may_be_array and is_operand else [],
        "wrong shape": ["{}.reshape(-1, 1)", "{}.ravel()", "{}.reshape(1, -1)"] if may_be_array and is_operand else [],
        "never added up": ["sum({})"] if is_result and sort != "number" else [],
        "never averaged": [f"{scene.numpy}.mean({{}})"] if is_result and may_be_array else [],
        "missing power": ["{} ** 2"] if is_operand and sort in ("number", "array", "") else [],
        "missing abs": ["abs({})"] if is_operand and sort in ("number", "array", "") else [],
        "missing factor": ["2 * {}", "{} / 2"] if is_result and sort in ("number", "array", "") else [],
        "reversed": ["{}[::-1]"] if (is_result or is_looped) and sort in ("list", "text", "") else [],
        "text for a number": ["int({})", "float({})"] if sort == "text" or called(node) == "input" else [],
        "number for text": ["str({})"] if scene.failure and is_operand and sort == "number" else [],
        "not a list": ["list({})"] if is_result and sort in ("list", "object", "") else [],
        "looped while changed": ["list({})"] if is_looped and is_named else [],
        "items for positions": ["range(len({}))"] if is_looped and is_named else [],
        "whole item compared": ["{}[0]", "{}[1]"]
        if is_compared and sort == "list" and scene.raised("not supported")
        else [],
        "missing len": ["len({})"]
        if is_position and not is_compared and sort in ("list", "text", "array") and scene.failure
        else [],
        "missing range": ["range({})"] if is_looped and sort in ("number", "") else [],
        "missing items": ["{}.items()"] if is_looped and sort == "dict" else [],
        "missing zip": ["zip(*{})"] if is_looped and isinstance(node, ast.Tuple) else [],
        "missing enumerate": ["enumerate({})"] if is_looped and scene.failure else [],
    }
    for kind, templates in wraps.items():
        if not isinstance(node, ast.Constant):
            yield from (scene.edit(kind, node, template.format(text)) for template in templates)
    if is_result or isinstance(parent, ast.BinOp | ast.Call):
        indexings = () if sort == "number" else ("{}[:{}]", "{}[{}]")
        for name in scene.unused(node)[:4]:
            for use in "{} + {}", "{} - {}", "{} * {}", "{} / {}", *indexings:
                yield scene.edit("unused value", node, use.format(text, name), name)
    if is_result or (sort == "array" and isinstance(parent, ast.Attribute | ast.Call | ast.BinOp)):
        caller = getattr(scene.code.function_of(node), "name", "")
        own = [name for name, taken in scene.functions.items() if len(taken) == 1 and name != caller][
            :6
        ] + scene.unused(node)[:2]
        for name in own + (
            [f"{scene.numpy}.{name}" for name in ("tanh", "exp", "log", "sqrt")] if may_be_array else []
        ):
            yield scene.edit("missing function", node, f"{name}({text})")
    if is_result:
        for name in (name for name in scene.readable(node) if scene.sort_of(name) in ("list", "array")):
            yield scene.edit("never averaged", node, f"{text} / len({name})")
