"""What a trace has shown of a file. It keeps the edits that are tried to those that could make sense."""

import ast
import re
from collections import Counter
from functools import cached_property

from msgspec import Struct

from checks.base import Trial
from checks.observation import ENDLESS, Inputs, TraceStep
from checks.source import Function, bound_names, defined_names, is_builtin
from checks.values import Array
from grader.edits.code import Change, Code, Placed
from grader.edits.sorts import sorter

_MOST_NAMES = 12
_NUMBER = re.compile(r"\b[0-9]{1,9}(?:\.[0-9]+)?\b")


class Edit(Struct, frozen=True):
    kind: str  # the mistake that it would mend
    node: Placed  # where that mistake is
    changes: tuple[Change, ...]
    subject: str = ""  # a name or an operator that the words need


class Scene:
    def __init__(
        self, code: Code, file: str, trial: Trial, others: list[Trial], stores_in: set[str], instructions: str
    ) -> None:
        seen = trial.seen
        self.stated_numbers = [float(text) if "." in text else int(text) for text in _NUMBER.findall(instructions)]
        self.code, self.file, self.failure, self.stores_in = code, file, seen.failure, stores_in
        frames = [frame for frame in seen.failure.frames if frame.file == file] if seen.failure else []
        self.crash = code.statement_at(frames[-1].line) if frames else None
        self.never_ends = self.raised(ENDLESS) or self.raised("RecursionError")
        self.lacks_result = (
            self.raised("NoneType") if seen.failure else trial.yours is None and trial.wanted is not None
        )
        self.ran = {line for name, line in seen.trace.lines if name == file}
        finished = [set(other.seen.trace.lines) for other in others if not other.seen.failure]
        self.runs_of = Counter(line for ran in finished for name, line in ran if name == file)  # in all the trials
        self.steps = [step for step in seen.trace.steps if step.frame.file == file]
        self.values: Inputs = {}  # the last that each name held, other than None
        self.arguments: Inputs = {}  # the first that each parameter was given
        for step in self.steps:
            self.values |= {name: value for name, value in step.sets.items() if value is not None}
            if step.event == "call":
                self.arguments = step.sets | self.arguments
        self.sort_of = sorter(code, self.values)
        self.may_have_none = self.failure is None or self.raised("None")
        self.has_arrays = any(isinstance(value, Array) for value in self.values.values())
        self.numpy = "__import__('numpy')"
        self._scopes: dict[ast.AST, tuple[list[str], list[str]]] = {}

    def edit(self, kind: str, node: Placed, text: str, subject: str = "") -> Edit:
        return Edit(kind, node, (self.code.replace(node, text),), subject)

    def raised(self, words: str) -> bool:
        """Whether the run ended in an exception whose class or message has these words."""
        return self.failure is not None and words in f"{self.failure.kind}: {self.failure.message}"

    def variables(self, node: ast.AST) -> list[str]:
        """Those that code at this place could use, the nearest first."""
        if self.code.function_of(node):
            return self._scope(node)[0]
        above = (name for line, name in self._top_variables if line <= getattr(node, "lineno", 0))
        return list(dict.fromkeys(above))[:_MOST_NAMES]

    @cached_property
    def _top_variables(self) -> list[tuple[int, str]]:
        """Each with the line that sets it, the last first."""
        setting = (line for line in reversed(self.code.tree.body) if not isinstance(line, _DEFINITIONS))
        return [(line.lineno, name) for line in setting for name in sorted(defined_names(line))]

    def readable(self, node: ast.AST) -> list[str]:
        """Those of the variables that had a value when the traced run first came here."""
        return [name for name in self.variables(node) if not self.is_unset(name, node)]

    def unused(self, node: ast.AST) -> list[str]:
        return [name for name in self._scope(node)[1] if not self.is_unset(name, node)]

    def is_unset(self, name: str, node: ast.AST) -> bool:
        """Whether reading the name at this place would surely fail."""
        while not isinstance(node, ast.stmt):
            if isinstance(node := self.code.parents[node], _PERHAPS_SKIPPED):
                return False
        return node in self.first_held and name not in self.first_held[node] and name not in self.top_names

    @cached_property
    def first_held(self) -> dict[ast.stmt, Inputs]:
        """For each statement, its first entry in the history."""
        return {statement: held for _, statement, held in reversed(self.history)}

    def _scope(self, node: ast.AST) -> tuple[list[str], list[str]]:
        scope = self.code.function_of(node) or self.code.tree
        if scope not in self._scopes:
            nodes = list(ast.walk(scope))
            own = [n.arg for n in nodes if isinstance(n, ast.arg)]
            own += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
            own = [name for name in dict.fromkeys(own) if name != "_"][: 2 * _MOST_NAMES]
            read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
            self._scopes[scope] = own, [name for name in own if name not in read and name != "self"]
        return self._scopes[scope]

    def is_undefined(self, node: ast.Name) -> bool:
        return node.id not in self.variables(node) and node.id not in self.top_names and not is_builtin(node.id)

    @cached_property
    def history(self) -> list[tuple[TraceStep, ast.stmt, Inputs]]:
        """Each line that ran, with what its call's variables held before it."""
        found, held = [], dict[int, Inputs]()
        statements = {line: self.code.statement_at(line) for line in self.ran}
        for step in self.steps:
            if step.event == "line" and (statement := statements.get(step.frame.line)):
                found.append((step, statement, held.get(step.call, {})))
            held[step.call] = held.get(step.call, {}) | step.sets
        return found

    @cached_property
    def changed_in_place(self) -> dict[str, ast.stmt]:
        """The containers that changed under their name, each with the first statement that did it."""
        found: dict[str, ast.stmt] = {}
        for step, statement, _ in self.history:
            targets = [
                *getattr(statement, "targets", ()),
                *([statement.target] if isinstance(statement, ast.For) else ()),
            ]
            bound = {name for target in targets for name in bound_names(target)}
            for name in step.sets.keys() - bound:
                if self.sort_of(name) in ("list", "array", "dict"):
                    found.setdefault(name, statement)
        return dict(sorted(found.items()))

    @cached_property
    def top_names(self) -> set[str]:
        return {name for line in self.code.tree.body for name in defined_names(line)}

    @cached_property
    def functions(self) -> dict[str, list[str]]:
        """The file's own, each with its parameters."""
        own = (line for line in self.code.tree.body if isinstance(line, Function))
        return {function.name: [parameter.arg for parameter in function.args.args] for function in own}

    def is_set_later(self, attribute: str) -> bool:
        """Otherwise only `__init__` sets it, and storing in it would just make the line do nothing."""
        later = (
            line for line in self.code.statements if getattr(self.code.function_of(line), "name", "") != "__init__"
        )
        targets = (target for line in later for target in getattr(line, "targets", [getattr(line, "target", None)]))
        return f"self.{attribute}" in self.stores_in or any(getattr(t, "attr", "") == attribute for t in targets)

    @cached_property
    def attributes(self) -> list[str]:
        """Those that the file gives to its objects."""
        targets = (target for line in self.code.statements for target in getattr(line, "targets", ()))
        return list(dict.fromkeys(t.attr for t in targets if isinstance(t, ast.Attribute)))[:_MOST_NAMES]


# Their parts may never run, or may have names of their own.
_PERHAPS_SKIPPED = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
