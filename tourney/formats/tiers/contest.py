"""What every rule for tiers shares: the draw, the placing and the ending."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.domain.kinds import whole_number
from tourney.domain.rounds import NOBODY, Draw, Field, Round
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy
from tourney.evidence.objections.doubts import Objection
from tourney.evidence.parts.narrowing import possible_tiers
from tourney.evidence.tiers import BUDGET, Pulls, TiersTest
from tourney.formats import whole_field
from tourney.formats.contest import Ending, Results
from tourney.formats.proving import KEEP_PLAYING, ProvingContest
from tourney.scoring.tier_sizes import tier_sizes

BATCHES: Setting[int | None] = Setting(
    "batches",
    whole_number(1, 1000),
    "Batches",
    "Spend the budget in so many batches. A batch can all be drawn ahead.",
    blank="automatic",
    metavar="R",
    changes=Changes.UNTIL_START,
)
_PULLS_IN_A_MATCH = 2  # at most


class TiersContest(ProvingContest):
    test_type = TiersTest
    test: TiersTest
    title, meaning = whole_field.TITLE, whole_field.MEANING
    judges_whole_field = True
    byes_must_stand: ClassVar[bool] = False  # the guarantee needs everyone to have them equally often

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.staying = ~field.withdrawn
        self.players = int(self.staying.sum())
        self.sizes = np.array(tier_sizes(settings, self.players), np.int64)
        self.lot = np.random.default_rng(settings.seed).random(len(field))

    @abstractmethod
    def place_whoever_is_due(self) -> None:
        """Apply the rule, after a round that was evidence."""

    @property
    def crowns_a_winner(self) -> bool:
        return False

    @property
    def needs_everyone(self) -> bool:
        return self.test.whole_field.needs_everyone

    @property
    def unplaced(self) -> Mask:
        unplaced: Mask = (self.placed_in == 0) & self.staying
        return unplaced

    def tested_in(self, number: int) -> Mask:
        """The unplaced when that round began. `take` may be told of later placements, and must not see them."""
        unplaced: Mask = ((self.placed_in == 0) | (self.placed_in >= number)) & self.staying
        return unplaced

    @property
    def in_question(self) -> Mask:
        return self.staying if self.settings[KEEP_PLAYING] else self.unplaced

    @property
    def room(self) -> Ints:
        """The places still free in each tier."""
        room: Ints = self.sizes - np.bincount(self.tier, minlength=len(self.sizes) + 1)[1:]
        return room

    @property
    def has_boundary(self) -> bool:
        """Withdrawals can leave too few players to reach the second tier."""
        return bool(self.sizes[1] > 0)

    @property
    def budget_is_spent(self) -> bool:
        return self.test.budget_left < _PULLS_IN_A_MATCH

    def through(self, rounds: int) -> int:
        """The round reached after so many more, or the cap."""
        return min(self.round + rounds, self.last_round or self.round + rounds)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        seats, wanted = np.flatnonzero(present), self.in_question & present
        if len(seats) < 2 or not wanted.any() or self.budget_is_spent:
            return Draw(seats[:0], seats[:0], seats[:0])
        if (draw := self.test.whole_field.draw_in_cycles(present, self.in_question)) is not None:
            return draw
        while True:
            draw = Draw.by_lot(seats, rng)
            pulls = wanted[draw.a].astype(np.int64) + wanted[draw.b]
            kept = (pulls > 0) & (pulls.cumsum() <= self.test.budget_left)
            # The only player wanted may have the bye. Draw again, or if that bye has to stand, let someone else play.
            kept[0] |= self.byes_must_stand and not kept.any()
            if kept.any():
                return Draw(draw.a[kept], draw.b[kept], draw.byes[wanted[draw.byes]])

    def obstacle(self, present: Mask) -> str:
        if self.budget_is_spent:
            return "The budget is spent. Enter the results that are left, or finish."
        return "Everyone who still needs matches is away. Check them in or withdraw them, or finish."

    def take(self, round_: Round) -> None:
        super().take(round_)
        if self.test.latest_pulls is not None:
            self.note_pulls(self.test.latest_pulls)

    def note_pulls(self, pulls: Pulls) -> None:
        """The test has just weighed these."""

    def hindrance(self, results: Results) -> str | None:
        return whole_field.missing_games(self.test.whole_field, self.in_question, results) or super().hindrance(results)

    def decide(self) -> None:
        if self.test.weighed_in == self.round and self.has_boundary and self.unplaced.any():
            self.place_whoever_is_due()

    def place(self, seats: Ints, tiers: Ints) -> None:
        self.placed_in[seats], self.tier[seats] = self.round, tiers
        self.out_in[seats[tiers > 1]] = self.round

    def place_the_separated(self, best: Ints, worst: Ints, eligible: Mask) -> None:
        """Place whoever of the unplaced has only one of the free tiers left."""
        seats = np.flatnonzero(self.unplaced)
        if (due := (best == worst) & eligible[seats]).any():
            self.place(seats[due], best[due])

    def possible_tiers(self, among: Mask, sizes: Ints) -> tuple[Ints, Ints]:
        """For those marked, in the order of their seats: the best and the worst of these tiers that each can have."""
        return possible_tiers(self.test.narrowing.low[among], self.test.narrowing.high[among], sizes)

    def tier_ranges(self) -> tuple[Ints, Ints]:
        """By seat: the best and the worst tier that the evidence allows."""
        best, worst = np.zeros((2, len(self.field)), np.int64)
        best[self.staying], worst[self.staying] = self.possible_tiers(self.staying, self.sizes)
        return best, worst

    def behind(self) -> None:
        """Its test parts the tiers, and proves no gap to the best."""

    def proved_ranks(self) -> Ints:
        return self.ranks_of_tiers(*self.tier_ranges())

    def ranks_of_tiers(self, best: Ints, worst: Ints) -> Ints:
        """The ranks that these tiers span, or the player's own tier where that is proved."""
        best, worst = (np.where(self.proved(), self.tier, tiers) for tiers in (best, worst))
        ends = np.r_[0, self.sizes.cumsum()]
        ranks: Ints = np.column_stack([ends[best - 1] + 1, ends[worst]]) * self.staying[:, None]
        return ranks

    def proved(self) -> Mask:
        """Whose placement has the guarantee behind it. SRank also places players without."""
        if self.settings[BUDGET] is None:
            return self.placed_in > 0
        best, worst = self.tier_ranges()
        proved: Mask = (self.placed_in > 0) & (best == self.tier) & (worst == self.tier)
        return proved

    @property
    def intact(self) -> bool:
        # A doubt that more matches could settle holds nothing up here, so it stands only once all are placed.
        objection = self.objection()
        return self.test.intact and not (objection and (objection.final or not self.unplaced.any()))

    def objection(self) -> Objection | None:
        """A bot whose failed calls hide its losses would be placed too high."""
        if not self.failed_calls.calls or self.tier[seat := self.failed_calls.most_retried()] == len(self.sizes):
            return None
        return self.failed_calls.objection(seat, self.head_to_head)

    def ending(self) -> Ending | None:
        if not self.players:
            return None
        everyone_placed = not self.unplaced.any()
        if everyone_placed and self.proved()[self.staying].all():
            return Ending(EndedBy.VERDICT, NOBODY, self.intact)
        if everyone_placed or self.budget_is_spent or self.round >= (self.last_round or np.inf):
            return Ending(EndedBy.LIMIT, NOBODY)
        return None
