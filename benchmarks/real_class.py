"""Grading a class of beginners, with every wrong answer diagnosed, beside pytest with pytest-timeout."""

import json

from beginners import DRAWN, EXAMPLES, TWO_PLACES, answers
from bench import PEERS, row, write
from classes import grade_folder, in_turns, pytest_on

SUITE = f"""import pytest
from work import merge


@pytest.mark.parametrize(("a", "b"), {EXAMPLES})
def test_merge(a, b):
    wanted = sorted(a + b)
    assert merge(a, b) == wanted
"""


def real_class(bench, size=400):
    checks = [DRAWN, *({"value": f"merge({a}, {b})"} for a, b in EXAMPLES)]
    lesson = json.dumps({"title": "Merge", "steps": [{"title": "Merge two sorted lists", "checks": checks}]})
    course = bench.scratch / "beginners"
    write(course / "lesson-01", {"lesson.yaml": lesson, "starter/work.py": "", "solution/work.py": TWO_PLACES})
    sources, are_right = zip(*answers(size), strict=True)
    write(bench.scratch / "merges", {f"{number}/work.py": source for number, source in enumerate(sources)})
    folders = [bench.scratch / f"merges-pytest/{number}" for number in range(size)]
    for folder, source in zip(folders, sources, strict=True):
        write(folder, {"work.py": source, "test_work.py": SUITE})

    bench.install_tool("pytest-timeout", PEERS["pytest"][0], "pytest-timeout==2.4.0")

    def pytest_rate(turn):
        """On a quarter of the class."""
        part = slice(turn * size // 4, (turn + 1) * size // 4)
        rate, passes = pytest_on(bench, folders[part], "pytest -q --timeout 5", "pytest-timeout")
        assert all(passed for passed, is_right in zip(passes, are_right[part], strict=True) if is_right)
        return rate

    def own_rate(_):
        seconds, _, full_marks = grade_folder(bench, bench.scratch / "merges", "1", course)
        assert full_marks == sum(are_right)
        return size / seconds

    baseline, rate = in_turns(pytest_rate, own_rate, rounds=4)
    row("pytest with pytest-timeout, two at a time", f"{baseline:.1f} a second", "1 x")
    row(f"`learn grade`, {size}", f"{rate:.0f} a second", f"{rate / baseline:.1f} x")
    for folder in sorted(bench.programs.glob("*/answers")) if bench.programs else ():
        _real_programs(bench, folder)


def _real_programs(bench, folder):
    """pytest would run strangers' code with nothing around it, so these have no peer."""
    programs = {path.name: path.read_bytes() for path in folder.glob("*.py")}
    source = write(bench.scratch / f"real-{folder.parent.name}", programs)
    seconds, _, full_marks = grade_folder(bench, source, folder.parent.name, bench.programs)
    work = f"`learn grade`, {len(programs)} real programs for {folder.parent.name}, {len(programs) - full_marks} wrong"
    row(work, f"{len(programs) / seconds:.0f} a second", "")
