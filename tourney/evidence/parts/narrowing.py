"""Bounds on fixed mean scores that only ever narrow, and the tiers that bounds leave possible."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, RunningState
from tourney.evidence.parts.intervals import TiltMixture

# Most of the weight goes to the tilts for 100 to 10,000 matches. One step is cheap enough to take after every round.
MIXTURE = TiltMixture(3.0 * 0.64 ** np.arange(22), 1 / (1 + ((np.arange(22) - 5) / 2.5) ** 2), newton_steps=1)


class NarrowingBounds(RunningState):
    """Each player's pair fails with probability at most `alpha`. What they have once proved stays proved."""

    def __init__(self, players: int, alpha: float) -> None:
        self.low, self.high = np.zeros(players), np.ones(players)
        self._alpha = alpha

    def narrow(self, least: Floats, most: Floats, matches: Floats) -> None:
        """Each total score so far is known to lie between `least` and `most`."""
        won, lost = MIXTURE.lower_bound(np.array([least, matches - most]), matches, self._alpha / 2)
        self.low = np.minimum(np.maximum(self.low, won), self.high)
        self.high = np.maximum(np.minimum(self.high, 1 - lost), self.low)


def possible_tiers(low: Floats, high: Floats, sizes: Ints) -> tuple[Ints, Ints]:
    """The best and the worst tier, counted from 1, that each player has in any ranking within the bounds."""
    surely_ahead = len(low) - np.sort(low).searchsorted(high, side="right")
    surely_behind = np.sort(high).searchsorted(low, side="left")
    ends = sizes.cumsum()
    return ends.searchsorted(surely_ahead + 1) + 1, ends.searchsorted(len(low) - surely_behind) + 1
