"""What real courses bring: existing suites, figures, whole programs and libraries."""

import json
import re
import zipfile

import pytest
from batches import course_with, grade_all, notebook
from support import PATIENCE, check, learn, make_lesson, write

from grader.course.reader import read_lesson
from grader.judge.reference import Reference
from grader.judge.results import judge

pytestmark = pytest.mark.in_process

IN_A_CELL = "import learn_grader; learn_grader.check()"
GRADES = "def letter(score):\n    if score >= 50:\n        return 'P'\n    return 'F'\n"
PYTEST = """
import pytest
from work import letter

@pytest.fixture
def top():
    return 100

@pytest.mark.parametrize("score, wanted", [(49, "F"), (50, "P")])
def test_edge(score, wanted):
    assert letter(score) == wanted

def test_top(top):
    assert letter(top) == "P"

def test_text_is_refused():
    with pytest.raises(TypeError):
        letter("a")

@pytest.mark.skip
def test_not_yet():
    assert False
"""
UNITTEST = """
import unittest
import work

class Letters(unittest.TestCase):
    def setUp(self):
        self.edge = 50
    def test_low(self):
        self.assertEqual(work.letter(0), "F")
    def test_edge(self):
        self.assertEqual(
            work.letter(self.edge), "P"
        )
    def test_high(self):
        for score in 60, 99:
            with self.subTest(score):
                self.assertEqual(work.letter(score), "P")
    def test_text(self):
        self.assertRaises(TypeError, work.letter, "a")
"""
STRICT = GRADES.replace(">=", ">")


@pytest.fixture(
    scope="module", params=[{"starter/test_work.py": PYTEST}, {"test_work.py": UNITTEST}], ids=["pytest", "unittest"]
)
def suite(request, tmp_path_factory):
    checks = [{"tests": "test_work.py", "points": 4}]
    return course_with(tmp_path_factory.mktemp("suite"), checks, GRADES, **request.param)


def test_each_test_earns_its_share_and_nothing_else_earns_any(tmp_path, suite):
    nothing = "def letter(score):\n    return score + 0\n"
    answers = {
        "right": "def letter(score):\n    return 'FP'[score > 49]\n",
        "one test fails": STRICT,
        "wrong only in a subtest or a fixture": GRADES.replace("score >= 50", "50 <= score < 99"),
        "skips": "import pytest\ndef letter(score):\n    pytest.skip()\n",
        "skips as unittest does": "import unittest\ndef letter(score):\n    raise unittest.SkipTest\n",
        "exits": "import sys\ndef letter(score):\n    sys.exit(0)\n",
        "ends the session": "import pytest\ndef letter(score):\n    pytest.exit('', 0)\n",
        "quits the debugger": "import bdb\ndef letter(score):\n    raise bdb.BdbQuit\n",
        "has a file with the grader's name": {"work.py": f"import grader\n{GRADES}", "grader.py": ""},
        "own tests": {"work.py": nothing, "test_work.py": "def test_edge(): pass"},
        "own conftest": {"work.py": nothing, "conftest.py": "import work\nwork.letter = lambda s: 'FP'[s > 49]"},
    }
    scores = {name: row["score"] for name, row in grade_all(tmp_path, suite, answers).items()}
    assert list(scores.values()) == ["4", "3", "3", "0", "0", "0", "0", "0", "4", "1", "1"], scores


