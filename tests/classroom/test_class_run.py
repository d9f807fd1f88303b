"""The run: seeds, containment, faults, resuming and regrading."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest
from classes import (
    LESSON,
    RIGHT,
    SQUARES,
    arguments,
    columns,
    doubling_course,
    download,
    feedback,
    grade,
    table,
)
from support import COMMAND, PATIENCE, learn, make_lesson, write

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="grading a class needs containment"),
    pytest.mark.in_process,
]


def run_record(tmp_path):
    return json.loads((tmp_path / "out" / "run.json").read_text())


def reused(done):
    return int((re.findall(r"(\d+) unchanged", done.stdout) or [0])[0])


def test_a_rerun_keeps_the_seed_and_grades_only_what_changed(tmp_path):
    source = write(tmp_path / "class", {"a/work.py": RIGHT, "b/work.py": SQUARES, "c/work.py": SQUARES + "# c"})
    grade(tmp_path, source)
    first, example = run_record(tmp_path), feedback(tmp_path, "c")
    assert first["seed"] != 0
    assert (first["contained"], first["gaps"]) == (True, [])
    assert re.search(r"x +\d+", example)[0] in feedback(tmp_path, "b")

    write(source, {"b/work.py": RIGHT + "# fixed", "late/work.py": RIGHT + "# late"})
    with (tmp_path / "out" / ".journal.jsonl").open("ab") as journal:
        journal.write(b'{"format":1,"basis":"torn \xc3')
    assert reused(grade(tmp_path, source)) == 2
    assert columns(tmp_path, "student", "score") == [("a", "3"), ("b", "3"), ("c", "0"), ("late", "3")]
    assert (run_record(tmp_path), feedback(tmp_path, "c")) == (first, example)
    assert reused(grade(tmp_path, source)) == 4

    doubling_course(tmp_path, LESSON.replace("points: 2", "points: 4"))
    assert reused(grade(tmp_path, source)) == 0
    assert columns(tmp_path, "score") == [("5",), ("5",), ("0",), ("5",)]

    assert reused(grade(tmp_path, source, "--seed", 2**31 - 1)) == 0
    assert run_record(tmp_path)["seed"] == 2**31 - 1
    assert re.search(r"x +\d+", example)[0] in feedback(tmp_path, "c")  # The example is the same for any seed.


@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_an_interrupted_run_holds_its_folder_and_then_resumes(tmp_path, stop):
    doubling_course(tmp_path, LESSON.replace("timeout: 2", f"timeout: {PATIENCE}"))
    source = write(tmp_path / "class", {"a/work.py": RIGHT, "slow/work.py": f"import time\ntime.sleep({PATIENCE})"})
    journal, deadline = tmp_path / "out" / ".journal.jsonl", time.monotonic() + PATIENCE
    command = [*COMMAND, *map(str, arguments(tmp_path, source))]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as running:
        try:
            while not (journal.exists() and journal.stat().st_size):
                assert time.monotonic() < deadline
                time.sleep(0.02)
            assert "Another `learn grade` is writing" in grade(tmp_path, source, status=2).stderr
            running.send_signal(stop)
            assert running.wait(PATIENCE / 4) == (130 if stop == signal.SIGINT else -stop)
        finally:
            running.kill()
    write(source, {"slow/work.py": SQUARES})
    assert reused(grade(tmp_path, source)) == 1
    assert columns(tmp_path, "student", "score") == [("a", "3"), ("slow", "0")]


@pytest.mark.own_process
def test_a_grader_fault_is_never_a_zero_and_is_tried_again(tmp_path):
    lesson = "title: T\nsteps:\n- title: S\n  checks:\n  - {value: double(4), judge: 'judges.py:is_eight'}\n"
    outage = tmp_path / "outage"
    judge = f"""
import os
def is_eight(value):
    return ["secret"] if value == 16 and os.path.exists({str(outage)!r}) else value == 8
