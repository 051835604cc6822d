"""Who has met whom, on which side, and who has had a bye."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.rounds import Code, Round
from tourney.stats.meetings import SCORE_SUMS, Meetings, fraction_sums, score_sums
from tourney.stats.pair_table import PairTable

# The columns of a pair, whose lower seat comes first.
_RECORD = slice(0, 3)  # the lower seat's wins, draws and losses
_TIMES_PAIRED = 3  # whether or not the match was then played
_LAST_SIDE = 4  # in their last game: 1 if the lower seat had a, −1 if b
_FRACTIONS = slice(5, 7)  # as in `Meetings`
_SCORES = slice(7, 7 + SCORE_SUMS)  # likewise, where scores are evidence


class History(RunningState):
    def __init__(self, players: int, with_scores: bool = False) -> None:
        self.with_scores = with_scores
        self.by_pair = PairTable(players, _SCORES.stop if with_scores else _SCORES.start)
        self.matches = 0
        self.side_balance = np.zeros(players, np.int64)  # games as a, less games as b
        self.run = np.zeros(players, np.int64)  # the latest games in a row on one side: positive for a
        self.byes = np.zeros(players, np.int64)
        self.postponed = np.zeros(players, np.int64)

    @property
    def players(self) -> int:
        return len(self.byes)

    def add(self, round_: Round) -> None:
        a, b, outcome, played = round_.a, round_.b, round_.outcome, round_.played
        rows = self.by_pair.rows_for(np.minimum(a, b), np.maximum(a, b))
        sums = self.by_pair.sums
        np.add.at(sums[:, _TIMES_PAIRED], rows, 1.0)
        np.add.at(sums, (rows[played], np.where(a < b, outcome, 2 - outcome)[played]), 1.0)
        if self.with_scores and round_.games is not None:
            np.add.at(sums[:, _SCORES], rows, score_sums(round_.games * played, round_.a_score, a > b))
        if round_.shares is not None:
            np.add.at(sums[:, _FRACTIONS], rows, fraction_sums(np.where(a < b, *round_.scores)))
        self.matches += len(a)

        postponed = outcome == Code.UNPLAYED.value
        sat = played | postponed
        np.add.at(self.postponed, np.append(a[postponed], b[postponed]), 1)
        np.add.at(self.byes, round_.byes, 1)
        a, b, rows = a[sat], b[sat], rows[sat]
        if np.bincount(np.append(a, b)).max(initial=0) > 1:
            # Whoever plays twice in a round takes their sides in the order of the matches.
            for match in zip(a[:, None], b[:, None], rows[:, None], strict=True):
                self._take_sides(*match)
        else:
            self._take_sides(a, b, rows)

    def _take_sides(self, a: Ints, b: Ints, rows: Ints) -> None:
        self.by_pair.sums[rows, _LAST_SIDE] = np.sign(b - a)
        for seats, side in ((a, 1), (b, -1)):
            self.side_balance[seats] += side
            self.run[seats] = side * (np.maximum(side * self.run[seats], 0) + 1)

    def meetings(self) -> Meetings:
        sums = self.by_pair.sums
        played = np.flatnonzero(sums[:, _RECORD].any(axis=1))
        lower, higher = self.by_pair.pairs(played)
        wins, draws, losses = sums[played, _RECORD].astype(np.int64).T
        scores = sums[played, _SCORES] if self.with_scores and len(sums) else None
        fractions = sums[played, _FRACTIONS] if sums[:, _FRACTIONS].any() else None
        return Meetings(self.players, lower, higher, wins, draws, losses, scores, fractions)

    def times_paired(self, a: Ints, b: Ints) -> Ints:
        """Whether or not the match was then played. The arrays may have any shape."""
        return self._look_up(a, b, _TIMES_PAIRED)

    def opponents_total(self, values: Floats) -> Floats:
        """For each player, the sum of their opponents' values, match by match."""
        lower, higher = self.by_pair.pairs()
        times = self.by_pair.sums[:, _TIMES_PAIRED]
        total = np.bincount(lower, times * values[higher], self.players)
        return np.asarray(total + np.bincount(higher, times * values[lower], self.players), np.float64)

    def paired_among(self, among: Mask, at_least: int = 1) -> tuple[Ints, Ints]:
        """The pairs of marked players who have been paired that often."""
        lower, higher = self.by_pair.pairs()
        wanted = among[lower] & among[higher] & (self.by_pair.sums[:, _TIMES_PAIRED] >= at_least)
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
        side: Ints = self._look_up(one, other, _LAST_SIDE) * np.sign(other - one)
        return side

    def _look_up(self, a: Ints, b: Ints, column: int) -> Ints:
        return self.by_pair.look_up(np.minimum(a, b), np.maximum(a, b), column).astype(np.int64)


def _beyond_one(towards_a: Ints) -> Ints:
    beyond: Ints = np.sign(towards_a) * np.maximum(np.abs(towards_a) - 1, 0)
    return beyond


def _excess(towards_a: Ints, one: Ints, other: Ints) -> Ints:
    """Positive where `one` has had too much of side a, or `other` of side b."""
    excess: Ints = _beyond_one(towards_a[one]) - _beyond_one(towards_a[other])
    return excess
