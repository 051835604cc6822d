"""Borda: the tight test against the whole field, by lot and then in cycles. docs/proofs/cycles.md has the proofs."""

import math

import numpy as np

from tourney.domain.arrays import Floats, Mask
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.betting import Capital, log_sum
from tourney.evidence.parts.cycles import Cycle, Cycles
from tourney.evidence.parts.rivalries import rivalry_stakes, running
from tourney.evidence.parts.round_scores import RoundScores
from tourney.evidence.parts.whole_field import WholeField
from tourney.evidence.tight import Book, TightTest

_FRONT_RUNNERS_STEADINESS = 1.6  # against the whole field they mostly win, so their scores vary less


class CycleBook(Book):
    """Each player's capital is shared out among their rivals once and for all, so no schedule can steer a bet."""

    def __init__(self, players: int, measure: str | None, in_cycles: int) -> None:
        super().__init__(players, measure)
        self.stakes = np.array(rivalry_stakes(measure).sizes)
        self.shares = np.zeros((in_cycles, in_cycles, 1))  # rival, player; in logarithms
        self.by_rival = np.zeros((in_cycles, in_cycles, len(self.stakes)))
        self.excused = np.zeros(in_cycles, np.int64)  # open cycles that began before a player was reinstated
        self.shared_out = False
        self.furthest = np.zeros((2, *self.staked.shape))  # the position after whichever cycle gives the most

    def share_out(self, field: Mask) -> None:
        form = np.where(field, self.form.edge() / self.form.error(np.arange(len(field))), -np.inf)
        rivals = np.where(np.eye(len(field), dtype=bool), -np.inf, form[:, None])
        self.shares = (rivals - np.nan_to_num(log_sum(rivals, axis=0), neginf=0))[..., None].clip(min=-1e3)
        self.by_rival = self.shares + self.capital.by_stake
        self.furthest, self.shared_out = np.array(super().position()), True

    def bet_on_cycles(self, cycles: list[Cycle]) -> None:
        by_rival, staked = self.by_rival, self.staked
        self.furthest = np.array([log_sum(by_rival, axis=0), staked])
        done = 0
        for cycle in cycles:
            counted = (self.excused <= done)[:, None]
            by_rival = by_rival + cycle.gains(self.stakes) * counted
            staked = staked + cycle.matches[:, None] * self.stakes * counted
            position = np.array([log_sum(by_rival, axis=0), staked])
            further = log_sum(position[0]) > log_sum(self.furthest[0])
            self.furthest[:, further | cycle.closed] = position[:, further | cycle.closed]
            if cycle.closed:
                self.by_rival, self.staked = by_rival, staked
            done += cycle.repeats
        self.excused = np.maximum(self.excused - sum(cycle.repeats for cycle in cycles if cycle.closed), 0)

    def forgive(self, seats: Mask) -> None:
        super().forgive(seats)
        if self.shared_out:
            self.by_rival[:, seats] = (self.shares + self.capital.by_stake)[:, seats]
            self.furthest[:, seats] = np.array(super().position())[:, seats]

    def position(self) -> tuple[Floats, Floats]:
        return (self.furthest[0], self.furthest[1]) if self.shared_out else super().position()


