"""Reading a lesson's folder, and checking that its parts fit together."""

import keyword
import os
import re
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from checks.base import Check, RunningCheck, is_outside
from checks.kinds.manual import ADJUSTMENT_COLUMNS, ManualCheck
from checks.kinds.output import OutputCheck
from checks.kinds.own_tests import OwnTestsCheck
from checks.kinds.suite import SuiteCheck
from checks.kinds.value import ValueCheck
from checks.observation import Files
from checks.source import code_problem
from grader.course import document, recording
from grader.course.lesson_files import read_files, read_with_data
from grader.course.model import Lesson, Mistake, Plot, Replacement, SolutionEdit, Spec, Step
from grader.course.modules import imports_for
from grader.course.spec import suggestion, to_spec
from grader.course.uses import read_uses
from grader.course.versions import versions_for
from grader.errors import LessonError

_HasFile = TypeVar("_HasFile", Check, Plot, Replacement, SolutionEdit)
_EXACT_NUMBERS = re.compile(rb"\b(Decimal|Fraction)\(|\bfrom (decimal|fractions) import")
_EXACT_DIGITS = 12


def read_lesson(folder: Path) -> Lesson:
    path = folder / "lesson.yaml"
    root = document.read(path)
    spec = to_spec(root, path)
    solution = read_files(folder / "solution")
    recorded = None if solution else recording.read(folder)
    solution = {_script_name(name): _as_script(folder / "solution", name, text) for name, text in solution.items()}
    editable = recording.editable(recorded, folder) if recorded else tuple(solution)
    starter, data = read_with_data(folder / "starter", editable)
    private, private_data = read_with_data(folder / "private", prefix="private/")
    notebooks = {}
    for name in [name for name in starter if _script_name(name) in editable and _script_name(name) not in starter]:
        notebooks[_script_name(name)] = stored = starter.pop(name)
        starter[_script_name(name)] = _as_script(folder / "starter", name, stored)
    if not starter or not editable:
        missing = "starter/" if not starter else "solution/"
        raise LessonError(f"{path}:1: {missing} is missing or empty. Put the file that the student edits in it.")
    for name in editable:
        if name not in starter:
            raise LessonError(f"{path}:1: starter/{name} is missing. Each file in solution/ needs its starter.")
    entries = {entry: root["uses"].lines[position] for position, entry in enumerate(spec.uses)}
    used = read_uses(folder, entries, {*starter, *data}, is_edition=recorded is not None)
    starter |= used.given
    spec = _Linker(path, root, starter, solution, editable).link(spec)
    checks = tuple(check for step in spec.steps for check in step.automatic_checks)
    return Lesson(
        id=folder.name,
        folder=folder,
        spec=spec,
        checks=recording.current_checks(recorded, folder, checks) if recorded else checks,
        step_of=tuple(number for number, step in enumerate(spec.steps, 1) for _ in step.automatic_checks),
        starter=starter,
        editable=editable,
        solution=solution,
        private=private,
        data=data | used.data,
        borrowed=used.borrowed,
        models=used.models,
        private_data=private_data,
        recording=recorded,
        notebooks=notebooks,
    )


def _script_name(name: str) -> str:
    """The engine knows a notebook as the script that its cells make."""
    return f"{name.removesuffix('.ipynb')}.py" if name.endswith(".ipynb") else name


def _as_script(folder: Path, name: str, content: bytes) -> bytes:
    if not name.endswith(".ipynb"):
        return content
    from grader.course import notebook

    try:
        return notebook.from_cells(notebook.code_cells(content))
    except ValueError as error:
        raise LessonError(f"{folder / name}:1: This is not a readable notebook: {error}.") from error


def _is_requirement(text: str) -> bool:
    from packaging.requirements import InvalidRequirement, Requirement  # Only a lesson that lists some loads this.

    try:
        wanted = Requirement(text)
    except InvalidRequirement:
        return False
    return not wanted.url and not wanted.marker and text.isprintable()


