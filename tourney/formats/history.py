"""Who has met whom, on which side, and who has had a bye."""

import numpy as np

from tourney.formats.rounds import Code, Round
from tourney.stats.arrays import Floats, Ints, Mask, Memory
from tourney.stats.meetings import Meetings

# A pair's counts are the lower seat's wins, draws and losses, then its matches that were not played.
_NOT_PLAYED = 3


class History(Memory):
    def __init__(self, players: int) -> None:
        self.pairs = np.zeros(0, np.int64)  # lower seat × players + higher seat, in order
        self.counts = np.zeros((0, 4), np.int64)
        self.side_balance = np.zeros(players, np.int64)  # games as a, less games as b
        self.last_side = np.zeros(players, np.int64)  # 1 for a, −1 for b
        self.byes = np.zeros(players, np.int64)
        self.postponed = np.zeros(players, np.int64)

    @property
    def players(self) -> int:
        return len(self.byes)

    def add(self, round_: Round) -> None:
        a, b, outcome, played = round_.a, round_.b, round_.outcome, round_.played
        pairs = self._keys(a, b)
        merged = np.sort(np.concatenate([self.pairs, pairs]), kind="stable")
        distinct = np.ones(len(merged), bool)
        distinct[1:] = merged[1:] != merged[:-1]
        merged = merged[distinct]
        counts = np.zeros((len(merged), 4), np.int64)
        counts[merged.searchsorted(self.pairs)] = self.counts
        column = np.where(played, np.where(a < b, outcome, 2 - outcome), _NOT_PLAYED)
        np.add.at(counts, (merged.searchsorted(pairs), column), 1)
        self.pairs, self.counts = merged, counts

        postponed = outcome == Code.UNPLAYED.value
        sat = played | postponed
        for seats, side in ((a, 1), (b, -1)):
            self.side_balance[seats[sat]] += side
            self.last_side[seats[sat]] = side
            self.postponed[seats] += postponed
        self.byes[round_.byes] += 1

    def meetings(self) -> Meetings:
        played = self.counts[:, :_NOT_PLAYED].any(axis=1)
        lower, higher = np.divmod(self.pairs[played], max(self.players, 1))
        wins, draws, losses, _ = self.counts[played].T
        return Meetings(self.players, lower, higher, wins, draws, losses)

    def times_paired(self, a: Ints, b: Ints) -> Ints:
        """Whether or not the match was then played. The arrays may have any shape."""
        keys = self._keys(a, b)
        if not len(self.pairs):
            return np.zeros_like(keys)
        found = np.minimum(self.pairs.searchsorted(keys), len(self.pairs) - 1)
        times: Ints = self.counts[found].sum(axis=-1) * (self.pairs[found] == keys)
        return times

    def opponents_total(self, values: Floats) -> Floats:
        """For each player, the sum of their opponents' values, match by match."""
        lower, higher = np.divmod(self.pairs, max(self.players, 1))
        times = self.counts.sum(axis=1)
        total = np.bincount(lower, times * values[higher], self.players)
        return np.asarray(total + np.bincount(higher, times * values[lower], self.players), np.float64)

    def paired_among(self, among: Mask, at_least: int = 1) -> tuple[Ints, Ints]:
        """The pairs of marked players who have been paired that often."""
        lower, higher = np.divmod(self.pairs, max(self.players, 1))
        wanted = among[lower] & among[higher] & (self.counts.sum(axis=1) >= at_least)
        return lower[wanted], higher[wanted]

    def barred(self, seats: Ints, at_least: int) -> list[set[int]]:
        """For each place in `seats`, the places of those already met that often."""
        place = np.full(self.players, -1)
        place[seats] = np.arange(len(seats))
        lower, higher = self.paired_among(place >= 0, at_least)
        barred: list[set[int]] = [set() for _ in seats]
        for one, other in zip(place[lower].tolist(), place[higher].tolist(), strict=True):
            barred[one].add(other)
            barred[other].add(one)
        return barred

    def with_sides(self, one: Ints, other: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Side a goes to whoever has had it less, then to whoever had b last, then by lot."""
        had_a = 4 * self.side_balance + self.last_side + rng.random(self.players)
        keep = had_a[one] < had_a[other]
        return np.where(keep, one, other), np.where(keep, other, one)

    def _keys(self, a: Ints, b: Ints) -> Ints:
        keys: Ints = np.minimum(a, b) * self.players + np.maximum(a, b)
        return keys
