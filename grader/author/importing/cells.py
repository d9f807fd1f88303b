"""What nbgrader's and otter's assignments share: cells that become a script, and test cells that become checks."""

import ast
import re
import sys
from contextlib import suppress
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from checks.cells import split
from checks.kinds.manual import ADJUSTMENT_COLUMNS
from checks.observation import Files
from checks.source import changed_names, defined_names, free_names, mentions, parse, tree_of
from grader import limits
from grader.author.importing.draft import Draft, Keys, Step, is_inside, read_file
from grader.author.importing.markers import SOLUTION_CELL, SOLUTION_MARK
from grader.course.notebook import from_cells
from grader.errors import LearnError
from grader.judge.libraries import install_command

_TIMEOUT = 30  # what nbgrader allows a cell
_NEVER_REQUIRED = {"numpy", "matplotlib", "IPython", "pytest", "otter", "nose", *sys.stdlib_module_names}
_NOSE = re.compile(r"(?m)^from nose\.tools import (assert_\w+(?: *, *assert_\w+)*) *$")


class Output(Struct):
    output_type: str = ""
    name: str = ""
    data: dict[str, Any] = {}


class Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    metadata: dict[str, Any] = {}
    outputs: list[Output] = []

    @property
    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", "".join(self.source))


class _Kernel(Struct):
    language: str = "python"


class _Metadata(Struct):
    kernelspec: _Kernel = msgspec.field(default_factory=_Kernel)


