"""What a run notes on its matches beside the journal, since no undo can take back a call that was made."""

import re
from collections.abc import Iterator

from tourney.store.database import EventFile

_WITH_CASES = "matches WHERE case_number NOTNULL OR earlier_cases NOTNULL"


def note_failed_calls(file: EventFile, match_id: int, failed_calls: int) -> None:
    file.execute("UPDATE matches SET failed_calls = ? WHERE id = ?", [failed_calls, match_id])


def note_case(file: EventFile, match_id: int, case: int | None) -> None:
    file.execute("UPDATE matches SET case_number = ? WHERE id = ?", [case, match_id])


def has_cases(file: EventFile) -> bool:
    return file.value(f"SELECT 1 FROM {_WITH_CASES} LIMIT 1") is not None


def dealt_cases(file: EventFile) -> Iterator[tuple[int, int, int]]:
    """For each case that a match was given: its round, how many cases the match had before, and the case."""
    for round_, earlier, latest in file.execute(f"SELECT round, earlier_cases, case_number FROM {_WITH_CASES}"):
        for turn, case in enumerate([*cases_in(earlier), latest]):
            if case is not None:
                yield round_, turn, case


def cases_in(text: str | None) -> tuple[int, ...]:
    """From the column `earlier_cases`, such as "17,3"."""
    return tuple(map(int, re.findall("[0-9]{1,18}", text))) if text else ()


def cases_as_text(cases: tuple[int, ...]) -> str | None:
    return ",".join(map(str, cases)) or None
