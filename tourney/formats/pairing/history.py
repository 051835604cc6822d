"""Who has met whom, on which side, and who has had a bye."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, Memory
from tourney.domain.rounds import Code, Round
from tourney.stats.meetings import SCORE_SUMS, Meetings, fraction_sums, score_sums

# A pair's counts are the lower seat's wins, draws and losses, then its matches that were not played.
_NOT_PLAYED = 3


class History(Memory):
    def __init__(self, players: int, with_scores: bool = False) -> None:
        self.pairs = np.zeros(0, np.int64)  # lower seat × players + higher seat, in order
        self.counts = np.zeros((0, 4), np.int64)
        self.scores = np.zeros((0, SCORE_SUMS * with_scores))  # by pair, as in `Meetings`
        self.fractions = np.zeros((0, 2))  # likewise, from the first fractional result on
        self.side_balance = np.zeros(players, np.int64)  # games as a, less games as b
        self.run = np.zeros(players, np.int64)  # the latest games in a row on one side: positive for a
        self.lower_side = np.zeros(0, np.int64)  # by pair, in its last game: 1 if the lower seat had a, −1 if b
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
        lower_side, known = np.zeros(len(merged), np.int64), merged.searchsorted(self.pairs)
        counts[known], lower_side[known] = self.counts, self.lower_side
        column = np.where(played, np.where(a < b, outcome, 2 - outcome), _NOT_PLAYED)
        np.add.at(counts, (merged.searchsorted(pairs), column), 1)
        scores = np.zeros((len(merged), self.scores.shape[1]))
        scores[known] = self.scores
        if scores.size and round_.games is not None:
            np.add.at(scores, merged.searchsorted(pairs), score_sums(round_.games * played, round_.a_score, a > b))
        if self.fractions.size or round_.shares is not None:
            fractions = np.zeros((len(merged), 2))
            fractions[known[: len(self.fractions)]] = self.fractions
            lower_score = np.where(a < b, *round_.scores)
            np.add.at(fractions, merged.searchsorted(pairs), fraction_sums(lower_score))
            self.fractions = fractions
        self.pairs, self.counts, self.scores, self.lower_side = merged, counts, scores, lower_side

        postponed = outcome == Code.UNPLAYED.value
        sat = played | postponed
        np.add.at(self.postponed, np.append(a[postponed], b[postponed]), 1)
        np.add.at(self.byes, round_.byes, 1)
        a, b = a[sat], b[sat]
        # Whoever plays twice in a round takes their sides in the order of the matches.
        twice = np.bincount(np.append(a, b)).max(initial=0) > 1
        for one, other in zip(a[:, None], b[:, None], strict=True) if twice else [(a, b)]:
            self._take_sides(one, other)

    def _take_sides(self, a: Ints, b: Ints) -> None:
        self.lower_side[self.pairs.searchsorted(self._keys(a, b))] = np.sign(b - a)
        for seats, side in ((a, 1), (b, -1)):
            self.side_balance[seats] += side
            self.run[seats] = side * (np.maximum(side * self.run[seats], 0) + 1)

    def meetings(self) -> Meetings:
        played = self.counts[:, :_NOT_PLAYED].any(axis=1)
        lower, higher = np.divmod(self.pairs[played], max(self.players, 1))
        wins, draws, losses, _ = self.counts[played].T
        scores, fractions = (sums[played] if sums.size else None for sums in (self.scores, self.fractions))
        return Meetings(self.players, lower, higher, wins, draws, losses, scores, fractions)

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
        """Unless a side is owed, a goes to whoever has had it less, then to whoever had b last, then by lot."""
        had_a = 4 * self.side_balance + np.sign(self.run) + rng.random(self.players)
        keep = had_a[one] < had_a[other]
        # Each claim overrules those before it.
        for claim in (self._side_last_time(one, other), _excess(self.side_balance, one, other)):
            keep = np.where(claim, claim < 0, keep)
        return self.without_third_running(np.where(keep, one, other), np.where(keep, other, one))

    def without_third_running(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        turn = _excess(self.run, a, b) > 0
        return np.where(turn, b, a), np.where(turn, a, b)

    def sides_clash(self, one: Ints, other: Ints) -> Mask:
        """Whether these cannot meet without someone's third game running on a side, or a rematch on the same sides."""
        tired, last = _beyond_one(self.run), self._side_last_time(one, other)
        too_often = np.where(tired, tired, _beyond_one(self.side_balance))
        clash: Mask = (tired[one] * tired[other] > 0) | (last * too_often[one] < 0) | (last * too_often[other] > 0)
        return clash

    def _side_last_time(self, one: Ints, other: Ints) -> Ints:
        """1 where `one` had a in their last game, −1 where `other` had, and 0 where there was none."""
        keys = self._keys(one, other)
        if not len(self.pairs):
            return np.zeros_like(keys)
        found = np.minimum(self.pairs.searchsorted(keys), len(self.pairs) - 1)
        side: Ints = self.lower_side[found] * (self.pairs[found] == keys) * np.sign(other - one)
        return side

    def _keys(self, a: Ints, b: Ints) -> Ints:
        keys: Ints = np.minimum(a, b) * self.players + np.maximum(a, b)
        return keys


def _beyond_one(towards_a: Ints) -> Ints:
    beyond: Ints = np.sign(towards_a) * np.maximum(np.abs(towards_a) - 1, 0)
    return beyond


def _excess(towards_a: Ints, one: Ints, other: Ints) -> Ints:
    """Positive where `one` has had too much of side a, or `other` of side b."""
    excess: Ints = _beyond_one(towards_a[one]) - _beyond_one(towards_a[other])
    return excess
