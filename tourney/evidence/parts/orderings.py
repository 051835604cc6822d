"""Who is proved to be above whom, and the ranks that this leaves open."""

import math

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState

RANKS_SHARE = 0.02  # of the allowed error. The rest goes to the verdict, so that both hold at once.
MOST_ORDERED = 128  # players. In a larger field only the verdict bounds the ranks.


class Orderings(RunningState):
    def __init__(self, players: int) -> None:
        self.above = np.zeros((players, players), bool)

    @property
    def open_claims(self) -> int:
        return max(self.above.size - len(self.above) - int(np.count_nonzero(self.above)), 1)

    def declare(self, log_capital: Floats, error: float) -> None:
        """Entry i, j is the capital bet against j being at least as good as i.

        Until something false is declared, every true claim of that kind is among those left, which share the error.
        """
        due = (log_capital >= math.log(self.open_claims / error)) & ~self.above
        for upper, lower in zip(*np.nonzero(due), strict=True):
            # What was declared first stands, so that an error cannot make a circle.
            if upper != lower and not self.above[lower, upper]:
                uppers, lowers = self.above[:, upper].copy(), self.above[lower].copy()
                uppers[upper] = lowers[lower] = True
                self.above |= np.outer(uppers, lowers)

    def declare_all(self, log_capital: Floats, error: float) -> None:
        """From the highest that each capital has been. Each declaration lowers the bar for the rest."""
        claims = None
        while claims != self.open_claims:
            claims = self.open_claims
            self.declare(log_capital, error)

    def ranks(self, among: Mask) -> Ints:
        """A row a seat: the best and the worst rank among those marked. Zeros for everyone else."""
        above = self.above & among & among[:, None]
        ranks: Ints = np.column_stack([1 + above.sum(axis=0), among.sum() - above.sum(axis=1)]) * among[:, None]
        return ranks


def narrowed(ranks: Ints, further: Ints) -> Ints:
    """The ranks that both allow. After an error they may have none in common, and then the first stand."""
    both = np.column_stack([np.maximum(ranks[:, 0], further[:, 0]), np.minimum(ranks[:, 1], further[:, 1])])
    return np.where(both[:, :1] <= both[:, 1:], both, ranks)


def shared_places(order: Ints, *keys: Floats | Mask) -> Ints:
    """By seat, from 1. Neighbours in the order share a place where all these agree."""
    in_order = np.array(keys)[:, order]
    new = np.ones(len(order), bool)
    new[1:] = (in_order[:, 1:] != in_order[:, :-1]).any(axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = np.maximum.accumulate(np.arange(1, len(order) + 1) * new)
    return places
