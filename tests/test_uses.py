"""Lessons that build on the student's earlier files."""

import json
import re
import subprocess
import sys
import zipfile

import pytest
from batches import grade_all
from support import LESSONS, check, learn, solution, write

pytestmark = pytest.mark.in_process

LESSON = "title: T\n{}\nsteps: [{{title: S, checks: [{{value: {}(x), given: {{x: rng.random()}}}}]}}]".format
SQUARE, WRONG = "def square(x):\n    return x * x\n", "def square(x):\n    return x + x\n"
MINE = f"{SQUARE}ONE = 1\n"
PLUS = "import base\ndef plus(x):\n    return base.square(x) + {}\n".format


@pytest.fixture
def course(tmp_path):
    files = {
        "lesson-01/lesson.yaml": LESSON("", "square"),
        "lesson-01/starter/base.py": "def square(x):\n    pass\n",
        "lesson-01/starter/one.txt": "1",
        "lesson-01/solution/base.py": f"{SQUARE}# SECRET\n",
        "lesson-02/lesson.yaml": LESSON("uses: [lesson-01/base.py, lesson-01/one.txt]", "plus"),
        "lesson-02/starter/work.py": PLUS("None"),
        "lesson-02/solution/work.py": PLUS("len(open('one.txt').read())"),
    }
    return write(tmp_path / "course", files)


def report(folder):
    return json.loads(learn("check", "2", "--json", cwd=folder).stdout)


def test_the_model_answer_stands_in_until_the_students_own_file_passes(tmp_path, course):
    learn("--course", course, "run", "2", cwd=tmp_path)
    write(tmp_path, {"lesson-02/work.py": PLUS(1), "lesson-01/base.py": WRONG})
    done = learn("check", cwd=tmp_path)
    assert done.returncode == 0 and "base.py of lesson-01 is unfinished, so the model answer stands in" in done.stdout
    write(tmp_path, {"lesson-02/work.py": PLUS("base.ONE"), "lesson-01/base.py": MINE})
    assert (report(tmp_path)["passed"], report(tmp_path)["notes"]) == (True, [])
    assert subprocess.run([sys.executable, "work.py"], cwd=tmp_path / "lesson-02").returncode == 0
    write(tmp_path, {"lesson-02/base.py": f"{MINE}# edited here\n"})
    assert "edited the copy" in report(tmp_path)["notes"][0]
    assert "edited here" in (tmp_path / "lesson-02/base.py").read_text()


def test_a_class_is_not_charged_twice_for_one_mistake(tmp_path, course):
    answers = {
        "alone": {"work.py": PLUS(1)},
        "on a wrong file": {"work.py": PLUS(1), "base.py": WRONG},
        "on its own additions": {"lesson-02/work.py": PLUS("base.ONE"), "lesson-01/base.py": MINE},
        "wrong itself": {"work.py": PLUS(2), "base.py": MINE},
    }
    rows = grade_all(tmp_path, course, answers, lesson="2")
    told = [(row["score"], "model answer stands in" in row["told"]) for row in rows.values()]
    assert told == [("1", True), ("1", True), ("1", False), ("0", False)]


def test_an_edition_holds_no_model_answer_and_needs_the_students_own(tmp_path, course):
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    assert not any(b"SECRET" in path.read_bytes() for path in (tmp_path / "edition").rglob("*") if path.is_file())
    learn("--course", "edition", "run", "2", cwd=tmp_path)
    assert "Finish lesson-01 first" in report(tmp_path)["feedback"]["message"]
    write(tmp_path, {"lesson-02/work.py": PLUS("len(open('one.txt').read())"), "lesson-01/base.py": SQUARE})
    assert report(tmp_path)["passed"]


def test_a_crash_in_an_earlier_file_is_laid_at_the_line_that_called_it(tmp_path, course):
    assert learn("--course", course, "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    work = {"work.py": PLUS(1).replace("square(x)", "square(str(x))"), "base.py": SQUARE}
    feedback = check(tmp_path, "2", work, tmp_path / "edition")["feedback"]
    assert (feedback["file"], feedback["line"]) == ("work.py", 3)


@pytest.mark.own_process
def test_the_gradescope_zip_has_all_that_the_lesson_uses(tmp_path, course):
    done = learn("--course", course, "gradescope", "2", "--out", "a.zip", cwd=tmp_path)
    assert "no installed library" not in done.stdout
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path / "zip")
    work = write(tmp_path / "work", {"work.py": PLUS(1)})
    assert learn("--course", "zip/course", "check", "2", work, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(("entry", "words"), [("lesson-01/bsae.py", "has no file"), ("../x.py", "an earlier lesson")])
def test_a_bad_entry_gets_its_line(tmp_path, course, entry, words):
    write(course, {"lesson-02/lesson.yaml": LESSON(f"uses: [{entry}]", "plus")})
    said = learn("--course", course, "run", "2", cwd=tmp_path).stderr
    assert "lesson.yaml:2" in said and words in said


@pytest.mark.parametrize(("lesson", "function"), [("17", "__matmul__"), ("17", "sum"), ("19", "load")])
def test_an_untouched_function_among_finished_ones_is_not_started(tmp_path, lesson, function):
    ((name, finished),) = solution(f"lesson-{lesson}").items()
    starter = (LESSONS / f"lesson-{lesson}/starter" / name).read_text("utf-8")
    whole = rf"(?s)def {function}\(.*?(?=\n+ {{0,4}}def |\n\n\n)"
    work = re.sub(whole, lambda _: re.search(whole, starter)[0], finished, count=1)
    failing = [one["status"] for one in check(tmp_path, lesson, {name: work})["checks"] if one["status"] != "passed"]
    assert failing[0] == "not_started"
