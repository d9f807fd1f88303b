"""Importing and running a program's files, by Python's own machinery."""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module, machinery, util
from types import ModuleType

from checks.imports import top_names
from checks.observation import Files

_LOADED_AT_START = {"__main__", "abc", "codecs", "encodings", "io", "os", "site", "stat", *sys.builtin_module_names}

Execute = Callable[[str, ModuleType], None]


class Loader:
    """Python finds the program's modules as it always does. `execute` then runs each one's source in its module."""

    def __init__(self, folder: str, execute: Execute) -> None:
        self.folder, self.execute = folder, execute
        self.library_path = list(sys.path)
        self.modules: dict[str, ModuleType] = {}  # by file. Python itself forgets a module that fails halfway
        self.own_names: set[str] = set()
        self.args: tuple[str, ...] = ()
        self.searched: list[str] = []  # folders whose listing Python has cached
        self.hidden: dict[str, ModuleType] = {}
        sys.path_hooks.insert(0, self._finder)

    def use(self, files: Files) -> None:
        """Hide the loaded modules that the program's own would come before, in a Python that had just started."""
        self.forget()
        sys.modules.update(self.hidden)
        taken = {name for name in top_names(files) - _LOADED_AT_START if name in sys.modules}
        names = {name for name in taken if f"{name}.py" in files or f"{name}/__init__.py" in files}
        loaded = sys.modules.items() if names else ()
        self.hidden = {name: module for name, module in loaded if name.partition(".")[0] in names}
        for name in self.hidden:
            del sys.modules[name]

    def forget(self) -> None:
        """Afterwards no import finds anything of the program's, until a file is run or imported."""
        while self.own_names:
            sys.modules.pop(self.own_names.pop(), None)
        self.modules = {}
        sys.path[:] = self.library_path
        while self.searched:
            sys.path_importer_cache.pop(self.searched.pop(), None)

    def run(self, file: str) -> None:
        """As `python file` does."""
        self.start_afresh(file, is_script=True)
        module = sys.modules["__main__"] = ModuleType("__main__")
        vars(module).update(__file__=self.path_of(file), __cached__=None, __builtins__=sys.modules["builtins"])
        vars(module)["__loader__"] = machinery.SourceFileLoader("__main__", self.path_of(file))
        self.run_source(file, module)

    def load(self, file: str) -> None:
        """As `import` does, with the packages above the file first. They may well import it themselves."""
        self.start_afresh(file, is_script=False)
        *folders, stem = file.removesuffix(".py").removesuffix("/__init__").split("/")
        name = ".".join([*folders, stem])
        if all(word.isidentifier() for word in (*folders, stem)) and file.endswith(".py"):
            import_module(name)
        if file not in self.modules:  # No import statement could name it, or one would find a library instead.
            path = self.path_of(file)
            spec = machinery.ModuleSpec(stem, machinery.SourceFileLoader(stem, path), origin=path)
            spec.has_location = True
            module = util.module_from_spec(spec)
            if sys.modules.setdefault(stem, module) is module:
                self.own_names.add(stem)
            self.run_source(file, module)

    def file_of(self, path: str) -> str:
        """The program's name for a path in its folder. Any other path stays as it is."""
        if not path.startswith(self.folder):
            return path
        return os.path.normpath(path)[len(self.folder) + 1 :].replace(os.sep, "/")

    def start_afresh(self, file: str, *, is_script: bool) -> None:
        self.forget()
        beside = os.path.dirname(self.path_of(file))
        if beside == self.folder:
            sys.path.insert(0, self.folder)
        else:
            sys.path[:0] = [beside, self.folder] if is_script else [self.folder]
            sys.path.append(beside)
        sys.argv = [file, *self.args]

    def path_of(self, file: str) -> str:
        return os.path.join(self.folder, *file.split("/"))

    def run_source(self, file: str, module: ModuleType) -> None:
        self.modules[file] = module
        self.execute(file, module)

    def _finder(self, path: str) -> machinery.FileFinder:
        if os.path.isabs(path) and not path.startswith(self.folder):
            raise ImportError
        self.searched.append(path)
        if not os.path.isdir(path or "."):
            raise ImportError
        return machinery.FileFinder(
            os.path.abspath(path),
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (partial(_SourceLoader, self), machinery.SOURCE_SUFFIXES),  # type: ignore[arg-type]
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )


class _SourceLoader(machinery.SourceFileLoader):
    def __init__(self, loader: Loader, name: str, path: str) -> None:
        super().__init__(name, path)
        self.loader = loader

    def exec_module(self, module: ModuleType) -> None:
        words = self.name.split(".")
        self.loader.own_names.update(".".join(words[:count]) for count in range(1, len(words) + 1))
        self.loader.run_source(self.loader.file_of(self.path), module)
