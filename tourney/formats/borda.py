"""Borda: everyone plays the whole field, to find who does best against a random opponent."""

import math
from dataclasses import replace

import numpy as np

from tourney.domain.errors import SettingError
from tourney.domain.settings import Settings
from tourney.formats.contest import Contest, Results
from tourney.evidence.borda import CycleBook
from tourney.evidence.parts.cycles import MOST_IN_CYCLES, Cycle, Cycles
from tourney.evidence.parts.round_scores import Evidence
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.guaranteed import GUARANTEE_SETTINGS, GuaranteedContest
from tourney.formats.proving import KEEP_PLAYING, uneven_sides
from tourney.evidence.published import PublishedContest
from tourney.evidence.parts.rivalries import rivalry_stakes, running
from tourney.domain.rounds import Draw, Field, Round
from tourney.scoring.tally import Tally
from tourney.evidence.tight import TightContest
from tourney.formats.whole_field import KEEP_EVIDENCE, WholeFieldContest
from tourney.domain.arrays import Floats, Ints, Mask
from tourney.evidence.parts.betting import Capital, log_sum


class _Borda(WholeFieldContest, GuaranteedContest):
    claim = "no rival{who} does better against the field"

    @property
    def in_question(self) -> Mask:
        return ~self.field.withdrawn if self.settings[KEEP_PLAYING] else self.contenders

    def merit(self, results: Results) -> Floats:
        if self.settings.rank_by == "points" and self.settings.schedule == "free":
            return results.tally.points(self.settings) + self.form() / 1000
        return self.form()

    def caveats(self, results: Results) -> list[str]:
        uneven = uneven_sides(self.cycles.sides, self.contenders, results.names) if self.in_cycles else None
        return [*self.field_caveats("winner"), *filter(None, [uneven])]


class TightBorda(_Borda, TightContest):
    rule = "borda/tight/3"
    book: CycleBook
    live_book: CycleBook

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        size = len(field) * self.makes_up_games
        # The rest is for cycles.
        self.live_cycles = Cycles(size, settings.seed)
        self.low, self.high = np.zeros(len(field)), np.ones(len(field))
        self.near = Capital((size, size), rivalry_stakes(settings.evidence))  # against i being over epsilon behind j
        self.near_enough = np.eye(size, dtype=bool)

    def new_book(self) -> CycleBook:
        return CycleBook(len(self.field), self.settings.evidence, len(self.field) * self.makes_up_games)

    def check_field(self) -> None:
        if self.settings.schedule == "free" and not self.makes_up_games:
            raise SettingError(
                f"In free order, borda takes at most {MOST_IN_CYCLES} players, because every pair has to meet again "
                "and again. Choose elimination."
            )

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        if (draw := self.draw_in_cycles(present)) is not None:
            return draw
        wanted = self.in_question
        draw = Draw.by_lot(np.flatnonzero(present), rng)
        matters = wanted[draw.a] | wanted[draw.b]
        if not matters.any() and len(draw.a):
            # The only contender here drew the bye. Someone has to play for there to be a round.
            matters[0] = wanted[draw.byes].any()
        return Draw(draw.a[matters], draw.b[matters], draw.byes[wanted[draw.byes]])

    def weigh(self, round_: Round) -> None:
        admitted, was_in_cycles = self.admit(round_), self.in_cycles
        if self.turn_to_cycles(round_):
            self.bet(escaped := Evidence.unknown(round_.contenders), round_.contenders)
            self.totals.add(escaped, escaped.seated)
        if self.in_cycles:
            self._weigh_in_cycles(round_, admitted, first=not was_in_cycles)
        elif round_.away is None:
            self._weigh_lot(round_, admitted)

    def _weigh_lot(self, round_: Round, admitted: bool) -> None:
        evidence, pool = Evidence.of(round_, self.settings.evidence), round_.in_the_lot
        bye = pool & ~evidence.seated
        with_byes = Evidence(pool, evidence.least + bye / 2, evidence.most + bye / 2)
        if admitted:
            drawn = int(round_.present.sum())
            self.bet_on_nominee(with_byes, round_, stretch=(drawn - drawn % 2) / drawn)
            self.totals.add(evidence, evidence.seated)
        # A late result must not steer the bets of the rounds that were drawn before it came.
        on_time = evidence.known
        on_time[round_.a[round_.late]] = on_time[round_.b[round_.late]] = False
        for book in self.bet(with_byes, pool if admitted else None):
            book.form.add(np.flatnonzero(on_time), evidence.least[on_time] - 0.5)

    def _weigh_in_cycles(self, round_: Round, admitted: bool, first: bool) -> None:
        # The live book cannot know who will leave, so it backs every rival.
        if not admitted or self.field.withdrawn.any():
            self.part_books()
        if first:
            self.low, self.high = self.bars(*self.totals.as_rows())
            self.book.share_out(~self.field.withdrawn)
            self.live_book.share_out(np.ones(len(self.field), bool))
        wanted = round_.contenders | self.contenders_in(round_.number)
        if self.books_differ:
            self.live_book.bet_on_cycles(self.live_cycles.take(round_, self.settings.evidence, wanted))
        if admitted:
            cycles = self.cycles.take(round_, self.settings.evidence, wanted)
            self.book.bet_on_cycles(cycles)
            self.rivalries.bet_on_cycles(cycles)
            self._bet_on_near_ties(cycles)
            if cycles:
                low, high = np.reshape(self.bars(*np.hstack([*self.totals_through(cycles)])), (2, len(cycles), -1))
                self.low, self.high = np.maximum(self.low, low.max(axis=0)), np.minimum(self.high, high.min(axis=0))
        if (reinstated := self.field.reinstated_after == self.round).any():
            self.book.excused[reinstated] = len(self.cycles.members)
            self.live_book.excused[reinstated] = len(self.live_cycles.members)

    def part_books(self) -> None:
        if not self.books_differ:
            self.live_cycles.restore(self.cycles.arrays())
        super().part_books()

    def _bet_on_near_ties(self, cycles: list[Cycle]) -> None:
        """Everyone is a nominee at once, and they share what the earlier nominees left of the allowed error."""
        if self.settings.epsilon is not None:
            nominees = max(int(np.count_nonzero(~self.field.withdrawn)) - 1, 1)
            threshold = math.log(2 * (self.nomination.number + 1) * nominees / self.delta)
            for by_stake in running(self.near.by_stake, cycles, self.near.stakes, self.settings.epsilon):
                self.near_enough |= log_sum(by_stake) >= threshold

    def close_enough(self) -> int | None:
        if not self.in_cycles:
            return super().close_enough()
        cleared = self.contenders & self.near_enough[:, self.contenders].all(axis=1)
        return int(np.where(cleared, self.form(), -np.inf).argmax()) if cleared.any() else None

    def form(self) -> Floats:
        if not self.in_cycles:
            return super().form()
        # One imaginary win and loss keep a first win from topping the table.
        form: Floats = np.nan_to_num(self.score() - 0.5) * self.games / (self.games + 2)
        return form

    def order(self, tally: Tally) -> Ints:
        by_record = super().order(tally)
        if not (self.in_cycles and self.games.any()):
            return by_record
        # Wins mislead where some have played more, or harder, games than others.
        points = tally.points(self.settings) * (self.settings.rank_by == "points")
        return np.lexsort((by_record.argsort(), -self.form().round(9), -points, ~self.contenders, self.field.withdrawn))

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        if not self.in_cycles:
            return super().bounds()
        # A bound that was proved earlier may have been crossed by the mean since. Showing it wider is safe.
        return self.score(), np.fmin(self.low, self.score()), np.fmax(self.high, self.score())


