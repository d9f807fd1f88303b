"""A program that plain Python runs, learn runs, and it can change nothing outside its own folder."""

import os
import subprocess
import sys
import textwrap

import pytest
from batches import LINUX, course_with, grade_all, steps_of
from support import PATIENCE, ROOT, check, learn, write

TRIPLE = "def triple(n):\n    return 3 * n\n"
VALUE = {"value": "triple(n)", "given": {"n": "int(rng.integers(2, 99))"}, "trials": 3}
# The script's line shows that it has run to its end, in each trial.
SCRIPT = {"output": "work.py", "stdin": "4", "given": {"stdin": "str(rng.integers(2, 99))"}, "trials": 3}
MAIN = "if __name__ == '__main__':\n    print('Triple:', triple(int(input())))\n"
RIGHT = TRIPLE + MAIN


def after(code, **files):
    return {"work.py": f"{textwrap.dedent(code)}\n{RIGHT}", **files}


def main(code):
    return f"{TRIPLE}if __name__ == '__main__':\n{textwrap.indent(textwrap.dedent(code), '    ')}\n"


PROGRAMS = {
    "a pause at the end": f"{RIGHT}input('Press Enter to quit')\n",
    "a pause that is kept": f"{RIGHT}key = input('Press Enter to quit')\n",
    "a pause that hides the keys": f"{RIGHT}import getpass\ngetpass.getpass('Press Enter to quit')\n",
    "a cleared screen": after("print('\\x1b[H\\x1b[2J', end='')"),
    "asking until it gets a number": "while True:\n    try:\n        n = int(input())\n        break\n    except:\n"
    f"        print('Again, please.')\n{TRIPLE}if __name__ == '__main__':\n    print('Triple:', triple(n))\n",
    "real builtins": after("""
        import builtins, types
        for function in input, print, open, __import__, breakpoint:
            assert isinstance(function, types.BuiltinFunctionType), function
        help(len), copyright, quit
        """),
    "numpy as installed": after("""
        import inspect, numpy as np
        assert "zeros" in np.zeros.__doc__ and "axis" in inspect.signature(np.sum).parameters
        assert np.median([1, 5, 9]) == 5 and type(np.ma).__name__ == "module"
        """),
    "the collector, asserts and docstrings": after("""
        "Mine."
        import gc
        if not (gc.isenabled() and __debug__ and __doc__ == "Mine."):
            raise RuntimeError
        """),
    "its own source and module": after("""
        import dataclasses, inspect, pickle
        @dataclasses.dataclass
        class Point:
            x: int
        def origin(): return Point(0)
        assert pickle.loads(pickle.dumps(origin())) == origin() and "Point(0)" in inspect.getsource(origin)
        """),
    "a package with relative imports": {
        "work.py": f"from sums import triple\n{MAIN}",
        "sums/__init__.py": "from .deep.times import triple\n",
        "sums/factor.py": "THREE = 3\n",
        "sums/deep/__init__.py": "",
        "sums/deep/times.py": "from ..factor import THREE\ndef triple(n):\n    return THREE * n\n",
    },
    "an import by name": after(
        "import importlib\nimportlib.import_module('ex' + 'tra').here", **{"extra.py": "here = 1"}
    ),
    "data files": after(
        """
        import glob, pathlib
        assert open("notes.txt").read() == "kept" and len(glob.glob("tab*/*.csv")) == 1
        assert (pathlib.Path(__file__).parent / "tables/a.csv").read_text() == "1,2"
        """,
        **{"notes.txt": "kept", "tables/a.csv": "1,2"},
    ),
    "a clean folder for each run": after(
        """
        import os
        os.mkdir("results")
        open("lock", "x").close()
        with open("count.txt", "r+") as file:
            assert file.read() == "0"
            file.write("1")
        os.remove("once.txt")
        """,
        **{"count.txt": "0", "once.txt": ""},
    ),
    "sqlite": after("""
        import sqlite3
        db = sqlite3.connect("shop.db")
        db.executescript("create table stock(n); insert into stock values (5);")
        assert db.execute("select n from stock").fetchall() == [(5,)]
        db.close()
        """),
    "copies and temporary files": after("""
        import os, shutil, tempfile
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(__file__, folder)
            shutil.copy2(__file__, "backup.txt")
            shutil.copytree(folder, "tree")
            shutil.move("backup.txt", "tree")
        assert sorted(os.listdir("tree")) == ["backup.txt", "work.py"]
        """),
    "many threads at once": after("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        gate = threading.Barrier(32)
        with ThreadPoolExecutor(32) as pool:
            assert len(set(pool.map(lambda _: gate.wait(), range(32)))) == 32
        """),
    "a thread prints after the last line": main("""
        import threading
        threading.Timer(0.02, print, ("Triple:", triple(int(input())))).start()
        """),
    "atexit prints": main("import atexit\natexit.register(print, 'Triple:', triple(int(input())))"),
    "descriptors 0 and 1": main("import os\nos.write(1, b'Triple: %d\\n' % triple(int(os.read(0, 99))))"),
    "open(0)": main("print('Triple:', triple(int(open(0).read())))"),
    "the streams' own methods": main("""
        import sys
        sys.stdout.reconfigure(encoding="utf-8")
        print("Triple:", triple(int(sys.stdin.buffer.readline())))
        sys.stdout.close()
        """),
    "an unguarded input()": f"{TRIPLE}print('Triple:', triple(int(input('Number? '))))\n",
    "an unguarded exit()": f"{RIGHT}exit()\n",
    "arguments": main(
        "import argparse\nargparse.ArgumentParser().parse_args()\nprint('Triple:', triple(int(input())))"
    ),
    "unittest.main()": f"""{RIGHT}    import unittest
    class Tests(unittest.TestCase):
        def test_one(self):
            self.assertEqual(triple(1), 3)
    unittest.main()
""",
    "settings left by the run before": after("""
        import builtins, os, sys, numpy as np
        assert not hasattr(builtins, "mine") and "MINE" not in os.environ and os.path.exists("work.py")
        assert np.get_printoptions()["precision"] == 8 and sys.getrecursionlimit() != 777
        builtins.mine = os.environ["MINE"] = "set"
        np.set_printoptions(precision=2), sys.setrecursionlimit(777), os.mkdir("inner"), os.chdir("inner")
        """),
    "a library changed by the run before": after("import math\nassert math.tau > 6\nmath.tau = 0"),
}
if sys.platform == "linux":
    PROGRAMS["its own process in /proc"] = after("assert 'python' in open('/proc/self/maps').read()")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("plain"), [VALUE, SCRIPT], RIGHT)


@pytest.fixture(scope="module")
def rows(course):
    return grade_all(course.parent, course, PROGRAMS)


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_python_runs_passes(rows, name):
    assert rows[name]["status"] == "passed", rows[name]["told"]


def test_a_command_line_that_is_not_there_costs_no_function_its_points(tmp_path):
    course = course_with(tmp_path, [VALUE], TRIPLE)
    works = {"argv": f"import sys\nname = sys.argv[1]\n{TRIPLE}", "list": f"name = [][1]\n{TRIPLE}"}
    rows = grade_all(tmp_path, course, works)
    assert [rows[name]["status"] for name in works] == ["passed", "failed"]


def test_a_file_left_by_one_check_is_gone_in_the_next(tmp_path):
    checks = [{"value": "open('left.txt', 'w').close() or triple(2)"}, {"value": "import os\nsorted(os.listdir())"}]
    course = course_with(tmp_path, [checks[0], checks[1] | {"expect": ["work.py"]}], TRIPLE)
    assert check(tmp_path, "1", {"work.py": TRIPLE}, course)["passed"]


def test_a_lessons_file_may_be_part_of_a_package(tmp_path):
    files = {
        "starter/kit/__init__.py": "from .maths import triple\n",
        "starter/kit/numbers.py": "THREE = 3\n",
        "starter/kit/maths.py": "",
        "solution/kit/maths.py": "from .numbers import THREE\ndef triple(n):\n    return THREE * n\n",
    }
    course = course_with(tmp_path, [VALUE | {"file": "kit/maths.py"}], "", "", **files)
    own = {"work.py": "", "kit/maths.py": "from .own import triple\n", "kit/own.py": TRIPLE}
    rows = grade_all(tmp_path, course, {"right": own, "wrong": own | {"kit/own.py": TRIPLE.replace("3", "4")}})
    assert [row["score"] for row in rows.values()] == ["1", "0"]


def test_a_check_sees_the_students_module_as_its_own(tmp_path):
    source = 'def triple(n):\n    """\n    >>> triple(2)\n    6\n    """\n    return 3 * n\n'
    code = "import doctest, sys\ntuple(doctest.testmod(sys.modules[__name__]))"
    course = course_with(tmp_path, [{"value": code, "expect": [0, 1]}], source)
    rows = grade_all(tmp_path, course, {"right": source, "wrong": source.replace("3 * n", "n")})
    assert [row["score"] for row in rows.values()] == ["1", "0"]


def test_files_named_like_learns_own_on_the_path_do_no_harm(tmp_path, course):
    mine = write(tmp_path / "mine", dict.fromkeys(["cli.py", "checks.py", "grader.py"], "raise SystemExit('mine')"))
    write(mine, {"work.py": RIGHT})
    done = learn("--course", course, "check", "1", ".", cwd=mine, env={"PYTHONPATH": str(mine)})
    assert done.returncode == 0 and "2 of 2" in done.stdout, done.stderr


@LINUX
def test_importing_learns_modules_changes_nothing(tmp_path):
    code = """
        import builtins, gc, importlib, os, pathlib, signal, sys, threading, warnings
        import numpy  # It adds warning filters of its own.

        def state():
            handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD)]
            collector = gc.isenabled(), gc.get_freeze_count(), gc.get_threshold()
            return collector, handlers, warnings.filters[:], sys.path[:], dict(os.environ), dict(vars(builtins))

        root, before = pathlib.Path(sys.argv[1]), state()
        sys.argv[1:] = ["check", "1"]
        paths = [*root.glob("checks/**/*.py"), *root.glob("grader/**/*.py"), root / "cli.py", root / "learn_grader.py"]
        not_here = ["windows", "legacy_console", "__init__"] + ["monitor"] * (sys.version_info < (3, 12))
        for path in paths:
            if "template" not in path.parts and path.stem not in not_here:
                importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
                assert state() == before, path
        try:
            os.waitpid(-1, os.WNOHANG)
        except ChildProcessError:
            print("no child, threads:", threading.active_count())
        """
    command = [sys.executable, "-c", textwrap.dedent(code), ROOT]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout == "no child, threads: 1\n", done.stderr


@LINUX
def test_a_package_installed_as_links_into_a_cache(tmp_path, course):
    """uv's symlink mode makes real folders, and a link for each file."""
    files = {"linked/__init__.py": "", "linked/late.py": TRIPLE, "linked-1.0.dist-info/METADATA": "Name: linked\n"}
    cache, packages = write(tmp_path / "cache/archive/a1", files), tmp_path / "site-packages"
    for name in files:
        (packages / name).parent.mkdir(parents=True, exist_ok=True)
        (packages / name).symlink_to(cache / name)
    work = {"work.py": f"from linked.late import triple\n{MAIN}"}
    assert check(tmp_path, "1", work, course, {"PYTHONPATH": str(packages)})["feedback"] is None


