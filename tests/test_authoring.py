"""`learn new`, `verify` and `publish`, and the examples in the manual."""

import json
import re
import shlex
import shutil
import sys
import textwrap

import jsonschema
import pytest
import yaml
from batches import notebook
from support import LESSONS, ROOT, check, learn, linear, make_lesson, write

from grader.author.verify import verify_lesson

pytestmark = pytest.mark.in_process

SOLUTION = "def f(x):\n    return 3 * x + 1\n"
STARTER = "def f(x):\n    pass\n"
SOUND = """title: Line
steps:
  - title: Write f
    checks:
      - value: f(x)
        given: {x: rng.random()}
"""
UNSOUND = {
    "starter already passes": (SOUND, SOLUTION, SOLUTION),
    "`also_right` answer does not pass": (SOUND + "also_right: [{replace: '3', with: '4'}]", SOLUTION, STARTER),
    "mistake passes every check": (SOUND + "mistakes: [{replace: '3', with: '3.0', say: A}]", SOLUTION, STARTER),
    "draws another message: A": (
        SOUND + "mistakes: [{replace: + 1, with: '', say: A}, {replace: + 1, with: + 0, say: B}]", SOLUTION, STARTER,
    ),
    "cannot draw `mine`": (SOUND + "    plot: {curves: {mine: h(x)}}", SOLUTION, STARTER),
    "lesson.yaml:2: `stpes`": (SOUND.replace("steps", "stpes"), SOLUTION, STARTER),
}  # fmt: skip
WEAK = {
    "hard-codes the visible examples": (SOUND.replace("rng.random()", "2"), SOLUTION, STARTER),
    "`g` can be hard-coded": (SOUND + "      - value: g(1)\n", SOLUTION + "def g(x):\n    return x\n", STARTER),
    "Raise `trials`": (SOUND + "        trials: 1\n", SOLUTION, STARTER),
    "passes every check": (SOUND, "def f(x):\n    return 3 * x if x < 9 else 1\n", STARTER),
}
if sys.version_info >= (3, 12):
    WEAK["x > 8"] = (SOUND, "def f(x):\n    return f'{3 * x + 1:.3f} {x > 7}'\n", STARTER)


@pytest.mark.parametrize("told", WEAK | UNSOUND)
def test_what_is_wrong_with_a_lesson_is_named(tmp_path, sandbox, told):
    audit = verify_lesson(make_lesson(tmp_path / "course", *(WEAK | UNSOUND)[told]) / "lesson-01", sandbox)
    assert bool(audit.faults) == (told in UNSOUND) and told in " ".join(audit.faults or audit.weaknesses)


