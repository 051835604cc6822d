"""A match, or a bye."""

from dataclasses import dataclass
from enum import StrEnum

from tourney.domain.result import Outcome, Result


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


@dataclass(frozen=True, slots=True)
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

    @property
    def is_open(self) -> bool:
        """Its round is waiting for it."""
        return self.state in (State.QUEUED, State.PLAYING)

    def describe(self) -> str:
        if self.b is None:
            return f"{self.a} has the bye"
        if self.result is None:
            return f"{self.a} against {self.b}"
        return Result(self.result, self.games).describe(self.a, self.b)
