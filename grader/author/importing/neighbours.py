"""The files beside an assignment that its code uses, and the libraries that it needs."""

import ast
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from checks.observation import Files
from checks.source import tree_of
from grader.author.importing.draft import Draft, Keys, is_inside, read_file
from grader.author.importing.markers import SOLUTION_CELL, SOLUTION_MARK
from grader.judge.libraries import install_command

_NEVER_REQUIRED = {"numpy", "matplotlib", "IPython", "pytest", "otter", "nose", *sys.stdlib_module_names}


class Neighbours:
    def __init__(self, path: Path, draft: Draft) -> None:
        self.path, self.draft = path, draft

    def bring_all(self, script: str, listed: tuple[str, ...], *, has_private_files: bool) -> None:
        """`script` is the file that the assignment has become."""
        draft = self.draft
        secret = [check for check in draft.automatic_checks() if has_private_files and check.get("hidden")]
        sources = [_code_of(check) for check in draft.automatic_checks() if check not in secret]
        sources += [draft.solution[script], *(text for name, text in draft.starter.items() if name != script)]
        for name in listed:
            if not self._bring(name, sources, draft.starter):
                draft.left_out.append(f"{name}, which is listed but is not in the assignment's folder.")
        self._bring_what_is_used(sources, draft.starter)
        for check in secret:
            self._bring_privately(check)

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
                if into is self.draft.starter and _has_secrets(file, content.decode(errors="replace")):
                    self.draft.left_out.append(f"{file}, which the code uses, but which has solutions or hidden tests.")
                    continue
                into[file] = content
                sources += [content] if file.endswith(".py") else []
        return True


def _code_of(check: Keys) -> bytes:
    return f"{check.get('setup', '')}\n{check.get('value', '')}".encode()


def _is_text(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


def _has_secrets(file: str, text: str) -> bool:
    is_marked = file.endswith((".py", ".ipynb")) and (SOLUTION_MARK.search(text) or "BEGIN HIDDEN TESTS" in text)
    return bool(is_marked or (file.endswith(".ipynb") and SOLUTION_CELL.search(text)))


def _pip_name(module: str) -> str:
    installed = packages_distributions().get(module)
    return installed[0] if installed else install_command(module).split()[-1]


def _modules_in(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return (
        [node.module.partition(".")[0]] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
    )
