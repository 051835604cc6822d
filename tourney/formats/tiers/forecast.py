"""Estimates of how close the players at the lines really are. They never place anyone."""

import numpy as np

from tourney.formats.guaranteed import TYPICAL_SPREAD
from tourney.stats.arrays import Floats, Ints, Mask
from tourney.stats.strength import Strengths

_FIELDS_IMAGINED = 200
_OPPONENTS_IMAGINED = 64


def typical_strengths(players: int) -> Strengths:
    return Strengths(np.zeros(players), np.full(players, TYPICAL_SPREAD))


def closest_calls(strengths: Strengths, staying: Mask, unplaced: Mask, room: Ints) -> tuple[Floats, Floats]:
    """In each of many plausible fields, the gap in score across the closest line, and the score at that line."""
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
