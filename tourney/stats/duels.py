"""Bets that a player scores less than some mark against an opponent, settled from counts in any order."""

import numpy as np

from tourney.stats.arrays import Floats, Ints, Mask, Memory

_STAKES = np.array([0.03, 0.08, 0.16, 0.28, 0.42, 0.58, 0.76])
_LOG_SHARES = np.log([0.02, 0.05, 0.11, 0.2, 0.22, 0.2, 0.2])
_LOG_SHARE_OF_RIVALS = np.log([0.1, 0.35, 0.8])  # how many of a player's opponents may be the stronger


def log_factor(stake: Floats, score: Floats, mark: Floats | float) -> Floats:
    """The factor has a mean of at most 1 if the expected score is at least `mark`. A win loses the stake."""
    return np.log1p(stake * (mark - score) / (1 - mark))


class Duels(Memory):
    """A row for each player and opponent who have met, with how often the player had each score."""

    def __init__(self, players: int, levels: int) -> None:
        self.players = players
        self.keys = np.zeros(0, np.int64)  # player × players + opponent, in order
        self.counts = np.zeros((0, levels))

    def add(self, player: Ints, opponent: Ints, score: Floats, times: Ints | int = 1) -> Ints:
        """Returns the rows. A score between two levels is shared by both, which can only lower a capital."""
        keys, top = player * self.players + opponent, self.counts.shape[1] - 1
        rows = self.keys.searchsorted(keys)
        known = self.keys.searchsorted(keys, "right") > rows
        if not known.all():
            new = np.unique(keys[~known])
            places = self.keys.searchsorted(new)
            self.keys, self.counts = np.insert(self.keys, places, new), np.insert(self.counts, places, 0, axis=0)
            rows = self.keys.searchsorted(keys)
        below = np.minimum(score * top, top - 1).astype(np.int64)
        over = score * top - below
        np.add.at(self.counts, (rows, below), times * (1 - over))
        np.add.at(self.counts, (rows, below + 1), times * over)
        return rows

    def clear(self, players: Mask) -> None:
        self.counts[players[self.sides()[0]]] = 0

    def sides(self, rows: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        return np.divmod(self.keys[rows], max(self.players, 1))

    def against_each(self, rows: Ints | Mask, mark: float) -> Floats:
        """For each row, the log capital against the player expecting at least `mark` from that opponent."""
        return _mixed(_by_stake(self.counts[rows], mark))

    def against_all(self, opponents: Mask, marks: Floats) -> Floats:
        """By player and mark, the log capital against their expecting at least that from every one of these."""
        player, opponent = self.sides()
        player, counts = player[opponents[opponent]], self.counts[opponents[opponent]]
        in_all: Floats = np.column_stack([np.bincount(player, column, self.players) for column in counts.T]).astype(
            float
        )
        # In a large field, most pairs share their record with others.
        as_bytes = counts.view(f"V{counts.itemsize * counts.shape[1]}").ravel()
        _, firsts, record_of = np.unique(as_bytes, return_index=True, return_inverse=True)

        def capital(mark: float) -> Floats:
            by_rival = _mixed(_by_stake(counts[firsts], mark))
            # A near-best player loses only to a few, and a weak one to nearly all, at much the same stake.
            few = [
                np.bincount(player, np.logaddexp(np.log1p(-np.exp(share)), share + by_rival)[record_of], self.players)
                for share in _LOG_SHARE_OF_RIVALS
            ]
            mixed: Floats = np.logaddexp.reduce([*few, _mixed(_by_stake(in_all, mark))]) - np.log(len(few) + 1)
            return mixed

        return np.column_stack([*map(capital, marks)])


def _by_stake(counts: Floats, mark: float) -> Floats:
    levels = counts.shape[1]
    return counts @ log_factor(_STAKES, np.arange(levels)[:, None] / (levels - 1), mark)


def _mixed(by_stake: Floats) -> Floats:
    top = by_stake.max(axis=1, keepdims=True)
    mixed: Floats = np.log(np.exp(by_stake - top + _LOG_SHARES).sum(axis=1)) + top[:, 0]
    return mixed
