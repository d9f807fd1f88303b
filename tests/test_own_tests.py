"""`own_tests`: a student's tests, tried on right and wrong code."""

import re

import pytest
from batches import grade_all
from support import ROOT, check, learn, write

pytestmark = pytest.mark.in_process

MANUAL = re.search(r"(?s)```yaml\n(steps:.*?)```", (ROOT / "docs/lesson-format.md").read_text("utf-8"))[1]
LESSON = f"title: T\n{MANUAL}  - {{file: vowels.py, replace: not in, with: in, say: Only vowels are kept.}}\n"
VOWELS = "def shorten(word):\n    return ''.join(c for c in word if c not in 'aeiouAEIOU')  # SECRET\n"
TESTS = "from vowels import shorten\n\ndef test_it():\n    {}\n".format
MODEL = TESTS("assert shorten('Apple') == 'ppl'")
ANSWERS = {
    MODEL + "import pytest\n@pytest.mark.skip\ndef test_later(): assert False": ("1", ""),
    "import unittest, vowels\nclass T(unittest.TestCase):\n def test(s): s.assertEqual(vowels.shorten('I'), '')": (
        "1",
        "",
    ),
    TESTS("assert shorten('apple') == 'ppl'"): ("0.5", "with this mistake: Capital vowels are kept."),
    TESTS("assert shorten('Apple') == 'Appl'"): ("0", "line 4 > assert shorten('Apple') == 'Appl'"),
    MODEL + "import unittest\nunittest.main()": ("1", ""),
    TESTS("shorten('Apple')"): ("0", "Your tests all pass on code with this mistake"),
    MODEL.replace("test_it()", "test_it(word)"): ("0", "name of a fixture"),
    MODEL.replace("test_it", "check_it"): ("0", "No tests run"),
    TESTS(f"assert open('vowels.py').read() == {VOWELS!r}"): ("0", "fails on code that is right"),
    TESTS("import sys; sys.runs = getattr(sys, 'runs', 0) + 1; assert sys.runs <= 2"): ("0", "all pass"),
}


def course_in(folder, *, is_given):
    files = {"lesson.yaml": LESSON, "starter/test_vowels.py": "", "solution/test_vowels.py": MODEL}
    if is_given:
        files["starter/vowels.py"] = VOWELS
    else:
        further = (
            "      - {value: shorten(w), file: vowels.py, given: {w: \"''.join(rng.permutation(list('aEbc')))\"}}\n"
        )
        files |= {"starter/vowels.py": "", "solution/vowels.py": VOWELS}
        files["lesson.yaml"] = LESSON.replace("mistakes:", f"{further}mistakes:")
    return write(folder / "course/lesson-01", files).parent


@pytest.mark.own_process
def test_each_mistake_caught_earns_its_share_once_right_code_passes(tmp_path):
    rows = grade_all(tmp_path, course_in(tmp_path, is_given=True), {text: {"test_vowels.py": text} for text in ANSWERS})
    for text, (score, told) in ANSWERS.items():
        assert rows[text]["score"] == score and told in rows[text]["told"], rows[text]


def test_an_edition_tries_the_tests_on_given_code(tmp_path):
    done = learn("--course", course_in(tmp_path, is_given=True), "publish", "--out", "edition", cwd=tmp_path)
    assert done.returncode == 0 and "1 of 1 lessons are sound" in done.stdout
    assert (
        check(tmp_path, "1", {"test_vowels.py": TESTS("assert not shorten('a')")}, tmp_path / "edition")["score"] == 0.5
    )


@pytest.mark.parametrize("leak", ["assert False, {}", "raise ValueError({})", "print({}); assert False"])
def test_tests_cannot_show_their_author_the_solution(tmp_path, leak):
    work = {"test_vowels.py": TESTS(leak.format("open('vowels.py').read()")), "vowels.py": "shorten = str"}
    report = check(tmp_path, "1", work, course_in(tmp_path, is_given=False))
    assert report["feedback"]["line"] == 4 and "aeiou" not in str(report)


def test_an_edition_never_holds_the_code_under_test_when_that_is_the_students_to_write(tmp_path):
    assert learn("--course", course_in(tmp_path, is_given=False), "publish", "--out", "e", cwd=tmp_path).returncode == 0
    assert not any(b"SECRET" in path.read_bytes() for path in (tmp_path / "e").rglob("*") if path.is_file())
    assert b"aeiou" not in (tmp_path / "e/lesson-01/recording.msgpack").read_bytes()
    report = check(tmp_path, "1", {"vowels.py": VOWELS, "test_vowels.py": TESTS("assert shorten('a')")}, tmp_path / "e")
    assert "fails on your own code" in report["feedback"]["diagnosis"] and report["score"] == report["max_score"] == 1
