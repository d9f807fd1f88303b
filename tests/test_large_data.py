"""A lesson's large data files, which are shared and never copied for each student."""

import json
import os
import sqlite3
import sys
import zipfile

import pytest
from support import check, learn, make_lesson, write

YAML = "title: T\nsteps: [{title: S, checks: [{value: first()}, {value: ends()}]}]"
WORK = """\
import os
def first():
    {}
    return 1
def ends():
    with open('data/big.csv', 'rb') as file:
        return file.read(4), file.seek(-4, 2), file.read()
"""
RIGHT = WORK.format("pass")
SIZE = 20 * 2**20
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def big_file(path, size=SIZE, last=b"9,9\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        file.write(b"a,b\n")
        file.seek(size - 4)
        file.write(last)
    return path


def ends(path):
    content = path.read_bytes()
    return content[:4], len(content), content[-4:]


@pytest.fixture
def data(tmp_path):
    return big_file(make_lesson(tmp_path / "course", YAML, RIGHT) / "lesson-01/starter/data/big.csv")


@LINUX
@pytest.mark.parametrize("env", [{}, {"LEARN_WORKERS": "spawn"}, {"LEARN_CONTAINMENT": "off"}], ids=str)
def test_harm_to_the_data_reaches_no_later_check(tmp_path, data, env):
    harm = (
        "real = os.path.realpath('data/big.csv'); open('data/big.csv', 'w').write('x'); "
        "assert open('data/big.csv').read() == 'x'; os.remove('data/big.csv')\n"
        "    try: open(real, 'w')\n    except PermissionError: pass"
    )
    env = env | {"TMPDIR": str(write(tmp_path / "temp", {"keep": ""}))}
    assert check(tmp_path, "1", {"work.py": WORK.format(harm)}, tmp_path / "course", env)["passed"]
    assert ends(data) == (b"a,b\n", SIZE, b"9,9\n")
    assert os.listdir(tmp_path / "temp") == ["keep"]


@LINUX
def test_a_class(tmp_path, data):
    secret = big_file(tmp_path / "course/lesson-01/private/secret.csv")
    drawn = "{value: x + first(), trials: 1, given: {x: \"len(open('private/secret.csv').read())\"}, expect: 20971521}"
    write(tmp_path / "course/lesson-01", {"lesson.yaml": YAML.replace("{value: first()}", drawn)})
    peek = f"open({str(secret)!r}).read(1)"
    bodies = {"ann": "open('data/big.csv', 'a')", "bob": peek, "cy": "os.remove('data/big.csv')", "di": "pass"}
    write(tmp_path / "class", {f"{name}/work.py": WORK.format(body) for name, body in bodies.items()})
    with zipfile.ZipFile(tmp_path / "class/eve.zip", "w") as archive:
        archive.writestr("work.py", WORK.format("0"))
        archive.write(big_file(tmp_path / "own.csv", last=b"mine"), "data/big.csv")
    learn("--course", "course", "grade", "1", "class", "--out", "results", cwd=tmp_path)
    journal = next((tmp_path / "results").rglob("*.jsonl")).read_text().splitlines()
    said = sorted((json.loads(line)["report"].get("feedback") or {}).get("summary", "") for line in journal)
    assert said[:3] == ["", "", ""] and "writes more" in said[3] and len(said) == 4
    assert "outside its folder" in next((tmp_path / "results").rglob("bob*")).read_text()


@pytest.mark.in_process
def test_from_publishing_to_a_workspace(tmp_path, data):
    assert learn("--course", "course", "publish", "--out", "edition", cwd=tmp_path).returncode == 0
    home = write(tmp_path / "home", {"keep": ""})
    learn("--course", tmp_path / "edition", "run", "1", cwd=home)
    own = next(home.rglob("big.csv"))
    assert ends(own) == ends(data)
    write(own.parents[1], {"work.py": RIGHT, "data/big.csv": "spoilt"})
    assert learn("check", cwd=home).returncode == 0
    learn("reset", "--yes", cwd=home)
    assert ends(own) == ends(data) and own.with_name("big.csv.edited-1").read_text() == "spoilt"
    big_file(tmp_path / "edition/lesson-01/starter/data/big.csv", last=b"new\n")
    assert "you now have the new one" in " ".join(learn("run", "1", cwd=home).stdout.split())
    assert ends(own)[2] == b"new\n" and not list((home / ".learn").rglob("big.csv"))


@pytest.mark.in_process
def test_a_database_can_be_changed_for_one_run(tmp_path):
    work = """\
    import sqlite3
    def first():
        with sqlite3.connect('rows.db') as db:
            db.execute('insert into t values (1)')
        return ends()
    def ends():
        return sqlite3.connect('rows.db').execute('select count(*) from t').fetchone()[0]
    """
    course = make_lesson(
        tmp_path / "course", YAML.replace("first()", "first(), expect: 2").replace("ends()", "ends(), expect: 1"), work
    )
    with sqlite3.connect(course / "lesson-01/starter/rows.db") as db:
        db.execute("create table t as select zeroblob(2000000)")
    assert learn("--course", course, "check", "1", course / "lesson-01/solution", cwd=tmp_path).returncode == 0


@LINUX
@pytest.mark.in_process
def test_data_past_the_limit_is_refused(tmp_path, data):
    big_file(data, 2**30 + 1)
    done = learn("--course", "course", "verify", cwd=tmp_path)
    assert done.returncode and "1 GB each" in " ".join((done.stdout + done.stderr).split())
