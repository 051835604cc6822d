"""Bets that each player is within epsilon of each other one, with stakes that grow where results vary little."""

import numpy as np

from tourney.evidence.parts.round_scores import Evidence
from tourney.domain.arrays import Floats, Mask, Memory

# Tuned on simulated pairs of games. They decide how soon a verdict comes, and never whether it holds.
_AIM = 1.5  # in allowances: the mean payoff that is staked on. 1 suits equals, and 2 a lead of epsilon.
_USUAL_SQUARE, _USUAL_ROUNDS = 0.3, 3.0  # of a difference in score, and how many rounds that guess is worth
_MOST_AT_RISK = 0.9


class Closeness(Memory):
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

    def bet(self, evidence: Evidence, on_time: Mask, allowance: float, log_threshold: float) -> None:
        """Only the results of those `on_time` steer later stakes."""
        lead, seated = evidence.least[:, None] - evidence.most, evidence.seated
        self.log_capital += np.log1p(self.stakes(allowance) * (lead + allowance) * (seated & seated[:, None]))
        self.cleared |= self.log_capital >= log_threshold
        known = evidence.known & on_time
        steers = known & known[:, None]
        self._rounds += steers
        self._leads += lead * steers
        self._squares += lead**2 * steers
