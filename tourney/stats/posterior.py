"""A Gaussian approximation to the Bradley-Terry posterior, averaged over the field's unknown spread.

Expectation propagation (Minka, 2001): each game is replaced by the Gaussian, in the difference of its
players' strengths, that moves the posterior's mean and variance as the game itself would. A Laplace
fit at the mode is simpler, and too unsure of a leader.
"""

import math
from dataclasses import dataclass

import numpy as np

from tourney.stats.arrays import Floats, Ints
from tourney.stats.maximum import levelled

ELO = float(np.log(10) / 400)  # one Elo point, in log-odds
_SPREADS = np.geomspace(10, 1600, 45) * ELO
_TYPICAL_SPREAD = 180 * ELO
_SPREAD_DOUBT = 0.6  # the prior deviation of its logarithm
_LOG_PRIOR = -0.5 * (np.log(_SPREADS / _TYPICAL_SPREAD) / _SPREAD_DOUBT) ** 2
_PRECISIONS = _SPREADS[:, None] ** -2.0

IN_FULL_UP_TO = 256  # players; beyond, only the front-runners keep their covariance
FRONT = 48
_WON = np.array([[1.0], [0.0]])
_DECISIVE_GAMES_ASSUMED = 4
_FULL_STEPS = 5
_MOST_STEPS = 30
_SETTLED = 0.03  # in standard deviations


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs with their games and a's total score. Every player is in at least one."""

    players: int
    a: Ints
    b: Ints
    games: Floats
    score: Floats
    draws: int  # in all

    def by_player(self, for_a: Floats, for_b: Floats) -> Floats:
        total = np.bincount(self.a, for_a, self.players) + np.bincount(self.b, for_b, self.players)
        return np.asarray(total, np.float64)


@dataclass(frozen=True)
class Posterior:
    mean: Floats
    variance: Floats
    front: Ints
    covariance: Floats  # of the front
    spread: float


def logistic(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * x)


def blur(variance: Floats) -> Floats:
    """The mean of logistic(x) for a Gaussian x is close to logistic(blur × its mean)."""
    return 1 / np.sqrt(1 + np.pi / 8 * variance)


def prior_spread() -> float:
    return _spread(_normalised(_LOG_PRIOR))


def posterior_of(pairs: Pairs) -> Posterior:
    return _in_full(pairs) if pairs.players <= IN_FULL_UP_TO else _by_messages(pairs)


def _worth_of_a_game(pairs: Pairs, even_games: float) -> float:
    """Draws make scores vary less than coin tosses do, so each game says more: a quasi-likelihood.

    A score's variance is p (1 − p) less a quarter of the chance of a draw. `even_games` is the sum
    of 4 p (1 − p), which is the number of games if all are even.
    """
    decisive = max(even_games - pairs.draws, even_games * (1 - pairs.draws / float(pairs.games.sum())) / 2)
    return (even_games + _DECISIVE_GAMES_ASSUMED) / (decisive + _DECISIVE_GAMES_ASSUMED)


class _Sites:
    """The Gaussians that stand in for one win and one loss of each pair."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.results = np.array([pairs.score, pairs.games - pairs.score])
        self.counts = self.results * _worth_of_a_game(pairs, float(pairs.games.sum()))
        self.weight = np.full(self.counts.shape, 0.19)  # those of a first game in a typical field
        self.pull = np.tile(0.52 * (2 * _WON - 1), len(pairs.a))
        self.steps = 0

    def totals(self) -> tuple[Floats, Floats]:
        """Each pair's Gaussian: its precision, and its precision times its mean."""
        return (self.counts * self.weight).sum(axis=0), (self.counts * self.pull).sum(axis=0)

    def refine(self, posterior_gap: Floats, gap_variance: Floats) -> None:
        """Take one game out of the posterior, and see what putting the real one back would do."""
        own_share = np.minimum(self.counts, 1)
        variance = 1 / np.maximum(1 / gap_variance - own_share * self.weight, _PRECISIONS[-1])
        gap = variance * (posterior_gap / gap_variance - own_share * self.pull)
        factor = blur(variance)
        expected = logistic(factor * gap)
        curvature = factor**2 * expected * (1 - expected)
        scale = 1 / (1 - own_share * variance * curvature)
        # Long runs of one result make full steps overshoot.
        self.steps += 1
        step = 1 if self.steps <= _FULL_STEPS else 0.6
        self.weight += step * (scale * curvature - self.weight)
        self.pull += step * (scale * (factor * (_WON - expected) + gap * curvature) - self.pull)
        if self.pairs.draws:
            factor = blur(gap_variance)
            expected = logistic(factor * posterior_gap)
            even_games = 4 * float((self.pairs.games * factor * expected * (1 - expected)).sum())
            self.counts = self.results * _worth_of_a_game(self.pairs, even_games)


