"""Head-to-head records: all that the strength model knows of an event."""

from dataclasses import dataclass

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask

SCORE_SUMS = 7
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


@dataclass(frozen=True)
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
    def of(cls, players: int, a: Ints, b: Ints, a_score: Floats, games: Floats | None = None) -> "Meetings":
        """Sum up played matches, given in any order and from either side. `games` is as in a `Round`."""
        pairs, pair_of = np.unique(np.minimum(a, b) * players + np.maximum(a, b), return_inverse=True)
        lower_score = np.where(a < b, a_score, 1 - a_score)
        lead = np.sign(lower_score - 0.5)
        wins, draws, losses = (np.bincount(pair_of[lead == each], minlength=len(pairs)) for each in (1, 0, -1))
        fractions = _summed(pair_of, fraction_sums(lower_score)) if (2 * lower_score - 1 != lead).any() else None
        lower, higher = np.divmod(pairs, max(players, 1))
        scores = None if games is None else _summed(pair_of, score_sums(games, a_score, a > b))
        return cls(players, lower, higher, wins, draws, losses, scores, fractions)

    @classmethod
    def counted(cls, players: int, a: Ints, b: Ints, lead: Ints, times: Ints, fractions: Floats) -> "Meetings":
        """From runs of like matches: a's `lead` of 1, 0 or −1, so many `times`, and the runs' `fraction_sums`."""
        pairs, pair_of = np.unique(np.minimum(a, b) * players + np.maximum(a, b), return_inverse=True)
        turn = np.where(a < b, 1, -1)
        records = _summed(pair_of, ((lead * turn)[:, None] == [1, 0, -1]) * times[:, None]).astype(np.int64)
        sums = _summed(pair_of, fractions * np.column_stack([turn, turn**2])) if fractions.any() else None
        return cls(players, *np.divmod(pairs, players), records[:, 0], records[:, 1], records[:, 2], None, sums)

    def plus(self, more: "Meetings") -> "Meetings":
        """At a cost that depends on the pairs alone. Both must have scores, or neither."""
        keys = np.concatenate([each.a * more.players + each.b for each in (self, more)])
        pairs, pair_of = np.unique(keys, return_inverse=True)
        lower, higher = np.divmod(pairs, max(more.players, 1))
        records = np.hstack([(each.wins, each.draws, each.losses) for each in (self, more)]).T
        wins, draws, losses = _summed(pair_of, records).T.astype(np.int64)
        scored = [each.scores for each in (self, more) if each.scores is not None]
        scores = _summed(pair_of, np.vstack(scored)) if scored else None
        whole = self.fractions is None and more.fractions is None
        fractions = None if whole else _summed(pair_of, np.vstack([self._fractions, more._fractions]))
        return Meetings(more.players, lower, higher, wins, draws, losses, scores, fractions)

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


def _summed(pair_of: Ints, rows: Floats | Ints) -> Floats:
    return np.column_stack([np.bincount(pair_of, column) for column in rows.T]).astype(np.float64)
