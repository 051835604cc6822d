"""Pairing neighbours in estimated strength. Players are places in that order, counted from 0."""

import numpy as np

from tourney.formats.history import History
from tourney.stats.arrays import Ints
from tourney.stats.matching import FREE, complete_matching

FRONT_RUNNERS = 4
_WINDOW = 12  # how far down the order a player looks for an opponent
_REMATCH_COST = 6.0  # in places, for each earlier meeting
_SAME_SIDE_COST = 0.0
_SIDE_LIMIT = 2
_LOPSIDED_COST = 30.0


def pair_neighbours(seats: Ints, history: History, max_meetings: int | None) -> Ints:
    """Each place's partner, or FREE where `max_meetings` leaves none."""
    size = len(seats)
    places, steps = np.arange(size)[:, None], np.arange(1, min(_WINDOW, size - 1) + 1)
    below = np.minimum(places + steps, size - 1)
    met = history.times_paired(seats[places], seats[below])
    cost = steps + _REMATCH_COST * met * (below >= FRONT_RUNNERS)
    balance = history.side_balance[seats]
    cost += _LOPSIDED_COST * (balance[places] * balance[below] >= _SIDE_LIMIT**2)
    if max_meetings is not None:
        cost[met >= max_meetings] = np.inf
    choices = np.take_along_axis(np.where(np.isinf(cost), places, below), cost.argsort(kind="stable"), axis=1)

    partner = [FREE] * size
    for place, wanted in enumerate(choices.tolist()):
        if partner[place] == FREE:
            for other in wanted:
                if other != place and partner[other] == FREE:
                    partner[place], partner[other] = other, place
                    break
    if partner.count(FREE) > 1:
        barred = history.barred(seats, max_meetings) if max_meetings else [set()] * size
        complete_matching(partner, lambda one, other: other not in barred[one])
    return np.array(partner, np.int64)