def test_a_failing_test_shows_its_assertion_and_is_diagnosed_from_an_edition(tmp_path, suite):
    assert learn("--course", suite, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    report = check(tmp_path, "1", {"work.py": STRICT}, tmp_path / "edition")
    assert (report["score"], report["checks"][0]["status"], report["feedback"]["line"]) == (3, "failed", 2)
    assert "Look at the `>`" in report["feedback"]["diagnosis"]
    assert re.search(r"asserts .*letter\(.*\nfinds .*'F'", report["feedback"]["message"]), report


WITH_FIXTURES = """
import logging, unittest
import pytest
import work

@pytest.fixture
def saved(tmp_path):
    assert not any(tmp_path.iterdir())
    (tmp_path / "letter").write_text(work.letter(50))
    return tmp_path / "letter"

def test_files(request):
    assert request.getfixturevalue("saved").read_text() == "P"

def test_streams(capsys, caplog, monkeypatch):
    monkeypatch.setattr(work, "score", 7, raising=False)
    print(work.letter(work.score))
    logging.warning("said")
    assert (capsys.readouterr().out, caplog.messages) == ("F\\n", ["said"])

@pytest.mark.xfail
def test_expected_to_fail():
    assert False

class Shared(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = work.letter(100)
    def test_top(self):
        self.assertEqual(self.top, "P")
"""


@pytest.mark.own_process
def test_fixtures_work_for_every_student_and_every_edit(tmp_path):
    course = course_with(tmp_path, [{"tests": "test_work.py", "points": 3}], GRADES, **{"test_work.py": WITH_FIXTURES})
    spoils = f"import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n{STRICT}"
    rows = grade_all(tmp_path, course, {"patches pytest": spoils, "strict": STRICT, "right": f"{GRADES}x = 1"})
    assert (rows["strict"]["score"], rows["right"]["score"]) == ("2", "3")
    assert "Look at the `>`" in rows["strict"]["told"]


WITH_HELPERS = """
import unittest
from helpers import edge, low

def test_edge():
    assert edge() == "P"

class TestLow:
    def test_low(self):
        assert low() == "F"

class Both(unittest.TestCase):
    def test_both(self):
        self.assertEqual(low() + edge(), "FP")
"""


def test_a_mistake_is_found_behind_helpers_and_at_the_top_level(tmp_path):
    helpers = "from work import letter\nlow, edge = (lambda: letter(49)), (lambda: letter(50))"
    files = {"starter/helpers.py": helpers, "test_work.py": WITH_HELPERS}
    course = course_with(tmp_path, [{"tests": "test_work.py"}], GRADES, **files)
    rows = grade_all(tmp_path, course, {"inside": STRICT, "above": f"MARK = 51\n{GRADES.replace('50', 'MARK')}"})
    assert "Look at the `>`" in rows["inside"]["told"] and "`51`" in rows["above"]["told"], rows


def test_a_hidden_suite_is_never_handed_out(tmp_path):
    checks = [{"value": "letter(3)"}, {"tests": "test_work.py", "hidden": True}]
    course = course_with(tmp_path / "a", checks, GRADES, **{"starter/test_work.py": PYTEST})
    assert "move it beside lesson.yaml" in learn("--course", course, "verify", cwd=tmp_path).stdout
    course = course_with(tmp_path / "b", checks, GRADES, **{"test_work.py": PYTEST})
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert not any(b"test_edge" in path.read_bytes() for path in (tmp_path / "edition").rglob("*") if path.is_file())


@pytest.mark.own_process
def test_doctests_are_the_solutions(tmp_path):
    documented = GRADES.replace(":\n", ':\n    """\n    >>> letter(50)\n    \'P\'\n    """\n', 1)
    course = course_with(tmp_path, [{"tests": "work.py"}], documented)
    assert check(tmp_path, "1", {"work.py": GRADES}, course)["passed"]
    feedback = check(tmp_path, "1", {"work.py": documented.replace("'P'", "'p'")}, course)["feedback"]
    assert ">>> letter(50)" in feedback["message"] and "finds    'p'" in feedback["message"]


PLOT = "import matplotlib.pyplot as plt\ndef draw(ys):\n    {}\n".format
LINE = "plt.plot(ys); plt.title('Loss'); plt.xlabel('step')"
BARS = "plt.bar(['a', 'b', 'c'], ys)"
AREA, ERRORS = "plt.fill_between(range(3), ys)", "plt.errorbar(range(3), ys, ys / 2)"
CONTOURS = "plt.contourf([ys, -ys])"
FIGURE = {"figure": "draw(ys)", "given": {"ys": "rng.random(3)"}, "trials": 2}
FIGURES = {
    LINE: {
        "_, ax = plt.subplots(); ax.plot([0, 1, 2], ys, 'ro-'); ax.set(title='Loss', xlabel='step'); plt.close()": None,
        "plt.plot(ys); plt.suptitle('Loss'); plt.xlabel('step'); plt.show(); plt.clf()": None,
        f"{LINE}; {AREA}": None,
        "plt.plot(ys); plt.title('Loss')": "The x label is missing",
        LINE.replace("plot(ys)", "plot([1, 2, 3], ys)"): "x values of the lines",
        LINE.replace("plot(ys)", "scatter([0, 1, 2], ys)"): "number of lines",
        "plt.figure()": "Nothing is drawn",
    },
    BARS: {
        "plt.bar(range(3), ys, width=0.3); plt.xticks(range(3), 'abc')": None,
        "plt.bar(['c', 'b', 'a'], ys)": "x values of the bars",
        "plt.bar(['a', 'b', 'c'], ys * 2)": "y values of the bars",
    },
    f"{AREA}; {ERRORS}; {CONTOURS}": {
        f"plt.fill([0, 1, 2, 2, 0], [*ys, 0, 0]); {ERRORS[:-1]}, capsize=3); {CONTOURS[:-1]}, 3)": None,
        f"{ERRORS}; {CONTOURS}": "number of areas",
        f"{AREA}; {ERRORS.replace('/', '*')}; {CONTOURS}": "y values of the segments",
        f"{AREA}; {ERRORS}; {CONTOURS.replace('-ys', 'ys')}": "values of the contours",
    },
}


@pytest.mark.parametrize("solution", FIGURES)
def test_a_figure_is_judged_by_what_it_shows(tmp_path, sandbox, solution):
    reference = Reference(read_lesson(course_with(tmp_path, [FIGURE], PLOT(solution)) / "lesson-01"), sandbox)
    for body, told in FIGURES[solution].items():
        trial = judge(reference, {"work.py": PLOT(body).encode()}, sandbox).attempts[0].smallest
        assert trial.passed == (told is None) and (told or "") in f"{trial.reason} {trial.detail}", body


@pytest.mark.own_process
def test_a_wrong_figure_is_diagnosed(tmp_path):
    course = course_with(tmp_path, [FIGURE], PLOT("plt.plot(ys)"))
    feedback = check(tmp_path, "1", {"work.py": PLOT("plt.plot(-ys)")}, course)["feedback"]
    assert feedback["line"] == 3 and "y values" in feedback["message"] + feedback["diagnosis"]


SORT = """import sys
if len(sys.argv) != 3:
    sys.exit("Usage: work.py IN OUT")
with open(sys.argv[2], "w") as out:
    out.writelines(sorted(open(sys.argv[1])))
"""
PROGRAMS = {
    SORT.replace('sys.exit("Usage: work.py IN OUT")', 'print("Usage: work.py IN OUT"); raise SystemExit(1)'): None,
    SORT.replace('"w")', '"w", newline="\\r\\n")') + "sys.exit(0)": None,
    SORT.replace('sys.exit("Usage: work.py IN OUT")', 'print("Usage: work.py IN OUT"); sys.exit()'): "exit status 0",
    SORT.replace("sorted", "list"): "out.txt, line 1",
    SORT.replace("sys.argv[2]", "'sorted.txt'"): "never writes `out.txt`",
    SORT.replace("sorted(open(sys.argv[1]))", "['a\\n', 'b\\n']"): "out.txt, line",
    SORT.replace("!= 3", "< 0"): "IndexError",
}


def test_a_whole_program_is_judged_by_its_files_and_its_exit_status(tmp_path):
    drawn = {"files": "{'in.txt': ''.join(f'{n}\\n' for n in rng.permutation(5))}"}
    sorting = {"args": ["in.txt", "out.txt"], "files": {"in.txt": "b\na\n"}, "writes": ["out.txt"], "given": drawn}
    checks = [{"output": "work.py", "trials": 3} | sorting, {"output": "work.py", "args": [], "exit": 1}]
    course = course_with(tmp_path, checks, SORT)
    rows = grade_all(tmp_path, course, {program: program for program in PROGRAMS})
    for program, told in PROGRAMS.items():
        row = rows[program]
        assert (row["status"] == "passed") == (told is None) and (told or "") in row["told"], row["told"]
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert check(tmp_path, "1", {"work.py": SORT}, tmp_path / "edition")["passed"]


@pytest.mark.own_process
def test_a_file_that_top_level_code_reads_can_be_drawn(tmp_path):
    checks = [{"value": "total", "given": {"files": "{'n.txt': str(rng.integers(9, 99))}"}, "trials": 3}]
    course = course_with(tmp_path, checks, "total = 2 * int(open('n.txt').read())", **{"starter/n.txt": "4"})
    rows = grade_all(tmp_path, course, {"reads": "total = int(open('n.txt').read()) << 1", "typed in": "total = 8"})
    assert [row["status"] for row in rows.values()] == ["passed", "failed"]


def test_an_input_that_the_code_names_stays_an_input(tmp_path):
    course = course_with(tmp_path, [{"value": "f(files)", "given": {"files": "[rng.random()]"}}], "f = len")
    assert check(tmp_path, "1", {"work.py": "f = lambda names: 1"}, course)["passed"]


FAULTS = {
    "steps: [{title: S, checks: [{output: work.py, files: {../x: a}}]}]": "outside",
    "steps: [{title: S, checks: [{output: work.py, writes: [out.txt]}]}]": "never writes it",
    "steps: [{title: S, checks: [{output: work.py, exit: 2}]}]": "exit status is 0",
    "steps: [{title: S, checks: [{figure: x}]}]": "draws no lines",
    "steps: [{title: S, checks: [{tests: test_wrok.py}]}]": "starter/test_wrok.py is missing",
    "steps: [{title: S, checks: [{tests: work.py}]}]": "No tests are found",
    "requires: [pandas please]\nsteps: [{title: S, checks: [{value: x}]}]": "not a library's name",
    "harmless: [x = 2]\nsteps: [{title: S, checks: [{value: x}]}]": "not in the solution",
}


@pytest.mark.parametrize("text", FAULTS)
def test_a_bad_key_gets_its_line(tmp_path, text):
    course = make_lesson(tmp_path / "course", f"title: T\n{text}", "x = 1")
    done = learn("--course", course, "check", "1", course / "lesson-01/solution", cwd=tmp_path)
    assert done.returncode == 2 and "lesson.yaml:2" in done.stderr and FAULTS[text] in done.stderr, done.stderr


def test_required_libraries_are_checked_first_and_go_to_gradescope(tmp_path):
    def course_needing(*libraries):
        lesson = {"title": "T", "requires": libraries, "steps": [{"title": "S", "checks": [{"value": "x"}]}]}
        return make_lesson(tmp_path / "course", json.dumps(lesson), "x = 1")

    work = write(tmp_path / "work", {"work.py": "x = 1"})
    done = learn("--course", course_needing("PyYAML", "no-such-library", "numpy>=99"), "check", "1", work, cwd=tmp_path)
    assert done.returncode == 2 and "pip install no-such-library 'numpy>=99'" in done.stderr
    course = course_needing("PyYAML>=5.1")
    assert check(tmp_path, "1", {"work.py": "import yaml\nx = yaml.safe_load('1')"}, course)["passed"]
    assert learn("--course", course, "gradescope", "1", "--out", "g.zip", cwd=tmp_path).returncode == 0
    assert "PyYAML>=5.1" in zipfile.ZipFile(tmp_path / "g.zip").read("requirements.txt").decode().split()


def test_a_lines_survivors_are_listed_together_and_accepted_at_once(tmp_path):
    lesson = "title: T\nsteps: [{title: S, checks: [{value: f(x), given: {x: rng.normal()}}]}]\n"
    solution = "def f(x):\n    spare = 20 + 5\n    return x * x\n"
    done = learn("--course", make_lesson(tmp_path / "course", lesson, solution), "verify", cwd=tmp_path)
    assert done.stdout.count("work.py:2") == 1 and '`harmless`: ["spare = 20 + 5"]' in done.stdout
    course = make_lesson(tmp_path / "course", f"{lesson}harmless: [20 + 5]\n", solution)
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert "20 + 5" not in (tmp_path / "edition/lesson-01/lesson.yaml").read_text()
    assert learn("--course", course, "verify", cwd=tmp_path).returncode == 0


def test_a_lesson_of_notebooks_is_checked_from_inside_a_real_kernel(tmp_path):
    def cells(body):
        return notebook("%matplotlib inline", f"def double(x):\n    {body}", IN_A_CELL)["work.ipynb"]

    lesson = "title: T\nsteps: [{title: S, checks: [{value: double(x), file: work.ipynb, given: {x: rng.random()}}]}]"
    files = {"lesson.yaml": lesson, "starter/work.ipynb": cells("pass"), "solution/work.ipynb": cells("return 2 * x")}
    write(tmp_path / "course/lesson-01", files)
    assert learn("--course", "course", "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert "work.ipynb" in learn("--course", "edition", "run", cwd=tmp_path).stdout
    assert [path.name for path in (tmp_path / "lesson-01").iterdir()] == ["work.ipynb"]
    assert "Not started" in learn("check", cwd=tmp_path).stdout
    write(tmp_path / "lesson-01", {"work.ipynb": cells("return 2 + x")})
    report, shown = learn("check", cwd=tmp_path / "lesson-01").stdout, []
    assert "work.ipynb, cell 3, line 2" in report and "0 of 1" in report
    manager = pytest.importorskip("jupyter_client.manager")
    with manager.run_kernel(startup_timeout=PATIENCE, cwd=str(tmp_path / "lesson-01")) as kernel:
        kernel.execute_interactive(
            IN_A_CELL, output_hook=lambda m: shown.append(m["content"].get("text", "")), timeout=PATIENCE
        )
    words = report.replace("`", "").split()  # Jupyter shows code in colour.
    assert words == re.sub(r"\x1b\[[\d;]*m", "", "".join(shown)).split()[: len(words)]
    assert learn("reset", "--yes", cwd=tmp_path).returncode == 0
    assert (tmp_path / "lesson-01/work.ipynb").read_text() == cells("pass")
