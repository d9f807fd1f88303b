"""`output`: a script prints the lines that matter, in order, and no other line of their form."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, ClassVar
from zlib import crc32

from msgspec.structs import asdict, replace

from checks import printed
from checks.base import Case, Check, CheckFault, Problem, Rows, RunningCheck, Trial, doc, is_outside
from checks.closeness import Closeness, Quantities
from checks.kinds.ending import status_of, wrong_ending
from checks.kinds.numeric import Tolerance
from checks.kinds.wanted_lines import WantedLines, wanted_lines
from checks.observation import TYPED, CheckProbe, Failure, Files, Inputs, Observation, RunScript
from checks.printed import Line
from checks.show import where_texts_differ
from checks.text import counted, visible
from checks.values import Group, Value

_OF_BAD_INPUT = {"OSError", "LookupError", "ValueError", "ArithmeticError"}
_UNHANDLED = "The script should expect inputs like these, and end itself with exit status {}."


class OutputCheck(RunningCheck, frozen=True, kw_only=True, tag="output"):
    reads_output: ClassVar[bool] = True

    output: Annotated[str, doc("The script to run.")]
    expect: Annotated[str | None, doc("The printed lines that matter. Left out, all of the solution's do.")] = None
    tolerance: Tolerance = 0.0
    verbatim: Annotated[bool, doc("Require the solution's whole output, letter for letter.")] = False
    args: Annotated[tuple[str, ...] | None, doc("The command line after the script. It can be drawn too.")] = None
    writes: Annotated[tuple[str, ...], doc("Files that are compared with those that the solution writes.")] = ()
    exit: Annotated[int | None, doc("The exit status that the solution must have, in the first trial.")] = None

    def fixed_surroundings(self) -> dict[str, object]:
        return super().fixed_surroundings() | {"args": None if self.args is None else list(self.args)}

    def probe(self) -> CheckProbe:
        return RunScript(file=self.output, trials=(), writes=self.writes)

    def what_ran(self) -> str:
        return f"python {self.output}"

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.setup:
            yield "setup", "A script runs by itself, with no `setup`."
        if self.given and not any(map(self.draws, self.given)):
            yield "given", "A script cannot see `given`. Use `rerun_with`, or a given named stdin, args or files."
        for name in filter(is_outside, self.writes):
            yield "writes", f"`{name}` is outside the script's folder. Give a name such as out.txt."

    def tolerates(self, failure: Failure) -> bool:
        return failure.kind == "SystemExit" and not failure.ends_probe

    def read_solution(self, seen: Observation) -> tuple[Observation, float]:
        return replace(seen, printed=seen.other_screens[-1]) if self.expect and seen.other_screens else seen, 0.0

    def quantities(self, seen: Observation) -> Quantities:
        return printed.quantities(printed.read(seen.printed))

    def check_solution(self, case: Case) -> None:
        wanted_lines(self.expect, tuple(run.printed for run in case.wanted))
        if self.exit not in (None, status := status_of(case.wanted[0])):
            raise CheckFault(
                f"The solution's exit status is {status}, but `exit` says {self.exit}. Correct one of them."
            )
        for name in self.writes:
            if not any(isinstance(run.value, Group) and run.value.pairs().get(name) is not None for run in case.wanted):
                raise CheckFault(f"`writes` names `{name}`, but the solution never writes it.")

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        return [self.judge_alone(case, run, own) for run, own in enumerate(seen[: len(case.inputs)])]

    def judge_alone(self, case: Case, number: int, seen: Observation) -> Trial:
        inputs, right = case.inputs[number], case.wanted[number]
        if seen.failure and (not self.tolerates(seen.failure) or (status_of(seen) and not status_of(right))):
            is_unhandled = status_of(right) and _OF_BAD_INPUT.intersection(seen.failure.bases)
            reason = _UNHANDLED.format(status_of(right)) if is_unhandled else ""
            return Trial(passed=False, inputs=inputs, seen=seen, reason=reason)
        seen = replace(seen, failure=None)  # The script has ended itself, as it may.
        trial = self._judge_printing(case, number, seen)
        asked, to_ask = seen.printed.count(TYPED), right.printed.count(TYPED)
        if not trial.passed and not trial.reason and 0 < asked < to_ask:
            trial = replace(trial, reason=f"The script reads {counted(asked, 'answer')}, and should have asked again.")
        wrong = wrong_ending(seen, right) if trial.passed or status_of(seen) != status_of(right) else None
        return Trial(passed=False, inputs=inputs, seen=seen, **asdict(wrong)) if wrong else trial

    def _judge_printing(self, case: Case, number: int, seen: Observation) -> Trial:
        inputs = case.inputs[number]
        wanted = wanted_lines(self.expect, tuple(run.printed for run in case.wanted))
        is_judged_by_its_ending = status_of(case.wanted[number]) or (self.writes and not any(wanted.runs))
        if is_judged_by_its_ending and not wanted.runs[number] and not self.verbatim:
            return Trial(passed=True, inputs=inputs, seen=seen)

        def judge_text(text: str) -> Trial:
            if self.verbatim:
                return _judge_verbatim(inputs, seen, text, case.wanted[number].printed)
            screen = _Screen(inputs, seen, text, wanted, number, Closeness(self.tolerance, case.scales))
            return screen.judge(case.other_answers)

        trial = judge_text(seen.printed)
        # Where the lesson's own script prints the answer, what the student's code prints beside it is debugging.
        by_script = (seen.printed_by_script,) if seen.printed_by_script and wanted.runs[number] else ()
        others = () if trial.passed else map(judge_text, (*by_script, *seen.other_screens))
        return next((other for other in others if other.passed), trial)


def with_other_answers(checks: tuple[Check, ...], cases: tuple[Case, ...]) -> tuple[Case, ...]:
    """A script that prints both `even` and `odd` must not pass a check for each."""
    scripts = {index: check for index, check in enumerate(checks) if isinstance(check, OutputCheck)}
    answers: dict[str, set[str]] = {check.output: set() for check in scripts.values()}
    for index, check in scripts.items():
        answers[check.output].update(
            wanted_lines(check.expect, tuple(run.printed for run in cases[index].wanted)).exact
        )
    return tuple(
        replace(case, other_answers=frozenset(answers[scripts[index].output])) if index in scripts else case
        for index, case in enumerate(cases)
    )


def _judge_verbatim(inputs: Inputs, seen: Observation, text: str, wanted: str) -> Trial:
    kept = printed.without_typing if TYPED in wanted else printed.without_prompts
    yours, needed = ("\n".join(map(str.rstrip, kept(screen).rstrip().splitlines())) for screen in (text, wanted))
    rows = ("yours", visible(yours)), ("wanted", visible(needed)), ("differ", where_texts_differ(yours, needed))
    return Trial(passed=yours == needed, inputs=inputs, seen=seen, yours=yours, wanted=needed, rows=rows)


class _Screen:
    """What a script printed in one trial, beside what is wanted."""

    def __init__(
        self, inputs: Inputs, seen: Observation, text: str, wanted: WantedLines, run: int, closeness: Closeness
    ) -> None:
        self.inputs, self.seen, self.text, self.wanted, self.closeness = inputs, seen, text, wanted, closeness
        self.needed, self.counts, self.prompts = wanted.runs[run], wanted.counts[run], wanted.prompts[run]
        self.lines = printed.read(text)
        self.unprompted = [line for line in self.lines if line.typed is None]
        patterns = {need.pattern for need in self.needed}
        self.alike = [line for line in self.lines if line.pattern in patterns]

    def judge(self, other_answers: frozenset[str]) -> Trial:
        if not self.needed:
            if not self.unprompted or self.counts:
                return Trial(passed=True, inputs=self.inputs, seen=self.seen)
            return self._failed(self.unprompted[0].text, (("yours", self._whole()), ("wanted", "nothing printed")))
        remaining = iter(self.alike)
        for position, need in enumerate(self.needed):
            if not any(self._agrees(line, need) for line in remaining):
                is_there = any(line.pattern == need.pattern for line in self.alike)
                return self._wrong_numbers(position) if is_there else self._absent(need)
        return self._rival(other_answers) or self._numbers_trial(self.needed, self.needed, passed=True)

    def _agrees(self, line: Line, need: Line) -> bool:
        least, exact = self.wanted.least[need.pattern], self.wanted.exact[need.pattern]
        return printed.agrees(line, need, least, exact, self.closeness)

    def _whole(self) -> str:
        return visible(printed.on_screen(self.text).strip())

    def _whole_rows(self) -> Rows:
        return ("yours", self._whole()), ("wanted", visible("\n".join(need.text for need in self.needed)))

    def _failed(self, yours: Value, rows: Rows, reason: str = "", *, is_blank: bool = False) -> Trial:
        return Trial(
            passed=False, inputs=self.inputs, seen=self.seen, yours=yours, rows=rows, reason=reason, is_blank=is_blank
        )

    def _numbers_trial(
        self, yours: list[Line], wanted: list[Line], *, passed: bool, rows: Rows = (), reason: str = ""
    ) -> Trial:
        decimals = [d for pattern in self.wanted.exact.values() for d in pattern if d is not None]
        rounding = 0.51 * 10.0 ** -min(decimals) if decimals else 0.0
        return Trial(
            passed=passed,
            inputs=self.inputs,
            seen=self.seen,
            yours=_numbers(yours),
            wanted=_numbers(wanted),
            closeness=Closeness(rounding),
            rows=rows,
            reason=reason,
        )

    def _rival(self, other_answers: frozenset[str]) -> Trial | None:
        """A second answer: one more line of a wanted line's form, or the answer for other inputs."""
        extra = Counter(line.pattern for line in self.lines) - self.counts - self.prompts
        if not extra:
            return None
        patterns = {need.pattern for need in self.needed}
        forms = {need.form for need in self.needed}
        words = [need.text for need in self.needed if need.pattern.isalpha()]
        headings = set(map(_heading, self.needed)) - {""}

        def is_rival(line: Line) -> bool:
            if self.counts[line.pattern]:
                return line.pattern in patterns
            is_alike = line.form in forms or _heading(line) in headings or _is_part_of(line.text, words)
            is_alike |= line.pattern in other_answers or line.pattern == "None"
            return line.pattern in self.wanted.exact or (is_alike and line.typed is None)

        rival = next((line for line in reversed(self.lines) if line.pattern in extra and is_rival(line)), None)
        if rival is None:
            return None
        reason = f"The script also prints `{visible(rival.text, 80)}`, which does not belong with these inputs."
        if rival.pattern == "None":
            reason = "The script also prints `None`: it prints the result of a function that gives none back."
        if count := self.counts[rival.pattern]:
            too_many = counted(count + extra[rival.pattern], "line")
            reason = f"The script prints {too_many} of this kind, and it should print {count}."
        return replace(self._failed(rival.text, self._whole_rows(), reason), has_extra_line=True)

    def _wrong_numbers(self, position: int) -> Trial:
        need = self.needed[position]
        own = [line for line in self.alike if line.pattern == need.pattern]
        is_single = sum(other.pattern == need.pattern for other in self.needed) == 1
        earlier = sum(other.pattern == need.pattern for other in self.needed[:position])
        line = own[-1] if is_single else own[min(earlier, len(own) - 1)]
        reason = "The line is right, but it is printed out of order." if is_single and self._agrees(line, need) else ""
        if [n.value for n in line.numbers] == [n.value for n in need.numbers] and not self._agrees(line, need):
            reason = "The numbers are right, but they need their leading zeros."
        yours, wanted = (self.alike, self.needed) if len(self.alike) == len(self.needed) else ([line], [need])
        rows: Rows = ("yours", visible(line.text)), ("wanted", visible(need.text))
        if line.text == need.text and not is_single:  # It is missing at one of its places.
            rows = self._whole_rows()
        return self._numbers_trial(yours, wanted, passed=False, rows=rows, reason=reason)

    def _absent(self, need: Line) -> Trial:
        """No line has the wanted form. One that the solution does not print may be a try at it."""
        strangers = [line for line in self.unprompted if line.pattern not in self.counts]
        strangers = strangers[:100] + strangers[100:][-100:]
        comparable = (line for line in strangers if len(line.numbers) == len(need.numbers))
        nearest = max(comparable, key=lambda line: _likeness(line, need), default=None)
        if nearest is None or _likeness(nearest, need) < 0.8:
            nearest = next((line for line in strangers if _starts_like(line, need)), None)
        is_blank = nearest is None
        if nearest is None and len(self.unprompted) >= self.counts.total():
            # No line is left to write, so one of them may be meant as this one.
            nearest = max(reversed(strangers), key=lambda line: _likeness(line, need), default=None)
            is_blank = nearest is None or _likeness(nearest, need) < 0.5
        if nearest is not None:
            reason, detail = _how_it_differs(nearest, need)
            rows = ("yours", visible(nearest.text)), ("wanted", visible(need.text)), *detail
            return self._failed(f"{nearest.pattern} with {len(nearest.numbers)}", rows, reason, is_blank=is_blank)
        tail = "\n".join(printed.on_screen(self.text).strip().splitlines()[-3:])
        return Trial(
            passed=False,
            inputs=self.inputs,
            seen=self.seen,
            wanted=_numbers([need]),
            rows=(("wanted", visible(need.text)), ("printed", visible(tail) or "nothing")),
            instead=f"{crc32(repr([line.pattern for line in strangers]).encode()):08x}",
            is_blank=True,
        )


