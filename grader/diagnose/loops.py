"""What the trace of one failing trial shows about its loops and its path."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from checks.observation import Inputs, TraceStep
from checks.show import show
from checks.source import Function, bound_names, changed_names, mentions
from checks.values import class_of, length
from grader.edits.code import Loop, called
from grader.edits.scene import Scene

Slips = Iterator[tuple[str, ast.stmt, str]]  # a kind, a place and the words
_ENOUGH = 10  # turns of a loop, or trials, before "never" is said


def stuck_loop(scene: Scene) -> Slips:
    code, turns = scene.code, dict[tuple[int, ast.While], list[Inputs]]()
    for step, statement, before in scene.history:
        if isinstance(statement, ast.While):
            turns.setdefault((step.call, statement), []).append(before)
    for (_, loop), states in sorted(turns.items(), key=lambda pair: -len(pair[1]))[:1]:
        names = [name for name in sorted(mentions(loop.test)) if name in states[-1]]
        last = [[state.get(name) for name in names] for state in states[-_ENOUGH:]]
        if names and last == last[:1] * _ENOUGH and not any(map(class_of, last[0])):
            block, never = code.block_of(loop), f"so `{code.quote(loop)}` never ends."
            for after in block[block.index(loop) + 1 :][:2]:
                for name in changed_names(after).intersection(names) if not hasattr(after, "body") else ():
                    yield (
                        "endless loop",
                        after,
                        f"`{code.quote(after)}` is outside the loop: `{name}` stays the same, {never}",
                    )
            subject = ", ".join(f"`{name}`" for name in names)
            yield "endless loop", code.within(loop)[-1], f"A turn of the loop leaves {subject} unchanged, {never}"
        elif len(states) >= _ENOUGH and states[-1] in states[:-1] and not any(map(class_of, states[-1].values())):
            yield "endless loop", loop, "This loop comes back to the same values again and again, so it never ends."


def stuck_recursion(scene: Scene) -> Slips:
    open_calls: dict[int, TraceStep] = {}
    for before, step in pairwise([*scene.steps[:1], *scene.steps]):
        if step.event == "return":
            open_calls.pop(step.call, None)
        elif step.event == "call" and not any(map(class_of, step.sets.values())):
            is_repeat = any((call.frame, call.sets) == (step.frame, step.sets) for call in open_calls.values())
            if is_repeat and (statement := scene.code.statement_at(before.frame.line)):
                call = f"`{step.frame.function}({', '.join(map(show, step.sets.values()))})`"
                yield "endless recursion", statement, f"{call} leads to the very same call again: no case stops it."
            open_calls[step.call] = step


def changed_while_looped(scene: Scene) -> Slips:
    code, is_past_the_end = scene.code, scene.raised("IndexError")
    for position, (step, statement, before) in enumerate(scene.history):
        for name in sorted(step.sets.keys() & changed_names(statement)) if not hasattr(statement, "body") else ():
            growth = (length(step.sets[name]) or 0) - (length(before.get(name)) or 0)
            doing = f"`{code.quote(statement)}` makes `{name}` {'longer' if growth > 0 else 'shorter'}"
            for loop in (outer for outer in code.around(statement) if isinstance(outer, ast.For) and growth):
                if growth < 0 and is_past_the_end and called(loop.iter) == "range":
                    yield "looped while changed", statement, f"{doing}, but the loop still counts up to its old length."
                goes_on = any(line is loop for _, line, _ in scene.history[position:])
                is_felt = goes_on and (scene.never_ends if growth > 0 else not scene.failure)
                if is_felt and code.text(loop.iter) == name and not isinstance(statement, ast.Assign):
                    effect = "it never ends" if growth > 0 else "items are skipped"
                    yield "looped while changed", statement, f"{doing} while the loop goes through it, so {effect}."


def empty_case(scene: Scene) -> Slips:
    """What became of the student's own test for an empty input."""
    code, crash = scene.code, scene.crash
    empty = [name for name, value in (scene.values | scene.arguments).items() if length(value) == 0 or value == ""]
    name = next((name for name in empty if name in scene.arguments), None)
    ifs = (line for line in code.statements if isinstance(line, ast.If) and name)
    tests = [test for test in ifs if any(_tests_for_nothing(test, one) for one in empty)]
    for test in (test for test in tests if test.body[0].lineno in scene.ran):
        last, catches = test.body[-1], f"`{code.quote(test)}` catches an empty `{name}`"
        if isinstance(last, ast.Return) and not scene.failure and len(scene.history) < _ENOUGH:
            yield "wrong answer when empty", last, f"{catches}, but `{code.quote(last)}` is the wrong answer for it."
        elif not _always_returns(last) and (crash or scene.lacks_result):
            yield "empty case not ended", last, f"{catches}, but returns nothing, so the function goes on."
        return
    for test in tests:
        loop = next((outer for outer in code.around(test) if isinstance(outer, Loop)), None)
        if name and test.lineno in scene.ran and f"{name} == " in ast.unparse(test.test):
            text = f"`{code.quote(test.test)}` is false for an empty {getattr(scene.arguments[name], 'kind', 'string')}"
            yield "narrow emptiness test", test, f"{text}, so that case slips past the test."
        elif name and test.lineno not in scene.ran and _tests_for_nothing(test, name):
            if loop and loop.lineno in scene.ran:
                text = f"The test for an empty `{name}` is inside the loop, which runs no times when `{name}` is empty."
                yield "empty case inside the loop", test, text
            elif crash and crash.lineno < test.lineno and name in mentions(crash) and scene.raised("IndexError"):
                text = f"`{code.quote(crash)}` reads from `{name}` before the test for an empty `{name}` further down."
                yield "empty case too late", crash, text


