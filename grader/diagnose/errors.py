"""Exceptions and limits in plain words."""

import re
from difflib import get_close_matches

from checks.observation import NEVER_ENDS, WAITS_FOR_EVER, Failure
from checks.source import is_builtin
from checks.text import visible
from grader import limits
from grader.diagnose.exception_words import EXPLANATIONS
from grader.judge.libraries import install_command

_USUAL_IMPORTS = {"np": "import numpy as np", "numpy": "import numpy", "math": "import math", "random": "import random"}


def explain_obstacle(failure: Failure, *, lesson_needs_it: bool) -> str:
    if failure.refused:
        return (
            f"Not graded: your code was stopped when it tried to {visible(failure.refused, 300)}. "
            "Checks run with no network, no terminal, no other programs, and only the files in their own folder."
        )
    module = visible(failure.missing_library, 100)
    fix = f"Install it with `{install_command(module)}`."
    if not lesson_needs_it:
        fix = f"If it is a library, `{install_command(module)}` installs it. If it is your own file, hand that in too."
    return f"Not graded: `{module}` is not installed on this machine. {fix}"


def explain_failure(failure: Failure, *, has_input: bool = False, meant: str = "") -> str:
    """`meant` is a name that has been shown to work in place of a missing one."""
    text = f"{failure.kind}: {failure.message}"
    if text == "EOFError: EOF when reading a line":
        if has_input:
            return "Your code calls input() more often than there are lines to read."
        return "Your code calls input(), but there is no input for it to read. Remove the call."
    if failure.kind == "ModuleNotFoundError" and failure.nearby:
        return f"{visible(failure.message, 100)}. Did you mean `{failure.nearby[0]}`?"
    if missing := re.search(r"^NameError: name '(\w+)' is not defined|cannot import name '(\w+)'", text):
        return _missing_name(missing[1] or missing[2], failure, meant)
    if missing := re.search(r"^AttributeError: (module )?'(?!NoneType)([\w.]+)'.* has no attribute '(\w+)'", text):
        return _missing_attribute(missing[2], missing[3], failure, meant, is_module=bool(missing[1]))
    if told := _from_variables(failure, text):
        return told
    # An error in the check's own code is about what it was handed, and not about a line of the student's.
    if failure.frames or "takes" in text or "required" in text or failure.kind == "NeverSet":
        for pattern, words in EXPLANATIONS.items():
            if found := re.search(pattern, text):
                told = words.format(*(group for group in found.groups() if group is not None))
                return re.sub(r"\b([Aa]) (?=int\b|`[AEIO])", r"\1n ", told)
    return ""


def _from_variables(failure: Failure, text: str) -> str:
    """What the values on the failing line add to the exception's own words."""
    values = {visible(name, 40): value for name, value in failure.variables.items()}
    if ("NoneType" in text or "dimensions" in text) and len(
        empty := [name for name, value in values.items() if value is None]
    ) == 1:
        first = " `+=` needs a number to start from." if "+=" in text else ""
        return f"`{empty[0]}` is None here: it has no value yet, or got one from a call that returns nothing.{first}"
    unset = re.search(r"^UnboundLocalError: .*?'(\w+)'", text)
    if unset and is_builtin(unset[1]):
        return f"Your variable `{unset[1]}` hides Python's own `{unset[1]}` in this function. Give it another name."
    if unset and (close := _closest(unset[1], failure.nearby)):
        return f"`{unset[1]}` has no value yet. It is spelt nearly like `{close}`, but they are two variables."
    if unset and unset[1] in failure.nearby:
        return f"This function assigns to `{unset[1]}`, which hides the `{unset[1]}` that is defined outside it."
    return ""


def explain_limit(failure: Failure, seconds: float) -> str:
    match failure.limit:
        case "time" if failure.message == NEVER_ENDS:
            return "Your code is in a loop that never ends, whatever the time limit: it keeps repeating the same steps."
        case "time" if failure.message == WAITS_FOR_EVER:
            return "This waits for another thread, as `get()` does on an empty queue. With none, it never ends."
        case "time":
            return f"Your code was still running after the time limit of {seconds:g} seconds."
        case "memory":
            return f"Your code ran out of memory: it may use {limits.MEMORY // limits.MB // 1024} GB."
        case "output":
            return f"Your code printed over {limits.PRINTED // limits.MB} MB of output. Is a print in an endless loop?"
        case "files":
            return "Your code writes more to files than is allowed."
        case "threads":
            return f"Your code starts more than {limits.THREADS} threads."
        case "value":
            return "Your result is too large or too deeply nested to be checked."
    if failure.message:
        return f"Python crashed while running your code: {failure.message}."
    return "Your code ended the program before the check was done, as os._exit() does."


def _closest(name: str, names: tuple[str, ...], meant: str = "") -> str | None:
    """A name that is merely alike is offered only once a run has shown that it works."""
    others = {other.lower(): other for other in names if other != name and meant in ("", other)}
    close = get_close_matches(name.lower(), others, 1, 0.6 if meant else 0.87)
    return others[close[0]] if close else None


def _missing_name(name: str, failure: Failure, meant: str) -> str:
    if not failure.frames or failure.kind == "ImportError":
        return f"`{name}` is missing: the lesson needs your file to define it under exactly that name."
    if name == "numpy" and "np" in failure.nearby:
        return "`numpy` is not defined: it was imported under the name `np`."
    if name in _USUAL_IMPORTS:
        return f"`{name}` is not defined. Add `{_USUAL_IMPORTS[name]}` at the top of the file."
    if name in ("e", "pi", "exp", "dot", "mean", "sqrt", "log", "tanh", "array", "zeros"):
        return f"`{name}` is not defined. numpy has it as `np.{name}`."
    close = f"self.{name}" if f"self.{name}" in failure.nearby else _closest(name, failure.nearby, meant)
    if close:
        return f"The name `{name}` is not defined. Did you mean `{close}`?"
    return f"The name `{name}` is not defined: nothing has been given that name by this point."


def _missing_attribute(owner: str, name: str, failure: Failure, meant: str, *, is_module: bool) -> str:
    if is_module and f"file {owner}" in failure.nearby:
        return f"`{owner}` here is your own file {owner}.py, which has no `{name}`. It hides any library of that name."
    if owner in ("list", "tuple") and name in ("T", "dot", "shape", "reshape", "sum", "mean", "ndim", "size"):
        return f"A {owner} has no `.{name}`. That belongs to numpy arrays: convert it with np.array()."
    close = _closest(name, tuple(other for other in failure.nearby if other.isidentifier()), meant)
    return f"`{owner}` has no attribute `{name}`." + (
        f" It has `{close}`. Is one of the two misspelt?" if close else ""
    )
