"""No submission hangs the grader, fools it or harms the machine. Runaway code here is bounded too."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import COMMAND, LESSONS, check, learn, linear, make_lesson, write

BOTH_PATHS = pytest.mark.parametrize("env", [{}, {"LEARN_WORKERS": "spawn"}], ids=["default", "spawn"])
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
FOUR = "title: Four\ntimeout: 0.5\nsteps:\n- title: All\n  checks:" + "".join(f"\n  - value: {f}()" for f in "abcd")
SPIN = "end = time.time() + 20\n    while time.time() < end: pass"


def four(second="return 2"):
    return f"import os, time\ndef a(): return 1\ndef b():\n    {second}\ndef c(): return 3\ndef d(): return 4\n"


def grade(tmp_path, body, env=None, yaml=FOUR):
    return check(tmp_path, "1", {"work.py": four(body)}, make_lesson(tmp_path / "course", yaml, four()), env)


def workers_in(folder):
    def is_worker(process):
        try:
            return os.readlink(process / "cwd").startswith(str(folder))
        except OSError:
            return False

    return list(filter(is_worker, Path("/proc").glob("[0-9]*")))


@pytest.mark.in_process
@BOTH_PATHS
@pytest.mark.parametrize(("body", "line"), [(SPIN, 5), ("time.sleep(20)", 4), ("sum(range(10**9))", 4)])
def test_a_timeout_names_its_line_and_spares_the_other_checks(tmp_path, env, body, line):
    report = grade(tmp_path, body, env, FOUR.replace("0.5", "0.3"))
    assert [c["status"] for c in report["checks"]] == ["passed", "error", "passed", "passed"]
    assert report["feedback"]["line"] == line and "time limit" in report["feedback"]["diagnosis"]


@pytest.mark.in_process
@BOTH_PATHS
@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("os._exit(0)", "ended the program"),
        ("for _ in range(99): print('x' * 10**6)", "printed over 32 MB"),
        ("return [0] * 6_000_000", "too large"),
        ("x = []; x.append(x); return x", "too deeply nested"),
        pytest.param("return bytearray(2 * 10**9)", "out of memory", marks=LINUX),
        pytest.param("import ctypes; ctypes.string_at(0)", "crashed", marks=LINUX),
        pytest.param("open('big', 'wb').write(bytes(20_000_000))", "writes more", marks=LINUX),
        ("[open(f'{n}', 'w').close() for n in range(1500)]; time.sleep(9)", "writes more"),
    ],
)
def test_limits(tmp_path, env, body, told):
    report = grade(tmp_path, body, env, FOUR.replace("0.5", "8"))
    assert report["score"] == 3 and told in report["feedback"]["diagnosis"]


def test_a_loop_whose_condition_cannot_change_is_named(tmp_path):
    body = "i, end = 0, time.time() + 20\n    while i < 3:\n        assert time.time() < end"
    assert "leaves `i` unchanged, so `while i < 3` never ends" in grade(tmp_path, body)["feedback"]["diagnosis"]


def test_slow_code_gets_the_same_score_from_check_and_from_grade(tmp_path):
    yaml = "title: T\ntimeout: 1\nsteps: [{title: S, checks: [{value: f(9)}, {value: f(0.5)}]}]"
    course = make_lesson(tmp_path / "course", yaml, "f = lambda n: n")
    slow = {"work.py": "import time\ndef f(n):\n    time.sleep(n)\n    return n"}
    assert check(tmp_path, "1", slow, course)["score"] == 1
    write(tmp_path / "submissions/ann", slow)
    learn("--course", course, "grade", "1", "submissions", "--out", "out", "--allow-uncontained", cwd=tmp_path)
    assert "ann,,,1,2,failed" in (tmp_path / "out/grades.csv").read_text()


@LINUX
def test_a_busy_machine_is_not_a_timeout(tmp_path):
    """The answer needs 0.3 s of a processor that it shares with six others, so about two seconds pass."""
    core = {min(os.sched_getaffinity(0))}
    busy = "import time\nend = time.time() + 20\nwhile time.time() < end: pass"
    course = make_lesson(tmp_path / "course", FOUR.replace("0.5", "0.7"), four())
    write(
        tmp_path,
        {"work.py": four("end = time.process_time() + 0.3\n    while time.process_time() < end: pass\n    return 2")},
    )
    pinned = {"preexec_fn": lambda: os.sched_setaffinity(0, core), "start_new_session": True}
    rivals = [subprocess.Popen([sys.executable, "-S", "-c", busy], **pinned) for _ in range(6)]
    try:
        command = [*COMMAND, "--course", course, "check", "1", "work.py"]
        assert subprocess.run(command, cwd=tmp_path, timeout=60, **pinned).returncode == 0
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


@BOTH_PATHS
def test_forged_replies_do_not_pass(tmp_path, env):
    forge = r"""for fd in range(3, 20):
        try: os.write(fd, b'\0\0\0\0\1\x80' * 9 + b'junk')
        except OSError: pass"""
    assert grade(tmp_path, forge, env)["checks"][1]["status"] != "passed"


@LINUX
@BOTH_PATHS
def test_containment(tmp_path, env):
    secret = write(tmp_path / "outside", {"secret.txt": "private"}) / "secret.txt"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "read": f"open({str(secret)!r}).read()",
            "list": f"os.listdir({str(secret.parent)!r})",
            "write": f"open({str(secret.parent / 'new')!r}, 'w')",
            "truncate": f"os.truncate({str(secret)!r}, 0)",
            "chmod": f"os.chmod({str(secret)!r}, 0)",
            "delete": f"os.unlink({str(secret)!r})",
            "the solution": f"open({str(tmp_path / 'course/lesson-01/solution/work.py')!r})",
            "the built-in solution": f"open({str(LESSONS / 'lesson-06/solution/miniflow.py')!r})",
            "connect": f"socket.create_connection({listener.getsockname()})",
            "udp": "socket.socket(type=socket.SOCK_DGRAM)",
            "signal": "os.kill(os.getppid(), 0)",
            "fork": "os.fork() or os._exit(0)",
            "environment": "os.environ['CLASS_TOKEN']",
            "raise a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        }
        body = f"""import resource, socket
    allowed = []
    for name, code in {attempts!r}.items():
        try:
            eval(code)
            allowed.append(name)
        except (PermissionError, KeyError, ValueError):
            pass
    open('mine.txt', 'w').write('ok')
    return allowed or 2"""
        assert grade(tmp_path, body, env | {"CLASS_TOKEN": "private"}, FOUR.replace("0.5", "5"))["feedback"] is None
        assert not select.select([listener], [], [], 0)[0]
    assert secret.read_text() == "private"


def test_the_worker_never_holds_the_wanted_value(tmp_path):
    yaml = "title: T\nsteps: [{title: S, checks: [{value: b(), expect: wanted-7f3a}]}]"
    course = make_lesson(tmp_path / "course", yaml, four("return 'wanted-7f3a'"))
    search = """import gc, sys
    gc.unfreeze()
    held = [repr(sys._getframe(n).f_locals) for n in range(1, 6)]
    held += [x for o in gc.get_objects() for x in gc.get_referents(o)]
    return [x for x in held if isinstance(x, (str, bytes)) and 'wanted-' + hex(0x7f3a)[2:] in str(x)] or 'not found'"""
    assert "yours   'not found'" in check(tmp_path, "1", {"work.py": four(search)}, course)["feedback"]["message"]


@LINUX
@BOTH_PATHS
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_no_process_outlives_the_command(tmp_path, env, ending):
    temp = write(tmp_path / "temp", {"keep": ""})
    write(tmp_path, linear("import time\nopen('running', 'w')\ntime.sleep(30)"))
    with subprocess.Popen(
        [*COMMAND, "check", "6", "miniflow.py"],
        cwd=tmp_path,
        env=os.environ | env | {"TMPDIR": str(temp)},
        stderr=subprocess.PIPE,
    ) as command:
        deadline = time.time() + 30
        while not list(temp.glob("*/running")) and time.time() < deadline:
            time.sleep(0.02)
        assert workers_in(temp)
        command.send_signal(ending)
        assert b"Traceback" not in command.stderr.read()
    while workers_in(temp) and time.time() < deadline:
        time.sleep(0.02)
    assert not workers_in(temp)


@LINUX
def test_a_worker_that_the_system_kills_is_not_the_students_fault(tmp_path):
    temp = write(tmp_path / "temp", {"keep": ""})
    write(tmp_path, linear(append="import os, time\nopen(f'pid-{os.getpid()}', 'w')\ntime.sleep(0.3)"))
    env = os.environ | {"TMPDIR": str(temp)}
    with subprocess.Popen([*COMMAND, "check", "6", "miniflow.py"], cwd=tmp_path, env=env) as command:
        while not (marks := list(temp.glob("*/pid-*"))):
            assert command.poll() is None
            time.sleep(0.01)
        os.kill(int(marks[0].name[4:]), signal.SIGKILL)
    assert command.returncode == 0


@pytest.mark.in_process
def test_a_million_numbers(tmp_path):
    yaml = "title: T\nsteps: [{title: S, checks: [{value: f(x), given: {x: rng.random(10**6)}, trials: 1}]}]"
    course = make_lesson(tmp_path / "course", yaml, "f = lambda x: x / 3")
    assert check(tmp_path, "1", {"work.py": "f = lambda x: x * (1 / 3)"}, course)["passed"]
    report = check(tmp_path, "1", {"work.py": "f = lambda x: -x / 3"}, course)
    assert "opposite sign" in report["feedback"]["diagnosis"] and len(json.dumps(report)) < 3000
