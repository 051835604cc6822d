"""A Gaussian approximation to the Bradley-Terry posterior, averaged over the field's unknown spread.

Expectation propagation (Minka, 2001): each game is replaced by the Gaussian, in the difference of its
players' strengths, that moves the posterior's mean and variance as the game itself would. A Laplace
fit at the mode is simpler, and too unsure of a leader.
"""

import math

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.domain.values import frozen
from tourney.stats.logistic import blur, logistic
from tourney.stats.maximum import levelled
from tourney.stats.prior import SPREAD_DOUBT, SPREADS, Prior, how_usual
from tourney.stats.scoring import Scoring

_PRECISIONS = SPREADS[:, None] ** -2.0

IN_FULL_UP_TO = 256  # players; beyond, only the front-runners keep their covariance
FRONT = 48
_DECISIVE_GAMES_ASSUMED = 4
_FULL_STEPS = 5
_MOST_STEPS = 30
_SETTLED = 0.03  # in standard deviations


@frozen
class Pairs:
    """Distinct pairs with their games and a's total score."""

    players: int
    a: Ints
    b: Ints
    games: Floats
    score: Floats
    draws: float  # in all, with a fractional score S as 4 S (1 − S) of one
    scores: Floats | None = None  # as in `Meetings`, if there are any

    def by_player(self, for_a: Floats, for_b: Floats) -> Floats:
        total = np.bincount(self.a, for_a, self.players) + np.bincount(self.b, for_b, self.players)
        return np.asarray(total, np.float64)


@frozen
class Gaussian:
    mean: Floats
    variance: Floats
    front: Ints
    covariance: Floats  # of the front


@frozen
class Posterior:
    strengths: Gaussian
    # Doubt about the spread stretches the field and never turns it over, but one Gaussian for all spreads allows both.
    relative: Gaussian  # in units that grow with the spread, and so the one to ask about the order
    spread: float
    scale_doubt: float  # the deviation of a further factor on all strengths, from not knowing what a point is worth
    converged: bool  # False where it ran out of steps while the estimates were still moving


def prior_spread() -> float:
    nothing = np.zeros(len(SPREADS))
    return _spread(_normalised(Prior(np.zeros(0)).weigh(SPREADS, nothing, nothing)[0]))


def posterior_of(pairs: Pairs, prior: Prior) -> Posterior:
    return _in_full(pairs, prior) if pairs.players <= IN_FULL_UP_TO else _by_messages(pairs, prior)


def _worth_of_a_game(pairs: Pairs, even_games: float) -> float:
    """Draws make scores vary less than coin tosses do, so each game says more: a quasi-likelihood.

    A score's variance is p (1 − p) less a quarter of the chance of a draw. `even_games` is the sum
    of 4 p (1 − p), which is the number of games if all are even.
    """
    decisive = max(even_games - pairs.draws, even_games * (1 - pairs.draws / max(float(pairs.games.sum()), 1)) / 2)
    return (even_games + _DECISIVE_GAMES_ASSUMED) / (decisive + _DECISIVE_GAMES_ASSUMED)


class _Sites:
    """The Gaussians that stand in for one win and one loss of each pair, and for one point won and one lost."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.results = np.array([pairs.score, pairs.games - pairs.score])
        self.scoring = None if pairs.scores is None else Scoring(pairs.scores, pairs.games, pairs.score)
        if self.scoring:  # A score implies its result, which must not count twice.
            self.results -= [self.scoring.results, self.scoring.matches - self.scoring.results]
        self._count(_worth_of_a_game(pairs, float(pairs.games.sum())))
        self.won = np.resize([1.0, 0.0], (len(self.counts), 1))
        # Those of a first game in a typical field.
        self.weight = np.tile(0.19 * self.scale**2, len(pairs.a))
        self.pull = np.tile(0.52 * self.scale * (2 * self.won - 1), len(pairs.a))
        self.steps = 0

    @property
    def scale_doubt(self) -> float:
        return self.scoring.doubt if self.scoring else 0.0

    def totals(self) -> tuple[Floats, Floats]:
        """Each pair's Gaussian: its precision, and its precision times its mean."""
        return (self.counts * self.weight).sum(axis=0), (self.counts * self.pull).sum(axis=0)

    def refine(self, posterior_gap: Floats, gap_variance: Floats) -> None:
        """Take one game out of the posterior, and see what putting the real one back would do."""
        own_share = np.minimum(self.counts, 1)
        variance = 1 / np.maximum(1 / gap_variance - own_share * self.weight, _PRECISIONS[-1])
        gap = variance * (posterior_gap / gap_variance - own_share * self.pull)
        worth = 1.0
        if self.pairs.draws:
            factor = blur(gap_variance)
            expected = logistic(factor * posterior_gap)
            even_games = 4 * float((self.pairs.games * factor * expected * (1 - expected)).sum())
            worth = _worth_of_a_game(self.pairs, even_games)
        if self.scoring:
            self.scoring.learn(posterior_gap, gap_variance)
        self._count(worth)
        factor = self.scale * blur(self.scale**2 * variance)
        expected = logistic(factor * gap)
        curvature = factor**2 * expected * (1 - expected)
        gain = 1 / (1 - own_share * variance * curvature)
        # Long runs of one result make full steps overshoot.
        self.steps += 1
        step = 1 if self.steps <= _FULL_STEPS else 0.6
        self.weight += step * (gain * curvature - self.weight)
        self.pull += step * (gain * (factor * (self.won - expected) + gap * curvature) - self.pull)

    def _count(self, worth: float) -> None:
        self.counts, self.scale = self.results * worth, np.ones((2, 1))
        if self.scoring:
            self.counts = np.vstack([self.counts, self.scoring.counts])
            self.scale = np.vstack([self.scale, self.scale * self.scoring.scale])


