"""Paired games: the tight test with bolder stakes, and bets that each player is within epsilon of each other one."""

import math

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import Field, Round
from tourney.domain.settings import Settings
from tourney.evidence.parts.orderings import MOST_ORDERED
from tourney.evidence.parts.round_scores import RoundScores
from tourney.evidence.tight import Book, TightTest

# Tuned on simulated pairs of games. They decide how soon a verdict comes, and never whether it holds.
_AIM = 1.5  # in allowances: the mean payoff that is staked on. 1 suits equals, and 2 a lead of epsilon.
_USUAL_SQUARE, _USUAL_ROUNDS = 0.3, 3.0  # of a difference in score, and how many rounds that guess is worth
_MOST_AT_RISK = 0.9


class Closeness(RunningState):
    """Entry i, j of the capital is bet against i being more than the allowance behind j."""

    def __init__(self, players: int) -> None:
        self.log_capital, self._rounds, self._leads, self._squares = np.zeros((4, players, players))
        self.cleared = np.eye(players, dtype=bool)

    def stakes(self, allowance: float) -> Floats:
        """About Kelly's: the mean payoff over its mean square, both from earlier rounds alone."""
        square = (self._squares + _USUAL_SQUARE * _USUAL_ROUNDS) / (self._rounds + _USUAL_ROUNDS)
        lead = np.maximum(self._leads, 0) / (self._rounds + square / allowance**2)
        kelly = (_AIM * allowance + lead) / (square + allowance**2)
        stakes: Floats = np.minimum(kelly, _MOST_AT_RISK / max(1 - allowance, 0.1))
        return stakes

    def bet(self, evidence: RoundScores, on_time: Mask, allowance: float, log_threshold: float) -> None:
        """Only the results of those `on_time` steer later stakes."""
        lead, seated = evidence.least[:, None] - evidence.most, evidence.seated
        self.log_capital += np.log1p(self.stakes(allowance) * (lead + allowance) * (seated & seated[:, None]))
        self.cleared |= self.log_capital >= log_threshold
        known = evidence.known & on_time
        steers = known & known[:, None]
        self._rounds += steers
        self._leads += lead * steers
        self._squares += lead**2 * steers


class PairedTest(TightTest):
    """Two games with the sides reversed vary far less than one, which allows bolder stakes."""

    least_noise = 0.1

    def __init__(self, settings: Settings, field: Field) -> None:
        super().__init__(settings, field)
        # A very large field has nominees instead.
        self.closeness = Closeness(len(field) if settings.epsilon and len(field) <= MOST_ORDERED else 0)

    def new_book(self) -> Book:
        return Book(len(self.field), "scores")

    @property
    def _share_for_eliminations(self) -> float:
        """Of the allowed error. Between two players, an elimination saves no games that epsilon would not."""
        return 1 if self.settings.epsilon is None else 1 / 8 if len(self.field) == 2 else 1 / 2

    @property
    def log_threshold(self) -> float:
        return -math.log(self._share_for_eliminations * self.delta)

    @property
    def _log_threshold_of_closeness(self) -> float:
        return math.log((len(self.field) - 1) / ((1 - self._share_for_eliminations) * self.delta))

    def bet_on_nominee(self, evidence: RoundScores, round_: Round, stretch: float) -> None:
        if not self.closeness.cleared.size:
            super().bet_on_nominee(evidence, round_, stretch)
        elif np.count_nonzero(evidence.seated) > 1:
            on_time = np.ones(len(self.field), bool)
            on_time[round_.a] = on_time[round_.b] = ~round_.late
            allowance = (self.settings.epsilon or 0) * stretch
            self.closeness.bet(evidence, on_time, allowance, self._log_threshold_of_closeness)

    def close_enough(self, contenders: Mask) -> int | None:
        if not self.closeness.cleared.size:
            return super().close_enough(contenders)
        close = contenders & self.closeness.cleared[:, contenders].all(axis=1)
        return int(np.where(close, self.form(), -np.inf).argmax()) if close.any() else None

    def owed_for_epsilon(self, seats: Ints) -> Floats:
        if not self.closeness.cleared.size:
            return super().owed_for_epsilon(seats)
        owed: Floats = self._log_threshold_of_closeness - self.closeness.log_capital[seats[0], seats]
        return owed
