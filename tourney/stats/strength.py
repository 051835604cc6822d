"""The strength model: what the results say about how strong each player is. All of it is an estimate."""

from dataclasses import field, replace

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.stats.logistic import ELO, blur, logistic
from tourney.stats.maximum import chances_of_largest
from tourney.stats.meetings import Meetings
from tourney.stats.posterior import Gaussian, Pairs, posterior_of, prior_spread
from tourney.stats.prior import USUAL_CENTRE, Prior

_OPPONENTS_SAMPLED = 128
Z_95 = 1.96


@frozen
class Strengths:
    """Strengths are in log-odds: a's expected score against b is 1 / (1 + exp(b − a)).

    `covariance` is that of the seats in `front`. Everyone else is treated as independent.
    """

    mean: Floats
    deviation: Floats
    front: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    covariance: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    centre: float = USUAL_CENTRE  # the Elo of a strength of 0
    relative: "Strengths | None" = None  # see `Posterior`
    converged: bool = True  # False where the fit ran out of steps, and so may be off by more than its intervals say

    @property
    def for_order(self) -> "Strengths":
        """For questions about who is above whom. Its units mean nothing."""
        return self.relative or self

    def sample(self, draws: int, rng: np.random.Generator) -> Floats:
        """Plausible strengths, one row a draw."""
        noise = rng.standard_normal((draws, len(self.mean)))
        linked = noise[:, self.front] @ np.linalg.cholesky(self.covariance).T
        noise *= self.deviation
        noise[:, self.front] = linked
        noise += self.mean
        return noise

    def only(self, seats: Ints) -> "Strengths":
        """The same estimates for these seats alone, numbered from 0 in the order given."""
        place = np.full(len(self.mean), -1)
        place[seats] = np.arange(len(seats))
        kept = place[self.front] >= 0
        covariance = self.covariance[kept][:, kept]
        front, relative = place[self.front[kept]], self.relative and self.relative.only(seats)
        mean, deviation = self.mean[seats], self.deviation[seats]
        return Strengths(mean, deviation, front, covariance, self.centre, relative, self.converged)

    def covariance_with(self, seats: Ints) -> Floats:
        """A row for everyone, and a column for each of these."""
        block = np.zeros((len(self.mean), len(seats)))
        block[seats, np.arange(len(seats))] = self.deviation[seats] ** 2
        place = np.full(len(self.mean), -1)
        place[self.front] = np.arange(len(self.front))
        linked = np.flatnonzero(place[seats] >= 0)
        block[np.ix_(self.front, linked)] = self.covariance[:, place[seats[linked]]]
        return block

    def anchored(self, seat: int, elo: float) -> "Strengths":
        """Each one's difference from this seat, whose Elo is given. It is for the intervals alone."""
        variance = self.deviation**2 + self.deviation[seat] ** 2 - 2 * self.covariance_with(np.array([seat]))[:, 0]
        variance[seat] = 0
        return Strengths(self.mean - self.mean[seat], np.sqrt(variance.clip(0)), centre=elo, converged=self.converged)

    def chances(self, among: Mask) -> Floats:
        """Each player's estimated chance of being the strongest of those marked."""
        return self.for_order.plain_chances(among)

    def plain_chances(self, among: Mask) -> Floats:
        """From this Gaussian as it stands, which is a little generous to outsiders."""
        chances = np.zeros(len(self.mean))
        if among.any():
            kept, loose = among[self.front], among.copy()
            loose[self.front] = False
            front, rest = self.front[kept], np.flatnonzero(loose)
            chances[np.concatenate([front, rest])] = chances_of_largest(
                self.mean[front], self.covariance[kept][:, kept], self.mean[rest], self.deviation[rest]
            )
        return chances

    def scores(self, against: Mask) -> tuple[Floats, Floats, Floats]:
        """Each player's expected score against the others marked, with the ends of a 95% interval."""
        seats = np.flatnonzero(against)
        if len(seats) < 2:
            seats = np.arange(len(self.mean))
        if len(seats) < 2:
            return np.full(len(seats), 0.5), np.zeros(len(seats)), np.ones(len(seats))
        # The opponents' average is uncertain too, which matters in a small field.
        variance = self.deviation**2
        own = np.isin(np.arange(len(variance)), seats)
        shared = (variance[seats].sum() - own * variance) / (len(seats) - own) ** 2
        margin = Z_95 * np.sqrt(variance + shared)
        if len(seats) > _OPPONENTS_SAMPLED:
            quantiles = (np.arange(_OPPONENTS_SAMPLED) + 0.5) / _OPPONENTS_SAMPLED
            seats = seats[np.argsort(self.mean[seats])][(quantiles * len(seats)).astype(int)]
            counted = np.ones((1, len(seats)), bool)
        else:
            counted = np.arange(len(variance))[:, None] != seats
        gaps = self.mean[:, None] - self.mean[seats]
        factor = blur(variance[seats] * (1 - 1 / (len(seats) - 1)))
        score, low, high = (
            (logistic(factor * (gaps + side * margin[:, None])) * counted).sum(axis=1) / counted.sum(axis=1)
            for side in (0, -1, 1)
        )
        return score, low, high


def fit_strengths(meetings: Meetings, ratings: Floats | None = None) -> Strengths:
    """With ratings, NaN for the unrated, the fit must not decide a place.

    A player without a game or a rating gets the field's average, and does not affect anyone else's estimate.
    """
    ratings = np.full(meetings.players, np.nan) if ratings is None else ratings
    known = ~np.isnan(ratings)
    known[meetings.a] = known[meetings.b] = True
    seats, place = np.flatnonzero(known), np.cumsum(known) - 1
    prior = Prior(ratings[seats])
    if not len(meetings.a) and not prior.informative:
        return Strengths(np.zeros(meetings.players), np.full(meetings.players, prior_spread()), centre=prior.centre)
    games, score = meetings.games.astype(np.float64), meetings.taken
    draws, scores = float((games - meetings.swing).sum()), meetings.scores if meetings.has_scores else None
    fit = posterior_of(Pairs(len(seats), place[meetings.a], place[meetings.b], games, score, draws, scores), prior)
    mean, stretched = fit.strengths.mean, fit.scale_doubt * fit.strengths.mean[fit.strengths.front]
    strengths = replace(
        fit.strengths,
        variance=fit.strengths.variance + (fit.scale_doubt * mean) ** 2,
        covariance=fit.strengths.covariance + np.outer(stretched, stretched),
    )
    unknown = float(np.hypot(fit.spread, mean[prior.rated].std() if prior.informative else 0))
    return replace(
        _seated(strengths, seats, meetings.players, unknown),
        # The rated keep their average rating.
        centre=prior.centre - (float(mean[prior.rated].mean()) / ELO if prior.rated.any() else 0),
        relative=_seated(fit.relative, seats, meetings.players, unknown * _size(fit.relative) / _size(fit.strengths)),
        converged=fit.converged,
    )


def _seated(fit: Gaussian, seats: Ints, players: int, unknown: float) -> Strengths:
    mean, deviation = np.zeros(players), np.full(players, unknown)
    mean[seats], deviation[seats] = fit.mean, np.sqrt(fit.variance)
    return Strengths(mean, deviation, seats[fit.front], fit.covariance)


def _size(fit: Gaussian) -> float:
    return float(np.sqrt(np.mean(fit.mean**2 + fit.variance)))
