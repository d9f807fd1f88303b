"""Calling a plain test without pytest's set-up, teardown and reports, which take far longer. For experiments only."""

import sys
from functools import lru_cache, reduce
from inspect import iscoroutinefunction
from types import ModuleType
from typing import Any, NoReturn

Problems = list[BaseException | None]  # What a test has raised, with None for a skip or an expected failure.

_MARKS_THAT_ACT = {"skip", "skipif", "xfail", "filterwarnings"}
_EXPLAINER = "@pytest_ar"  # A rewritten `assert` turns to this global once it has failed, and only then.


@lru_cache(maxsize=256)
def is_plain(item: Any) -> bool:
    """Whether all that pytest would do for the test is to call it, perhaps with parameters."""
    if iscoroutinefunction(item.function) or any(mark.name in _MARKS_THAT_ACT for mark in item.iter_markers()):
        return False
    if any(type(node).__name__ == "Package" for node in item.listchain()):  # Its __init__.py may have a set-up.
        return False
    info = item._fixtureinfo
    fixtures = {definitions[-1].func.__name__ for definitions in info.name2fixturedefs.values()}
    if not _is_unittest(item.cls):
        return fixtures <= {"get_direct_param_fixture_func"} and info.name2fixturedefs.keys() >= set(item.fixturenames)
    owners = (base for base in item.cls.__mro__ if vars(base).keys() & {"setUpClass", "tearDownClass"})
    return fixtures <= {"unittest_setup_class_fixture"} and next(owners).__module__ == "unittest.case"


def fits_any_load(item: Any) -> bool:
    """Parameters may be objects of the load that they were collected from."""
    return is_plain(item) and not hasattr(item, "callspec")


def call_plain(item: Any, module: ModuleType, *, is_worded: bool) -> Problems:
    """Call the test of this name in the module."""
    classes = item.nodeid.partition("::")[2].partition("[")[0].split("::")[:-1]
    names = vars(module)
    explainer = names.get(_EXPLAINER)
    names[_EXPLAINER] = explainer if is_worded else _NoExplainer()
    try:
        owner: Any = reduce(getattr, classes, module)
        if _is_unittest(owner):
            return _run_case(owner(item.name), is_worded=is_worded)
        test = getattr(owner() if classes else owner, item.originalname)
        test(**{name: item.callspec.params[name] for name in item._fixtureinfo.argnames})
    except BaseException as error:
        return [error]
    finally:
        names[_EXPLAINER] = explainer
    return []


class _NoExplainer:
    def __getattr__(self, _: str) -> NoReturn:
        raise AssertionError


def _is_unittest(owner: object) -> bool:
    unittest = sys.modules.get("unittest")
    return unittest is not None and isinstance(owner, type) and issubclass(owner, unittest.TestCase)


def _run_case(case: Any, *, is_worded: bool) -> Problems:
    if not is_worded:  # The ways to compare that unittest lists by name add only a diff to `==`.
        ways = case._type_equality_funcs.items()
        case._type_equality_funcs = {kind: way for kind, way in ways if not isinstance(way, str)}
    result = _Result()
    case(result=result)
    case.doClassCleanups()
    return result.problems


class _Result:
    """What `unittest.TestCase.run` reports to. unittest's own would format each traceback."""

    failfast = False

    def __init__(self) -> None:
        self.problems: Problems = []

    def _ignore(self, *_: object) -> None:
        pass

    def _note_error(self, *arguments: Any) -> None:
        if raised := arguments[-1]:
            self.problems.append(raised[1])

    def _note_skip(self, *_: object) -> None:
        self.problems.append(None)

    def _note_success(self, _: object) -> None:
        self.problems.append(AssertionError("Unexpected success"))

    startTest = stopTest = addSuccess = addDuration = _ignore
    addError = addFailure = addSubTest = _note_error
    addSkip = addExpectedFailure = _note_skip
    addUnexpectedSuccess = _note_success
