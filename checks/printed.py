"""Printed text, read as lines of words and numbers so that numbers can be compared by value."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from checks.closeness import Closeness, Quantities
from checks.compare import USUAL
from checks.observation import TYPED

_UNSIGNED = r"(?:\d+\.\d*(?![^\W\d_eE])|\.\d+|\d{1,299}(?!\d))(?:[eE][-+]?\d{1,3}(?!\d))?"
# Digits that continue a name (X0) or a dotted version (1.2.3) are text, as is a number too long for a float.
_NUMBER = re.compile(rf"(?<![A-Za-z0-9_.])(-?(?:{_UNSIGNED}|(?:nan|inf)\b))", re.ASCII)
_SCALAR = re.compile(r"\b(?:np|numpy)\.(?:(?:float|u?int|str_)\d*\(([^()]{0,200})\)|(True|False)_)")
_ARRAY = re.compile(r"\barray\(((?:[-+\d\s.,e\[\]]|True|False|nan|inf)+)(?:dtype=\w+)?\)")
_ONLY_NUMBERS = re.compile(r"(?:[-+\d\s.,e\[\])]|True|False|nan|inf)+")
_SCREEN_CODE = re.compile(r"\x1b(\[[0-9;?]{0,30}[A-Za-z]|c)")  # for colours, and for clearing the screen
_SET = re.compile(r"\{([^{}]{1,5000})\}")
_SET_ITEM = re.compile(r"""(?:\([^()]{0,200}\)|'[^']{0,200}'|"[^"]{0,200}"|[^,])+""")
_PROMPT = re.compile(rf"(?m)^[^\n{TYPED}]*{TYPED}.*\n?")
_MARK = "\ue000"


class Number(Struct, frozen=True):
    value: float
    decimals: int | None  # None for a whole number written without a point
    in_brackets: bool
    padded_to: int = 0  # how many digits it has, when it is written with leading zeros


class Line(Struct, frozen=True):
    text: str
    pattern: str  # the text with its numbers and the spacing around them taken out
    numbers: tuple[Number, ...]
    typed: str | None = None  # for a prompt, what was typed after it

    @property
    def form(self) -> str:
        """The pattern, whatever the length of its lists."""
        return re.sub(f"{_MARK}+(?=])", "", self.pattern)

    @property
    def label(self) -> str:
        """The words alone, in lower case."""
        return " ".join(re.findall(r"[^\W\d_]+", self.pattern.lower()))


@lru_cache(maxsize=32)
def read(text: str) -> list[Line]:
    """The lines that are not blank. An array that numpy spread over several lines counts as one."""
    rows: list[list[str]] = []
    open_brackets = 0
    for row in _SCREEN_CODE.sub("", text).replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        if not row.strip():
            continue
        if open_brackets > 0 and _ONLY_NUMBERS.fullmatch(row):
            rows[-1].append(row.strip())
        else:
            rows.append([row.rstrip()])
            open_brackets = 0
        open_brackets += row.count("[") - row.count("]")
    lines = []
    for text, is_prompt, typed in (" ".join(row).partition(TYPED) for row in rows):
        if text.strip():
            line = (_read_short_line if len(text) < 200 else _read_line)(text.rstrip())
            lines.append(replace(line, typed=typed) if is_prompt else line)
    return lines


def on_screen(text: str) -> str:
    """With what was typed after each prompt."""
    return text.replace(TYPED, "")


def without_prompts(text: str) -> str:
    return _PROMPT.sub("", text) if TYPED in text else text


def without_typing(text: str) -> str:
    return re.sub(f"{TYPED}.*", "", text)


def _read_line(text: str) -> Line:
    bare = _SCALAR.sub(lambda found: found[1] or found[2] or "", text.replace(_MARK, "?"))
    bare = _ARRAY.sub(lambda found: found[1].rstrip(", "), bare)
    pieces = _NUMBER.split(_SET.sub(_in_order, bare))
    words, numbers = [], []
    depth = 0
    for position, piece in enumerate(pieces):
        if position % 2:
            numbers.append(_read_number(piece, depth > 0))
            continue
        word = piece.lstrip() if position else piece
        word = word.rstrip().removesuffix("+" if word.endswith(" +") else "") if position < len(pieces) - 1 else word
        if "[" in word or depth > 0:
            word = _without_list_spacing(word, depth)
        depth += piece.count("[") - piece.count("]")
        words.append(word.rstrip())
    return Line(text, _MARK.join(words), tuple(numbers))


