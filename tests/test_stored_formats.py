"""What a release has stored opens whole in every later one. Never regenerate tests/stored; add a folder per format."""

import json
import shutil

import pytest
from support import ROOT, learn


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
