"""A lesson as typed, immutable data. These types are also the source of the JSON Schema."""

from functools import reduce
from operator import or_
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct, field

from checks.base import Check, File, doc
from checks.kinds import KINDS
from checks.kinds.manual import ManualCheck
from checks.observation import Files
from grader.course.lesson_files import DataFiles

if TYPE_CHECKING:
    AnyCheck = Check
else:
    AnyCheck = reduce(or_, KINDS.values())


class Part(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    line: int = field(default=0, name="#line")


class Replacement(Part, frozen=True, kw_only=True):
    replace: Annotated[str, Meta(min_length=1), doc("Text in the solution. Every occurrence is replaced.")]
    with_: Annotated[str, doc("What takes its place.")] = field(name="with")
    file: File = ""


class SolutionEdit(Replacement, frozen=True, kw_only=True):
    and_: Annotated[tuple[Replacement, ...], doc("Further replacements.")] = field(default=(), name="and")

    def files(self) -> set[str]:
        return {change.file for change in (self, *self.and_)}

    def apply(self, files: Files) -> Files:
        edited = dict(files)
        for change in (self, *self.and_):
            edited[change.file] = edited[change.file].replace(change.replace.encode(), change.with_.encode())
        return edited


class Mistake(SolutionEdit, frozen=True, kw_only=True):
    say: Annotated[str, Meta(min_length=1), doc("What to tell a student whose code behaves like this.")]


class Choice(Part, frozen=True, kw_only=True):
    answer: Annotated[str, doc("The answer as the student sees or types it.")]
    why: Annotated[str, doc("Why it is right or wrong.")] = ""
    right: Annotated[bool, doc("Whether it is a right answer.")] = False


class Question(Part, frozen=True, kw_only=True):
    ask: Annotated[str, doc("The question, in Markdown.")]
    choices: Annotated[tuple[Choice, ...], Meta(min_length=1, max_length=9), doc("The answers, right and wrong.")]
    typed: Annotated[bool, doc("Hide the choices, and have the student type a prediction.")] = False


class Slider(Part, frozen=True, kw_only=True):
    name: Annotated[str, doc("The name under which the plot's code sees the number.")]
    values: Annotated[str, doc("An expression for the numbers that it can take, in order.")]
    start: Annotated[float | None, doc("The one that is shown first. Default: the first.")] = None


class Plot(Part, frozen=True, kw_only=True):
    title: Annotated[str, doc("Shown above the plot.")] = ""
    setup: Annotated[str, doc("Statements that run once, before the parts' code.")] = ""
    slider: Annotated[Slider | None, doc("A number that the arrow keys change.")] = None
    x: Annotated[str, doc("An expression for the positions, which the curves see as `x`. Default: 0, 1, 2...")] = ""
    x_label: Annotated[str, doc("The name of the axis that runs across.")] = ""
    y_label: Annotated[str, doc("The name of the axis that runs up.")] = ""
    curves: Annotated[dict[str, str], Meta(max_length=6), doc("Labels, each with code for its heights.")] = {}
    dots: Annotated[dict[str, str], Meta(max_length=6), doc("Labels, each with code for an (n, 2) array.")] = {}
    regions: Annotated[str, doc("Code that gives a class for each row of `points`. It is drawn behind the dots.")] = ""
    image: Annotated[str, doc("Code that gives a 2-D array, drawn darker where it is lower.")] = ""
    text: Annotated[str, doc("Code that gives a text to show.")] = ""
    file: File = ""


class Step(Part, frozen=True, kw_only=True):
    title: Annotated[str, doc("A few words on what the step does.")]
    text: Annotated[str, doc("Markdown, with math between dollar signs.")] = ""
    task: Annotated[str, doc("What to do, in a sentence or two. It stays on the screen.")] = ""
    hints: Annotated[tuple[str, ...], doc("From a nudge to nearly the answer.")] = ()
    question: Annotated[Question | None, doc("Teaches, and is not graded.")] = None
    plot: Annotated[Plot | None, doc("Drawn from the student's own code.")] = None
    checks: Annotated[tuple[AnyCheck, ...], doc("What must hold when the step is done.")] = ()

    @property
    def automatic_checks(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not isinstance(check, ManualCheck))


class Spec(Part, frozen=True, kw_only=True):
    """The contents of lesson.yaml."""

    title: Annotated[str, doc("The lesson's name in lists.")]
    timeout: Annotated[float, Meta(gt=0, le=600), doc("Seconds that a check may take.")] = 5
    requires: Annotated[tuple[str, ...], doc("Libraries that the lesson needs, as pip names them.")] = ()
    uses: Annotated[tuple[str, ...], doc("Files of earlier lessons, as lesson-01/work.py.")] = ()
    steps: Annotated[tuple[Step, ...], doc("The lesson, a screen at a time.")]
    mistakes: Annotated[tuple[Mistake, ...], doc("Edits that turn the solution into a known wrong answer.")] = ()
    also_right: Annotated[tuple[SolutionEdit, ...], doc("Edits of the solution that must still pass.")] = ()
    harmless: Annotated[tuple[str, ...], doc("Pieces of the solution in which `verify` accepts any small edit.")] = ()


class Lesson(Struct, frozen=True, kw_only=True):
    """A lesson with its files. A students' edition has a `recording` and no `solution`."""

    id: str
    folder: Path
    spec: Spec
    checks: tuple[Check, ...]
    step_of: tuple[int, ...]  # for each check, its step's number from 1
    starter: Files
    editable: tuple[str, ...]
    solution: Files
    private: Files
    recording: bytes | None
    notebooks: Files = {}  # the starters that are notebooks, as they are stored, by the name of their script
    data: DataFiles = {}  # the large files in starter/, which `starter` leaves out
    private_data: DataFiles = {}  # the same for `private`
    borrowed: dict[str, str] = {}  # each file that the student wrote in an earlier lesson, and that lesson's id
    models: Files = {}  # the model answers for those. A students' edition has none

    def manual_checks(self) -> list[tuple[int, ManualCheck]]:
        """Each with its step's number. They are not among `checks`."""
        steps = enumerate(self.spec.steps, 1)
        return [(number, check) for number, step in steps for check in step.checks if isinstance(check, ManualCheck)]

    def starter_names(self) -> set[str]:
        return {*self.starter, *self.data}

    def stored_name(self, file: str) -> str:
        """The name that the student has the file under."""
        return f"{file.removesuffix('.py')}.ipynb" if file in self.notebooks else file

    def handout(self) -> Files:
        """The starter as the student receives it."""
        return {self.stored_name(name): self.notebooks.get(name, content) for name, content in self.starter.items()}

    def program(self, own: Files) -> Files:
        """A student's files with the lesson's own copy of the given ones, and model answers for absent earlier ones."""
        given = {name: content for name, content in self.starter.items() if name not in self.editable}
        return self.models | own | given

    def place(self, line: int) -> str:
        return f"{self.folder / 'lesson.yaml'}:{line}"

    def file_of(self, step: int) -> str:
        """The file that a step is about."""
        files = (check.file for check in self.spec.steps[step - 1].checks)
        return next((file for file in files if file in self.editable), self.editable[0])
