"""What a point of a score is worth as evidence, learned from the event.

Each point is a small game, won with log-odds of `scale` × the gap in strength. Points come in runs, so `dispersion` of
them count as one independent point: a quasi-likelihood.
"""

import math

import numpy as np

from tourney.domain.arrays import Floats
from tourney.stats.logistic import blur, logistic

_MATCHES_ASSUMED = 1.0  # of independent points, before any are seen
_SHARE_OF_LUCK = 0.6  # in the variance of the scores of a typical field
_SCALE_DOUBT = 0.2  # the prior deviation of the logarithm of the scale, given the dispersion
_MAGNIFIED = 0.9  # A match of n independent points has about √(1 + this × (n − 1)) times the log-odds of one.
_FREAK = 6.0  # a squared surprise, in variances, beyond which a score counts for less


class Scoring:
    def __init__(self, sums: Floats, games: Floats, won: Floats) -> None:
        """By pair: the sums of the scores, and all its games with a's total result, scored or not."""
        self.games, self.won, self.doubt = games, won, _SCALE_DOUBT
        self.matches, self.results, self.points, self.taken = sums.T[:4]
        self.products = sums.T[4:]
        self.trust = np.ones(len(sums))
        self.stretch = 0.0  # the logarithm of how much more decisive a lead is than the dispersion suggests
        even = np.full(len(sums), 0.5)
        self._set_dispersion(_SHARE_OF_LUCK * self._squared_errors(even), even)

    @property
    def counts(self) -> Floats:
        """The independent points that a won, and those that b won."""
        counts: Floats = np.array([self.taken, self.points - self.taken]).clip(0) * self.trust / self.dispersion
        return counts

    def learn(self, gap: Floats, variance: Floats) -> None:
        """One step towards what fits the posterior of each pair's gap."""
        factor = self.scale * blur(self.scale**2 * variance)
        share = logistic(factor * gap).clip(1e-6, 1 - 1e-6)
        doubt = (factor * share * (1 - share)) ** 2 * variance
        # One freak must neither make a player nor make every other score look like noise.
        luck = self.dispersion * self.points * share * (1 - share)
        surprise = (self.taken - share * self.points) ** 2 / np.maximum(luck, 1e-12)
        self.trust = 1 - (1 - _FREAK / np.maximum(surprise, _FREAK)) / np.maximum(self.matches, 1)
        self._learn_stretch(gap, variance)
        self._set_dispersion(self.trust**2 * (self._squared_errors(share) + self.products[0] * doubt), share, doubt)

    def _squared_errors(self, share: Floats) -> Floats:
        """In points. Errors in shares would overstate the luck where a lopsided match also ends sooner."""
        points_squared, both, taken_squared = self.products
        errors: Floats = (taken_squared - 2 * share * both + share**2 * points_squared).clip(0)
        return errors

    def _set_dispersion(self, errors: Floats, share: Floats, doubt: Floats | float = 0.0) -> None:
        if_independent = float(self.points @ np.maximum(share * (1 - share) - doubt, 0))
        length = float(self.points.sum() / self.matches.sum())
        assumed = _MATCHES_ASSUMED * length / 4
        self.dispersion = (float(errors.sum()) + assumed) / (if_independent + assumed)
        independent = length / self.dispersion
        self.scale = math.exp(-self.stretch) / math.sqrt(1 + _MAGNIFIED * max(independent - 1, 0))

    def _learn_stretch(self, gap: Floats, variance: Floats) -> None:
        """Strengths must also predict who won, which is what makes them Elo."""
        factor = blur(variance)
        expected = logistic(factor * gap)
        slope = self.games * factor * expected * (1 - expected)
        pull = float((self.won - self.games * expected) @ gap - slope @ variance) - self.stretch / _SCALE_DOUBT**2
        self.doubt = (float(slope @ (gap**2 + variance)) + _SCALE_DOUBT**-2) ** -0.5
        self.stretch += max(-0.2, min(pull * self.doubt**2, 0.2))
