"""Tight bounds: bet against each player being the best. docs/proofs/winner.md has the proofs."""

import math
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import NOBODY, Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.betting import Capital, Stakes, blend_of_others, log_sum, proved_gap
from tourney.evidence.parts.orderings import RANKS_SHARE
from tourney.evidence.parts.rivalries import Rivalries, rivalry_stakes
from tourney.evidence.parts.round_scores import RoundScores
from tourney.evidence.sequential_test import SequentialTest

# Tuned on simulated fields. They decide how soon a verdict comes, and never whether it holds.
_FOR_WINS = Stakes((0.012, 0.035, 0.088, 0.195, 0.426), (0.005, 0.01, 0.04, 0.82, 0.125))
_FOR_SCORES = Stakes((0.03, 0.09, 0.2, 0.38, 0.64), (0.005, 0.02, 0.175, 0.6, 0.2))
_FOCUS = 0.16  # in standard errors: a player this much behind another gets 1/e of their weight as challenger
_PRIOR_MATCHES = 2.0
_FIRST_NOMINEE = 0.8  # Nobody is nominated until form is known to within this many epsilons.
# Fitted to simulated events; these shape the estimate of the rounds left and no verdict.
_LEARNING_COST = 0.9
_PACE = 1.1


class RunningForm(RunningState):
    """A running estimate of each player's edge. It steers the bets and proves nothing by itself."""

    def __init__(self, players: int) -> None:
        self._total = np.zeros(players)
        self._matches = np.full(players, _PRIOR_MATCHES)

    def add(self, seats: Ints, performance: Floats) -> None:
        self._total[seats] += performance
        self._matches[seats] += 1

    def edge(self) -> Floats:
        edge: Floats = self._total / self._matches
        return edge

    def error(self, seats: Ints) -> float:
        return 0.5 / math.sqrt(self._matches[seats].sum() / len(seats))


class Book(RunningState):
    """The bets against each player being the best, and the form that steers them."""

    def __init__(self, players: int, measure: str | None) -> None:
        self.form = RunningForm(players)
        self.capital = Capital((players,), _FOR_SCORES if measure == "scores" else _FOR_WINS)
        self.staked = np.zeros_like(self.capital.by_stake)

    def bet(self, evidence: RoundScores, pool: Mask, stretch: float) -> None:
        """Settle a round among `pool`, before its results enter `form`. A gap shows `stretch` times in a payoff."""
        seats = np.flatnonzero(pool)
        if len(seats) < 2:
            return
        edge, error = self.form.edge()[seats], self.form.error(seats)
        its_score, its_edge = blend_of_others(np.array([evidence.least[seats], edge]), edge / (_FOCUS * error))
        # From half to one and a half times the stakes, by how far ahead the challenger already looks.
        boldness = 1 + np.tanh((its_edge - edge) / (1.7 * error) - 0.44) / 2
        payoff = np.zeros(len(pool))
        payoff[seats] = boldness * (its_score - evidence.most[seats])
        self.capital.bet(payoff)
        self.staked[seats] += stretch * boldness[:, None] * self.capital.stakes

    def forgive(self, seats: Mask) -> None:
        self.capital.reset(seats)
        self.staked[seats] = 0

    def position(self) -> tuple[Floats, Floats]:
        """Each player's capital by stake, and the sum of each stake over their bets."""
        return self.capital.by_stake, self.staked


class Nomination(RunningState):
    """Bets that one player, the nominee, is not more than epsilon behind each rival."""

    def __init__(self, players: int, measure: str | None) -> None:
        self.nominee = NOBODY
        self.number = 0
        self.capital = Capital((players,), rivalry_stakes(measure))
        self.cleared = np.zeros(players, bool)

    def nominate(self, seat: int) -> None:
        self.nominee = seat
        self.number += 1
        self.capital.reset()
        self.cleared[:] = False
        self.cleared[seat] = True

    def log_threshold(self, delta: float) -> float:
        number = max(self.number, 1)
        return math.log(2 * number * (number + 1) / delta)

    def bet(self, evidence: RoundScores, pool: Mask, epsilon: float, delta: float) -> None:
        if self.nominee != NOBODY and pool[self.nominee]:
            self.capital.bet((evidence.least[self.nominee] - evidence.most + epsilon) * pool)
            self.cleared |= self.capital.log() >= self.log_threshold(delta)


