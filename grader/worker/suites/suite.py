"""An existing test file, collected once by pytest for each load of the program, and run a test at a time."""

import linecache
import os
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

from grader.worker.stack import raised_through
from grader.worker.suites.shortcuts import Problems, call_plain, fits_any_load, is_plain

if TYPE_CHECKING:
    from grader.worker.suites.pytest_session import PytestSession

Outcome = bool | tuple[str, str]  # True, or the assertion and what was found
# What a run is for. An experiment's may take a shortcut, and nobody reads how an edit fails.
Purpose = Literal["verdict", "evidence", "edit"]

_collected: dict[str, dict[str, Any]] = {}  # by path, the latest items


class Suite:
    def __init__(self, path: str, namespace: dict[str, Any]) -> None:
        self.path, self.namespace = path, namespace
        self.purpose: Purpose = "verdict"
        self.session: PytestSession
        self.items: dict[str, Any] | None = None
        self.module: ModuleType | None = None  # the file's, where the items are those of an earlier load
        self.collection_error: BaseException | None = None

    def names(self) -> list[str]:
        """Of the tests that are not skipped."""
        return [name for name, item in self.collect().items() if None not in self.session.run(item)]

    def run(self, name: str) -> Outcome:
        """An exception from the student's own code is raised, so that it is reported as any other is."""
        item = self.collect().get(name)
        if item is None:
            return "", "The test cannot be found."
        problems = self._problems(item)
        return self._failure(problems) if problems else True

    def run_all(self) -> Outcome | None:
        """The first failure, or True. None when every test is skipped, or there is none."""
        found: Outcome | None = None
        for problems in map(self._problems, self.collect().values()):
            if any(problem is not None for problem in problems):
                return self._failure(problems)
            found = found if problems else True
        return found

    def _failure(self, problems: Problems) -> Outcome:
        errors = (problem for problem in problems if problem is not None)
        error = next(errors, AssertionError("The test was skipped, which earns nothing."))
        if isinstance(error, Exception) and not isinstance(error, AssertionError) and None not in problems:
            raise error
        if self.purpose == "edit":
            return "", ""
        frames = [(frame.f_code.co_filename, line) for frame, line in raised_through(error)]
        line = next((line for path, line in reversed(frames) if path == self.path), 0)
        return _statement_at(self.path, line), str(error).strip().removeprefix("assert ").partition("\n")[0]

    def run_doctest(self, name: str, examples: str) -> Outcome:
        doctest = import_module("doctest")
        test = doctest.DocTestParser().get_doctest(examples, dict(self.namespace), name, None, 0)
        runner, tracer = doctest.DebugRunner(optionflags=doctest.ELLIPSIS), sys.gettrace()
        try:
            runner.run(test, out=lambda _: None)
        except doctest.DocTestFailure as failure:
            example = failure.example
            return f">>> {example.source}{example.want}".strip(), failure.got.strip() or "nothing"
        except doctest.UnexpectedException as failure:
            raise failure.exc_info[1] from None
        finally:
            sys.settrace(tracer)
        return True

    def collect(self) -> dict[str, Any]:
        """The tests by name. Raises what kept the file from being imported."""
        if self.items is None:
            self.items, self.session = {}, _sessions()(os.path.dirname(self.path), self.namespace)
            try:
                self.items = self._new_items()
            except BaseException as error:
                self.collection_error = error.__cause__ or error
        if self.collection_error:
            raise self.collection_error
        return self.items

    def _new_items(self) -> dict[str, Any]:
        """Experiments load a program many times, and plain tests need not be collected for each."""
        earlier = _collected.get(self.path)
        if earlier and self.purpose != "verdict" and all(map(fits_any_load, earlier.values())):
            self.module = self.session.module(self.path)
            return earlier
        _collected[self.path] = self.session.collect(self.path)
        return _collected[self.path]

    def _problems(self, item: Any) -> Problems:
        if self.purpose == "verdict" or not is_plain(item):
            return self.session.run(item)
        call = partial(call_plain, item, self.module or item.module, is_worded=self.purpose == "evidence")
        return call() if self.purpose == "edit" else self.session.run(item, call)


def prepare_pytest(folder: str) -> None:
    """Ahead of the suites in this folder."""
    _collected.clear()
    _sessions()(folder, None)


@cache
def _sessions() -> Callable[[str, object], "PytestSession"]:
    """Imported late, so that only a lesson with a suite pays, and once, since a program may have a grader.py."""
    from grader.worker.suites.pytest_session import session_for

    return session_for


def _statement_at(path: str, line: int) -> str:
    """With the lines that it goes on over."""
    lines: list[str] = []
    for text in linecache.getlines(path)[line - 1 : line + 11] if line else ():
        lines.append(text.strip())
        if sum(map("".join(lines).count, "([{")) <= sum(map("".join(lines).count, ")]}")):
            break
    return " ".join(lines)
