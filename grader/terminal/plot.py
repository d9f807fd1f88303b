"""Curves, dots, regions and images in the terminal."""

import math
from collections import defaultdict

from rich.style import Style
from rich.text import Text

from grader.aids.drawing import Drawing, Matrix, Picture, Points
from grader.course.model import Plot
from grader.terminal.console import console, fit, hanging, inline, plain

_Range = tuple[float, float]
_Canvas = list[list[tuple[str, str]]]  # each with its character and its style

_COLOURS = ("green", "magenta", "cyan", "yellow", "red", "blue")
_REGION_COLOURS = ("#0b3d1a", "#451046", "#0b3c45", "#454010", "#4a1212", "#121c52")
_MARKERS, _DOT_MARKERS, _REGION_MARKERS, _SHADES = "*+ox#.", "oX#@%&", " .:-=~", " .:-=+*#%@"
_BRAILLE_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # a character's dots, by row and column
_MOST_POINTS = 400
_MARGIN = 8  # for the ticks
_LEAST_HEIGHT, _MOST_HEIGHT = 4, 14


def plot_lines(plot: Plot, drawing: Drawing, position: int, room: int, height: int) -> list[Text]:
    """The picture for one position of the slider, in about `height` lines. Axes are the same for all positions."""
    head = hanging(Text("  "), plain(plot.title, "bold"), room) if plot.title else []
    foot = [inline(f"  {name}: appears once your code gives it.", "dim") for name in drawing.missing]
    if len(drawing.missing) > 1 and not any(map(_has_anything, drawing.pictures)):
        foot = [inline("  The picture appears once your code gives it.", "dim")]
    if not any(map(_has_anything, drawing.pictures)):
        return head + foot
    picture = drawing.pictures[position]
    if plot.slider:
        head.append(_slider(plot.slider.name, drawing.values, position))
    head += hanging(Text("  "), plain(picture.text), room) if picture.text else []
    body = _image(picture.image, room, height - len(head)) if picture.image else []
    if any(any((*one.curves.values(), *one.dots.values())) for one in drawing.pictures):
        rows = min(max(height - len(head) - len(body) - len(foot) - 3, _LEAST_HEIGHT), _MOST_HEIGHT)
        body += _chart(plot, picture, drawing.pictures, room, rows)
    return head + body + foot


def _has_anything(picture: Picture) -> bool:
    return any((*picture.curves.values(), *picture.dots.values(), picture.image, picture.text))


def _has_colour() -> bool:
    return bool(console().color_system) and not console().no_color and fit("⠁▀") == "⠁▀"


def _slider(name: str, values: list[float], position: int) -> Text:
    length = min(len(values), 21)
    at = round(position * (length - 1) / max(len(values) - 1, 1))
    track = "─" * at + "●" + "─" * (length - 1 - at)
    return Text.assemble(plain(f"  ← {track} →  ", "cyan"), plain(f"{name} = {values[position]:.6g}", "bold cyan"))


def _image(image: Matrix, room: int, height: int) -> list[Text]:
    """A pixel is two columns of a line, or where that is too large, half of one cell."""
    low, high = min(map(min, image)), max(map(max, image))
    levels = [[(pixel - low) / (high - low or 1) for pixel in row[: room - 4]] for row in image]
    width = 2 if 2 * len(levels[0]) <= room - 4 else 1
    if not _has_colour():
        return [Text("    " + "".join(_SHADES[round(level * 9)] * width for level in row)) for row in levels]
    greys = [[f"#{f'{round(level * 255):02x}' * 3}" for level in row] for row in levels]
    if width == 2 and len(greys) <= height:
        return [Text.assemble("    ", *(("██", grey) for grey in row)) for row in greys]
    pairs = zip(greys[::2], [*greys[1::2], ["default"] * len(greys[0])], strict=False)
    return [
        Text.assemble("    ", *(("▀", Style(color=a, bgcolor=b)) for a, b in zip(top, bottom, strict=True)))
        for top, bottom in pairs
    ]


