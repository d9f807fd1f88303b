"""What every kind of check has in common."""

import keyword
import re
from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from checks.closeness import Closeness, Quantities, Scale, quantities
from checks.compare import Difference, difference
from checks.observation import CheckProbe, Evaluate, Failure, Files, Inputs, Observation
from checks.source import code_problem, words
from checks.values import Value

Expressions = dict[str, str]
Rows = tuple[tuple[str, str], ...]  # a label and a text, for each line of a report
Problem = tuple[str, str]  # a key of the check, and what is wrong with it


def doc(text: str) -> Meta:
    """Describe a key. Editors show this through the JSON Schema."""
    return Meta(description=text)


File = Annotated[str, doc("The student's file. Needed when solution/ holds several.")]


def is_outside(path: str) -> bool:
    return any(part in ("", ".", "..") for part in path.split("/")) or any(sign in path for sign in "\\:\0")


class CheckFault(Exception):
    """The check itself is broken, whatever the student wrote."""


class Case(Struct, frozen=True, omit_defaults=True):
    """A check with its inputs drawn, and what the solution did with them."""

    probe: CheckProbe | None = None
    inputs: tuple[Inputs, ...] = ({},)
    wanted: tuple[Observation, ...] = ()
    seconds: float = 0.0
    originals: Inputs = {}  # what the swapped variables hold in the solution as written. No worker is told
    scales: dict[str, Scale] = {}
    bits: int = 64  # of the narrowest float among the inputs and the wanted values
    errors: tuple[float, ...] = ()  # for each trial, how far off a wanted value that is an estimate may be
    other_answers: frozenset[str] = frozenset()  # patterns of the lines that other checks want of the same script

    @property
    def first_calls(self) -> int:
        return len(self.inputs) - bool(self.probe and self.probe.trials[-1].is_second_call)


class Trial(Struct, frozen=True, kw_only=True):
    """One set of inputs, and what came of it. `yours` and `wanted` hold only what matters to the check."""

    passed: bool
    inputs: Inputs = {}
    seen: Observation = Observation()
    yours: Value = None
    wanted: Value = None
    closeness: Closeness = Closeness()
    reason: str = ""  # the mistake in words, when the kind of check can tell
    detail: str = ""  # where the results differ, when the kind of check can say it better
    rows: Rows = ()  # shown in place of yours and wanted
    line: int | None = None
    instead: str = ""  # when there is no answer, a digest of what came in its place
    is_blank: bool = False  # nothing that was printed looks like a try at the wanted line
    has_extra_line: bool = False  # all that is wanted is printed, and more

    @property
    def difference(self) -> Difference | None:
        return difference(self.yours, self.wanted, self.closeness)


class Check(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="#kind"):
    """A subclass's tag is the YAML key that selects it. Fields named with `#` are filled in by the reader."""

    # Whether `wanted` is the one right answer, so that the distance from it means something.
    exact: ClassVar[bool] = True
    # Whether the check needs what the solution printed.
    reads_output: ClassVar[bool] = False
    # Whether each trial that passes earns its share of the points.
    shares_points: ClassVar[bool] = False
    # Whether the diagnosis can run the trials again, one by one and with edits.
    is_searched: ClassVar[bool] = True

    title: Annotated[str, doc("What the check is called in reports.")] = ""
    file: File = ""
    points: Annotated[float, Meta(ge=0, le=1e6), doc("What a pass is worth.")] = 1
    hidden: Annotated[bool, doc("Leave the check out of the students' edition.")] = False
    line: int = field(default=0, name="#line")

    def what_ran(self) -> str:
        raise NotImplementedError

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        raise NotImplementedError

    def share(self, case: Case, trials: list[Trial]) -> float:
        """The part of the points that a failing program earns."""
        return sum(trial.passed for trial in trials) / len(case.inputs) if self.shares_points else 0

    def companion(self) -> str:
        """A file in the lesson's folder that the reader is to load into the check's `source`."""
        return ""

    def problems(self) -> Iterator[Problem]:
        """Faults that the types of the fields do not rule out."""
        yield from ()

    def check_solution(self, case: Case) -> None:
        """Raise CheckFault when what the solution did cannot serve as the reference."""


