"""Groups of players that never met, which would make a log's ratings mislead."""

import numpy as np

from tourney.domain.arrays import Ints
from tourney.stats.meetings import Meetings


def groups(meetings: Meetings) -> Ints:
    """By seat, the lowest seat to which a chain of games leads."""
    lowest = np.arange(meetings.players)
    while True:
        a, b = lowest[meetings.a], lowest[meetings.b]
        if (a == b).all():
            return lowest
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
