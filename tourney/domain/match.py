"""A match, or a bye."""

from enum import StrEnum

from tourney.domain.reported import split_score
from tourney.domain.result import Outcome, Result, spelled_score, spelled_share
from tourney.domain.values import frozen


class State(StrEnum):
    QUEUED = "queued"
    PLAYING = "playing"
    POSTPONED = "postponed"
    DONE = "done"
    BYE = "bye"


class Origin(StrEnum):
    """How a match came about, which decides what it may prove."""

    DRAWN = "drawn"
    SWAPPED = "swapped"
    POSTPONED = "postponed"
    ADDED = "added"
    IMPORTED = "imported"


# Looking a member up is slow, and the app asks of every match at each key.
_OPEN, _BY_HAND = (State.QUEUED, State.PLAYING), (Origin.SWAPPED, Origin.ADDED)
_SHOWN_DIGITS = 3


@frozen(slots=True)
class Match:
    id: int
    round: int
    table: int | None
    a: str
    b: str | None
    a_id: int
    b_id: int | None
    state: State
    result: Outcome | None
    games: tuple[int, int] | None
    origin: Origin
    reason: str | None
    bye_points: float | None = None  # for a bye that is not worth the event's usual
    drawn_games: int | None = None
    stage: int = 1
    group: str | None = None
    label: str | None = None  # in a bracket, such as "Semi-final"
    share: float | None = None  # a's part of the match, where that is not 1, ½ or 0
    note: str | None = None
    cost: float | None = None
    first_game: str | None = None  # its result, while a paired match waits for the second
    replay: int | None = None  # which replay that game was of, in a bracket
    failed_calls: int = 0  # of a program, in all runs
    case: int | None = None  # of a run's fixed test set, from 0
    earlier_cases: tuple[int, ...] = ()  # those on which it found no winner, in a bracket
    reported_as: str | None = None  # a chess report's own codes, such as WL for an unrated win

    @classmethod
    def between(cls, a_id: int, a: str, b_id: int, b: str, reason: str | None = None, id: int = 0) -> "Match":
        """One that the event does not hold. It comes to be when it is booked, or its result is entered."""
        return cls(id, 0, None, a, b, a_id, b_id, State.QUEUED, None, None, Origin.ADDED, reason)

    @property
    def suggested(self) -> bool:
        return self.id == 0

    @property
    def unbooked(self) -> bool:
        """A game that a phone has reported and nobody booked. Its id is only good for finding its reports."""
        return self.is_unbooked_id(self.id)

    @staticmethod
    def is_unbooked_id(match_id: int) -> bool:
        return match_id < 0

    @property
    def is_open(self) -> bool:
        """Its round is waiting for it."""
        return self.state in _OPEN

    @property
    def by_hand(self) -> bool:
        return self.origin in _BY_HAND

    @property
    def tag(self) -> str:
        """Such as "Semi-final" or "Group A"."""
        return self.label or (f"Group {self.group}" if self.group else "")

    @property
    def explanation(self) -> str:
        """Why these two meet."""
        return self.reason or ("Imported." if self.origin == Origin.IMPORTED else "Drawn by lot.")

    @property
    def shown_result(self) -> str:
        """The score or result if there is one, and otherwise the state."""
        if self.first_game:
            return "1 of 2"
        if self.split_score:
            return self.split_score
        if self.share:
            return spelled_share(self.share, _SHOWN_DIGITS)
        return spelled_score(*self.games, self.drawn_games) if self.games else (self.result or self.state).value

    @property
    def split_score(self) -> str | None:
        """Such as an arbiter's ½-0, where each side has a result of its own."""
        return self.reported_as and split_score(self.reported_as)

    @property
    def recorded(self) -> Result | None:
        return None if self.result is None else Result(self.result, self.games, self.drawn_games, self.share)

    def describe(self) -> str:
        if self.b is None:
            return f"{self.a} has the bye"
        if self.recorded is None:
            return f"{self.a} against {self.b}"
        if self.split_score:
            return f"{self.a} against {self.b} ended {self.split_score}"
        return self.recorded.describe(self.a, self.b)


@frozen(slots=True)
class Suggestion:
    a: str
    b: str
    reason: str
