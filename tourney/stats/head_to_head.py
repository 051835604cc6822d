"""Each pair's results, side by side."""

from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.stats.pair_table import PairTable

_ROUNDING = 1e-6


class Margins(NamedTuple):
    """An entry for each pair that has met."""

    a: Ints
    b: Ints
    margin: Floats  # a's total score, less b's
    swing: Floats  # the sum of each game's squared margin


class HeadToHead(PairTable):
    """The lower seat comes first. With x for its margin in a game, and s = 1 where it had the first side and else −1,
    the columns are the sums of 1, s, x, x² and s x."""

    def __init__(self, players: int) -> None:
        super().__init__(players, 5)

    def add(self, a: Ints, b: Ints, margin: Floats, times: Floats | Ints | Mask | float = 1) -> None:
        """In each game a had the first side, and scored `margin` more than b."""
        rows = self.rows_for(np.minimum(a, b), np.maximum(a, b))
        side = np.sign(b - a)
        np.add.at(self.sums, rows, (np.array([side * side, side, side * margin, margin**2, margin]) * times).T)

    def margins(self, among: Mask | None = None) -> Margins:
        a, b = self.pairs()
        kept = slice(None) if among is None else among[a] & among[b]
        return Margins(a[kept], b[kept], self.sums[kept, 2], self.sums[kept, 3])

    @property
    def games(self) -> Floats:
        return self.sums[:, 0]

    def repeats(self, sides_by_lot: bool) -> tuple[Floats, Mask]:
        """By row: the games beyond the first on each side, and whether any ended differently from that first.

        Where the sides were not by lot, a first side that always wins is only the winner being named first.
        """
        games, side, margin, swing, by_side = self.sums.T
        on_each_side = np.array([games + side, games - side]) / 2
        margins = np.array([margin + by_side, margin - by_side]) / 2
        varied = swing - (margins**2 / np.maximum(on_each_side, _ROUNDING)).sum(axis=0) > _ROUNDING
        if not sides_by_lot:
            varied |= margins.prod(axis=0) < -_ROUNDING
        return np.maximum(on_each_side - 1, 0).sum(axis=0), varied
