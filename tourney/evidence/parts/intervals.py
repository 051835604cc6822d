"""Bounds on a mean score that hold after every match at once."""

import numpy as np

from tourney.domain.arrays import Floats

_GRID = 2.0**-20  # An interval's ends are rounded outwards to this.


class TiltMixture:
    """Scores lie in [0, 1] and their expectations may drift. For a tilt λ and the true mean m,
    exp(λ total) / (1 − m + m e^λ)^matches is at most a supermartingale, and so is a mixture over λ.

    Each tilt is sharpest at one number of matches, so the weights say where the bounds are to be tight.
    """

    def __init__(self, tilts: Floats, weights: Floats, newton_steps: int) -> None:
        self._tilts, self._growth = tilts, np.expm1(tilts)
        self._log_weights = np.log(weights / weights.sum())
        self._newton_steps = newton_steps

    def lower_bound(self, total: Floats, matches: Floats, alpha: float) -> Floats:
        """A bound that the mean expected score ever falls below with probability at most `alpha`.

        Every m at which the mixture reaches 1 / alpha is refuted. Each step comes closer to the largest, from below.
        """
        gain = total[..., None] * self._tilts + (self._log_weights + np.log(alpha))
        matches = np.maximum(matches, 1)[..., None]
        refuted: Floats = (np.expm1(gain / matches) / self._growth).max(axis=-1, initial=0)  # by one tilt alone
        # The mixture's logarithm falls and is convex in m, so a Newton step from a refuted m lands on a refuted m.
        for _ in range(self._newton_steps):
            growth = refuted[..., None] * self._growth
            terms = np.exp(gain - matches * np.log1p(growth))
            mixture = np.maximum(terms.sum(axis=-1), 1)
            slope = (terms * matches * self._growth / (1 + growth)).sum(axis=-1)
            refuted = refuted + np.log(mixture) * mixture / slope
        return refuted


# From a handful of matches to near a million, with enough steps to reach the largest bound.
_FOR_INTERVALS = TiltMixture(4.0 * 0.6 ** np.arange(14), 1 / (3 + np.arange(14)) ** 2, newton_steps=6)


def score_bounds(least: Floats, most: Floats, matches: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Both bounds, when each total score is only known to lie between `least` and `most`."""
    # In a large field, most players share their record with others.
    records, record_of = np.unique(np.array([least, matches - most]) + 1j * matches, return_inverse=True)
    bounds = _FOR_INTERVALS.lower_bound(records.real, records.imag, alpha / 2)
    won, lost = (np.floor(bounds / _GRID) * _GRID)[record_of].reshape(2, -1)
    return won, 1 - lost
