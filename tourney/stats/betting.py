"""Capital that is bet against a claim, round by round.

If the claim is true the capital is a non-negative supermartingale, so by Ville's inequality it ever
multiplies by 1/δ with probability at most δ.
"""

import numpy as np

from tourney.stats.arrays import Floats, Mask, Memory

# Each stake suits one size of gap. The small ones are there so that a near-tie is settled in the end.
STAKES = np.array([0.012, 0.035, 0.08, 0.17, 0.42])
SHARES = np.array([0.01, 0.03, 0.12, 0.6, 0.24])
_LOG_SHARES = np.log(SHARES)


class Capital(Memory):
    """One unit for each of several claims, split over the stakes. Kept in logarithms."""

    def __init__(self, claims: int) -> None:
        self._log_shares = np.tile(_LOG_SHARES, (claims, 1))

    def bet(self, payoff: Floats) -> None:
        """Settle a round. Each payoff is at least −2, with a mean of at most 0 if its claim is true."""
        self._log_shares += np.log1p(payoff[:, None] * STAKES)

    def reset(self, claims: Mask | slice = slice(None)) -> None:
        self._log_shares[claims] = _LOG_SHARES

    def log(self) -> Floats:
        total: Floats = np.logaddexp.reduce(self._log_shares, axis=1)
        return total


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
