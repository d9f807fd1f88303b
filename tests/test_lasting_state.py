"""Mistakes about where a value lives: in a module, a class or a copy."""

import pytest
from batches import course_with
from support import check_directly

TALLY = (
    "class Tally:\n    made = 0\n{}\n    def add(self, word):\n        Tally.made += 1\n{}\n        return self.seen\n"
)
OWN = "    def __init__(self, name):\n        self.seen = {}"
FILED = "        self.seen.setdefault(word, []).append(1)"
MISTAKES = {
    "in the class": (
        TALLY.format("    seen = {}\n    def __init__(self, name): pass", FILED),
        "`seen` belongs to the class, so every `Tally` shares it",
    ),
    "in the module": (
        TALLY.format(OWN, "        ALL.setdefault(word, []).append(1)\n        self.seen = ALL") + "ALL = {}\n",
        "`ALL` is made only once",
    ),
    "never set up": (TALLY.format(OWN.replace("__init__", "_init_"), FILED), "`Tally` has no `__init__`"),
}


def diagnosis(course, work, sandbox):
    return check_directly(course / "lesson-01", {"work.py": work}, sandbox)["feedback"]["diagnosis"]


@pytest.mark.parametrize("name", MISTAKES)
def test_the_place_of_the_value_is_named(tmp_path, sandbox, name):
    check = {"value": "Tally('a').add(n)", "given": {"n": "int(rng.integers(9))"}, "trials": 4}
    work, words = MISTAKES[name]
    assert words in diagnosis(course_with(tmp_path, [check], TALLY.format(OWN, FILED)), work, sandbox)


def test_a_change_to_a_copy_of_a_column_is_named(tmp_path, sandbox):
    pytest.importorskip("pandas", minversion="3")
    check = {"value": "fill(df)", "given": {"df": "pd.DataFrame({'n': [rng.random(), None]})"}, "trials": 4}
    course = course_with(tmp_path, [check], "def fill(df):\n    return df.fillna(0)\n")
    work = "def fill(df):\n    df['n'].fillna(0, inplace=True)\n    return df\n"
    assert "`df['n']` is a copy" in diagnosis(course, work, sandbox)
