"""A function's slopes by central differences, with a step that suits its size."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

# As shares of the input's size. The first is the least likely to straddle a kink, and the others beat rounding.
_STEPS = (1e-6, 1e-4, 1e-2)
_GOOD_ENOUGH = 1e-7


def slopes_of(function: Callable[[Any], Any], start: Any) -> tuple[Any, float]:
    """The slope for each entry of `start`, and how far off they may be. An array's entries are summed."""
    point = np.array(start, dtype=float)
    size = float(np.abs(point).max(initial=0)) or 1.0
    steps = [share * min(size, 1) for share in _STEPS] + [share * size for share in _STEPS if share * size > _STEPS[-1]]

    def at(entry: tuple[int, ...], position: float) -> Any:
        moved = point.copy()
        moved[entry] = position
        return np.asarray(function(moved if isinstance(start, np.ndarray) else moved.tolist()))

    best, least_error = np.zeros(point.shape), math.inf
    for step in steps:
        slopes, rounding = _differences(at, point, step)
        error = rounding + 4 * float(np.abs(slopes - _differences(at, point, 2 * step)[0]).max(initial=0))
        if step != steps[0] and not error < least_error:
            break
        best, least_error = slopes, error
        if error <= _GOOD_ENOUGH * np.abs(slopes).max(initial=0):
            break
    return best, least_error if math.isfinite(least_error) else 0.0


def _differences(at: Callable[[tuple[int, ...], float], Any], point: Any, step: float) -> tuple[Any, float]:
    """The slopes, and how much the rounding of the function's result can move them."""
    slopes, rounding = np.zeros(point.shape), 0.0
    for entry in np.ndindex(*point.shape):
        own_step = max(step, 1e-10 * abs(point[entry]))
        above, below = point[entry] + own_step, point[entry] - own_step
        high, low = at(entry, above), at(entry, below)
        slopes[entry] = (high.sum(dtype=float) - low.sum(dtype=float)) / (above - below)
        precision = float(np.finfo(high.dtype if high.dtype.kind == "f" else float).eps)
        rounding = max(rounding, 8 * precision * float(np.abs(high).sum()) / (above - below))
    return slopes, rounding
