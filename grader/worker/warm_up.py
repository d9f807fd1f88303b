"""A launcher's practice runs.

Python tunes code as it runs it. Done here, no worker repeats that, or copies the pages that it changes.
"""

import sys

import numpy as np

from checks import cells
from checks.convert import to_plain
from checks.observation import SUITE, EditedCode, Evaluate, Experiment, RunScript, TrialInput
from checks.values import Group
from grader.worker import wire
from grader.worker.serve import Server
from grader.worker.suites.suite import prepare_pytest

_TRIALS = (TrialInput({"x": Group("list", (1.5, 2))}), TrialInput({"x": to_plain(np.ones(2))})) * 2
_SCRIPT = RunScript(file="b.py", trials=_TRIALS[:1], is_given=True)
_CALL = Evaluate(file="a.py", trials=_TRIALS, code="f(x)")
_SEARCH = Experiment(
    probes=(_CALL,),
    codes=(wire.compile_check(_CALL.code),),
    edits=(None, *(EditedCode("a.py", f"def f(x): return x{end}", "f", (17, 21, "x")) for end in ("[0]", "[9]"))),
    most_steps=9,
    follows_load=False,
    detail="lines",
    followed=("f",),
)
_A_SUITE = b"""
import pytest, unittest
from a import f
def test_plain():
    assert f([1]) == [2]
@pytest.mark.parametrize("x", [1, 2])
def test_each(x):
    assert f(x) == pytest.approx(1)
class Case(unittest.TestCase):
    def test_number(self):
        self.assertEqual(f(1), 1)
    def test_text(self):
        self.assertEqual(f("a"), "b")
"""


def warm_up(server: Server) -> None:
    server.streams.open_files()
    for number in range(6):
        source = b"import numpy as np\ndef f(x):\n    return [np.dot(x, x) + np.sum(x), x, {'n': %d}]" % number
        if number % 2:
            source = cells.join([cells.Cell("cell", 1, tuple(source.decode().split("\n")))])
        server.program.use({"a.py": source, "b.py": b"from a import f\nprint(f([1]))"})
        for probe in _SEARCH, _SCRIPT, _CALL:
            server.rehearse(probe)
    if "pytest" in sys.modules:
        _warm_up_pytest(server)
    server.program.use({})
    server.streams.close_files()


def _warm_up_pytest(server: Server) -> None:
    names = "test_plain", "test_each[1]", "test_each[2]", "Case::test_number", "Case::test_text"
    trials = tuple(TrialInput({"test": name}) for name in names)
    for number in range(8):
        server.program.use({"a.py": b"f = lambda x: x", "test_a.py": b"%s# %d" % (_A_SUITE, number)})
        server.rehearse(Evaluate(file="a.py", trials=trials, code=f"{SUITE}.run(test)", suite="test_a.py"))
    prepare_pytest(server.folder)
