"""What the trace of one failing trial shows by itself."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from checks.base import Trial
from checks.observation import Inputs, Step
from checks.show import show
from checks.source import bound_names, changed_names, is_builtin, mentions
from checks.values import Group, class_of, length
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.evidence import is_endless
from grader.edits.code import Loop, called
from grader.edits.kinds import KINDS
from grader.edits.scene import Scene

Found = Iterator[tuple[str, ast.stmt, str]]  # a kind, a place and the words


def seen_in_trace(scene: Scene, trial: Trial) -> Diagnosis | None:
    detectors = (
        [_stuck_loop, _stuck_recursion, _growing_list]
        if is_endless(trial) or scene.raised("RecursionError")
        else _OF_A_RUN_THAT_ENDS
    )
    for detector in detectors:
        for kind, statement, text in detector(scene, trial):
            return Diagnosis(text, kind, scene.file, statement.lineno)
    return None


def _lines(scene: Scene) -> Iterator[tuple[Step, ast.stmt, Inputs]]:
    """Each line that ran, with what its call's variables held before it."""
    held: dict[int, Inputs] = {}
    statements = {line: scene.code.statement_at(line) for line in scene.ran}
    for step in scene.steps:
        if step.event == "line" and (statement := statements.get(step.frame.line)):
            yield step, statement, held.get(step.call, {})
        held[step.call] = held.get(step.call, {}) | step.sets


def _stuck_loop(scene: Scene, _: Trial) -> Found:
    turns: dict[tuple[int, ast.While], list[Inputs]] = {}
    for step, statement, before in _lines(scene):
        if isinstance(statement, ast.While):
            turns.setdefault((step.call, statement), []).append(before)
    for (_call, loop), states in sorted(turns.items(), key=lambda pair: -len(pair[1]))[:1]:
        names = [name for name in sorted(mentions(loop.test)) if name in states[-1]]
        last = [[state.get(name) for name in names] for state in states[-10:]]
        if len(last) == 10 and names and last.count(last[0]) == 10 and not any(map(class_of, last[0])):
            subject = " and ".join(f"`{name}`" for name in names)
            verb = "stops changing" if len(names) == 1 else "stop changing"
            yield "endless loop", loop, f"{subject} {verb} inside `{scene.code.quote(loop)}`, so the loop never ends."
        elif len(last) == 10 and states[-1] in states[:-1] and not any(map(class_of, states[-1].values())):
            yield "endless loop", loop, "This loop comes back to the same values again and again, so it never ends."


def _growing_list(scene: Scene, _: Trial) -> Found:
    for step, statement, before in list(_lines(scene))[-20:]:
        for loop in (outer for outer in scene.code.around(statement) if isinstance(outer, ast.For)):
            name = scene.code.text(loop.iter)
            if (length(step.sets.get(name)) or 0) > (length(before.get(name)) or 0) and not isinstance(
                statement, ast.Assign
            ):
                text = f"`{scene.code.quote(statement)}` makes `{name}` longer while the loop goes through it, so it never ends."
                yield "endless loop", statement, text


def _stuck_recursion(scene: Scene, _: Trial) -> Found:
    open_calls: dict[int, Step] = {}
    for before, step in pairwise([*scene.steps[:1], *scene.steps]):
        if step.event == "return":
            open_calls.pop(step.call, None)
        elif step.event == "call" and not any(map(class_of, step.sets.values())):
            is_repeat = any((call.frame, call.sets) == (step.frame, step.sets) for call in open_calls.values())
            if is_repeat and (statement := scene.code.statement_at(before.frame.line)):
                text = f"`{step.frame.function}` calls itself here with the same arguments again, so it never ends."
                yield "endless recursion", statement, text
            open_calls[step.call] = step


def _name_reused(scene: Scene, trial: Trial) -> Found:
    crash = scene.code.statement_at(scene.crashes[-1].line) if scene.raised("not callable") and scene.crashes else None
    names = (
        {
            node.func.id
            for node in scene.code.expressions(crash)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        }
        if crash
        else set()
    )
    for step, statement, _before in _lines(scene):
        for name in sorted(names & step.sets.keys() & bound_names(statement)):
            if (name in scene.functions or is_builtin(name)) and not class_of(step.sets[name]):
                yield "name reused", statement, f"`{name}` was a function, but this line gives its name to a variable."


