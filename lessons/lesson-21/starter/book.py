"""The text to learn from, as numbers. There is nothing to edit here.

The text is by Lewis Carroll. See CREDITS.txt.
"""

import re
from pathlib import Path

import numpy as np

ALPHABET = " abcdefghijklmnopqrstuvwxyz.,'!?"  # A character's id is its position here.


def tidy(text):
    """The text in small letters, on one line, with only the characters of ALPHABET."""
    text = re.sub(r"[;:]", ",", text.lower())
    text = re.sub(r"(?<![a-z])'|'(?![a-z])", "", text)  # Quotation marks go, and apostrophes stay.
    return " ".join(re.sub(r"[^a-z.,'!?]", " ", text).split())


def encode(text):
    """An array with the id of each character."""
    return np.array([ALPHABET.index(character) for character in text], dtype=int)


def decode(ids):
    """The text that these ids spell."""
    return "".join(ALPHABET[number] for number in ids)


def read_book():
    """The ids to train on, and those of the last 4,000 characters, which are put aside as a test."""
    ids = encode(tidy(Path(__file__).with_name("alice.txt").read_text(encoding="utf-8")))
    return ids[:-4000], ids[-4000:]
