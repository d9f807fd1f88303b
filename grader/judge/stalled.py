"""Telling an endless loop from a slow one, once it has hit a limit.

A loop has stalled when all that decides its end stays the same, goes round in a circle, or counts away from the end.
That overlooks what else its body may do, such as raise, so it is believed only of a program that has run out a limit.
"""

import ast
from collections.abc import Iterable, Iterator
from itertools import pairwise
from types import UnionType

from msgspec.msgpack import encode

from checks.observation import Inputs, TraceStep
from checks.source import PURE_BUILTINS, changed_names, mentions, tree_of
from checks.values import Array, Group, first_object, length
from grader.judge.attempt import Attempt
from grader.judge.experiments import Experiments, Sample

Loop = ast.While | ast.For

_STEPS, _TURNS = 400, 4
_EXITS = ast.Break | ast.Return | ast.Raise | ast.Assert
_OPAQUE = ast.Try | ast.With | ast.YieldFrom | ast.Await | ast.NamedExpr | ast.Match


def is_stalled(attempt: Attempt) -> bool:
    failure = attempt.seen[-1].failure
    if not failure or failure.limit not in ("time", "output", "memory"):
        return False
    trees = {frame.file: tree_of(attempt.program.files.get(frame.file, b"")) for frame in failure.frames}
    around = [(frame.file, node) for frame in failure.frames for node in _around(trees[frame.file], frame.line)]
    if any(_may_catch(node) for _, node in around) or any(map(_ends_from_afar, trees.values())):
        return False  # An exception may be the way out.
    around += [(file, loop) for file, tree in trees.items() for loop in _yielding_loops(tree)]
    loops = [(file, node) for file, node in around if isinstance(node, Loop) and _decides_its_own_end(node)]
    if any(_has_no_way_out(loop) for _, loop in loops):
        return True
    tested = [(file, loop) for file, loop in loops if isinstance(loop, ast.While)]
    steps = _first_steps(attempt) if tested else ()
    return any(_gets_nowhere(loop, _turns(loop, file, steps)) for file, loop in tested)


def _around(tree: ast.AST, line: int) -> Iterator[ast.stmt]:
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return (node for node in statements if node.lineno <= line <= (node.end_lineno or 0))


def _yielding_loops(tree: ast.AST) -> Iterator[ast.While]:
    """Between two items, a generator's loop is on no stack."""
    return (node for node in ast.walk(tree) if isinstance(node, ast.While) and _has(node, ast.Yield))


def _has(node: ast.AST, kinds: type | UnionType) -> bool:
    return any(isinstance(part, kinds) for part in ast.walk(node))


def _decides_its_own_end(loop: Loop) -> bool:
    """A generator's loop with no test of its own is meant to go on for as long as items are taken."""
    has_test = isinstance(loop, ast.While) and not isinstance(loop.test, ast.Constant)
    assignments = (node for node in ast.walk(loop) if isinstance(node, ast.Assign | ast.AugAssign))
    is_sent_values = any(_has(node, ast.Yield) for node in assignments)
    return not _has(loop, _OPAQUE) and not is_sent_values and (has_test or not _has(loop, ast.Yield))


def _may_catch(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With):
        return not all(ast.unparse(item.context_expr).startswith("open(") for item in statement.items)
    return isinstance(statement, ast.Try)


def _ends_from_afar(tree: ast.AST) -> bool:
    """Whether a function that a loop calls could end it."""
    return _has(tree, ast.Global | ast.Nonlocal) or bool(mentions(tree) & {"exit", "quit", "SystemExit"})


def _has_no_way_out(loop: Loop) -> bool:
    match loop:
        case ast.While(test=ast.Constant()) | ast.For(iter=ast.Call(func=ast.Attribute(attr="count" | "cycle"))):
            return not _has(loop, _EXITS)
        case ast.For(iter=ast.Name(id=name)):
            changes = [ast.unparse(line) for line in loop.body if name in changed_names(line)]
            is_growing = len(changes) == 1 and changes[0].startswith(f"{name}.append(")
            return is_growing and not _has(loop, _EXITS | ast.Continue)
    return False


def _first_steps(attempt: Attempt) -> tuple[TraceStep, ...]:
    experiments, sample = Experiments(attempt), Sample(attempt.index, attempt.case, len(attempt.seen) - 1)
    return experiments.observe(attempt.program, [sample], _STEPS, "values")[0].seen.trace.steps


