"""Bounds on fixed mean scores that only ever narrow, and the tiers that bounds leave possible."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Memory

# Each tilt is sharpest at one number of matches. Most of the weight goes to those from 100 to 10,000.
_TILTS = 3.0 * 0.64 ** np.arange(22)
_WEIGHTS = 1 / (1 + ((np.arange(22) - 5) / 2.5) ** 2)
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())
_GROWTH = np.expm1(_TILTS)


def lower_bound(total: Floats, matches: Floats, alpha: float) -> Floats:
    """A bound that the expected score ever falls below with probability at most `alpha`.

    For a tilt λ and the true mean m, exp(λ total) / (1 − m + m e^λ)^matches is a supermartingale, and so is a mixture
    over λ. Every m at which the mixture reaches 1 / alpha is refuted. Where `intervals` bisects for the largest, this
    stops just short of it, and is cheap enough to check after every round.
    """
    gain, matches = total[..., None] * _TILTS + (_LOG_WEIGHTS + np.log(alpha)), np.maximum(matches, 1)[..., None]
    refuted_by_one = (np.expm1(gain / matches) / _GROWTH).max(axis=-1, initial=0)
    # The mixture's logarithm falls and is convex in m, so a Newton step from a refuted m lands on a refuted m.
    growth = refuted_by_one[..., None] * _GROWTH
    terms = np.exp(gain - matches * np.log1p(growth))
    mixture, slope = np.maximum(terms.sum(axis=-1), 1), (terms * matches * _GROWTH / (1 + growth)).sum(axis=-1)
    bound: Floats = refuted_by_one + np.log(mixture) * mixture / slope
    return bound


class NarrowingBounds(Memory):
    """Each player's pair fails with probability at most `alpha`. What they have once proved stays proved."""

    def __init__(self, players: int, alpha: float) -> None:
        self.low, self.high = np.zeros(players), np.ones(players)
        self._alpha = alpha

    def narrow(self, least: Floats, most: Floats, matches: Floats) -> None:
        """Each total score so far is known to lie between `least` and `most`."""
        won, lost = lower_bound(np.array([least, matches - most]), matches, self._alpha / 2)
        self.low = np.minimum(np.maximum(self.low, won), self.high)
        self.high = np.maximum(np.minimum(self.high, 1 - lost), self.low)


def possible_tiers(low: Floats, high: Floats, sizes: Ints) -> tuple[Ints, Ints]:
    """The best and the worst tier, counted from 1, that each player has in any ranking within the bounds."""
    surely_ahead = len(low) - np.sort(low).searchsorted(high, side="right")
    surely_behind = np.sort(high).searchsorted(low, side="left")
    ends = sizes.cumsum()
    return ends.searchsorted(surely_ahead + 1) + 1, ends.searchsorted(len(low) - surely_behind) + 1
