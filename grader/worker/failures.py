"""An exception as plain data."""

import errno
import re
from collections.abc import Callable
from contextlib import suppress
from types import FrameType, ModuleType

from checks.convert import TooLarge, encodable, to_plain
from checks.observation import Failure, Files, Frame, Inputs, Limit
from checks.source import line_at
from checks.values import Other, class_of
from grader.worker.stack import raised_through
from grader.worker.streams import TooMuchOutput

_FRAMES_KEPT = 8
_VARIABLES_KEPT = 6
_ENTRIES_KEPT = 5000


def describe(error: BaseException, files: Files, own_file: Callable[[str], str | None]) -> Failure:
    """`own_file` gives the program's name for a path, or None for one that is not the program's."""
    stack = ((frame, line, own_file(frame.f_code.co_filename)) for frame, line in raised_through(error))
    own = [(frame, Frame(file, line, frame.f_code.co_name)) for frame, line, file in stack if file]
    frames = [place for _, place in own[-_FRAMES_KEPT:]]
    innermost = own[-1][0] if own else None
    nearby: list[str] = []
    try:
        message = str(error)
        if isinstance(error, SyntaxError) and (file := own_file(error.filename or "")):
            message = error.msg
            frames = [Frame(file, error.lineno or 1, "<module>")]
        elif isinstance(error, AttributeError) and error.name:
            nearby = dir(error.obj)
            if isinstance(error.obj, ModuleType) and own_file(getattr(error.obj, "__file__", "")):
                nearby.insert(0, f"file {error.obj.__name__}")
        elif isinstance(error, NameError) and innermost:
            nearby = [*innermost.f_locals, *innermost.f_globals, *innermost.f_builtins]
            nearby += [f"self.{name}" for name in dir(innermost.f_locals.get("self"))]
    except BaseException:
        message = ""
    variables: Inputs = {}
    if innermost and not _limit(error):
        variables = _variables(innermost, line_at(files[own[-1][1].file], own[-1][1].line))
    return Failure(
        kind=type(error).__name__,
        message=encodable(message[:1000]),
        frames=tuple(frames),
        limit=_limit(error),
        variables=variables,
        bases=tuple(base.__name__ for base in type(error).__mro__),
        nearby=tuple(encodable(name) for name in nearby[:1000] if isinstance(name, str) and "__" not in name),
    )


def describe_briefly(error: BaseException, own_file: Callable[[str], str | None]) -> Failure:
    """Enough to judge by, for the hundreds of failures that nobody will read."""
    frames: tuple[Frame, ...] = ()
    for frame, line in raised_through(error):
        if file := own_file(frame.f_code.co_filename):
            frames = (Frame(file, line, frame.f_code.co_name),)
    message = ""
    with suppress(Exception):
        message = encodable(str(error)[:200])
    bases = tuple(base.__name__ for base in type(error).__mro__)
    return Failure(bases[0], message, frames, _limit(error), bases=bases)


def _variables(frame: FrameType, line: bytes) -> Inputs:
    text = line.decode(errors="replace")
    code = re.sub(r"\"[^\"]*\"|'[^']*'|#.*|^\s*[\w.]+\s*=(?!=)", "", text)  # but for strings, comments and the target
    found: Inputs = {}
    for name in re.findall(r"(?<![\w.])(?:self\.)?[^\W\d]\w*", code)[:50]:
        with suppress(Exception):
            first, _, attribute = name.partition(".")
            thing = frame.f_locals[first] if first in frame.f_locals else frame.f_globals[first]
            thing = vars(thing)[attribute] if attribute else thing
            if not callable(thing) and not isinstance(thing, ModuleType) and len(found) < _VARIABLES_KEPT:
                value = to_plain(thing, _ENTRIES_KEPT)
                found[name] = Other("object", class_of(value)) if class_of(value) else value
    return found


def _limit(error: BaseException) -> Limit | None:
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "files"
    kinds: dict[type[BaseException], Limit] = {MemoryError: "memory", TooMuchOutput: "output", TooLarge: "value"}
    return next((limit for kind, limit in kinds.items() if isinstance(error, kind)), None)
