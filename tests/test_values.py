"""Tables, tensors, objects and dates, as inputs and as results."""

import re
import textwrap

import pytest
from batches import course_with, grade_all, steps_of
from support import ROOT, check, learn, make_lesson, write

TABLE = "pd.DataFrame({'name': list('abcdefg'), 'votes': rng.permutation(7), 'share': [0.5, None] + [0.25] * 5})"
RANK = """\
import pandas as pd
def rank(df):
    out = df.sort_values('votes').reset_index(drop=True)
    {}
    return out
"""
OBJECTS = """\
import dataclasses, datetime, enum
class Link:
    def __init__(self, first, rest=None):
        self.first, self.rest = first, rest
@dataclasses.dataclass
class Point:
    x: int
    y: int
Side = enum.Enum('Side', 'LEFT RIGHT')
def chain(n):
    return Link(n, Link(n + 1, Link(n + 2)))
def side(p):
    return Side.LEFT if p.x < p.y else Side.RIGHT
def due(day, part, queue):
    return day + datetime.timedelta(part.denominator + queue.popleft())
"""
GUARDED = """\
class Link:
    def __init__(self, first, rest=None):
        self._first, self.rest = first, rest
    first = property(lambda self: self._first)
"""


def graded(folder, checks, solution, answers):
    """Each answer comes with its points for each step, and words that its feedback must have."""
    course = course_with(folder, checks, solution, "pass", timeout=20)
    rows = grade_all(folder, course, {answer: answer for answer in answers})
    for answer, (steps, words) in answers.items():
        assert (steps_of(rows[answer]), words in rows[answer]["told"]) == (steps, True), rows[answer]["told"]
    return course


@pytest.mark.parametrize("example", re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/values.md").read_text("utf-8")))
def test_the_manuals_examples_run(tmp_path, example):
    pytest.importorskip("torch" if "torch" in example else "pandas")
    work = "import torch\nNet = lambda: torch.nn.Linear(4, 2)" if "torch" in example else RANK.format("")
    work += "" if "torch" in example else "per_year = pd.read_csv('names.csv').groupby('year').births.sum()"
    lesson = "title: T\ntimeout: 20\nsteps:\n- title: S\n  checks:\n" + textwrap.indent(example, "  ")
    table = "year,births\n" + "".join(f"{2000 + n % 2},{2**n}\n" for n in range(10))
    course = make_lesson(tmp_path / "course", lesson, work, **{"starter/names.csv": table})
    assert check(tmp_path, "1", {"work.py": work}, course)["passed"]


def test_tables(tmp_path):
    pytest.importorskip("pandas")
    answers = {
        "out = out.astype({'votes': 'Int64', 'name': 'category', 'share': 'Float64'})": ("1", ""),
        "out = out.astype(object).where(out.notna(), None)": ("1", ""),
        "out.loc[3, 'votes'] = 9": ("0", "column `votes`, row 3, yours has 9 and not 3"),
        "out = df": ("0", "the rows are right but in another order"),
        "del out['share']": ("0", "the column `share` is missing"),
        "out.index += 1": ("0", "has the label 1 and not 0"),
        "out = out.fillna(0)": ("0", "and not a missing value"),
    }
    check = {"value": "rank(df)", "given": {"df": TABLE}, "trials": 3}
    graded(tmp_path, [check], RANK.format(""), {RANK.format(line): told for line, told in answers.items()})


def test_objects_and_dates(tmp_path):
    day = "datetime.date(2024, 2, rng.integers(1, 29))"
    given = {
        "day": day,
        "part": "fractions.Fraction(1, 3)",
        "queue": "collections.deque(rng.integers(1, 5, 2).tolist())",
    }
    checks = [
        {"value": "chain(n)", "given": {"n": "int(rng.integers(9))"}},
        {"value": "side(p)", "given": {"p": "Point(rng.integers(9), y=rng.integers(9))"}},
        {"value": "due(day, part, queue)", "given": given},
    ]
    answers = {
        OBJECTS + GUARDED: ("111", ""),
        OBJECTS.replace("n + 2", "n") + "Link.__eq__ = lambda a, b: True\n": ("011", ".rest.rest.first"),
        OBJECTS.replace("p.x < p.y", "p.x > p.y"): ("101", "Side.LEFT"),
        OBJECTS.replace("day +", "day -"): ("110", "2024-02-"),
    }
    graded(tmp_path, checks, OBJECTS, answers)


def test_iterators(tmp_path):
    work = "import itertools\ndef evens(starts):\n    return {}\n"
    answers = {
        work.format("itertools.count(2 * next(starts), 2)"): ("1", ""),
        work.format("iter(range(2 * next(starts), 100, 2))"): ("0", "and not over 1000 items"),
        work.format("itertools.count(2 * next(starts))"): ("0", "at [1], yours has"),
    }
    check = {"value": "evens(starts)", "given": {"starts": "iter(rng.integers(9, size=2).tolist())"}, "trials": 3}
    graded(tmp_path, [check], work.format("(2 * n for n in itertools.count(next(starts)))"), answers)


def test_an_edition_hands_over_a_real_table(tmp_path):
    pytest.importorskip("pandas")
    table = (
        "pd.DataFrame({'n': pd.array([rng.integers(9), None], 'Int64'), 'k': pd.Categorical(['b', 'a'], ['b', 'a'])},"
        " pd.date_range('2024-01-01', periods=2, name='day'))"
    )
    work = {"work.py": "import pandas\ndef f(df):\n    return df.k.cat.codes, df.index.day, df.n.dtype.name\n"}
    check = {"value": "f(df)", "given": {"df": table}, "trials": 1}
    course = course_with(tmp_path, [check], work["work.py"], "pass", timeout=20)
    done = learn("--course", course, "publish", "--out", "edition", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    write(tmp_path / "mine", work)
    done = learn("--course", "edition", "check", "1", "mine", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_tensors(tmp_path):
    pytest.importorskip("torch")
    work = "import torch\ndef slope(x):\n    ({}).sum().backward()\n    return x.grad\n"
    given = {"x": "torch.tensor(rng.normal(size=3), dtype=torch.float32, requires_grad=True)"}
    answers = {work.format("x * x * x"): ("1", "")}
    graded(tmp_path, [{"value": "slope(x)", "given": given, "trials": 3}], work.format("x**3"), answers)


def test_large_tables(tmp_path):
    pytest.importorskip("pandas")
    work = """\
import numpy as np, pandas as pd
def table():
    n = np.arange(70_000)
    df = pd.DataFrame({{'word': np.array(['a', 'b'])[n % 2], 'n': n // 3, 'x': np.where(n % 9, n / 7, np.nan)}})
    {}
    return df
"""
    answers = {
        work.format("df.x *= 1 + 1e-12; df.n *= 1.0"): ("1", ""),
        work.format("df.loc[69_999, 'n'] += 1"): ("0", "row 69999, yours has 23334 and not 23333"),
        work.format("df = df[::-1].reset_index(drop=True)"): ("0", "right but in another order"),
        work.format("df.x += df.x * 1e-5"): ("0", "column `x`, row 1, yours has 0.14285857"),
    }
    graded(tmp_path, [{"value": "table()"}], work.format("pass"), answers)