def item_used_after_its_loop(scene: Scene) -> Slips:
    code = scene.code
    for loop in (line for line in code.statements if isinstance(line, ast.For) and line.lineno in scene.ran):
        name, block = code.text(loop.target), code.block_of(loop)
        has_exit = any(isinstance(line, ast.Break | ast.Return) for line in code.within(loop))
        for after in block[block.index(loop) + 1 :][:1] if scene.sort_of(loop.iter) == "list" and not has_exit else ():
            if (
                scene.crash in (None, after)
                and name in mentions(after)
                and name not in changed_names(after) | bound_names(after)
                and not hasattr(after, "body")
            ):
                text = f"`{code.quote(after)}` uses `{name}` after its loop has ended, so it is always the last item."
                yield "item used after its loop", after, text


def _tests_for_nothing(statement: ast.If, name: str) -> bool:
    parts = list(ast.walk(test := statement.test))
    has_blank = any(getattr(part, "elts", None) == [] or getattr(part, "value", None) in (0, "") for part in parts)
    is_indexed = any(isinstance(part, ast.Subscript) for part in parts)
    return name in mentions(test) and not is_indexed and (has_blank or ast.unparse(test) == f"not {name}")


def loop_cut_short(scene: Scene) -> Slips:
    code = scene.code
    for loop in (line for line in code.statements if isinstance(line, Loop) and line.lineno in scene.ran):
        inner = code.within(loop)
        if scene.runs_of[loop.lineno] >= _ENOUGH and not scene.runs_of[inner[0].lineno] and not scene.failure:
            yield "loop never runs", loop, f"`{code.quote(loop)}` runs no times for any of the inputs that were tried."
        for name in sorted(changed_names(loop)) if inner[0].lineno not in scene.ran else ():
            if (
                scene.crash
                and scene.crash is not loop
                and scene.raised("UnboundLocalError")
                and scene.raised(f"'{name}'")
            ):
                text = f"`{code.quote(loop)}` runs no times here, so `{name}` has no value when this line needs it."
                yield "no empty case", scene.crash, text
        has_one_turn = _always_returns(loop.body[-1]) and not any(isinstance(line, ast.Continue) for line in inner)
        has_items = not isinstance(getattr(loop, "test", None), ast.Constant)
        if inner[0].lineno in scene.ran and not scene.failure and has_one_turn and has_items:
            text = "Every path through the loop ends in `return`, so only the first item is ever looked at."
            yield "return inside the loop", inner[-1], text


def _always_returns(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return bool(statement.orelse) and _always_returns(statement.body[-1]) and _always_returns(statement.orelse[-1])
    return isinstance(statement, ast.Return)


def no_return(scene: Scene) -> Slips:
    """A function that has a `return` for other inputs gives None for this one."""
    code = scene.code
    for step in scene.steps if scene.lacks_result else ():
        statement = code.statement_at(step.frame.line) if step.event == "return" and step.result is None else None
        function = code.function_of(statement) if statement else None
        if not statement or not function or statement is scene.crash:
            continue
        if code.text(statement) in ("return", "return None") and not scene.failure:
            yield (
                "None for a value",
                statement,
                "This `return` gives None, but there is a real answer for this case too.",
            )
        if isinstance(statement, Function):
            yield (
                "never called",
                statement,
                f"`{statement.name}` is defined inside `{function.name}`, but never called.",
            )
        has_other = any(isinstance(line, ast.Return) and line.value for line in code.within(function))
        if has_other and not isinstance(statement, ast.Return):
            why = (
                f"`{code.quote(statement)}` is false" if isinstance(statement, ast.If) else "No test leads to a result"
            )
            if isinstance(statement, Loop):
                turns = "runs to its end" if statement.body[0].lineno in scene.ran else "runs no times"
                why = f"`{code.quote(statement)}` {turns}"
            text = f"{why} for this input, and `{function.name}` then ends without a `return`."
            yield "no result", code.within(function)[-1], text
