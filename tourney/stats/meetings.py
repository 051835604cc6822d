"""Head-to-head records: all that the strength model knows of an event."""

from dataclasses import dataclass

import numpy as np

from tourney.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Meetings:
    """One entry for each pair that has played, with a < b, in order. Wins and losses are a's."""

    players: int
    a: Ints
    b: Ints
    wins: Ints
    draws: Ints
    losses: Ints

    @classmethod
    def of(cls, players: int, a: Ints, b: Ints, a_score: Floats) -> "Meetings":
        """Sum up played matches, given in any order and from either side."""
        pairs, pair_of = np.unique(np.minimum(a, b) * players + np.maximum(a, b), return_inverse=True)
        lower_score = np.where(a < b, a_score, 1 - a_score)
        wins, draws, losses = (
            np.bincount(pair_of[lower_score == score], minlength=len(pairs)) for score in (1, 0.5, 0)
        )
        lower, higher = np.divmod(pairs, max(players, 1))
        return cls(players, lower, higher, wins, draws, losses)

    @property
    def games(self) -> Ints:
        return self.wins + self.draws + self.losses
