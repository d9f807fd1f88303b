"""Feedback, file names and the report."""

import os
import shutil
import sys

import pytest
from classes import RIGHT, SQUARES, columns, download, feedback, grade, grades
from support import write

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]


def test_feedback_reveals_nothing_of_hidden_checks(tmp_path):
    def on_hidden_input(statement):
        return f"def double(x):\n    if x > 100000:\n        {statement}\n    return 2 * x\n"

    files = {
        "prints.py": on_hidden_input("return print(x)"),
        "raises.py": on_hidden_input("raise ValueError(x)"),
        "returns.py": on_hidden_input("return x"),
        "stashes.py": "def double(x):\n    print(x, file=open('seen', 'a'))\n    raise ValueError(open('seen').read())",
    }
    grade(tmp_path, download(tmp_path, files))
    assert columns(tmp_path, "step_1", "step_2") == [("1", "0"), ("1", "0"), ("1", "0"), ("0", "0")]
    for (student,) in columns(tmp_path, "student"):
        text = feedback(tmp_path, student)
        assert "0 of 2  Hidden check" in text
        assert "7654321" not in text
        assert "1530864" not in text
    assert "but not a hidden one" in feedback(tmp_path, "raises")
    assert "7654321" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_names_and_output_stay_text(tmp_path):
    names = ["=1+1", "@x;=2", "CON", "Doe", "doe", "José", "Jose\u0301", "[red]\x1b[2J\nx", "a:b", "a?b", "語" * 200]
    files = {f"{name}/work.py": "raise ValueError('\\x1b[2J')" for name in names} | {"\x1b]0;x\a/work.py": b"\0"}
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = grade(tmp_path, download(tmp_path, files), env=ascii_locale)
    assert {"'=1+1", "'@x;'=2", "[red]\\x1b[2J\\nx", "José"} < {row["student"] for row in grades(tmp_path)}
    written = os.listdir(tmp_path / "out" / "feedback")
    assert sorted(written) == sorted(row["feedback"] for row in grades(tmp_path))
    assert len({name.casefold() for name in written}) == len(files)
    assert "CON_.txt" in written
    assert not set("".join(written)) & set('<>:"/\\|?*\n\x1b')
    assert "\x1b" not in done.stdout + feedback(tmp_path, "Doe") + (tmp_path / "out" / "grades.csv").read_text("utf-8")
    assert "\\x1b]0;x\\x07: work.py is not Python" in done.stdout


def test_edited_feedback_is_never_lost(tmp_path):
    names = ["gone", "gone edited", "edited", "edited resubmits"]
    grade(tmp_path, download(tmp_path, {f"{name}.py": SQUARES for name in names}))
    folder = write(tmp_path / "out" / "feedback", {"notes.txt": "mine"})
    shutil.copy(folder / "gone.txt", folder / "copy.txt")
    for name in names[1:]:
        with (folder / f"{name}.txt").open("a") as file:
            file.write("See me.\n")
    done = grade(tmp_path, download(tmp_path, {"edited.py": SQUARES, "edited resubmits.py": RIGHT}))
    (kept,) = folder.glob("edited resubmits.edited-*.txt")
    wanted = {"notes.txt", "copy.txt", "gone.txt", "gone edited.txt", "edited.txt", "edited resubmits.txt", kept.name}
    assert set(os.listdir(folder)) == wanted
    assert kept.name in done.stdout
    assert "See me." in kept.read_text()
    assert "See me." in feedback(tmp_path, "edited")
    assert "3 of 3 points" in feedback(tmp_path, "edited resubmits")
