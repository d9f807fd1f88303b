"""Drawing a check's inputs."""

from typing import Any

import numpy as np

from checks.observation import Draw
from checks.rebuild import BUILDERS
from grader.worker.given import build, compiled, stand_ins, to_inputs, with_libraries

BUILDERS.append(build)


def draw(probe: Draw, number: int) -> list[Any]:
    """The values of one plan's expressions."""
    rng = np.random.default_rng([*probe.seed, number])
    scope: dict[str, Any] = {"np": np, "rng": rng}
    if number in probe.edges:
        scope["rng"] = _AtTheEdge(rng, probe.edges[number])
    elif number in probe.widths:
        scope["rng"] = _Small(rng, probe.widths[number])
    plan = probe.plans[number]
    for name, code in plan.items():
        scope |= {kind: stand_in for kind, stand_in in stand_ins(code).items() if kind not in plan}
        scope[name] = evaluate_input(name, code, scope)
    return to_inputs(plan, scope)


def evaluate_input(name: str, code: str, scope: dict[str, Any]) -> Any:
    scope = with_libraries(code, scope)
    try:
        return eval(compiled(code), scope)
    except Exception as error:
        raise ValueError(f"`{name}` raised {type(error).__name__}: {error}") from error


class _AtTheEdge:
    """Each single integer is the lowest or the highest of its range. Base cases and bugs live there."""

    def __init__(self, rng: Any, edge: str) -> None:
        self.rng, self.edge = rng, edge

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rng, name)

    def integers(self, low: Any, high: Any = None, *rest: Any, **options: Any) -> Any:
        drawn = self.rng.integers(low, high, *rest, **options)
        if np.ndim(drawn):
            return drawn
        low, high = (0, low) if high is None else (low, high)
        return type(drawn)(low if self.edge == "lowest" else high - (not options.get("endpoint")))


class _Small:
    """Draws that are easy to read. Each is one that the generator itself could give, so it keeps the author's rules."""

    def __init__(self, rng: Any, width: int) -> None:
        self.rng, self.width = rng, width

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.rng, name)
        if name in ("random", "normal", "standard_normal"):
            return lambda *arguments, **options: _shortened(method(*arguments, **options), -np.inf, np.inf)
        return method

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return _shortened(self.rng.uniform(low, high, size), low, high)

    def integers(self, low: Any, high: Any = None, *rest: Any, **options: Any) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if np.ndim(low) == np.ndim(high) == 0:
            low = max(low, min(0, high - self.width))
            high = min(high, low + self.width)
        return self.rng.integers(low, high, *rest, **options)


def _shortened(drawn: Any, low: Any, high: Any) -> Any:
    """With two or three decimals, unless that makes a zero or a tie, which the author did not bargain for."""
    for decimals in 2, 3:
        short = np.round(drawn, decimals)
        is_inside = np.all((short != 0) & (np.abs(short) != 1) & (low <= short) & (short < high))
        if is_inside and len(set(np.ravel(short).tolist())) == np.size(short):
            return short if np.ndim(drawn) else float(short)
    return drawn
