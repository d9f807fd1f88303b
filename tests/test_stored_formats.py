"""What a release has stored opens whole in every later one. Never regenerate tests/stored; add a folder per format."""

import json
import os
import shutil
from itertools import zip_longest
from pathlib import Path

import pytest
import yaml
from support import ROOT, check, check_directly, learn, write

from grader.classroom.results.feedback import write_feedback
from grader.classroom.results.record import read_record, save_record
from grader.course.reader import read_lesson

pytestmark = pytest.mark.in_process

STORED = ROOT / "tests/stored"
# Each format's edition is this lesson, as the release that wrote that format published it.
SOURCE = STORED / "source-of-editions/lesson-01"
LESSON = yaml.safe_load((SOURCE / "lesson.yaml").read_text("utf-8"))
SOLUTION = {path.name: path.read_text("utf-8") for path in (SOURCE / "solution").glob("*.py")}


def edited(*edits):
    files = dict(SOLUTION)
    for edit in edits:
        assert edit["replace"] in files[edit["file"]]
        files[edit["file"]] = files[edit["file"]].replace(edit["replace"], edit["with"])
    return files


def right_answers():
    """Edits of different places are made together, and those of one place in turn."""
    by_place = {}
    for edit in LESSON["also_right"]:
        by_place.setdefault(edit["replace"], []).append(edit)
    turns = [list(filter(None, edits)) for edits in zip_longest(*by_place.values())]
    return {"; ".join(edit["with"] for edit in edits): edited(*edits) for edits in turns}


RIGHT = {"the solution": SOLUTION} | right_answers()
MISTAKES = {edit["say"]: edited(edit) for edit in LESSON["mistakes"]}


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*")), ids=lambda folder: folder.name)
@pytest.mark.own_process
def test_a_workspace_and_its_published_course_open_whole(tmp_path, stored):
    folder = shutil.copytree(stored, tmp_path / "workspace")
    assert json.loads(learn("list", "--json", cwd=folder).stdout) == [
        {"id": "lesson-01", "title": "Stored", "done": True}
    ]
    assert "Hint 2 of 2" in learn("hint", cwd=folder).stdout
    assert json.loads(learn("check", "--json", cwd=folder).stdout)["feedback"]["diagnosis"] == "Three is added."
    assert learn("history", "--restore", "1", cwd=folder).returncode == 0
    assert "3 of 3 points" in learn("check", cwd=folder).stdout


def test_home_is_found_by_its_identity_and_opens_whole(tmp_path):
    shutil.copytree(STORED / "home-1/settings", os.environ["LEARN_SETTINGS"])
    work = shutil.copytree(STORED / "home-1/work", tmp_path / "work")
    assert "Hint 2 of 2" in learn("hint", cwd=tmp_path).stdout
    assert "passed" in learn("history", "1", cwd=tmp_path).stdout
    # The copy of the earlier file is known to be unedited, so it follows the original.
    write(work, {"lesson-01/twice.py": "def double(x):\n    return x * 2\n"})
    assert "It is doubled only once." in learn("check", "2", cwd=tmp_path).stdout
    assert "x * 2" in (work / "lesson-02/twice.py").read_text()


def test_the_last_workspace_is_named_when_a_new_one_starts(tmp_path):
    last = (STORED / "home-1/settings/last.json").read_bytes()
    write(os.environ["LEARN_SETTINGS"], {"last.json": last})
    done = learn("--course", STORED / "home-1/work/course", "run", "1", cwd=tmp_path)
    assert str(Path(json.loads(last)["folder"])) in done.stdout + done.stderr


def holds(new, old):
    """Whether all of the old JSON is there. Fields may be added, and a message may be reworded."""
    if isinstance(old, dict):
        return all(key in new and (key == "message" or holds(new[key], old[key])) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old and type(new) is type(old)


@pytest.mark.parametrize("command", ["check", "list"])
def test_json_keeps_every_field_that_a_script_may_read(tmp_path, command):
    work = shutil.copytree(STORED / "home-1/work", tmp_path / "work")
    printed = json.loads(learn(command, "--json", cwd=work).stdout)
    assert holds(printed, json.loads((STORED / f"json-1/{command}.json").read_bytes())), printed


def test_a_gradebook_is_known_to_be_unedited_and_is_replaced(tmp_path):
    shutil.copytree(STORED / "gradebook-1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED / "results-3/results", tmp_path / "week-2")
    assert learn("gradebook", "week-2", "--out", "term.csv", cwd=tmp_path).returncode == 0
    assert "week-2,total\nStudent A,11,3,3\nStudent B,12,0.5,0.5" in (tmp_path / "term.csv").read_text()


def test_an_editions_list_of_files_tells_its_own_from_an_edited_one(tmp_path):
    out = shutil.copytree(STORED / "published-1", tmp_path / "out")
    write(out, {"lesson-01/starter/work.py": "# edited"})
    shutil.copytree(STORED / "results-1/course", tmp_path / "course")  # It no longer has notes.txt.
    assert learn("--course", "course", "publish", "--out", "out", cwd=tmp_path, one_core=True).returncode == 0
    assert [path.name for path in (out / ".set-aside").rglob("*.*")] == ["work.py"]
    assert not (out / "lesson-01/starter/notes.txt").exists()


@pytest.fixture(params=sorted(path.name for path in STORED.glob("edition-*")))
def edition(request):
    return STORED / request.param


@pytest.mark.own_process
def test_the_command_opens_a_stored_edition(tmp_path, edition):
    assert check(tmp_path, "1", SOLUTION, shutil.copytree(edition, tmp_path / "edition"))["passed"]


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass_in_a_stored_edition(sandbox, edition, name):
    assert check_directly(edition / "lesson-01", RIGHT[name], sandbox)["feedback"] is None


@pytest.mark.parametrize("say", MISTAKES)
def test_each_mistake_draws_its_message_from_a_stored_edition(sandbox, edition, say):
    feedback = check_directly(edition / "lesson-01", MISTAKES[say], sandbox)["feedback"]
    assert feedback["diagnosis"] == say, feedback["message"]


@pytest.mark.parametrize("sample", ["results", "moodle"])
def test_a_class_record_is_read_and_written_with_nothing_lost(tmp_path, sample):
    stored = STORED / "results-3" / sample
    save_record(tmp_path, read_record(stored))
    written, pinned = (json.loads((folder / ".class.json").read_bytes()) for folder in (tmp_path, stored))
    assert {key: written[key] for key in pinned} == pinned


def test_a_feedback_file_without_its_reference_is_known_by_the_stored_seal(tmp_path):
    out = shutil.copytree(STORED / "results-3/results", tmp_path / "out")
    shutil.copy(STORED / "seals-1/.feedback.json", out)
    results, lesson = read_record(out).results, read_lesson(SOURCE)
    edited = write(out / "feedback", {results[0].feedback_file: "Well done."}) / results[0].feedback_file
    assert write_feedback(out / "feedback", lesson, results) == [] and edited.read_text() == "Well done."
