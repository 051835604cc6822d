"""A player's sex and birth date as a TRF wants them, however the roster headed and wrote them."""

import re

from tourney.domain.dates import read_day
from tourney.domain.player import Player

_SEX_KEYS = ("sex", "gender", "m_f", "geschlecht")
_BIRTH_KEYS = ("birth_date", "date_of_birth", "birthdate", "dob", "d_o_b", "birthday", "born", "geburtsdatum")
_YEAR_KEYS = ("birth_year", "year_of_birth", "yob", "jahrgang")
_SEXES = dict.fromkeys(("m", "male", "man", "boy", "männlich"), "m")
_SEXES |= dict.fromkeys(("w", "f", "female", "woman", "girl", "weiblich"), "w")


def sex(player: Player) -> str | None:
    """Empty if none is given, and None if a TRF has no letter for it."""
    text = _first(player, _SEX_KEYS)
    return text and _SEXES.get(text.casefold())


def birth_date(player: Player) -> str | None:
    """Empty if none is given, and None unless it has exactly one reading."""
    text = _first(player, _BIRTH_KEYS + _YEAR_KEYS).removesuffix(" 00:00:00")
    if not text:
        return ""
    if found := re.fullmatch(r"([0-9]{4})([./-]00[./-]00)?", text):
        return f"{found[1]}/00/00"
    day = read_day(text)
    return None if day is None else day.isoformat().replace("-", "/")


def _first(player: Player, keys: tuple[str, ...]) -> str:
    return next((str(player.attributes[key]) for key in keys if player.attributes.get(key)), "")
