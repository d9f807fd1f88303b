"""The program in a worker's hands, and each fresh start of it."""

import ast
import gc
import linecache
import os
import sys
from collections.abc import Callable
from functools import lru_cache, partial
from types import CodeType, ModuleType
from typing import Any

from msgspec.structs import replace

from checks import cells
from checks.observation import EditedCode, Evaluate, Failure, FileProbe, Files, Frame, Inputs, TrialInput
from checks.source import line_at
from grader.worker import failures
from grader.worker.jupyter import Shell
from grader.worker.loader import Loader
from grader.worker.notebook import NotebookRun, statements_of
from grader.worker.obstacles import Obstacles
from grader.worker.scratch import Scratch, read_bytes
from grader.worker.stack import raised_through
from grader.worker.state import ProcessState
from grader.worker.suites.suite import Purpose, Suite
from grader.worker.swapping import HOOK, Swapper


@lru_cache(maxsize=64)
def compiled_source(source: bytes | ast.Module, path: str, rounding: int) -> CodeType:
    """The compiler works out arithmetic on constants, so its result depends on the rounding."""
    return compile(source, path, "exec", dont_inherit=True)


class LoadedProgram:
    def __init__(self, folder: str, announce: Callable[[Frame | None], None]) -> None:
        self.announce = announce
        self.obstacles = Obstacles(folder, self.own_file)
        self.scratch = Scratch(folder)
        self.loader = Loader(folder, self._execute)
        self.state = ProcessState(folder)
        self.skipped: tuple[Failure, ...] = ()
        self.probe: FileProbe | None = None
        self.swapper: Swapper | None = None
        self.swappers: dict[bytes, Swapper] = {}  # for this probe, by source
        self.swaps: Inputs = {}
        self.forgives_prompts = self.has_run = False
        self.notebooks: list[NotebookRun] = []
        self.suites: dict[str, Suite] = {}
        self.exit_code: object = None  # what the last run gave to sys.exit
        self.open_file = ""  # one that is loaded for experiments
        self.edit: EditedCode | None = None  # what an experiment is trying
        self.purpose: Purpose = "verdict"

    @property
    def files(self) -> Files:
        return self.scratch.files

    def use(self, files: Files) -> None:
        if self.has_run:
            self.state.restore()
        self._put_back(partial(self.scratch.use, files))
        self.loader.use(files)
        self.probe, self.has_run, self.open_file = None, False, ""
        linecache.clearcache()

    def clean(self) -> None:
        if self.has_run:
            self._put_back(self.scratch.restore)
            self.state.restore()
        self.obstacles.reset()
        self.suites = {}
        self.has_run, self.open_file = True, ""

    def _put_back(self, rewrite_the_folder: Callable[[], None]) -> None:
        try:
            rewrite_the_folder()
        except PermissionError:  # Windows deletes no file that the last run has left open.
            self.loader.forget()
            sys.modules["__main__"] = ModuleType("__main__")
            gc.collect()
            rewrite_the_folder()

    def start(self, probe: FileProbe, trial: TrialInput, *, as_script: bool, forgives_prompts: bool) -> Failure | None:
        """Run the probe's file from its top, in a clean folder. Returns what ended it early."""
        self.clean()
        self.scratch.add({name: text.encode() for name, text in trial.files.items()})
        self.loader.args, self.exit_code = trial.args, None
        if probe is not self.probe:
            self.probe, self.swapper, self.swappers = probe, None, {}
        self.swaps, self.forgives_prompts, self.notebooks = trial.swaps, forgives_prompts, []
        try:
            (self.loader.run if as_script else self.loader.load)(probe.file)
        except BaseException as error:
            self.exit_code = error.code if isinstance(error, SystemExit) else None
            failure = self.describe(error)
            has_run = probe.file in self.loader.modules and "SyntaxError" not in failure.bases
            return replace(failure, loading=True, survived=has_run and not failure.loading)
        return None

    def namespace(self, file: str) -> dict[str, Any]:
        return vars(self.loader.modules[file]) if file in self.loader.modules else {}

    def suite(self, probe: Evaluate) -> Suite:
        """It lasts until the program is loaded again."""
        if probe.suite not in self.suites:
            self.scratch.add({probe.suite: probe.suite_source} if probe.suite_source else {})
            path = os.path.join(self.loader.folder, *probe.suite.split("/"))
            self.suites[probe.suite] = Suite(path, self.namespace(probe.file))
        self.suites[probe.suite].purpose = self.purpose
        return self.suites[probe.suite]

    def own_file(self, path: str) -> str | None:
        file = self.loader.file_of(path)
        return file if file in self.files else None

    def describe(self, error: BaseException) -> Failure:
        """The failure, or that of the notebook cell whose fault it is."""
        failure = self._describe_alone(error)
        causes = (notebook.cause_of(error, in_own_code=bool(failure.frames)) for notebook in self.notebooks)
        return next(filter(None, causes), failure)

    def _describe_alone(self, error: BaseException) -> Failure:
        if self.edit:
            failure = failures.describe_briefly(error, self.own_file)
        else:
            failure = self.obstacles.marked(failures.describe(error, self.files, self.own_file), error, self.files)
        return replace(failure, is_unattended=True) if self._is_unattended(error) else failure

    def _is_unattended(self, error: BaseException) -> bool:
        if isinstance(error, IndexError | ValueError) and len(sys.argv) == 1:
            places = [(self.own_file(frame.f_code.co_filename), line) for frame, line in raised_through(error)]
            return any(file and b"argv" in line_at(self.files[file], line) for file, line in places[-1:])
        return isinstance(error, EOFError)

    def _execute(self, file: str, module: ModuleType) -> None:
        path, namespace = str(module.__file__), vars(module)
        source = read_bytes(path, os.path.getsize(path))
        if self.edit and self.edit.file == file and not self.edit.function:
            source = self.edit.source.encode()
        code: bytes | ast.Module = source
        if self.probe and self.probe.watched and file == self.probe.file:
            if source not in self.swappers:
                self.swappers[source] = Swapper(source, path, self.probe.watched, self.probe.swap_at)
            self.swapper = self.swappers[source]
            self.swapper.swaps, namespace[HOOK], code = self.swaps, self.swapper, self.swapper.tree
        if cells.is_notebook(source):
            shell = Shell(namespace, self.obstacles)
            self._new_run(file, namespace).run_cells(
                cells.split(source), statements_of(code, path), shell, self.announce
            )
            self.announce(None)
            return
        try:
            exec(compiled_source(code, path, self.probe.rounding if self.probe else 0), namespace)
        except Exception as error:
            # A file whose functions are checked gets no typing and no arguments. What it defines later still counts.
            line = _line_in(error, namespace)
            if not self.forgives_prompts or line is None or not self._is_unattended(error):
                raise
            rest = [statement for statement in statements_of(code, path) if (statement.node.end_lineno or 0) >= line]
            self._new_run(file, namespace).run_cell(rest, after=replace(self._describe_alone(error), loading=True))

    def _new_run(self, file: str, namespace: dict[str, Any]) -> NotebookRun:
        self.notebooks.append(NotebookRun(file, namespace, self._describe_alone, self.skipped))
        return self.notebooks[-1]


def _line_in(error: BaseException, namespace: dict[str, Any]) -> int | None:
    """The line of the module's own top level that was running."""
    return next((line for frame, line in raised_through(error) if frame.f_globals is namespace), None)
