"""What is believed before any game: strength = slope × rating + a normal deviation of unknown spread.

Ratings may be about right, on some other scale (even upside down), or useless. The results weigh these three views.
"""

import math

import numpy as np

from tourney.domain.arrays import Floats
from tourney.stats.logistic import ELO

SPREADS = np.geomspace(10, 1600, 45) * ELO
SPREAD_DOUBT = 0.6  # the prior deviation of its logarithm
USUAL_CENTRE = 1500.0
_TYPICAL_SPREAD = 180 * ELO
_TYPICAL_ERROR = 90 * ELO  # of ratings that are about right
_VIEWS = np.array([[0.7], [0.1], [0.2]])
_SIZE_DOUBT = 0.45


def how_usual(sizes: Floats) -> Floats:
    """A further weight on fields of these deviations, for questions of order.

    The wide prior that intervals need keeps outsiders on every shortlist, in case the whole field is level.
    """
    weights: Floats = np.exp(-((np.log(sizes / _TYPICAL_SPREAD) / _SIZE_DOUBT) ** 2) / 2)
    return weights


class Prior:
    """Its arrays have a row for each view."""

    def __init__(self, ratings: Floats) -> None:
        """In Elo, with NaN for the unrated."""
        self.rated = ~np.isnan(ratings)
        self.centre = float(ratings[self.rated].mean()) if self.rated.any() else USUAL_CENTRE
        self.ratings = np.where(self.rated, ratings - self.centre, 0) * ELO
        self.variety = float(self.ratings @ self.ratings) / max(int(self.rated.sum()) - 1, 1)
        self.informative = self.variety > 0
        views, typical = np.ones((1, 1)), np.array([[_TYPICAL_SPREAD]])
        self._slope = self._slope_variance = np.zeros((1, 1))
        if self.informative:
            # Ratings that hardly differ leave most of a typical field's spread unexplained.
            error = math.sqrt(max(_TYPICAL_ERROR**2, _TYPICAL_SPREAD**2 - self.variety))
            views, typical = _VIEWS, np.array([[error], [0.7 * _TYPICAL_SPREAD], [_TYPICAL_SPREAD]])
            other_scale = _TYPICAL_SPREAD / math.sqrt(self.variety)
            self._slope = np.array([[0.88], [0.2 * other_scale], [0]])
            self._slope_variance = np.array([[0.18], [0.7 * other_scale], [0]]) ** 2
        self._log_views, self._log_typical = np.log(views), np.log(typical)
        self.log_typical_spread = float((views * self._log_typical).sum())

    def weigh(self, spreads: Floats, precision: Floats, pull: Floats) -> tuple[Floats, Floats, Floats]:
        """For each spread, given what the games then say of the slope: its log-weight, and the slope's two moments."""
        widening = 1 + self._slope_variance * precision
        slope = (self._slope + self._slope_variance * pull) / widening
        fit = (self._slope_variance * pull**2 + self._slope * (2 * pull - self._slope * precision)) / widening
        odd = (np.log(spreads) - self._log_typical) / SPREAD_DOUBT
        logs = self._log_views + (fit - np.log(widening) - odd**2) / 2
        total = np.logaddexp.reduce(logs, axis=0)
        views = np.exp(logs - total)
        mean = (views * slope).sum(axis=0)
        return total, mean, (views * (self._slope_variance / widening + (slope - mean) ** 2)).sum(axis=0)

    def unexplained(self, slope_squared: float) -> Floats:
        """The further variance of each unrated player: what a rating would have accounted for."""
        variance: Floats = ~self.rated * slope_squared * self.variety
        return variance