def _chart(plot: Plot, picture: Picture, pictures: list[Picture], room: int, height: int) -> list[Text]:
    everything = [
        point
        for one in pictures
        for points in (*one.curves.values(), *one.dots.values(), one.corners)
        for point in points
    ]
    across, up = (_span([point[axis] for point in everything]) for axis in (0, 1))
    columns = max(min(room - _MARGIN - 4, 5 * height if picture.regions else room), 10)
    cells: _Canvas = [[(" ", "")] * columns for _ in range(height)]
    if picture.regions:
        _shade(cells, picture, across, up)
    keys = []
    # The first curve is the student's, so it goes on top.
    for number, (label, points) in reversed(list(enumerate(picture.curves.items()))):
        _draw_curve(cells, [(_share(x, across), _share(y, up)) for x, y in points], number)
        keys += [plain(f"{'⠶⠶' if _has_colour() else _MARKERS[number]} {label}  ", _COLOURS[number])] if points else []
    keys.reverse()
    for number, (label, points) in enumerate(picture.dots.items()):
        colour = _COLOURS[(number + len(picture.curves)) % len(_COLOURS)]
        for x, y in points:
            _put(cells, _place(y, up[::-1], height), _place(x, across, columns), _DOT_MARKERS[number], f"bold {colour}")
        keys += [plain(f"{_DOT_MARKERS[number]} {label}  ", colour)] if points else []
    ticks = {_place(tick, up[::-1], height): f"{tick:g}" for tick in _ticks(up, height // 2)}
    rows = [
        Text.assemble(plain(f"{ticks.get(row, ''):>{_MARGIN}} {'┤' if row in ticks else '│'}", "dim"), *line)
        for row, line in enumerate(cells)
    ]
    top = hanging(plain(f"  {plot.y_label}   " if plot.y_label else "  ", "italic"), Text().join(keys), room)
    name = plain(f"{plot.x_label:^{columns}}".rstrip(), "italic")
    return [
        *top,
        *rows,
        plain(_x_ticks(across, columns), "dim"),
        *([Text(" " * _MARGIN) + name] if plot.x_label else []),
    ]


def _shade(cells: _Canvas, picture: Picture, across: _Range, up: _Range) -> None:
    (left, low), (right, high) = picture.corners
    regions, height, columns = picture.regions, len(cells), len(cells[0])
    for row in range(height):
        y = up[1] - (row + 0.5) / height * (up[1] - up[0])
        for column in range(columns):
            x = across[0] + (column + 0.5) / columns * (across[1] - across[0])
            value = regions[_place(y, (high, low), len(regions))][_place(x, (left, right), len(regions[0]))]
            kind = int(value + 0.5) % len(_REGION_COLOURS)
            cells[row][column] = (
                (" ", f"on {_REGION_COLOURS[kind]}") if _has_rich_colour() else (_REGION_MARKERS[kind], "")
            )


def _has_rich_colour() -> bool:
    return _has_colour() and console().color_system in ("256", "truecolor")


def _draw_curve(cells: _Canvas, points: Points, number: int) -> None:
    """Braille dots in colour. Without either, each curve gets a character of its own."""
    across, down = 2 * len(cells[0]), 4 * len(cells)
    points = points[:: len(points) // _MOST_POINTS + 1]
    dots = [(_place(x, (0, 1), across), _place(y, (1, 0), down)) for x, y in points]
    patterns: defaultdict[tuple[int, int], int] = defaultdict(int)
    for (x0, y0), (x1, y1) in zip(dots, dots[1:] or dots, strict=False):
        steps = max(abs(x1 - x0), abs(y1 - y0), 1)
        for step in range(steps + 1):
            x, y = round(x0 + (x1 - x0) * step / steps), round(y0 + (y1 - y0) * step / steps)
            patterns[y // 4, x // 2] |= _BRAILLE_BITS[y % 4][x % 2]
    for (row, column), pattern in patterns.items():
        _put(cells, row, column, chr(0x2800 + pattern) if _has_colour() else _MARKERS[number], _COLOURS[number])


def _put(cells: _Canvas, row: int, column: int, character: str, style: str) -> None:
    _, on, background = cells[row][column][1].rpartition("on #")
    cells[row][column] = character, f"{style} {on}{background}" if on else style


def _x_ticks(across: _Range, columns: int) -> str:
    line = ""
    for tick in _ticks(across, columns // 9 + 1):
        start = _MARGIN + 2 + _place(tick, across, columns) - len(f"{tick:g}") // 2
        line += f"{tick:g}".rjust(start - len(line) + len(f"{tick:g}")) if start > len(line) else ""
    return line


def _span(values: list[float]) -> _Range:
    """A little wider where that reaches a round number, so that a curve which nears 1 has a tick there."""
    low, high = min(values), max(values)
    if high - low <= 1e-9 * abs(high):
        return low - 1 - abs(low), high + 1 + abs(high)
    step = _round_step((high - low) / 20)
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def _ticks(span: _Range, most: int) -> list[float]:
    step = _round_step((span[1] - span[0]) / max(most, 3))
    return [
        round(n * step, 15) + 0.0
        for n in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)
    ]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def _share(value: float, span: _Range) -> float:
    return (value - span[0]) / (span[1] - span[0] or 1)


def _place(value: float, span: _Range, count: int) -> int:
    return min(max(int(_share(value, span) * count), 0), count - 1)
