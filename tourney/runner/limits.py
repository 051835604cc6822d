"""What a run may spend: jobs, time, matches, cost and cases, and further tries at a match that has failed."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from time import monotonic

from tourney.domain.errors import TourneyError
from tourney.domain.kinds import number, whole
from tourney.domain.limits import MAX_COST, MAX_REPLAYS
from tourney.domain.match import Match
from tourney.domain.names import printable
from tourney.domain.result import Result
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing, quoted

MAX_JOBS = 256
MAX_RETRIES = 100
MAX_CASES = 10_000_000
# Where a quarter of calls fail, one match in 17 million uses these up. The pauses add up to 20 seconds.
DEFAULT_RETRIES = 11
_UNPROVEN_RETRIES = 7  # in place of those, for a program that has yet to give one result
_FIRST_DEFAULT_PAUSE_SECONDS = 0.01
_HOPELESS_CALLS = 30  # that have failed in a row, by default
_FIRST_PAUSE_SECONDS = 0.1  # doubled for each retry, so that a service which is down has time to come back
_LONGEST_PAUSE_SECONDS = 30
_HOPELESS_STREAK = 10  # matches given up with no result in between
_CAP_ON_COST = number(lambda cost: 0 < cost <= MAX_COST, f"a number above 0, up to {MAX_COST:,}")
_jitter = random.Random().uniform  # Jobs that were refused together should not come back together.
_SHOWN_LINES, _SHOWN_WIDTH = 20, 300
_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST = 366 * _UNITS["d"]
_NUMBER = r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+"
_DURATION = re.compile("".join(rf"(?:({_NUMBER}){unit})?" for unit in _UNITS) + f"|({_NUMBER})")


class Limits:
    """`timeout` is for one attempt at a match, and `duration` for the whole run. Each is seconds, or text like "8h"."""

    def __init__(
        self,
        jobs: int = 1,
        timeout: float | str | None = None,
        retries: int | None = None,
        duration: float | str | None = None,
        stop: Callable[[], bool] = lambda: False,
        max_matches: int | None = None,
        max_cost: float | None = None,
        cases: int | None = None,
    ) -> None:
        self.jobs = whole(jobs, "The number of jobs", 1, MAX_JOBS)
        self.timeout = None if timeout is None else as_seconds(timeout)
        self.retries = None if retries is None else whole(retries, "The number of retries", 0, MAX_RETRIES)
        self.duration = None if duration is None else as_seconds(duration)
        self.stop = stop
        self.max_matches = math.inf if max_matches is None else whole(max_matches, "The cap on matches", 1, 10**12)
        self.max_cost = math.inf if max_cost is None else _CAP_ON_COST.check(max_cost, "The cap on cost")
        self.cases = None if cases is None else whole(cases, "The number of cases", 1, MAX_CASES)


def as_seconds(given: object) -> float:
    """A number of seconds, or text such as "90", "20m" or "1h30m"."""
    seconds = given
    if isinstance(given, str) and (found := _DURATION.fullmatch(given.strip().casefold())):
        seconds = sum(
            float(figure) * size for figure, size in zip(found.groups("0"), [*_UNITS.values(), 1], strict=True)
        )
    if isinstance(seconds, Real) and not isinstance(seconds, bool) and not seconds <= 0 and seconds <= _LONGEST:
        return float(seconds)
    raise TourneyError(
        f"{quoted(given)} is not a length of time above zero and within a year. Write it like 90s, 20m, 8h or 1h30m."
    )


def shown_time(seconds: float) -> str:
    """In its largest two units, as `as_seconds` reads them."""
    if seconds < 10:
        return f"{seconds:.2g}s"
    rest = round(seconds)
    parts: list[str] = []
    for unit, size in _UNITS.items():
        figure, rest = divmod(rest, size)
        if figure or parts:
            parts.append(f"{figure}{unit}" if figure else "")
    return "".join(parts[:2])


@frozen(slots=True)
class Attempt:
    """One try at a game. Its answer counts only if there is no fault."""

    match: Match  # as the program was told it
    answer: object = ""
    fault: str | None = None  # such as "it exited with status 3"
    log: str = ""  # the end of its stderr, or a traceback
    error: BaseException | None = None
    seconds: float = 0
    # What is read from the answer.
    result: Result | None = None
    note: str | None = None
    cost: float | None = None
    final: bool = False  # Its fault is one that no retry may get round.

    def shown_log(self) -> list[str]:
        """The last lines, safe for a terminal, with their indentation kept."""
        lines = [line.expandtabs(4)[:_SHOWN_WIDTH] for line in self.log.splitlines() if line.strip()]
        return [" " * (len(line) - len(line.lstrip())) + printable(line) for line in lines[-_SHOWN_LINES:]]


class MatchFailedError(TourneyError):
    title = "A match could not be played"


class Failures:
    """A match that pauses keeps its job, so a service that refuses some calls gets fewer at once."""

    def __init__(self, retries: int | None) -> None:
        self._retries = retries
        self._tries: Counter[int] = Counter()
        self._streak = self._calls_in_streak = 0
        self.failed = self.answered = 0  # calls
        self.pausing: dict[int, float] = {}  # when each match is to be played on
        self.given_up: dict[int, Attempt] = {}

    @property
    def any(self) -> bool:
        return bool(self._tries)

    @property
    def hopeless(self) -> bool:
        by_default = self._retries is None and self._calls_in_streak >= _HOPELESS_CALLS
        return (by_default or self._streak >= _HOPELESS_STREAK) and bool(self.given_up)

    def add(self, attempt: Attempt) -> str:
        """Returns what to tell the organizer."""
        match_id, retries, pause = attempt.match.id, self._retries, _FIRST_PAUSE_SECONDS
        if retries is None:
            retries, pause = DEFAULT_RETRIES if self.answered else _UNPROVEN_RETRIES, _FIRST_DEFAULT_PAUSE_SECONDS
        self.failed += 1
        self._calls_in_streak += 1
        self._tries[match_id] += 1
        tries = self._tries[match_id]
        if tries <= retries and not attempt.final:
            pause = min(pause * 2 ** (tries - 1), _LONGEST_PAUSE_SECONDS)
            self.pausing[match_id] = monotonic() + pause * _jitter(1, 1.2)
            return _account(attempt, f"Trying again ({tries} of {retries}).", attempt.shown_log()[-1:])
        self.given_up[match_id] = attempt
        self._streak += 1
        return _account(attempt, "It stays open.", attempt.shown_log())

    def no_winner(self, attempt: Attempt) -> str:
        """A match without a winner, where one must go on, is no failure until it keeps happening."""
        self._tries[attempt.match.id] += 1 + MAX_REPLAYS
        fault = f"a bracket needs a winner, and {MAX_REPLAYS} replays gave none"
        self.given_up[attempt.match.id] = attempt = replace(attempt, fault=fault)
        return _account(attempt, "It stays open.", [])

    def note_result(self, match_id: int) -> None:
        self.answered += 1
        self._streak = self._calls_in_streak = 0
        self.forget(match_id)

    def forget(self, match_id: int) -> None:
        for by_match in (self._tries, self.pausing, self.given_up):
            by_match.pop(match_id, None)

    def take_due(self) -> list[int]:
        due = [match_id for match_id, moment in self.pausing.items() if moment <= monotonic()]
        for match_id in due:
            del self.pausing[match_id]
        return due

    def refusal(self, in_a_bracket: bool) -> MatchFailedError:
        ids = sorted(self.given_up)
        first = self.given_up[ids[0]]
        others = f" Also failed: {listing([f'match {id_}' for id_ in ids[1:]], 4)}." if ids[1:] else ""
        no_fault = "" if in_a_bracket else " Enter void only if the fault was the machine's."
        refusal = MatchFailedError(
            f"The run cannot go on. Match {ids[0]} ({first.match.describe()}) stays open after "
            f"{count(self._tries[ids[0]], 'try', 'tries')}: {first.fault}.{others} "
            "Mend the cause, or enter a result by hand, and run again. "
            f"A player who crashed has lost: tourney result FILE {ids[0]} 1-0, or 0-1.{no_fault}"
        )
        refusal.__cause__ = first.error
        return refusal


def _account(attempt: Attempt, consequence: str, log: list[str]) -> str:
    headline = f"Match {attempt.match.id} ({attempt.match.describe()}) failed: {attempt.fault}. {consequence}"
    return "\n".join([headline, *(f"  | {line}" for line in log)])
