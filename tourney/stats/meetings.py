"""Head-to-head records: all that the strength model knows of an event."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.stats.pair_table import Grouping

SCORE_SUMS = 7
_LEADS = np.array([1, 0, -1])  # of a win, a draw and a loss
_MOST_POINTS = 60  # However high a score runs, it weighs less than this many points.


def score_sums(games: Floats, a_score: Floats, turned: Mask) -> Floats:
    """What each match adds to its pair's sums: a row a match, from a's side unless it is turned.

    The columns are 1, the result, the weight of the points played, the side's part of that weight, and the three
    products of those two. A match without a score adds nothing.
    """
    total = games.sum(axis=0)
    scored, weight = total > 0, total / (1 + total / _MOST_POINTS)
    taken = weight * np.where(turned, games[1], games[0]) / np.where(scored, total, 1)
    result = np.where(turned, 1 - a_score, a_score)
    return np.column_stack([scored, scored * result, weight, taken, weight**2, weight * taken, taken**2])


def fraction_sums(score: Floats) -> Floats:
    """A row a match: how far its score is from the win, draw or loss that it counts as; and how much less it swings."""
    swing = 2 * score - 1
    return np.column_stack([swing - np.sign(swing), np.sign(swing) ** 2 - swing**2])


@frozen
class Meetings:
    """One entry for each pair that has played, with a < b, in order. Wins and losses are a's."""

    players: int
    a: Ints
    b: Ints
    wins: Ints
    draws: Ints
    losses: Ints
    scores: Floats | None = None  # a row a pair, of `score_sums`, where scores are evidence
    fractions: Floats | None = None  # a row a pair, of `fraction_sums`, where any result is fractional

    @classmethod
    def added_up(
        cls,
        players: int,
        a: Ints,
        b: Ints,
        records: NDArray[Any],
        scores: Floats | None = None,
        fractions: Floats | None = None,
    ) -> "Meetings":
        """From rows in any order, each told from its lower seat's side. A record is wins, draws and losses."""
        pairs = Grouping(np.minimum(a, b), np.maximum(a, b))
        lower, higher = pairs.keys
        wins, draws, losses = pairs.sums(records).T
        scores, fractions = (None if rows is None else pairs.sums(rows) for rows in (scores, fractions))
        return cls(players, lower, higher, wins, draws, losses, scores, fractions)

    @classmethod
    def of(cls, players: int, a: Ints, b: Ints, a_score: Floats, games: Floats | None = None) -> "Meetings":
        """From played matches, given in any order and from either side. `games` is as in a `Round`."""
        lower_score = np.where(a < b, a_score, 1 - a_score)
        lead = np.sign(lower_score - 0.5)
        scores = None if games is None else score_sums(games, a_score, a > b)
        fractions = fraction_sums(lower_score) if (2 * lower_score - 1 != lead).any() else None
        return cls.added_up(players, a, b, lead[:, None] == _LEADS, scores, fractions)

    @classmethod
    def counted(cls, players: int, a: Ints, b: Ints, lead: Ints, times: Ints, fractions: Floats) -> "Meetings":
        """From runs of like matches: a's `lead` of 1, 0 or −1, so many `times`, and the runs' `fraction_sums`."""
        turn = np.where(a < b, 1, -1)
        records = ((lead * turn)[:, None] == _LEADS) * times[:, None]
        turned = fractions * np.column_stack([turn, turn**2]) if fractions.any() else None
        return cls.added_up(players, a, b, records, fractions=turned)

    def plus(self, more: "Meetings") -> "Meetings":
        """At a cost that depends on the pairs alone. Both must have scores, or neither."""
        records = np.hstack([(each.wins, each.draws, each.losses) for each in (self, more)]).T
        scored = [each.scores for each in (self, more) if each.scores is not None]
        is_whole = self.fractions is None and more.fractions is None
        return Meetings.added_up(
            more.players,
            np.concatenate([self.a, more.a]),
            np.concatenate([self.b, more.b]),
            records,
            np.vstack(scored) if scored else None,
            None if is_whole else np.vstack([self._fractions, more._fractions]),
        )

    @property
    def has_scores(self) -> bool:
        return self.scores is not None and bool(self.scores.any())

    @property
    def games(self) -> Ints:
        return self.wins + self.draws + self.losses

    @property
    def margin(self) -> Floats:
        """a's total score, less b's."""
        return self.wins - self.losses + self._fractions[:, 0]

    @property
    def swing(self) -> Floats:
        """The sum of each match's squared margin. Without fractions, the matches that had a winner."""
        return self.wins + self.losses - self._fractions[:, 1]

    @property
    def taken(self) -> Floats:
        """a's total score."""
        return (self.games + self.margin) / 2

    @property
    def _fractions(self) -> Floats:
        return np.zeros((len(self.a), 2)) if self.fractions is None else self.fractions
