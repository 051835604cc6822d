"""How much room a text needs in a terminal, or in a drawing, where the browser neither measures nor wraps it."""

import re
import unicodedata
from functools import lru_cache

# In ems, rounded up from the widest of the usual bold typefaces. The reader's own is rarely as wide.
_LETTERS_BY_WIDTH = {
    0.4: " '’ijl,.:;I·ł",
    0.5: "!()-/[\\]frt",
    0.65: '"*J_|cszvxyL?',
    0.7: "$0123456789EFTaekoø",
    0.75: "CPSYZbdghnpquß",
    0.8: "ABKRVX",
    0.85: "#+<=>DGHNOQUØ✓",
    1.0: "w&%@M…ЦЪМФжфюΜ",
    1.1: "mWÆæœЫшщ",
    1.35: "ŒЮЖШЩ",
}
_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}
_BY_CATEGORY = {"Ll": 0.85, "Lu": 0.9, "Mn": 0.0, "Me": 0.0, "Cf": 0.0, "So": 1.35}  # So has the emoji.
_OTHER = 1.05
WORDS = re.compile(r".+?(?:[ /_-]+|$)")  # each with what parts it from the next
_KEPT = 2**16  # A large bracket asks about each name many times.


def width_of(text: str) -> int:
    """In a terminal's cells."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


@lru_cache(_KEPT)
def ems(text: str) -> float:
    """At most this wide."""
    return sum(map(_letter_ems, text))


def _letter_ems(letter: str) -> float:
    unaccented = unicodedata.normalize("NFD", letter)[0]
    return _WIDTHS.get(unaccented) or _BY_CATEGORY.get(unicodedata.category(letter), _OTHER)


def longest_word(text: str) -> float:
    """The least width at which it wraps without a break inside a word."""
    return max((ems(word.rstrip()) for word in WORDS.findall(text)), default=0)


@lru_cache(_KEPT)
def wrapped(text: str, width: float) -> tuple[str, ...]:
    """Lines that make up the whole text. They break after a space or a hyphen, and inside a word only if need be."""
    lines = [""]
    for word in WORDS.findall(text):
        if lines[-1] and ems((lines[-1] + word).rstrip()) > width:
            lines.append("")
        if ems(word.rstrip()) <= width:
            lines[-1] += word
            continue
        for letter in word:
            is_accent = unicodedata.category(letter).startswith("M")
            if not is_accent and ems((lines[-1] + letter).rstrip()) > width:
                lines.append("")
            lines[-1] += letter
    return tuple(lines)
