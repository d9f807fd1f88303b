"""What the trace of one failing trial shows about its values."""

import ast
from collections import Counter

from checks.base import Trial
from checks.observation import Inputs
from checks.show import show
from checks.source import Function, bound_names, is_builtin, mentions
from checks.values import Group, class_of, length
from grader.diagnose import loops
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.loops import Slips
from grader.edits.code import Loop, called
from grader.edits.scene import Scene

_CHANGE_A_LIST = ("append", "extend", "insert", "remove", "reverse", "sort")
_METHODS = ("builtin_function_or_method", "method")


def seen_in_trace(scene: Scene, trial: Trial) -> Diagnosis | None:
    """Causes come before their effects."""
    searches = [loops.stuck_loop(scene), loops.stuck_recursion(scene), loops.changed_while_looped(scene)]
    if not scene.never_ends:
        searches = [_nothing_called(scene, trial), _name_reused(scene), _method_never_called(scene, trial)]
        searches += [loops.empty_case(scene), _none_from_a_call(scene), loops.changed_while_looped(scene)]
        searches += [
            _past_the_end(scene),
            loops.loop_cut_short(scene),
            _not_in_the_list(scene),
            _order_lost(scene, trial),
        ]
        searches += [loops.no_return(scene), loops.item_used_after_its_loop(scene)]
    found = (Diagnosis(text, kind, scene.file, line.lineno) for search in searches for kind, line, text in search)
    return next(found, None)


def _nothing_called(scene: Scene, trial: Trial) -> Slips:
    """The script only defines its functions."""
    has_run = {step.frame.function for step in scene.steps}
    if trial.is_blank and not trial.seen.printed and not scene.failure and has_run == {"<module>"}:
        called_somewhere = mentions(scene.code.tree)
        for function in (line for line in scene.code.tree.body if isinstance(line, Function)):
            if function.name not in called_somewhere:
                yield "never called", function, f"`{function.name}` is defined, but nothing calls it, so it never runs."


def _name_reused(scene: Scene) -> Slips:
    nodes = scene.code.expressions(scene.crash) if scene.crash and scene.raised("not callable") else []
    calls = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    for step, statement, held in scene.history:
        for name in sorted(calls & step.sets.keys() & bound_names(statement)) if calls else ():
            if (name in scene.functions or is_builtin(name)) and not class_of(step.sets[name]):
                yield "name reused", statement, f"`{name}` was a function, but this line gives its name to a variable."
        target = statement.target if isinstance(statement, ast.For) else getattr(statement, "targets", [None])[0]
        if target and held is scene.first_held[statement] and (function := scene.code.function_of(statement)):
            above = [line for line in scene.code.within(function) if line.lineno <= statement.lineno]
            read = {name for line in above for node in scene.code.expressions(line) for name in _read_in(node)}
            for name in sorted((bound_names(target) & bound_names(function.args)) - read):
                text = f"`{scene.code.quote(statement)}` sets `{name}` anew, so the argument is lost unused."
                yield "name reused", statement, text


def _read_in(node: ast.expr) -> list[str]:
    return [node.id] if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) else []


def _method_never_called(scene: Scene, trial: Trial) -> Slips:
    is_met = class_of(trial.yours) in _METHODS or any(scene.raised(f"'{name}'") for name in _METHODS)
    for _, statement, before in scene.history if is_met else ():
        for node in scene.code.expressions(statement):
            if isinstance(node, ast.Attribute) and getattr(scene.code.parents[node], "func", None) is not node:
                owner = {"list": list, "dict": dict, "text": str}.get(scene.sort_of(node.value))
                if owner and hasattr(owner, node.attr) and scene.code.text(node.value) in before:
                    text = f"`{scene.code.quote(node)}` is never called. Without (), it is the method and not a result."
                    yield "never called", statement, text


