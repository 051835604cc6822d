"""A sharper score for one simulated run than "the winner was, or was not, the best".

Many fields could have produced the same results. The share of them in which the winner is the best
has the same average over runs as the plain yes or no, and about a third of its noise. The true field
is weighed among fields proposed from the results alone (conditional importance sampling), so the
average is unbiased however poor the proposals are.
"""

import numpy as np

from tourney.simulation.play import Referee
from tourney.stats.posterior import ELO, blur, logistic

_FIELDS = 150
_MOST_PLAYERS = 128  # beyond, the true field takes nearly all the weight


def in_hindsight(referee: Referee, winner: int, spread: float) -> tuple[float, float]:
    """The chance that the winner is the best, and the Elo lost, for a normal field without draws."""
    truth, size = referee.players.merit * ELO, referee.size
    if size > _MOST_PLAYERS:
        return float(truth.argmax() == winner), float(truth.max() - truth[winner]) / ELO
    meetings = referee.meetings()
    a, b, wins, games = meetings.a, meetings.b, meetings.wins, meetings.games
    prior = (spread * ELO) ** -2

    mean, covariance, precision = np.zeros(size), np.zeros((size, size)), np.zeros((size, size))
    for _ in range(4):
        factor = blur(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
        expected = logistic(factor * (mean[a] - mean[b]))
        weight, surplus = games * factor * expected * (1 - expected), wins - games * expected
        precision[a, b] = precision[b, a] = -weight
        np.fill_diagonal(precision, np.bincount(a, weight, size) + np.bincount(b, weight, size) + prior)
        covariance[:] = np.linalg.inv(precision)
        mean += covariance @ (np.bincount(a, surplus, size) - np.bincount(b, surplus, size) - prior * mean)

    offsets = referee.rng.standard_normal((_FIELDS, size)) @ np.linalg.cholesky(covariance).T
    offsets[0] = truth - mean
    fields = mean + offsets
    gaps = fields[:, a] - fields[:, b]
    softplus = np.maximum(gaps, 0) + np.log1p(np.exp(-np.abs(gaps)))
    logs = gaps @ wins - softplus @ games + (offsets @ precision * offsets - prior * fields**2).sum(axis=1) / 2
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    lost = fields.max(axis=1) - fields[:, winner]
    return float(weights @ (lost == 0)), float(weights @ lost) / ELO
