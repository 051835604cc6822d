"""Days, however people and programs write them."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_FIRST = re.compile(r"(\d{4})[./-] ?(\d\d?)[./-] ?(\d\d?)\.?(?:[ T]\d\d?:[\d:.]+Z?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{4})")
_MONTH_FIRST = re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})", re.IGNORECASE)
_DAY_FIRST = re.compile(r"(?P<day>\d\d?)\.?[ -](?P<month>[a-z]{3,9})\.?[ -](?P<year>\d{4})", re.IGNORECASE)


def days_meant(text: str) -> set[date]:
    """Every day that the text could stand for. 03/04/1990 has two."""
    readings: list[tuple[str | int, ...]] = []
    if found := _YEAR_FIRST.fullmatch(text):
        readings.append(found.group(1, 2, 3))
    elif found := _YEAR_LAST.fullmatch(text):
        readings.append(found.group(3, 2, 1))
        if "." not in text:  # With dots the day comes first. Otherwise it depends on the country.
            readings.append(found.group(3, 1, 2))
    elif found := _MONTH_FIRST.fullmatch(text) or _DAY_FIRST.fullmatch(text):
        month = found["month"][:3].lower()
        if month in _MONTHS:
            readings.append((found["year"], _MONTHS.index(month) + 1, found["day"]))
    days = set()
    for reading in readings:
        with suppress(ValueError):
            days.add(date(*map(int, reading)))
    return days


def read_day(text: str) -> date | None:
    """None unless it has exactly one reading."""
    days = days_meant(text)
    return days.pop() if len(days) == 1 else None
