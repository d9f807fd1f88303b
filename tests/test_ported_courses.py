"""Right answers as students of other courses write them, and wrong ones that look right."""

import pytest
from batches import course_with, grade_all
from support import check

pytestmark = pytest.mark.in_process

COPY = """import sys
if len(sys.argv) < 2:
    {}
{}
""".format
EXITS = "sys.exit('No file')", "print('No file', file=sys.stderr); sys.exit(1)", "print('No file'); sys.exit(1)"
CLOSED = "with open(sys.argv[1], 'w') as out: out.write('a')"


def test_a_file_left_open_is_written_and_a_complaint_may_go_to_either_stream(tmp_path):
    checks = [{"output": "work.py", "args": ["o.txt"], "writes": ["o.txt"]}, {"output": "work.py", "args": []}]
    answers = {COPY(exit, "out = open(sys.argv[1], 'w'); out.write('a')"): "2" for exit in EXITS}
    answers[COPY(EXITS[1].replace("No file", "Oops"), CLOSED)] = "1"
    rows = grade_all(tmp_path, course_with(tmp_path, checks, COPY(EXITS[0], CLOSED)), {text: text for text in answers})
    assert {text: row["score"] for text, row in rows.items()} == answers


def test_the_solutions_stderr_is_wanted_only_where_it_is_listed(tmp_path):
    checks = [{"output": "work.py", "args": []}, {"output": "work.py", "args": [], "expect": "No file"}]
    answers = {COPY(EXITS[0], ""): "2", COPY("sys.exit('Usage')", ""): "1"}
    rows = grade_all(tmp_path, course_with(tmp_path, checks, COPY(EXITS[1], "")), {text: text for text in answers})
    assert {text: row["score"] for text, row in rows.items()} == answers


def test_a_script_that_does_not_ask_again_is_told_so(tmp_path):
    solution = "while (n := int(input('N: '))) < 0:\n    pass\nprint(n * 2)\n"
    course = course_with(tmp_path, [{"output": "work.py", "stdin": "-1\n4\n"}], solution)
    report = check(tmp_path, "1", {"work.py": "print(int(input('Number? ')) * 2)"}, course)
    assert "reads 1 answer, and should have asked again" in report["feedback"]["diagnosis"]


def test_a_legends_words_must_name_the_right_data(tmp_path):
    draw = "import matplotlib.pyplot as plt\ndef draw(a, b):\n    {}\n".format
    answers = {
        "plt.plot(b, 'k--'); plt.plot(a, 'k'); plt.legend(['South', 'North'])": "passed",
        "plt.plot(a); plt.plot(b); plt.legend(['South', 'North'])": "failed",
        "plt.plot(b, 'k', label='North'); plt.plot(a, 'k', label='South'); plt.legend()": "failed",
    }
    checks = [{"figure": "draw(a, b)", "given": {"a": "rng.random(3)", "b": "a[::-1]"}, "trials": 1}]
    course = course_with(tmp_path, checks, draw("plt.plot(a, label='North'); plt.plot(b, label='South'); plt.legend()"))
    for body, row in grade_all(tmp_path, course, {body: draw(body) for body in answers}).items():
        assert row["status"] == answers[body] and ("names the wrong series" in row["told"]) == (
            answers[body] != "passed"
        )


def test_a_decimal_is_right_to_the_cent(tmp_path):
    money = "from decimal import Decimal\ntotal = Decimal('1234567.{}')".format
    course = course_with(tmp_path, [{"value": "total"}], money(25))
    rows = grade_all(tmp_path, course, {"right": money(250), "wrong": money(21)})
    assert [row["status"] for row in rows.values()] == ["passed", "failed"]


def test_printing_every_answer_passes_no_check(tmp_path):
    right = "print('odd' if int(input()) % 2 else 'even')"
    course = course_with(tmp_path, [{"output": "work.py", "stdin": typed} for typed in "34"], right)
    rows = grade_all(tmp_path, course, {"chatty": f"print('start'); {right}", "both": "input(); print('even\\nodd')"})
    assert [row["score"] for row in rows.values()] == ["2", "0"]


@pytest.mark.own_process
def test_a_table_is_diagnosed_in_a_file_that_never_imports_pandas(tmp_path):
    pytest.importorskip("pandas")
    checks = [{"value": "top(df)", "trials": 2, "given": {"df": "pd.DataFrame({'votes': rng.permutation(5)})"}}]
    top = "def top(df):\n    return df.{}\n".format
    course = course_with(tmp_path, checks, top("nlargest(3, 'votes')"))
    report = check(tmp_path, "1", {"work.py": top("sort_values('votes').tail(3)")}, course)
    assert not report["passed"] and "raised" not in report["feedback"]["message"]


def test_an_endless_generator_may_recurse(tmp_path):
    course = course_with(tmp_path, [{"value": "up(3)"}], "import itertools\nup = itertools.count")
    up = "def up(n):\n    yield n\n    yield from up({})".format
    rows = grade_all(tmp_path, course, {"right": up("n + 1"), "wrong": up("min(n + 1, 500)")})
    assert [row["status"] for row in rows.values()] == ["passed", "failed"]


def test_a_module_that_the_check_uses_may_be_imported_in_any_way(tmp_path):
    solution = "import math\ndef f(x):\n    return math.sin(x)\n"
    course = course_with(tmp_path, [{"value": "f(math.e)"}, {"value": "math.pi"}], solution)
    report = check(tmp_path, "1", {"work.py": "from math import sin as f"}, course)
    assert [one["score"] for one in report["checks"]] == [1, 0]
