"""What the tests of `borda` and `tiers` share: everyone is measured against the whole field, by lot or in cycles."""

from collections.abc import Iterator

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.kinds import SWITCH
from tourney.domain.rounds import Draw, Field, Round
from tourney.domain.settings import Setting, Settings
from tourney.evidence.parts.cycles import MOST_IN_CYCLES, Cycle, Cycles
from tourney.evidence.parts.round_scores import Totals

KEEP_EVIDENCE = Setting(
    "keep_evidence",
    SWITCH,
    "Keep the evidence",
    "Keep the evidence when the players change, and give up a certified result.",
    default=False,
    flag=False,
    asked=False,
)


class WholeField(RunningState):
    """Which rounds measure everyone against today's field, and the round robins once lots will no longer do."""

    def __init__(self, settings: Settings, field: Field, may_cycle: bool) -> None:
        self.settings, self.field = settings, field
        # Whether it can turn to cycles, so that a round that someone misses still counts.
        self.makes_up_games = may_cycle and len(field) <= MOST_IN_CYCLES
        self.counted = 0
        self.mixed_fields = False
        self.mixed_lengths = False
        self.cycles = Cycles(len(field) * self.makes_up_games, settings.seed)
        self.in_cycles = False  # Once it is, it stays so.
        self.by_cycles = Totals(len(field))  # of the closed cycles, whereas a test's `totals` are of the lots

    @property
    def needs_everyone(self) -> bool:
        return not (self.makes_up_games or self.settings[KEEP_EVIDENCE])

    @property
    def intact(self) -> bool:
        return not (self.mixed_fields or self.mixed_lengths)

    def games(self, in_lots: Totals) -> Floats:
        games: Floats = in_lots.matches + (self.cycles.met.sum(axis=1) if self.in_cycles else 0)
        return games

    def score(self, in_lots: Totals) -> Floats:
        if not self.in_cycles:
            return in_lots.mean()
        met = self.cycles.met.sum(axis=1)
        known = in_lots.known + met
        return np.where(known > 0, (in_lots.least + met * self.cycles.mean()) / np.maximum(known, 1), np.nan)

    def draw_in_cycles(self, present: Mask, wanted: Mask) -> Draw | None:
        """None while lots will do: they learn faster, but need everyone there, and give uneven byes."""
        staying = ~self.field.withdrawn
        away, free = staying & ~present, self.settings.schedule == "free"
        if self.makes_up_games and (self.in_cycles or free or away.any() or staying.sum() % 2):
            return self.cycles.draw(present, wanted, self.circle(), away)
        return None

    def admit(self, round_: Round) -> bool:
        """Whether the round is evidence. A score against another field is another score."""
        same_field = bool((round_.field != self.field.withdrawn).all())
        kept = self.settings[KEEP_EVIDENCE] and round_.field.any()
        if not (same_field or kept) or (round_.away is not None and not self.makes_up_games):
            return False
        self.counted += 1
        self.mixed_fields |= not same_field
        self.mixed_lengths |= round_.played_as not in (None, self.settings.best_of or 0)
        return True

    def turn_to_cycles(self, round_: Round) -> bool:
        """If this round did. Says whether it replaced a lot, which may have been seen and must count at its worst."""
        if self.in_cycles or round_.away is None or not self.makes_up_games:
            return False
        self.in_cycles = True
        odd = np.count_nonzero(~self.field.withdrawn) % 2 == 1
        return self.settings.schedule != "free" and (round_.number > self.field.after + 1 or not odd)

    def totals_through(self, in_lots: Totals, cycles: list[Cycle]) -> Iterator[Floats]:
        """The least and the most that each has scored, and in how many matches, after each of these cycles."""
        total = in_lots.as_rows() + self.by_cycles.as_rows()
        for cycle in cycles:
            more = cycle.totals()
            total = total + more
            if cycle.closed:
                self.by_cycles.add_rows(*more)
            yield total

    def circle(self) -> Ints:
        """By seat, a place on the circle from which the round robins are made."""
        staying = np.flatnonzero(~self.field.withdrawn)
        place = np.full(len(self.field), -1)
        place[staying] = np.random.default_rng(self.settings.seed).permutation(len(staying))
        return place
