"""From the graders' rankings to one ranking: by the paper's scores, or by the model."""

from collections.abc import Sequence

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.formats.entries import NEUTRAL_SCORE, SURELY_AT_RANDOM, EntryRanking, by_score, estimates_for
from tourney.stats import gaussian
from tourney.stats.logistic import ELO
from tourney.stats.rankings import PADDING, Qualities, fit_qualities
from tourney.stats.strength import Strengths

_ELO_A_DEVIATION = 200  # Rankings give quality no scale, so the entries get a typical field's spread.
_REFERENCE_ENTRIES = 400  # a larger field is stood in for by this many, evenly spread

Rankings = Sequence[Sequence[int]]  # each lists entries, best first, and may be of any length


def by_scores(entries: int, rankings: Rankings, rng: np.random.Generator) -> EntryRanking:
    """The paper's scores of k - 1 down to 0, as a share of the most, and averaged.

    With every ranking whole that is the order of the paper's sums. A short or missing ranking leaves
    an entry's expected score as it was, where a sum would lose points.
    """
    table, _ = _comparing(rankings)
    real = table != PADDING
    below = real.sum(axis=1, keepdims=True) - 1
    shares = (below - np.arange(table.shape[1])) / below
    judged = _times_judged(entries, table)
    total = np.bincount(table[real], shares[real], entries)
    score = np.where(judged > 0, total / np.maximum(judged, 1), NEUTRAL_SCORE).round(12)
    return EntryRanking(by_score(score, rng), score, judged)


def by_model(entries: int, rankings: Rankings, rng: np.random.Generator) -> EntryRanking:
    table, compares = _comparing(rankings)
    qualities, judged = fit_qualities(entries, table), _times_judged(entries, table)
    score = _share_beaten(qualities).round(9)
    order = by_score(score, rng)
    scale = _ELO_A_DEVIATION * ELO
    centred = qualities.mean - qualities.mean.mean()
    strengths = Strengths(scale * centred, scale * np.sqrt(qualities.variance), converged=qualities.converged)
    agreement, disagrees = np.full(len(rankings), np.nan), np.zeros(len(rankings), bool)
    agreement[compares] = qualities.agreement
    disagrees[compares] = (qualities.at_random > SURELY_AT_RANDOM) & (qualities.agreement <= 0.5)
    return EntryRanking(order, score, judged, estimates_for(order, judged, strengths, agreement, disagrees, rng))


def _comparing(rankings: Rankings) -> tuple[Ints, Mask]:
    """The rankings of two or more entries as one padded table, and which those are."""
    compares = np.array([len(ranking) > 1 for ranking in rankings], bool)
    width = max(map(len, rankings), default=0)
    rows = [[*ranking, *[PADDING] * (width - len(ranking))] for ranking in rankings if len(ranking) > 1]
    return np.array(rows, np.int64).reshape(len(rows), width), compares


def _times_judged(entries: int, table: Ints) -> Ints:
    return np.bincount(table[table != PADDING], minlength=entries)


def _share_beaten(qualities: Qualities) -> Floats:
    mean, variance, entries = qualities.mean, qualities.variance, len(qualities.mean)
    if entries < 2:
        return np.full(entries, NEUTRAL_SCORE)
    size = min(entries, _REFERENCE_ENTRIES)
    others = np.argsort(mean)[((np.arange(size) + 0.5) * entries / size).astype(int)]
    beats = gaussian.cdf((mean[:, None] - mean[others]) / np.sqrt(variance[:, None] + variance[others]))
    # The half is each entry's tie with itself.
    share: Floats = np.clip((beats.mean(axis=1) * entries - 0.5) / (entries - 1), 0, 1)
    return share
