"""Where and when an event was held, and under whom: the settings that only a rating officer's report uses."""

import re
from datetime import date
from typing import Any, TypeVar

from tourney.domain.attributes import line_of_text
from tourney.domain.dates import read_day
from tourney.domain.kinds import Kind
from tourney.domain.settings import Changes, Setting

Value = TypeVar("Value")
MOST_DATED_ROUNDS = 999


def _day(value: Any) -> str | None:
    day = read_day(str(value).strip()) if isinstance(value, str | date) else None
    return None if day is None else day.isoformat()


def _days(value: Any) -> tuple[str, ...] | None:
    """A round whose day is not known is empty."""
    given = value.split(",") if isinstance(value, str) else value
    if not isinstance(given, list | tuple) or len(given) > MOST_DATED_ROUNDS:
        return None
    days = [_day(each) if str(each or "").strip() else "" for each in given]
    return None if None in days else tuple(day or "" for day in days)


def _federation(value: Any) -> str | None:
    return value.strip().upper() if isinstance(value, str) and re.fullmatch("[A-Za-z]{3}", value.strip()) else None


def _particular(name: str, kind: Kind[Value], label: str, help: str, metavar: str) -> Setting[Value | None]:
    return Setting(
        name,
        kind,
        label,
        help,
        blank="not given",
        metavar=metavar,
        changes=Changes.ANY_TIME,
        asked=False,
        about_the_occasion=True,
    )


def _words(name: str, label: str, help: str) -> Setting[str | None]:
    line = line_of_text(label.lower(), longest=1000, lenient=True)
    kind = Kind(str, "a line of text", line.stored)
    return _particular(name, kind, label, help, "TEXT")


_DAY = Kind(str, "a day, written as 2026-03-14", _day)

PLACE = _words("place", "Place", "For the rating report: the town where it is played.")
FEDERATION = _particular(
    "federation",
    Kind(str, "a federation's three letters, such as NOR", _federation),
    "Federation",
    "For the rating report: the federation's three letters, such as NOR.",
    "CODE",
)
START_DATE = _particular("start_date", _DAY, "First day", "For the rating report, such as 2026-03-14.", "DAY")
END_DATE = _particular("end_date", _DAY, "Last day", "For the rating report, such as 2026-03-15.", "DAY")
ROUND_DATES = _particular(
    "round_dates",
    Kind(str, "a day for each round, written as 2026-03-14,2026-03-21", _days),
    "Round dates",
    "For the rating report: a day for each round, with commas. A one-day event needs none.",
    "DAYS",
)
ARBITER = _words("arbiter", "Chief arbiter", "For the rating report: the chief arbiter's name and FIDE id.")
DEPUTIES = _words("deputies", "Deputy arbiters", "For the rating report: any deputy arbiters, with semicolons.")
TIME_CONTROL = _words("time_control", "Time control", "For the rating report, such as 90 min + 30 s a move.")

PARTICULARS: tuple[Setting[Any], ...] = (
    *(PLACE, FEDERATION, START_DATE, END_DATE, ROUND_DATES),
    *(ARBITER, DEPUTIES, TIME_CONTROL),
)
# The records of a TRF that hold one of them each.
RECORDS: dict[str, Setting[Any]] = {"022": PLACE, "032": FEDERATION, "042": START_DATE, "052": END_DATE}
RECORDS |= {"102": ARBITER, "112": DEPUTIES, "122": TIME_CONTROL, "132": ROUND_DATES}
