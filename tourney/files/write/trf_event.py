"""The records of a TRF that say where, when and under whom the event was held, and which of them are lacking."""

from collections.abc import Iterator
from typing import Any

from tourney.domain.particulars import DEPUTIES, END_DATE, PARTICULARS, RECORDS, ROUND_DATES, START_DATE
from tourney.domain.settings import Setting, Settings, spelled
from tourney.domain.wording import listing

_FIRST_DATE = 91  # Each round's date stands over its games.


def particular_lines(settings: Settings, rounds: int) -> Iterator[str]:
    first, last, days = _dates(settings, rounds)
    for code, setting in RECORDS.items():
        value = {START_DATE: first, END_DATE: last}.get(setting) or settings[setting]
        if setting is ROUND_DATES:
            if any(days):
                yield code.ljust(_FIRST_DATE) + "  ".join(day[2:].replace("-", "/").ljust(8) for day in days)
        elif value and setting in (START_DATE, END_DATE):
            yield f"{code} {value.replace('-', '/')}"
        elif value and setting is DEPUTIES:
            yield from (f"{code} {name.strip()}" for name in value.split(";") if name.strip())
        elif value:
            yield f"{code} {value}"


def what_lacks(settings: Settings, rounds: int) -> list[str]:
    first, last, days = _dates(settings, rounds)
    known: dict[Setting[Any], object] = {each: settings[each] for each in PARTICULARS if each is not DEPUTIES}
    known |= {START_DATE: first, END_DATE: last, ROUND_DATES: any(days)}
    remarks = []
    if missing := [spelled(setting.name) for setting, value in known.items() if not value]:
        remarks.append(
            f"The rating officer also needs {listing(missing, len(missing))}. Use tourney set, or Rating report "
            "in the app's menu, and export again."
        )
    undated = [str(number) for number in range(1, rounds + 1) if not any(days[number - 1 : number])]
    if any(days) and undated:
        remarks.append(f"The setting round-dates has no day for round {listing(undated)}.")
    in_order = [day for day in (first, *days, last) if day]
    if in_order != sorted(in_order):
        remarks.append("The dates are not in order. Check start-date, round-dates and end-date.")
    return remarks


def _dates(settings: Settings, rounds: int) -> tuple[str | None, str | None, tuple[str, ...]]:
    """The first day, the last and each round's. What is not set follows from the others, where it can."""
    first, last, days = settings[START_DATE], settings[END_DATE], settings[ROUND_DATES] or ()
    if not any(days):
        return first, last, (first,) * rounds if first and first == last else ()
    return first or days[0], last or (days[-1] if len(days) >= rounds else None), days
