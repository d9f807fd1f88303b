"""What a matplotlib figure shows, in a form that does not depend on how it was drawn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

from checks.observation import NAMED_DATA

Series = dict[str, Any]
_CONTOURS = "learn_contours"


def figure_drawn_by(run: Callable[[], object]) -> list[dict[str, Any]]:
    """The plots of the figure that the code gives, or else of the last one that it drew on."""
    pyplot = import_module("matplotlib.pyplot")
    figures = [pyplot.figure(number) for number in pyplot.get_fignums()]  # The file may draw as it loads.
    try:
        with _noting_new_figures(figures, pyplot.Figure) as wiped, _noting_contours():
            given = run()
        figure = getattr(given, "figure", given)
        shown = [_plots(one) for one in ([figure] if isinstance(figure, pyplot.Figure) else figures)]
        return next(filter(None, reversed([*wiped, *shown])), [])
    finally:
        pyplot.close("all")


@contextmanager
def _noting_new_figures(figures: list[Any], figure_class: Any) -> Iterator[list[list[dict[str, Any]]]]:
    """A figure that is closed or cleared once it has been shown still counts, and pyplot keeps no list of those."""
    clear, wiped = figure_class.clear, []

    def note_and_clear(figure: Any, *arguments: Any, **options: Any) -> Any:
        if figure in figures:
            wiped.append(_plots(figure))
        else:
            figures.append(figure)  # Each figure clears itself as it is made.
        return clear(figure, *arguments, **options)

    figure_class.clear = note_and_clear
    try:
        yield wiped
    finally:
        figure_class.clear = clear


@contextmanager
def _noting_contours() -> Iterator[None]:
    """matplotlib keeps only the lines, and how many there are is style."""
    contours = import_module("matplotlib.contour").QuadContourSet
    start = contours.__init__

    def note_and_start(drawn: Any, axes: Any, *data: Any, **options: Any) -> None:
        start(drawn, axes, *data, **options)
        if np.ndim(heights := data[2] if len(data) > 2 else data[0]) == 2:
            vars(axes).setdefault(_CONTOURS, []).append(_filled(heights))

    contours.__init__ = note_and_start
    try:
        yield
    finally:
        contours.__init__ = start


def _plots(figure: Any) -> list[dict[str, Any]]:
    drawn = [(axes, _marks(axes)) for axes in figure.axes if axes.get_label() != "<colorbar>"]
    drawn = [(axes, marks) for axes, marks in drawn if any(marks.values())]
    drawn.sort(key=lambda pair: (-round(pair[0].get_position().y1, 2), round(pair[0].get_position().x0, 2)))
    heading = " ".join(text.get_text() for text in figure.texts) if len(drawn) == 1 else ""
    return [marks | _texts(axes, heading) | {NAMED_DATA: _named_data(axes)} for axes, marks in drawn]


def _texts(axes: Any, heading: str) -> dict[str, str]:
    legend = axes.get_legend()
    texts = {
        "title": "".join(axes.get_title(side) for side in ("left", "center", "right")) or heading,
        "x label": axes.get_xlabel(),
        "y label": axes.get_ylabel(),
        "x scale": axes.get_xscale(),
        "y scale": axes.get_yscale(),
        "legend": ", ".join(sorted(text.get_text() for text in legend.get_texts())) if legend else "",
    }
    return {name: text.strip() for name, text in texts.items()}


def _named_data(axes: Any) -> dict[str, float]:
    """For each word of the legend, a number that sums up the marks that look like its sample, where that is clear."""
    legend, found = axes.get_legend(), {}
    samples = getattr(legend, "legend_handles", None) or getattr(legend, "legendHandles", ())
    for text, sample in zip(legend.get_texts() if legend else (), samples, strict=False):
        alike = [(label, pairs) for label, look, pairs in _looks(axes) if look == _look(sample)]
        alike = [series for series in alike if series[0] == text.get_text()] or alike
        if len(alike) == 1:
            heights = np.nan_to_num([y for _, y in sorted(alike[0][1], key=_rough)])
            found[text.get_text().strip()] = float(np.average(heights, weights=np.arange(len(heights)) + 1))
    return found


def _looks(axes: Any) -> Iterator[tuple[str, object, list[list[float]]]]:
    """Each series' label, its look and its data. A bar's height is its length, whichever way it lies."""
    for line in (line for line in axes.get_lines() if len(line.get_xydata())):
        yield line.get_label(), _look(line), line.get_xydata().tolist()
    for dots in _scatters(axes):
        if len(dots.get_offsets()):
            yield dots.get_label(), _look(dots), np.asarray(dots.get_offsets(), float).tolist()
    for bars in (group for group in _bar_groups(axes) if len(group)):
        yield bars.get_label(), _look(bars[0]), [[0, length] for length in bars.datavalues.tolist()]


def _look(mark: Any) -> object:
    colours = import_module("matplotlib.colors").to_rgba_array
    if hasattr(mark, "get_marker"):
        return colours(mark.get_color()).tolist(), mark.get_linestyle(), str(mark.get_marker())
    return np.unique(colours(mark.get_facecolor()), axis=0).tolist() if hasattr(mark, "get_facecolor") else None


def _scatters(axes: Any) -> list[Any]:
    """Before matplotlib 3.8, each level of a contour is such a collection too, with no sizes."""
    return [one for one in axes.collections if type(one).__name__ == "PathCollection" and len(one.get_sizes())]


def _bar_groups(axes: Any) -> list[Any]:
    return [group for group in axes.containers if type(group).__name__ == "BarContainer"]


def _marks(axes: Any) -> dict[str, list[Any]]:
    lines, points, bars, wedges = [], [], [], []
    caps = [cap for group in axes.containers if type(group).__name__ == "ErrorbarContainer" for cap in group[1]]
    for line in (line for line in axes.get_lines() if line.get_visible() and len(line.get_xydata())):
        if line in caps:
            continue
        pairs = line.get_xydata().tolist()
        if line.get_linestyle() == "None":
            points += pairs
        else:
            lines.append(min(pairs, pairs[::-1]))
    for collection in _scatters(axes):
        points += np.asarray(collection.get_offsets(), float).tolist()
    for group in _bar_groups(axes):
        for bar in group:
            x, y, width, height = bar.get_x(), bar.get_y(), bar.get_width(), bar.get_height()
            bars.append(
                [x + width, y + height / 2] if group.orientation == "horizontal" else [x + width / 2, y + height]
            )
    for wedge in (patch for patch in axes.patches if type(patch).__name__ == "Wedge"):
        wedges.append({"label": wedge.get_label(), "share": abs(wedge.theta2 - wedge.theta1) / 360})
    return {
        "lines": [_series(axes, pairs) for pairs in sorted(lines, key=_rough)],
        "points": [_series(axes, sorted(points, key=_rough))] if points else [],
        "bars": [_series(axes, sorted(bars, key=_rough))] if bars else [],
        "wedges": sorted(wedges, key=lambda wedge: (wedge["label"], wedge["share"])),
        "images": [{"values": _filled(image.get_array())} for image in axes.get_images()],
    } | _further_marks(axes)


def _further_marks(axes: Any) -> dict[str, list[Any]]:
    sorts = import_module("matplotlib.collections")
    outlines = [path for one in axes.collections if isinstance(one, sorts.PolyCollection) for path in one.get_paths()]
    outlines += [patch.get_path() for patch in axes.patches if type(patch).__name__ == "Polygon"]
    areas = [_corners(ring) for path in outlines for ring in path.to_polygons()]
    groups = (one for one in axes.collections if isinstance(one, sorts.LineCollection))
    segments = sorted((sorted(line.tolist()) for group in groups for line in group.get_segments()), key=_rough)
    meshes = (one.get_array() for one in axes.collections if isinstance(one, sorts.QuadMesh))
    # Lines over a fill are one.
    contours = sorted({tuple(_rough(z)): z for z in vars(axes).get(_CONTOURS, ())}.items())
    return {
        "areas": [_series(axes, corners) for corners in sorted(areas, key=_rough)],
        "segments": [_series(axes, [end for line in segments for end in line])] if segments else [],
        "meshes": [{"values": _filled(values)} for values in meshes],
        "contours": [{"values": heights} for _, heights in contours],
    }


def _corners(ring: Any) -> list[list[float]]:
    """Of a closed outline, without the points along a level or an upright edge."""
    ring = ring[(ring != np.roll(ring, 1, axis=0)).any(axis=1)]
    is_straight = ((ring == np.roll(ring, 1, axis=0)) & (ring == np.roll(ring, -1, axis=0))).any(axis=1)
    return sorted(ring[~is_straight].tolist(), key=_rough)


def _filled(values: Any) -> Any:
    return np.ma.filled(np.ma.array(values, dtype=float), np.nan)


def _rough(numbers: Any) -> list[float]:
    """A key to sort by that rounding does not upset."""
    return [float(f"{number:.9g}") for number in np.nan_to_num(np.ravel(numbers))]


def _series(axes: Any, pairs: list[list[float]]) -> Series:
    return {
        f"{name} values": _named(axis, [pair[column] for pair in pairs])
        for column, (name, axis) in enumerate((("x", axes.xaxis), ("y", axes.yaxis)))
    }


def _named(axis: Any, positions: list[float]) -> list[Any]:
    """Where the ticks are words, each position is known by its word, whether it was plotted or set afterwards."""
    if type(axis.get_major_formatter()).__name__ not in ("StrCategoryFormatter", "FixedFormatter", "FuncFormatter"):
        return positions
    words = {
        round(tick, 6): label.get_text()
        for tick, label in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
    }
    named = [words.get(round(position, 6), "") for position in positions]
    return named if all(any(letter.isalpha() for letter in word) for word in named) else positions