class TightTest(SequentialTest):
    """For rounds in which the contenders are paired by lot."""

    least_noise: ClassVar[float] = 0.3  # The stakes gain nothing from a mean (2S − 1)² below this.

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        self.book = self.new_book()  # among today's field
        # Among whoever was there at the time, so that choosing the field afterwards gains nothing.
        self.live_book = self.new_book()
        self.books_differ = False  # until they do, only the first is kept up
        self.nomination = Nomination(len(field), settings.evidence)
        self.rivalries = Rivalries(len(field), rivalry_stakes(settings.evidence), RANKS_SHARE * settings.delta)
        self.proved_behind = np.zeros(len(field))

    def new_book(self) -> Book:
        return Book(len(self.field), self.settings.evidence)

    @property
    def delta(self) -> float:
        """The error that the verdict is allowed, beside the proved ranks."""
        return self.settings.delta * (1 - RANKS_SHARE)

    @property
    def log_threshold(self) -> float:
        # With epsilon, half of the allowed error goes to the nominations.
        return math.log((1 if self.settings.epsilon is None else 2) / self.delta)

    @property
    def books(self) -> list[Book]:
        return [self.book, self.live_book] if self.books_differ else [self.book]

    def part_books(self) -> None:
        if not self.books_differ:
            self.books_differ = True
            self.live_book.restore(self.book.arrays())

    def bet(self, evidence: RoundScores, todays_pool: Mask | None, stretch: float = 1) -> list[Book]:
        """Settle a round, which without a pool says nothing of today's field. Returns the books that took it."""
        if evidence.seated.any() and (todays_pool is None or (todays_pool != evidence.seated).any()):
            self.part_books()
        if self.books_differ:
            self.live_book.bet(evidence, evidence.seated, stretch)
        if todays_pool is None:
            return self.books[1:]
        self.book.bet(evidence, todays_pool, stretch)
        self.rivalries.bet(evidence)
        return self.books

    def bet_on_nominee(self, evidence: RoundScores, round_: Round, stretch: float) -> None:
        """The nominee is chosen from what was known at the draw, so a later withdrawal cannot pick them."""
        pool = evidence.seated
        if self.settings.epsilon is not None and np.count_nonzero(pool) > 1:
            self._review_nominee(pool, round_.in_the_lot | round_.contenders)
            self.nomination.bet(evidence, pool, self.settings.epsilon * stretch, self.delta)

    def take(self, round_: Round, contenders: Mask) -> None:
        self.weigh(round_, contenders)
        reinstated = self.field.reinstated_after == round_.number
        if reinstated.any():
            self.proved_behind[reinstated] = 0
            for book in self.books:
                book.forgive(reinstated)
        gaps = [proved_gap(*book.position(), self.log_threshold) for book in self.books]
        self.proved_behind = np.maximum(self.proved_behind, np.minimum.reduce(gaps))

    def weigh(self, round_: Round, contenders: Mask) -> None:
        """Place the round's bets, then bring the books' form and `totals` up to date."""
        evidence = RoundScores.of(round_, self.settings.evidence)
        # Two players' own match shows the gap between them twice. Whoever fills an odd field is in the lot too.
        in_the_lot = max(2, (int(evidence.seated.sum()) + 1) // 2 * 2)
        stretch = in_the_lot / (in_the_lot - 1)
        self.bet_on_nominee(evidence, round_, stretch)
        self.totals.add(evidence, evidence.seated)
        # A late result must not steer the bets of the rounds that were drawn before it came.
        settled = (round_.played | (round_.settled & round_.drawn)) & ~round_.late
        a, b, (a_score, b_score) = round_.a[settled], round_.b[settled], round_.scores_by(self.settings.evidence)
        for book in self.bet(evidence, evidence.seated & ~self.field.left_as_contender, stretch):
            edge = book.form.edge()
            book.form.add(a, edge[b] + (a_score[settled] - 0.5))
            book.form.add(b, edge[a] + (b_score[settled] - 0.5))

    def form(self) -> Floats:
        return self.book.form.edge()

    def log_capital(self) -> Floats:
        least: Floats = np.minimum.reduce([log_sum(book.position()[0]) for book in self.books])
        return least

    def evidence(self) -> Floats:
        return self.log_capital() / self.log_threshold

    def behind(self) -> Floats:
        return self.proved_behind

    def ranks(self, among: Mask) -> Ints | None:
        return self.rivalries.ranks(among)

    def close_enough(self, contenders: Mask) -> int | None:
        nominee = self.nomination.nominee
        if nominee != NOBODY and contenders[nominee] and self.nomination.cleared[contenders].all():
            return nominee
        return None

    def steadiness(self, contenders: int) -> float:
        """How much faster than usual a gap shows among so many."""
        return max(1, contenders / (contenders - 1) / _PACE)

    def rounds_to_separate(self, gaps: Floats, seats: Ints, decisive: float) -> Floats:
        # A capital grows by about gap² a round, and faster where draws damp the noise.
        pace = _PACE / max(decisive, self.least_noise) * self.steadiness(len(seats))
        learning = _LEARNING_COST * math.log(len(seats)) / 2
        owed = np.maximum(self.log_threshold - self.log_capital()[seats], 0.1) + learning
        needed = owed / (pace * np.maximum(gaps, 1e-6) ** 2)
        if self.settings.epsilon is not None:
            owed = np.maximum(self.owed_for_epsilon(seats), 0.1) + learning
            needed = np.minimum(needed, owed / (pace * (gaps + self.settings.epsilon) ** 2))
        longest: Floats = np.where(gaps > 0, needed, 0).max(axis=1)
        return longest

    def owed_for_epsilon(self, seats: Ints) -> Floats:
        """The log capital that the likely winner still needs against each of these."""
        owed: Floats = self.nomination.log_threshold(self.delta) - self.nomination.capital.log()[seats]
        return owed

    def _review_nominee(self, pool: Mask, contenders: Mask) -> None:
        """Each new nominee starts from nothing against a higher bar, so change only for a clear reason."""
        edge, error = self.form(), self.book.form.error(np.flatnonzero(pool))
        leader = int(np.where(pool, edge, -np.inf).argmax())
        nominee, epsilon = self.nomination.nominee, self.settings.epsilon or 0
        if nominee == NOBODY and error > _FIRST_NOMINEE * epsilon:
            return
        patience = error + epsilon / 2
        if nominee == NOBODY or not contenders[nominee] or edge[leader] - edge[nominee] > patience:
            self.nomination.nominate(leader)
