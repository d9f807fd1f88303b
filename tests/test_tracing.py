"""Following a run, and what a trace spares the search. The engine is called directly, on code of our own."""

import sys
from contextlib import nullcontext, suppress

import pytest
from msgspec.structs import replace

from checks.base import Trial
from checks.observation import EditedCode, Experiment, Observation
from grader.edits.candidates import edited_code, edits_in
from grader.edits.code import Code
from grader.edits.scene import Scene
from grader.worker.tracing.switching import SWITCH, compile_edits
from grader.worker.tracing.tracer import CutShort, Tracer

BODIES = {
    "a loop": "total = 0\n    for x in xs:\n        total += x\n    return total",
    "a loop on one line": "i = 0\n    while i < 5: i += 1",
    "a comprehension": "return [x for x in xs if x > 1]",
    "a generator": "return sum(x * x for x in xs)",
    "recursion": "return xs and f(xs[1:])",
    "an exception": "try:\n        xs[9]\n    except IndexError:\n        return 0",
    "no end": "while xs: xs[0] += 1",
}


def by_settrace(_):
    return nullcontext(lambda tracer: sys.settrace(tracer.enter if tracer else None))


def traced(source, detail, line_events=by_settrace):
    own_file, names = {"work.py": "work.py"}.get, {}
    experiment = Experiment(
        probes=(), codes=(), edits=(), most_steps=60, follows_load=False, detail=detail, followed=("f",)
    )
    exec(compile(source, "work.py", "exec"), names)
    tracer = Tracer(own_file, experiment)
    with line_events(own_file) as follow:
        follow(tracer)
        with suppress(CutShort):
            names["f"]([3, 1, 2])
        follow(None)
    return tracer, names["f"]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs sys.monitoring")
@pytest.mark.parametrize("name", BODIES)
def test_monitoring_sees_what_settrace_sees_and_leaves_nothing_on(name):
    from grader.worker.tracing.monitor import Monitor

    source = f"def f(xs):\n    {BODIES[name]}\n"
    (wanted, _), (tracer, function) = traced(source, "lines"), traced(source, "lines", Monitor)
    assert wanted.count and (tracer.trace(), tracer.cut_at) == (wanted.trace(), wanted.cut_at)
    assert sys.monitoring.get_tool(4) is None and not sys.monitoring.get_local_events(4, function.__code__)


def edited_lines(source, line):
    trial = Trial(passed=False, seen=Observation(value=0, trace=traced(source, "values")[0].trace()), wanted=1)
    scene = Scene(Code(source.encode()), "work.py", trial, [], set(), "")
    edits = edits_in(scene, [line], given=())
    return {scene.code.changed(edit.changes).splitlines()[line - 1].strip() for _, edit in edits}


def test_a_variable_is_tried_only_where_it_may_have_a_value():
    source = "def f(xs):\n    n = 0\n    for x in xs:\n        y = n\n        ok = n and x > n\n        last = n = x\n"
    assert "y = x" in edited_lines(source, 4) and "y = last" not in edited_lines(source, 4)
    assert "ok = n and x > last" in edited_lines(source, 5)  # On the first turn, `and` never gets to it.


def test_an_entry_is_indexed_only_if_it_may_be_a_list():
    source = "def f(xs):\n    rows = [xs, xs]\n    a = xs[0]\n    b = rows[0]\n"
    assert "a = (xs[0][1])" not in edited_lines(source, 3) and "a = (xs[0] + 1)" in edited_lines(source, 3)
    assert "b = (rows[0][1])" in edited_lines(source, 4)


def test_a_comprehensions_variable_has_the_sort_of_what_it_runs_through():
    source = "def f(xs):\n    rows = [xs] * 3\n    ys = [(x, row) for x, row in zip(xs, rows)]\n"
    lines = edited_lines(source, 3)
    assert not any("(x[0])" in line for line in lines) and any("(row[0])" in line for line in lines)
    assert edited_lines("def f(xs):\n    a = [xs]\n    return [a for b in a for a in b]\n", 3)


@pytest.mark.parametrize("broken", [False, True], ids=["all valid", "one not valid"])
def test_edits_that_are_compiled_together_each_run_as_they_would_alone(broken):
    source = "def f(xs):\n  n = 0\n  for x in xs[1:]:\n    if x > n: n += x * 2\n  return n, [-y for y in xs]\n"
    trial = Trial(passed=False, seen=Observation(value=0, trace=traced(source, "values")[0].trace()), wanted=1)
    scene = Scene(Code(source.encode()), "work.py", trial, [], set(), "")
    edits = [edited_code(edit, scene, is_whole_file=False) for _, edit in edits_in(scene, range(6), given=())]
    start = source.index("0")
    edits += [EditedCode("work.py", source.replace("0", "+"), "f", (start, start + 1, "0"))] * broken
    numbers = {edit: number for number, edit in enumerate(edits)}

    def outcome(code, number):
        names = {SWITCH: number}
        try:
            exec(code, names)
            return repr(names["f"]([3, 1, 2]))
        except Exception as error:
            return type(error), error.__traceback__.tb_next and error.__traceback__.tb_next.tb_lineno

    together = compile_edits(numbers, str)
    assert len(together) == len(numbers) - broken
    assert (len(set(map(id, together.values()))) < len(together) / 2) != broken
    for edit, code in together.items():
        (alone,) = compile_edits({replace(edit, expression=None): 0}, str).values()
        if "while" not in edit.source:
            assert outcome(code, numbers[edit]) == outcome(alone, None), edit.source
