"""Lines for the runner's screen."""

from collections.abc import Iterable
from functools import lru_cache

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from grader.terminal.console import console, plain
from grader.terminal.prose import prose

ScreenLine = list[Segment]
Lines = list[ScreenLine]


def render(*parts: RenderableType, room: int) -> Lines:
    options = console().options.update(width=max(room, 1), height=None)
    return [line for part in parts for line in console().render_lines(part, options, pad=False) or [[]]]


@lru_cache(maxsize=64)
def render_markdown(markdown: str, room: int) -> Lines:
    return render(prose(markdown), room=room)


def clickable(lines: Lines, key: str) -> Lines:
    return [list(Segment.apply_style(line, post_style=_pressing(key))) for line in lines]


@lru_cache(maxsize=256)
def _pressing(key: str) -> Style:
    return Style.from_meta({"key": key})


def key_lines(keys: Iterable[tuple[str, str, str]], room: int) -> Lines:
    """Each key has its sign, its name in an event, and its meaning."""
    lines: Lines = [[]]
    for sign, key, meaning in keys:
        item = _key_item(sign, key, meaning)
        if Segment.get_line_length(lines[-1] + item) > room and lines[-1]:
            lines.append([])
        lines[-1] += item
    return lines


@lru_cache(maxsize=256)
def _key_item(sign: str, key: str, meaning: str) -> ScreenLine:
    text = Text.assemble(plain(sign, "bold cyan"), " ", plain(meaning, "dim"))
    return [Segment("  "), *clickable(render(text, room=100), key)[0]]


def rule(left: Text, right: Text, room: int) -> ScreenLine:
    """A line across, with words near each end. Those on the right go first when there is no room."""
    start, end = Text.assemble(plain("─", "dim"), " ", left, " "), Text.assemble(" ", right, " ", plain("─", "dim"))
    end = end if right and start.cell_len + end.cell_len <= room else Text()
    line = Text.assemble(start, plain("─" * (room - start.cell_len - end.cell_len), "dim"), end)
    line.truncate(room, overflow="crop")
    return render(line, room=room)[0]
