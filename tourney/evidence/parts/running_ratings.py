"""Running ratings from results alone. They steer bets and suggestions, and prove nothing by themselves."""

from copy import copy

import numpy as np

from tourney.domain.arrays import Floats, Ints, RunningState
from tourney.stats.pair_table import Grouping

_PRIOR_VARIANCE = 1.5  # in log-odds
_PRIOR_GAMES = 4.0
_USUAL_EDGE, _USUAL_GAMES = 0.35, 12.0  # of a favourite, and how many games that guess is worth
_LEAST_NOISE = 0.05
_SWEEPS = 40


class Ratings(RunningState):
    def __init__(self, players: int) -> None:
        self.mean = np.zeros(players)
        self.variance = np.full(players, _PRIOR_VARIANCE)
        self._games = self._swings = _PRIOR_GAMES
        self._favourites_gain, self._favourites_swings = _USUAL_EDGE * _USUAL_GAMES, _USUAL_GAMES

    @property
    def noise(self) -> float:
        """The mean square of 2S − 1: 1 for wins and losses, and less with draws or shares of a score."""
        return max(self._swings / self._games, _LEAST_NOISE)

    @property
    def usual_stake(self) -> float:
        """What would have been best to stake on every favourite so far."""
        return max(self._favourites_gain / self._favourites_swings, 0)

    def copy(self) -> "Ratings":
        ratings = copy(self)
        ratings.mean, ratings.variance = self.mean.copy(), self.variance.copy()
        return ratings

    def edge(self, a: Ints, b: Ints) -> Floats:
        """2S − 1, as a should expect it against b."""
        variance = self.variance[a] + self.variance[b]
        edge: Floats = np.tanh((self.mean[a] - self.mean[b]) / np.sqrt(4 + np.pi / 2 * variance))
        return edge

    def add(self, a: Ints, b: Ints, a_score: Floats) -> None:
        if len(a) == 1:
            self._filter(a, b, a_score)
            self._count(a_score, np.ones(1))
        elif len(a):
            self.fit(a, b, a_score, np.ones(len(a)))

    def _count(self, a_score: Floats, times: Floats) -> None:
        self._games += float(times.sum())
        self._swings += float((times * (2 * a_score - 1) ** 2).sum())

    def _filter(self, a: Ints, b: Ints, a_score: Floats) -> None:
        expected, seats = (1 + self.edge(a, b)) / 2, np.concatenate([a, b])
        swing = float(np.sign(expected[0] - 0.5) * (2 * a_score[0] - 1))
        self._favourites_gain += swing
        self._favourites_swings += swing**2
        slope, variance = expected * (1 - expected), self.variance[seats]
        gain = variance / (self.noise + slope * variance.sum())
        self.mean[seats] += gain * (a_score - expected) * (1, -1)
        self.variance[seats] *= 1 - gain * slope

    def fit(self, a: Ints, b: Ints, a_score: Floats, times: Floats) -> None:
        """Many games at once, whatever their order: damped Newton steps from the ratings so far."""
        players, before = len(self.mean), self.mean.copy()
        pairs = Grouping(a, b)
        games, scored = pairs.sums(times) / self.noise, pairs.sums(times * a_score) / self.noise
        a, b = pairs.keys
        for _ in range(_SWEEPS):
            expected = (1 + np.tanh((self.mean[a] - self.mean[b]) / 2)) / 2
            surprise, slope = scored - games * expected, games * expected * (1 - expected)
            pull = np.bincount(a, surprise, players) - np.bincount(b, surprise, players)
            precision = 1 / self.variance + np.bincount(a, slope, players) + np.bincount(b, slope, players)
            self.mean += (0.6 * (pull + (before - self.mean) / self.variance) / precision).clip(-0.5, 0.5)
        self.variance = 1 / precision
        self._count(a_score, times)