def _none_from_a_call(scene: Scene) -> Slips:
    code, crash = scene.code, scene.crash
    for node in code.expressions(crash) if crash and scene.lacks_result else ():
        is_used = not isinstance(code.parents[node], ast.Expr)
        if (
            crash
            and called(node) in _CHANGE_A_LIST
            and is_used
            and not any(None in step.sets.values() for step in scene.steps)
        ):
            text = f"`{code.quote(node)}` changes the list itself and returns None, but this line uses its result."
            yield "None from a call", crash, text
    results = {step.call: step.result for step in scene.steps if step.event == "return"}
    for step, statement, _ in scene.history if scene.lacks_result else ():
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if step.sets.get(name, 0) is None:
                effect = f"so `{name}` becomes None"
            case ast.Return(ast.Call() as call) if results.get(step.call, 0) is None and not scene.failure:
                effect = "and that None is what gets returned"
            case _:
                continue
        is_of_a_list = isinstance(call.func, ast.Attribute) and scene.sort_of(call.func.value) == "list"
        if is_of_a_list or called(call) == "print":
            does = "changes the list itself" if is_of_a_list else "only shows its value"
            yield "None from a call", statement, f"`{called(call)}` {does} and returns None, {effect}."


def _past_the_end(scene: Scene) -> Slips:
    code = scene.code
    for _, statement, before in scene.history[-1:] if scene.raised("IndexError") else ():
        for node in code.expressions(statement) if statement is scene.crash else ():
            if not isinstance(node, ast.Subscript) or (count := length(before.get(code.text(node.value)))) is None:
                continue
            name, it, position = code.text(node.value), code.quote(node), _whole_number(node.slice, before)
            reach = f"`{it}` reaches position {position} while `{name}` has length {count}"
            for outer in code.around(statement):
                if isinstance(outer, ast.For) and f"{code.text(outer.iter)}[{code.text(outer.target)}]" == it:
                    yield (
                        "item as an index",
                        outer,
                        f"`{code.quote(outer)}` gives items, but `{it}` uses them as positions.",
                    )
            for loop in (outer for outer in code.around(statement) if isinstance(outer, Loop) and position == count):
                counted = mentions(loop.test if isinstance(loop, ast.While) else loop.target)
                is_by_length = f"len({name})" in code.quote(loop) and f"range(len({name}))" not in code.quote(loop)
                if is_by_length and isinstance(node.slice, ast.Name) and node.slice.id in counted:
                    yield "past the end", loop, f"`{code.quote(loop)}` goes on for one turn too many: {reach}."
            if count == 0 and length(scene.arguments.get(name)):
                yield (
                    "past the end",
                    statement,
                    f"`{it}` is read too late: by then its items have been taken out of `{name}`.",
                )
            elif count == 0 and not isinstance(node.slice, ast.Slice):
                yield (
                    "no empty case",
                    statement,
                    f"`{it}` is read while `{name}` is empty. Nothing deals with that first.",
                )
            elif position is not None and position >= count:
                yield "past the end", statement, f"The index goes past the end: {reach}."


def _whole_number(node: ast.expr, held: Inputs) -> int | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        left, right = _whole_number(node.left, held), _whole_number(node.right, held)
        return None if left is None or right is None else left + right
    value = held.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
    return value if isinstance(value, int) else None


def _not_in_the_list(scene: Scene) -> Slips:
    for _, statement, before in scene.history[-1:] if scene.raised("not in list") else ():
        for node in scene.code.expressions(statement):
            match node:
                case ast.Call(ast.Attribute(ast.Name(owner), "remove" | "index"), [ast.Name(name)]) if name in before:
                    setters = [line for step, line, _ in scene.history if name in step.sets]
                    what = f"{show(before[name])}, which is not one of the items in `{owner}`"
                    effect = f"so `{scene.code.quote(node)}` cannot find it."
                    if setters and isinstance(setters[-1], ast.Assign) and isinstance(setters[-1].value, ast.Subscript):
                        text = f"`{scene.code.quote(setters[-1])}` keeps only one part of an item: {what}, {effect}"
                        yield "not in the list", setters[-1], text
                    yield "not in the list", statement, f"`{name}` is {what}, {effect}"


def _order_lost(scene: Scene, trial: Trial) -> Slips:
    """The right items, which should have stayed in the order that they came in."""
    yours, wanted = trial.yours, trial.wanted
    if not isinstance(yours, Group) or not isinstance(wanted, Group) or Counter(yours.items) != Counter(wanted.items):
        return
    given = (value.items for value in scene.arguments.values() if isinstance(value, Group))
    for step, statement, _ in (
        scene.history if any(tuple(dict.fromkeys(items)) == wanted.items for items in given) else ()
    ):
        for node in scene.code.expressions(statement) if step.sets else ():
            if called(node) in ("sort", "sorted"):
                text = f"`{scene.code.quote(node)}` reorders the items, but their original order has to be kept."
                yield "order lost by sorting", statement, text
