"""Keeping an entrant's name from those who judge the entry, and nothing else."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote

from tourney.domain.bundle import Entry
from tourney.domain.judging import Showing
from tourney.domain.names import unaccented
from tourney.domain.values import frozen

MASK = "[name]"
_EXCERPT = 40  # characters on either side of a name in a long text
_TELLING_LENGTH = 5  # A shorter name turns up at the end of other words by chance.
# Python's \w leaves out the marks that accents, Hebrew, Arabic and the Indian scripts put on their letters.
_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff])+|\d+")
_ADDRESS = re.compile(r"://|@\w|www\.|\w\.\w\w+/")
_ARTICLES = {"the", "les", "los", "las", "die"}
_OF_A_TEAM = {"the", "team", "crew", "squad", "club", "group", "studio", "studios", "lab", "labs", "games"}
_PARTICLES = {"of", "and", "de", "del", "della", "der", "den", "di", "da", "dos", "du", "la", "le", "van", "von", "bin"}

Span = tuple[int, int]


class Wording(IntEnum):
    """How freely a field is written, which decides whether a word in lower case can be a name."""

    LABEL = 0  # a location: any word of the name is one
    LINE = 1  # a title or a description: a whole name is one, but "will" is not Will Young's
    PROSE = 2  # a text: "moth" is not even Moth's


@frozen(slots=True)
class Hidden:
    """What judges or graders are not shown of one field of an entry."""

    entry: str
    field: str  # title, link, description, location or text
    words: tuple[str, ...]  # as they were written
    shown: str | None  # what is left, or of a text the first passage that changes. A link is left out whole.


class _Names:
    """An entrant's own name, and their members'."""

    def __init__(self, entry: Entry) -> None:
        members = [member for member in re.split(r"[,;&]| and ", entry.members or "") if member.strip()]
        self._wholes: set[tuple[str, ...]] = set()
        self._parts: set[str] = set()
        self._verbatim: set[str] = set()  # in symbols, or in a script that has no spaces between its words
        self._add(re.sub(r" \(\d+\)$", "", entry.name), of_a_team=bool(members))
        for member in members:
            self._add(member.strip(), of_a_team=False)

    def _add(self, name: str, of_a_team: bool) -> None:
        written = _WORD.findall(name)
        words = tuple(map(_key, written))
        if not words:
            self._verbatim.add(name)
        if all(word.isdecimal() for word in words):  # A number names nobody, and may be the table's too.
            return
        self._verbatim |= {word for word in (*written, "".join(written)) if len(word) > 1 and _runs_on(word)}
        self._wholes.add(words)
        if len(words) > 1 and words[0] in _ARTICLES:
            self._wholes.add(words[1:])
        # A person is known by any one of their names. The words of a team's are everybody's.
        if not (of_a_team or words[0] in _ARTICLES or _OF_A_TEAM.intersection(words)):
            self._parts |= {word for word in words if len(word) > 1 and not word.isdecimal()} - _PARTICLES

    def are_in_address(self, address: str) -> bool:
        """Addresses have no spaces or capitals to go by: gusmuller, gmuller and muller-games all name Gus Müller."""
        address = unquote(address)
        if any(name in address for name in self._verbatim):
            return True
        words = [*map(_key, _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", address)))]
        spaced = f" {' '.join(words)} "
        if any(f" {' '.join(whole)} " in spaced for whole in self._wholes):
            return True
        spellings = self._parts | {"".join(order) for whole in self._wholes for order in (whole, whole[::-1])}
        spellings |= {whole[0][0] + whole[-1] for whole in self._wholes if len(whole) > 1 and whole[-1] in self._parts}
        long_ones = tuple(spelling for spelling in spellings if len(spelling) >= _TELLING_LENGTH)
        return any(word in spellings or word.startswith(long_ones) or word.endswith(long_ones) for word in words)

    def spans_in(self, text: str, wording: Wording) -> list[Span]:
        """In order. Those that touch, or have only a space between them, are one."""
        found = [*self._among_the_words(text, wording)]
        found += [match.span() for name in self._verbatim for match in re.finditer(re.escape(name), text)]
        pieces = (piece for piece in re.finditer(r"\S+", text) if _ADDRESS.search(piece[0]))
        found += [piece.span() for piece in pieces if self.are_in_address(piece[0])]
        spans: list[Span] = []
        for start, end in sorted(found):
            if spans and text[spans[-1][1] : start] in ("", " "):
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    def _among_the_words(self, text: str, wording: Wording) -> Iterator[Span]:
        words = [*_WORD.finditer(text)]
        keys = tuple(_key(word[0]) for word in words)
        phrases = [whole for whole in self._wholes if len(whole) > 1]
        run_together = {"".join(phrase) for phrase in phrases}
        for place, (word, key) in enumerate(zip(words, keys, strict=True)):
            for phrase in phrases:
                if keys[place : place + len(phrase)] == phrase:
                    yield word.start(), words[place + len(phrase) - 1].end()
            if key in run_together:
                yield word.span()
            elif (key,) in self._wholes or key in self._parts:
                in_any_case = wording <= (Wording.LINE if (key,) in self._wholes else Wording.LABEL)
                signed = place > 0 and keys[place - 1] == "by"
                possessive = text.startswith(("'s", "’s"), word.end())
                if in_any_case or signed or possessive or not word[0].islower():
                    yield word.span()


def anonymous_line(entry: Entry) -> Entry:
    """Its code in place of its name, and a mask wherever else the name stands."""
    names = _Names(entry)
    return replace(
        entry,
        name=entry.code,
        members=None,
        title=_masked(entry.title, names, Wording.LINE),
        link=None if entry.link is None or names.are_in_address(entry.link) else entry.link,
        description=_masked(entry.description, names, Wording.LINE),
        location=_masked(entry.location, names, Wording.LABEL),
    )


@lru_cache(maxsize=128)  # Each judge's phone asks for the same texts every few seconds.
def without_names(showing: Showing, code: str) -> Showing:
    text = _masked(showing.text, _Names(showing.entry), Wording.PROSE)
    return replace(showing, entry=anonymous_line(replace(showing.entry, code=code)), text=text)


def hidden_in(entry: Entry, text: str | None = None) -> list[Hidden]:
    """What `without_names` takes out, for the organizer to check."""
    names, found = _Names(entry), []
    if entry.link is not None and names.are_in_address(entry.link):
        found.append(Hidden(entry.name, "link", (entry.link,), None))
    fields = {
        "title": (entry.title, Wording.LINE),
        "description": (entry.description, Wording.LINE),
        "location": (entry.location, Wording.LABEL),
        "text": (text, Wording.PROSE),
    }
    for field, (written, wording) in fields.items():
        if written is None or not (spans := names.spans_in(written, wording)):
            continue
        shown = _with_masks(written, spans)
        if wording is Wording.PROSE:
            shown = _excerpt(shown, spans[0][0])
        words = dict.fromkeys(" ".join(written[start:end].split()) for start, end in spans)
        found.append(Hidden(entry.name, field, tuple(words), shown))
    return found


def _masked(text: str | None, names: _Names, wording: Wording) -> str | None:
    return None if text is None else _with_masks(text, names.spans_in(text, wording))


def _with_masks(text: str, spans: Sequence[Span]) -> str:
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    return MASK.join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _excerpt(text: str, around: int) -> str:
    start, end = max(around - _EXCERPT, 0), around + len(MASK) + _EXCERPT
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return f"{before}{' '.join(text[start:end].split())}{after}"


@lru_cache(maxsize=20_000)
def _key(word: str) -> str:
    return unaccented(word)


def _runs_on(word: str) -> bool:
    """Whether it is in a script that writes a name without a space after it, as Chinese, Korean and Thai do."""
    return all(unicodedata.east_asian_width(letter) == "W" or "\u0e00" <= letter <= "\u0eff" for letter in word)
