"""What nbgrader's and otter's assignments share: cells that become a script, and test cells that become checks."""

import ast
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from checks.cells import split
from checks.kinds.manual import ADJUSTMENT_COLUMNS
from checks.source import changed_names, defined_names, free_names, mentions, parse, tree_of
from grader.author.importing.cells import as_python, without_nose
from grader.author.importing.draft import Draft, DraftStep, Keys
from grader.author.importing.neighbours import Neighbours
from grader.course.notebook import from_cells

_TIMEOUT = 30  # what nbgrader allows a cell


class DraftBuilder:
    """Takes the parts of one file in their order."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, f"{path.stem}.py"
        self.draft = Draft(path.stem, timeout=_TIMEOUT, steps=[DraftStep()])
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
        self.solution[number] = solution = without_nose(solution)
        self.starter[number] = starter = without_nose(starter)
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
        statements = tree_of(test).body
        if statements and _calls_a_module(statements[-1], "\n".join([*self.solution.values(), test])):
            statements = statements[:-1]  # Such as `np.isclose(...)`. If it raises, later tests must not.
        for statement in statements:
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
        Neighbours(self.path, draft).bring_all(self.name, listed, has_private_files=has_private_files)
        return draft


def _calls_a_module(statement: ast.stmt, code: str) -> bool:
    modules = re.findall(r"(?m)^import (?:[\w.]+ as )?(\w+)", code)
    return isinstance(statement, ast.Expr) and changed_names(statement) <= {"np", *modules}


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