def _heading(line: Line) -> str:
    """The label of an answer in words, such as `Grade: B`."""
    label, colon, answer = line.pattern.partition(":")
    return label if colon and answer.replace(" ", "").isalpha() else ""


def _is_part_of(text: str, words: list[str]) -> bool:
    """Whether it is the start or the end of an answer, as when that is printed while it is being built."""
    return any(word.startswith(text) or word.endswith(text) for word in words)


def _starts_like(line: Line, need: Line) -> bool:
    return bool(need.label) and f"{line.label} ".startswith(f"{need.label} ")


def _has_the_numbers(line: Line, need: Line) -> bool:
    return len(line.numbers) == len(need.numbers) > 0 and printed.shows(Line("", need.pattern, line.numbers), need)


def _likeness(line: Line, need: Line) -> float:
    from difflib import SequenceMatcher

    if _starts_like(line, need):
        return 1.0
    likeness = SequenceMatcher(None, line.pattern[:200].lower(), need.pattern[:200].lower()).ratio()
    return likeness + 1 if _has_the_numbers(line, need) else likeness


def _how_it_differs(line: Line, need: Line) -> tuple[str, Rows]:
    if len(line.numbers) > len(need.numbers) and "[" in line.pattern and "[" not in need.pattern:
        return "The line shows a whole array where a single number belongs." if line.label == need.label else "", ()
    if line.label.split().count("none") > need.label.split().count("none"):
        return "The line shows None where a result belongs: that value is never set or never returned.", ()
    if len(line.numbers) != len(need.numbers):
        return "", ()
    detail = (("differ", visible(where_texts_differ(line.text, need.text))),)
    if line.text.lower() == need.text.lower():
        return "The words are right, but their capital letters are not.", detail
    if not _has_the_numbers(line, need):
        return "", detail
    if line.pattern.count("[") > need.pattern.count("["):
        return "The numbers are right, but they are inside an extra pair of brackets: an array holds them.", detail
    return "The numbers are right, but the text around them is not what the lesson asks for.", detail


def _numbers(lines: list[Line]) -> Value:
    numbers = tuple(float(number.value) for line in lines for number in line.numbers)
    return numbers[0] if len(numbers) == 1 else Group("list", numbers)
