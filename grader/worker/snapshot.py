"""All that some code can reach from its variables, as bytes that are equal only when it would do the same again.

Nothing here runs the student's code. Whatever may hold state out of sight, such as an iterator, a file, a clock or a
library's object, gives no snapshot.
"""

import builtins
import marshal
import sys
from abc import ABCMeta
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from dis import hasname
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from checks.source import PURE_BUILTINS
from grader.worker.stack import instructions_within

IsOwn = Callable[[CodeType], bool]

_MOST_ITEMS = 1500
_ATOMS = {type(None), bool, int, float, complex, str, bytes}
_COLLECTIONS = {list, tuple, set, frozenset, deque}
_MAPPINGS = {dict, defaultdict, Counter, OrderedDict}
_READING_THE_CLOCK = {"now", "utcnow", "today"}
_PURE_BUILTINS = PURE_BUILTINS | {"iter", "next"}
_PURE_MODULES = {"math", "heapq", "bisect", "itertools", "collections", "numpy", "numpy.linalg"}


class _OutOfSight(Exception):
    pass


class Names(NamedTuple):
    read: set[str]
    added_to: set[str]  # A total or a list that is never read cannot steer the code, so it is left out.


def snapshot(scope: Mapping[str, Any], variables: Names, attributes: Names, is_own: IsOwn) -> bytes | None:
    if not all(_only_grows(scope.get(name)) for name in variables.added_to - variables.read):
        return None
    values = [scope.get(name) for name in sorted(variables.read)]
    with suppress(_OutOfSight):
        while True:
            walk = _Walk(attributes, is_own)
            seen = list(walk.through(values))
            if walk.names == attributes.read:
                return marshal.dumps(seen, 2)  # Later versions write equal data in more than one way.
            attributes = attributes._replace(read=walk.names)  # The functions that it met read more.
    return None


def _only_grows(value: object) -> bool:
    """Whether adding to it runs no code that could be the student's."""
    return type(value) in (list, tuple, str, int, float) or _is_numeric(value)


def _is_numeric(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    is_numpys = numpy and type(value).__module__ == "numpy" and isinstance(value, numpy.ndarray | numpy.generic)
    return bool(is_numpys and value.dtype.kind in "biufc")


def _is_pure(function: Any) -> bool:
    kind = type(function)
    if kind not in (type, FunctionType, BuiltinFunctionType) and kind.__module__ != "numpy":
        return False
    name = getattr(function, "__name__", "")
    if function is print:
        return sys.stdout is sys.__stdout__  # Nothing that goes to the screen comes back.
    if function is vars(builtins).get(name):
        return kind is type or name in _PURE_BUILTINS
    return any(vars(sys.modules[module]).get(name) is function for module in _PURE_MODULES if module in sys.modules)


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and name != "__annotate_func__"


@lru_cache(maxsize=64)
def _names_in(code: CodeType) -> tuple[set[str], set[str]]:
    """All the globals and attributes that it names, and the globals alone."""
    naming = [step for step in instructions_within(code) if step.opcode in hasname]
    if any(step.opname == "IMPORT_NAME" for step in naming):
        raise _OutOfSight
    variables = {step.argval for step in naming if step.opname.endswith(("_GLOBAL", "_NAME"))}
    return {step.argval for step in naming}, variables


class _Walk:
    def __init__(self, attributes: Names, is_own: IsOwn) -> None:
        self.names, self.added_to, self.is_own = set(attributes.read), attributes.added_to, is_own
        self.room = _MOST_ITEMS

    def through(self, values: list[Any]) -> Iterator[object]:
        met: dict[int, tuple[int, object]] = {}  # It holds each value, so that no other can take its id.
        waiting = list(values)
        while waiting:
            value = waiting.pop()
            if type(value) in _ATOMS:
                self._take_room(len(value) if type(value) in (str, bytes) else 0)
                yield value
            elif id(value) in met:
                yield [met[id(value)][0]]  # Two names for one list differ from two equal lists.
            else:
                met[id(value)] = len(met), value
                parts = self._parts(value)
                yield id(type(value)), len(parts)
                waiting += parts

    def _take_room(self, items: int) -> None:
        self.room -= items
        if self.room < 0:
            raise _OutOfSight

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        self._take_room(len(value) if kind in _COLLECTIONS or kind in _MAPPINGS else 1)
        if kind in _COLLECTIONS:
            return list(value)
        if kind in _MAPPINGS:
            return [*value, *value.values(), value.default_factory if kind is defaultdict else None]
        if kind in (range, timedelta) or (kind in (date, datetime) and not self.names & _READING_THE_CLOCK):
            return [repr(value)]
        if type(kind) not in (type, ABCMeta):
            raise _OutOfSight
        if _is_numeric(value):
            self._take_room(value.size)
            return [value.dtype.str, value.shape, hash(value.tobytes())]
        if kind is FunctionType and self.is_own(value.__code__):
            return self._function(value)
        if _is_pure(value) or value is timedelta:
            return [id(value)]
        if kind in (MethodType, classmethod, staticmethod):
            return [value.__func__, getattr(value, "__self__", None)]
        if kind is property:
            return [value.fget, value.fset, value.fdel]
        if kind is ModuleType:
            return [id(value), *self._mentioned(vars(value))]
        if kind in (type, ABCMeta):
            return [id(value), *self._members(value)]
        return [kind, *self._attributes(value)]

    def _function(self, function: FunctionType) -> list[Any]:
        names, variables = _names_in(function.__code__)
        if any(_is_special(name) and name != "__init__" for name in names):
            raise _OutOfSight
        self.names.update(names)
        try:
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:
            raise _OutOfSight from None
        read = [function.__globals__.get(name, vars(builtins).get(name)) for name in sorted(variables)]
        held = [function.__defaults__, function.__kwdefaults__, vars(function)]
        return [id(function.__code__), *held, *enclosed, *read]

    def _mentioned(self, members: Mapping[str, Any]) -> list[Any]:
        return [members[name] for name in sorted(self.names | self.added_to) if name in members]

    def _members(self, cls: type) -> Iterable[Any]:
        """A library's class has special methods that are out of sight, and so none of its objects has a snapshot."""
        for base in cls.__mro__[:-1]:
            members = vars(base)
            yield from self._mentioned(members)
            for name, member in members.items():
                is_generated = type(member) is FunctionType and not self.is_own(member.__code__)
                if is_generated and "__dataclass_fields__" in members:
                    self.names.update(members["__dataclass_fields__"])
                elif _is_special(name) and (callable(member) or type(member) in (classmethod, property)):
                    yield member

    def _attributes(self, instance: object) -> Iterator[Any]:
        try:
            attributes = object.__getattribute__(instance, "__dict__")
        except AttributeError:
            raise _OutOfSight from None
        self._take_room(len(attributes))
        for name, value in attributes.items():
            if name in self.names or name not in self.added_to or not _only_grows(value):
                yield value
                yield hash(name)
