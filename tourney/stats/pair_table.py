"""Sums by pair of players, for those pairs that have met."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Memory


class PairTable(Memory):
    """A row of `sums` for each ordered pair, sorted by its first player and then its second."""

    def __init__(self, players: int, columns: int) -> None:
        self.players = players
        self.keys = np.zeros(0, np.int64)
        self.sums: Floats = np.zeros((0, columns))

    def rows_for(self, first: Ints, second: Ints) -> Ints:
        """Pairs that are new get a row of zeros, which moves the rows after them."""
        keys = first * self.players + second
        rows = self.keys.searchsorted(keys)
        known = self.keys.searchsorted(keys, "right") > rows
        if known.all():
            return rows
        new = np.unique(keys[~known])
        places = self.keys.searchsorted(new)
        self.keys, self.sums = np.insert(self.keys, places, new), np.insert(self.sums, places, 0, axis=0)
        return self.keys.searchsorted(keys)

    def rows_of(self, firsts: Ints) -> Ints:
        """The rows in which these few players come first."""
        starts, ends = self.keys.searchsorted([firsts * self.players, (firsts + 1) * self.players])
        return np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])

    def pairs(self, rows: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        return np.divmod(self.keys[rows], max(self.players, 1))
