"""`learn publish` never deletes or overwrites a file that it did not write."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock
from support import ON_ONE_CORE, PATIENCE, ROOT, check, learn, make_lesson, write

pytestmark = pytest.mark.in_process

SOLUTION = "def f(x):\n    return x\n"
MANIFEST = ".published.json"
needs_links = pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege")


def lesson(course, name="lesson-01", title="Same", **files):
    yaml = f"title: {title}\nsteps:\n  - title: {title}\n    checks: [{{value: f(x), given: {{x: rng.random()}}}}]"
    return make_lesson(course, yaml, SOLUTION, name=name, **files)


def publish(tmp_path, course="course", status=0):
    done = learn("--course", course, "publish", "--out", "out", cwd=tmp_path, one_core=True)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".published.lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    lesson(folder / "course", **{"starter/data/old.txt": "old"})
    lesson(folder / "course", "lesson-02")
    publish(folder)
    return folder


@pytest.fixture
def out(published, tmp_path):
    """An edition beside its course. Both were copied from elsewhere, as a clone of a repository is."""
    shutil.copytree(published, tmp_path, dirs_exist_ok=True)
    return tmp_path / "out"


@pytest.mark.own_process
def test_what_the_course_no_longer_has_is_removed(tmp_path, out):
    shutil.rmtree(tmp_path / "course/lesson-02")
    shutil.rmtree(tmp_path / "course/lesson-01/starter/data")
    write(tmp_path, {"course/lesson-01/starter/work.py": "# new\n"})
    publish(tmp_path)
    left = {path.relative_to(out).as_posix() for path in out.rglob("*")} - {".published.lock", MANIFEST}
    assert left == {
        f"lesson-01{end}" for end in ("", "/lesson.yaml", "/recording.msgpack", "/starter", "/starter/work.py")
    }
    assert (out / "lesson-01/starter/work.py").read_text() == "# new\n"


def test_added_files_stay_and_edited_ones_are_set_aside(tmp_path, out):
    staying = {"README.md": b"a", "lesson-01/slides/1.md": b"b", "lesson-01/starter/extra.py": b"c"}
    displaced = {"lesson-01/starter/work.py": b"d", "lesson-01/starter/new.txt": b"e", "lesson-02/starter/x.py": b"f"}
    write(out, staying | displaced)
    write(tmp_path, {"course/lesson-01/starter/new.txt": "the author's"})
    shutil.rmtree(tmp_path / "course/lesson-02")
    assert ".set-aside" in publish(tmp_path)
    write(out, {"lesson-01/starter/work.py": "again"})
    publish(tmp_path)
    assert staying.items() <= contents(out).items()
    assert contents(out / ".set-aside/1") == displaced
    assert contents(out / ".set-aside/2") == {"lesson-01/starter/work.py": b"again"}
    assert not (out / "lesson-02").exists()


def test_another_course_leaves_the_first_ones_lessons(tmp_path, out):
    first = contents(out)
    lesson(tmp_path / "clashing", **{"starter/other.txt": "x"})
    assert "another course" in publish(tmp_path, "clashing", status=2)
    assert contents(out) == first
    lesson(tmp_path / "second", "week-1")
    publish(tmp_path, "second")
    del first[MANIFEST]
    assert first.items() <= contents(out).items()
    publish(tmp_path)
    assert (out / "week-1/lesson.yaml").exists()


def test_an_edition_with_no_manifest_is_updated_and_loses_nothing(tmp_path):
    out = shutil.copytree(ROOT / "tests/stored/format-1/course", tmp_path / "out")
    shutil.copytree(out / "lesson-01", out / "lesson-09")
    shutil.copytree(out / "lesson-01", out / ".draft-k3j_x9ab/lesson-01")
    write(out, {"lesson-01/slides.md": "mine", "lesson-01/starter/work.py": "# edited", ".draft-chapter1/a.md": "mine"})
    lesson(tmp_path / "course", title="Unrelated")
    assert "another course" in publish(tmp_path, status=2)
    title = (out / "lesson-01/lesson.yaml").read_text().splitlines()[0].removeprefix("title: ")
    lesson(tmp_path / "course", title=title)
    assert "lesson-09 is not in this course" in publish(tmp_path)
    assert check(tmp_path, "1", {"work.py": SOLUTION}, "out")["passed"]
    assert (out / "lesson-01/slides.md").exists() and (out / "lesson-09/lesson.yaml").exists()
    assert (out / ".set-aside/1/lesson-01/starter/work.py").read_text() == "# edited"
    assert [path.name for path in out.glob(".draft-*")] == [".draft-chapter1"]


# The command, ended without any clean-up just before it moves a file or folder for the nth time.
KILLED = """import itertools, os, pathlib, sys, cli
moves, rename, last = itertools.count(1), pathlib.Path.rename, int(sys.argv.pop())
pathlib.Path.rename = lambda *paths: os._exit(9) if next(moves) == last else rename(*paths)
cli.main()"""


@pytest.mark.parametrize("move", [1, 2, 4, 5])
def test_a_killed_publish_leaves_whole_lessons_and_the_next_one_tidies_up(tmp_path, out, move):
    write(tmp_path, {"out/lesson-01/slides.md": "mine", "course/lesson-01/starter/work.py": "# new\n"})
    command = [sys.executable, "-c", KILLED, "--course", "course", "publish", "--out", "out", str(move)]
    killed = subprocess.run(command, cwd=tmp_path, stdout=subprocess.DEVNULL, timeout=PATIENCE, preexec_fn=ON_ONE_CORE)
    assert killed.returncode == 9
    for folder in out.glob("lesson-*"):
        assert {"lesson.yaml", "recording.msgpack", "starter/work.py"} <= contents(folder).keys()
    publish(tmp_path)
    assert {path.name for path in out.iterdir()} - {".published.lock"} == {MANIFEST, "lesson-01", "lesson-02"}
    assert (out / "lesson-01/slides.md").read_text() == "mine"
    assert (out / "lesson-01/starter/work.py").read_text() == "# new\n"


@needs_links
@pytest.mark.parametrize(
    ("name", "status"),
    [("lesson-01", 2), (".set-aside", 2), (".draft-learn-publish", 2), ("lesson-01/starter", 0), ("lesson-02", 0)],
)
def test_links_are_not_followed(tmp_path, out, name, status):
    elsewhere = tmp_path / "elsewhere"
    if (out / name).exists():
        (out / name).rename(elsewhere)
    before = contents(write(elsewhere, {"mine.txt": "mine"}))
    (out / name).symlink_to(elsewhere)
    shutil.rmtree(tmp_path / "course/lesson-02")
    write(tmp_path, {"course/lesson-01/starter/work.py": "# new\n"})
    publish(tmp_path, status=status)
    assert contents(elsewhere) == before


def test_a_manifest_cannot_name_a_folder_outside(tmp_path, out):
    before = contents(shutil.copytree(out / "lesson-01", tmp_path / "elsewhere"))
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["lessons"]["../elsewhere"] = manifest["lessons"]["lesson-01"]
    write(out, {MANIFEST: json.dumps(manifest)})
    publish(tmp_path)
    assert contents(tmp_path / "elsewhere") == before


@pytest.mark.parametrize(("manifest", "told"), [("{", "damaged"), ('{"format": 2}', "newer version")])
def test_a_manifest_that_cannot_be_read_stops_publishing(tmp_path, out, manifest, told):
    before = contents(write(out, {MANIFEST: manifest}))
    assert told in publish(tmp_path, status=2)
    assert contents(out) == before


@pytest.mark.own_process
def test_a_running_publish_keeps_its_draft(tmp_path, out):
    write(out, {".draft-learn-publish/lesson-01/lesson.yaml": "half"})
    with FileLock(out / ".published.lock"):
        assert " publish` is writing to" in publish(tmp_path, status=2)
    assert (out / ".draft-learn-publish/lesson-01/lesson.yaml").exists()