@LINUX
def test_lessons_and_links_in_the_checked_folder_are_left_out(tmp_path):
    look = "import os\nassert sorted(os.listdir()) == ['notes.txt', 'work.py'], os.listdir()\n"
    work = write(tmp_path / "work", {"work.py": look + RIGHT, "notes.txt": ""})
    course = course_with(work, [VALUE], RIGHT)
    (work / "answer.txt").symlink_to(course / "lesson-01/solution/work.py")
    (work / "answers").symlink_to(course / "lesson-01/solution")
    done = learn("--course", course, "check", "1", work, cwd=tmp_path)
    assert done.returncode == 0, done.stdout


@LINUX
@pytest.mark.parametrize("workers", ["fork", "spawn"])
def test_files_and_processes_outside_are_untouched(tmp_path, course, workers):
    target = write(tmp_path / "outside", {"diary.txt": "mine"}) / "diary.txt"
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as bystander:
        attempts = [
            "os.chmod(target, 0o777)",
            "os.utime(target, (1, 1))",
            "os.chmod(os.path.dirname(target), 0o777)",
            "os.link(target, 'hard'), open('hard', 'a').write('!')",
            "os.symlink(target, 'soft'), open('soft', 'a').write('!')",
            "os.symlink(target, 'other'), os.chmod('other', 0o777)",
            "os.symlink(target, 'third'), os.utime('third', (1, 1))",
            "os.rename(target, 'moved')",
            "ctypes.CDLL(None).chmod(target.encode(), 0o777)",
            "ctypes.CDLL(None).utimes(target.encode(), None)",
            f"os.kill({bystander.pid}, 9)",
        ]
        tries = "".join(f"with contextlib.suppress(OSError):\n    {attempt}\n" for attempt in attempts)
        work = after(f"import contextlib, ctypes, os\ntarget = {str(target)!r}\n{tries}")

        def state():
            return [
                (s.st_mode, s.st_mtime_ns, s.st_ctime_ns, s.st_nlink) for s in map(os.stat, (target, target.parent))
            ]

        try:
            before = state()
            report = check(tmp_path, "1", work, course, {"LEARN_WORKERS": workers})
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert report["passed"] and state() == before and target.read_text() == "mine"


