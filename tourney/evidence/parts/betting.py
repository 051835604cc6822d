"""Capital that is bet against a claim, round by round.

If the claim is true the capital is a non-negative supermartingale, so by Ville's inequality it ever
multiplies by 1/δ with probability at most δ.
"""

from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Mask, RunningState


class Stakes(NamedTuple):
    """Each size suits one gap between players. The small ones are there so that a near-tie is settled in the end."""

    sizes: tuple[float, ...]
    shares: tuple[float, ...]  # of the capital; they sum to 1


class Capital(RunningState):
    """One unit for each of several claims, split over the stakes. Kept in logarithms, with the stakes last."""

    def __init__(self, claims: tuple[int, ...], stakes: Stakes) -> None:
        self.stakes = np.array(stakes.sizes)
        self._start = np.log(stakes.shares)
        self.by_stake = np.tile(self._start, (*claims, 1))

    def bet(self, payoff: Floats) -> None:
        """Settle a round. No payoff loses a whole stake, and each has a mean of at most 0 if its claim is true."""
        self.by_stake += np.log1p(payoff[..., None] * self.stakes)

    def reset(self, claims: Mask | slice = slice(None)) -> None:
        self.by_stake[claims] = self._start

    def log(self) -> Floats:
        return log_sum(self.by_stake)


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    total: Floats = np.logaddexp.reduce(logs, axis=axis)
    return total


def proved_gap(by_stake: Floats, staked: Floats, log_threshold: float) -> Floats:
    """A mean payoff that is refuted as well as 0 is, or 0 where that is not. `staked` sums each stake over the bets.

    Were the mean at most Δ, each share times exp(−Δ × staked) would be a supermartingale. By Jensen's inequality
    their sum is at least the capital times exp(−Δ × the mean of `staked`, weighted by the shares).
    """
    capital = log_sum(by_stake)
    exposure = (np.exp(by_stake - capital[..., None]) * staked).sum(axis=-1)
    gap: Floats = np.maximum(capital - log_threshold, 0) / np.maximum(exposure, 1e-9)
    return gap


def blend_of_others(values: Floats, log_weights: Floats) -> Floats:
    """For each of two or more players, the weighted mean of the others' values. A player is a column."""
    top = log_weights.argmax()
    weights = np.exp(log_weights - log_weights[top])
    others = weights.sum() - weights
    others[top] = 1
    blend: Floats = ((values @ weights)[..., None] - weights * values) / others
    # The favourite may hold nearly all the weight, and subtracting it would leave only rounding error.
    rest = log_weights.copy()
    rest[top] = -np.inf
    weights = np.exp(rest - rest.max())
    blend[..., top] = values @ weights / weights.sum()
    return blend
