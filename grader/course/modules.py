"""Modules that a check's code takes for granted, because the solution imports them."""

import re

from checks.base import RunningCheck
from checks.observation import Evaluate, Files
from checks.source import free_names, is_builtin, words

_IMPORT = re.compile(r"(?m)^import ((\w+)[\w.]*)(?: as (\w+))?(?= *(?:#|$))")


def imports_for(check: RunningCheck, solution: Files) -> str:
    """Statements for its `setup`, so that a student may import those modules in any other way."""
    source, own = solution.get(check.file, b"").decode(errors="replace"), {name.partition("/")[0] for name in solution}
    found = {line[3] or line[2]: line[0] for line in _IMPORT.finditer(source) if not {line[2], f"{line[2]}.py"} & own}
    found.pop("np", None)
    if not found or not isinstance(probe := check.probe(), Evaluate) or probe.suite:
        return ""
    used = set(free_names(probe.code)) - check.given.keys() if words(probe.code) & found.keys() else set()
    if not any(name not in found and name != "np" and not is_builtin(name) for name in used):
        return ""  # The import itself may be what is checked.
    return "".join(f"{statement}\n" for name, statement in found.items() if name in used)
