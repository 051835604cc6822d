"""Ranking by points, and the tie-breaks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tourney.stats.arrays import Floats, Ints
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths

_TIE_BREAKS = (
    "the model's estimate of strength, which weighs whom each has played",
    "the results between the tied players",
    "the points of the opponents each has beaten, a draw counting half (Sonneborn-Berger)",
    "lot, as the results cannot separate them",
)
_SAME_STRENGTH = 1e-4  # in log-odds; far above rounding error, far below anything results can show


def _exact_strength_order(meetings: Meetings, strengths: Strengths) -> Floats:
    """Once all have met equally often, equal scores are equal in the model; its fit only nearly says so."""
    a, b, games = meetings.a, meetings.b, meetings.games
    players = np.count_nonzero(np.bincount(np.concatenate([a, b])))
    if not len(a) or 2 * len(a) < players * (players - 1) or games.min() < games.max():
        return strengths.mean
    margin = meetings.wins - meetings.losses
    total = np.bincount(a, margin, meetings.players) - np.bincount(b, margin, meetings.players)
    return total.astype(np.float64)


@dataclass(frozen=True)
class Ranking:
    points: Floats
    tie_breaks: Floats  # a row for each tie-break; more is better
    order: Ints

    @classmethod
    def of(cls, points: Floats, meetings: Meetings, strengths: Strengths, seed: int) -> "Ranking":
        size = len(points)
        strength = _exact_strength_order(meetings, strengths)
        by_model = np.lexsort((strength, points))
        step = (np.diff(points[by_model]) != 0) | (np.diff(strength[by_model]) > _SAME_STRENGTH)
        level = np.zeros(size)
        level[by_model[1:]] = np.cumsum(step)

        a, b = meetings.a, meetings.b
        margin = (meetings.wins - meetings.losses) * (level[a] == level[b])
        direct = np.bincount(a, margin, size) - np.bincount(b, margin, size)
        a_took, b_took = meetings.wins + meetings.draws / 2, meetings.losses + meetings.draws / 2
        beaten = np.bincount(a, a_took * points[b], size) + np.bincount(b, b_took * points[a], size)
        lot = np.random.default_rng(seed).random(size)
        tie_breaks = np.array([level, direct, beaten.round(6), lot])
        return cls(points, tie_breaks, np.lexsort(-tie_breaks[::-1]))

    def explain_ties(self, order: Ints, names: Sequence[str]) -> dict[int, str]:
        """A sentence for each of these seats that is level on points with the next or the one before."""
        ahead, behind = order[:-1], order[1:]
        tied = self.points[ahead] == self.points[behind]
        ahead, behind = ahead[tied], behind[tied]
        deciding = (self.tie_breaks[:, ahead] != self.tie_breaks[:, behind]).argmax(axis=0)
        ties = list(zip(ahead.tolist(), behind.tolist(), deciding.tolist(), strict=True))
        return {
            upper: f"Level on points with {names[lower]}, and ahead by {_TIE_BREAKS[rule]}."
            for upper, lower, rule in ties
        } | {
            lower: f"Level on points with {names[upper]}, and behind by {_TIE_BREAKS[rule]}."
            for upper, lower, rule in ties
        }
