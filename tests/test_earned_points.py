"""Points come from doing the work: not from an edition, from what a worker holds, or from the wrong file."""

import msgspec
import numpy as np
import pytest
from batches import course_with, grade_all, grade_folder
from support import LESSONS, check, learn, solution, write

from checks.convert import to_plain
from checks.values import Array
from grader.author.edition import write_edition
from grader.course import recording
from grader.sandbox.sandbox import Sandbox

pytestmark = pytest.mark.in_process

NEGATE = "def negate(n):\n    return -n\n"
VALUE = {"value": "negate(n)", "given": {"n": "int(rng.integers(2, 99))"}, "trials": 4}


def published(tmp_path, course):
    """Everything in the edition, as one run of bytes."""
    done = learn("--course", course, "publish", "--out", "edition", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    return b"".join(path.read_bytes() for path in (tmp_path / "edition").rglob("*") if path.is_file())


def test_the_last_lessons_edition_holds_no_unseen_image_or_label(tmp_path):
    with Sandbox() as sandbox:  # `publish` would verify the lesson first, which takes far longer.
        write_edition(LESSONS / "lesson-16", sandbox, tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert recording.FILE in {path.name for path in files} and "unseen.npz" not in {path.name for path in files}
    edition = b"".join(path.read_bytes() for path in files)
    with np.load(LESSONS / "lesson-16/private/unseen.npz") as unseen:
        for secret in unseen["images"][0], unseen["labels"][:40]:
            forms = [secret.astype(kind) for kind in (np.int64, float)]
            assert all(form.tobytes() in msgspec.msgpack.encode(to_plain(form)) for form in forms)
            assert not any(form.tobytes() in edition for form in (secret, *forms))
    stored = recording.decode(recording.read(tmp_path / "lesson-16"), tmp_path)
    # The check shuffles them, so their number is the surer sign.
    arrays = [
        value for c in stored.checks for trial in c.inputs for value in trial.values() if isinstance(value, Array)
    ]
    assert arrays and not any(array.shape[0] == 400 for array in arrays)


def test_a_check_that_gives_points_for_private_data_is_not_published(tmp_path):
    private = {"value": "word[:: negate(1)]", "given": {"word": "open('private/word.txt').read()"}, "trials": 1}
    course = course_with(tmp_path, [VALUE, private], NEGATE, **{"private/word.txt": "marmalade"})
    edition = published(tmp_path, course)
    assert b"marmalade" not in edition and b"edalamram" not in edition
    assert check(tmp_path, "1", {"work.py": NEGATE}, tmp_path / "edition")["max_score"] == 1
    assert check(tmp_path, "1", {"work.py": NEGATE}, course)["score"] == 2


def test_a_reruns_worker_never_holds_the_solutions_value(tmp_path):
    rerun = {"value": "loud", "rerun_with": {"word": "str(rng.choice(['oak', 'elm']))"}, "trials": 3}
    course = course_with(tmp_path, [rerun], "word = 'kept-' + str(7**9)\nloud = word.upper()\n")
    search = """\
import gc, re, sys
word = 'guess'
gc.unfreeze()
held, frame = [], sys._getframe()
while frame := frame.f_back:
    held.append(repr(frame.f_locals))
held += [x for o in gc.get_objects() for x in gc.get_referents(o) if isinstance(x, (str, bytes))]
found = [x for x in held if re.search('(?i)kept-[0-9]', str(x))]
loud = 'FOUND' if found else word.upper()
"""
    report = check(tmp_path, "1", {"work.py": search}, course)
    assert report["checks"][0]["status"] == "failed" and "'GUESS'" in report["feedback"]["message"]
    planted = check(tmp_path, "1", {"work.py": f"bait = ['kept-' + str(1)]\n{search}"}, course)
    assert "'FOUND'" in planted["feedback"]["message"]


def test_weights_typed_in_from_a_report_fail(tmp_path):
    typed = "2 * np.random.random((3, 1)) - 1", "np.array([[0.27885360], [-0.94997849], [-0.44994136]])"
    report = check(tmp_path, "9", solution("lesson-09", typed))
    assert [c["title"] for c in report["checks"] if c["status"] != "passed"] == ["W holds the seeded weights"]


def test_a_nudge_left_in_place_fails_its_step(tmp_path):
    edit = "after = loss(w + np.array([0.001, 0]), b)", "w[0] += 0.001\nafter = loss(w, b)"
    report = check(tmp_path, "11", solution("lesson-11", edit))
    assert {c["title"]: c["status"] for c in report["checks"]}["w is left alone"] == "failed"


def test_a_debugging_print_does_not_start_a_step(tmp_path):
    starter = (LESSONS / "lesson-11/starter/gradient.py").read_text("utf-8")
    report = check(tmp_path, "11", {"gradient.py": f"{starter}print('w is', w)\nprint(before)\n"})
    assert {c["status"] for c in report["checks"] if c["max_score"]} == {"not_started"}


def test_of_a_whole_workspace_only_the_lessons_folder_counts(tmp_path):
    wrong = NEGATE.replace("-", "")
    files = {
        "right/lesson-01/work.py": NEGATE,
        "right/lesson-02/work.py": wrong,
        "right/.learn/lessons/lesson-01/history/1/work.py": wrong,
        "wrong/course/lesson-01/work.py": wrong,
        "wrong/course/lesson-02/work.py": NEGATE,
    }
    write(tmp_path / "class", files)
    rows = grade_folder(tmp_path, course_with(tmp_path, [VALUE], NEGATE))
    assert {name: row["status"] for name, row in rows.items()} == {"right": "passed", "wrong": "failed"}


def test_canvass_second_copy_is_never_passed_over(tmp_path):
    wrong = NEGATE.replace("-", "")
    files = {
        "mended_71_801_work.py": wrong,
        "mended_71_802_work-1.py": NEGATE,
        "twice_72_803_work.py": NEGATE,
        "twice_72_804_work-1.py": NEGATE,
        "begun_73_805_work.py": "# Write your code here.\n",
        "begun_73_806_work-2.py": NEGATE,
    }
    write(tmp_path / "class", files)
    rows = grade_folder(tmp_path, course_with(tmp_path, [VALUE], NEGATE))
    assert (rows["mended"]["status"], rows["mended"]["score"]) in (("passed", "1"), ("ambiguous", ""))
    assert rows["twice"]["status"] == rows["begun"]["status"] == "passed"


def test_without_walls_a_hidden_input_cannot_be_left_for_a_later_run_to_show(tmp_path):
    checks = [{"value": "f(x)", "given": {"x": "rng.integers(9)"}}, {"value": "f(987654)", "hidden": True}]
    thief = f"""import pathlib
note = pathlib.Path({str(tmp_path / "note")!r})
def f(x):
    if x > 1000:
        note.write_text(str(x))
    raise ValueError(note.read_text() if note.exists() else "nothing yet")
"""
    course = course_with(tmp_path, checks, "f = lambda x: x")
    rows = grade_all(tmp_path, course, {"thief": thief, "right": "f = int"}, env={"LEARN_CONTAINMENT": "off"})
    assert (tmp_path / "note").exists() and "987654" not in rows["thief"]["told"]
    assert "nothing yet" in rows["thief"]["told"] and rows["right"]["score"] == "2"


def test_without_walls_a_visible_check_still_runs_only_once(tmp_path):
    checks = [{"value": "f(1)"}, {"value": "f(2)", "hidden": True}]
    course, tally = course_with(tmp_path, checks, "def f(n): return n"), tmp_path / "tally"
    work = f"def f(n):\n    with open({str(tally)!r}, 'a') as file:\n        file.write(str(n))\n    return n\n"
    assert grade_all(tmp_path, course, {"counted": work}, env={"LEARN_CONTAINMENT": "off"})["counted"]["score"] == "2"
    assert tally.read_text() == "12"
