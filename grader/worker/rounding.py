"""Running the solution with all its arithmetic rounded one way. What that moves a long way is rounding noise."""

import ctypes
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

# FE_UPWARD and FE_DOWNWARD of fenv.h on x86, ARM and Windows. Which one does what here is found by trying.
_MODES = (0x400, 0x800, 0x400000, 0x800000, 0x100, 0x200)
_TO_NEAREST = 0
_LIBRARY = {"linux": "libm.so.6", "darwin": "libm.dylib", "win32": "ucrtbase"}


@contextmanager
def rounded(direction: int) -> Iterator[None]:
    """Raises OSError where the direction cannot be set. Pi is nudged too, since sin(pi) is noise as well."""
    if not direction:
        yield
        return
    set_mode = ctypes.CDLL(_LIBRARY.get(sys.platform)).fesetround
    pi, one, tiny = math.pi, float(direction), direction * 1e-30
    try:
        if not any(set_mode(mode) == 0 and one + tiny != one for mode in _MODES):
            raise OSError("the rounding mode cannot be set")
        vars(math)["pi"] = vars(np)["pi"] = nudged(pi, direction)
        yield
    finally:
        set_mode(_TO_NEAREST)
        vars(math)["pi"] = vars(np)["pi"] = pi


def nudged(thing: Any, direction: int) -> Any:
    """With each float that is not whole moved to its neighbour, as if it had been rounded the other way."""
    if type(thing) is float and not thing.is_integer():
        return math.nextafter(thing, direction * math.inf)
    if isinstance(thing, np.ndarray) and thing.dtype.kind == "f":
        return np.where(thing == np.round(thing), thing, np.nextafter(thing, thing.dtype.type(direction * np.inf)))
    if type(thing) in (list, tuple):
        return type(thing)(nudged(item, direction) for item in thing)
    return thing