def _turns(loop: ast.While, file: str, steps: tuple[TraceStep, ...]) -> list[Inputs]:
    """The variables at the start of each turn, in the later half of the loop's longest run."""
    held, open_runs = dict[int, Inputs](), dict[int, list[Inputs]]()
    runs: list[list[Inputs]] = [[]]
    for step in steps:
        if step.frame.file != file or not loop.lineno <= step.frame.line <= (loop.end_lineno or 0):
            open_runs.pop(step.call, None)
        elif step.event == "line" and step.frame.line == loop.lineno:
            if step.call not in open_runs:
                runs.append(open_runs.setdefault(step.call, []))
            open_runs[step.call].append(held.get(step.call, {}))
        held[step.call] = held.get(step.call, {}) | step.sets
    longest = max(runs, key=len)
    return longest[len(longest) // 2 :]


def _gets_nowhere(loop: ast.While, turns: list[Inputs]) -> bool:
    # Python runs a comprehension as further steps of its line, which would look like turns.
    if len(turns) < _TURNS or _has(loop.test, ast.comprehension):
        return False
    containers = {name for name, value in turns[-1].items() if isinstance(value, Group | Array)}
    counters = _counters(loop) if _widens(loop.test, turns) else {}
    rest = [line for line in loop.body if line not in counters.values()]
    steering = _names(loop.test) - counters.keys() | _reads(counters.values()) - counters.keys()
    while not (read := _reads(_steering(rest, steering | counters.keys(), containers))) <= steering:
        steering |= read
    steering -= {*PURE_BUILTINS, "print", "math", "np"} - turns[-1].keys()
    if any(name not in turns[-1] for name in steering) or "random" in mentions(loop):
        return False
    if any(first_object(turns[-1][name]) and not _is_only_pointed_at(name, loop) for name in steering):
        return False
    states = [encode([turn.get(name) for name in sorted(steering)]) for turn in turns]
    return states.count(states[-1]) > 2


def _is_only_pointed_at(name: str, loop: ast.While) -> bool:
    """A trace cannot tell one object from the next. That is no matter if the loop only asks whether there is one."""
    calls = (call for line in loop.body for call in _at_the_mercy_of_calls(line))
    is_left_alone = name not in changed_names(loop) | _reads(calls) and not _has(loop, _EXITS)
    return is_left_alone and ast.unparse(loop.test) in (name, f"{name} is not None", f"{name} != None")


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _reads(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes for name in _names(node)}


def _steering(block: list[ast.stmt], names: set[str], containers: set[str]) -> list[ast.AST]:
    """The code in the block that can leave the loop or change one of the names, with the tests that lead to it."""
    found: list[ast.AST] = []
    for line in block:
        if isinstance(line, ast.If | Loop):
            heading = [line.target, line.iter] if isinstance(line, ast.For) else [line.test]
            inner = _steering(line.body + line.orelse, names, containers)
            found += [*heading, *inner] if inner or _reads(heading) & names & changed_names(line) else []
            continue
        changed = changed_names(line) | _reads(_at_the_mercy_of_calls(line)) & containers
        if isinstance(line, _EXITS | ast.Continue) or changed & names:
            found.append(line)
    return found


def _at_the_mercy_of_calls(line: ast.stmt) -> Iterator[ast.expr]:
    """A method may change its object, and most functions may change their arguments."""
    for call in (node for node in ast.walk(line) if isinstance(node, ast.Call)):
        name = ast.unparse(call.func).rpartition(".")[2]
        yield call.func if name in (*PURE_BUILTINS, "print", "append", "extend") else call


def _counters(loop: ast.While) -> dict[str, ast.stmt]:
    """The names in the loop's test that each turn moves by a step, with the statement that does so."""
    found: dict[str, ast.stmt] = {}
    for line in loop.body:
        match line:
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), step):
                pass
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name(old), ast.Add() | ast.Sub(), step)) if old == name:
                pass
            case _:
                continue
        if name in _names(loop.test) and not _names(step) & changed_names(loop):
            found[name] = line
    return found


def _widens(test: ast.expr, turns: list[Inputs]) -> bool:
    """Whether the two sides of a comparison only ever draw apart."""
    if not isinstance(test, ast.Compare) or len(test.ops) > 1:
        return False
    sides = [(_number(test.left, turn), _number(test.comparators[0], turn)) for turn in turns]
    gaps = [left - right for left, right in sides if left is not None and right is not None]
    return len(gaps) == len(turns) and all(a * b > 0 and abs(b) >= abs(a) for a, b in pairwise(gaps))


def _number(side: ast.expr, variables: Inputs) -> float | None:
    match side:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(name) if isinstance(value := variables.get(name), int | float):
            return value
        case ast.Call(ast.Name("len"), [ast.Name(name)]):
            return length(variables.get(name))
    return None
