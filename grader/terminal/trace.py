"""A replay on the screen: each line that ran, and beside it what it set."""

from collections.abc import Iterator

from rich.text import Text

from checks.base import Rows
from checks.cells import cell_at
from grader.aids.replay import Moment, Replay
from grader.course.submission import Submission
from grader.terminal.console import hanging, plain, say, width

_DEEPEST = 8  # levels that are drawn. Deeper ones are numbered
_STYLES = {"yours": "red", "wanted": "green", "raised": "red", "stopped": "red"}


def print_replay(replay: Replay, submission: Submission) -> None:
    room = width()
    lines = list(_moment_lines(replay, submission, room)) or [plain("  None of your lines ran.")]
    ending = replay.ending
    if dict(ending).get("yours") == dict(ending).get("wanted"):  # Red would say that something is wrong.
        ending = tuple((f"{label} " if label == "yours" else label, text) for label, text in ending)
    cut = [Text(), *hanging(Text("  "), plain(replay.cut, "yellow"), room)] if replay.cut else []
    say(*row_lines(replay.inputs, room), Text(), *lines, *cut, Text(), *row_lines(ending, room))


def row_lines(rows: Rows, room: int) -> Iterator[Text]:
    column = min(max((len(label) for label, _ in rows), default=0), 16) + 1
    for label, text in rows:
        yield from hanging(plain(f"  {label.ljust(column)} ", "dim"), plain(text, _STYLES.get(label, "")), room)


def _moment_lines(replay: Replay, submission: Submission, room: int) -> Iterator[Text]:
    numbers = [_number(moment, submission) for moment in replay.moments]
    digits, file = max(map(len, numbers), default=0), ""
    margins: dict[int, int] = {}  # by depth: how far the function's `def` is indented
    for position, (moment, number) in enumerate(zip(replay.moments, numbers, strict=True)):
        if replay.cut and position == replay.cut_at:
            yield plain("  ...", "yellow")
        if moment.file != file:
            file = moment.file
            yield plain(f"  {submission.origins.get(file, file)}", "bold cyan")
        indent = len(moment.source) - len(moment.source.lstrip())
        if moment.event == "call" or moment.function == "<module>":
            margins[moment.depth] = indent if moment.event == "call" else 0
        levels = "| " * moment.depth if moment.depth <= _DEEPEST else f"|{moment.depth}".ljust(2 * _DEEPEST)
        gutter = f"  {'' if moment.event == 'return' else number:>{digits}}  {levels}"
        if moment.event == "return":
            told = " ".join([moment.function, *(word for row in moment.sets for word in row)])
            yield from hanging(plain(gutter, "dim"), plain(told, "magenta"), room)
        else:
            # Half the indentation still shows the blocks, and leaves room for the values.
            inset = " " * min(max(indent - margins.get(moment.depth, 0), 0) // 2, 12)
            yield from _line(moment, plain(gutter + inset, "dim"), room)


def _line(moment: Moment, gutter: Text, room: int) -> Iterator[Text]:
    """The values go beside the code if they fit, and else under it."""
    *above, code = hanging(gutter, plain(moment.source.strip(), "bold" if moment.event == "call" else ""), room)
    values = [plain(f"{name} = {text}", "cyan") for name, text in moment.sets]
    beside, column = Text(", ").join(values), max(room // 2, code.cell_len + 2)
    yield from above
    if values and column + beside.cell_len + 2 <= room:
        yield Text.assemble(code, " " * (column - code.cell_len), ("# ", "dim"), beside)
        return
    yield code
    under = Text("".join(sign if sign == "|" else " " for sign in gutter.plain) + "  # ", "dim")
    for value in [beside] if values and under.cell_len + beside.cell_len <= room else values:
        yield from hanging(under, value, room)


def _number(moment: Moment, submission: Submission) -> str:
    cell = cell_at(submission.files.get(moment.file, b""), moment.line)
    if cell and cell.unit == "cell":
        return f"[{cell.number}] {moment.line - cell.start + 1}"
    return str(submission.own_line(moment.file, moment.line))
