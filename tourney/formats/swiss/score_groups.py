"""Pairing within score groups. Players are places in the order of points, counted from 0."""

from itertools import pairwise

import numpy as np

from tourney.domain.arrays import Floats, Mask
from tourney.formats.pairing.matching import FREE, Allowed, complete_matching, nearest_pairs


def pair_within_groups(points: Floats, allowed: Allowed, due_the_bye: Mask) -> list[int] | None:
    """Each place's partner, or None if no full round exists. In an odd field, the place after the last is the bye."""
    size = len(points)
    partner = [FREE] * (size + size % 2)
    if size % 2:
        lowest = int(np.flatnonzero(due_the_bye)[-1])
        partner[lowest], partner[size] = size, lowest
    floating: list[int] = []
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(points)) + 1).tolist(), size]):
        # Those who came down choose first.
        group = floating + [place for place in range(start, end) if partner[place] == FREE]
        _pair_among(group, allowed, partner)
        floating = [place for place in group if partner[place] == FREE]
    complete_matching(
        partner, lambda one, other: due_the_bye[min(one, other)] if size in (one, other) else allowed(one, other)
    )
    return None if FREE in partner else partner


def _pair_among(group: list[int], allowed: Allowed, partner: list[int]) -> None:
    pairs = nearest_pairs(np.array(group, np.int64), lambda one, other: allowed(group[one], group[other]))
    for one, other in np.column_stack(pairs).tolist():
        partner[one], partner[other] = other, one
