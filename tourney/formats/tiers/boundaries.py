"""A ranking cut into tiers, and how far each player is from the nearest line."""

import numpy as np

from tourney.stats.arrays import Floats, Ints


def cut(scores: Floats, sizes: Ints, lot: Floats) -> Ints:
    """Each player's tier by score, counted from 1. The lot breaks ties."""
    tiers = np.zeros(len(scores), np.int64)
    tiers[np.lexsort((-lot, -scores))] = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    return tiers


def neighbours(scores: Floats, sizes: Ints) -> tuple[Floats, Floats, Floats, Floats]:
    """For each tier: the last score above it, its own first and last, and the first below it.

    Empty tiers are skipped over, and beyond the ends the scores are infinite.
    """
    ranked = np.concatenate([[np.inf], -np.sort(-scores), [-np.inf]])
    ends = sizes.cumsum()
    starts = ends - sizes
    return ranked[starts], ranked[starts + 1], ranked[ends], ranked[ends + 1]


def gaps(scores: Floats, sizes: Ints, tiers: Ints) -> Floats:
    """How far each score is from the nearest in another tier: Karpov and Zhang's empirical gap."""
    above, _, _, below = neighbours(scores, sizes)
    nearest: Floats = np.minimum(above[tiers - 1] - scores, scores - below[tiers - 1])
    return nearest
