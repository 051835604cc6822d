"""The bundles as graders get them, with names or without."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from tourney.domain.bundle import Bundle, Entry, web_address
from tourney.domain.names import name_key
from tourney.domain.wording import count, listing

_SHORTEST_TELLING_WORD = 3  # a shorter one turns up inside other words by chance


@dataclass(frozen=True, slots=True)
class Line:
    entry: str  # its name, or its code
    title: str | None
    link: str | None

    @property
    def url(self) -> str | None:
        return web_address(self.link)


@dataclass(frozen=True, slots=True)
class Sheet:
    grader: str  # their name, or the sheet's number
    lines: tuple[Line, ...]


def named_sheets(bundles: Sequence[Bundle]) -> list[Sheet]:
    return [Sheet(bundle.grader, tuple(Line(e.name, e.title, e.link) for e in bundle.entries)) for bundle in bundles]


def anonymous_sheets(bundles: Sequence[Bundle]) -> tuple[list[Sheet], tuple[str, ...]]:
    """The sheets, and what to tell the organizer. They come by number, since the roster's order would name them."""
    entries = {entry.id: entry for bundle in bundles for entry in bundle.entries}
    lines = {entry.id: anonymous_line(entry) for entry in entries.values()}
    sheets = [
        Sheet(bundle.sheet, tuple(lines[entry.id] for entry in bundle.entries))
        for bundle in sorted(bundles, key=lambda bundle: int("0" + re.sub(r"[^0-9]", "", bundle.sheet)))
    ]
    remarks = ["Export the key to see who gets which sheet, and keep it to yourself."]
    if cut := [e.name for e in entries.values() if (e.title, e.link) != (lines[e.id].title, lines[e.id].link)]:
        remarks.append(f"A title or link that holds its entrant's name was left out for {listing(sorted(cut))}.")
    if links := sum(line.link is not None for line in lines.values()):
        remarks.append(f"The sheets show {count(links, 'link')}: check that what they lead to names nobody.")
    return sheets, tuple(remarks)


def anonymous_line(entry: Entry) -> Line:
    title, link = (
        None if text is None or _gives_away(text, entry.name) else text for text in (entry.title, entry.link)
    )
    return Line(entry.code, title, link)


def _gives_away(text: str, name: str) -> bool:
    words, parts = _words(unquote(text)), _words(name)
    run_together = "".join(words)
    if not parts:  # a name of symbols alone
        return name in text
    return any(
        part in words or (part in run_together and (len(part) >= _SHORTEST_TELLING_WORD or not part.isascii()))
        for part in (*(part for part in parts if len(part) > 1), "".join(parts))
    )


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name_key(text)) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)
