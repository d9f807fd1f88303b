"""The autograder's own scripts, run in a stand-in for Gradescope's folders."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from classes import LESSON, RIGHT, SQUARED, SQUARES, doubling_course, download, said
from support import PATIENCE, learn, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture(scope="module")
def root():
    """Not under pytest's own folder, which is closed to other users and so would prove nothing."""
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        done = learn("--course", doubling_course(top), "gradescope", "1", "--out", "a.zip", "--seed", "9", cwd=top)
        assert done.returncode == 0, done.stderr
        root = top / "autograder"
        with zipfile.ZipFile(top / "a.zip") as archive:
            for member in archive.infolist():
                os.chmod(archive.extract(member, root / "source"), member.external_attr >> 16)
        shutil.copy(root / "source" / "run_autograder", root)
        # The libraries come from this environment, so pip has nothing to fetch, and need not be copied either.
        python = shlex.quote(sys.executable)
        python3 = f'#!/bin/sh\n[ "$2" = venv ] && exec {python} "$@" --without-pip\nexec {python} "$@"\n'
        pip = "import shutil, sys\nshutil.copy(sys.argv[-1], sys.prefix + '/installed.txt')\n"
        tools = write(top / "tools", {"python3": python3, "apt-get": "#!/bin/sh\n", "pip.py": pip})
        for tool in tools.iterdir():
            tool.chmod(0o755)
        assert run(root, "source/setup.sh").returncode == 0
        yield root


def run(root, script, **env):
    tools = root.parent / "tools"
    env = {"PATH": f"{tools}:{os.environ['PATH']}", "PYTHONPATH": f"{tools}:{sysconfig.get_path('purelib')}", **env}
    return subprocess.run([root / script], cwd=root, env=os.environ | env, timeout=PATIENCE)


def submit(root, files, **env):
    for folder in root / "submission", root / "results":
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    write(root / "submission", files)
    assert run(root, "run_autograder", **env).returncode == 0
    return json.loads((root / "results" / "results.json").read_text("utf-8"))


def test_the_zip_has_one_lesson_and_names_its_dependencies(root):
    assert [path.relative_to(root).as_posix() for path in (root / "source").rglob("solution")] == [
        "source/course/lesson-01/solution"
    ]
    installed = (root / "venv" / "installed.txt").read_text()
    assert "numpy" in installed
    assert "mypy" not in installed


def test_scores_and_feedback(root):
    results = submit(root, {"hw/Work (1).py": "import wave\n" + RIGHT})
    assert (results["score"], results["output_format"], results["stdout_visibility"]) == (3, "text", "hidden")
    assert [(test["name"], test["score"], test["max_score"], test["visibility"]) for test in results["tests"]] == [
        ("Small numbers", 1, 1, "visible"),
        ("Hidden check", 2, 2, "after_published"),
    ]
    wrong = submit(root, {"work.py": SQUARES})
    assert (wrong["score"], wrong["output"].splitlines()[0]) == (0, SQUARED)
    assert submit(root, {})["score"] == 0
    unreadable = submit(root, {"essay.pdf": ""})
    assert "score" not in unreadable and "work.py is missing. Found: essay.pdf." in unreadable["output"]
    stopped = submit(root, {"work.py": "import extralib\n" + RIGHT})
    assert "score" not in stopped and "pip install extralib" in stopped["output"]

    leaky = submit(root, {"work.py": "def double(x):\n    assert x < 100000, x\n    return 2 * x\n"})
    assert (leaky["score"], leaky["output"]) == (1, results["output"])
    assert "7654321" not in json.dumps(leaky)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can switch users")
def test_files_are_safe_without_landlock(root):
    write(root, {"submission_metadata.json": "{}"})
    paths = ["source/course/lesson-01/lesson.yaml", "source/learn-autograder.json", "submission_metadata.json"]
    attempts = [(str(root / path), "r") for path in paths] + [(str(root / "results" / "results.json"), "w")]
    code = f"""
import os
assert os.getuid() == 65534 and "source" in os.listdir({str(root)!r})
for path, mode in {attempts!r}:
    try:
        open(path, mode)
    except PermissionError:
        continue
    raise AssertionError(path)
"""
    results = submit(root, {"work.py": code + RIGHT}, LEARN_CONTAINMENT="off")
    assert (results["score"], results["extra_data"]["contained"]) == (3, False)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can switch users")