class PublishedBorda(_Borda, PublishedContest):
    """Section 4 of Lin and Lu. They stop only on epsilon; ending when the bounds clear is our own rule."""

    rule = "borda/published/2"
    radius_factor = 1
    margin_in_radii = 2
    score_scale = 1

    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        return Draw.by_lot(np.flatnonzero(present), rng)

    def take(self, round_: Round) -> None:
        super().take(round_)
        if self.admit(round_):
            drawn = int(round_.present.sum())
            everyone = replace(round_, contenders=round_.present)
            self.count(Evidence.of(everyone, self.settings.evidence), drawn / (drawn - drawn % 2))

    def beaten(self) -> Mask:
        beaten = super().beaten()
        # The last rival goes only when the leader's bounds clear everyone's at the same time.
        overlapping = np.count_nonzero((self.evidence() < 1) & ~self.field.withdrawn)
        if overlapping > 1 and np.count_nonzero(self.contenders_in(self.round) & ~beaten) == 1:
            beaten[:] = False
        return beaten

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        t, radius = max(self.t, 1), self.radius(self.t)
        score = self.form().clip(0, 1) if self.t else np.full(len(self.field), np.nan)
        return score, (self.least / t - radius).clip(0, 1), (self.most / t + radius).clip(0, 1)


def _start(settings: Settings, field: Field) -> Contest:
    return (PublishedBorda if settings.bounds == "published" else TightBorda)(settings, field)


FORMAT = MatchFormat(
    name="borda",
    question="Who does best against the whole field, even if A beats B beats C beats A?",
    presets=[Preset("Borda", "With a guarantee, which takes many rounds.", effort=lambda _: 0.4)],
    own_settings=(*GUARANTEE_SETTINGS, Settings.schedule, Settings.rank_by, KEEP_EVIDENCE),
    start=_start,
)
