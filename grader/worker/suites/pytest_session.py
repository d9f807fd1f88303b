"""A pytest session that is set up once, before any test or program is at hand, and serves every load after that."""

import io
import os
import re
import sys
import unittest
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest
from _pytest._io import TerminalWriter
from _pytest.assertion import rewrite
from _pytest.config import _prepareconfig

from grader.worker.suites.shortcuts import Problems

# Nothing of the student's, such as a conftest.py or a pytest.ini, has a say in how the tests run.
_OPTIONS = ["--noconftest", "--config-file", os.devnull, "--capture=no", "--tb=no", "--import-mode=importlib"]
_UNUSED = "cacheprovider faulthandler junitxml pastebin stepwise setuponly setupplan doctest threadexception"
_UNUSED += " unraisableexception debugging"
_NO_AUTOLOAD = "PYTEST_DISABLE_PLUGIN_AUTOLOAD"


class PytestSession:
    """A plugin of pytest's, too. `pytest.main` would run all the tests and end the session: this takes its steps."""

    def __init__(self, folder: str) -> None:
        self.load: object = None
        self.problems: Problems = []
        self.shortcut: Callable[[], Problems] | None = None
        options = [*_OPTIONS, f"--rootdir={folder}", f"--confcutdir={folder}"]
        options += (f"-pno:{plugin}" for plugin in _UNUSED.split())
        finders, os.environ[_NO_AUTOLOAD] = list(sys.meta_path), "1"
        try:
            config = self.config = _prepareconfig(options, [self])
            self.rewriters = [finder for finder in sys.meta_path if finder not in finders]
        finally:
            sys.meta_path[:] = finders
            del os.environ[_NO_AUTOLOAD]
        config.option.trace = config.option.usepdb = False  # The debugging plugin's, which unittest's asks for.
        config.pluginmanager.set_blocked("terminalreporter")
        # Older versions ask the reporter for this when they word a failed comparison.
        vars(config)["get_terminal_writer"] = lambda: TerminalWriter(io.StringIO())
        config._do_configure()
        self.session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self.session)
        self.plugins = config.pluginmanager.get_plugins()
        # What a suite changes: the fixtures that are known, and the folder for `tmp_path`, which a new load removes.
        owners = self.session._fixturemanager, vars(config)["_tmp_path_factory"]
        self.at_start = [(vars(owner), _copied(vars(owner))) for owner in owners]

    def collect(self, path: str) -> dict[str, Any]:
        """The file's tests by name. Raises what kept it from being imported."""
        self.problems = []
        with self._importing(path):
            items = self.session.items = list(self.session.genitems(self._node_of(path)))
        for error in filter(None, self.problems):
            raise error
        self.config.hook.pytest_collection_modifyitems(session=self.session, config=self.config, items=items)
        for item in items:
            vars(item)["_repr_failure_py"] = _no_text
        return {item.nodeid.partition("::")[2]: item for item in items}

    def module(self, path: str) -> ModuleType:
        """The file, imported as `collect` does it."""
        with self._importing(path):
            module: ModuleType = self._node_of(path).obj
        return module

    def _node_of(self, path: str) -> pytest.Module:
        """`perform_collect` would come to the same node, after a look at every file in the folder."""
        folder = self.config.hook.pytest_collect_directory(path=Path(path).parent, parent=self.session)
        return pytest.Module.from_parent(folder, path=Path(path))

    @contextmanager
    def _importing(self, path: str) -> Iterator[None]:
        finders, modules = list(sys.meta_path), set(sys.modules)
        sys.meta_path[:0] = self.rewriters
        # A file may end by running its own tests, with no `if __name__ == "__main__"` around that.
        runners = [(vars(module), module.main) for module in (unittest, pytest)]
        for names, _ in runners:
            names["main"] = lambda *_, **__: None
        try:
            with redirect_stdout(io.StringIO()):
                yield
        finally:
            for names, main in runners:
                names["main"] = main
            # The next program must be imported by a fresh copy of the tests, and not be checked by this one.
            sys.meta_path[:] = finders
            for name in sys.modules.keys() - modules:
                if getattr(sys.modules[name], "__file__", None) == path:
                    del sys.modules[name]

    def run(self, item: Any, shortcut: Callable[[], Problems] | None = None) -> Problems:
        """A shortcut takes the place of the set-up, the call and the teardown. A failure is worded as without it."""
        self.problems, self.shortcut = [], shortcut
        self.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        return self.problems

    def start_afresh(self) -> bool:
        """Returns whether it could. Neither a suite's `pytest_plugins` nor a test that was broken off can be undone."""
        for attributes, original in self.at_start:
            attributes.update(_copied(original))
        return self.config.pluginmanager.get_plugins() == self.plugins and not self.session._setupstate.stack

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self) -> bool | None:
        if self.shortcut is None:
            return None
        self.problems = self.shortcut()
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, Any]:
        """Each phase and each subtest gets a report, which by now has had `xfail` and unittest's results applied."""
        report = yield
        if report.skipped:
            self.problems.append(None)
        elif report.failed:
            self.problems.append(call.excinfo.value if call.excinfo else AssertionError(report.longrepr))
        return report

    def pytest_collectstart(self, collector: Any) -> None:
        vars(collector)["repr_failure"] = _no_text

    def pytest_exception_interact(self, call: Any) -> None:
        if call.when == "collect":
            self.problems.append(call.excinfo.value)


_sessions: dict[str, PytestSession] = {}


def session_for(folder: str, load: object) -> PytestSession:
    """The suites of one load of the program share it. For another load it starts afresh."""
    session = _sessions.get(folder)
    if session is None or (session.load is not load and not session.start_afresh()):
        session = _sessions[folder] = PytestSession(folder)
    session.load = load
    return session


def _copied(thing: Any) -> Any:
    """The containers, down to the objects in them."""
    if type(thing) is dict:
        return {key: _copied(value) for key, value in thing.items()}
    return thing.copy() if type(thing) in (list, set) else thing


def _no_text(*_: object, **__: object) -> str:
    """For a failure's traceback, pytest would parse the file of each frame."""
    return ""


@lru_cache(maxsize=16)
def _compiled(source: bytes, path: Path, config: pytest.Config) -> CodeType:
    if re.search(rb"\bassert\b", source):
        return _rewrite_test(path, config)[1]
    return compile(source, str(path), "exec", dont_inherit=True)


# pytest keeps rewritten code in __pycache__, which a worker does not write. The first result is only for that file.
_rewrite_test = rewrite._rewrite_test
vars(rewrite)["_rewrite_test"] = lambda path, config: (None, _compiled(path.read_bytes(), path, config))
