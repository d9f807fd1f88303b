from types import SimpleNamespace

from otter.test_files import test_case

OK_FORMAT = False
name = "lesson"


@test_case(points=1)
def test_linear(env):
    from cases import NOTEBOOK_CASES, linear

    for *given, wanted in NOTEBOOK_CASES:
        assert abs(linear(SimpleNamespace(**env), *given) - wanted) < 1e-6
