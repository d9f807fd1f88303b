"""`tests`: an existing pytest or unittest file passes, or the doctests of a solution file do. Each test is a trial."""

import ast
from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from msgspec import field

from checks.base import Case, CheckFault, Problem, RunningCheck, Trial, doc
from checks.observation import SUITE, CheckProbe, Evaluate, Inputs, Observation
from checks.source import Function, tree_of
from checks.text import visible
from checks.values import Group


class SuiteCheck(RunningCheck, frozen=True, kw_only=True, tag="tests"):
    exact: ClassVar[bool] = False
    shares_points: ClassVar[bool] = True

    tests: Annotated[str, doc("A pytest or unittest file of the lesson's, or a solution file with doctests.")]
    place: Literal["starter", "beside", "solution"] = field(default="starter", name="#place")
    source: bytes = field(default=b"", name="#source")  # of a file beside lesson.yaml, which students are not handed

    def companion(self) -> str:
        return self.tests if self.place == "beside" else ""

    def probe(self) -> CheckProbe:
        if self.place == "solution":
            return self._running(f"{SUITE}.run_doctest(test, examples)")
        # The import has pytest loaded off the clock, and once for a whole class.
        return self._running(f"import pytest\n{SUITE}.run(test)")

    def listing(self) -> CheckProbe:
        """Gives the names of the tests that the solution does not skip."""
        return self._running(f"import pytest\n{SUITE}.names()")

    def _running(self, code: str) -> CheckProbe:
        return Evaluate(file=self.file, trials=(), code=code, suite=self.tests, suite_source=self.source)

    def what_ran(self) -> str:
        return self.tests

    def problems(self) -> Iterator[Problem]:
        for key in "setup", "given", "examples", "rerun_with":
            if getattr(self, key):
                yield key, f"The tests bring their own inputs, so `{key}` has no use here."
        if self.hidden and self.place == "starter":
            yield "tests", f"Students receive starter/{self.tests}. To keep it hidden, move it beside lesson.yaml."
        yield from super().problems()

    def check_solution(self, case: Case) -> None:
        for inputs, wanted in zip(case.inputs, case.wanted, strict=True):
            if wanted.value is not True:
                told = "\n".join(text for _, text in self.judge_one(inputs, wanted, wanted).rows)
                raise CheckFault(f"The solution does not pass {visible(str(inputs['test']))}.\n{told}")

    def judge_one(self, inputs: Inputs, seen: Observation, wanted: Observation) -> Trial:
        """The worker gives True, or the assertion that does not hold and what was found."""
        if seen.failure or seen.value is True:
            return Trial(passed=not seen.failure, inputs=inputs, seen=seen, yours=seen.value, wanted=True)
        parts = seen.value.items if isinstance(seen.value, Group) else ()
        rows = tuple((label, visible(str(text), 600)) for label, text in zip(("asserts", "finds"), parts, strict=False))
        detail = f"The test `{visible(str(inputs['test']).rpartition('::')[2], 100)}` does not pass."
        return Trial(passed=False, inputs=inputs, seen=seen, yours=seen.value, wanted=True, rows=rows, detail=detail)


def doctests_in(source: bytes) -> tuple[Inputs, ...]:
    """Each docstring with examples. They are the solution's, so a student who edits their own gains nothing."""
    owners = (node for node in ast.walk(tree_of(source)) if isinstance(node, ast.Module | ast.ClassDef | Function))
    texts = ((getattr(node, "name", "the module"), ast.get_docstring(node) or "") for node in owners)
    return tuple({"test": name, "examples": text[text.index(">>>") :]} for name, text in texts if ">>>" in text)