def _has_none(trial: Trial) -> bool:
    failure = trial.seen.failure
    return "NoneType" in failure.message if failure else trial.yours is None and trial.wanted is not None


def _none_from_a_call(scene: Scene, trial: Trial) -> Found:
    results = {step.call: step.result for step in scene.steps if step.event == "return"}
    for step, statement, _ in _lines(scene) if _has_none(trial) else ():
        match statement:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if step.sets.get(name, 0) is None:
                effect = f"so `{name}` becomes None"
            case ast.Return(ast.Call() as call) if results.get(step.call, 0) is None and not trial.seen.failure:
                effect = "and that None is what gets returned"
            case _:
                continue
        if called(call) == "print" or (
            isinstance(call.func, ast.Attribute) and scene.sort_of(call.func.value) == "list"
        ):
            does = "only shows its value" if called(call) == "print" else "changes the list itself"
            yield "None from a call", statement, f"`{called(call)}` {does} and returns None, {effect}."


def _shrinking_list(scene: Scene, trial: Trial) -> Found:
    is_past_the_end = scene.raised("IndexError")
    for step, statement, before in _lines(scene) if is_past_the_end or not trial.seen.failure else ():
        shrunk = [name for name, value in step.sets.items() if (length(value) or 0) < (length(before.get(name)) or 0)]
        for loop in (outer for outer in scene.code.around(statement) if isinstance(outer, ast.For) and shrunk):
            name, doing = shrunk[0], f"`{scene.code.quote(statement)}` makes `{shrunk[0]}` shorter"
            if name not in changed_names(statement):
                continue
            if is_past_the_end and called(loop.iter) == "range":
                yield "looped while changed", statement, f"{doing}, but the loop still counts up to its old length."
            elif scene.code.text(loop.iter) == name and not isinstance(statement, ast.Assign):
                yield (
                    "looped while changed",
                    statement,
                    f"{doing} while the loop goes through it, so items are skipped.",
                )


def _empty_case_not_reached(scene: Scene, trial: Trial) -> Found:
    code, crash = scene.code, scene.code.statement_at(scene.crashes[-1].line) if scene.crashes else None
    for name in (name for name, value in scene.arguments.items() if length(value) == 0 or value == ""):
        for test in (line for line in code.statements if isinstance(line, ast.If)):
            loop = next((outer for outer in code.around(test) if isinstance(outer, Loop)), None)
            if not _tests_for_nothing(test.test, name):
                continue
            if test.lineno in scene.ran:
                if test.body[0].lineno not in scene.ran and f"{name} == " in ast.unparse(test.test):
                    sort = getattr(scene.arguments[name], "kind", "string")
                    text = f"`{code.quote(test.test)}` is false for an empty {sort}, so that case slips past the test."
                    yield "narrow emptiness test", test, text
            elif loop and loop.lineno in scene.ran:
                text = (
                    f"The test for an empty `{name}` is inside the loop, and the loop runs no times when it is empty."
                )
                yield "empty case inside the loop", test, text
            elif crash and crash.lineno < test.lineno and name in mentions(crash) and scene.raised("IndexError"):
                text = f"`{code.quote(crash)}` reads from `{name}` before the test for an empty `{name}` further down."
                yield "empty case too late", crash, text


def _tests_for_nothing(test: ast.expr, name: str) -> bool:
    parts = list(ast.walk(test))
    has_blank = any(getattr(part, "elts", None) == [] or getattr(part, "value", None) in (0, "") for part in parts)
    is_indexed = any(isinstance(part, ast.Subscript) for part in parts)
    return name in mentions(test) and not is_indexed and (has_blank or ast.unparse(test) == f"not {name}")


def _past_the_end(scene: Scene, trial: Trial) -> Found:
    code = scene.code
    for step, statement, before in list(_lines(scene))[-1:] if scene.raised("IndexError") else ():
        for node in code.expressions(statement) if step.frame in scene.crashes[-1:] else ():
            if not isinstance(node, ast.Subscript) or (count := length(before.get(code.text(node.value)))) is None:
                continue
            name, it, position = code.text(node.value), code.quote(node), _whole_number(node.slice, before)
            if count == 0 and not isinstance(node.slice, ast.Slice):
                yield (
                    "no empty case",
                    statement,
                    f"`{it}` is read while `{name}` is empty. Nothing deals with that first.",
                )
            elif position is not None and position >= count:
                text = f"`{it}` reaches position {position}, but the last position in `{name}` is {count - 1}."
                yield "past the end", statement, f"The index goes too far: {text}"


