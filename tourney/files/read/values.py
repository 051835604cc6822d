"""Names, numbers and results out of cells, with an eye on what spreadsheets do to them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_GAMES, MAX_NAME_LENGTH, MAX_PLAYERS, MAX_RATING
from tourney.domain.names import clean_name, name_key
from tourney.domain.player import Entrant
from tourney.domain.result import Outcome, Result, parse_result
from tourney.files.cells import SPREADSHEET_ERROR
from tourney.files.read.source import Source, quoted

AS_TEXT = "Format the column as Text and type it again."

_MONTH = r"(?:jan|ene|f[eé][bv]|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nli]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])\w{0,6}"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ T]\d+:.*)?"
    rf"|\d{{1,2}}[-/. ]+{_MONTH}\.?(?:[-/ ]\d{{2,4}})?|{_MONTH}\.?[-/]\d{{1,4}}|\d+:\d\d:\d\d(?: [ap]m)?",
    re.IGNORECASE,
)
_RETYPED = re.compile(r"[1-9]\d*|\d(?:[.,]\d+)?[Ee]\+\d+|TRUE|FALSE")
_GARBLED = re.compile("[ÃÂ][\x80-\xbf]|â€|\ufffd|^\\?{2,}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:(?!\1)[.,]\d+)?")
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][-+]?\d{1,2})?")
_PROVISIONAL = re.compile(r"\((\d+)\)|(\d+) ?(?:[*?]|[A-Z]\d{0,2}|[-/]\d{1,3})")
RATED = re.compile(r"(.+) \(([1-3]\d{3}|[1-9]\d\d)\)")
_RATED_AFTER_A_COMMA = re.compile(r"(.+)[,;\t] *([1-3]\d{3}|[1-9]\d\d)")
_UNRATED = {"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nr", "none", "null", "unr", "unr.", "unrated"}
_FOOTER = re.compile(
    r"(?:(?:grand )?totals?|sum|summe|gesamt|count|average|\d+ (?:players|entries|rows|matches|games))"
    r"(?: (?:players|entries|rows|matches|games))?\W*(?:\d.*)?"
    r"|(?:exported|generated|printed|created|last updated?|source|notes?)(?::| on | by | at | from | \d).*"
    r"|page \d+ of \d+|end of (?:report|list|file)|# .*",
    re.IGNORECASE,
)
_SPELLINGS = {
    Outcome.DRAW: "d drawn drew tie tied remis unentschieden nul nulle 1/2 0.5 0,5 .5 =-=",
    Outcome.A_ABSENT: "--+ -/+ 0f-1f 0f-1 0-1f 0-1ff 0-1(f) 0-1(ff) 0-1forfeit 0-1(forfeit) 0-1def",
    Outcome.B_ABSENT: "+-- +/- 1f-0f 1-0f 1f-0 1-0ff 1-0(f) 1-0(ff) 1-0forfeit 1-0(forfeit) 1-0def",
    Outcome.BOTH_ABSENT: "--- -/- 0f-0f 0-0f 0-0ff 0-0(f) doubleforfeit",
    Outcome.VOID: "annulled cancelled canceled abandoned noresult",
}
SIDE_THAT_WON = {Outcome.A_WON: 0, Outcome.B_ABSENT: 0, Outcome.B_WON: 1, Outcome.A_ABSENT: 1}
_AS_FORFEIT = {Outcome.A_WON: Outcome.B_ABSENT, Outcome.B_WON: Outcome.A_ABSENT}
_FORFEITS = {"forfeit", "forfeited", "ff", "walkover", "w/o", "wo", "w.o", "default", "unplayed", "noshow"}
_WORDS = {word: Result(outcome) for outcome, words in _SPELLINGS.items() for word in words.split()}
_UNPLAYED = {"", "*", "-", "?", "v", "vs", "tbd", "na", "n/a", "null", "pending", "postponed", "p-p"}
THREE_PARTS = re.compile(r"(\d+)-(\d+)-(\d+)")
_DASHES = str.maketrans(dict.fromkeys(":‐‑–—−", "-") | {" ": None})


def looks_like_date(text: str) -> bool:
    return len(text) < 40 and _DATE.fullmatch(text) is not None


def looks_like_footer(text: str) -> bool:
    return _FOOTER.fullmatch(text) is not None


def number(text: str) -> float | None:
    """A plain number, with a decimal point or a decimal comma. ½ and 2½ count."""
    plain = text.removeprefix("'").replace("−", "-")
    if plain == "1/2":
        return 0.5
    plain = unicodedata.normalize("NFKC", plain.replace("½", ".5"))
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def grouped_number(text: str) -> float | None:
    """As `number`, where 1,200 and 1.200 can only mean twelve hundred."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.'’]|\s)\d{3}(?:\1\d{3}){0,3}(?:(?!\1)[.,]0+)?", text)
    return number(text.replace(grouped[1], "") if grouped else text)


@lru_cache(4096)
def rating_value(text: str) -> float | None:
    """1850 from 1850, 1,850, 1.850 or a provisional 1850P12. 0 for unrated; None if it is no rating."""
    plain = unicodedata.normalize("NFKC", text.removeprefix("'"))
    if plain.casefold() in _UNRATED:
        return 0.0
    if grouped := _GROUPED.fullmatch(plain):
        plain = plain.replace(grouped[1], "")
    elif provisional := _PROVISIONAL.fullmatch(plain):
        plain = provisional[1] or provisional[2]
    value = number(plain)
    return value if value is not None and 0 <= value <= MAX_RATING else None