def test_a_weak_lesson_does_not_verify_but_is_published_with_a_warning(tmp_path):
    course = make_lesson(tmp_path / "course", *WEAK["passes every check"])
    assert learn("--course", course, "verify", cwd=tmp_path).returncode == 1
    done = learn("--course", course, "publish", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0 and "passes every check" in done.stdout and "Warning" in done.stdout
    assert check(tmp_path, "1", {"work.py": WEAK["passes every check"][1]}, "out")["passed"]


def test_an_unsound_lesson_is_refused(tmp_path):
    told = "starter already passes"
    course = make_lesson(tmp_path / "course", *UNSOUND[told])
    for command in ["verify"], ["publish", "--out", "out"]:
        done = learn("--course", course, *command, cwd=tmp_path)
        assert done.returncode == 1 and told in done.stdout
    assert not (tmp_path / "out").exists()


def test_a_survivor_can_be_pasted_under_also_right(tmp_path):
    course = make_lesson(
        tmp_path / "course", SOUND.replace("random", "normal"), "def f(x):\n    return x if x > 0 else 0\n", STARTER
    )
    done = learn("--course", course, "verify", cwd=tmp_path)
    (edit,) = re.findall(r"  - replace: .*\n    with: .*", done.stdout)
    assert done.returncode == 1 and "x >= 0" in edit
    with open(course / "lesson-01/lesson.yaml", "a") as file:
        file.write(f"also_right:\n{edit}\n")
    assert learn("--course", course, "verify", cwd=tmp_path).returncode == 0


def test_new_never_overwrites(tmp_path):
    write(tmp_path / "lesson", {"lesson.yaml": "mine"})
    assert learn("new", "lesson", cwd=tmp_path).returncode == 2
    assert (tmp_path / "lesson/lesson.yaml").read_text() == "mine"


def test_the_schema_fits_the_course_and_catches_a_typo(tmp_path):
    validator = jsonschema.Draft202012Validator(json.loads(learn("schema", cwd=tmp_path).stdout))
    for lesson in LESSONS.glob("*/lesson.yaml"):
        validator.validate(yaml.safe_load(lesson.read_bytes()))
    assert not validator.is_valid(yaml.safe_load(SOUND.replace("given", "gvien")))


@pytest.mark.own_process
def test_the_reference_lists_every_key(tmp_path):
    types = json.loads(learn("schema", cwd=tmp_path).stdout)["$defs"].values()
    reference = (ROOT / "docs/lesson-format.md").read_text("utf-8")
    assert [key for kind in types for key in kind["properties"] if not re.search(f"`{key}[`:]", reference)] == []


@pytest.mark.own_process
def test_the_tutorial_runs(tmp_path):
    tutorial = (ROOT / "docs/authoring.md").read_text("utf-8")
    blocks = re.findall(r"(?s)(?:`([\w/.-]+)`:\n\n)?```\w+\n(.*?)```", tutorial)
    for path, block in blocks:
        if path:
            write(tmp_path, {path: block})
        for command, expected in re.findall(r"\$ learn (.*)\n((?:\.\.\..*\n)*)", block):
            done = learn(*shlex.split(command), cwd=tmp_path)
            assert done.returncode == ("hard-codes" in expected), done.stdout + done.stderr
            assert all(line.strip(". ") in done.stdout for line in expected.splitlines())
    assert (tmp_path / "for-students/lesson-01/recording.msgpack").exists()


def test_the_references_examples_run(tmp_path):
    steps = re.findall(r"(?s)```yaml\n(- .*?)```", (ROOT / "docs/lesson-format.md").read_text("utf-8"))
    work = "square = lambda x: 0\ndef square(x): return x * x\nslope = lambda w: 2 * w\n"
    work += "import matplotlib.pyplot as plt\ndraw = plt.plot\ndistinct = lambda xs: len(set(xs))\n"
    work += "def root(n):\n    if n < 0: raise ValueError('negative')\n    return n ** 0.5"
    files = {
        "judges.py": "def is_root(value, n): return abs(value**2 - n) < 0.01",
        "starter/greet.py": "print('Hello,', input())",
        "starter/sort.py": "import sys\nopen(sys.argv[2], 'w').writelines(sorted(open(sys.argv[1])))",
        "starter/test_work.py": "from work import square\ndef test_square(): assert square(3) == 9",
    }
    course = make_lesson(
        tmp_path / "course", "title: All\nsteps:\n" + textwrap.indent("".join(steps), "  "), work, **files
    )
    assert check(tmp_path, "1", {"work.py": work}, course)["score"] == len(steps) - 1 == 11


@pytest.mark.own_process
def test_the_references_lesson_of_notebooks_runs(tmp_path):
    pytest.importorskip("pandas")
    text = re.search(r"(?s)```yaml\n(title: .*?)```", (ROOT / "docs/lesson-format.md").read_text("utf-8"))[1]
    right = notebook("def total(df):\n    return df.votes.sum()", name="solution/votes.ipynb")
    write(tmp_path / "course/lesson-01", {"lesson.yaml": text} | right | notebook("", name="starter/votes.ipynb"))
    assert check(tmp_path, "1", notebook("total = lambda df: sum(df['votes'])", name="votes.ipynb"), "course")["passed"]


def test_an_edition_grades_and_diagnoses_with_no_solution_in_it(tmp_path):
    hidden = "      - {value: f(12345), hidden: true, title: SECRET title, judge: 'judges.py:secret'}  # SECRET note\n"
    visible = "      - {value: f(1), judge: 'judges.py:shown'}\n"
    judges = (
        "T = {}\nfor k in 1, 2: T[k] = 4\ndef shown(value): return value == T[1]\n"
        "def secret(value): return value == 37036 or 'SECRET'\n"
    )
    make_lesson(tmp_path / "course", SOUND + hidden + visible, SOLUTION, STARTER, **{"judges.py": judges})
    assert learn("--course", "course", "publish", "--out", "out", cwd=tmp_path).returncode == 0
    shutil.copytree(LESSONS / "lesson-06", tmp_path / "course/lesson-06")
    assert learn("--course", "course", "publish", "--out", "out", cwd=tmp_path).returncode == 0  # an update
    shutil.rmtree(tmp_path / "course")
    published = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert [x for x in (b"SECRET", b"12345", b"37036", b"3 * x", b"np.dot(inputs", b"replace:") if x in published] == []

    assert check(tmp_path, "1", {"work.py": SOLUTION}, "out")["score"] == 2
    assert check(tmp_path, "6", linear(), "out")["passed"]
    for body, told in ("self.value = np.dot(inputs, weights)", "bias never"), ("return 1", "returns its result"):
        assert told in check(tmp_path, "6", linear(body), "out")["feedback"]["diagnosis"]
    assert "no solutions" in learn("--course", "out", "solution", "6", "--yes", cwd=tmp_path).stderr


def test_publishing_never_replaces_an_authors_files(tmp_path):
    make_lesson(tmp_path / "course", SOUND, SOLUTION, STARTER)
    other = make_lesson(tmp_path / "other", SOUND, SOLUTION, STARTER)
    for out in "course", "other":
        assert learn("--course", "course", "publish", "--out", out, cwd=tmp_path).returncode == 2
    assert (other / "lesson-01/solution/work.py").exists()


@pytest.mark.parametrize("lesson", sorted(path.name for path in LESSONS.glob("lesson-*")))
def test_no_text_or_hint_gives_a_solution_line_away(lesson):
    spec = yaml.safe_load((LESSONS / lesson / "lesson.yaml").read_bytes())
    shown = " ".join(step.get("text", "") + " ".join(step.get("hints", [])) for step in spec["steps"])
    for path in (LESSONS / lesson / "solution").glob("*.py"):
        given = (LESSONS / lesson / "starter" / path.name).read_text("utf-8")
        own = [line.strip() for line in path.read_text("utf-8").splitlines() if line.strip() not in given]
        assert own and [line for line in own if len(line) > 24 and line in shown] == []
    assert len(spec["mistakes"]) >= 5 and spec["also_right"]


def test_verify_repeats_only_what_an_edit_can_have_changed(tmp_path):
    course = make_lesson(tmp_path / "course", SOUND, SOLUTION, STARTER)
    make_lesson(course, SOUND, SOLUTION, STARTER, name="lesson-02")
    later = {"solution/more.py": "from work import f as g\nf = g", "starter/more.py": "", "lesson.yaml": SOUND}
    write(course / "lesson-03", later | {"lesson.yaml": f"uses: [lesson-01/work.py]\n{SOUND}        expect: 4\n"})
    text = (course / "lesson-03/lesson.yaml").read_text() + "        examples: [{x: 1}]\n"
    write(course / "lesson-03", {"lesson.yaml": text})

    def verify(*names):
        return learn("--course", course, "verify", *names, cwd=tmp_path).stdout

    assert "3 of 3" in (first := verify()) and "not changed" not in first
    assert verify() == f"{first}3 of them had not changed. Name a lesson to verify it again.\n"
    assert "not changed" not in verify("2")
    write(course / "lesson-01", {"solution/work.py": SOLUTION.replace("3", "5")})
    assert "lesson-03 is broken" in (after := verify()) and "1 of them had not changed" in after
    assert "lesson-03 is broken" in verify()
