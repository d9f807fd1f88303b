"""Drawing a check's inputs."""

from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

from checks.observation import Draw


def draw(probe: Draw, number: int) -> list[Any]:
    """The values of one plan's expressions."""
    rng = np.random.default_rng([*probe.seed, number])
    scope = {"np": np, "rng": _AtTheEdge(rng, probe.edges[number]) if number in probe.edges else rng}
    for name, code in probe.plans[number].items():
        scope[name] = evaluate_input(name, code, scope)
    return [scope[name] for name in probe.plans[number]]


def evaluate_input(name: str, code: str, scope: dict[str, Any]) -> Any:
    try:
        return eval(_expression(code), scope)
    except Exception as error:
        raise ValueError(f"`{name}` raised {type(error).__name__}: {error}") from error


@lru_cache(maxsize=256)
def _expression(code: str) -> CodeType:
    return compile(code.strip(), "<input>", "eval")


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