"""
    doubling_course(tmp_path, lesson, **{"judges.py": judge})
    source = download(tmp_path, {"doe_1_91_work.py": RIGHT, "roe_2_92_work.py": SQUARES})
    outage.touch()
    done = grade(tmp_path, source, status=2)
    assert columns(tmp_path, "score", "step_1", "status") == [("1", "1", "passed"), ("", "", "grader_error")]
    assert table(tmp_path / "out" / "canvas.csv") == [["Student", "ID", "Section", "T"], ["doe", "1", "", "1"]]
    assert "secret" in done.stdout
    assert "not a zero" in feedback(tmp_path, "roe")
    assert "secret" not in feedback(tmp_path, "roe")
    outage.unlink()
    assert reused(grade(tmp_path, source)) == 1
    assert columns(tmp_path, "score", "status") == [("1", "passed"), ("0", "failed")]


def test_without_containment_it_refuses_unless_told_and_records_it(tmp_path):
    source, off = download(tmp_path, {"a.py": RIGHT}), {"LEARN_CONTAINMENT": "off", "LEARN_WORKERS": "spawn"}
    refusal = grade(tmp_path, source, status=2, env=off | {"PATH": str(tmp_path)}).stderr
    assert all(words in refusal for words in ("switched off", "Docker", "Podman", "WSL2", "--allow-uncontained"))
    assert not (tmp_path / "out" / "grades.csv").exists()
    assert "was not contained" in grade(tmp_path, source, "--allow-uncontained", env=off).stdout
    assert columns(tmp_path, "score") == [("3",)]
    assert (run_record(tmp_path)["contained"], run_record(tmp_path)["gaps"]) == (False, ["containment is switched off"])
    assert reused(grade(tmp_path, source)) == 0


@pytest.mark.own_process
def test_a_student_cannot_read_the_solution_a_classmate_or_the_results(tmp_path):
    paths = {"solution": "course/lesson-01/solution/work.py", "classmate": "class/a/work.py", "seed": "out/run.json"}
    files = {f"{name}/work.py": f"open({str(tmp_path / path)!r}).read()\n{RIGHT}" for name, path in paths.items()}
    grade(tmp_path, write(tmp_path / "class", files | {"a/work.py": RIGHT}))
    assert columns(tmp_path, "score") == [("3",), ("",), ("",), ("",)]
    assert all("outside its folder" in feedback(tmp_path, name) for name in paths)


@pytest.mark.own_process
def test_nobody_is_graded_when_the_solution_does_not_pass(tmp_path):
    make_lesson(tmp_path / "course", LESSON, "import os\ndef double(x):\n    return 2 * x + os.getpid() * 1e9\n")
    said = grade(tmp_path, download(tmp_path, {"a.py": RIGHT}), "--seed", "5", status=2).stderr
    assert "lesson.yaml:7: The solution does not pass" in said
    assert "seed 5" in said
    assert not (tmp_path / "out" / "run.json").exists()


def test_the_practice_seed_is_refused(tmp_path):
    assert "practise on" in grade(tmp_path, download(tmp_path, {"a.py": RIGHT}), "--seed", "0", status=2).stderr


def test_a_students_edition_is_refused(tmp_path):
    source = download(tmp_path, {"a.py": RIGHT})
    assert learn("--course", doubling_course(tmp_path), "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    for command in ["grade", "1", source, "--out", "out"], ["gradescope", "1", "--out", "autograder.zip"]:
        done = learn("--course", "edition", *command, cwd=tmp_path)
        assert done.returncode == 2
        assert "students' edition" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("grades.csv", "my own marks", "was not written by learn"),
        ("run.json", '{"format": 99}', "newer version"),
        ("run.json", '{"form', "is damaged"),
        ("run.json", '{"format":1,"lesson":"other","seed":1,"contained":true,"gaps":[]}', "results of other"),
    ],
    ids=["foreign", "newer", "damaged", "another lesson"],
)
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, name, content, said):
    out = write(tmp_path / "out", {name: content})
    assert said in grade(tmp_path, download(tmp_path, {"a.py": RIGHT}), status=2).stderr
    assert (out / name).read_text() == content


def test_a_launcher_that_dies_costs_no_other_student_a_verdict(tmp_path):
    files = {f"right {n}.py": f"{RIGHT}# {n}" for n in range(30)} | {"a.py": "import os\nos.kill(os.getppid(), 9)\n"}
    command = arguments(tmp_path, download(tmp_path, files), "--allow-uncontained")
    learn(*command, cwd=tmp_path, env={"LEARN_CONTAINMENT": "off", "LEARN_WORKERS": "fork"})
    assert columns(tmp_path, "status")[1:] == [("passed",)] * 30
