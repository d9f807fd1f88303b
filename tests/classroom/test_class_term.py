"""A whole term, as docs/grading.md tells it."""

import shutil
import subprocess
import sys

import pytest
from classes import ANYWHERE, LESSON, RIGHT, SQUARES, STARTER, table
from support import learn, make_lesson, write

pytestmark = pytest.mark.in_process

ROSTER = "name,id,email\nStudent A,1,a@example.com\nStudent B,2,b@example.com\nStudent C,3,c@example.com\n"
DUE = "--due", "2027-01-15 23:59 Europe/Paris", "--late-penalty", "10"
ONLY_SMALL = "def double(x):\n    return 2 * x if x < 100000 else 0\n"
# The command, killed just before it renames, or opens for writing, its Nth file in the results.
KILLED = """import os, sys
left = [int(sys.argv.pop(1))]
def count(event, given):
    is_change = event == "os.rename" or (event == "open" and given[2] & (os.O_WRONLY | os.O_RDWR))
    if is_change and "week-3" in str(given[0]):
        left[0] -= 1
        if not left[0]:
            os._exit(137)
sys.addaudithook(count)
import learn_grader
learn_grader.main()"""


def export(folder, *hand_ins):
    """As Gradescope writes it, from a letter, a time and the code."""
    files = {f"submission_{letter}/work.py": code for letter, _, code in hand_ins}
    entry = "submission_{0}:\n  :submitters:\n  - {{':name': {0}, ':email': {0}@example.com}}\n  :created_at: {1}\n"
    return write(folder, files | {"submission_metadata.yml": "".join(entry.format(*one) for one in hand_ins)})


def arguments(week, source, *options):
    return ["--course", "course", "grade", str(week), str(source), "--out", f"week-{week}", *options, *ANYWHERE]


def grade(folder, week, source, *options):
    done = learn(*arguments(week, source, *options), cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return [row[3] for row in table(folder / f"week-{week}/grades.csv")[1:]]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """Up to the day on which the last essays are marked."""
    folder = write(tmp_path_factory.mktemp("term"), {"roster.csv": ROSTER})
    with_essay = LESSON.replace("mistakes:", "      - {manual: Why it doubles, title: Essay, points: 2}\nmistakes:")
    for week, text in enumerate((LESSON, LESSON, with_essay), 1):
        make_lesson(folder / "course", text, RIGHT, STARTER, name=f"lesson-0{week}")

    on_time = export(folder / "first", ("a", "2027-01-15 22:59:30 Z", RIGHT), ("b", "2027-01-15 23:00:30 Z", RIGHT))
    assert grade(folder, 1, on_time, "--roster", "roster.csv", *DUE) == ["3", "2.7", "0"]
    late = export(folder / "late", ("c", "2027-01-18 09:00:00 -05:00", RIGHT))
    assert grade(folder, 1, late) == ["3", "2.7", "2.1"]
    write(folder, {"week-1/adjustments.csv": "student;due\nStudent C;18.01.2027 18:00\n"})
    assert grade(folder, 1, late) == ["3", "2.7", "3"]

    second = write(folder / "second", {"astudent_71_901_work.py": ONLY_SMALL, "bstudent_72_902_work.py": SQUARES})
    assert grade(folder, 2, second, "--roster", "roster.csv") == ["1", "0", "0"]
    write(folder, {"week-2/adjustments.csv": "student,extra,comment\n2,1,For finding the typo\n"})
    make_lesson(folder / "course", LESSON.replace("7654321000", "76543"), RIGHT, STARTER, name="lesson-02")
    assert grade(folder, 2, second) == ["3", "1", "0"]

    write(folder / "third", {f"{number}/work.py": RIGHT for number in (1, 2, 3)})
    assert grade(folder, 3, "third", "--roster", "roster.csv") == ["", "", ""]
    write(folder, {"week-3/adjustments.csv": "student,Essay\nStudent A,2\nStudent B,0.5\n"})
    return folder


@pytest.mark.own_process
def test_the_gradebook_holds_the_whole_term(tmp_path, term):
    folder = shutil.copytree(term, tmp_path / "term")
    assert grade(folder, 3, "third") == ["5", "3.5", ""]
    assert "For finding the typo" in next((folder / "week-2/feedback").glob("bstudent*")).read_text()
    assert learn("gradebook", "week-1", "week-2", "week-3", "--out", "term.csv", cwd=folder).returncode == 0
    assert table(folder / "term.csv") == [
        ["student", "id", "week-1", "week-2", "week-3", "total"],
        ["Student A", "1", "3", "3", "5", "11"],
        ["Student B", "2", "2.7", "1", "3.5", "7.2"],
        ["Student C", "3", "3", "0", "pending", "pending"],
    ]


@pytest.mark.parametrize("point", [5, 11, 14])
def test_a_kill_while_the_results_are_written_loses_nothing(tmp_path, term, point):
    folder = shutil.copytree(term, tmp_path / "term")
    grades = folder / "week-3/grades.csv"
    grades.write_text(grades.read_text().replace("c@example.com,,", "c@example.com,4,"))
    write(folder / "third", {"2/work.py": SQUARES})
    killed = subprocess.run([sys.executable, "-c", KILLED, str(point), *arguments(3, "third")], cwd=folder)
    assert killed.returncode == 137
    assert grade(folder, 3, "third") == ["5", "0.5", "4"]
    assert (folder / "week-3/code/2/work.py").read_text() == SQUARES
    assert "Essay: 0.5 of 2" in (folder / "week-3/feedback/2.txt").read_text()
