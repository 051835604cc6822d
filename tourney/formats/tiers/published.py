"""SRank and BRank, from Karpov and Zhang, Batched Coarse Ranking in Multi-Armed Bandits. Logarithms are base 2."""

import math
from abc import abstractmethod
from functools import lru_cache

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.domain.values import frozen
from tourney.domain.wording import count
from tourney.evidence.parts.narrowing import possible_tiers
from tourney.evidence.parts.round_scores import Totals
from tourney.evidence.tiers import BUDGET, Pulls
from tourney.formats.tiers.boundaries import closest_calls, cut, gaps
from tourney.formats.tiers.contest import BATCHES
from tourney.formats.tiers.standings import RankedTiers
from tourney.stats.strength import Strengths

USUAL_BATCHES = 5


@frozen
class BatchPlan:
    """SRank's plan. Entry r of each is for the end of batch r, and entry 0 for the start."""

    pulls: tuple[int, ...]  # T_r: each unplaced player's pulls so far
    unplaced: tuple[int, ...]  # n_r


@lru_cache(maxsize=32)
def srank_schedule(players: int, budget: int, batches: int) -> BatchPlan:
    """T_r = ⌊n^(r/R) T / (n^(1+1/R) R)⌋ and n_r = ⌊n / n^(r/R)⌋, in whole numbers so that the floors are exact."""
    power = budget**batches
    pulls = [_root(power * players**r, batches) // (players * batches) for r in range(batches)]
    unplaced = [_root(players ** (batches - r), batches) for r in range(batches)]
    return BatchPlan((0, *pulls), (*unplaced, 0))


def brank_margin(batch: int) -> float:
    """ε_r, with the batches counted from 0."""
    return 0.5 ** (batch + 1)


def brank_pulls(players: int, delta: float, batch: int) -> int:
    """T_r = 8 log(4n(r + 1)²/δ) / ε_r², rounded up."""
    # A δ of 1 − 0.9 is a hair off 0.1, which must not add a pull to a T_r that is whole.
    return math.ceil(round(8 * math.log2(4 * players * (batch + 1) ** 2 / delta) / brank_margin(batch) ** 2, 6))


def _root(number: int, degree: int) -> int:
    """The largest whole number whose power of that degree is at most `number`."""
    root = int(math.exp(math.log(number) / degree)) if number else 0
    while root**degree > number:
        root -= 1
    while (root + 1) ** degree <= number:
        root += 1
    return root


class _InBatches(RankedTiers):
    """A batch brings every unplaced player up to the same number of pulls. A bye is a pull that scores ½."""

    fixed_roster = True

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.sample = Totals(len(field))
        self.batch_ended_in = 0

    @abstractmethod
    def quota_after(self, pulls: int) -> int:
        """The first T_r above that."""

    @abstractmethod
    def close_batch(self, pulls: int) -> None:
        """Every unplaced player has had exactly this T_r."""

    @property
    def in_question(self) -> Mask:
        # Only a correction that brings someone back leaves the unplaced with unequal numbers.
        behind: Mask = self.unplaced & (self.sample.matches < self.quota_after(self.fewest_pulls(self.unplaced)))
        return behind

    @property
    def drawable_through(self) -> int:
        pulls = self.fewest_pulls(self.unplaced)
        return self.through(self.quota_after(pulls) - pulls)

    def fewest_pulls(self, among: Mask) -> int:
        return int(self.sample.matches[among].min()) if among.any() else 0

    def note_pulls(self, pulls: Pulls) -> None:
        if not (unplaced := self.tested_in(self.round)).any():
            return
        quota = self.quota_after(self.fewest_pulls(unplaced))
        wanted = unplaced & (self.sample.matches < quota)
        self.sample.matches += wanted * (pulls.matches + pulls.byes)
        self.sample.least += wanted * (pulls.least + pulls.byes / 2)
        self.sample.most += wanted * (pulls.most + pulls.byes / 2)
        if self.fewest_pulls(unplaced) == quota:
            self.batch_ended_in = self.round

    def place_whoever_is_due(self) -> None:
        if self.batch_ended_in == self.round:
            self.close_batch(self.fewest_pulls(self.unplaced))

    def means(self) -> Floats:
        return np.nan_to_num(self.sample.mean(), nan=0.5)

    def merit(self, strengths: Strengths) -> Floats:
        return self.means() if 0 < self.test.whole_field.counted == self.rounds_taken else super().merit(strengths)


class SRank(_InBatches):
    """Algorithm 1: a fixed budget, and after each batch a fixed number of the clearest cases are placed."""

    rule = "tiers/srank/3"

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.allowance = settings[BUDGET] or 0  # what was left of the budget when the evidence began

    @property
    def schedule(self) -> BatchPlan:
        players = max(self.players, 1)
        affordable = max(self.allowance // players, 1)
        batches = min(self.settings[BATCHES] or USUAL_BATCHES, affordable)
        return srank_schedule(players, max(self.allowance, players), batches)

    def check_field(self) -> None:
        super().check_field()
        batches = self.settings[BATCHES] or 1
        if self.allowance < self.players * batches:
            raise SettingError(
                f"A budget of {self.settings[BUDGET]:,} in {count(batches, 'batch', 'batches')} is too small to give "
                f"{self.players:,} players a match each in the first. Set it to at least {self.players * batches:,}"
                f"{', or choose fewer batches' if batches > 1 else ''}."
            )

    def take(self, round_: Round) -> None:
        super().take(round_)
        if not self.test.whole_field.counted:
            self.allowance = int(self.test.budget_left)

    def quota_after(self, pulls: int) -> int:
        return next((quota for quota in self.schedule.pulls if quota > pulls), pulls + 1)

    def close_batch(self, pulls: int) -> None:
        schedule, means = self.schedule, self.means()
        # With a small budget, several batches in a row can have the same T_r.
        for quota, kept in zip(schedule.pulls, schedule.unplaced, strict=True):
            if quota == pulls:
                seats, room = np.flatnonzero(self.unplaced), self.room
                tiers = cut(means[seats], room, self.lot[seats])
                clearest = np.lexsort((self.lot[seats], -gaps(means[seats], room, tiers).round(12)))
                due = clearest[: max(len(seats) - kept, 0)]
                self.place(seats[due], tiers[due])

    def rounds_needed(self, strengths: Strengths) -> Floats:
        return np.array([self.schedule.pulls[-1] - self.fewest_pulls(self.unplaced)], np.float64)

    def forewarning(self) -> str | None:
        return self.short_of_rounds(self.schedule.pulls[-1])


class BRank(_InBatches):
    """Algorithm 2: the margin halves from batch to batch, and whoever clears both lines by it is placed."""

    rule = "tiers/brank/3"
    byes_must_stand = True

    def quota(self, batch: int) -> int:
        return brank_pulls(max(self.players, 1), self.settings.delta, batch)

    def batch_after(self, pulls: int) -> int:
        batch = 0
        while self.quota(batch) <= pulls:
            batch += 1
        return batch

    def quota_after(self, pulls: int) -> int:
        return self.quota(self.batch_after(pulls))

    def close_batch(self, pulls: int) -> None:
        # In total scores, where the paper's strict inequality suffers no rounding.
        half = brank_margin(self.batch_after(pulls - 1)) * pulls / 2
        low, high = (self.sample.least - half)[self.unplaced], (self.sample.most + half)[self.unplaced]
        self.place_the_separated(*possible_tiers(low, high, self.room), self.staying)

    def proved_ranks(self) -> Ints:
        """The bars have an error of their own, so they narrow nothing here."""
        return self.ranks_of_tiers(np.ones_like(self.tier), np.full_like(self.tier, len(self.sizes)))

    def forewarning(self) -> str | None:
        if self.last_round is None:
            return (
                f"The published rule places nobody before round {self.quota(0):,}, and never ends if two players at "
                "a line are equal. Set rounds as a cap."
            )
        return super().forewarning()

    def rounds_needed(self, strengths: Strengths) -> Floats:
        gap, _ = closest_calls(strengths, self.staying, self.unplaced, self.room)
        pulls = self.fewest_pulls(self.unplaced)
        batches = np.maximum(np.floor(-np.log2(gap)), self.batch_after(pulls))
        return np.array([self.quota(int(batch)) - pulls for batch in batches], np.float64)
