"""`own_tests`: the student's tests pass on right code, and fail on each known mistake. Each version is a trial."""

import builtins
from collections.abc import Iterator
from typing import Annotated, ClassVar

from msgspec import field
from msgspec.structs import replace

from checks.base import Case, CheckFault, Problem, RunningCheck, Trial, doc
from checks.observation import SUITE, CheckProbe, Evaluate, Failure, Files, Inputs, Observation
from checks.text import visible
from checks.values import Group

_FAILS = "One of your tests fails on code that is right, so it expects the wrong thing."
_RAISES = "One of your tests raises an exception on code that is right."
_FAILS_ON_OWN_CODE = "One of your tests fails on your own code, so one of the two is wrong."
# In place of the versions, where a students' edition may hold none: no file replaces the student's own.
OWN_CODE: Inputs = {"files": Group("dict", ()), "mistake": ""}

CodeUnderTest = tuple[dict[str, str], str]  # the files under test, and their mistake in words, which right code lacks


class OwnTestsCheck(RunningCheck, frozen=True, kw_only=True, tag="own_tests"):
    exact: ClassVar[bool] = False
    is_searched: ClassVar[bool] = False
    shares_points: ClassVar[bool] = True

    own_tests: Annotated[str, doc("The student's test file. It must pass on the solution, and fail on each mistake.")]
    versions: tuple[CodeUnderTest, ...] = field(default=(), name="#versions")
    # The code under test is the student's to write too, so nothing that its version here says may be shown.
    is_secret: bool = field(default=False, name="#secret")

    def probe(self) -> CheckProbe:
        return Evaluate(file=self.file, trials=(), code=f"import pytest\n{SUITE}.run_all()", suite=self.file)

    def what_ran(self) -> str:
        return f"pytest {self.own_tests}"

    def draws(self, name: str) -> bool:
        return name == "files"

    def inputs(self) -> tuple[Inputs, ...]:
        if not any(mistake for _, mistake in self.versions):
            raise CheckFault(f"The tests have nothing to catch. Add `mistakes` to a file that {self.file} imports.")
        return tuple(
            {"files": Group("dict", sum(files.items(), ())), "mistake": mistake} for files, mistake in self.versions
        )

    def problems(self) -> Iterator[Problem]:
        for key in filter(lambda key: getattr(self, key), ("setup", "given", "examples", "rerun_with")):
            yield key, f"The student's tests bring their own inputs, so `{key}` has no use here."
        yield from super().problems()

    def tolerates(self, failure: Failure) -> bool:
        return not failure.is_obstacle

    def check_solution(self, case: Case) -> None:
        for trial in self.judge(case, list(case.wanted), {}):
            if not trial.passed:
                fault = "misses a mistake" if trial.inputs["mistake"] else "does not pass on right code"
                told = "\n".join(text for _, text in trial.rows)
                raise CheckFault(f"solution/{self.file} {fault}.\n{trial.inputs['mistake'] or told}")

    def share(self, case: Case, trials: list[Trial]) -> float:
        caught = sum(trial.passed for trial in trials if trial.inputs["mistake"])
        return caught / max(sum(bool(inputs["mistake"]) for inputs in case.inputs), 1)

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        """Tests that fail on right code fail on every mistake too, so then those are not judged."""
        trials = []
        for inputs, one in zip(case.inputs, seen, strict=False):
            named: Inputs = {"mistake": inputs["mistake"]}
            if inputs["mistake"]:
                trials.append(self._on_a_mistake(named, one))
                continue
            trial = self._on_right_code(named, one, files.get(self.file, b""))
            trials.append(_about_own_code(trial) if inputs == OWN_CODE else trial)
            if not trials[-1].passed:
                break
        return [trial if trial.passed else replace(trial, detail="Your tests are not right yet.") for trial in trials]

    def _on_a_mistake(self, inputs: Inputs, seen: Observation) -> Trial:
        if seen.failure and seen.failure.is_obstacle:
            return Trial(passed=False, inputs=inputs, seen=Observation(failure=self._shown(seen.failure)))
        is_caught, rows = not all_pass(seen), (("wanted", "a test that fails on that code"),)
        reason = f"Your tests all pass on code with this mistake: {str(inputs['mistake']).strip()}"
        return Trial(passed=is_caught, inputs=inputs, yours=is_caught, reason=reason, rows=rows)

    def _on_right_code(self, inputs: Inputs, seen: Observation, source: bytes) -> Trial:
        if seen.failure:
            shown = Observation(failure=self._shown(seen.failure))
            return Trial(passed=False, inputs=inputs, seen=shown, reason=self._why_it_stops(seen.failure))
        if all_pass(seen):
            return Trial(passed=True, inputs=inputs, yours=True)
        if not isinstance(seen.value, Group) or len(seen.value.items) != 2:
            reason = f"No tests run in {self.file}. pytest looks for functions whose names start with `test`."
            return Trial(passed=False, inputs=inputs, reason=reason, rows=(("wanted", "at least one test"),))
        statement, found = map(str, seen.value.items)
        line = _line_of(statement, source)
        rows = [("wanted", "tests that right code passes")]
        rows += [] if self.is_secret or not found else [("finds", visible(found))]
        return Trial(passed=False, inputs=inputs, yours="fails", reason=_FAILS, line=line, rows=tuple(rows))

    def _why_it_stops(self, failure: Failure) -> str:
        if failure.kind == "FixtureLookupError":
            return "One of your tests has a parameter, which pytest takes for the name of a fixture. There is none."
        if self.is_secret and failure.kind in ("ImportError", "AttributeError"):
            return "Your tests run on the lesson's own code, which has only what the task names. Test nothing else."
        return "" if failure.loading or failure.limit else _RAISES

    def _shown(self, failure: Failure) -> Failure:
        """Tests can read the code that they test, and put it in any text."""
        if not self.is_secret:
            return failure
        bases = tuple(name for name in failure.bases if hasattr(builtins, name))
        return Failure(
            kind=bases[0] if bases else "Stopped",
            frames=tuple(frame for frame in failure.frames if frame.file == self.file),
            limit=failure.limit,
            loading=failure.loading,
            bases=bases,
            missing_library=failure.missing_library[:20],
            refused="do what is not allowed" if failure.refused else "",
        )


def _about_own_code(trial: Trial) -> Trial:
    """That code may not be right."""
    if trial.reason not in (_FAILS, _RAISES):
        return trial
    rows = tuple((label, "tests that pass" if label == "wanted" else text) for label, text in trial.rows)
    return replace(trial, reason=_FAILS_ON_OWN_CODE, rows=rows)


def all_pass(seen: Observation) -> bool:
    """The worker gives True, the first assertion that does not hold, or None when there is no test."""
    return seen.failure is None and seen.value is True


def _line_of(statement: str, source: bytes) -> int | None:
    """Of the longest line that the statement starts with."""
    lines = enumerate(map(str.strip, source.decode(errors="replace").split("\n")), 1)
    starts = [(len(line), -number) for number, line in lines if line and statement.startswith(line)]
    return -max(starts)[1] if starts else None
