"""A loop that can be shown never to end is stopped at once, and no other loop is."""

import sys
import textwrap

import pytest
from support import check, make_lesson

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")

ENDLESS = {
    "stuck": "i = 0\nwhile i < 3:\n    total = i",
    "cycling": "xs = [1, 2, 3]\nwhile xs:\n    for i in range(2):\n        xs[i], xs[i + 1] = xs[i + 1], xs[i]",
    "branching": "xs = [1, 2]\nwhile xs:\n    top = 0\n    for x in xs:\n        if x > top:\n            top = x",
    "collecting": "xs, out, n = [(1, 'a')], [], 0\nwhile xs:\n    out.append(max(xs, key=lambda x: x[0]))\n    n += 1",
}
# Each comes back to the same lines with the same variables, or seems to, for longer than the first few looks.
SLOW = {
    "counting": "i = 0\nwhile i < 4_000_000:\n    i += 1",
    "an iterator": "it = iter(range(4_000_000))\nwhile next(it, None) is not None:\n    pass",
    "a hidden iterator": "while True:\n    for _ in [0] * 9_000_000:\n        pass\n    break",
    "an outer loop": "for _ in [0] * 3_000_000:\n    i = 0\n    while i < 1:\n        i += 1",
    "the clock": "from time import process_time as now\nend = now() + 0.3\nwhile now() < end:\n    pass",
    "a shadowed builtin": "len = iter(range(6_000_000, -1, -1)).__next__\nwhile len():\n    pass",
    "an alias": "a = b = []\nwhile len(b) < 3_000_000:\n    a.append(0)",
    "an object that is added to": "class Sum:\n    n = 0\n    def __iadd__(self, x):\n        self.n += x\n"
    "        1 / (self.n < 2_000_000)\n        return self\ns = Sum()\ntry:\n    while True:\n        s += 1\n"
    "except ZeroDivisionError:\n    pass",
    "a thread": "import threading\ndone = []\nthreading.Timer(0.4, done.append, [1]).start()\n"
    "while not done:\n    pass",
    "an alarm": "import signal\ndone = []\nsignal.signal(signal.SIGALRM, lambda *_: done.append(1))\n"
    "signal.setitimer(signal.ITIMER_REAL, 0.4)\nwhile not done:\n    pass",
}


def graded(tmp_path, bodies, env=None):
    names = [name.replace(" ", "_") for name in bodies]
    checks = "".join(f"\n  - value: {name}()" for name in names)
    lesson = f"title: Loops\ntimeout: 8\nsteps:\n- title: All\n  checks:{checks}"
    course = make_lesson(tmp_path / "course", lesson, "".join(f"def {name}(): return 1\n" for name in names))
    indented = (textwrap.indent(f"{body}\nreturn 1\n", "    ") for body in bodies.values())
    work = "".join(f"def {name}():\n{body}" for name, body in zip(names, indented, strict=True))
    return check(tmp_path, "1", {"work.py": work}, course, env)


@pytest.mark.parametrize("env", [{}, {"LEARN_WORKERS": "spawn"}], ids=["default", "spawn"])
def test_a_loop_that_repeats_itself_is_called_endless(tmp_path, env):
    report = graded(tmp_path, ENDLESS, env)
    assert ["never ends" in one["message"] for one in report["checks"]] == [True] * len(ENDLESS)
    assert report["feedback"]["line"] in (3, 4)


def test_slow_loops_keep_their_points(tmp_path):
    statuses = [one["status"] for one in graded(tmp_path, SLOW)["checks"]]
    assert dict(zip(SLOW, statuses, strict=True)) == dict.fromkeys(SLOW, "passed")
