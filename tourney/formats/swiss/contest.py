"""A Swiss, under either way of pairing. Both reach the same verdict from the same results."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.kinds import one_of
from tourney.domain.rounds import NOBODY, Draw
from tourney.domain.settings import Changes, Setting
from tourney.domain.wording import count, listing
from tourney.formats.on_points import SetRounds
from tourney.formats.pairing import apart
from tourney.formats.pairing.seeding import seed_order
from tourney.formats.round_robin import rounds_for
from tourney.formats.swiss.score_groups import pair_within_groups
from tourney.scoring.cards import Earned, Turns

MOST_FOR_DUTCH = 500
PAIRING: Setting[str] = Setting(
    "pairing",
    one_of("dutch", "groups"),
    "Pairing",
    f"FIDE's Dutch system, the default, for up to {MOST_FOR_DUTCH} players; or by lot within score groups.",
    default="dutch",
    changes=Changes.ANY_TIME,
)


class Swiss(SetRounds):
    rule = "swiss/2"
    most_meetings = 1
    only_points = True
    forbids: ClassVar[str]
    own_ways_out: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def pair(self, present: Mask, rng: np.random.Generator) -> Draw | None:
        """Everyone who is present, or nobody."""

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        present, nobody = present & self.playing, np.zeros(0, np.int64)
        possible = np.count_nonzero(present) > 1 and self.kept_from_a_round(present) is None
        return (self.pair(present, rng) if possible else None) or Draw(nobody, nobody, nobody)

    def obstacle(self, present: Mask) -> str:
        if np.count_nonzero(present & self.playing) < 2:
            return super().obstacle(present)
        ways = ["check in or add a player", "have one skip the round", "finish the event"]
        if why := self.kept_from_a_round(present):
            why, ways = f"The keep-apart rules cannot all hold. {why}", [apart.LIFT_A_RULE, *ways]
        else:
            why = f"Every way to pair those who are here has {self.forbids}"
            if len(apart.in_force(self.field, self.round + 1)):
                why, ways = f"{why}, or breaks a keep-apart rule", [apart.LIFT_A_RULE, *ways]
            if self.own_ways_out and self.pair_by_lot(present & self.playing, np.random.default_rng(0)):
                ways = [*self.own_ways_out, *ways]
        return f"Round {self.round + 1} has no legal pairing. {why}. You can {listing(ways, len(ways), 'or')}."

    def outlook(self) -> str | None:
        players = int(np.count_nonzero(self.playing))
        if self.rounds_taken or players < 2 or self.rounds_left <= players // 2 + 1:
            return super().outlook()
        if self.rounds_left > rounds_for(players):
            return (
                f"A Swiss has no rematches, so {players:,} players run out of opponents after "
                f"{count(rounds_for(players), 'round')} at most. Choose fewer rounds, or round-robin with cycles."
            )
        return (
            f"With {players:,} players, the last of {self.rounds_left:,} rounds may have no legal pairing. "
            f"A round robin of {rounds_for(players):,} rounds always has."
        )

    @property
    def turns(self) -> Turns:
        return self.tally.cards.turns(self.settings)

    def on_points(self, draw: Draw) -> list[bool]:
        """By match: whether the two are level."""
        points = self.merit_so_far()
        level: list[bool] = (points[draw.a] == points[draw.b]).tolist()
        return level

    def pair_by_lot(self, present: Mask, rng: np.random.Generator) -> Draw | None:
        seats, points = rng.permutation(np.flatnonzero(present)), self.merit_so_far()
        seats = seats[np.argsort(-points[seats], kind="stable")]
        allowed = apart.may_meet(seats, self.history, 1, apart.in_force(self.field, self.round + 1))
        byes = self.tally.byes[seats]
        # A second bye is better than no round.
        for most in np.unique(byes)[: None if len(seats) % 2 else 1]:
            if (partners := pair_within_groups(points[seats], allowed, byes <= most)) is not None:
                partner = np.array(partners[: len(seats)])
                first = (partner > np.arange(len(seats))) & (partner < len(seats))
                sides = self.history.with_sides(seats[first], seats[partner[first]], rng)
                return Draw(*sides, seats[partner == len(seats)])
        return None


class GroupsSwiss(Swiss):
    forbids = "a rematch"

    def pair(self, present: Mask, rng: np.random.Generator) -> Draw | None:
        return self.pair_by_lot(present, rng)

    def explain(self, draw: Draw) -> list[str | None]:
        level = "Drawn by lot among those on the same points who have not met."
        bye = "The number of players is odd: the bye goes by lot to the lowest of those who have had the fewest."
        if not self.rounds_taken:
            level = "There are no results yet, so the first round is drawn by lot."
        down = "One was paired down, because no new opponent was left for them on their own points."
        return [*(level if same else down for same in self.on_points(draw)), *[bye] * len(draw.byes)]


class DutchSwiss(Swiss):
    forbids = "a rematch, a second free point, or a colour that FIDE's rules forbid"
    fide_type = "FIDE_DUTCH_2026"
    own_ways_out = ("set pairing to groups, which has a round",)

    def line_up(self, present: Mask) -> Ints:
        return seed_order(self.field, self.settings.seed)

    def outlook(self) -> str | None:
        return _too_many(self.playing) or super().outlook()

    def pair(self, present: Mask, rng: np.random.Generator) -> Draw | None:
        turns, by_seed = self.turns, self.line_up(present)
        if refusal := _too_many(present | np.isin(np.arange(len(present)), turns.player)):
            raise SettingError(refusal)

        from tourney.formats.swiss import dutch  # gacrux brings networkx, which is slow to import

        return dutch.pair(self.settings, self.field, turns, self.round + 1, by_seed, present, self.top_seed_has_a)

    def explain(self, draw: Draw) -> list[str | None]:
        level = "On the same points, the top half by seed plays the bottom half, as colours and earlier games allow."
        if not self.rounds_taken:
            level = "There are no results yet, so the top half by seed plays the bottom half."
        down = "One floats down, because FIDE's rules left no opponent for them on their own points."
        bye = "The number of players is odd: the bye goes to a player on the fewest points who has had no free point."
        return [*(level if same else down for same in self.on_points(draw)), *[bye] * len(draw.byes)]

    @property
    def top_seed_has_a(self) -> bool:
        """By lot. Where round 1 was paired elsewhere, as its games show: the better seeds' colours alternate."""
        if not self.tally.has_imports:
            return bool(np.random.default_rng([self.settings.seed, 0, 0]).integers(2))
        turns, seed = self.turns, np.argsort(seed_order(self.field, self.settings.seed))
        first = turns.where((turns.round == 1) & (turns.got != Earned.AWARD))
        better = (first.opponent != NOBODY) & (seed[first.player] < seed[first.opponent])
        agree = (first.as_a == (seed[first.player].argsort().argsort() % 2 == 0))[better]
        return bool(2 * agree.sum() >= len(agree))


def _too_many(counted: Mask) -> str | None:
    if (players := np.count_nonzero(counted)) <= MOST_FOR_DUTCH:
        return None
    return (
        f"The Dutch system is too slow for more than {MOST_FOR_DUTCH:,} players, and there are {players:,}. "
        "Set pairing to groups (--pairing groups), which is quick at any size, or split the field into sections."
    )
