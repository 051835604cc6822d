"""Bounds on a mean score that hold after every match at once."""

import numpy as np

from tourney.domain.arrays import Floats

# Each tilt is sharpest at one number of matches: the largest at a handful, the smallest near a million.
_TILTS = 4.0 * 0.6 ** np.arange(14)
_WEIGHTS = 1 / (3 + np.arange(14)) ** 2
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())


def lower_bound(total: Floats, matches: Floats, alpha: float) -> Floats:
    """A bound that the mean expected score ever falls below with probability at most `alpha`.

    Scores lie in [0, 1] and their expectations may drift. For a tilt λ and the true mean m,
    exp(λ total) / (1 − m + m e^λ)^matches is at most a supermartingale, and so is a mixture over λ.
    The bound is the m at which that mixture equals 1 / alpha.
    """
    # In a large field, most players share their record with others.
    records, record_of = np.unique(total + 1j * matches, return_inverse=True)
    total, matches = records.real, records.imag
    gain = total[:, None] * _TILTS + _LOG_WEIGHTS
    low, high = np.zeros(len(total)), np.ones(len(total))
    for _ in range(20):
        middle = (low + high) / 2
        terms = gain - matches[:, None] * np.log1p(middle[:, None] * np.expm1(_TILTS))
        refuted = np.exp(np.minimum(terms + np.log(alpha), 1)).sum(axis=1) >= 1
        low, high = np.where(refuted, middle, low), np.where(refuted, high, middle)
    return low[record_of]


def score_bounds(least: Floats, most: Floats, matches: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Both bounds, when each total score is only known to lie between `least` and `most`."""
    return lower_bound(least, matches, alpha / 2), 1 - lower_bound(matches - most, matches, alpha / 2)
