"""The standings, and how an event ended."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from enum import StrEnum
from typing import overload

from tourney.domain.player import Status
from tourney.domain.values import frozen
from tourney.domain.wording import spanning


class EndedBy(StrEnum):
    VERDICT = "verdict"
    EPSILON = "epsilon"
    LIMIT = "limit"
    ORGANIZER = "organizer"


class Honour(StrEnum):
    """What to call whoever finished first, claiming no more than is settled."""

    WINNER = "winner"
    BY_LOT = "winner by lot"
    JOINT = "joint first"
    UNCERTIFIED = "first place"  # in a format that could have certified them
    NOT_FINAL = "first for now"  # A postponed match can still change it.


class Competition(StrEnum):
    """The kind of event that some standings are of."""

    ROUNDS = "rounds"
    FREE_ORDER = "free order"
    GRADING = "grading"
    JUDGING = "judging"
    LEADERBOARD = "leaderboard"


class Fate(StrEnum):
    """What has become of a player's claim to first place, and what decides that: the format's rules, or its test."""

    IN = "in"
    CANNOT_WIN = "cannot win"  # on points, or in a bracket. They may still be the strongest.
    SURVIVING = "surviving"  # The evidence against them can put them out, and has not.
    RULED_OUT = "ruled out"
    MISSED_CUT = "missed the cut"
    WITHDRAWN = "withdrawn"  # Someone who was out before they left keeps that fate.


@frozen(slots=True)
class Standing:
    id: int
    rank: int
    name: str
    status: Status
    contender: bool
    fate: Fate
    out_in_round: int | None = None
    evidence_against: float | None = None  # in any format that holds a test, whether or not it acts on it
    points: float | None = None
    wins: int | None = None  # None in peer grading, like the next two. With judges, they count votes.
    draws: int | None = None
    losses: int | None = None
    score: float | None = None
    low: float | None = None
    high: float | None = None
    chance: float | None = None
    tier: int | None = None
    reason: str | None = None  # why they are out, or how their tie was broken
    sent_home: bool = False  # out, and no longer paired
    likely_tier: int | None = None  # where the ranking as it stands would put them
    placed_in_round: int | None = None  # None while in doubt, and for a tier given only because the event ended
    tier_chances: list[float] | None = None  # the model's estimate for each tier
    rank_range: tuple[int, int] | None = None  # an estimate: the ranks that they could plausibly have
    title: str | None = None
    link: str | None = None
    judged: int | None = None  # how many rankings or votes compare the entry with another
    agreement: float | None = None  # as a grader: the share of their pairs that the others put in the same order
    disagrees: bool | None = None  # as a grader: so much at odds with the others that the model sets them aside
    tier_range: tuple[int, int] | None = None  # a race: the best and the worst tier that points still allow
    shortlisted: bool | None = None  # an estimate: in the smallest set that very likely holds the strongest
    elo: float | None = None  # an estimate, like its 95% interval
    elo_low: float | None = None
    elo_high: float | None = None
    proved_ranks: tuple[int, int] | None = None  # guaranteed, for all players at once
    behind: float | None = None  # guaranteed: at least this far behind the best, in score a match
    # Unlike the rank it can be shared, and in a stage of groups it counts within each. None until there are results.
    place: int | None = None
    group: str | None = None
    scored: int | None = None  # over the matches entered with a score
    conceded: int | None = None
    tiebreaks: Mapping[str, float] = field(default_factory=dict, hash=False)  # in their order
    stage: int = 1  # the furthest that they reached
    seed: int | None = None
    cut_chance: float | None = None  # an estimate, of going on to the next stage
    safe: bool | None = None  # They go on, whatever the results still to come.
    affiliation: str | None = None  # their team's members and their club, to show beside the name
    judges: int | None = None  # how many different ones have voted on the entry

    @property
    def record(self) -> str:
        return "" if self.wins is None else f"{self.wins}-{self.draws}-{self.losses}"

    @property
    def shown_ranks(self) -> str:
        return spanning(self.rank_range)

    @property
    def shown_bounds(self) -> str:
        """Rounded outward, so that they never look tighter than they are."""
        low, high = self.low or 0, 1 if self.high is None else self.high
        return f"{math.floor(low * 100 + 1e-9) / 100:.2f}–{math.ceil(high * 100 - 1e-9) / 100:.2f}"

    @property
    def in_likeliest_tier(self) -> bool:
        """Tiers have fixed sizes, so the ranking cannot give everyone theirs."""
        chances = self.tier_chances
        return bool(chances and self.likely_tier and chances[self.likely_tier - 1] == max(chances))


@frozen
class Standings(Sequence[Standing]):
    """The players in rank order, with the state of the event as attributes."""

    name: str
    format: str
    kind: Competition
    round: int
    confidence: float | None
    epsilon: float | None
    finished: bool
    ended_by: EndedBy | None
    winner: str | None  # Of several who share first place, the one to name where only one can be. See `winners`.
    certified: bool
    summary: str
    notes: list[str]
    guaranteed_bounds: bool = False
    estimated_rounds_left: int | None = None
    players: list[Standing] = field(default_factory=list)
    tiers: list[int] | None = None  # their sizes
    awaited: list[str] | None = None  # peer grading: the graders who have still to hand in
    rounds_left_range: tuple[int, int] | None = None  # an estimate: it holds about 8 events in 10
    games: int | None = None  # in free order: those played. `round` then counts steps, and is not for showing.
    from_ratings: bool = False  # the estimates start from the players' ratings
    stage: int = 1
    cut: int | None = None  # how many go on to the next stage
    only: str | None = None  # the conditions that chose these players, among whom `place` then counts
    in_groups: bool = False  # This stage is played in groups, and its places count within each.
    votes: int | None = None  # with judges: those that count
    # These three are worked out in placing.py.
    leaders: list[str] = field(default_factory=list)  # who holds first place as things stand, in any group
    honour: Honour | None = None  # None until someone has finished first
    final: bool = False  # It is finished, and no postponed match can change a place.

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
    def of_entries(self) -> bool:
        return self.kind in (Competition.GRADING, Competition.JUDGING)

    @property
    def in_free_order(self) -> bool:
        """Whether it counts games, and has no rounds to show."""
        return self.kind in (Competition.FREE_ORDER, Competition.LEADERBOARD)

    @property
    def has_results(self) -> bool:
        return any(player.wins or player.draws or player.judged or player.score is not None for player in self)

    @property
    def has_places(self) -> bool:
        """Forfeits and an earlier stage give places too, although no match here was played."""
        if self.has_results or self.winner is not None or self.stage > 1:
            return True
        return self.round > 0 and any(player.points or player.out_in_round for player in self)

    @property
    def winners(self) -> list[str]:
        """Whom to honour: `winner`, and any who share first place with them."""
        if self.winner is None:
            return []
        return self.leaders or [self.winner]

    @property
    def contenders(self) -> list[Standing]:
        return [player for player in self.players if player.contender]
