"""All the edits of a traced file, singly and together, and each in the form that a worker tries."""

import ast
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations, pairwise

from checks.observation import EditedCode
from checks.source import Function, defined_names, is_main_guard, mentions
from grader.edits.code import Code, is_docstring
from grader.edits.expressions import expression_edits
from grader.edits.kinds import KINDS, OF_LAYOUT
from grader.edits.scene import Edit, Scene
from grader.edits.statements import function_edits, statement_edits

_MOST_EXPRESSIONS = 100  # of one statement
_LONGEST_STATEMENT = 500  # in expressions. Each look at one walks up through those around it
_MOST_STATEMENTS = 60
_PAIRED = ("wrong operator", "wrong function", "reversed comparison", "entrywise product", "wrong variable")


def edits_in(scene: Scene, lines: Collection[int], *, given: Collection[int]) -> Iterator[tuple[ast.stmt, Edit]]:
    """Each edit of these lines, with its statement. A slip that is repeated is also mended everywhere at once."""
    alike: dict[object, list[tuple[ast.stmt, Edit]]] = {}
    for statement in [line for line in _bearing_on_the_run(scene) if line.lineno in lines][:_MOST_STATEMENTS]:
        if len(scene.code.expressions(statement)) > _LONGEST_STATEMENT:
            continue
        shape, counts = tuple(map(type, scene.code.expressions(statement))), Counter[str]()
        is_fetch = isinstance(statement, ast.Assign) and not {ast.BinOp, ast.Call, ast.Compare} & set(shape)
        if is_fetch and statement.lineno in given:
            continue  # The starter's own way of naming its inputs is not at fault.
        for edit in _edits_of(statement, scene):
            yield statement, edit
            counts[edit.kind] += 1
            if len(edit.changes) == 1 and edit.changes[0][0] < edit.changes[0][1]:
                start, end, text = edit.changes[0]
                alike.setdefault((edit.kind, scene.code.source[start:end], text), []).append((statement, edit))
                alike.setdefault((statement, scene.code.source[start:end], text), []).append((statement, edit))
                twin = (edit.kind, counts[edit.kind], shape, scene.code.parents[statement])
                alike.setdefault(twin[:2] if KINDS[edit.kind][0] <= 1 else twin, []).append((statement, edit))
    for group in alike.values():
        if len(group) > 1 and (joined := together([edit for _, edit in group])):
            yield min(group, key=lambda pair: pair[1].changes)[0], joined


def layout_edits(scene: Scene, lines: Collection[int]) -> Iterator[tuple[ast.stmt, Edit]]:
    """Of lines that the traced run did not reach. That may be just what is wrong with them."""
    for statement in (line for line in scene.code.statements if line.lineno in lines and line.lineno not in scene.ran):
        yield from ((statement, edit) for edit in statement_edits(statement, scene) if edit.kind in OF_LAYOUT)


def pairs_of(edits: list[Edit]) -> Iterator[Edit]:
    """Two slips may each spoil every trial, so that mending either alone shows no gain."""
    slips = sorted((edit for edit in edits if edit.kind in _PAIRED), key=lambda edit: edit.kind == "wrong variable")
    return filter(None, (together(list(pair)) for pair in combinations(slips[:16], 2)))


def together(edits: list[Edit]) -> Edit | None:
    """It is known by the first in the source. None if they overlap."""
    first, changes = min(edits, key=lambda edit: edit.changes), sorted(c for edit in edits for c in edit.changes)
    if any(before[1] > after[0] for before, after in pairwise(changes)):
        return None
    return Edit(first.kind, first.node, tuple(changes), first.subject)


def _edits_of(statement: ast.stmt, scene: Scene) -> Iterator[Edit]:
    if isinstance(statement, Function):
        yield from function_edits(statement, scene)
    elif is_main_guard(statement):
        return  # Turning the guard round only keeps the program from running.
    elif not isinstance(statement, ast.ClassDef | ast.Assert | ast.Raise) and not is_docstring(statement):
        for node in scene.code.expressions(statement)[:_MOST_EXPRESSIONS]:
            yield from expression_edits(node, scene)
        yield from statement_edits(statement, scene)


def _bearing_on_the_run(scene: Scene) -> list[ast.stmt]:
    """The statements that ran, their functions, and the top-level ones that set what those use."""
    code = scene.code
    on_lines = (statement for line in sorted(scene.ran) for statement in code.statements_on.get(line, ()))
    ran = [statement for statement in on_lines if not isinstance(statement, Function)]
    called = dict.fromkeys(filter(None, map(code.function_of, ran)))
    used = {name for function in called for name in mentions(function)}
    settings = [line for line in code.tree.body if isinstance(line, ast.Assign) and defined_names(line) & used]
    # In a script, the last lines are the nearest to the result.
    is_script = any(code.function_of(line) is None for line in ran)
    return list(dict.fromkeys([*(ran[::-1] if is_script else ran), *called, *settings]))


def edited_code(edit: Edit, scene: Scene, *, is_whole_file: bool) -> EditedCode:
    """Just the function around the edit, where that will do: it is far quicker to compile and to put in place."""
    code = scene.code
    *_, inner, outer = None, edit.node, *(node for node in code.around(edit.node) if node is not code.tree)
    function = inner if isinstance(outer, ast.ClassDef) else outer
    if isinstance(function, Function) and not is_whole_file and not _is_part_of_a_property(function):
        start, end = code.line_span(function, function)
        above, name = "\n" * (function.lineno - 1), function.name
        if isinstance(outer, ast.ClassDef):
            above, name = f"{above[1:]}class {outer.name}:\n", f"{outer.name}.{name}"
        if all(start <= change[0] <= end for change in edit.changes):
            source = above + code.changed(edit.changes, start, end)
            return EditedCode(scene.file, source, name, _changed_expression(edit, code, len(above) - start))
    return EditedCode(scene.file, code.changed(edit.changes), "", _changed_expression(edit, code, 0))


def _is_part_of_a_property(function: Function) -> bool:
    """Its name leads to the getter."""
    return any(getattr(decorator, "attr", "") in ("setter", "deleter") for decorator in function.decorator_list)


def _changed_expression(edit: Edit, code: Code, shift: int) -> tuple[int, int, str] | None:
    """The whole expression that holds all the changes, if it is read and stays on one line."""
    around = [node for node in (edit.node, *code.around(edit.node)) if isinstance(node, ast.expr)]
    if around and isinstance(statement := code.parents[around[-1]], ast.Expr):
        # A call for its effect keeps its form, by which a pause or a change to a variable is known.
        around = [node for node in around[:-1] if getattr(statement.value, "func", None) not in around]
    *_, whole = None, *(node for node in around if not isinstance(node, ast.Starred))
    if whole is None or isinstance(getattr(whole, "ctx", None), ast.Store | ast.Del):
        return None
    (start, end), before = code.span(whole), code.text(whole)
    if not all(start <= first and last <= end for first, last, _ in edit.changes):
        return None
    after = code.changed(edit.changes, start, end)
    return None if "\n" in before + after else (start + shift, start + shift + len(after), before)
