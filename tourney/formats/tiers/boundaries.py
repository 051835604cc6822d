"""A ranking cut into tiers: how far each player is from the nearest line, and how close the lines may really be."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.formats.guaranteed import TYPICAL_SPREAD
from tourney.stats.strength import Strengths

_FIELDS_IMAGINED = 200
_OPPONENTS_IMAGINED = 64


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


def typical_strengths(players: int) -> Strengths:
    return Strengths(np.zeros(players), np.full(players, TYPICAL_SPREAD))


def closest_calls(strengths: Strengths, staying: Mask, unplaced: Mask, room: Ints) -> tuple[Floats, Floats]:
    """In each of many plausible fields, the gap in score across the closest line, and the score at that line.

    These estimates never place anyone.
    """
    imagined = strengths.sample(_FIELDS_IMAGINED, np.random.default_rng(0))
    ranked = -np.sort(-imagined[:, unplaced], axis=1)
    lines = room[room > 0].cumsum()[:-1]
    if not len(lines):
        return np.ones(_FIELDS_IMAGINED), np.full(_FIELDS_IMAGINED, 0.5)
    field = np.arange(_FIELDS_IMAGINED)
    closest = lines[(ranked[:, lines - 1] - ranked[:, lines]).argmin(axis=1)]
    opponents = np.sort(imagined[:, staying], axis=1)[:, :: -(-int(staying.sum()) // _OPPONENTS_IMAGINED)]
    upper, lower = (
        (0.5 + np.tanh((ranked[field, place][:, None] - opponents) / 2) / 2).mean(axis=1)
        for place in (closest - 1, closest)
    )
    # Nobody plays themselves, which stretches the gaps in a small field.
    stretch = 1 + 1 / (staying.sum() - 1)
    return np.maximum((upper - lower) * stretch, 1e-6), (upper + lower) / 2