class BordaTest(TightTest):
    book: CycleBook
    live_book: CycleBook

    def __init__(self, settings: Settings, field: Field) -> None:
        self.whole_field = WholeField(settings, field, may_cycle=True)
        super().__init__(settings, field)
        size = len(field) * self.whole_field.makes_up_games
        # The rest is for cycles.
        self.live_cycles = Cycles(size, settings.seed)
        self.low, self.high = np.zeros(len(field)), np.ones(len(field))
        self.near = Capital((size, size), rivalry_stakes(settings.evidence))  # against i being over epsilon behind j
        self.near_enough = np.eye(size, dtype=bool)

    def new_book(self) -> CycleBook:
        return CycleBook(len(self.field), self.settings.evidence, len(self.field) * self.whole_field.makes_up_games)

    @property
    def intact(self) -> bool:
        return self.whole_field.intact

    @property
    def games(self) -> Floats:
        return self.whole_field.games(self.totals)

    def score(self) -> Floats:
        return self.whole_field.score(self.totals)

    def steadiness(self, contenders: int) -> float:
        return _FRONT_RUNNERS_STEADINESS

    def weigh(self, round_: Round, contenders: Mask) -> None:
        admitted, was_in_cycles = self.whole_field.admit(round_), self.whole_field.in_cycles
        if self.whole_field.turn_to_cycles(round_):
            self.bet(escaped := RoundScores.unknown(round_.contenders), round_.contenders)
            self.totals.add(escaped, escaped.seated)
        if self.whole_field.in_cycles:
            self._weigh_in_cycles(round_, contenders, admitted, first=not was_in_cycles)
        elif round_.away is None:
            self._weigh_lot(round_, admitted)

    def _weigh_lot(self, round_: Round, admitted: bool) -> None:
        evidence, pool = RoundScores.of(round_, self.settings.evidence), round_.in_the_lot
        bye = pool & ~evidence.seated
        with_byes = RoundScores(pool, evidence.least + bye / 2, evidence.most + bye / 2)
        if admitted:
            drawn = int(round_.present.sum())
            self.bet_on_nominee(with_byes, round_, stretch=(drawn - drawn % 2) / drawn)
            self.totals.add(evidence, evidence.seated)
        # A late result must not steer the bets of the rounds that were drawn before it came.
        on_time = evidence.known
        on_time[round_.a[round_.late]] = on_time[round_.b[round_.late]] = False
        for book in self.bet(with_byes, pool if admitted else None):
            book.form.add(np.flatnonzero(on_time), evidence.least[on_time] - 0.5)

    def _weigh_in_cycles(self, round_: Round, contenders: Mask, admitted: bool, first: bool) -> None:
        # The live book cannot know who will leave, so it backs every rival.
        if not admitted or self.field.withdrawn.any():
            self.part_books()
        if first:
            self.low, self.high = self.bars(*self.totals.as_rows())
            self.book.share_out(~self.field.withdrawn)
            self.live_book.share_out(np.ones(len(self.field), bool))
        wanted = round_.contenders | contenders
        if self.books_differ:
            self.live_book.bet_on_cycles(self.live_cycles.take(round_, self.settings.evidence, wanted))
        if admitted:
            cycles = self.whole_field.cycles.take(round_, self.settings.evidence, wanted)
            self.book.bet_on_cycles(cycles)
            self.rivalries.bet_on_cycles(cycles)
            self._bet_on_near_ties(cycles)
            if cycles:
                low, high = np.reshape(
                    self.bars(*np.hstack([*self.whole_field.totals_through(self.totals, cycles)])), (2, len(cycles), -1)
                )
                self.low, self.high = np.maximum(self.low, low.max(axis=0)), np.minimum(self.high, high.min(axis=0))
        if (reinstated := self.field.reinstated_after == round_.number).any():
            self.book.excused[reinstated] = len(self.whole_field.cycles.members)
            self.live_book.excused[reinstated] = len(self.live_cycles.members)

    def part_books(self) -> None:
        if not self.books_differ:
            self.live_cycles.restore(self.whole_field.cycles.arrays())
        super().part_books()

    def _bet_on_near_ties(self, cycles: list[Cycle]) -> None:
        """Everyone is a nominee at once, and they share what the earlier nominees left of the allowed error."""
        if self.settings.epsilon is not None:
            nominees = max(int(np.count_nonzero(~self.field.withdrawn)) - 1, 1)
            threshold = math.log(2 * (self.nomination.number + 1) * nominees / self.delta)
            for by_stake in running(self.near.by_stake, cycles, self.near.stakes, self.settings.epsilon):
                self.near_enough |= log_sum(by_stake) >= threshold

    def close_enough(self, contenders: Mask) -> int | None:
        if not self.whole_field.in_cycles:
            return super().close_enough(contenders)
        cleared = contenders & self.near_enough[:, contenders].all(axis=1)
        return int(np.where(cleared, self.form(), -np.inf).argmax()) if cleared.any() else None

    def form(self) -> Floats:
        if not self.whole_field.in_cycles:
            return super().form()
        # One imaginary win and loss keep a first win from topping the table.
        form: Floats = np.nan_to_num(self.score() - 0.5) * self.games / (self.games + 2)
        return form

    def bounds(self) -> tuple[Floats, Floats, Floats]:
        if not self.whole_field.in_cycles:
            return super().bounds()
        # A bound that was proved earlier may have been crossed by the mean since. Showing it wider is safe.
        return self.score(), np.fmin(self.low, self.score()), np.fmax(self.high, self.score())