def test_the_build_fails_if_students_cannot_read_the_standard_library(root, tmp_path, capfd):
    tmp_path.chmod(0o700)
    (tmp_path / "python").symlink_to(sys.base_prefix)
    assert run(root, "source/setup.sh", PYTHONHOME=str(tmp_path / "python")).returncode == 1
    assert f"cannot read Python's standard library in {tmp_path}" in capfd.readouterr().err


@pytest.mark.parametrize("lost", ["venv", "source/course/lesson-01/solution"])
def test_a_grader_fault_leaves_results_without_a_score(root, lost):
    (root / lost).rename(root.parent / "aside")
    try:
        results = submit(root, {"work.py": RIGHT})
    finally:
        (root.parent / "aside").rename(root / lost)
    assert results["extra_data"]["status"] == "grader_error"
    assert "not a zero" in results["output"]
    assert not any("score" in part for part in [results, *results["tests"]])


@pytest.mark.in_process
def test_another_zip_is_not_overwritten(tmp_path):
    path = download(tmp_path, {"a.py": RIGHT})
    done = learn("gradescope", "6", "--out", path, cwd=tmp_path)
    assert (done.returncode, zipfile.ZipFile(path).namelist()) == (2, ["a.py"])


@pytest.mark.in_process
def test_the_zip_requires_what_the_lesson_imports(tmp_path):
    lesson = LESSON.replace(
        "      - value: double(x)\n", "      - value: double(x)\n        setup: import iniconfig\n", 1
    )
    given = "import json, mine\ndef unused():\n    from _pytest import main\n    import not_installed_here\n"
    course = doubling_course(tmp_path, lesson, **{"starter/given.py": given, "starter/mine.py": ""})
    done = learn("--course", course, "gradescope", "1", "--out", "a.zip", cwd=tmp_path)
    lines = zipfile.ZipFile(tmp_path / "a.zip").read("requirements.txt").decode().splitlines()
    assert [line for line in lines if ">" not in line] == ["iniconfig", "pytest"]
    assert "imports not_installed_here, which no installed library provides" in said(done)


@pytest.mark.parametrize("on_offer", ["python3.11", "nothing"])
def test_setup_on_an_image_with_an_old_python(root, tmp_path, on_offer):
    """Nothing but these stand-ins is on the path, so nothing is really installed."""
    pretence = "import sys; sys.version_info = (3, 8, 10)"
    old = f'[ "$1" = -c ] && exec {shlex.quote(sys.executable)} -c "{pretence}; $2"\necho Python 3.8.10\n'
    new = f'[ "$2" = venv ] && echo "venv by $0" && exit 7\nexec {shlex.quote(sys.executable)} "$@"\n'
    apt = f'[ "$3" = {on_offer} ] && {shutil.which("cp")} "$PATH/new" "$PATH/$3"\n'
    scripts = {"python3": old, "new": new, "apt-get": apt}
    tools = write(tmp_path / "tools", {name: f"#!/bin/sh\n{text}" for name, text in scripts.items()})
    for tool in tools.iterdir():
        tool.chmod(0o755)
    (tools / "dirname").symlink_to(shutil.which("dirname"))
    command = [shutil.which("bash"), root / "source/setup.sh"]
    done = subprocess.run(command, env={"PATH": str(tools)}, capture_output=True, text=True, timeout=PATIENCE)
    if on_offer == "nothing":
        assert done.returncode == 1
        assert "needs Python 3.10 or later" in done.stderr
        assert "This image has Python 3.8.10" in done.stderr
    else:
        assert (done.returncode, done.stdout) == (7, f"venv by {tools}/python3.11\n")
