"""What would make a log's ratings mislead: a favoured side, and groups that never met."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from tourney.stats.arrays import Floats, Ints
from tourney.stats.meetings import Meetings

_BEYOND_LUCK = NormalDist().inv_cdf(1 - 0.01 / 2)
_LEAST_EDGE = 0.005  # in score a game. A large log can show a smaller one, which is not worth a warning.


class SideBias(NamedTuple):
    first_scores: float  # between equals
    lopsided: int | None  # whoever had one side far more often than a lot would give them
    first_share: float  # of that player's games


def side_bias(players: int, a: Ints, b: Ints, a_score: Floats, times: Ints) -> SideBias | None:
    """Mantel's test, pair by pair, so that strong players who mostly come first are not taken for a bias.

    Only the pairs that met both ways round have a say.
    """
    _, pair = np.unique(np.minimum(a, b) * players + np.maximum(a, b), return_inverse=True)
    score, first = np.where(a < b, a_score, 1 - a_score), a < b  # of the lower seat
    games, as_first, total, squares, scored_first = (
        np.bincount(pair, times * each) for each in (1, first, score, score**2, score * first)
    )
    balance = as_first * (games - as_first) / games
    surplus = float((scored_first - as_first * total / games).sum())
    variance = float((balance * (squares - total**2 / games) / np.maximum(games - 1, 1)).sum())
    if variance < 1e-9 or abs(surplus) < _BEYOND_LUCK * np.sqrt(variance):
        return None
    if abs(edge := surplus / float(balance.sum()) / 2) < _LEAST_EDGE:
        return None
    firsts, seconds = np.bincount(a, times, players), np.bincount(b, times, players)
    uneven = np.abs(firsts - seconds) / np.sqrt(np.maximum(firsts + seconds, 1))
    most = int(uneven.argmax())
    is_clear = uneven[most] > NormalDist().inv_cdf(1 - 0.01 / 2 / players)
    return SideBias(0.5 + edge, most if is_clear else None, float(firsts[most] / max(firsts[most] + seconds[most], 1)))


def groups(meetings: Meetings) -> Ints:
    """By seat, the lowest seat to which a chain of games leads."""
    lowest = np.arange(meetings.players)
    while ((a := lowest[meetings.a]) != (b := lowest[meetings.b])).any():
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest
