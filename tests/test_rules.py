"""Rules resolve names; they do not match words."""

import time

import pytest
from support import check, make_lesson

from checks.base import Case
from checks.kinds.rule import RuleCheck
from checks.source import parse

NP = "import numpy as np\n"
LOOP = "def g(x):\n for _ in x: pass\n"


def judge(source, helpers=None, **rule):
    files = {name: text.encode() for name, text in {"work.py": source, **(helpers or {})}.items()}
    (trial,) = RuleCheck(rule="A rule.", file="work.py", **rule).judge(Case(), [], files)
    assert trial.yours not in ("unreadable", "missing") or rule.get("inside") == "absent", trial.reason
    return trial


def node(method, fields="self.next = None"):
    return f"class Node:\n def __init__(self, given=None): {fields}\n {method}"


# For a term and an `inside`: programs that have it, and programs that do not.
CASES = {
    ("recursion", ""): ([
        "def f(n): return n and f(n - 1)",
        "async def f(n): return n and await f(n - 1)",
        "def even(n): return n == 0 or odd(n - 1)\ndef odd(n): return n != 0 and even(n - 1)",
        "def f(n):\n def go(k): return k and go(k - 1)\n return go(n)",
        "def f(n):\n def go(k): return f(k - 1)\n return n and go(n)",
        "f = lambda n: n and f(n - 1)",
        "def f(t): return 1 + sum(map(f, t))",
        "def f(t): return max(t, key=lambda c: f(c))",
        "def f(t): return [f(c) for c in t]",
        "def f(n): return n and again(n - 1)\nagain = f",
        "def f(n):\n g = f\n return n and g(n - 1)",
        "import functools\n@functools.cache\ndef f(n): return n and f(n - 1)",
        "import functools\ndef f(n): return n and f(n - 1)\nf = functools.lru_cache(9)(f)",
        "class A:\n def f(self, n): return n and self.f(n - 1)",
        "class A:\n @classmethod\n def f(cls, n): return n and cls.f(n - 1)",
        "class A:\n @staticmethod\n def f(n): return n and A.f(n - 1)",
        "class A:\n def __init__(self, n): self.rest = n and A(n - 1)",
        "class End:\n def n(self): return 0\nclass Link:\n def n(self): return 1 + self.rest.n()",
        node("def size(self): return 1 + sum(child.size() for child in self.kids)", "self.kids = []"),
        node("def count(self): return 1 + sum(child.count() for child in self.kids)", "self.kids = []"),
        node("def append(self, x):\n  if self.next: self.next.append(x)\n  else: self.next = Node()"),
        node("def count(self, x): return self.next.count(x) if self.next else 0", "self.next = given"),
        node("@property\n def depth(self): return 1 + self.next.depth if self.next else 1"),
    ], [
        "def total(xs):\n total = 0\n return int(total)",
        "def count(xs, k): return xs.count(k)",
        "def f(f): return f(1)",
        "class A:\n def f(self):\n  nonlocal __class__",
        "def f(gs): return [f(1) for f in gs]",
        "def f():\n def f(): return 1\n return f()",
        "def f():\n f.calls += 1\n print(f, f.__name__)\n return f",
        NP + "def mean(x): return np.mean(x)",
        "def mean(x):\n from numpy import mean\n return mean(x)",
        "def f(x): return x\nold = f\ndef f(x): return old(x)",
        "def size(x): return 1\nclass A:\n def size(self): return size(self)",
        "class A:\n def __init__(self): pass\nclass B(A):\n def __init__(self): super().__init__()",
        "class A:\n def f(self): pass\nclass B(A):\n def f(self): return self and A.f(self)",
        "class B(Exception):\n def __init__(self):\n  if self: super().__init__()",
        "class S:\n def count(self, xs, k): return xs and xs.count(k)",
        "class A:\n def f(self): return 1\n" + node("def f(self): return self and self.a.f()", "self.a = A()"),
        "class A:\n def area(self): return 1\nclass B:\n def area(self): return self.shape.area()",
        node("def pop(self):\n  if self.items: return self.items.pop()", "self.items = given or []"),
        node("def count(self): return sum(word.count('a') for word in self.words)"),
        node("def insert(self, x): self.next = Node(x)"),
    ]),
    ("call sum", ""): ([
        "sum([1])",
        "def f(x): return eval(' sum(x)')",
        "def f(x): exec(f'total = sum({x})')",
        "sum = sum([1])",
        "def f(x): return sum(x)\nsum = f([1])",
        "def g(sum): pass\ndef f(x): return sum(x)",
        "def f(x): return x.sum()",
        "def f(x, sum=sum): return sum(x)",
        "def f(x): return list(map(sum, x))",
        "def f(x): return [sum for sum in x], sum(x)",
        "import builtins as b\ndef f(x): return b.sum(x)",
        "from builtins import sum as add\nadd([1])",
        "class A:\n sum = 1\n def f(self, x): return sum(x)",
        "def f():\n sum = 1\n def g(x):\n  global sum\n  return sum(x)\n return g",
        "if False:\n def sum(x): pass\nsum([1])",
    ], [
        "def sum(x): return 0\nsum([1])",
        "def f(x): return sum(x)\ndef sum(x): return 0",
        "sum = lambda x: 0\nsum([1])",
        "def f(sum): return sum(1)",
        "def f(sum):\n def g(): return sum(1)\n return g",
        "def f(x):\n sum = 0\n for n in x: sum += n\n return abs(sum)",
        "if __name__ == '__main__':\n sum = 0\n abs(sum)",
        "def f(x):\n [(sum := n) for n in x]\n return abs(sum)",
        "def f(x):\n match x:\n  case [sum]: return abs(sum)",
        "class A:\n def f(self):\n  self.sum = 1\n  return abs(self.sum)",
    ]),
    ("call list", ""): (["list('a')"], ["def f(x: list) -> list: return isinstance(x, (list, tuple))"]),
    ("call mean", ""): ([
        "def f(x): return x.mean()",
        "def f(x):\n m = x.mean\n return m()",
        "from statistics import mean as m\nm([1])",
        "def mean(x): pass\nmean(1)",
    ], ["mean = 1\nabs(mean)"]),
    ("call np.mean", "f"): ([
        "import numpy as n\ndef f(x): return n.mean(x)",
        "import numpy.linalg\ndef f(x): return numpy.mean(x)",
        "from numpy import mean as m\ndef f(x): return m(x)",
        "from numpy import *\ndef f(x): return mean(x)",
        "from numpy import mean as f",
        "def f(x): return __import__('numpy').mean(x)",
        NP + "f = np.mean",
        NP + "n = np\na, m = 1, n.mean\ndef f(x): return m(x)",
        NP + "def f(x): return getattr(np, 'mean')(x)",
        NP + "WAYS = {'m': np.mean}\ndef f(x): return WAYS['m'](x)",
        NP + "from functools import partial\nm = partial(np.mean, axis=0)\ndef f(x): return m(x)",
        NP + "m = None\ndef start():\n global m\n m = np.mean\ndef f(x): return m(x)",
    ], [
        NP + "def f(x): return x.mean()",
        NP + "def f(np): return np.mean()",
        NP + "M = np.mean([1])\ndef f(x): return abs(M)",
        "import statistics as np\ndef f(x): return np.mean(x)",
        "from numpy import *\ndef mean(x): pass\ndef f(x): return mean(x)",
        "def g():\n from numpy import mean as m\ndef f(m): return m(1)",
    ]),
    ("call np.vectorize", "f"): ([NP + "f = np.vectorize(lambda x: x)"], [NP + "f = lambda x: x"]),
    ("import math", "f"): ([
        "def f():\n import math",
        "from math import pi\ndef f(): return pi",
        "from math import *\ndef f(): return sqrt(2)",
    ], [
        "import math\ndef f(math): return math.pi",
        "import math\ndef f():\n math = 1\n return math",
        "from math import *\ndef f(x): return len(x)",
    ]),
    ("lambda", "f"): (["f = lambda: 1"], ["g = lambda: 1\ndef f(): pass"]),
    ("loop", "f"): ([
        LOOP + "f = g",
        LOOP + "f = lambda x: g(x)",
        LOOP + "h = g\ndef f(x): return h(x)",
        "def make():\n return lambda x: [n for n in x]\nf = make()",
        "class A:\n def run(self, x): return [n for n in x]\na = A()\ndef f(x): return a.run(x)",
        "class A:\n def __add__(self, x): return [n for n in x]\ndef f(x): return A() + x",
        "class A:\n def walk(self): return [n for n in self]\ndef f(a): return a.walk()",
    ], [
        LOOP + "def f(g): return g(1)",
        LOOP + "def f(x): return x.g()",
        LOOP + "def f(x):\n g = 1\n return g",
        LOOP + "def g(x): pass\ndef f(x): return g(x)",
        LOOP + "ANSWER = g([1])\ndef f(x): return abs(ANSWER)",
        "class A:\n def sum(self): return [n for n in self]\ndef f(x): return x.sum()",
    ]),
    ("loop", "B.f"): ([
        "class A:\n def g(self): return [n for n in self]\nclass B(A):\n def f(self): return self.g()",
    ], [
        "class A:\n def g(self): return [n for n in self]\nclass B:\n def g(self): pass\n def f(self): self.g()",
    ]),
}  # fmt: skip
EACH = [
    (term, inside, source, has)
    for (term, inside), (having, lacking) in CASES.items()
    for has, sources in ((True, having), (False, lacking))
    for source in sources
]


@pytest.mark.parametrize(("term", "inside", "source", "has"), EACH)
def test_a_term_is_found_just_where_the_code_has_it(term, inside, source, has):
    assert judge(source, forbid=(term,), inside=inside).passed != has
    assert judge(source, require=(term,), inside=inside).passed == has


@pytest.mark.parametrize(
    ("term", "body"),
    [
        ("call np.mean", "np.mean"),
        ("call np.mean", "unused = np.mean"),
        ("call np.mean", "if False: np.mean(x)"),
        ("call np.mean", "return 1\n np.mean(x)"),
        ("call np.mean", "def unused(): np.mean(x)"),
        ("recursion", "def unused(): unused()"),
        ("recursion", "if 0: f(x)"),
        ("loop", "return 1\n while x: pass"),
    ],
)
@pytest.mark.parametrize("inside", ["", "f"])
def test_dead_code_breaks_a_ban_and_meets_no_requirement(term, body, inside):
    source = f"{NP}def f(x):\n {body}"
    assert not judge(source, forbid=(term,), inside=inside).passed
    assert not judge(source, require=(term,), inside=inside).passed


@pytest.mark.parametrize(
    "source",
    [
        "import helper\ndef f(x): return helper.g(x)",
        "from helper import g as h\ndef f(x): return h(x)",
        "from helper import *\ndef f(x): return g(x)",
        "from helper import g as f",
        "import tools.inner\ndef f(x): return tools.inner.h(x)",
        "from tools import h\ndef f(x): return h(x)",
    ],
)
def test_a_rule_follows_code_into_helper_modules(source):
    helpers = {
        "helper.py": "from work import *\n" + LOOP + "def plain(x): pass",
        "tools/__init__.py": "from .inner import h",
        "tools/inner.py": "from helper import g\ndef h(x): return g(x)",
    }
    assert "Line 3 of helper.py" in judge(source, helpers, forbid=("loop",), inside="f").reason
    assert judge("import helper\ndef f(x): return helper.plain(x)", helpers, forbid=("loop",), inside="f").passed


