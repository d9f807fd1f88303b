"""The live runner's screen: a heading, text that scrolls, the result, and the keys that apply."""

from collections.abc import Iterable
from functools import lru_cache

from rich.console import RenderableType
from rich.segment import Segment
from rich.text import Text

from checks.text import counted
from grader.terminal.console import console, plain
from grader.terminal.live import Lines
from grader.terminal.prose import prose

LEAST_TEXT = 5


def render(*parts: RenderableType, room: int) -> Lines:
    options = console().options.update(width=room, height=None)
    return [line for part in parts for line in console().render_lines(part, options, pad=False) or [[]]]


@lru_cache(maxsize=32)
def render_markdown(markdown: str, room: int) -> Lines:
    return render(prose(markdown), room=room)


def key_lines(keys: Iterable[tuple[str, str]], room: int) -> list[Text]:
    lines = [Text()]
    for key, meaning in keys:
        item = Text.assemble("  ", plain(key, "bold cyan"), " ", plain(meaning, "dim"))
        if lines[-1].cell_len + item.cell_len > room and lines[-1]:
            lines.append(Text())
        lines[-1].append(item)
    return lines


def compose(
    heading: Text, body: Lines, scroll: int, below: list[Text], room: int, height: int
) -> tuple[Lines, int, int]:
    """The screen's lines, the scroll position brought within the text, and how many lines of text fit."""
    bottom = render(*below, room=room)
    fitting = max(height - 2 - len(bottom), 0)
    scroll = max(min(scroll, len(body) - fitting), 0)
    window = body[scroll : scroll + fitting]
    hidden = len(body) - scroll - len(window)
    notes = ["↑ back"] if scroll else []
    if hidden:
        notes.append(f"press ↓ for {counted(hidden, 'more line')}")
    note = plain(f" {'   '.join(notes)} " if notes else "", "yellow")
    rule = Text.assemble(plain("─" * max(room - note.cell_len - 2, 0), "dim"), note, plain("──", "dim"))
    lines = [*render(heading, room=room)[:1], *window, *[[]] * (fitting - len(window))]
    lines += [*render(rule, room=room)[:1], *bottom]
    return [Segment.adjust_line_length(line, room) for line in lines[-height:]], scroll, fitting
