"""An existing test file, collected once by pytest for each load of the program, and run a test at a time."""

import io
import linecache
import os
import sys
import traceback
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

# Nothing of the student's, such as a conftest.py or a pytest.ini, has a say in how the tests run.
_OPTIONS = ["--noconftest", "--config-file", os.devnull, "--capture=no", "--tb=no", "--import-mode=importlib"]
_UNUSED = "cacheprovider faulthandler junitxml pastebin stepwise setuponly setupplan doctest threadexception"
_UNUSED += " unraisableexception"

Outcome = bool | tuple[str, str]  # True, or the assertion and what was found


class Suite:
    """A plugin of pytest's, too."""

    def __init__(self, path: str, namespace: dict[str, Any]) -> None:
        self.path, self.namespace = path, namespace
        self.items: dict[str, Any] | None = None
        self.errors: list[BaseException] = []
        self.collection_errors: list[BaseException] = []
        self.is_skipped = False

    def names(self) -> list[str]:
        self.collect()
        return [name for name in self.items or () if self.run(name) is True or not self.is_skipped]

    def run(self, name: str) -> Outcome:
        """An exception from the student's own code is raised, so that it is reported as any other is."""
        item = self.collect().get(name)
        if item is None:
            return "", "The test cannot be found."
        self.errors, self.is_skipped = [], False
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if not self.errors and not self.is_skipped:
            return True
        error = self.errors[0] if self.errors else AssertionError("The test was skipped, which earns nothing.")
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, Exception) and not isinstance(error, AssertionError) and not self.is_skipped:
            raise error
        line = next((line for path, line in reversed(frames) if path == self.path), 0)
        return _statement_at(self.path, line), str(error).strip().removeprefix("assert ").partition("\n")[0]

    def run_all(self) -> Outcome | None:
        """The first failure, or True. None when every test is skipped, or there is none."""
        found: Outcome | None = None
        for name in self.collect():
            outcome = self.run(name)
            if outcome is not True and not self.is_skipped:
                return outcome
            found = found if self.is_skipped else True
        return found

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
            self.items, finders, modules = {}, list(sys.meta_path), set(sys.modules)
            try:
                with redirect_stdout(io.StringIO()):
                    self.items = {item.nodeid.partition("::")[2]: item for item in self._new_session_items()}
            finally:
                # The next program must be imported by a fresh copy of the tests, and not be checked by this one.
                sys.meta_path[:] = finders
                for name in sys.modules.keys() - modules:
                    if getattr(sys.modules[name], "__file__", None) == self.path:
                        del sys.modules[name]
            self.collection_errors = self.errors
        for error in self.collection_errors[:1]:
            raise error.__cause__ or error
        return self.items

    def _new_session_items(self) -> Any:
        """`pytest.main` would run all the tests and end the session. These are its first steps."""
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        folder = os.path.dirname(self.path)
        options = [*_OPTIONS, f"--rootdir={folder}", f"--confcutdir={folder}"]
        options += (f"-pno:{plugin}" for plugin in _UNUSED.split())
        config = import_module("_pytest.config")._prepareconfig(options, [self])
        config.pluginmanager.set_blocked("terminalreporter")
        config._do_configure()
        session = import_module("pytest").Session.from_config(config)
        config.hook.pytest_sessionstart(session=session)
        return session.perform_collect([self.path])

    def pytest_exception_interact(self, call: Any) -> None:
        self.errors.append(call.excinfo.value)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.is_skipped |= report.skipped
        if report.failed and not self.errors and isinstance(report.longrepr, str):
            self.errors.append(AssertionError(report.longrepr))


def _statement_at(path: str, line: int) -> str:
    """With the lines that it goes on over."""
    lines: list[str] = []
    for text in linecache.getlines(path)[line - 1 : line + 11] if line else ():
        lines.append(text.strip())
        if sum(map("".join(lines).count, "([{")) <= sum(map("".join(lines).count, ")]}")):
            break
    return " ".join(lines)
