"""Tight tiers: a player is placed as soon as the evidence leaves them only one tier. A budget only steers who plays."""

import math

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.rounds import NOBODY, Field, Round
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy
from tourney.evidence.parts.narrowing import possible_tiers
from tourney.evidence.parts.orderings import narrowed
from tourney.evidence.tiers import BUDGET, Pulls
from tourney.formats.contest import Ending
from tourney.formats.tiers.boundaries import closest_calls, cut, gaps, neighbours
from tourney.formats.tiers.contest import BATCHES
from tourney.formats.tiers.standings import RankedTiers
from tourney.stats.strength import Strengths

USUAL_BATCHES = 10
# Tuned on simulated fields. They decide where the budget goes, and never what is certified.
_CLEAR = 0.8  # standard errors from the nearest line
_CLEAR_PER_LOG_BATCH = 0.3  # each look is another chance to be misled
_CLEAR_PER_LOG_MATCH = 0.1  # a large budget leaves few errors, so one more weighs heavily
_PATIENCE = 0.5
_STAYING_ON = 0.75  # the share of the unplaced that a batch is expected to leave unplaced
# What the bounds pay for holding at all times, less what keeping the best of them saves. It shapes only the estimate.
_LOG_OVERHEAD = 0.5


class TightTiers(RankedTiers):
    rule = "tiers/tight/3"

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.matches_owed = np.zeros(len(field))  # by a reinstated player, before they can be placed again

    def take(self, round_: Round) -> None:
        super().take(round_)
        reinstated = self.field.reinstated_after == self.round
        self.matches_owed[reinstated] = 2 * self.test.games[reinstated]

    @property
    def eligible(self) -> Mask:
        eligible: Mask = (self.field.reinstated_after < self.round) & (self.test.games >= self.matches_owed)
        return eligible

    def possible_tiers(self, among: Mask, sizes: Ints) -> tuple[Ints, Ints]:
        return (
            self.test.rivalries.possible_tiers(among, sizes)
            if self.test.rivalries.players
            else super().possible_tiers(among, sizes)
        )

    def place_whoever_is_due(self) -> None:
        self.place_the_separated(*self.possible_tiers(self.unplaced, self.room), self.eligible)

    def proved_ranks(self) -> Ints:
        by_pairs = self.test.rivalries.ranks(self.staying)
        return super().proved_ranks() if by_pairs is None else narrowed(super().proved_ranks(), by_pairs)

    def rounds_needed(self, strengths: Strengths) -> Floats:
        gap, score = closest_calls(strengths, self.staying, self.unplaced, self.room)
        if self.test.rivalries.players:
            owed = math.log(self.test.rivalries.order.open_claims / self.settings.delta) + _LOG_OVERHEAD
        else:
            # Each of the two bounds has to come within half the gap.
            owed = 2 * (math.log(2 * self.players / self.settings.delta) + _LOG_OVERHEAD)
        matches = owed * np.maximum(4 * score * (1 - score) / gap**2, 1 / gap)
        so_far = float(np.median(self.test.games[self.unplaced]))
        # Bounds that should have parted by now, and have not, are likely to take a while yet.
        needed: Floats = np.maximum(matches - so_far, so_far / 10) * self.players / (self.players // 2 * 2)
        return needed


class BudgetedTiers(TightTiers):
    """After each batch, those far from a line rest and the others share what is left.

    The bounds alone place anyone, and at the end every game counts towards the tiers.
    """

    rule = "tiers/tight-budget/3"

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.batches_left = settings[BATCHES] or USUAL_BATCHES  # including the one under way
        self.rounds_owed = 0  # in the batch under way; 0 between batches
        self.rests_in = np.zeros(len(field), np.int64)  # the tier that a resting player is assumed to fill, or 0

    @property
    def in_question(self) -> Mask:
        in_question: Mask = (self.rests_in == 0) & self.staying
        return in_question

    @property
    def contested_room(self) -> Ints:
        room: Ints = self.sizes - np.bincount(self.rests_in, minlength=len(self.sizes) + 1)[1:]
        return room

    def check_field(self) -> None:
        super().check_field()
        if self.test.budget_left < self.players:
            raise SettingError(
                f"A budget of {self.settings[BUDGET]:,} is too small to give {self.players:,} players a match each. "
                f"Set it to at least {self.players:,}: a round of everyone costs about that much."
            )

    @property
    def drawable_through(self) -> int | None:
        if self.batches_left == 1:
            return self.last_round  # The draw stops by itself when the budget is spent.
        return self.through(self.rounds_owed or self._batch_rounds(self.test.budget_left, int(self.in_question.sum())))

    def note_pulls(self, pulls: Pulls) -> None:
        batch_ended = False
        if self.batches_left > 1:
            before = self.test.budget_left + pulls.matches.sum()
            owed = self.rounds_owed or self._batch_rounds(before, int(self.in_question.sum()))
            self.rounds_owed = owed - pulls.rounds
            batch_ended = not self.rounds_owed
            self.batches_left -= batch_ended
        if self.has_boundary and self.in_question.any():
            self._rest_the_separated()
            if batch_ended and np.count_nonzero(self.contested_room) > 1:
                self._rest_the_clear()

    def ending(self) -> Ending | None:
        if (ending := super().ending()) is None and self.players and not self.in_question.any():
            return Ending(EndedBy.LIMIT, NOBODY)
        return ending

    def order_within_tiers(self, score: Floats, merit: Floats) -> Floats:
        return merit  # A score stops moving when its player rests.

    @property
    def rounds_paid_for(self) -> float:
        unplaced = int(self.in_question.sum())
        at_the_lines = min(unplaced, 2 * int(np.count_nonzero(self.contested_room)))
        playing = np.maximum(unplaced * _STAYING_ON ** np.arange(self.batches_left), at_the_lines)
        return float((self.test.budget_left / self.batches_left / playing).sum())

    def forewarning(self) -> str | None:
        return self.short_of_rounds(int(self.test.budget_left // self.players))

    def _batch_rounds(self, budget: float, unplaced: int) -> int:
        return max(1, round(budget / self.batches_left / max(unplaced, 1)))

    def _rest_the_separated(self) -> None:
        seats = np.flatnonzero(self.in_question)
        best, worst = possible_tiers(
            self.test.narrowing.low[seats], self.test.narrowing.high[seats], self.contested_room
        )
        self.rests_in[seats] = best * ((best == worst) & self.eligible[seats])

    def _rest_the_clear(self) -> None:
        seats, room, totals = np.flatnonzero(self.in_question), self.contested_room, self.test.totals
        # One imaginary win and loss keep a few results from looking certain.
        matches = (totals.matches - (totals.most - totals.least))[seats] + 2
        # On the arcsine scale, one match has a standard error of 1 at every score.
        score = 2 * np.arcsin(np.sqrt((totals.least[seats] + 1) / matches))
        tiers = cut(score, room, self.lot[seats])
        above, first, last, below = (scores[tiers - 1] for scores in neighbours(score, room))
        clearance = np.minimum((above + first) / 2 - score, score - (last + below) / 2) * np.sqrt(matches)
        batches = self.settings[BATCHES] or USUAL_BATCHES
        needed = _CLEAR + _CLEAR_PER_LOG_BATCH * np.log(batches) + _CLEAR_PER_LOG_MATCH * np.log(matches)
        # Where the budget will make even the closest call a clear one, there is no need to take risks.
        growth = 1 + self.test.budget_left / matches.sum()
        clear = clearance**2 > needed**2 + max(1, _PATIENCE * growth) * clearance.min() ** 2
        # Both sides of the closest line stay, so that there is always something to spend the rest on.
        apart = gaps(score, room, tiers)
        clear &= (apart > apart.min()) & self.eligible[seats]
        self.rests_in[seats[clear]] = tiers[clear]