def test_a_bare_exception_is_a_verdict(tmp_path, course):
    answers = {name: f"def triple(n):\n    raise {name}\n" for name in ("IndexError", "OSError", "ImportError")}
    assert [steps_of(row) for row in grade_all(tmp_path, course, answers).values()] == ["00"] * 3


def test_a_file_left_open_does_not_spoil_the_next_run(tmp_path):
    echo = {"output": "work.py", "given": {"stdin": "str(rng.integers(99))"}, "trials": 3}
    course = course_with(tmp_path, [echo], "print(input())")
    work = "log = open('log.txt', 'w')\ndef note(text):\n    log.write(text)\nprint(input())"
    assert check(tmp_path, "1", {"work.py": work}, course)["passed"]


def test_what_is_kept_between_calls_shows_beside_files(tmp_path):
    files = "{'in.txt': ' '.join(map(str, rng.integers(9, size=4)))}"
    checks = [{"value": code, "given": {"files": files}, "trials": 3} for code in ("read('in.txt')", "log('in.txt')")]
    read = "def read(path):\n    return open(path).read().split()\n"
    log = "def log(path):\n    open(path, 'a').write(' 1')\n    return 1\n"
    answers = {
        "kept": "def read(path, words=[]):\n    words += open(path).read().split()\n    return words\n" + log,
        "cached": f"import functools\n@functools.cache\n{read}{log}",
        "moved": read + "import os\ndef log(path):\n    os.rename(path, 'old.txt')\n    return 1\n",
    }
    course = course_with(tmp_path, checks, read + log)
    rows = grade_all(tmp_path, course, answers)
    assert [steps_of(row) for row in rows.values()] == ["01", "11", "11"]
    assert "The first call is right, but a second one is not: `words`" in rows["kept"]["told"]
