"""A model of entries and their graders, fitted to partial rankings.

Each entry has a quality, standard normal beforehand. A grader sees each quality plus normal noise and
ranks what they see (Thurstone's model). How much noise is unknown and differs between graders: each has
one of a few levels, or ranks at random, and the share of graders at each level is learned as well.
The fit is expectation propagation with one factor a ranking.
"""

import math
from collections import deque

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.stats import gaussian

PADDING = -1  # fills the row of a ranking that is shorter than the others

_NOISE = np.array([0.02, 0.1, 0.3, 0.7, 1.5])
# Imaginary graders at each level, and last at random. They keep a small event from trusting its graders blindly.
_PRIOR_GRADERS = np.array([0.3, 0.5, 1.0, 1.0, 0.5, 0.3])
_STEP = 0.6  # of each update; full steps oscillate, because all rankings move at once
_MOST_STEPS = 60
_SETTLED = 2e-3
# A few doubtful graders can keep a fit that has arrived swaying. It has failed only if it is still going somewhere.
_LAST_STEPS, _MOST_DRIFT = 20, 0.5  # the drift over those steps, in standard deviations


@frozen
class Qualities:
    mean: Floats  # by entry
    variance: Floats
    at_random: Floats  # by ranking: the chance that it says nothing about quality
    agreement: Floats  # by ranking: the share of its pairs that the other rankings put in the same order
    converged: bool = True  # False where it ran out of steps while the estimates were still moving


def fit_qualities(entries: int, rankings: Ints) -> Qualities:
    """Each row of `rankings` lists two or more entries, best first, and then padding."""
    if not len(rankings):
        return Qualities(np.zeros(entries), np.ones(entries), np.zeros(0), np.zeros(0))
    real = np.ascontiguousarray(rankings.T != PADDING)  # From here on, arrays are by place and then by ranking.
    entry = np.where(real, rankings.T, 0)
    log_at_random = -np.array([math.lgamma(length + 1) for length in real.sum(axis=0).tolist()])
    shares = _PRIOR_GRADERS / _PRIOR_GRADERS.sum()
    # What each ranking says of each of its entries, as a precision and a precision-weighted mean.
    said_precision, said_pull = np.zeros((2, *entry.shape))
    precision: Floats = np.ones(entries)
    pull: Floats = np.zeros(entries)
    path = deque([pull], maxlen=_LAST_STEPS + 1)  # the latest means
    for _ in range(_MOST_STEPS):
        variance = 1 / (precision[entry] - said_precision)
        mean = (pull[entry] - said_pull) * variance
        log_likelihood, shift, shrink = _learn_from_order(mean, variance, real)
        level, shares = _noise_levels(np.vstack([log_likelihood, log_at_random]), shares)
        moved = (level[:-1] * shift).sum(axis=1)
        lost = (level[:-1] * (shrink - shift**2)).sum(axis=1) + moved**2
        # Doubt about the grader can widen a belief, and a negative precision would make the fit unstable.
        new_precision = 1 / (variance - np.maximum(lost, 0))
        said_precision += _STEP * real * (new_precision - 1 / variance - said_precision)
        said_pull += _STEP * real * ((mean + moved) * new_precision - mean / variance - said_pull)
        precision = 1 + np.bincount(entry.ravel(), said_precision.ravel(), entries).astype(float)
        pull = np.bincount(entry.ravel(), said_pull.ravel(), entries).astype(float)
        path.append(pull / precision)
        if np.abs(path[-1] - path[-2]).max() < _SETTLED:
            converged = True
            break
    else:
        converged = bool((np.abs(path[-1] - path[0]) * np.sqrt(precision)).max() < _MOST_DRIFT)
    return Qualities(path[-1], 1 / precision, level[-1], _agreement(mean, real), converged)


def _learn_from_order(mean: Floats, variance: Floats, real: Mask) -> tuple[Floats, Floats, Floats]:
    """At each noise level: the log chance of each ranking, and how it moves each mean and shrinks each variance."""
    seen_variance = variance[:, None] + _NOISE[:, None] ** 2
    seen_precision, seen_pull = 1 / seen_variance, mean[:, None] / seen_variance
    # What was seen at each place, with what the places above it add, and the same for those below.
    above_precision, above_pull, below_precision, below_pull = np.zeros((4, *seen_variance.shape))
    log_likelihood = np.zeros(seen_variance.shape[1:])
    places = range(len(mean) - 1)
    for step, upper in enumerate([*places, *places[-2::-1], *places[1:]]):
        lower = upper + 1
        upper_variance = 1 / (seen_precision[upper] + above_precision[upper])
        lower_variance = 1 / (seen_precision[lower] + below_precision[lower])
        upper_mean = (seen_pull[upper] + above_pull[upper]) * upper_variance
        lower_mean = (seen_pull[lower] + below_pull[lower]) * lower_variance
        gap_variance = upper_variance + lower_variance
        gap_deviation = np.sqrt(gap_variance)
        lead = (upper_mean - lower_mean) / gap_deviation
        if step < len(places):  # On the first way down, each lead is conditional on the places above alone.
            log_likelihood += real[lower] * gaussian.log_cdf(lead)
        rise, shrink = gaussian.given_positive(lead)
        rise, shrink = real[lower] * rise / gap_deviation, real[lower] * shrink / gap_variance
        kept = 1 - upper_variance * shrink
        below_precision[upper], below_pull[upper] = shrink / kept, (upper_mean * shrink + rise) / kept
        kept = 1 - lower_variance * shrink
        above_precision[lower], above_pull[lower] = shrink / kept, (lower_mean * shrink - rise) / kept
    after = 1 / (seen_precision + above_precision + below_precision)
    gain = variance[:, None] / seen_variance
    shift = gain * ((seen_pull + above_pull + below_pull) * after - mean[:, None])
    return log_likelihood, shift, gain**2 * (seen_variance - after)


def _noise_levels(log_likelihood: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Each grader's chance of each level, and the share of graders at each, by a few steps of EM."""
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=0))
    for _ in range(3):
        level = likelihood * shares[:, None]
        level /= level.sum(axis=0)
        shares = level.sum(axis=1) + _PRIOR_GRADERS
        shares /= shares.sum()
    return level, shares


def _agreement(by_others: Floats, real: Mask) -> Floats:
    agreed = np.zeros(real.shape[1])
    for lower in range(1, len(real)):
        agreed += real[lower] * (np.sign((by_others[:lower] - by_others[lower]).round(9)) + 1).sum(axis=0) / 2
    lengths = real.sum(axis=0)
    shares: Floats = agreed / (lengths * (lengths - 1) / 2)
    return shares
