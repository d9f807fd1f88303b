"""The students' edition of a lesson: all that teaching and grading need, and no solution."""

import ast
from pathlib import Path

import msgspec
from msgspec.structs import replace

from checks.base import Case, Check, RunningCheck
from checks.kinds.own_tests import OWN_CODE, OwnTestsCheck
from checks.kinds.suite import SuiteCheck
from checks.observation import Evaluate, Files
from checks.source import bound_names, mentions, tree_of
from grader.author.lesson_yaml import as_yaml
from grader.course import recording
from grader.course.model import Lesson
from grader.course.reader import read_lesson
from grader.course.recording import RecordedCheck, RecordedMistake, RecordedRun, Recording
from grader.course.submission import Submission
from grader.diagnose.known import cause_of_mistake, for_recording, try_mistake
from grader.errors import LessonError
from grader.grading import grade
from grader.judge.reference import Reference, fingerprint
from grader.judge.tasks import tasks_for
from grader.sandbox.sandbox import Sandbox
from grader.storage import copy_atomically, write_atomically

_READERS_KEYS = ("#line", "#kind", "#source", "#place", "#versions", "#secret")


def write_edition(source: Path, sandbox: Sandbox, into: Path) -> None:
    lesson, folder = read_lesson(source), into / source.name
    for name, content in _edition(lesson, sandbox).items():
        write_atomically(folder / name, content)
    for name, data in lesson.data.items():
        copy_atomically(data.path, folder / "starter" / name)
    if not grade(
        read_lesson(folder), Submission(lesson.solution | lesson.models), sandbox=sandbox, diagnose=False
    ).passed:
        raise LessonError(
            f"{lesson.place(1)}: The solution does not pass in the students' edition. Nothing was published."
        )


def is_published(check: Check) -> bool:
    """A recording holds a check's inputs and answers, so points that rest on private data are never in it."""
    return not check.hidden and not (isinstance(check, RunningCheck) and check.reads_private() and check.points)


def _runs_the_solution(check: Check) -> bool:
    """Then its inputs are the solution's files. The edition runs the student's tests on their own code instead."""
    return isinstance(check, OwnTestsCheck) and check.is_secret


def _edition(lesson: Lesson, sandbox: Sandbox) -> Files:
    published = [index for index, check in enumerate(lesson.checks) if is_published(check)]
    if not published:
        raise LessonError(
            f"{lesson.place(1)}: Every check is hidden or gives points for private data, so students would have "
            "nothing to check. Add a check for practice."
        )
    reference = Reference(lesson, sandbox)
    withheld = {index for index in published if _runs_the_solution(lesson.checks[index])}
    mistakes = (
        RecordedMistake(
            say,
            tuple(
                None if i in withheld else for_recording(try_mistake(reference, number, i, sandbox)) for i in published
            ),
            cause_of_mistake(reference, number, sandbox),
        )
        for number, say in enumerate(reference.says)
    )
    cases = dict(enumerate(reference.cases))
    cases |= {i: replace(cases[i], inputs=(OWN_CODE,), wanted=cases[i].wanted[:1]) for i in withheld}
    small_cases = (reference.small_case(index, sandbox) for index in published)
    recorded = Recording(
        format=recording.FORMAT,
        editable=lesson.editable,
        fingerprint=fingerprint(lesson.checks[index] for index in published),
        checks=tuple(_recorded(cases[index]) for index in published),
        tasks=tuple(tasks_for(reference, index) for index in published),
        mistakes=tuple(mistake for mistake in mistakes if any(mistake.checks)),
        small_checks=tuple(_recorded(case) if case else None for case in small_cases),
    )
    return {
        "lesson.yaml": _yaml(lesson),
        recording.FILE: msgspec.msgpack.encode(recorded),
        **{f"starter/{name}": content for name, content in lesson.handout().items()},
        **_companions([lesson.checks[index] for index in published]),
    }


def _recorded(case: Case) -> RecordedCheck:
    if case.probe is None:
        return RecordedCheck()
    return RecordedCheck(
        inputs=case.inputs,
        # An exception's message is text from the solution, so it is left out.
        wanted=tuple(RecordedRun(seen.value, seen.printed) for seen in case.wanted),
        seconds=round(case.seconds, 1) or 0.005,  # Rounded, so that publishing is repeatable.
        names=case.probe.names if isinstance(case.probe, Evaluate) else (),
        afresh=isinstance(case.probe, Evaluate) and case.probe.afresh,
        ends_with_second_call=case.probe.trials[-1].is_second_call,
        originals=case.originals,
        noise={place: scale.noise for place, scale in case.scales.items() if scale.noise},
        errors=case.errors,
    )


def _yaml(lesson: Lesson) -> bytes:
    """Written afresh from the typed lesson, so that none of the author's comments come along."""
    steps = (replace(step, checks=_published(step.checks)) for step in lesson.spec.steps)
    spec = msgspec.to_builtins(replace(lesson.spec, steps=tuple(steps), mistakes=(), also_right=(), harmless=()))
    return as_yaml(_authors_keys(spec)).encode()


def _published(checks: tuple[Check, ...]) -> tuple[Check, ...]:
    return tuple(replace(c, points=0) if _runs_the_solution(c) else c for c in checks if is_published(c))


def _authors_keys(node: object) -> object:
    if isinstance(node, dict):
        return {key: _authors_keys(item) for key, item in node.items() if key not in _READERS_KEYS}
    return list(map(_authors_keys, node)) if isinstance(node, list | tuple) else node


def _companions(checks: list[Check]) -> Files:
    """The author's judging code, cut down to what the visible checks use."""
    files = {}
    for name in {check.companion() for check in checks} - {""}:
        users = [check for check in checks if check.companion() == name]
        if isinstance(users[0], SuiteCheck):
            files[name] = users[0].source
            continue
        body = tree_of(getattr(users[0], "source", b"")).body
        needed, kept = {getattr(check, "function", "") for check in users}, set[ast.stmt]()
        while ready := {node for node in body if node not in kept and _defines(node) & (needed | {"*"})}:
            kept |= ready
            needed = needed.union(*map(mentions, ready))
        files[name] = (ast.unparse(ast.Module([node for node in body if node in kept], [])) + "\n").encode()
    return files


def _defines(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return bound_names(statement)
    if "__name__" in mentions(statement):
        return set()
    targets = getattr(statement, "targets", [statement])  # Anything else may change whatever it mentions.
    return {name for target in targets for name in mentions(target)}