class RunningCheck(Check, frozen=True, kw_only=True):
    """A check that runs the student's code, once per set of inputs."""

    setup: Annotated[str, doc("Statements that run before the check's code, and that reports leave out.")] = ""
    given: Annotated[Expressions, doc("Inputs: expressions with np and rng, drawn in order for each trial.")] = {}
    examples: Annotated[tuple[Expressions, ...], doc("Fixed inputs, tried before the drawn ones.")] = ()
    rerun_with: Annotated[Expressions, doc("Run again with other values for the script's own variables.")] = {}
    trials: Annotated[int, Meta(ge=1, le=1000), doc("How many sets of inputs to draw.")] = 20
    stdin: Annotated[str | None, doc("What input() reads. A given named stdin replaces it.")] = None
    files: Annotated[dict[str, str], doc("Names and texts of files to put in place first. They can be drawn too.")] = {}

    def fixed_surroundings(self) -> dict[str, object]:
        """What the program can read as it loads. A given of the same name draws it."""
        return {"stdin": self.stdin, "files": self.files or None}

    def draws(self, name: str) -> bool:
        """Whether this given is one of the surroundings, and not an input that the check's code uses."""
        if name not in self.given or name not in self.fixed_surroundings():
            return False
        others = [getattr(self.probe(), "code", ""), *(code for other, code in self.given.items() if other != name)]
        return name == "stdin" or not any(name in words(code) for code in others)

    def probe(self) -> CheckProbe:
        """How to run the student's code. The trials are filled in later."""
        raise NotImplementedError

    def after_setup(self, code: str) -> str:
        return f"{self.setup.strip()}\n{code.strip()}".strip()

    def reads_private(self) -> bool:
        plans = (self.given, self.rerun_with, *self.examples)
        return any(re.search(r"""["']private["'/]""", code) for plan in plans for code in plan.values())

    def solution_probe(self) -> CheckProbe:
        """How to get the wanted value from the solution."""
        return self.probe()

    def read_solution(self, seen: Observation) -> tuple[Observation, float]:
        """What is wanted, from what the solution did, and its error if it is an estimate."""
        return seen, 0.0

    def quantities(self, seen: Observation) -> Quantities:
        """The numbers that this check compares."""
        return quantities(seen.value)

    def tolerates(self, failure: Failure) -> bool:
        """Whether a right answer may end like this."""
        return False

    def judge_one(self, inputs: Inputs, seen: Observation, wanted: Observation) -> Trial:
        raise NotImplementedError

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        return [self.judge_one(*trial) for trial in zip(case.inputs, seen, case.wanted, strict=False)]

    def judge_alone(self, case: Case, number: int, seen: Observation) -> Trial:
        """One of the case's trials, without the others."""
        only = slice(number, number + 1)
        alone = replace(case, inputs=case.inputs[only], wanted=case.wanted[only], errors=case.errors[only])
        return self.judge(alone, [seen], {})[0]

    def problems(self) -> Iterator[Problem]:
        if problem := code_problem(self.after_setup("0"), statements=True):
            yield "setup", f"`setup` {problem}."
        for name in filter(is_outside, self.files):
            yield f"files.{name}", f"`{name}` is outside the program's folder. Give a name such as data/in.txt."
        groups = [("given", self.given), ("rerun_with", self.rerun_with), *(("examples", e) for e in self.examples)]
        for key, expressions in groups:
            for name, code in expressions.items():
                if not name.isidentifier() or keyword.iskeyword(name) or name in ("np", "rng"):
                    yield f"{key}.{name}", f"`{name}` cannot name an input. Use a Python name other than np and rng."
                elif problem := code_problem(code, statements=False):
                    yield f"{key}.{name}", f"`{name}` {problem}."


class ValueBased(RunningCheck, frozen=True, kw_only=True):
    """A check of what some code gives, evaluated in the student's file."""

    value: Annotated[str, doc("Python evaluated in the student's file. It may be statements ending in an expression.")]

    def probe(self) -> CheckProbe:
        return Evaluate(file=self.file, trials=(), code=self.after_setup(self.value))

    def what_ran(self) -> str:
        return self.value.strip()

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if problem := code_problem(self.value, statements=True):
            yield "value", f"`value` {problem}."
