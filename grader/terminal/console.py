"""The console, and the small pieces of styled text that every screen uses."""

import re
from functools import cache

from rich.console import Console
from rich.text import Text

from checks.text import visible
from grader.terminal.commands import typable

WIDEST = 100
MARKS = {
    "passed": ("✓", "green"),
    "failed": ("✗", "red"),
    "error": ("✗", "red"),
    "not_started": ("○", "yellow"),
    "weak": ("!", "yellow"),
    "blocked": ("○", "yellow"),
}


@cache
def console() -> Console:
    # Without markup, a student's `[red]` stays text.
    return Console(markup=False, emoji=False, highlight=False)


def width() -> int:
    return min(console().width, WIDEST)


def fit(text: str) -> str:
    """The text in characters that the output can encode, so that layout sees its true width."""
    if text.isascii():
        return text
    encoding = console().encoding
    return text.encode(encoding, "spell_out").decode(encoding)


def plain(text: str, style: str = "") -> Text:
    return Text(fit(visible(text.expandtabs(4), 100_000)), style)


def inline(text: str, style: str = "") -> Text:
    """A sentence in which `code` stands out. Without colour it keeps its backticks."""
    text = typable(text)
    if console().no_color or not console().color_system:
        return plain(text, style)
    pieces = re.split(r"`([^`\n]+)`", text)
    return Text.assemble(*(plain(piece, "cyan" if n % 2 else "") for n, piece in enumerate(pieces)), style=style)


def hanging(label: Text, body: Text, room: int) -> list[Text]:
    """The body wrapped beside a label."""
    lines = body.wrap(console(), max(room - label.cell_len, 10), overflow="fold")
    for line in lines:
        line.rstrip()
    return [Text.assemble(" " * label.cell_len if n else label, line) for n, line in enumerate(lines)]


def heading(left: Text, right: str, room: int) -> Text:
    """One line, with something at each end."""
    line, end = left.copy(), plain(right, "dim")
    line.truncate(max(room - end.cell_len - 2, 1), overflow="crop")
    return Text.assemble(line, " " * max(room - line.cell_len - end.cell_len, 1), end) if right else line


def say(*lines: Text | str) -> None:
    """Print lines as they are: the terminal folds long ones, so that a path can still be copied."""
    console().print(Text("\n").join(inline(line) if isinstance(line, str) else line for line in lines), soft_wrap=True)