class _Notebook(Struct):
    cells: list[Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def read_cells(path: Path) -> list[Cell]:
    if path.stat().st_size > limits.NOTEBOOK_SIZE:
        raise LearnError(f"{path} is over {limits.NOTEBOOK_SIZE // limits.MB} MB. Clear its largest outputs.")
    try:
        notebook = msgspec.json.decode(path.read_text("utf-8-sig"), type=_Notebook)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise LearnError(f"{path} is not a readable notebook: {error}.") from error
    if (language := notebook.metadata.kernelspec.language).lower() not in ("python", "python3"):
        raise LearnError(f"{path} is in {language}. Only Python notebooks can come in.")
    return notebook.cells


class Assignment:
    """Takes the parts of one file in their order."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, f"{path.stem}.py"
        self.draft = Draft(path.stem, timeout=_TIMEOUT, steps=[Step()])
        self.starter: dict[int, str] = {}
        self.solution: dict[int, str] = {}
        self.own_names: set[str] = set()  # those that the student's file has set so far
        self.earlier_tests: list[tuple[str, bool]] = []  # their statements, and whether each is hidden
        self.locked: list[ast.stmt] = []  # definitions that tests get afresh, whatever the student made of them
        self.read_by_tests: dict[str, str] = {}  # a name, and the last check that read it

    def place(self, number: int) -> str:
        return f"{self.path}, cell {number}"

    def add_text(self, text: str) -> None:
        step = self.draft.steps[-1]
        text = re.sub(r"\A\s*---+\n|[ \t]+(?=\n)", "", text).strip()
        if not step.title and not step.text and (heading := re.match(r"#+ +(.+)", text)):
            step.title, text = heading[1], text[heading.end() :]
        if re.search(r"!\[[^\]]*\]\(|<img\b", text):
            self.draft.left_out.append("The pictures in the text, which a terminal cannot show.")
        step.add_text(text)

    def add_code(self, number: int, starter: str, solution: str, *, is_locked: bool = False) -> None:
        self.solution[number] = solution = _without_nose(solution)
        self.starter[number] = starter = _without_nose(starter)
        if split(from_cells({number: starter}))[0].is_broken:
            self.starter[number] = "\n".join(f"# {line}" for line in starter.split("\n"))
            self.draft.left_out.append(f"Cell {number} is not valid Python without its solution, so it is a comment.")
        for statement in tree_of(as_python(solution)).body:
            self.own_names |= defined_names(statement)
            self.locked = [definition for definition in self.locked if not _may_change(statement, definition)]
            self.locked += [statement] if is_locked and _can_run_again(statement) else []
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                for name in sorted(defined_names(statement) & self.read_by_tests.keys()):
                    self.draft.left_out.append(
                        f"The moment at which {self.read_by_tests.pop(name)} runs. Checks run after the last cell, "
                        f"and cell {number} sets `{name}` again. Rename one of the two."
                    )

    def add_check(self, title: str, value: str, points: float, *, hidden: bool, **more: Any) -> None:
        """`value` ends in an expression."""
        setup = self._needed_by(value, hidden)
        self.read_by_tests |= dict.fromkeys(self.own_names.intersection(free_names(f"{setup}\n{value}")), title)
        if _replaces(value, self.own_names):
            setup, value = "", _in_students_names(f"{setup}\n{value}")
        check: Keys = {"title": title, "value": value} | more
        check |= ({"setup": setup} if setup else {}) | {"points": points} | ({"hidden": True} if hidden else {})
        self.draft.steps[-1].checks.append(check)

    def add_manual_check(self, title: str, points: float) -> None:
        title += " (marked)" if title.casefold() in ADJUSTMENT_COLUMNS else ""
        self.draft.steps[-1].checks.append({"manual": f"Your answer to {title}", "title": title, "points": points})

    def add_place_to_answer(self, number: int, title: str) -> None:
        """A script has no text cells, so an answer in words is a comment."""
        self.starter[number] = self.solution[number] = f"# Write your answer to {title} here, as comments."

    def remember(self, test: str, *, hidden: bool) -> None:
        """Later test cells may use what this one imports and sets."""
        for statement in tree_of(test).body:
            if isinstance(statement, ast.Import | ast.ImportFrom) or not defined_names(statement) & self.own_names:
                self.earlier_tests.append((ast.unparse(statement), hidden))

    def _needed_by(self, code: str, hidden: bool) -> str:
        missing, needed = set(free_names(code)), []
        locked = [(ast.unparse(definition), False) for definition in self.locked]
        for text, is_hidden in reversed(locked + self.earlier_tests):
            statement = tree_of(text).body[0]
            if is_hidden <= hidden and (defined_names(statement) | changed_names(statement)) & (missing | {"*"}):
                needed.append(text)
                missing = missing - defined_names(statement) | set(free_names(text))
        return "\n".join(reversed(needed))

    def finish(self, listed: tuple[str, ...] = (), *, has_private_files: bool = False) -> Draft:
        """`listed` are files that it says students need. With `has_private_files`, hidden tests keep theirs."""
        draft = self.draft
        for number, step in enumerate(draft.steps, 1):
            step.title = step.title or (step.checks[0].get("title") if step.checks else "") or f"Part {number}"
        draft.starter.setdefault(self.name, from_cells(self.starter))
        draft.solution.setdefault(self.name, from_cells(self.solution))
        secret = [check for check in draft.automatic_checks() if has_private_files and check.get("hidden")]
        sources = [_code_of(check) for check in draft.automatic_checks() if check not in secret]
        sources += [draft.solution[self.name], *(text for name, text in draft.starter.items() if name != self.name)]
        for name in listed:
            if not self._bring(name, sources, draft.starter):
                draft.left_out.append(f"{name}, which is listed but is not in the assignment's folder.")
        self._bring_what_is_used(sources, draft.starter)
        for check in secret:
            self._bring_privately(check)
        return draft

    def _bring_privately(self, check: Keys) -> None:
        """The files are put in place for this check alone."""
        files: Files = {}
        self._bring_what_is_used([_code_of(check)], files)
        texts = {name: content for name, content in files.items() if _is_text(content)}
        for name in sorted(files.keys() - texts.keys()):
            self.draft.left_out.append(f"{name}, which a hidden test reads. Only text files can be kept from students.")
        if texts:
            self.draft.private |= texts
            entries = (f"{name!r}: open({f'private/{name}'!r}, encoding='utf-8').read()" for name in texts)
            check["given"] = {"files": f"{{{', '.join(entries)}}}"}

    def _bring_what_is_used(self, sources: list[bytes], into: Files) -> None:
        libraries = set()
        while sources:
            for node in ast.walk(tree_of(sources.pop())):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    self._bring(node.value, sources, into)
                for module in _modules_in(node):
                    if not self._bring(f"{module}.py", sources, into) and not self._bring(module, sources, into):
                        libraries.add(module)
        libraries -= {*_NEVER_REQUIRED, self.path.stem}
        self.draft.requires = sorted({*self.draft.requires, *map(_pip_name, libraries)})

    def _bring(self, name: str, sources: list[bytes], into: Files) -> bool:
        """Copy the file or folder of this name from beside the assignment, if there is one."""
        folder, name = self.path.parent, name.removeprefix("./").rstrip("/")
        try:
            if not is_inside(folder, name) or not (folder / name).exists():
                return False
        except (OSError, ValueError):  # Most strings are not paths.
            return False
        for path in sorted((folder / name).rglob("*")) if (folder / name).is_dir() else [folder / name]:
            file = path.relative_to(folder).as_posix()
            is_junk = any(part.startswith(".") or part == "__pycache__" for part in file.split("/"))
            is_new = file not in into and file not in self.draft.starter
            # The assignment itself holds the answers.
            if path.is_file() and not is_junk and is_new and not path.samefile(self.path):
                content = read_file(folder, file)
                if into is self.draft.starter and _has_solutions(file, content.decode(errors="replace")):
                    self.draft.left_out.append(f"{file}, which the code uses, but which has solutions of its own.")
                    continue
                into[file] = content
                sources += [content] if file.endswith(".py") else []
        return True


def as_python(code: str) -> str:
    """A cell with its magics translated, or nothing if it does not parse."""
    cell = split(from_cells({1: _without_nose(code)}))[0]
    return "" if cell.is_broken else "\n".join(line.rstrip() for line in cell.lines).strip()


def has_statements(code: str) -> bool:
    """Other than imports and a docstring."""
    body = (node for node in tree_of(code).body if not isinstance(node, ast.Import | ast.ImportFrom))
    return any(not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)) for node in body)


def _code_of(check: Keys) -> bytes:
    return f"{check.get('setup', '')}\n{check.get('value', '')}".encode()


def _is_text(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


def _has_solutions(file: str, text: str) -> bool:
    is_marked = file.endswith((".py", ".ipynb")) and SOLUTION_MARK.search(text)
    return bool(is_marked or (file.endswith(".ipynb") and SOLUTION_CELL.search(text)))


def _can_run_again(statement: ast.stmt) -> bool:
    """A plain function or a literal, whose copy is as good as the first."""
    if isinstance(statement, ast.FunctionDef):
        return not statement.decorator_list and not any(isinstance(node, ast.Global) for node in ast.walk(statement))
    with suppress(ValueError, TypeError):
        if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
            ast.literal_eval(statement.value)
            return True
    return False


def _may_change(statement: ast.stmt, definition: ast.stmt) -> bool:
    """Any mention may change a list, a dict or a set."""
    parts = ast.walk(definition) if isinstance(definition, ast.Assign) else ()
    is_mutable = any(isinstance(part, ast.List | ast.Dict | ast.Set | ast.Call) for part in parts)
    declared = {name for node in ast.walk(statement) if isinstance(node, ast.Global) for name in node.names}
    touched = mentions(statement) if is_mutable else changed_names(statement)
    return bool(defined_names(definition) & (touched | declared | defined_names(statement)))


def _without_nose(code: str) -> str:
    """nose does not load on Python 3.12, and its assertions were only unittest's under other names."""

    def from_unittest(found: re.Match[str]) -> str:
        names = re.findall(r"\w+", found[1])
        methods = (
            re.sub(r"_(\w)", lambda letter: letter[1].upper(), name.replace("equals", "equal")) for name in names
        )
        lines = (f"{name} = unittest.TestCase().{method}" for name, method in zip(names, methods, strict=True))
        return "\n".join(["import unittest", *lines])

    return _NOSE.sub(from_unittest, code)


def _top_names(code: str) -> set[str]:
    return {name for statement in tree_of(code).body for name in defined_names(statement)}


def _replaces(code: str, names: set[str]) -> bool:
    """Whether it deletes one of the names, or reads one and then sets it, as a mock does."""
    deleted = {n.id for n in ast.walk(tree_of(code)) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Del)}
    return bool(names & (deleted | _top_names(code).intersection(free_names(code))))


def _in_students_names(value: str) -> str:
    """A check's names are its own, so the student's functions would not see what it replaces."""
    *statements, last = tree_of(value).body
    code = "\n".join(map(ast.unparse, statements))
    quoted = f'r"""\n{code}\n"""' if '"""' not in code and parse(f'r"""\n{code}\n"""') else repr(code)
    return f"exec({quoted}, globals())\n{ast.unparse(last)}"


def _pip_name(module: str) -> str:
    installed = packages_distributions().get(module)
    return installed[0] if installed else install_command(module).split()[-1]


def _modules_in(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return (
        [node.module.partition(".")[0]] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
    )
