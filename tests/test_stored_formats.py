"""What a release has stored opens whole in every later one. Never regenerate tests/stored; add a folder per format."""

import json
import shutil
from itertools import zip_longest

import pytest
import yaml
from support import ROOT, check, learn

# Each format's edition is this lesson, as the release that wrote that format published it.
SOURCE = ROOT / "tests/stored/source-of-editions/lesson-01"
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


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/stored").glob("format-*")), ids=lambda folder: folder.name)
def test_a_workspace_and_its_published_course_open_whole(tmp_path, stored):
    folder = shutil.copytree(stored, tmp_path / "workspace")
    assert json.loads(learn("list", "--json", cwd=folder).stdout) == [
        {"id": "lesson-01", "title": "Stored", "done": True}
    ]
    assert "Hint 2 of 2" in learn("hint", cwd=folder).stdout
    assert json.loads(learn("check", "--json", cwd=folder).stdout)["feedback"]["diagnosis"] == "Three is added."
    assert learn("history", "--restore", "1", cwd=folder).returncode == 0
    assert "3 of 3 points" in learn("check", cwd=folder).stdout


@pytest.fixture(params=sorted(path.name for path in (ROOT / "tests/stored").glob("edition-*")))
def edition(request, tmp_path):
    return shutil.copytree(ROOT / "tests/stored" / request.param, tmp_path / "edition")


@pytest.mark.parametrize("name", RIGHT)
def test_right_answers_pass_in_a_stored_edition(tmp_path, edition, name):
    assert check(tmp_path, "1", RIGHT[name], edition)["feedback"] is None


@pytest.mark.parametrize("say", MISTAKES)
def test_each_mistake_draws_its_message_from_a_stored_edition(tmp_path, edition, say):
    feedback = check(tmp_path, "1", MISTAKES[say], edition)["feedback"]
    assert feedback["diagnosis"] == say, feedback["message"]
