"""What a step's plot shows of a program, for each value of its slider."""

import ast
import textwrap

from msgspec import Struct

from checks.observation import Evaluate, Observation, TrialInput
from checks.source import split_result
from checks.text import visible
from checks.values import Group, Value, entries, grid
from grader import limits
from grader.course.model import Plot
from grader.judge.program import Program

Points = list[tuple[float, float]]
Matrix = list[list[float]]

_LARGEST = 1e100
_MOST_VALUES, _LARGEST_IMAGE = 101, 100
_PLOT_TIME = 3  # as a multiple of the time that a check may take
_REGION_SHAPE = 24, 48

# Each part is tried by itself, so one that the student has yet to write does not spoil the others.
_PART = """\
try:
    x = {x}
{statements}
    __frame[{key!r}] = {result}
except Exception as __error:
    __problems[{key!r}] = f"it raises {{type(__error).__name__}}: {{__error}}"
"""
_GRID = """\
__dots = np.concatenate([part for key, part in __frame.items() if key.startswith("dots ")])
__margin = 0.25 * np.ptp(__dots, axis=0)
__low, __high = __dots.min(axis=0) - __margin, __dots.max(axis=0) + __margin
__across, __up = np.meshgrid(np.linspace(__low[0], __high[0], {1}), np.linspace(__high[1], __low[1], {0}))
points = np.column_stack([__across.ravel(), __up.ravel()])
""".format(*_REGION_SHAPE)


class Picture(Struct, frozen=True):
    """Parts that the program cannot give are left out."""

    curves: dict[str, Points]
    dots: dict[str, Points]
    image: Matrix
    regions: Matrix  # from the top left, over `corners`
    corners: Points
    text: str


class Drawing(Struct, frozen=True):
    values: list[float]  # the slider's. Without one, a single 0
    pictures: list[Picture]
    missing: dict[str, str]  # by its name, why a part is in no picture


def draw(plot: Plot, program: Program) -> Drawing:
    probe = Evaluate(file=plot.file, code=_code(plot), trials=(TrialInput(),))
    seconds = _PLOT_TIME * program.reference.lesson.spec.timeout
    (seen,) = program.sandbox.observe(object(), program.delivery, probe, seconds, limits.REPLIES, program.skipped)
    values, frames, problems = seen.value.items if _length(seen.value) == 3 else (None, None, None)  # type: ignore[union-attr]
    pictures = [_picture(plot, _pairs(frame)) for frame in (frames.items if isinstance(frames, Group) else ())]
    missing = {
        name: _why(seen) or visible(str(_pairs(problems).get(key, f"it does not give {_FORMS[key.split()[0]]}")), 200)
        for key, name in _parts(plot).items()
        if not any(_shows(picture, key) for picture in pictures)
    }
    count = min(len(entries(values)), len(pictures))
    return Drawing(entries(values)[:count], pictures[:count], missing)


_FORMS = {
    "curve": "a finite number for each x",
    "dots": "an array of shape (n, 2)",
    "image": f"a 2-D array of numbers, at most {_LARGEST_IMAGE} each way",
    "regions": "a number for each point",
    "text": "any text",
}


def _parts(plot: Plot) -> dict[str, str]:
    """Each part's key, and its name for the student."""
    names = {f"curve {label}": label for label in plot.curves} | {f"dots {label}": label for label in plot.dots}
    others = {"image": "the image", "regions": "the boundary", "text": "the caption"}
    return names | {key: name for key, name in others.items() if getattr(plot, key)}


def _code(plot: Plot) -> str:
    def part(key: str, code: str, form: str, before: str = "") -> str:
        statements, result = map(ast.unparse, split_result(code))
        body = textwrap.indent(before + statements, "    ")
        return _PART.format(x=f"({plot.x or None}\n)", statements=body, key=key, result=form.format(f"({result})"))

    parts = [part(f"curve {name}", code, "(np.copy(x), np.copy({}))") for name, code in plot.curves.items()]
    parts += [part(f"dots {name}", code, "np.array({}, float)") for name, code in plot.dots.items()]
    parts += [part("image", plot.image, "np.array({}, float)")] if plot.image else []
    regions = f"(np.reshape({{}}, {_REGION_SHAPE}) * 1.0, [__low, __high])"
    parts += [part("regions", plot.regions, regions, _GRID)] if plot.regions else []
    parts += [part("text", plot.text, "str({})[:2000]")] if plot.text else []
    name, values = (plot.slider.name, plot.slider.values) if plot.slider else ("__value", "[0]")
    loop = ast.parse(f"for {name} in __values:\n    __frames.append(__frame := {{}})").body[0]
    loop.body += ast.parse("".join(parts)).body  # type: ignore[attr-defined]
    start = f"__values, __frames, __problems = np.ravel(({values}\n)).tolist()[:{_MOST_VALUES}], [], {{}}"
    return f"{plot.setup.strip()}\n{start}\n{ast.unparse(loop)}\n(__values, __frames, __problems)"


def _why(seen: Observation) -> str:
    if seen.failure is None or seen.value is not None:
        return ""
    if seen.failure.limit:
        return f"it hits the {seen.failure.limit} limit"
    return visible(f"it raises {seen.failure.kind}: {seen.failure.message}", 200)


def _shows(picture: Picture, key: str) -> bool:
    kind, _, label = key.partition(" ")
    return bool(picture.curves[label] if kind == "curve" else picture.dots[label] if label else getattr(picture, kind))


def _picture(plot: Plot, frame: dict[Value, Value]) -> Picture:
    regions, corners = _two(frame.get("regions"))
    return Picture(
        curves={label: _curve(*_two(frame.get(f"curve {label}"))) for label in plot.curves},
        dots={label: _points(frame.get(f"dots {label}")) for label in plot.dots},
        image=_rows(frame.get("image")),
        regions=_rows(regions) if len(_points(corners)) == 2 else [],
        corners=_points(corners),
        text=visible(text, 2000) if isinstance(text := frame.get("text"), str) and text != "None" else "",
    )


def _curve(x: Value, y: Value) -> Points:
    positions, heights = entries(x), entries(y)
    if positions and len(positions) != len(heights):
        return []
    return _finite(list(zip(positions or range(len(heights)), heights, strict=True)))


def _points(value: Value) -> Points:
    shape, numbers = grid(value) or ((), [])
    return _finite(list(zip(numbers[::2], numbers[1::2], strict=True))) if shape[1:] == (2,) else []


def _finite(points: Points) -> Points:
    return [(x, y) for x, y in points if abs(x) < _LARGEST and abs(y) < _LARGEST]


def _rows(value: Value) -> Matrix:
    shape, numbers = grid(value) or ((), [])
    if len(shape) != 2 or not 0 < min(shape) <= max(shape) <= _LARGEST_IMAGE:
        return []
    numbers = [number if abs(number) < _LARGEST else 0.0 for number in numbers]
    return [numbers[start : start + shape[1]] for start in range(0, len(numbers), shape[1])]


def _length(value: Value) -> int:
    return len(value.items) if isinstance(value, Group) else 0


def _two(value: Value) -> tuple[Value, Value]:
    return (value.items[0], value.items[1]) if isinstance(value, Group) and len(value.items) == 2 else (None, None)


def _pairs(value: Value) -> dict[Value, Value]:
    return value.pairs() if isinstance(value, Group) and value.is_keyed else {}