def _normalised(logs: Floats) -> Floats:
    weights: Floats = np.exp(logs - logs.max())
    return weights / float(weights.sum())


def _spread(probabilities: Floats) -> float:
    return float(np.sqrt(probabilities @ SPREADS**2))


class _Mixture:
    """The posterior under every spread, given the games' precision matrix, in whose eigenbasis each is diagonal.

    The further variance of the unrated is integrated out of the games first, and put back afterwards.
    """

    def __init__(self, links: Floats, pull: Floats, prior: Prior, further: Floats) -> None:
        back = np.linalg.inv(np.eye(len(pull)) + further[:, None] * links) if further.any() else None
        precision, basis = np.linalg.eigh(links if back is None else links @ back)
        self.basis = basis if back is None else back @ basis
        self.further = 0.0 if back is None else back * further
        known, ratings = pull @ self.basis, prior.ratings @ basis
        self.variances = 1 / (precision + _PRECISIONS)
        following = self.variances * _PRECISIONS * ratings  # how the means move with the ratings' slope
        logs, slope, slope_variance = prior.weigh(SPREADS, following @ (precision * ratings), following @ known)
        fit = self.variances @ known**2 + np.log(self.variances * _PRECISIONS).sum(axis=1)
        self.probabilities = _normalised(logs + fit / 2)
        self.means = (self.variances * known + slope[:, None] * following) @ self.basis.T
        self.means += 0 if back is None else back @ (further * pull)
        self.swings = np.sqrt(slope_variance)[:, None] * following @ self.basis.T
        self.slope_squared = float(self.probabilities @ (slope**2 + slope_variance))

    def moments(self, probabilities: Floats, units: Floats) -> tuple[Floats, Floats]:
        """The mean and the covariance, with each spread's posterior measured in its own unit."""
        means, weights = self.means / units[:, None], probabilities / units**2
        mean = probabilities @ means
        means -= mean
        within = (self.basis * (weights @ self.variances)) @ self.basis.T + (self.swings.T * weights) @ self.swings
        return mean, within + weights.sum() * self.further + (means.T * probabilities) @ means

    def relative_moments(self) -> tuple[Floats, Floats]:
        # How far apart the players are under each spread. The first direction is their common level.
        squares = (self.means**2 + self.swings**2).sum(axis=1) + self.variances[:, 1:].sum(axis=1)
        sizes = np.sqrt(squares / (len(self.basis) - 1))
        probabilities = self.probabilities * how_usual(sizes)
        # With the root, chances come closest to those from sampling every spread's own posterior.
        return self.moments(probabilities / probabilities.sum(), np.sqrt(sizes))


def _in_full(pairs: Pairs, prior: Prior) -> Posterior:
    a, b, size = pairs.a, pairs.b, pairs.players
    mean, sites, slope_squared = np.zeros(size), _Sites(pairs), 0.6
    links = np.zeros((size, size))
    for _ in range(_MOST_STEPS):
        weight, pull = sites.totals()
        links[a, b] = links[b, a] = -weight
        links.flat[:: size + 1] = pairs.by_player(weight, weight)
        mixture = _Mixture(links, pairs.by_player(pull, -pull), prior, prior.unexplained(slope_squared))
        previous, slope_squared = mean, mixture.slope_squared
        mean, covariance = mixture.moments(mixture.probabilities, np.ones(len(SPREADS)))
        variance = covariance.diagonal()
        gap_variance, moved = variance[a] + variance[b] - 2 * covariance[a, b], mean - previous
        converged = sites.steps > 0 and ((moved[a] - moved[b]) ** 2 / gap_variance).max(initial=0) < _SETTLED**2
        if converged:
            break
        sites.refine(mean[a] - mean[b], gap_variance)
    plain, relative = _whole(mean, covariance), _whole(*mixture.relative_moments())
    return Posterior(plain, relative, _spread(mixture.probabilities), sites.scale_doubt, bool(converged))


def _whole(mean: Floats, covariance: Floats) -> Gaussian:
    covariance = levelled(levelled(covariance, np.ones(len(mean))), 1 / covariance.diagonal())
    return Gaussian(mean, covariance.diagonal().copy(), np.arange(len(mean)), covariance)


