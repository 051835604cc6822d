"""Attempts that gave no result: when to try again, and when to give up."""

from collections import Counter
from dataclasses import replace
from time import monotonic

from tourney.domain.errors import TourneyError
from tourney.domain.result import parse_result
from tourney.domain.wording import count, listing
from tourney.runner.pool import Attempt

_FIRST_PAUSE_SECONDS = 0.1  # doubled for each retry, so that a service which is down has time to come back
_LONGEST_PAUSE_SECONDS = 30
_HOPELESS_STREAK = 10  # matches given up with no result in between


class MatchFailedError(TourneyError):
    title = "A match could not be played"


def judged(attempt: Attempt, best_of: int | None) -> Attempt:
    """The attempt, with a fault if its answer is no result."""
    if attempt.fault is None:
        try:
            parse_result(attempt.answer, best_of)
        except TourneyError as refusal:
            return replace(attempt, fault=str(refusal).rstrip("."))
    return attempt


class Failures:
    def __init__(self, retries: int) -> None:
        self._retries = retries
        self._tries: Counter[int] = Counter()
        self._streak = 0
        self.pausing: dict[int, float] = {}  # when each match is to be tried again; it keeps its job meanwhile
        self.given_up: dict[int, Attempt] = {}

    @property
    def any(self) -> bool:
        return bool(self._tries)

    @property
    def hopeless(self) -> bool:
        return self._streak >= _HOPELESS_STREAK and bool(self.given_up)

    def add(self, attempt: Attempt) -> str:
        """Returns what to tell the organizer."""
        match_id = attempt.match.id
        self._tries[match_id] += 1
        tries = self._tries[match_id]
        if tries <= self._retries:
            self.pausing[match_id] = monotonic() + min(_FIRST_PAUSE_SECONDS * 2 ** (tries - 1), _LONGEST_PAUSE_SECONDS)
            return _account(attempt, f"Trying again ({tries} of {self._retries}).", attempt.shown_log()[-1:])
        self.given_up[match_id] = attempt
        self._streak += 1
        return _account(attempt, "It stays open.", attempt.shown_log())

    def note_result(self, match_id: int) -> None:
        self._streak = 0
        self.forget(match_id)

    def forget(self, match_id: int) -> None:
        for by_match in (self._tries, self.pausing, self.given_up):
            by_match.pop(match_id, None)

    def take_due(self) -> list[int]:
        due = [match_id for match_id, moment in self.pausing.items() if moment <= monotonic()]
        for match_id in due:
            del self.pausing[match_id]
        return due

    def refusal(self) -> MatchFailedError:
        ids = sorted(self.given_up)
        first = self.given_up[ids[0]]
        others = f" Also failed: {listing([f'match {id_}' for id_ in ids[1:]], 4)}." if ids[1:] else ""
        refusal = MatchFailedError(
            f"The run cannot go on. Match {ids[0]} ({first.match.describe()}) stays open after "
            f"{count(self._retries + 1, 'try', 'tries')}: {first.fault}.{others} "
            f"Mend the cause, or enter a result by hand (tourney result FILE {ids[0]} void), and run again."
        )
        refusal.__cause__ = first.error
        return refusal


def _account(attempt: Attempt, consequence: str, log: list[str]) -> str:
    headline = f"Match {attempt.match.id} ({attempt.match.describe()}) failed: {attempt.fault}. {consequence}"
    return "\n".join([headline, *(f"  | {line}" for line in log)])
