"""A loop that can be shown never to end is stopped at once, and no other loop is."""

import sys
import textwrap

import pytest
from batches import LINUX, course_with
from support import check, learn, make_lesson, write

from grader.course.reader import read_lesson
from grader.course.submission import Submission
from grader.grading import grade

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a timer signal")

ENDLESS = {
    "empty": "while True: pass",
    "stuck": "i = 0\nwhile i < 3:\n    total = i",
    "cycling": "xs = [1, 2, 3]\nwhile xs:\n    for i in range(2):\n        xs[i], xs[i + 1] = xs[i + 1], xs[i]",
    "branching": "xs = [1, 2]\nwhile xs:\n    top = 0\n    for x in xs:\n        if x > top:\n            top = x",
    "printing": "i = 0\nwhile i < 3:\n    print('turn', i)",
    "collecting": "xs, out, n = [(1, 'a')], [], 0\nwhile xs:\n    out.append(max(xs, key=lambda x: x[0]))\n    n += 1",
    "a chain of objects": "class Node:\n    def __init__(self, after):\n        self.after, self.id = after, 1\n"
    "node, out = Node(Node(None)), []\nwhile node:\n    out.append(node.id)",
    "a dataclass": "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n"
    "a, b = P(1), P(2)\nwhile a != b:\n    a.x = 1",
    "a method": "class Stack:\n    def __init__(self):\n        self._items = [1]\n    def is_empty(self):\n"
    "        return not self._items\n    @property\n    def top(self):\n        return self._items[-1]\n"
    "s = Stack()\nwhile not s.is_empty():\n    last = s.top",
    "a helper": "import math\ndef is_close(a):\n    return all(math.sqrt(a) < 1 for _ in range(9))\n"
    "guess = 4\nwhile not is_close(guess):\n    better = guess / 2",
    "a total in an object": "import numpy as np\nclass Sum:\n    pass\ns, i, xs = Sum(), 0, np.ones(3)\n"
    "s.total = 0\nwhile i < len(xs):\n    s.total += np.dot(xs, np.exp(xs))",
    "a queue": "from collections import deque\ntodo, seen = deque([1, 2]), {1}\nwhile todo:\n"
    "    todo.append(todo.popleft())\n    seen.add(todo[0])",
    "a date": "from datetime import date, timedelta\nday, end = date(2027, 1, 2), date(2027, 2, 1)\nwhile day < end:\n"
    "    if day.weekday() < 5:\n        day += timedelta(days=1)",
    "a generator that yields nothing": "def evens(i):\n    while i < 9:\n        if i % 2 == 0:\n"
    "            yield i\n            i += 1\nlist(evens(1))",
    "trying again": "while True:\n    try:\n        n = int('x')\n        break\n    except ValueError:\n        pass",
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
    "a screen that answers": "import contextlib\nclass Full:\n    n = 0\n    def write(self, text):\n"
    "        self.n += 1\n        1 / (self.n < 1_000_000)\n"
    "with contextlib.suppress(ZeroDivisionError), contextlib.redirect_stdout(Full()):\n"
    "    while True:\n        print()",
    "an attribute": "class C:\n    def step(self):\n        self.n += 1\n        return self.n < 1_000_000\n"
    "c = C()\nc.n = 0\nwhile c.step():\n    c.n += 1",
    "a shared count": "class C:\n    n = 0\n    def __bool__(self):\n        C.n += 1\n        return C.n < 500_000\n"
    "c = C()\nwhile c:\n    pass",
    "a private name": "class C:\n    def run(self):\n        __i = 0\n        while __i < 4_000_000:\n"
    "            __i += 1\nC().run()",
    "a slot": "class C:\n    __slots__ = 'n', '__dict__'\nc = C()\nc.n = 0\nwhile c.n < 3_000_000:\n    c.n += 1",
    "a closure": "n = 0\ndef more():\n    return n < 2_000_000\nwhile more():\n    n += 1",
    "a default": "def more(n=[0]):\n    n[0] += 1\n    return n[0] < 1_000_000\nwhile more():\n    pass",
    "a clock in a helper": "import time\nend = time.process_time() + 0.15\ndef ask(clock):\n"
    "    return clock.process_time() < end\nwhile ask(time):\n    pass",
    "an import in a helper": "end = __import__('time').process_time() + 0.15\ndef ask():\n    import time\n"
    "    return time.process_time() < end\nwhile ask():\n    pass",
    "the time of day": "from datetime import datetime, timedelta\nend = datetime.now() + timedelta(seconds=0.15)\n"
    "while end.now() < end:\n    pass",
    "chance": "import numpy as np\nnp.random.seed(0)\nwhile np.random.random() > 2e-6:\n    pass",
    "a list of its own": "class Pile(list):\n    pass\np = Pile([0] * 3_000_000)\nwhile p:\n    p.pop()",
    "a fraction": "from fractions import Fraction\nx = Fraction(0)\nwhile x < 100_000:\n    x = x + 1",
    "an array": "import numpy as np\nx = np.zeros(2)\nview = x[:]\nwhile x[0] < 100_000:\n    view += 1",
    "a generator": "def ones():\n    while True:\n        yield 1\nsum(x for _, x in zip(range(2_000_000), ones()))",
    "a wait with an end": "import threading\nthreading.Event().wait(0.2)",
    "a wait for a thread": "import threading\ndone = threading.Event()\nthreading.Timer(0.2, done.set).start()\n"
    "done.wait()",
    "a wait for an alarm": "import signal, threading\ndone = threading.Event()\n"
    "signal.signal(signal.SIGALRM, lambda *_: done.set())\nsignal.setitimer(signal.ITIMER_REAL, 0.2)\ndone.wait()",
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
    assert report["feedback"]["line"] in (2, 3)


@LINUX
def test_a_wait_that_nothing_can_end_is_named(tmp_path):
    body = "from queue import Queue\ntodo = Queue()\ntodo.put(1)\nwhile todo:\n    todo.get()"
    feedback = graded(tmp_path, {"drain": body})["feedback"]
    assert feedback["line"] == 6 and "empty queue" in feedback["diagnosis"]


def test_slow_loops_keep_their_points(tmp_path):
    statuses = [one["status"] for one in graded(tmp_path, SLOW)["checks"]]
    assert dict(zip(SLOW, statuses, strict=True)) == dict.fromkeys(SLOW, "passed")


# No worker can prove these endless. Each is the body of f(n), which should return n.
STALLED = {
    "no way out": "while True:\n    n += len(str(print))",
    "asleep": "import time\nwhile True:\n    time.sleep(0.2)",
    "printing": "i = 0\nwhile i < n:\n    print('turn', same(i), end='\\r' * (i > 0))",
    "calling": "i = total = 0\nwhile i < n:\n    total += (lambda: same(i))()",
    "in a file": "with open(__file__) as f:\n    line = f.readline()\n    while line:\n        same(n)",
    "counting away": "i = 0\nwhile i < n:\n    i -= 1",
    "past the end": "n = 2 * n + 1\nwhile n != 0:\n    n = n - 2",
    "collecting": "xs, out = [n], []\nwhile xs:\n    out.append(xs[0])\n    same(n)",
    "an array": "import numpy as np\nx = np.ones(n)\nwhile np.abs(x).sum() > 0:\n    y = x / 2",
    "a generator": "def upto(i):\n    while i < n:\n        yield i\nfor i in upto(0):\n    same(i)",
    "a chain": "class Node:\n    n = 1\ndef walk(node):\n    while node:\n        yield node.n\nsum(walk(Node()))",
    "a search": "low, high = 0, n\nwhile low < high:\n    mid = (low + high) // 2\n    same(mid)\n    if mid < n:\n"
    "        low = mid",
}
# Each would end in time, though its first turns look much alike.
ONLY_SLOW = {
    "counting": "i = 0\nwhile i < n:\n    i += 1",
    "a flag": "i, done = 0, False\nwhile not done:\n    i += 1\n    done = i >= n",
    "a break": "i = 0\nwhile n > 0:\n    i += 1\n    if i == n:\n        break",
    "a rise and fall": "height, speed = 1, n // 2\nwhile height > 0:\n    height += speed\n    speed -= 1",
    "a ring": "i = 1\nwhile i != 0:\n    i += 1\n    i %= n",
    "a helper's work": "i, left = 0, [0]\nwhile left:\n    i += 1\n    left = same(left) if i < n else []",
    "a generator with an end": "def upto(i):\n    while i < n:\n        yield i\n        i += 1\nsum(upto(0))",
    "a chain": "class Node:\n    def __init__(self, i):\n        self.i = i\nnode = Node(0)\nwhile node:\n"
    "    node = Node(node.i + 1) if node.i < n else None",
    "an exception": "i = 0\ntry:\n    while True:\n        i += 1\n        1 / (n - i)\nexcept ZeroDivisionError:\n"
    "    pass",
    "a generator": "def count(i):\n    while True:\n        yield (i := i + 1)\nnext(i for i in count(0) if i == n)",
}


def function_of(body):
    return "same = __import__('copy').copy\ndef f(n):\n" + textwrap.indent(f"{body}\nreturn n\n", "    ")


def messages(course, work, sandbox):
    submission = Submission({"work.py": work.encode()})
    report = grade(read_lesson(course / "lesson-01"), submission, sandbox=sandbox, diagnose=False)
    return [one.message for one in report.checks]


def test_an_endless_loop_costs_one_limit(tmp_path, sandbox):
    course = course_with(tmp_path, [{"value": f"f({n})"} for n in (3, 4)], "def f(n): return n", timeout=0.4)
    for name, body in STALLED.items():
        assert "never ends" in messages(course, function_of(body), sandbox)[1], name


def test_a_slow_loop_is_never_taken_for_an_endless_one(tmp_path, sandbox):
    course = course_with(tmp_path, [{"value": f"f(10**{n})"} for n in (12, 13)], "def f(n): return n", timeout=0.1)
    for name, body in ONLY_SLOW.items():
        assert "still running" in messages(course, function_of(body), sandbox)[1], name


def test_slow_code_keeps_its_points_after_an_endless_loop(tmp_path, sandbox):
    course = course_with(tmp_path, [{"value": f"f({n})"} for n in (-1, 5)], "def f(n): return n", timeout=1)
    body = "import time\ni = 0\nwhile i != n:\n    i += 1\n    time.sleep(0.03 * (n > 0))"
    assert [bool(message) for message in messages(course, function_of(body), sandbox)] == [True, False]


@pytest.mark.parametrize("stop", ["while True: pass", "while True: n += same(1)", "__import__('os')._exit(0)"])
def test_a_test_that_hits_a_limit_does_not_cost_those_after_it(tmp_path, stop):
    suite = "from work import f\n" + "".join(f"def test_{n}(): assert f({n}) == {n}\n" for n in range(6))
    checks = [{"tests": "test_work.py", "points": 6}]
    course = course_with(tmp_path, checks, "def f(n): return n", timeout=1, **{"test_work.py": suite})
    assert check(tmp_path, "1", {"work.py": function_of(f"if n % 3 == 0:\n    {stop}")}, course)["score"] == 4


def test_a_loop_that_runs_out_of_time_can_be_traced(tmp_path):
    course = course_with(tmp_path, [{"value": "f(3)"}], "def f(n): return n", timeout=0.3)
    write(tmp_path, {"work.py": function_of(STALLED["printing"])})
    assert "while i < n" in learn("--course", course, "trace", "1", "work.py", cwd=tmp_path).stdout


def test_a_scripts_sleep_is_timed_run_by_run(tmp_path, sandbox):
    check = {"output": "work.py", "given": {"stdin": "str(rng.integers(99))"}, "trials": 4}
    course, start = course_with(tmp_path, [check], "print(input())", timeout=0.4), "import time\nprint(input())\n"
    assert messages(course, f"{start}time.sleep(0.2)", sandbox) == [""]
    working = "end = time.process_time() + 0.2\nwhile time.process_time() < end: pass"
    assert "still running" in messages(course, start + working, sandbox)[0]