def _not_in_the_list(scene: Scene, trial: Trial) -> Found:
    for _, statement, before in list(_lines(scene))[-1:] if scene.raised("not in list") else ():
        for node in scene.code.expressions(statement):
            match node:
                case ast.Call(ast.Attribute(ast.Name(owner), "remove" | "index"), [ast.Name(name)]) if name in before:
                    text = f"`{name}` is {show(before[name])} here, which is not one of the items in `{owner}`"
                    yield "not in the list", statement, f"{text}, so `{scene.code.quote(node)}` cannot find it."


def _whole_number(node: ast.expr, held: Inputs) -> int | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        left, right = _whole_number(node.left, held), _whole_number(node.right, held)
        return None if left is None or right is None else left + right
    value = held.get(node.id) if isinstance(node, ast.Name) else getattr(node, "value", None)
    return value if isinstance(value, int) else None


def _loop_cut_short(scene: Scene, trial: Trial) -> Found:
    failure, code = trial.seen.failure, scene.code
    for loop in (line for line in code.statements if isinstance(line, Loop) and line.lineno in scene.ran):
        inner = [line for line in code.statements if loop in code.around(line)]
        if inner[0].lineno not in scene.ran and failure and failure.kind == "UnboundLocalError":
            for name in (name for name in sorted(changed_names(loop)) if f"'{name}'" in failure.message):
                yield "no empty case", loop, f"`{code.quote(loop)}` runs no times here, so `{name}` never gets a value."
        has_one_turn = _always_returns(loop.body[-1]) and not any(isinstance(line, ast.Continue) for line in inner)
        if inner[0].lineno in scene.ran and not failure and has_one_turn:
            text = "Every path through the loop ends in `return`, so only the first item is ever looked at."
            yield "return inside the loop", inner[-1], text


def _order_lost(scene: Scene, trial: Trial) -> Found:
    """The right items, in the order that a line has sorted them into."""
    yours, wanted = trial.yours, trial.wanted
    if isinstance(yours, Group) and isinstance(wanted, Group) and Counter(yours.items) == Counter(wanted.items):
        for step, statement, _ in _lines(scene):
            sorts = [node for node in scene.code.expressions(statement) if called(node) in ("sort", "sorted")]
            given = (value.items for value in scene.arguments.values() if isinstance(value, Group))
            if sorts and step.sets and any(tuple(dict.fromkeys(items)) == wanted.items for items in given):
                text = f"`{scene.code.quote(sorts[0])}` reorders the items, but their original order has to be kept."
                yield "order lost by sorting", statement, text


def _always_returns(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return bool(statement.orelse) and _always_returns(statement.body[-1]) and _always_returns(statement.orelse[-1])
    return isinstance(statement, ast.Return)


def _no_return(scene: Scene, trial: Trial) -> Found:
    """A function that has a `return` for other inputs runs off its end."""
    code = scene.code
    for step in scene.steps if _has_none(trial) else ():
        statement = code.statement_at(step.frame.line) if step.event == "return" and step.result is None else None
        function = code.function_of(statement) if statement else None
        if not statement or not function or step.frame in scene.crashes:
            continue
        if isinstance(statement, ast.Return):
            if not trial.seen.failure and code.text(statement) in ("return", "return None"):
                yield "None for a value", statement, KINDS["None for a value"][1]
            continue
        inner = [line for line in code.statements if function in code.around(line)]
        if any(isinstance(line, ast.Return) and line.value for line in inner):
            why = "None of the tests leads to a `return` for this input"
            if isinstance(statement, Loop):
                turns = "runs to its end" if statement.body[0].lineno in scene.ran else "runs no times"
                why = f"`{code.quote(statement)}` {turns} for this input"
            yield "no result", inner[-1], f"{why}, and `{function.name}` ends without a `return`."


_OF_A_RUN_THAT_ENDS = [_empty_case_not_reached, _none_from_a_call, _shrinking_list, _past_the_end, _loop_cut_short]
_OF_A_RUN_THAT_ENDS += [_not_in_the_list, _name_reused, _order_lost, _no_return]