class _Messages:
    """At a cost in proportion to the pairs: variances by belief propagation, means by a sparse solve."""

    def __init__(self, pairs: Pairs, prior: Prior) -> None:
        self.pairs, self.prior, self.sites = pairs, prior, _Sites(pairs)
        self.mean = self.known = self.precision = np.zeros(pairs.players)
        # The means with a slope of 0, how they move with it, and how far with one deviation of it.
        self.unaided = self.following = self.slope_swing = np.zeros(pairs.players)
        self.slope, self.slope_variance = 0.8, 0.0
        self.to_a = self.to_b = self.weight = np.zeros(len(pairs.a))
        self.settled = False  # under the latest spread

    def fit(self, log_spread: float) -> float:
        """Settle under one spread. Returns the gradient there of the log-posterior of the log-spread."""
        pairs, a, b, spread = self.pairs, self.pairs.a, self.pairs.b, math.exp(log_spread)
        for step in range(_MOST_STEPS):
            self.precision = 1 / (spread**2 + self.prior.unexplained(self.slope**2 + self.slope_variance))
            weight, pull = self.sites.totals()
            for _ in range(2):
                certainty = self.precision + self.known
                a_alone, b_alone = 1 / (certainty[a] - self.to_a), 1 / (certainty[b] - self.to_b)
                self.to_a, self.to_b = weight / (1 + weight * b_alone), weight / (1 + weight * a_alone)
                self.known = pairs.by_player(self.to_a, self.to_b)
            mean = self._means(weight, pairs.by_player(pull, -pull), spread)
            moved, self.mean, self.weight = mean - self.mean, mean, weight
            # The gradient is a small difference of large sums, so this has to settle further.
            self.settled = step > 0 and float((moved**2 * (self.known + self.precision)).mean()) < (_SETTLED / 10) ** 2
            if self.settled:
                break
            self.sites.refine(mean[a] - mean[b], 1 / (weight + 1 / (a_alone + b_alone)))
        squares = (self.mean - self.slope * self.prior.ratings) ** 2 + 1 / (self.known + self.precision)
        surplus = float((squares * self.precision - 1) @ self.precision) * spread**2
        return surplus - (log_spread - self.prior.log_typical_spread) / SPREAD_DOUBT**2

    def _means(self, weight: Floats, pull: Floats, spread: float) -> Floats:
        self.unaided = _solve(self.pairs, weight, self.precision, pull, self.unaided)
        if not self.prior.informative:
            return self.unaided
        ratings = self.prior.ratings
        held = self.precision * ratings
        self.following = _solve(self.pairs, weight, self.precision, held, self.following)
        known = np.maximum(held @ (ratings - self.following), 0)
        _, slope, variance = self.prior.weigh(np.array([spread]), known, np.asarray(held @ self.unaided))
        self.slope, self.slope_variance = slope.item(), variance.item()
        self.slope_swing = math.sqrt(self.slope_variance) * self.following
        return self.unaided + self.slope * self.following


def _likeliest_spread(messages: _Messages) -> tuple[float, Floats, bool]:
    """By secants. Also how far each mean moves with one standard deviation of the spread, and whether it was found.

    Pairing neighbours hides the spread, so even a large race leaves it in real doubt.
    """
    lowest, highest = np.log(SPREADS[[0, -1]])
    here = messages.prior.log_typical_spread
    slope = messages.fit(here)
    step = math.copysign(0.3, slope)
    for _ in range(8):
        here, last_slope, last_mean = here + step, slope, messages.mean
        slope = messages.fit(here)
        curvature = max((last_slope - slope) / step, SPREAD_DOUBT**-2)
        swing = (messages.mean - last_mean) / step / math.sqrt(curvature)
        step = float(np.clip(slope / curvature, max(-0.7, lowest - here), min(0.7, highest - here)))
        if abs(step) < 0.05:
            return math.exp(here), swing, True
    return math.exp(here), swing, False


def _by_messages(pairs: Pairs, prior: Prior) -> Posterior:
    a, b, size, messages = pairs.a, pairs.b, pairs.players, _Messages(pairs, prior)
    spread, swing, found = _likeliest_spread(messages)
    mean, weight, to_a, to_b = messages.mean, messages.weight, messages.to_a, messages.to_b
    swings = np.array([swing, messages.slope_swing])
    variance = 1 / (messages.known + messages.precision) + (swings**2).sum(axis=0)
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
    covariance = np.linalg.inv(precision + np.diag(messages.precision[front])).astype(np.float64)
    covariance += swings[:, front].T @ swings[:, front]
    variance[front] = covariance.diagonal()
    fit = Gaussian(mean, variance, front, covariance)
    return Posterior(fit, fit, spread, messages.sites.scale_doubt, found and messages.settled)


def _solve(pairs: Pairs, weight: Floats, prior: Floats, pull: Floats, start: Floats) -> Floats:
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
    centred: Floats = mean - (mean @ prior) / prior.sum()
    return centred
