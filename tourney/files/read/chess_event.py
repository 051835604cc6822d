"""What a chess file says of its event as a whole: how it was paired, and where, when and under whom."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from tourney.domain import particulars
from tourney.domain.archive import PastFormat, System
from tourney.domain.dates import days_meant
from tourney.domain.errors import TourneyError
from tourney.domain.names import unaccented
from tourney.domain.settings import Setting, spelled
from tourney.files.read.source import Source, quoted
from tourney.formats.round_robin import rounds_for

_SWISS = re.compile(r"swiss|dutch|dubov|burstein|schweizer|suisse|suizo|suico|svizzero|zwitsers|szwajcar|швейцар")
_ALL_PLAY_ALL = re.compile(r"round.?robin|all.play.all|berger|rund(enturnier|ig)|toutes.rondes|todos contra|кругов")
_NEITHER = re.compile(r"team|mannschaft|equip|, then ")  # Teams are paired as teams, and we write stages with "then".
_TWICE = re.compile(r"double|doppel|doble")
_TIMES = re.compile(r"_g([1-9][0-9]?)$")
_SHORT_DAY = re.compile(r"(\d\d)([./-])(\d\d)\2(\d\d)")
_FIRST_DATE, _DATE_WIDTH = 87, 10  # in record 132, after its code
_LONGEST_EVENT = timedelta(days=366)


def system_of_trf(code: str, description: str) -> System | None:
    """By record 192, or failing that by the words of 092."""
    said = unaccented(code or description)
    if _NEITHER.search(said):
        return None
    if _ALL_PLAY_ALL.search(said):
        if times := _TIMES.search(said):
            return System(PastFormat.ALL_PLAY_ALL, int(times[1]))
        return System(PastFormat.ALL_PLAY_ALL, 2 if _TWICE.search(said) else 1)
    return System(PastFormat.SWISS) if _SWISS.search(said) else None


def system_of_pgn(event_type: str, players: int, rounds: int) -> System | None:
    """ChessBase calls a round robin "tourn". It is also what is left there by default, so the rounds must fit."""
    if event_type.casefold().partition(" ")[0] != "tourn":
        return system_of_trf("", event_type)
    cycles, left_over = divmod(rounds, max(rounds_for(players), 1))
    return System(PastFormat.ALL_PLAY_ALL, cycles) if cycles and not left_over else None


def checked_particulars(found: Mapping[Setting[Any], object]) -> dict[str, object]:
    """Those that are given and will do, by name."""
    checked = {}
    for setting, value in found.items():
        with suppress(TourneyError):
            if value:
                checked[setting.name] = setting.checked(value)
    return checked


def particulars_of_trf(source: Source, records: Mapping[str, list[tuple[int, str]]]) -> dict[str, object]:
    """`records` has each one's lines and their texts. What cannot be kept is reported."""
    said = {particulars.RECORDS[code]: lines for code, lines in records.items() if lines}
    texts = {setting: lines[-1][1] for setting, lines in said.items()}
    found: dict[Setting[Any], object] = {**texts}
    for setting in (particulars.ARBITER, particulars.DEPUTIES):
        found[setting] = "; ".join(text for _, text in said.get(setting, ()))
    first, last = (_days(texts.get(setting, "")) for setting in (particulars.START_DATE, particulars.END_DATE))
    rounds = _round_dates(texts.get(particulars.ROUND_DATES, ""), first | last)
    found[particulars.ROUND_DATES] = rounds
    # The rounds' dates have one reading, and can settle that of 03/04/2026.
    found[particulars.START_DATE] = _only(first) or _only(first & set(rounds[:1]))
    found[particulars.END_DATE] = _only(last) or _only(last & set(rounds[-1:]))
    checked = checked_particulars(found)
    for setting, lines in said.items():
        if setting.name not in checked:
            source.remark(
                f"{quoted(texts[setting])} was left out. Set {spelled(setting.name)} to {setting.kind.wanted}.",
                lines[-1][0],
            )
    return checked


def _days(text: str) -> set[date]:
    """With a short year, a TRF has the year first. Older programs wrote the day first, with dots."""
    if short := _SHORT_DAY.fullmatch(text):
        year, day = short.group(4, 1) if short[2] == "." else short.group(1, 4)
        text = f"{'19' if year >= '70' else '20'}{year}-{short[3]}-{day}"
    return days_meant(text)


def _only(days: set[Any]) -> date | None:
    return next(iter(days)) if len(days) == 1 else None


def _round_dates(text: str, near: set[date]) -> list[date | None]:
    """Empty unless all that are given can be read, and lie `near` the event's first or last day."""
    cells = text.split()
    in_columns = [text[start : start + _DATE_WIDTH].strip() for start in range(_FIRST_DATE, len(text), _DATE_WIDTH)]
    if [cell for cell in in_columns if cell] == cells:  # Then a blank is a round without a date.
        cells = in_columns
    days = [_only(_days(cell)) for cell in cells]
    for cell, day in zip(cells, days, strict=True):
        is_far = day is not None and near and all(abs(day - other) > _LONGEST_EVENT for other in near)
        if cell and (day is None or is_far):
            return []
    return days
