"""Commands, spelt so that they can be typed as printed.

Messages and lessons say `learn` and `python`. Run from a clone, or from an environment that is not active, the PATH
has others by those names, or none.
"""

import os
import re
import sys
from functools import cache

# A student's own variable may be called `learn`, and be quoted in an expression.
_PROGRAM = r"(learn|python3?)(?= (?!(?:and|or|if|in|is|not|for) )(?:--?)?[\w./'\"])"
_SHELL_BLOCK = r"(?ms)^ *```(?:console|sh|bash|shell)\n.*?```"


def typable(text: str) -> str:
    """The text with each backticked command reaching this installation."""
    return re.sub(rf"(?<=`){_PROGRAM}", lambda found: spelling(found[1]), text)


def typable_markdown(markdown: str) -> str:
    def block(found: re.Match[str]) -> str:
        return re.sub(rf"(?m)^( *(?:\$ )?){_PROGRAM}", lambda line: line[1] + spelling(line[2]), found[0])

    return re.sub(_SHELL_BLOCK, block, typable(markdown))


@cache
def spelling(program: str) -> str:
    """The shortest way to start our `learn` or `python` from any folder."""
    return _learn() if program == "learn" else _python(program)


def quoted(path: str | os.PathLike[str]) -> str:
    """The path as one word for the shell."""
    path = os.fspath(path)
    if sys.platform == "win32":
        # PowerShell takes a word that begins with a quote for a string. Quotes further in suit both it and cmd.
        return "\\".join(f'"{part}"' if re.search(r"[^\w.:~-]", part) else part for part in path.split("\\"))
    home = os.path.expanduser("~").rstrip("/")
    start, rest = ("~/", path[len(home) + 1 :]) if home and path.startswith(f"{home}/") else ("", path)
    if re.fullmatch(r"[\w./-]+", rest):  # shlex would also quote every accented letter.
        return start + rest
    if "'" in rest and not re.search(r'["$`\\!]', rest):
        return f'{start}"{rest}"'
    import shlex

    return start + shlex.quote(rest)


def _learn() -> str:
    name = "learn.exe" if sys.platform == "win32" else "learn"
    folders = [os.path.dirname(sys.executable)]
    if os.path.basename(sys.argv[0]) in ("learn", name):  # `pip install --user` puts it apart from Python.
        folders.insert(0, os.path.dirname(os.path.abspath(sys.argv[0])))
    own = next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), None)
    if own is None:
        return f"{spelling('python')} -m learn_grader"
    found = _on_path("learn")
    return "learn" if found and os.path.samefile(found, own) else quoted(own)


def _python(asked: str) -> str:
    folder = os.path.dirname(sys.executable)
    for name in asked, "python", "python3":
        # Every environment links to the same Python, so only the folder tells them apart.
        found = _on_path(name)
        if found and os.path.samefile(os.path.dirname(found), folder) and os.path.samefile(found, sys.executable):
            return name
    short = os.path.join(folder, "python")
    return quoted(short if os.path.exists(short) and os.path.samefile(short, sys.executable) else sys.executable)


def _on_path(name: str) -> str | None:
    from shutil import which

    found = which(name)
    return found if found and os.path.isabs(found) else None
