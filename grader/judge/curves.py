"""A plot's curves, observed in a program."""

import ast

from msgspec import Struct

from checks.observation import Evaluate, Observation, TrialInput
from checks.source import split_result
from checks.values import Group, Other, grid
from grader import limits
from grader.course.model import Plot
from grader.judge.program import Program

_LARGEST = 1e100


class Curve(Struct, frozen=True):
    label: str
    points: list[tuple[float, float]]  # empty when the program cannot give them
    problem: str = ""


def curves_of(plot: Plot, program: Program) -> list[Curve]:
    owner, seconds = object(), program.reference.lesson.spec.timeout
    trial = TrialInput({"x": Other("code", plot.x or "None")})
    curves = []
    for label, code in plot.curves.items():
        statements, heights = map(ast.unparse, split_result(code))
        probe = Evaluate(file=plot.file, code=f"{statements}\n(np.copy(x), ({heights}))", trials=(trial,))
        seen = program.sandbox.observe(owner, program.delivery, probe, seconds, limits.REPLIES, program.skipped)
        curves.append(_curve(label, seen[0]))
    return curves


def _curve(label: str, seen: Observation) -> Curve:
    if seen.failure or not isinstance(seen.value, Group) or len(seen.value.items) != 2:
        return Curve(label, [], f"it raises {seen.failure.kind}: {seen.failure.message}" if seen.failure else "")
    positions, heights = map(grid, seen.value.items)
    if not heights or (positions and len(positions[1]) != len(heights[1])):
        return Curve(label, [], "it does not give one number for each x")
    pairs = zip(positions[1] if positions else range(len(heights[1])), heights[1], strict=True)
    return Curve(
        label, [(x, y) for x, y in pairs if abs(x) < _LARGEST and abs(y) < _LARGEST], "it has no finite points"
    )
