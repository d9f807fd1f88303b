"""Whether the checks are strong enough: wrong answers that are made automatically must fail."""

import ast
import json
from collections.abc import Iterator

from checks.base import Case, Check
from checks.kinds.own_tests import OwnTestsCheck
from checks.observation import Files, Observation
from checks.source import functions, parse
from grader.author.mutations import Mutant, mutants_of
from grader.course.model import Lesson
from grader.judge.attempt import Attempt, try_check
from grader.judge.program import Program
from grader.judge.reference import Reference
from grader.judge.tasks import tasks_for
from grader.sandbox.sandbox import Sandbox


def mutant_faults(references: list[Reference], sandbox: Sandbox) -> tuple[int, int, int, list[str]]:
    """How many mutants were tried, caught, and accepted by the author, and a fault for each line with survivors."""
    lesson = references[0].lesson
    listed = [_meaning(edit.apply(lesson.solution)) for edit in lesson.spec.also_right]
    # A growth check and a student's own tests take many runs, and say the same whatever is drawn.
    costly = [index for index, check in enumerate(lesson.checks) if not check.is_searched]
    drawn = [index for index in range(len(lesson.checks)) if index not in costly]
    tried = caught = excused = 0
    survivors: dict[tuple[str, int], list[tuple[Mutant, bool]]] = {}
    # Model tests are not the only right ones, so a weaker set that still catches each mistake is right too.
    model_tests = {check.file for check in lesson.checks if isinstance(check, OwnTestsCheck)}
    for file, source in lesson.solution.items():
        is_mutated = file.endswith(".py") and file not in model_tests
        for mutant in mutants_of(source, lesson.starter[file], lesson.spec.harmless) if is_mutated else ():
            files = lesson.solution | {file: mutant.source}
            tried += 1
            survived = [_passes(reference, files, sandbox, drawn) for reference in references]
            if any(survived) and not _passes(references[0], files, sandbox, costly):
                survived = []
            if not any(survived):
                caught += 1
            elif mutant.is_harmless or _meaning(files) in listed:
                excused += 1
            else:
                survivors.setdefault((file, mutant.line), []).append((mutant, all(survived)))
    return tried, caught, excused, [_fault(lesson, file, group) for (file, _), group in survivors.items()]


def _fault(lesson: Lesson, file: str, group: list[tuple[Mutant, bool]]) -> str:
    """`group` has the survivors of one line, each with whether it survives on every draw."""
    first = group[0][0]
    subject = "This edit" if len(group) == 1 else f"Each of these {len(group)} edits"
    advice = "Add a check that catches it. Or, if it is right too, paste this under `also_right`:"
    if not any(always for _, always in group):
        advice = "It is caught only on some draws. Strengthen `given`, add `examples`, or raise `trials`."
    named = file if len(lesson.solution) > 1 else ""
    edits = "\n".join(_as_yaml(mutant, lesson.solution[file], named) for mutant, _ in group)
    whole_line = f"To accept any edit of this line, add it to `harmless`: [{_quoted(first.before)}]"
    place = f"{lesson.folder / 'solution' / file}:{first.line}"
    return f"{place}: {subject} of the solution passes every check.\n{advice}\n{edits}\n{whole_line}"


def _passes(reference: Reference, files: Files, sandbox: Sandbox, indices: list[int]) -> bool:
    program = Program(reference, files, sandbox, shares_worker_with=reference.lesson)
    quickest_first = sorted(indices, key=lambda index: reference.cases[index].seconds > 0.02)
    return all(try_check(program, index).flawless for index in quickest_first)


def _meaning(files: Files) -> dict[str, object]:
    return {name: ast.dump(tree) if (tree := parse(source)) else source for name, source in files.items()}


def _as_yaml(edit: Mutant, source: bytes, file: str) -> str:
    """An edit replaces every occurrence, so it takes in the lines above until it is unique."""
    text, before, after = source.decode(errors="replace"), edit.before, edit.after
    start = text.find(before, sum(len(line) + 1 for line in text.split("\n")[: edit.line - 1]))
    while text.count(before) > 1 and start > 0:
        earlier = text.rfind("\n", 0, start - 1) + 1
        before, after, start = text[earlier:start] + before, text[earlier:start] + after, earlier
    lines = [f"  - replace: {_quoted(before)}", f"    with: {_quoted(after)}"]
    if file:
        lines.append(f"    file: {_quoted(file)}")
    return "\n".join(lines)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def hard_coding_faults(reference: Reference, sandbox: Sandbox) -> Iterator[str]:
    lesson = reference.lesson
    indices = range(len(lesson.checks))
    parrot = Program(reference, lesson.solution, sandbox)
    if any(check.shares_points for check in lesson.checks):
        return  # An existing suite is fixed examples by its nature. Its mutants show how strong it is.
    resistant = {i for i in indices if not Attempt(parrot, i, _parroted(lesson.checks[i], reference.cases[i])).passed}
    fix = "Add a check with `given` or `rerun_with` whose answer depends on the inputs."
    if any(
        getattr(check, "trials", 0) == 1 and case.inputs[0]
        for check, case in zip(lesson.checks, reference.cases, strict=True)
    ):
        fix = "Raise `trials`: a single draw is just one more example."
    if not resistant:
        by_value = (reference.cases[i] for i in indices if not lesson.checks[i].reads_output)
        if any(case.wanted and all(seen == Observation() for seen in case.wanted) for case in by_value):
            fix = "The solution gives None, and `value` ignores printing. Use `output`, or a `condition` on `printed`."
        yield f"{lesson.place(lesson.checks[0].line)}: An answer that hard-codes the visible examples passes. {fix}"
        return
    for task in dict.fromkeys(task for index in indices for task in tasks_for(reference, index)):
        function = functions(lesson.solution[task.file])[task.name]
        if not function.args.args:
            continue  # It has no inputs, so its one right answer is a constant.
        # The checks that still pass without the function do not test it.
        tree = ast.parse(lesson.solution[task.file])
        twin = next(n for n in ast.walk(tree) if isinstance(n, type(function)) and n.lineno == function.lineno)
        twin.body = ast.parse("raise NotImplementedError").body
        without = Program(reference, lesson.solution | {task.file: ast.unparse(tree).encode()}, sandbox, lesson)
        if all(try_check(without, index).passed for index in resistant):
            place = f"{lesson.folder / 'solution' / task.file}:{function.lineno}"
            yield f"{place}: `{task.name}` can be hard-coded: only visible examples test it. {fix}"


def _parroted(check: Check, case: Case) -> list[Observation]:
    """What a program would do that knows the answers to the visible examples, and repeats the first otherwise."""
    if check.hidden and case.probe:
        return [Observation()] * len(case.wanted)
    known = max(len(getattr(check, "examples", ())), 1)
    return [*case.wanted[:known], *case.wanted[:1] * (len(case.wanted) - known)]
