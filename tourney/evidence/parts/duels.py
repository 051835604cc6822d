"""Bets that a player scores less than some mark against an opponent, settled from counts in any order.

A side may be worth something, so a log capital comes as a *line* in the first side's edge e: an array whose first
entry, less e times its second, is at most the log capital of the bets that are fair under that edge.
"""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.evidence.parts.sides import Edge
from tourney.stats.pair_table import PairTable

_STAKES = np.array([0.03, 0.08, 0.16, 0.28, 0.42, 0.58, 0.76])
_LOG_SHARES = np.log([0.02, 0.05, 0.11, 0.2, 0.22, 0.2, 0.2])
_SHARE_OF_RIVALS = np.array([0.1, 0.35, 0.8])  # how many of a player's opponents may be the stronger
_ROWS_TIMES_MARKS = 1 << 17  # worked on at a time
_FEW_ROWS = 256


def log_factor(stake: Floats, score: Floats, mark: Floats | float) -> Floats:
    """The factor has a mean of at most 1 if the expected score is at least `mark`. A win loses the stake."""
    return np.log1p(stake * (mark - score) / (1 - mark))


def at_worst(line: Floats, edge: Edge) -> Floats:
    """The log capital that holds under any edge up to this one."""
    least: Floats = line[0] - edge.worth(line[1])
    return least


def mixed(lines: Floats, log_shares: Floats, pivot: Floats) -> Floats:
    """The line of a mixture over the last axis. It is a tangent, exact at the edge `pivot`."""
    logs = lines[0] - pivot[..., None] * lines[1] + log_shares
    top = logs.max(axis=-1, keepdims=True)
    weights = np.exp(logs - top)
    total = weights.sum(axis=-1)
    slope = (weights * lines[1]).sum(axis=-1) / total
    return np.array([np.log(total) + top[..., 0] + pivot * slope, slope])


class Duels(PairTable):
    """A row for each player and opponent: how often the player had each score, and last their lean.

    The lean is how many more times they were second than first, where the sides were not by lot.
    """

    def __init__(self, players: int, levels: int) -> None:
        super().__init__(players, levels + 1)
        self.levels = levels

    def add(
        self, player: Ints, opponent: Ints, score: Floats, times: Floats | Ints | int = 1, lean: Floats | int = 0
    ) -> Ints:
        """Returns the rows. A score between two levels is shared by both, which can only lower a capital."""
        rows, top = self.rows_for(player, opponent), self.levels - 1
        below = np.minimum(score * top, top - 1).astype(np.int64)
        over = score * top - below
        np.add.at(self.sums, (rows, below), times * (1 - over))
        np.add.at(self.sums, (rows, below + 1), times * over)
        np.add.at(self.sums[:, -1], rows, times * lean)
        return rows

    @property
    def counts(self) -> Floats:
        return self.sums[:, :-1]

    @property
    def scores(self) -> Floats:
        """Of the columns of `counts`."""
        return np.arange(self.levels) / (self.levels - 1)

    def clear(self, players: Mask) -> None:
        self.sums[players[self.pairs()[0]]] = 0

    def against_each(self, rows: Ints | Mask, mark: float, edge: Edge) -> Floats:
        """For each row, the log capital against the player expecting at least `mark` from that opponent."""
        logs = at_worst(self._by_stake(self.sums[rows], np.array([mark])), edge)[:, 0] + _LOG_SHARES
        capital: Floats = np.logaddexp.reduce(logs, axis=1)
        return capital

    def against_all(self, rows: Ints, marks: Floats, edge: Edge) -> tuple[Ints, Floats, Floats]:
        """The players of these rows; by player and mark, the line against their expecting at least that from every
        opponent in the rows; and by player the edge at which that line is exact."""
        players, starts, owner = np.unique(self.pairs(rows)[0], return_index=True, return_inverse=True)
        in_all = np.add.reduceat(self.sums[rows], starts)
        one_sided = 2 * np.abs(in_all[:, -1]) > in_all[:, :-1].sum(axis=1)
        pivot = np.where(in_all[:, -1] > 0, edge.first, -edge.second) * one_sided
        records, record_of = _distinct(np.column_stack([self.sums[rows], pivot[owner]]))

        def line(marks: Floats) -> Floats:
            at = records[:, -1:]
            by_rival = mixed(self._by_stake(records[:, :-1], marks), _LOG_SHARES, at)
            # A near-best player loses only to a few, and a weak one to nearly all, at much the same stake.
            staked = (by_rival[0] - at * by_rival[1])[..., None] + np.log(_SHARE_OF_RIVALS)
            if_any = np.logaddexp(staked, np.log1p(-_SHARE_OF_RIVALS))
            slope = np.exp(staked - if_any) * by_rival[1, ..., None]
            few = np.add.reduceat(np.array([if_any + at[..., None] * slope, slope])[:, record_of], starts, axis=1)
            everyone = mixed(self._by_stake(in_all, marks), _LOG_SHARES, pivot[:, None])
            parts = np.concatenate([few, everyone[..., None]], axis=-1)
            return mixed(parts, np.log(1 / parts.shape[-1]), pivot[:, None])

        batches = np.array_split(marks, min(len(rows) * len(marks) // _ROWS_TIMES_MARKS + 1, len(marks)))
        return players, np.concatenate([*map(line, batches)], axis=-1), pivot

    def at_stakes(self, rows: Ints, stakes: Floats, marks: Floats) -> Floats:
        """By row and mark, the line of one stake for all of the row's games."""
        gains = log_factor(stakes[:, None, None], self.scores[:, None], marks)
        sums = self.sums[rows]
        return np.array([(sums[:, :-1, None] * gains).sum(axis=1), np.outer(stakes * sums[:, -1], 1 / (1 - marks))])

    def _by_stake(self, sums: Floats, marks: Floats) -> Floats:
        """Lines, by row, mark and stake."""
        gains = log_factor(_STAKES, self.scores[:, None, None], marks[:, None])
        slopes = _STAKES / (1 - marks[:, None])
        by_row = (sums[:, :-1] @ gains.reshape(self.levels, -1)).reshape(len(sums), *slopes.shape)
        return np.array([by_row, sums[:, -1, None, None] * slopes])


def _distinct(rows: Floats) -> tuple[Floats, Ints]:
    """In a large field, most pairs share their record with others."""
    if len(rows) <= _FEW_ROWS:
        return rows, np.arange(len(rows))
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, firsts, record_of = np.unique(as_bytes, return_index=True, return_inverse=True)
    return rows[firsts], record_of
