"""Which of several Gaussians is the largest. By quadrature, so that equals get equal chances."""

import numpy as np

from tourney.domain.arrays import Floats

_NODES = np.linspace(-3.5, 4.5, 25)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_LEVELS = 96


def _normal_cdf(x: Floats) -> Floats:
    """Within 0.0002, and never quite 0."""
    x = x.clip(-7, 7)
    cdf: Floats = 1 / (1 + np.exp(x * (-1.5976 - 0.070566 * x * x)))
    return cdf


def levelled(covariance: Floats, weights: Floats) -> Floats:
    """The same differences, with the common level chosen to leave the weighty nearly independent."""
    shares = weights / weights.sum()
    with_level = covariance @ shares
    centred = covariance - with_level - with_level[:, None] + shares @ with_level
    result: Floats = centred + shares**2 @ (centred.diagonal() / (1 - shares))
    return result


def chances_of_largest(mean: Floats, covariance: Floats, rest_mean: Floats, rest_deviation: Floats) -> Floats:
    """Chances for a correlated few, followed by those for an independent rest.

    Given one value of the few, the others are treated as independent. That is exact for two, and
    for any number that are independent.
    """
    if len(mean) > 2:
        # Front-runners rise and fall together, which is no help to any of them.
        hope = mean / np.sqrt(covariance.diagonal().mean())
        weights = np.exp(1.4 * (hope - hope.max()))
        covariance = levelled(covariance, np.minimum(weights, np.sort(weights)[-3]) + 1e-300)
    deviation = np.sqrt(covariance.diagonal())
    slope = covariance / deviation[:, None]
    left_over = np.sqrt(np.maximum(covariance.diagonal() - slope**2, 1e-12))
    lead, growth = (mean[:, None] - mean) / left_over, (deviation[:, None] - slope) / left_over
    np.fill_diagonal(lead, np.inf)
    beats_all = _normal_cdf(lead.T[:, :, None] + growth.T[:, :, None] * _NODES).prod(axis=0)
    rest = np.zeros(0)
    if len(rest_mean):
        means, deviations = np.concatenate([mean, rest_mean]), np.concatenate([deviation, rest_deviation])
        levels = np.linspace((means - 4 * deviations).max(), (means + 5 * deviations).max(), _LEVELS)
        log_below = np.log(_normal_cdf((levels - means[:, None]) / deviations[:, None]))
        # The chance that the maximum falls between two levels is shared out by each one's hazard there.
        hazard = np.diff(log_below, axis=1)
        between = np.diff(np.exp(log_below.sum(axis=0))) / np.maximum(hazard.sum(axis=0), 1e-300)
        rest = hazard[len(mean) :] @ between
        values = mean[:, None] + deviation[:, None] * _NODES
        beats_all *= np.exp(np.interp(values, levels, log_below[len(mean) :].sum(axis=0)))
    chances = np.concatenate([beats_all @ _WEIGHTS, rest])
    return chances / float(chances.sum())
