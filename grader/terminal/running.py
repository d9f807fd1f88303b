"""The runner's views of a student's code at work: the file, one moment of a trace, and what it printed."""

from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from rich.text import Span, Text

from checks.base import Rows
from checks.observation import Files
from checks.text import counted, visible
from grader.aids.replay import Replay
from grader.terminal.code import highlighted
from grader.terminal.console import hanging, inline, plain
from grader.terminal.screen import Lines, render

_MOST_CODE_LINES, _MOST_PRINTED_LINES = 3000, 3000
_GUTTER = 6


def code_lines(source: bytes, marked: int | None, room: int, *, is_fault: bool) -> tuple[Lines, list[int]]:
    """Numbered, with `>` at the marked line. The list has where each line of the file starts."""
    lines: Lines = []
    starts = []
    for number, text in enumerate(_highlighted_start(source), 1):
        folded = _laid_out(text.plain, tuple(text.spans), max(room - _GUTTER, 10), is_whole=number == marked)
        sign, style = (">", f"bold reverse {'red' if is_fault else 'yellow'}") if number == marked else (" ", "dim")
        starts.append(len(lines))
        for position, line in enumerate(folded):
            gutter = " " * (_GUTTER - 1) if position else f"{sign}{number:>{_GUTTER - 2}}"
            lines.append([Segment(gutter, Style.parse(style)), Segment(" "), *line])
    return lines, starts


@lru_cache(maxsize=4)
def _highlighted_start(source: bytes) -> list[Text]:
    return highlighted(b"\n".join(source.split(b"\n")[:_MOST_CODE_LINES]))


@lru_cache(maxsize=1024)
def _laid_out(code: str, spans: tuple[Span, ...], room: int, *, is_whole: bool) -> Lines:
    """Folded, or cut at the edge. Most lines stay as they were from one save to the next."""
    text = Text(code, spans=list(spans), overflow="fold")
    if not is_whole and text.cell_len > room:
        text.truncate(room - 2, overflow="crop")
        text.append("..", "dim")
    return render(text, room=room)


def moment_lines(replay: Replay | None, position: int, files: Files, room: int, height: int) -> Lines:
    """The line that has just run among its neighbours, and the values afterwards. Those that it set stand out."""
    if replay is None or not replay.moments:
        rows = _rows(replay.inputs + replay.ending, (), room) if replay else []
        return render(inline("  None of your lines runs here, so there is nothing to trace."), *rows, room=room)
    position = min(position, len(replay.moments) - 1)
    moment, is_last = replay.moments[position], position == len(replay.moments) - 1
    doing = {"call": "is called", "line": f"has run line {moment.line}", "return": "returns"}[moment.event]
    subject = "The script" if moment.function == "<module>" else f"`{moment.function}`"
    head = [inline(f"  Trace, {position + 1} of {len(replay.moments)}. {subject} {doing}.", "bold")]
    head += hanging(Text("  "), inline(replay.cut, "yellow"), room) if replay.cut else []
    values = _rows((*moment.sets, *(row for row in moment.variables if row not in moment.sets)), moment.sets, room)
    if is_last and replay.ending:
        values = [*_rows(replay.ending, (), room), Text(), *values]
    if moment.file not in files:
        return render(*head, plain(f"  > {moment.source}"), "", *values, room=room)
    code, starts = code_lines(files[moment.file], moment.line, room, is_fault=False)
    around = 2 if height > 11 else 1
    at = starts[moment.line - 1] if 0 < moment.line <= len(starts) else 0
    return [*render(*head, room=room), *code[max(at - around, 0) : at + around + 1], [], *render(*values, room=room)]


def _rows(rows: Rows, new: Rows, room: int) -> list[Text]:
    column = min(max((plain(name).cell_len for name, _ in rows), default=0), 20)
    lines = []
    for name, value in rows:
        sign, style = ("*", "bold yellow") if (name, value) in new else (" ", "")
        lines += hanging(plain(f"  {sign} {name.ljust(column)}  ", style or "dim"), plain(value, style), room)
    return lines


def output_lines(printed: list[tuple[str, str]], room: int) -> list[Text]:
    if not printed:
        return hanging(Text("  "), inline("Your code prints nothing here. Add a `print(...)`, save, and look."), room)
    lines = []
    for title, text in printed:
        lines += hanging(Text("  "), plain(visible(title, 2 * room), "cyan"), room)
        lines += [plain(f"    {line}") for line in text.rstrip("\n").split("\n")]
    if (extra := len(lines) - _MOST_PRINTED_LINES) > 0:
        half = _MOST_PRINTED_LINES // 2
        lines[half:-half] = [plain(f"  ... {counted(extra, 'line')} left out", "yellow")]
    return lines