def _over_spreads(precision: Floats, pull: Floats) -> tuple[Floats, Floats]:
    """For independent Gaussian observations: each spread's probability, and the variances under it."""
    variances = 1 / (precision + _PRECISIONS)
    evidence = 0.5 * (variances @ pull**2 + np.log(variances * _PRECISIONS).sum(axis=1))
    return _normalised(evidence + _LOG_PRIOR), variances


def _normalised(logs: Floats) -> Floats:
    weights: Floats = np.exp(logs - logs.max())
    return weights / float(weights.sum())


def _spread(probabilities: Floats) -> float:
    return float(np.sqrt(probabilities @ _SPREADS**2))


def _in_full(pairs: Pairs) -> Posterior:
    """In the eigenbasis of the pairs' precision matrix, every spread's posterior is diagonal."""
    a, b, size = pairs.a, pairs.b, pairs.players
    mean, sites = np.zeros(size), _Sites(pairs)
    links = np.zeros((size, size))
    for _ in range(_MOST_STEPS):
        weight, pull = sites.totals()
        links[a, b] = links[b, a] = -weight
        links.flat[:: size + 1] = pairs.by_player(weight, weight)
        precision, basis = np.linalg.eigh(links)
        pull = pairs.by_player(pull, -pull) @ basis
        probabilities, variances = _over_spreads(precision, pull)
        means = (variances * pull) @ basis.T
        previous, mean = mean, probabilities @ means
        means -= mean
        covariance = (basis * (probabilities @ variances)) @ basis.T + (means.T * probabilities) @ means
        variance = covariance.diagonal()
        gap_variance, moved = variance[a] + variance[b] - 2 * covariance[a, b], mean - previous
        if sites.steps and ((moved[a] - moved[b]) ** 2 / gap_variance).max() < _SETTLED**2:
            break
        sites.refine(mean[a] - mean[b], gap_variance)
    covariance = levelled(levelled(covariance, np.ones(size)), 1 / covariance.diagonal())
    return Posterior(mean, covariance.diagonal().copy(), np.arange(size), covariance, _spread(probabilities))