class _Linker:
    """Fills in the files that the YAML leaves implicit, and refuses what refers to nothing."""

    def __init__(self, path: Path, root: Any, starter: Files, solution: Files, editable: tuple[str, ...]) -> None:
        self.path, self.root, self.starter, self.solution, self.editable = path, root, starter, solution, editable
        self.mistakes: tuple[Mistake, ...] = ()
        self.also_right: tuple[SolutionEdit, ...] = ()

    def fault(self, line: int, message: str) -> LessonError:
        return LessonError(f"{self.path}:{line}: {message}")

    def link(self, spec: Spec) -> Spec:
        if not any(step.automatic_checks for step in spec.steps):
            raise self.fault(
                self.root.lines["steps"], "The lesson has no automatic check. Add one to a step's `checks`."
            )
        checks = [check for step in spec.steps for check in step.checks]
        self.require_in_solution(spec.harmless)
        self.require_library_names(spec.requires)
        self.require_distinct_columns(checks)
        has_own_tests = any(isinstance(check, OwnTestsCheck) for check in checks)
        open_to_edits = self.starter | self.solution if has_own_tests else self.solution
        self.mistakes = tuple(self.edit(edit, open_to_edits) for edit in spec.mistakes)
        self.also_right = tuple(self.edit(edit, open_to_edits) for edit in spec.also_right)
        return replace(
            spec,
            steps=tuple(map(self.step, spec.steps, self.root["steps"])),
            # An edit of a given file is no answer of a student's. It only serves to try their tests.
            mistakes=tuple(edit for edit in self.mistakes if edit.files() <= self.solution.keys()),
            also_right=tuple(edit for edit in self.also_right if edit.files() <= self.solution.keys()),
        )

    def require_in_solution(self, harmless: tuple[str, ...]) -> None:
        for position, text in enumerate(harmless):
            if not text or not any(text.encode() in source for source in self.solution.values()):
                line = self.root["harmless"].lines[position]
                raise self.fault(line, f"{text!r} is not in the solution. Copy it exactly from there.")

    def require_library_names(self, requires: tuple[str, ...]) -> None:
        for position, name in enumerate(requires):
            if not _is_requirement(name):
                line = self.root["requires"].lines[position]
                raise self.fault(line, f"{name!r} is not a library's name. Write it as for pip: pandas, or pandas>=2.")

    def require_distinct_columns(self, checks: list[Check]) -> None:
        taken = set(ADJUSTMENT_COLUMNS)
        for check in (check for check in checks if isinstance(check, ManualCheck)):
            if check.name.casefold() in taken:
                raise self.fault(check.line, f"adjustments.csv has a column `{check.name}`. Give this another `title`.")
            taken.add(check.name.casefold())

    def step(self, step: Step, node: Any) -> Step:
        if question := step.question:
            if not any(choice.right for choice in question.choices):
                raise self.fault(question.line, "No choice is right. Mark one with `right: true`.")
            for choice in question.choices:
                if not choice.right and not choice.why:
                    raise self.fault(choice.line, "A wrong choice needs `why`, which tells the student what is wrong.")
        checks = tuple(map(self.check, step.checks, node.get("checks", ())))
        return replace(step, checks=checks, plot=self.plot(step.plot, node["plot"]) if step.plot else None)

    def plot(self, plot: Plot, node: Any) -> Plot:
        if not any((plot.curves, plot.dots, plot.image, plot.text)):
            raise self.fault(plot.line, "This plot shows nothing. Add `curves`, `dots`, `image` or `text`.")
        if plot.regions and not plot.dots:
            raise self.fault(node.lines["regions"], "`regions` covers the range of the `dots`. Add some.")
        codes = [(key, getattr(plot, key), node) for key in ("x", "regions", "image", "text") if getattr(plot, key)]
        codes += [(label, code, node[key]) for key in ("curves", "dots") for label, code in getattr(plot, key).items()]
        codes += [("setup", f"{plot.setup.strip()}\n0", node)] if plot.setup else []
        if slider := plot.slider:
            if not slider.name.isidentifier() or keyword.iskeyword(slider.name) or slider.name in ("x", "np", "points"):
                raise self.fault(slider.line, "A slider's `name` is a Python name other than x, np and points.")
            codes.append(("values", slider.values, node["slider"]))
        for key, code, holder in codes:
            is_expression = (key, holder) == ("x", node) or holder is node.get("slider")
            if problem := code_problem(code, statements=not is_expression):
                raise self.fault(holder.lines[key], f"`{key}` {problem}.")
        return self.with_file(plot)

    def check(self, check: Check, node: Any) -> Check:
        check = self.with_file(self.with_implied_file(check, node), node.lines.get("file"))
        check = self.with_companion(check)
        if isinstance(check, ValueCheck) and "digits" not in node and self.is_exact(check):
            check = replace(check, digits=_EXACT_DIGITS)
        for keys, message in check.problems():
            key, _, inner = keys.partition(".")
            if "never closed" in message and "{" in (getattr(node[key], "as_typed", None) or ""):
                message += " Within `{}`, YAML ends it at a comma, so put it in quotes."
            raise self.fault(getattr(node[key], "lines", {}).get(inner, node.lines[key]), message)
        if isinstance(check, RunningCheck) and (imports := imports_for(check, self.solution)):
            return replace(check, setup=f"{imports}{check.setup}")
        return check

    def is_exact(self, check: ValueCheck) -> bool:
        """Whether it works with decimals or fractions. An edition has the `digits` that this came to."""
        code = " ".join([check.setup, check.value, *check.given.values()]).encode()
        return bool(self.solution and _EXACT_NUMBERS.search(self.solution.get(check.file, b"") + code))

    def with_implied_file(self, check: Check, node: Any) -> Check:
        """These kinds need no `file`, even in a lesson with several."""
        match check:
            case ManualCheck():
                return replace(check, file=check.file or self.editable[0])
            case OutputCheck():
                return self.output(check, node.lines["output"])
            case SuiteCheck():
                return self.suite(check, node.lines["tests"])
            case OwnTestsCheck():
                return self.own_tests(check, node.lines["own_tests"])
        return check

    def with_companion(self, check: Check) -> Check:
        if not (name := check.companion()):
            return check
        try:
            return replace(check, source=(self.path.parent / name).read_bytes())
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", "No file can have this name")
            raise self.fault(check.line, f"Cannot read {name} in the lesson's folder: {reason}.") from error

    def output(self, check: OutputCheck, line: int) -> OutputCheck:
        script = _script_name(check.output)
        self.require_file(script, line)
        return replace(check, output=script, file=check.file or script)

    def suite(self, check: SuiteCheck, line: int) -> SuiteCheck:
        tests = _script_name(check.tests)
        if tests in self.editable:
            return replace(check, tests=tests, place="solution", file=check.file or tests)
        is_beside = tests not in self.starter and not is_outside(tests) and os.path.isfile(self.path.parent / tests)
        if not is_beside:
            self.require_file(tests, line)
        return replace(check, place="beside" if is_beside else "starter", file=check.file or self.editable[0])

    def own_tests(self, check: OwnTestsCheck, line: int) -> OwnTestsCheck:
        if check.own_tests not in self.editable:
            raise self.fault(line, f"solution/{check.own_tests} is missing. Put model tests there.")
        if not self.solution:  # An edition has the versions in its recording.
            return replace(check, file=check.own_tests)
        versions = versions_for(check.own_tests, self.starter | self.solution, self.also_right, self.mistakes)
        tested, _ = versions[0]
        is_secret = not self.solution.keys().isdisjoint(tested)
        return replace(check, file=check.own_tests, versions=versions, is_secret=is_secret)

    def edit(self, edit: Any, files: Files) -> Any:
        edit = self.with_file(edit)
        further = tuple(self.with_file(replace(change, file=change.file or edit.file)) for change in edit.and_)
        for change in (edit, *further):
            if change.file not in files:
                raise self.fault(change.line, f"An edit changes the solution, and solution/{change.file} is missing.")
            if change.replace.encode() not in files[change.file]:
                place = f"{'solution' if change.file in self.solution else 'starter'}/{change.file}"
                raise self.fault(change.line, f"{change.replace!r} is not in {place}. Copy it exactly from there.")
        return replace(edit, and_=further)

    def with_file(self, part: _HasFile, line: int | None = None) -> _HasFile:
        if not part.file and len(self.editable) > 1:
            raise self.fault(part.line, f"Add `file:` with one of {', '.join(self.editable)}.")
        file = _script_name(part.file) or self.editable[0]
        self.require_file(file, line or part.line)
        return replace(part, file=file)

    def require_file(self, name: str, line: int) -> None:
        if name not in self.starter:
            raise self.fault(line, f"starter/{name} is missing. {suggestion(name, self.starter)}")
