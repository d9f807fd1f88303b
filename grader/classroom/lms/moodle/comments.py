"""Feedback as a cell under Feedback comments, which Moodle stores as HTML.

Each ends in a seal made from its words. That is how learn knows its own, unedited, in a sheet downloaded later.
"""

import html
import re
from hashlib import blake2b

_SEAL = "Feedback reference 1-"
_TAG = re.compile(r"<[^<>]*>")
# Some spreadsheets start a new cell at any semicolon, such as the one that ends an entity.
_FORMULA_START = re.compile(r"(?<=;)[\s=+\-@]*[=+\-@]")


def as_comment(feedback: str) -> str:
    """One line that starts with a tag, so it is no formula and needs no apostrophe."""
    text = "<br>".join(html.escape(line) for line in feedback.splitlines())
    text = _FORMULA_START.sub(lambda match: "".join(f"&#{ord(sign)};" for sign in match[0]), text)
    return f"<pre>{text}</pre><p>{_SEAL}{_hash(_words(text))}</p>"


def is_replaceable(comment: str) -> bool:
    """Whether it is empty or learn's own. Moodle's editor may have changed the markup, but not the words."""
    if re.search(r"<(img|a|audio|video)\b", comment, re.IGNORECASE):
        return False
    words, _, seal = _words(comment).rpartition(_words(_SEAL))
    return seal == _hash(words) or not _words(comment)


def _words(markup: str) -> str:
    return "".join(html.unescape(_TAG.sub("", markup)).split())


def _hash(words: str) -> str:
    return blake2b(words.encode(errors="replace"), digest_size=6).hexdigest()