class _Messages:
    """At a cost in proportion to the pairs: variances by belief propagation, means by a sparse solve."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs, self.sites = pairs, _Sites(pairs)
        self.mean, self.known = np.zeros(pairs.players), np.zeros(pairs.players)
        self.to_a = self.to_b = self.weight = np.zeros(len(pairs.a))

    def fit(self, log_spread: float) -> float:
        """Settle under one spread. Returns the slope there of the log-posterior of the log-spread."""
        pairs, a, b, prior = self.pairs, self.pairs.a, self.pairs.b, math.exp(-2 * log_spread)
        for step in range(_MOST_STEPS):
            weight, pull = self.sites.totals()
            for _ in range(2):
                a_alone = 1 / (prior + self.known[a] - self.to_a)
                b_alone = 1 / (prior + self.known[b] - self.to_b)
                self.to_a, self.to_b = weight / (1 + weight * b_alone), weight / (1 + weight * a_alone)
                self.known = pairs.by_player(self.to_a, self.to_b)
            mean = _solve(pairs, weight, prior, pairs.by_player(pull, -pull), self.mean)
            moved, self.mean, self.weight = mean - self.mean, mean, weight
            # The slope is a small difference of large sums, so this has to settle further.
            if step and (moved**2 * (self.known + prior)).mean() < (_SETTLED / 10) ** 2:
                break
            self.sites.refine(mean[a] - mean[b], 1 / (weight + 1 / (a_alone + b_alone)))
        surplus = float(((self.mean**2 + 1 / (self.known + prior)) * prior - 1).sum())
        return surplus - (log_spread - math.log(_TYPICAL_SPREAD)) / _SPREAD_DOUBT**2


def _likeliest_spread(messages: _Messages) -> tuple[float, Floats]:
    """By secants. Also how far each mean moves with one standard deviation of the spread.

    Pairing neighbours hides the spread, so even a large race leaves it in real doubt.
    """
    lowest, highest = np.log(_SPREADS[[0, -1]])
    here = math.log(_TYPICAL_SPREAD)
    slope = messages.fit(here)
    step = math.copysign(0.3, slope)
    for _ in range(8):
        here, last_slope, last_mean = here + step, slope, messages.mean
        slope = messages.fit(here)
        curvature = max((last_slope - slope) / step, _SPREAD_DOUBT**-2)
        swing = (messages.mean - last_mean) / step / math.sqrt(curvature)
        step = float(np.clip(slope / curvature, max(-0.7, lowest - here), min(0.7, highest - here)))
        if abs(step) < 0.05:
            break
    return math.exp(here), swing


def _by_messages(pairs: Pairs) -> Posterior:
    a, b, size, messages = pairs.a, pairs.b, pairs.players, _Messages(pairs)
    spread, swing = _likeliest_spread(messages)
    mean, weight, to_a, to_b, prior = messages.mean, messages.weight, messages.to_a, messages.to_b, spread**-2
    variance = 1 / (messages.known + prior) + swing**2
    hope = mean + 2 * np.sqrt(variance)
    # The last survivors of a long event are known closely, and mostly through each other.
    games = pairs.by_player(pairs.games, pairs.games)
    busiest = np.lexsort((-hope, -games))[: FRONT // 4]
    hope[busiest] = np.inf
    front = np.sort(np.argsort(-hope, kind="stable")[:FRONT])
    place = np.full(size, -1)
    place[front] = np.arange(FRONT)
    inside = (place[a] >= 0) & (place[b] >= 0)
    precision = np.diag(pairs.by_player(np.where(inside, weight, to_a), np.where(inside, weight, to_b))[front])
    row, column = place[a[inside]], place[b[inside]]
    precision[row, column] = precision[column, row] = -weight[inside]
    covariance = np.linalg.inv(precision + prior * np.eye(FRONT)).astype(np.float64)
    covariance += np.outer(swing[front], swing[front])
    variance[front] = covariance.diagonal()
    return Posterior(mean, variance, front, covariance, spread)


def _solve(pairs: Pairs, weight: Floats, prior: float, pull: Floats, start: Floats) -> Floats:
    """The means under one spread, by preconditioned conjugate gradients."""

    def times(vector: Floats) -> Floats:
        flow = weight * (vector[pairs.a] - vector[pairs.b])
        return pairs.by_player(flow, -flow) + prior * vector

    diagonal = pairs.by_player(weight, weight) + prior
    mean, residual = start, pull - times(start)
    direction = residual / diagonal
    error = first_error = (residual * direction).sum()
    for _ in range(100):
        if error <= 1e-3 * first_error or error < 1e-12:
            break
        pushed = times(direction)
        step = error / (direction * pushed).sum()
        mean, residual = mean + step * direction, residual - step * pushed
        error, last_error = (residual**2 / diagonal).sum(), error
        direction = residual / diagonal + error / last_error * direction
    centred: Floats = mean - mean.mean()
    return centred
