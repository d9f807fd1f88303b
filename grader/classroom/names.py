"""Finding a person however their name was typed."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Generic, TypeVar

from grader.classroom.spreadsheet import meaning

Who = TypeVar("Who")


def folded_words(name: str) -> tuple[str, ...]:
    """The same in any case, with or without accents, and with the surname first or last."""
    return tuple(sorted(_words(name)))


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("'", "").replace("’", ""))
    return re.findall(r"[^\W_]+", "".join(letter for letter in letters if not unicodedata.combining(letter)))


def _spellings(name: str) -> list[object]:
    """From the strictest to the loosest. Canvas runs the surname and the given names together."""
    words = _words(name)
    turns = ["".join(words[turn:] + words[:turn]) for turn in range(len(words))]
    return [unicodedata.normalize("NFC", name.strip()), folded_words(name), *(("joined", turn) for turn in turns)]


def _id(text: str) -> object:
    """A spreadsheet drops the leading zeros of a number."""
    text = text.strip().casefold()
    return "id", text.lstrip("0") if text.isdecimal() else meaning(text)


class Directory(Generic[Who]):
    def __init__(self) -> None:
        self.known: dict[object, dict[str, Who]] = {}

    def add(self, key: str, who: Who, names: Iterable[str], ids: Iterable[str]) -> None:
        spellings = [spelling for name in names if name.strip() for spelling in _spellings(name)]
        for spelling in *filter(None, spellings), *map(_id, filter(str.strip, ids)):
            self.known.setdefault(spelling, {})[key] = who

    def with_id(self, text: str) -> list[Who]:
        return list(self.known.get(_id(text), {}).values())

    def named(self, text: str) -> list[Who]:
        """Those who fit the strictest spelling that anyone does."""
        found = (self.known[spelling] for spelling in _spellings(text)[:3] if spelling in self.known)
        return list(next(found, {}).values())
