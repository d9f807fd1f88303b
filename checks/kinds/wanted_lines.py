"""Which of the lines that the solution prints matter to an `output` check."""

from collections import Counter, defaultdict
from functools import lru_cache

from msgspec import Struct

from checks import printed
from checks.base import CheckFault
from checks.closeness import Closeness
from checks.printed import Line
from checks.text import visible

Decimals = dict[str, list[int | None]]  # for each number of each pattern


class WantedLines(Struct, frozen=True):
    runs: list[list[Line]]  # the lines that matter, for each trial
    counts: list[Counter[str]]  # how often the solution prints each pattern, for each trial
    prompts: list[Counter[str]]  # the same for its prompts that do not matter
    least: Decimals  # those that the lesson shows
    exact: Decimals  # those that the solution prints


@lru_cache(maxsize=128)
def wanted_lines(expect: str | None, outputs: tuple[str, ...]) -> WantedLines:
    """A prompt's wording is the student's choice, unless `expect` lists it."""
    screens = [printed.read(output) for output in outputs]
    # An author may copy a prompt from the screen together with what was typed after it.
    answered = {_squeezed(line.text + line.typed): line for line in screens[0] if line.typed is not None}
    listed = [answered.get(_squeezed(line.text), line) for line in printed.read(expect or "")]
    patterns = {line.pattern for line in listed}
    runs = [[line for line in screen if line.typed is None or line.pattern in patterns] for screen in screens]
    shown = runs[0] if expect is None else listed
    if not shown and runs[0]:
        raise CheckFault(f"`expect` is empty, but the solution prints `{visible(runs[0][0].text)}`.")
    positions = _positions(shown, runs[0], outputs[0])
    others = {line.pattern for line in runs[0]} - {line.pattern for line in shown}

    def mattering(run: list[Line]) -> list[Line]:
        if len(positions) == len(runs[0]):
            return run
        if len(run) == len(runs[0]):
            return [run[position] for position in positions]
        labels = {line.label for line in shown}
        return [line for line in run if line.label in labels and line.pattern not in others]

    needed = list(map(mattering, runs))
    exact = _decimals([line for run in needed for line in run])
    counts = [Counter(line.pattern for line in run) for run in runs]
    prompts = [Counter(line.pattern for line in screen) - own for screen, own in zip(screens, counts, strict=True)]
    return WantedLines(needed, counts, prompts, exact | _decimals(shown), exact)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _positions(shown: list[Line], run: list[Line], output: str) -> list[int]:
    remaining = enumerate(run)
    positions: list[int] = []
    for line in shown:
        # What the author saw printed as noise is other noise on another machine.
        is_noise = any(0 < abs(number.value) < 1e-9 for number in line.numbers)
        closeness = Closeness(1e-9 if is_noise else 0.0)
        position = next((number for number, own in remaining if printed.shows(own, line, closeness)), None)
        if position is None:
            where = " after the lines above it" if positions else ""
            raise CheckFault(
                f"The solution does not print `{visible(line.text)}`{where}. Correct whichever is wrong. "
                f"It prints:\n{visible(printed.on_screen(output).rstrip()) or 'nothing'}"
            )
        positions.append(position)
    return positions


def _decimals(lines: list[Line]) -> Decimals:
    by_pattern = defaultdict(list)
    for line in lines:
        by_pattern[line.pattern].append(line)
    return {pattern: printed.decimals_shown(group) for pattern, group in by_pattern.items()}