def read_rating(source: Source, text: str, row: int) -> int | None:
    value = rating_value(text)
    if value is None:
        source.remark(f"The rating is not a number from 0 to {MAX_RATING:,}, so the player is unrated.", row)
    return round(value or 0) or None


def read_name(source: Source, text: str, row: int, guarded: bool = False) -> str:
    """A name that was `guarded` in its cell is meant as it stands."""
    if not guarded and SPREADSHEET_ERROR.fullmatch(text):
        raise source.refusal(f"A spreadsheet has replaced the name with {quoted(text)}. {AS_TEXT}", row)
    try:
        name = clean_name(text)
    except TourneyError as error:
        raise source.refusal(str(error), row) from None
    if _RETYPED.fullmatch(name) or looks_like_date(name):
        source.remark(
            "The name looks like a number or a date. Check it: a spreadsheet turns 007 into 7 and 3-4 into "
            "a day, unless the column is formatted as Text.",
            row,
        )
    elif _GARBLED.search(text):
        source.remark("The name seems to have been garbled when the file was saved. Check it.", row)
    return name


def typed_entrant(text: str) -> Entrant:
    """One player, with a rating as a list would give it: "Ada (1850)" or "Ada, 1850"."""
    rated = RATED.fullmatch(text) or _RATED_AFTER_A_COMMA.fullmatch(text)
    return Entrant(clean_name(rated[1]), int(rated[2])) if rated else Entrant(clean_name(text))


def check_room(source: Source, players: int, row: int) -> None:
    """Before one more player is added."""
    if players >= MAX_PLAYERS:
        raise source.refusal(f"There are more than {MAX_PLAYERS:,} players. Split them into sections.", row)


def told_apart(entrants: Sequence[Entrant], keys: Collection[str]) -> tuple[Entrant, ...]:
    """Namesakes become "Ada (2)", "Ada (3)", … at a constant cost each, avoiding the `keys` of all the names."""
    if len(keys) == len(entrants):
        return tuple(entrants)
    taken, distinct = set(keys), []
    last: dict[str, int] = {}
    for entrant in entrants:
        name, key = entrant.name, name_key(entrant.name)
        free = key
        while key in last and free in taken:
            last[key] += 1
            suffix = f" ({last[key]})"
            name = entrant.name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix
            free = name_key(name)
        last.setdefault(key, 1)
        taken.add(free)
        distinct.append(replace(entrant, name=name))
    return tuple(distinct)


@lru_cache(1024)
def spelling(text: str) -> str:
    """Without case, spaces, a spreadsheet's leading apostrophe or a choice of dashes."""
    return name_key(text).replace("⁄", "/").removeprefix("'").rstrip(".").translate(_DASHES)


def is_unplayed(text: str) -> bool:
    return spelling(text) in _UNPLAYED


def says_forfeit(text: str) -> bool:
    return spelling(text) in _FORFEITS


def as_forfeit(result: Result) -> Result:
    return Result(_AS_FORFEIT.get(result.outcome, result.outcome))


@lru_cache(1024)
def written_result(text: str) -> Result | None:
    """None if the text is no result, or could be a day and month that a spreadsheet made of one."""
    word = spelling(text)
    if word in _WORDS:
        return _WORDS[word]
    if re.fullmatch(r"0\d-\d\d|\d\d-0\d|(19|20)\d\d-\d\d?|\d\d?-(19|20)\d\d", word) and ":" not in text:
        return None
    if _could_be_a_date(word, text):
        return None
    if THREE_PARTS.fullmatch(word) and re.search(r"\d\s+\d", text):  # two sets, as in 6-4 6-1
        return None
    if number(text) is not None:  # Its column says what it means.
        return None
    with suppress(TourneyError):
        return parse_result(word.replace(",", "."))
    a, _, b = text.translate(_DASHES).partition("-")
    return from_scores(a, b)


def _could_be_a_date(word: str, text: str) -> bool:
    """Of three numbers: 2-1-0 is wins, losses and draws, but a spreadsheet makes 2-1-26 or 02-01-00 of a score."""
    three = THREE_PARTS.fullmatch(word)
    if three is None or "–" in text:  # Our own export has those dashes.
        return False
    if ":" in text or any(len(part) > 3 or (len(part) > 1 and part[0] == "0") for part in three.groups()):
        return True
    first, middle, last = map(int, three.groups())
    return (10 <= last <= 99 and _is_a_day(first, middle)) or (20 <= first <= 39 and _is_a_day(middle, last))


def _is_a_day(one: int, other: int) -> bool:
    month, day = sorted((one, other))
    return 1 <= month <= 12 and day <= 31


@lru_cache(1024)
def uneven_points(text: str) -> tuple[float, float] | None:
    """½-0 or 0-½, which an arbiter may give and which nobody has won."""
    a, _, b = (number(part) for part in text.translate(_DASHES).partition("-"))
    return (a or 0.0, b or 0.0) if {a, b} == {0, 0.5} else None


def from_scores(a_text: str, b_text: str) -> Result | None:
    """Whole scores are kept. Halves, as in 2½-1½, give the outcome alone."""
    a, b = number(a_text), number(b_text)
    if a is None or b is None:  # 1 200 or 1'200
        a, b = grouped_number(a_text), grouped_number(b_text)
    if a is None or b is None or not (0 <= a <= MAX_GAMES and 0 <= b <= MAX_GAMES):
        return None
    if a % 1 == 0 and b % 1 == 0:
        return Result.from_score(int(a), int(b))
    return Result(Outcome.DRAW if a == b else Outcome.A_WON if a > b else Outcome.B_WON)
