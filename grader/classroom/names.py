"""Finding a person however their name was typed. A term has the same names in every folder, so spellings are cached."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import Generic, TypeVar

from grader.classroom.spreadsheet import meaning

Who = TypeVar("Who")


@cache
def folded_words(name: str) -> tuple[str, ...]:
    """The same in any case, with or without accents, and with the surname first or last."""
    return tuple(sorted(_words(name)))


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def is_same_name(name: str, other: str) -> bool:
    return not set(_spellings(name)).isdisjoint(_spellings(other))


def is_partly_in(name: str, other: str) -> bool:
    """Whether a word of the name is in the other, whose words may be run together."""
    words = folded_words(other)
    return any(own == word or (len(own) > 2 and own in word) for own in folded_words(name) for word in words)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", without_accents(name.casefold().replace("'", "").replace("’", "")))


@cache
def _spellings(name: str) -> tuple[str, ...]:
    """From the strictest to the loosest. Canvas runs the surname and the given names together."""
    exact, words = f"exactly {unicodedata.normalize('NFC', name.strip())}", _words(name)
    if not words:
        return (exact,) if name.strip() else ()
    turns = (f"joined {''.join(words[turn:] + words[:turn])}" for turn in range(len(words)))
    return exact, f"words {' '.join(sorted(words))}", *turns


@cache
def _id(text: str) -> str:
    """A spreadsheet drops the leading zeros of a number."""
    text = text.strip().casefold()
    return text and f"id {text.lstrip('0') if text.isdecimal() else meaning(text)}"


class Directory(Generic[Who]):
    def __init__(self, only_for: Iterable[str] | None = None) -> None:
        """With the few names or ids that will be looked up, it is far quicker to fill."""
        self.known: dict[str, dict[str, Who]] = {}
        self.asked: set[str] | None = None
        if only_for is not None:
            self.asked = {spelling for text in only_for for spelling in (*_spellings(text), _id(text)) if spelling}

    def add(self, key: str, who: Who, names: Iterable[str], ids: Iterable[str]) -> None:
        spellings = [*chain(*map(_spellings, names)), *map(_id, ids)]
        for spelling in filter(None, spellings) if self.asked is None else self.asked.intersection(spellings):
            self.known.setdefault(spelling, {})[key] = who

    def with_id(self, text: str) -> list[Who]:
        return list(self.known.get(_id(text), {}).values())

    def named(self, text: str) -> list[Who]:
        """Those who fit the strictest spelling that anyone does."""
        for spelling in _spellings(text)[:3]:
            if spelling in self.known:
                return list(self.known[spelling].values())
        return []
