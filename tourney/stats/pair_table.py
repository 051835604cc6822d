"""Games added up by pair of players: all at once in a `Grouping`, or as they come in a `PairTable`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tourney.domain.arrays import Floats, Ints, RunningState

# Between the keys of one first player and the next. It is fixed, so that a saved table fits a field that has grown.
_STRIDE = np.int64(1 << 24)


class Grouping:
    """Games that agree in all their keys share a row. The rows are in the order of the keys.

    The keys are numbers from 0: the two players, and whatever else keeps games apart, such as their cluster.
    """

    def __init__(self, *keys: Ints) -> None:
        combined = keys[0].astype(np.int64)
        for key in keys[1:]:
            combined = combined * (int(key.max(initial=0)) + 1) + key
        distinct, self.row_of = np.unique(combined, return_inverse=True)  # by game
        self.first_games = np.full(len(distinct), len(combined))  # by row
        np.minimum.at(self.first_games, self.row_of, np.arange(len(combined)))
        self.keys = [key[self.first_games] for key in keys]

    def sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """`values` has an entry, or a row of them, for each game. Whole numbers stay whole."""
        if values.ndim > 1:
            return np.column_stack([self.sums(column) for column in values.T])
        return np.bincount(self.row_of, values).astype(np.result_type(values, np.int64), copy=False)


class PairTable(RunningState):
    """A row of `sums` for each ordered pair, sorted by its first player and then its second."""

    not_state = (*RunningState.not_state, "players")

    def __init__(self, players: int, columns: int) -> None:
        self.players = players
        self.keys = np.zeros(0, np.int64)
        self.sums: Floats = np.zeros((0, columns))

    def rows_for(self, first: Ints, second: Ints) -> Ints:
        """Pairs that are new get a row of zeros, which moves the rows after them."""
        keys = first * _STRIDE + second
        rows = self.keys.searchsorted(keys)
        known = self.keys.searchsorted(keys, "right") > rows
        if known.all():
            return rows
        self._make_room(keys[~known])
        return self.keys.searchsorted(keys)

    def _make_room(self, new_keys: Ints) -> None:
        """This runs every round. `np.unique` and `np.insert` would take several times as long."""
        keys = np.sort(np.concatenate([self.keys, np.sort(new_keys)]), kind="stable")
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        keys = keys[is_first]
        sums = np.zeros((len(keys), self.sums.shape[1]))
        sums[keys.searchsorted(self.keys)] = self.sums
        self.keys, self.sums = keys, sums

    def look_up(self, first: Ints, second: Ints, column: int) -> Floats:
        """Zero for a pair that has no row. The arrays may have any shapes that broadcast."""
        keys = first * _STRIDE + second
        if not len(self.keys):
            return np.zeros(np.shape(keys))
        rows = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[rows] == keys, self.sums[rows, column], 0)

    def rows_of(self, firsts: Ints) -> Ints:
        """The rows in which these few players come first."""
        starts, ends = self.keys.searchsorted([firsts * _STRIDE, (firsts + 1) * _STRIDE])
        return np.concatenate([np.arange(start, end) for start, end in zip(starts, ends, strict=True)])

    def pairs(self, rows: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        return np.divmod(self.keys[rows], _STRIDE)
