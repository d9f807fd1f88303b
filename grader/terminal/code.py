"""Source code on the screen."""

import re
from difflib import SequenceMatcher

from rich.syntax import Syntax
from rich.table import Column, Table
from rich.text import Text

from grader.terminal.console import console, plain

_CONTEXT = 3
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S""")


def print_side_by_side(name: str, yours: bytes, model: bytes) -> None:
    """The parts where two versions differ, with a little around them."""
    left, right = ([line for line in highlighted(source) if line.plain.strip()] for source in (yours, model))
    table = Table(Column(plain(f"Your {name}")), "The model answer", box=None, expand=True, padding=(0, 1))
    for column in table.columns:
        column.ratio, column.overflow = 1, "fold"
    matcher = SequenceMatcher(None, _without_spacing(left), _without_spacing(right), autojunk=False)
    for group in matcher.get_grouped_opcodes(_CONTEXT):
        table.add_row()
        for _, a, a_end, b, b_end in group:
            table.add_row(Text("\n").join(left[a:a_end]), Text("\n").join(right[b:b_end]))
    console().print(table if table.rows else plain(f"Your {name} is the same as the model answer."))


def print_source(name: str, source: bytes) -> None:
    console().print(plain(f"# {name}", "bold"), *highlighted(source), sep="\n", soft_wrap=True)


def print_excerpt(title: str, source: str) -> None:
    lines = (Text("  ") + line if line else line for line in highlighted(source.encode()))
    console().print(plain(title, "bold"), "", *lines, "", sep="\n", soft_wrap=True)


def _without_spacing(lines: list[Text]) -> list[tuple[int, tuple[str, ...]]]:
    """Each line's level of indentation, and its words and signs. Spaces count only inside a string."""
    found, margins, brackets = [], [0], 0
    for line in lines:
        tokens, margin = _TOKEN.findall(line.plain), len(line.plain) - len(line.plain.lstrip())
        is_statement = brackets <= 0 and tokens[0] != "#"
        if is_statement:
            margins = [*(outer for outer in margins if outer < margin), margin]
        code = tokens[: tokens.index("#")] if "#" in tokens else tokens
        brackets += sum((token in ("(", "[", "{")) - (token in (")", "]", "}")) for token in code)
        found.append((len(margins) if is_statement else 0, tuple(tokens)))
    return found


def highlighted(source: bytes) -> list[Text]:
    text = plain(source.decode("utf-8-sig", "replace").replace("\r\n", "\n")).plain
    return list(Syntax("", "python", theme="ansi_dark").highlight(text).split("\n"))
