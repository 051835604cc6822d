"""Names as they are stored, compared and told apart."""

import re
import unicodedata
from collections.abc import Collection, Container
from difflib import get_close_matches

from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_NAME_LENGTH

# Controls and bidi overrides could redraw a terminal, and lone surrogates cannot be stored.
# The joiners U+200C and U+200D stay: emoji and several scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """One line of text that is safe to show, with its spacing tidied."""
    spaced = " ".join(text.split())
    if spaced.isascii() and spaced.isprintable():  # as most are, and a large import asks often
        return spaced
    return unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub("", spaced).split()))


def printable_lines(text: str) -> str:
    """Text that is safe to show, with its lines and their indentation kept."""
    return "\n".join(_UNPRINTABLE.sub("", line.expandtabs(4)).rstrip() for line in text.splitlines()).strip("\n")


def clean_name(text: object) -> str:
    """The name to store for what was typed."""
    if not isinstance(text, str):
        raise TourneyError(f"A name must be text, not {text!r}.")
    name = printable(text)
    if not name.strip("\u200c\u200d "):
        raise TourneyError("A name cannot be empty. Type at least one visible character.")
    if len(name) > MAX_NAME_LENGTH:
        raise TourneyError(
            f"The name that starts with “{name[:30]}” has {len(name)} characters. "
            f"Shorten it to {MAX_NAME_LENGTH} or fewer."
        )
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    shown = printable(name)
    if shown.isascii():
        return shown.lower()
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", shown).casefold())


def id_key(identifier: str) -> str:
    """Equal for IDs that differ only in case or leading zeros, and empty for n/a."""
    folded = identifier.casefold()
    return "" if folded in ("na", "n/a") else folded.lstrip("0")


def free_name(name: str, taken_keys: Container[str]) -> str:
    """The name itself, or for a namesake the first of "Name (2)", "Name (3)", … that is free."""
    candidate, number = name, 1
    while name_key(candidate) in taken_keys:
        number += 1
        suffix = f" ({number})"
        candidate = name[: MAX_NAME_LENGTH - len(suffix)] + suffix
    return candidate


def unaccented(text: str) -> str:
    """Its key without accents, so that "muller" finds Müller."""
    return "".join(c for c in unicodedata.normalize("NFKD", name_key(text)) if not unicodedata.combining(c))


def nearest_key(key: str, keys: Collection[str]) -> str | None:
    """For a name that is not there: the first that holds it, or else one that is spelt much like it."""
    return next(iter([other for other in keys if key in other] or get_close_matches(key, keys, 1)), None)
