"""Running a script with other values for its own variables.

A script may build a variable in several statements, or change it and change it back. So it first runs as written, and
reports what the variable holds after each of them. The judge then says at which of these sites to swap.
"""

import ast
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from checks.convert import TooLarge, to_plain
from checks.observation import Inputs, Site
from checks.rebuild import from_plain
from checks.source import changed_names, mentions

HOOK = "__learn_swap__"
_RAW = {"random", "rand", "zeros", "ones", "empty"}


class _NoAsserts(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        is_call = isinstance(node, ast.Expr) and any(name.startswith("assert_") for name in mentions(node))
        if is_call or isinstance(node, ast.Assert):
            return ast.copy_location(ast.Pass(), node)
        return node if isinstance(node, ast.expr) else self.generic_visit(node)


class Swapper:
    """One script, with a call to this object after each statement that changes a watched variable."""

    def __init__(self, source: bytes, path: str, names: tuple[str, ...], swap_at: tuple[int, ...] | None) -> None:
        self.swap_at = swap_at
        self.sites: list[Site] = []
        self.reached: dict[int, Site] = {}
        self.swaps: Inputs = {}
        self.tree = ast.parse(source, path)
        self.changed_by = cache(changed_names)
        for name in names:
            before = len(self.sites)
            # A function's variable of the same name is the same thing only if that is where the name comes from.
            sources = {used for line in self.tree.body if name in self.changed_by(line) for used in mentions(line)}
            self._hook(self.tree.body, name)
            is_local = len(self.sites) == before
            for function in (node for node in self.tree.body if isinstance(node, ast.FunctionDef)):
                if (is_local or function.name in sources) and name not in (a.arg for a in function.args.args):
                    self._hook(function.body, name)
        # A student's own asserts are about the lesson's values, and need not hold for others.
        if swap_at is not None and b"assert" in source:
            _NoAsserts().visit(self.tree)

    def _hook(self, body: list[ast.stmt], name: str) -> None:
        """Follow each statement that changes the name with `name = HOOK(site, name)`."""
        hooked: list[ast.stmt] = []
        building = False
        for statement in body:
            hooked.append(statement)
            if isinstance(statement, ast.If | ast.With | ast.Try):
                for block in "body", "orelse", "finalbody":
                    self._hook(getattr(statement, block, []), name)
            elif name in self.changed_by(statement):
                # Leading newlines give the hook its statement's line number.
                call = f"try: {name} = {HOOK}({len(self.sites)}, {name})\nexcept NameError: pass"
                hooked += ast.parse("\n" * (statement.lineno - 1) + call).body
                value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
                continues = building and not isinstance(statement, ast.For | ast.While)
                self.sites.append(Site(len(self.sites), name, continues, value is None or name in mentions(value)))
                building = continues or (value is not None and _is_raw_material(value))
            elif not isinstance(statement, ast.Expr):
                building = False
        body[:] = hooked

    def __call__(self, number: int, current: Any) -> Any:
        site = self.sites[number]
        if self.swap_at is None:
            if number not in self.reached:
                with suppress(TooLarge):
                    self.reached[number] = replace(site, held=to_plain(current))
        elif number in self.swap_at and site.name in self.swaps:
            return _in_the_form_of(current, from_plain(self.swaps[site.name]))
        return current


def _is_raw_material(value: ast.expr) -> bool:
    return bool(mentions(value) & _RAW) or (isinstance(value, ast.List) and not value.elts)


def _in_the_form_of(current: Any, new: Any) -> Any:
    """The script goes on to use the variable as it made it: a list, or an array of its own shape."""
    if isinstance(current, np.ndarray) and isinstance(new, np.ndarray | list | int | float):
        array = np.asarray(new)
        reshaped = array.size == current.size and array.ndim != current.ndim
        array = array.reshape(current.shape) if reshaped else array
        array = array.astype(float) if current.dtype.kind == "f" and array.dtype.kind in "biu" else array
        return array.view(type(current))  # For np.matrix, `*` is another operation.
    if isinstance(current, list | tuple) and isinstance(new, np.ndarray):
        return type(current)(new.tolist())
    return new
