"""The standings, and how an event ended."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import overload

from tourney.domain.player import Status


class EndedBy(StrEnum):
    VERDICT = "verdict"
    EPSILON = "epsilon"
    LIMIT = "limit"
    ORGANIZER = "organizer"


@dataclass(frozen=True, slots=True)
class Standing:
    id: int
    rank: int
    name: str
    status: Status
    contender: bool
    out_in_round: int | None
    evidence_against: float | None
    points: float
    wins: int
    draws: int
    losses: int
    score: float | None
    low: float | None
    high: float | None
    chance: float | None
    tier: int | None
    reason: str | None  # why they are out, or how their tie was broken


@dataclass(frozen=True)
class Standings(Sequence[Standing]):
    """The players in rank order, with the state of the event as attributes."""

    name: str
    format: str
    round: int
    confidence: float | None
    epsilon: float | None
    finished: bool
    ended_by: EndedBy | None
    winner: str | None
    certified: bool
    summary: str
    notes: list[str]
    guaranteed_bounds: bool
    estimated_rounds_left: int | None
    players: list[Standing]

    @overload
    def __getitem__(self, index: int) -> Standing: ...
    @overload
    def __getitem__(self, index: slice) -> list[Standing]: ...
    def __getitem__(self, index: int | slice) -> Standing | list[Standing]:
        return self.players[index]

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.players)

    def __len__(self) -> int:
        return len(self.players)

    @property
    def contenders(self) -> list[Standing]:
        return [player for player in self.players if player.contender]
