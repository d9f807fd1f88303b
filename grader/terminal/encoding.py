"""Readable stand-ins for characters that a legacy code page lacks."""

import unicodedata

_STAND_INS = {
    "✓": "ok", "✗": "X", "○": "-", "●": "*", "•": "*", "─": "-", "━": "=", "│": "|", "▌": "|", "↑": "Up", "↓": "Down",
    "→": "->", "←": "<-", "∑": "sum", "·": "*", "⋅": "*", "×": "x", "−": "-", "≈": "~", "≤": "<=", "≥": ">=",
    "∂": "d", "√": "sqrt", "∞": "inf", "…": "...", "⋯": "...", "\u0302": "_hat", "’": "'", "“": '"', "”": '"',
    "┤": "+", "–": "-", "—": "-",
}  # fmt: skip


def _stand_in(character: str) -> str:
    if character in _STAND_INS or character.isascii():
        return _STAND_INS.get(character, character)
    if (name := unicodedata.name(character, "")).startswith("GREEK"):
        return name.split()[-1].lower().replace("lamda", "lambda")
    plain = unicodedata.normalize("NFKD", character)
    if plain != character:
        prefix = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(character).partition(" ")[0], "")
        return prefix + "".join(map(_stand_in, plain))
    return "" if unicodedata.combining(character) else "?"


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """An error handler for codecs."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_stand_in, error.object[error.start : error.end])), error.end
