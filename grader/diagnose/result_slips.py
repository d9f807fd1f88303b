"""Slips that the source shows, in code that runs and gives a wrong result."""

import ast
import re
from collections.abc import Iterator, Sequence

from checks.observation import RunScript
from checks.source import functions, mentions, parse, tree_of
from checks.values import grid
from grader.diagnose.diagnosis import Diagnosis
from grader.diagnose.general import has_repeats
from grader.judge.attempt import Attempt
from grader.judge.tasks import tasks_for

_RETURN_A_COPY = ("reshape", "transpose", "flatten", "ravel", "astype", "round", "upper", "lower", "strip", "replace")


def slips_in_result(attempt: Attempt) -> Iterator[Diagnosis]:
    probe, files = attempt.case.probe, attempt.program.files
    if probe is None:
        return
    yield from _misread(files[probe.file], probe.file, attempt)
    if isinstance(probe, RunScript):
        yield from _unfilled_braces(attempt, probe.file)
        return
    for task in tasks_for(attempt.reference, attempt.index):
        if function := functions(files[task.file]).get(task.name):
            used = mentions(function)
            for name in {argument.arg for argument in function.args.args} - used:
                if twin := next((other for other in used if other.lower() == name.lower()), None):
                    text = f"`{task.name}` never uses its argument `{name}`. It uses `{twin}`, another variable."
                    yield Diagnosis(text, "slip", task.file, function.lineno)
            yield from _without_effect(function.body, task.file)
            some_pass = len(attempt.failing) < len(attempt.trials)
            if "index" in used and some_pass and all(any(map(has_repeats, t.inputs.values())) for t in attempt.failing):
                text = "`.index` finds only the first of two equal items, and each input that fails has a repeated one."
                yield Diagnosis(text, "slip", task.file)
    if probe.code.isidentifier() and (tree := parse(files[probe.file])):
        about = [line for line in tree.body if isinstance(line, ast.Expr) and probe.code in mentions(line)]
        yield from _without_effect(about, probe.file)


def _without_effect(statements: Sequence[ast.stmt], file: str) -> Iterator[Diagnosis]:
    for found in (node for statement in statements for node in ast.walk(statement)):
        match node := found:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), call))) if call in _RETURN_A_COPY:
                text = f"`.{call}` gives a new value and leaves `{name}` as it was. Nothing keeps the result."
            case ast.Expr(ast.Attribute() as method):
                text = f"`{ast.unparse(method)}` by itself does nothing. A call needs ()."
            case ast.Expr(ast.Compare(ops=[ast.Eq()])):
                text = "`==` only compares. Assigning takes a single `=`."
            case ast.Expr(ast.BinOp()):
                text = "This line works a value out, but nothing keeps it."
            case ast.Assign(value=ast.UnaryOp(ast.UAdd()) | ast.BinOp(left=ast.UnaryOp(ast.UAdd()))):
                text = "`=+` assigns, and does not add. The operator that adds is `+=`."
            case ast.For(body=body) | ast.While(body=body) if reset := _total_reset_in(body):
                node, text = reset, "The total is set back on every turn of the loop. Start it before the loop."
            case _:
                continue
        yield Diagnosis(text, "slip", file, node.lineno)


def _total_reset_in(body: list[ast.stmt]) -> ast.stmt | None:
    """A constant start for a name that this loop, and no loop within it, adds to."""
    totals = {ast.unparse(line.target) for line in body if isinstance(line, ast.AugAssign)}
    starts = (line for line in body if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant))
    return next((line for line in starts if ast.unparse(line.targets[0]) in totals), None)


def _misread(source: bytes, file: str, attempt: Attempt) -> Iterator[Diagnosis]:
    """Lines that mean something other than they seem to, where they bear on the result that is wrong."""
    trial, text = attempt.smallest, source.decode(errors="replace")
    is_drawn = re.search(rf"(?m)^\s*{re.escape(attempt.check.what_ran())}\s*=.*random", text)
    shown = dict(trial.rows).get("yours", "") if attempt.check.reads_output else ""
    yours, wanted = grid(trial.yours), grid(trial.wanted)
    is_tenfold = (
        yours
        and wanted
        and any(a and b and 9 < max(a / b, b / a) < 11 for a, b in zip(yours[1][:9], wanted[1], strict=False))
    )
    for number, line in enumerate(text.splitlines(), 1):
        if is_drawn and re.match(r"\s*(np\.|numpy\.)?random\.seed\s*=[^=]", line):
            yield Diagnosis("`seed` is a function. `=` replaces it, where () would call it.", "slip", file, number)
        label = re.search(r"""print\(["'](.+?)["'].*round\(\w+\), *\d+\)""", line)
        if label and shown.startswith(label[1]):
            yield Diagnosis("The digits are outside round's brackets, so they are printed too.", "slip", file, number)
        if is_tenfold and (literal := re.match(r"[^#]*?\b10e(-\d+)", line)):
            yield Diagnosis(f"`10e{literal[1]}` is ten times `1e{literal[1]}`.", "slip", file, number)


def _unfilled_braces(attempt: Attempt, file: str) -> Iterator[Diagnosis]:
    shown = dict(attempt.smallest.rows).get("yours", "")
    for node in ast.walk(tree_of(attempt.program.files[file])) if "{" in shown else ():
        if isinstance(node, ast.Constant) and node.value == shown and re.search(r"\{[^\W\d].*\}", shown):
            text = "The braces are printed as they stand. An `f` before the opening quote fills them in."
            yield Diagnosis(text, "slip", file, node.lineno)
