"""Elimination in rounds: the survivors are paired by lot."""

import numpy as np

from tourney.domain.arrays import Mask
from tourney.domain.kinds import SWITCH
from tourney.domain.rounds import Draw, Field, Round
from tourney.domain.settings import Changes, Setting, Settings
from tourney.evidence.objections.doubts import Objection, no_single_best
from tourney.evidence.paired import PairedTest
from tourney.evidence.published import PublishedEliminationTest
from tourney.evidence.tight import TightTest
from tourney.formats.contest import Results
from tourney.formats.guaranteed import GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING, uncounted_rounds

FILLER = Setting(
    "filler",
    SWITCH,
    "Fill an odd field",
    "The best of those who are out plays in place of a bye, if they are still here. That saves rounds.",
    default=True,
    formerly=False,
    off_flag="no-filler",
    changes=Changes.ANY_TIME,
    asked=False,
)


class _Elimination(GuaranteedContest):
    def object_to(self, winner: int) -> Objection | None:
        met = self.head_to_head.margins(~self.field.left_as_contender)
        return no_single_best(met, len(self.field), winner) or super().object_to(winner)

    @property
    def playing(self) -> Mask:
        return ~self.field.withdrawn if self.settings[KEEP_PLAYING] else self.contenders

    def with_the_rest(self, draw: Draw, present: Mask, rng: np.random.Generator) -> Draw:
        """Those who are out play among themselves, if they play on at all."""
        rest = present & self.playing & ~self.contenders
        rest[draw.a] = rest[draw.b] = False
        return draw + Draw.by_lot(np.flatnonzero(rest), rng) if rest.any() else draw

    def explain(self, draw: Draw) -> list[str | None]:
        still_in = self.contenders[draw.a].astype(int) + self.contenders[draw.b]
        reasons = (
            "Both are out, and play on for points.",
            "One is out, and plays so that no survivor needs a bye. If they have gone home, check them out.",
            None,
        )
        return [*(reasons[survivors] for survivors in still_in), *[None] * len(draw.byes)]


class TightElimination(_Elimination):
    rule = "elimination/tight/3"
    test_type = TightTest

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.since_bye = np.zeros(len(field), np.int64)

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.with_the_rest(self._draw_survivors(present, rng), present, rng)

    def _draw_survivors(self, present: Mask, rng: np.random.Generator) -> Draw:
        seats, spare = np.flatnonzero(present & self.contenders), present & ~self.contenders
        if len(seats) % 2 and self.settings[FILLER] and spare.any():
            seats = np.append(seats, np.where(spare, self.test.form(), -np.inf).argmax())
        if len(seats) % 2 == 0 or len(seats) == 1:
            return Draw.by_lot(seats, rng)
        # The leader always plays: the case against everyone else is made by comparison with them.
        seats = rng.permutation(seats)
        waited = self.since_bye[seats]
        waited[self.test.form()[seats].argmax()] = -1
        bye = seats[waited.argmax()]
        draw = Draw.by_lot(seats[seats != bye], rng)
        return Draw(draw.a, draw.b, np.array([bye]))

    def take(self, round_: Round) -> None:
        super().take(round_)
        self.since_bye += round_.present
        self.since_bye[round_.byes] = 0

    def caveats(self, results: Results) -> list[str]:
        return self.cycle_warning(results)


class PairedElimination(TightElimination):
    rule = "elimination/paired/2"
    test_type = PairedTest


class PublishedElimination(_Elimination):
    """Section 3 of Lin and Lu."""

    rule = "elimination/published/3"
    test_type = PublishedEliminationTest
    test: PublishedEliminationTest
    fixed_roster = True

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return self.with_the_rest(Draw.by_lot(np.flatnonzero(present & self.contenders), rng), present, rng)

    def caveats(self, results: Results) -> list[str]:
        return [
            *uncounted_rounds(self.test.t, self.rounds_taken, "drawn by lot from every survivor"),
            *self.cycle_warning(results),
        ]
