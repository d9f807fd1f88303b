"""`rule`: what the code may and must contain, by its syntax tree."""

import ast
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, ClassVar

from checks.base import Case, Check, Problem, Trial, doc
from checks.observation import Files, Observation
from checks.source import parse

if TYPE_CHECKING:
    from checks.names.search import Occurrence, Search

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_CONSTRUCTS: dict[str, tuple[type[ast.AST], ...]] = {
    "loop": (ast.For, ast.AsyncFor, ast.While, *_COMPREHENSIONS),
    "for": (ast.For, ast.AsyncFor),
    "while": (ast.While,),
    "comprehension": _COMPREHENSIONS,
    "if": (ast.If, ast.IfExp),
    "lambda": (ast.Lambda,),
    "recursion": (),  # no one piece of syntax
}
_NAMED = re.compile(r"(import|call) +([\w.]+)")


class RuleCheck(Check, frozen=True, kw_only=True, tag="rule"):
    exact: ClassVar[bool] = False

    rule: Annotated[str, doc("The rule in words, as the student reads it.")]
    forbid: Annotated[tuple[str, ...], doc("Such as loop, while, `import math` or `call np.mean`.")] = ()
    require: Annotated[tuple[str, ...], doc("What the code must contain, in the same words.")] = ()
    inside: Annotated[str, doc("Look only at this function or Class.method, and what it calls.")] = ""

    def what_ran(self) -> str:
        return self.rule

    def problems(self) -> Iterator[Problem]:
        if not self.forbid and not self.require:
            yield "rule", "A rule needs `forbid` or `require`."
        for key, terms in ("forbid", self.forbid), ("require", self.require):
            for term in terms:
                if term.removesuffix("s") not in _CONSTRUCTS and not _NAMED.fullmatch(term):
                    yield key, f"`{term}` is not known. Use {', '.join(_CONSTRUCTS)}, `import NAME` or `call NAME`."

    def judge(self, case: Case, seen: list[Observation], files: Files) -> list[Trial]:
        # Most lessons have no rule, and need not wait for these.
        from checks.names.meanings import Sources
        from checks.names.search import Search

        files = {self.file: b""} | files
        if parse(files[self.file]) is None:
            return [Trial(passed=False, yours="unreadable", reason=f"{self.file} has a syntax error.")]
        sources = Sources(self.file, files)
        start = sources.find(self.inside) if self.inside else None
        if self.inside and start is None:
            return [Trial(passed=False, yours="missing", reason=f"{self.file} has no `{self.inside}`.")]
        if self.forbid:
            written = Search(sources, start, only_live=False)
            for term in self.forbid:
                if places := _places_with(term, written):
                    return [self._broken(term, places)]
        if self.require:
            used = Search(sources, start, only_live=True)
            for term in self.require:
                if not _places_with(term, used):
                    reason = f"{self.inside or self.file} needs {_in_words(term)}."
                    return [Trial(passed=False, yours=term, reason=reason)]
        return [Trial(passed=True)]

    def _broken(self, term: str, places: "list[Occurrence]") -> Trial:
        place = min(places, key=lambda place: (place.file != self.file, place.line))
        where = "This line" if place.file == self.file else f"Line {place.line} of {place.file}"
        line = place.line if place.file == self.file else place.entered_at
        reason = f"{where} has {_in_words(term)}, which is ruled out here."
        return Trial(passed=False, yours=term, reason=reason, line=line)


def _in_words(term: str) -> str:
    if named := _NAMED.fullmatch(term):
        return f"an import of {named[2]}" if named[1] == "import" else f"a call to {named[2]}"
    construct = term.removesuffix("s")
    return {"recursion": "recursion", "if": "an if", "for": "a for loop", "while": "a while loop"}.get(
        construct, f"a {construct}"
    )


def _places_with(term: str, search: "Search") -> "list[Occurrence]":
    if named := _NAMED.fullmatch(term):
        name = re.sub(r"^np\b", "numpy", named[2])
        return search.imports_of(name) if named[1] == "import" else search.calls_to(name)
    construct = term.removesuffix("s")
    return search.recursion() if construct == "recursion" else search.syntax(_CONSTRUCTS[construct])