def test_a_function_that_is_not_there_is_missing():
    for source in "def other(): pass", "absent = None", "from numpy import *":
        assert judge(source, forbid=("loop",), inside="absent").yours == "missing"


def test_the_student_is_shown_the_line_that_leads_to_the_helper(tmp_path):
    yaml = "title: T\nsteps:\n  - title: S\n    checks: [{value: 'f([1])'}, {rule: No., forbid: [loop], inside: f}]"
    course = make_lesson(tmp_path / "course", yaml, "def f(x): return x")
    work = {"work.py": "import helper\n\ndef f(x):\n    helper.g(x)\n    return x\n", "helper.py": LOOP}
    feedback = check(tmp_path, "1", work, course)["feedback"]
    assert "Line 2 of helper.py has a loop" in feedback["diagnosis"] and feedback["line"] == 4


LARGE = {
    "calls": lambda n: "".join(f"def f{i}(): f{i + 1}()\n" for i in range(n)),
    "aliases": lambda n: "import a0\n" + "".join(f"a{i + 1} = a{i}.b\n" for i in range(n)),
    "rebinding": lambda n: "".join("if x:\n def g(): g.a\n" for _ in range(n)),
    "classes": lambda n: "".join(f"class C{i + 1}(C{i}):\n def m{i}(s): s.m0()\n" for i in range(n // 2)),
    "namesakes": lambda n: "".join(f"class C{i}:\n def m(s): return s.a.m()\n" for i in range(n // 4)),
    "deep": lambda n: ("x = a" + ".b()" * 200 + " + 1" * 300 + "\n") * (n // 200),
}


@pytest.mark.parametrize("shape", LARGE)
def test_time_grows_in_step_with_the_source(shape):
    def seconds(size):
        source = LARGE[shape](size)
        parse(source.encode())  # It is remembered, and Python's own compiler is not always linear.
        started = time.process_time()
        assert judge(source, forbid=("call np.mean", "import math", "loop")).passed
        return time.process_time() - started

    assert seconds(4000) < 30 * seconds(500) + 0.2  # Quadratic work would take 64 times as long.
