"""Progress is kept, and no student's work is ever lost."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from support import COMMAND, LESSONS, learn, linear, make_lesson, write

pytestmark = pytest.mark.in_process

TWICE = "title: Twice\nsteps: [{title: S, checks: [{value: f(x), given: {x: rng.random()}}]}]"


@pytest.fixture
def started(tmp_path):
    assert learn("run", "lesson-06", cwd=tmp_path).returncode == 0
    return tmp_path / "lesson-06"


def done_lessons(folder):
    return [lesson["id"] for lesson in json.loads(learn("list", "--json", cwd=folder).stdout) if lesson["done"]]


def kept(workspace):
    return {path.read_text() for path in workspace.glob(".learn/lessons/*/history/[0-9]*/*.py")}


@pytest.mark.own_process
def test_from_nothing_to_a_pass(tmp_path):
    assert " run lesson-01`" in learn(cwd=tmp_path).stdout
    assert learn("check", cwd=tmp_path).returncode == 2
    shown = learn("run", "6", cwd=tmp_path).stdout
    assert "∑ᵢ wᵢ xᵢ + b" in shown and "Step 2 of 2" in shown
    assert "Not started yet" in learn("check", cwd=tmp_path).stdout
    assert "step 1 of lesson-06" in learn(cwd=tmp_path).stdout
    write(tmp_path / "lesson-06", linear())
    assert " run lesson-07`" in learn("check", cwd=tmp_path / "lesson-06").stdout
    assert done_lessons(tmp_path) == ["lesson-06"]


def test_the_folder_you_are_in_beats_the_lesson_opened_last(started):
    learn("run", "9", cwd=started)
    assert json.loads(learn("check", "--json", cwd=started.parent).stdout)["lesson"] == "lesson-09"
    assert json.loads(learn("check", "--json", cwd=started).stdout)["lesson"] == "lesson-06"


@pytest.mark.parametrize("typed", ["leson-06", "lesson6", "Lesson_06"])
def test_a_near_miss_gets_a_suggestion(tmp_path, typed):
    done = learn("run", typed, cwd=tmp_path)
    assert done.returncode == 2 and "Did you mean lesson-06?" in done.stderr and not list(tmp_path.iterdir())


def test_run_keeps_edits_and_replaces_what_is_missing(started):
    write(started, {"miniflow.py": "# mine"})
    (started / "nn.py").unlink()
    learn("run", cwd=started)
    assert (started / "miniflow.py").read_text() == "# mine" and (started / "nn.py").exists()
    (started / "miniflow.py").unlink()
    done = learn("check", cwd=started)
    assert done.returncode == 1 and "miniflow.py is missing" in done.stdout


def test_reset_then_regret(started):
    write(started, {"miniflow.py": "# never checked", "nn.py": "# also mine"})
    assert learn("reset", cwd=started).returncode == 2
    learn("reset", cwd=started, stdin="n\n")
    assert (started / "miniflow.py").read_text() == "# never checked"
    learn("reset", "--yes", cwd=started)
    assert "Write your code here" in (started / "miniflow.py").read_text()
    assert "before reset    # never checked" in learn("history", cwd=started).stdout
    write(started, {"miniflow.py": "# second try"})
    learn("history", "--restore", "1", cwd=started)
    assert [(started / name).read_text() for name in ("miniflow.py", "nn.py")] == ["# never checked", "# also mine"]
    assert "# second try" in learn("history", "--show", "2", cwd=started).stdout


def test_nothing_is_reset_when_the_copy_cannot_be_kept(started):
    write(started, {"miniflow.py": "# mine", "../.learn/lessons/lesson-06/history": "a file where the folder belongs"})
    assert learn("reset", "--yes", cwd=started).returncode == 2
    assert (started / "miniflow.py").read_text() == "# mine"
    assert learn("check", cwd=started).returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a file size limit")
def test_a_disk_that_fills_up_loses_nothing(started):
    import resource

    write(started, {"miniflow.py": "# mine\n" * 999})
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)), "capture_output": True}
    for command in ["reset", "--yes"], ["check"]:
        done = subprocess.run(
            [*COMMAND, *command], cwd=started, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}, **full
        )
        assert done.returncode == 2 and b"File too large" in done.stderr and b"Traceback" not in done.stderr
    assert (started / "miniflow.py").read_text() == "# mine\n" * 999


@pytest.mark.own_process
def test_a_kill_at_any_moment_of_a_reset_loses_nothing(started):
    begun = time.monotonic()
    learn("reset", "--yes", cwd=started)
    usual = time.monotonic() - begun
    for moment in range(12):
        mine = f"# version {moment}"
        write(started, {"miniflow.py": mine})
        with subprocess.Popen([*COMMAND, "reset", "--yes"], cwd=started, stdout=subprocess.DEVNULL) as command:
            time.sleep(usual * (0.5 + moment / 20))
            command.kill()
        assert mine in kept(started.parent) | {(started / "miniflow.py").read_text()}


def test_commands_at_once_keep_each_others_progress(tmp_path):
    lessons = ["lesson-06", "lesson-09", "lesson-11"]
    for lesson in lessons:
        learn("run", lesson, cwd=tmp_path)
        shutil.copytree(LESSONS / lesson / "solution", tmp_path / lesson, dirs_exist_ok=True)
    commands = [
        subprocess.Popen([*COMMAND, "check", lesson], cwd=tmp_path, stdout=subprocess.DEVNULL) for lesson in lessons * 2
    ]
    assert [command.wait() for command in commands] == [0] * 6
    assert done_lessons(tmp_path) == lessons


def test_damaged_state_costs_no_work(started, tmp_path_factory):
    write(started, linear())
    learn("check", cwd=started), learn("hint", cwd=started)
    state = started.parent / ".learn"
    sound = shutil.copytree(state, tmp_path_factory.mktemp("sound") / "state")
    for junk in "", '{"a": [', "[1]", '"lesson-99"', "-4":
        shutil.rmtree(state)
        for fact in shutil.copytree(sound, state).rglob("*.json"):
            fact.write_text(junk)
        for words in [], ["list"], ["run"], ["hint"], ["check"]:
            assert learn(*words, cwd=started).returncode == 0, (junk, words)
        assert kept(started.parent) == set(linear().values()), junk


def test_a_workspace_from_a_newer_release_is_left_alone(started):
    state = write(started.parent / ".learn", {"workspace.json": '{"format": 99}'})
    assert "newer version" in learn("run", cwd=started).stderr
    assert (state / "workspace.json").read_text() == '{"format": 99}'


def test_hints_come_one_at_a_time_for_the_failing_step(started):
    first, second = (learn("hint", cwd=started).stdout for _ in range(2))
    assert "Hint 1 of 3 for step 1" in first and "zip" not in first and "zip" in second
    write(started, linear("self.value = (self.value or 0) + np.dot(inputs, weights) + bias"))
    learn("check", cwd=started)
    assert "Hint 1 of 2 for step 2" in learn("hint", cwd=started).stdout


@pytest.mark.own_process
def test_the_solution_asks_first_until_a_pass(started):
    assert "np.dot" not in learn("solution", cwd=started, stdin="n\n").stdout
    assert "np.dot" in learn("solution", cwd=started, stdin="y\n").stdout
    write(started, linear("self.value = np.inner(inputs, weights) + bias"))
    learn("check", cwd=started)
    assert any("np.inner" in line and "np.dot" in line for line in learn("solution", cwd=started).stdout.splitlines())


def test_a_course_update_never_touches_edits(tmp_path):
    course = make_lesson(tmp_path / "course", TWICE, "f = lambda x: 2 * x", **{"starter/given.py": "old = 1"})
    make_lesson(course, TWICE, "f = lambda x: 2 * x", name="lesson-02")
    learn("--course", "course", "run", "1", cwd=tmp_path)
    learn("run", "2", cwd=tmp_path)
    write(tmp_path / "lesson-01", {"work.py": "# mine"})
    write(course / "lesson-01/starter", {"work.py": "# new starter", "given.py": "new = 1"})
    shutil.rmtree(course / "lesson-02")
    assert "0 of 1 lessons" in learn(cwd=tmp_path).stdout
    assert "The starter work.py has changed" in learn("run", cwd=tmp_path).stdout
    assert [(tmp_path / "lesson-01" / name).read_text() for name in ("work.py", "given.py")] == ["# mine", "new = 1"]


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache folder as Linux does")
@pytest.mark.own_process
def test_a_changed_solution_or_a_damaged_cache_never_gives_a_stale_verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    course = make_lesson(tmp_path / "course", TWICE, "f = lambda x: 2 * x")
    learn("--course", "course", "run", cwd=tmp_path)
    write(tmp_path / "lesson-01", {"work.py": "f = lambda x: 3 * x"})
    assert [learn("check", cwd=tmp_path).returncode for _ in range(2)] == [1, 1]
    write(course / "lesson-01/solution", {"work.py": "f = lambda x: 3 * x"})
    assert learn("check", cwd=tmp_path).returncode == 0
    (cache,) = tmp_path.glob("cache/learn-grader/references/*")
    cache.write_bytes(cache.read_bytes().replace(b"\xcb\x3f", b"\xcb\x40", 1))
    assert learn("check", cwd=tmp_path).returncode == 0


def test_the_shell_completes_lesson_ids(tmp_path):
    env = {"_LEARN_COMPLETE": "bash_complete", "COMP_WORDS": "learn run lesson-1", "COMP_CWORD": "2"}
    assert learn(cwd=tmp_path, env=env).stdout.split() == [f"plain,lesson-{n}" for n in range(10, 20)]


@pytest.mark.parametrize("words", [["--help"], ["list"], ["hint"], ["check"]])
def test_the_command_itself_never_imports_numpy(started, words):
    imported = learn(*words, cwd=started, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in imported and "numpy" not in imported