_read_short_line = lru_cache(maxsize=4096)(_read_line)  # A class prints the same few lines over and over.


def _in_order(found: re.Match[str]) -> str:
    """Equal sets may print their items in any order. A dict has the order that it was given."""
    items = [item.strip() for item in _SET_ITEM.findall(found[1])]
    if any(":" in item and (item[0] not in "'\"" or item.count(item[0]) != 2 or item[-1] != item[0]) for item in items):
        return found[0]
    ordered = sorted(items, key=lambda item: (_NUMBER.sub("", item), list(map(float, _NUMBER.findall(item)))))
    return "{" + ", ".join(ordered) + "}"


def _without_list_spacing(word: str, depth: int) -> str:
    """`[1, 2]` and `[1 2]` are one list, printed by Python and by numpy."""
    kept = []
    for character in word:
        depth += (character == "[") - (character == "]")
        if depth <= 0 or character not in ", ":
            kept.append(character)
    return "[".join(part.rstrip() for part in "".join(kept).split("["))


def _read_number(text: str, in_brackets: bool) -> Number:
    digits, _, exponent = text.lower().partition("e")
    if digits.lstrip("-").isdigit() and not exponent:
        unsigned = digits.lstrip("-")
        return Number(int(digits), None, in_brackets, len(unsigned) if unsigned[0] == "0" != unsigned else 0)
    return Number(float(text), min(max(len(digits.partition(".")[2]) - int(exponent or 0), -300), 300), in_brackets)


def decimals_shown(lines: Sequence[Line]) -> list[int | None]:
    """For lines of one pattern, the most decimals at each position.

    Python drops trailing zeros, so 0.5 among 0.622 and 0.731 means 0.500.
    """
    columns = list(zip(*(line.numbers for line in lines), strict=True))
    own = [max((n.decimals for n in column if n.decimals is not None), default=None) for column in columns]
    listed = [d for d, column in zip(own, columns, strict=True) if d is not None and column[0].in_brackets]
    most = max([*listed, 1])
    return [most if d is not None and column[0].in_brackets else d for d, column in zip(own, columns, strict=True)]


def margin(yours: Number, wanted: Number, least: int | None, exact: int | None) -> float:
    """How far apart two roundings of one number can be.

    `least` is the decimals that the lesson shows, and `exact` those that its solution prints.
    """
    if exact is None or not math.isfinite(wanted.value):
        return 0.0
    own = max(yours.decimals or 0, exact if least is None else least)
    if own == exact:
        return 0.49 * 10.0**-exact
    return 0.5 * 10.0 ** -min(own, exact)


def quantities(lines: Sequence[Line]) -> Quantities:
    for line in lines:
        yield from ((_place(line, position), [number.value]) for position, number in enumerate(line.numbers))


def _place(line: Line, position: int) -> str:
    """The numbers in a line's brackets are one quantity, and each of the others is its own."""
    return f"{line.pattern[:60]} {'[]' if line.numbers[position].in_brackets else position}"


def agrees(
    yours: Line, wanted: Line, least: Sequence[int | None], exact: Sequence[int | None], closeness: Closeness = USUAL
) -> bool:
    if yours.pattern != wanted.pattern:
        return False
    columns = enumerate(zip(yours.numbers, wanted.numbers, least, exact, strict=True))
    return yours.numbers == wanted.numbers or all(
        b.padded_to in (0, a.padded_to)
        and closeness.widened(margin(a, b, *decimals)).holds(a.value, b.value, _place(wanted, position))
        for position, (a, b, *decimals) in columns
    )


def shows(line: Line, shown: Line, closeness: Closeness = USUAL) -> bool:
    """Whether `shown` is `line`, perhaps rounded."""
    decimals = decimals_shown([shown])
    return agrees(line, shown, decimals, decimals, closeness)
