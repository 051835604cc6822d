"""Borda: everyone plays the whole field, to find who does best against a random opponent."""

from collections.abc import Iterator

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.errors import SettingError
from tourney.domain.rounds import Draw, Field
from tourney.domain.settings import Settings
from tourney.evidence.borda import BordaTest
from tourney.evidence.parts.cycles import MOST_IN_CYCLES
from tourney.evidence.parts.sides import Sides
from tourney.evidence.parts.whole_field import KEEP_EVIDENCE
from tourney.evidence.published import PublishedBordaTest
from tourney.formats import whole_field
from tourney.formats.contest import Contest, Results, Suggested
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.guaranteed import GUARANTEE_SETTINGS, GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING
from tourney.scoring.tally import Tally


class _Borda(GuaranteedContest):
    test: BordaTest | PublishedBordaTest
    title, meaning = whole_field.TITLE, whole_field.MEANING
    claim = "no rival{who} does better against the field"
    judges_whole_field = True

    @property
    def in_question(self) -> Mask:
        return ~self.field.withdrawn if self.settings[KEEP_PLAYING] else self.contenders

    @property
    def needs_everyone(self) -> bool:
        return self.test.whole_field.needs_everyone

    def merit(self, results: Results) -> Floats:
        if self.settings.rank_by == "points" and self.settings.schedule == "free":
            return results.tally.points(self.settings) + self.test.form() / 1000
        return self.test.form()

    def hindrance(self, results: Results) -> str | None:
        return whole_field.missing_games(self.test.whole_field, self.in_question, results) or super().hindrance(results)

    def caveats(self, results: Results) -> list[str]:
        return whole_field.field_caveats(self.test.whole_field, self.rounds_taken, "winner")

    @property
    def chosen_sides(self) -> list[Sides]:
        return [self.test.whole_field.cycles.sides] if self.test.whole_field.in_cycles else []


class TightBorda(_Borda):
    rule = "borda/tight/3"
    test_type = BordaTest

    def check_field(self) -> None:
        if self.settings.schedule == "free" and not self.test.whole_field.makes_up_games:
            raise SettingError(
                f"In free order, borda takes at most {MOST_IN_CYCLES} players, because every pair has to meet again "
                "and again. Choose elimination."
            )

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        wanted = self.in_question
        if (draw := self.test.whole_field.draw_in_cycles(present, wanted)) is not None:
            return draw
        draw = Draw.by_lot(np.flatnonzero(present), rng)
        matters = wanted[draw.a] | wanted[draw.b]
        if not matters.any() and len(draw.a):
            # The only contender here drew the bye. Someone has to play for there to be a round.
            matters[0] = wanted[draw.byes].any()
        return Draw(draw.a[matters], draw.b[matters], draw.byes[wanted[draw.byes]])

    def suggest(self, able: Mask, rng: np.random.Generator, seat: int | None = None) -> Iterator[Suggested]:
        cycles, circle = self.test.whole_field.cycles, self.test.whole_field.circle()
        wanted = self.in_question if seat is None else np.arange(len(able)) == seat
        for a, b in cycles.most_needed(able if seat is None else able | wanted, wanted, circle):
            yield Suggested(a, b, f"Their game is missing from round robin {cycles.closed + cycles.next[a, b] + 1:,}.")

    def order(self, tally: Tally) -> Ints:
        by_record = super().order(tally)
        if not (self.test.whole_field.in_cycles and self.test.games.any()):
            return by_record
        # Wins mislead where some have played more, or harder, games than others.
        points = tally.points(self.settings) * (self.settings.rank_by == "points")
        return np.lexsort(
            (by_record.argsort(), -self.test.form().round(9), -points, ~self.contenders, self.field.withdrawn)
        )


class PublishedBorda(_Borda):
    """Section 4 of Lin and Lu. They stop only on epsilon; ending when the bounds clear is our own rule."""

    rule = "borda/published/2"
    test_type = PublishedBordaTest
    fixed_roster = True

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return Draw.by_lot(np.flatnonzero(present), rng)

    def beaten(self) -> Mask:
        beaten = super().beaten()
        # The last rival goes only when the leader's bounds clear everyone's at the same time.
        overlapping = np.count_nonzero((self.test.evidence() < 1) & ~self.field.withdrawn)
        if overlapping > 1 and np.count_nonzero(self.contenders_in(self.round) & ~beaten) == 1:
            beaten[:] = False
        return beaten


def _start(settings: Settings, field: Field) -> Contest:
    return (PublishedBorda if settings.bounds == "published" else TightBorda)(settings, field)


FORMAT = MatchFormat(
    name="borda",
    question="Who does best against the whole field, even if A beats B beats C beats A?",
    presets=[Preset("Borda", "With a guarantee, which takes many rounds.", effort=lambda _: 0.4)],
    own_settings=(*GUARANTEE_SETTINGS, Settings.schedule, Settings.rank_by, KEEP_EVIDENCE),
    start=_start,
)
