"""The rest of an event, played many times at once on plausible strengths. Arrays have a row for each trial."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.stats.logistic import logistic
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths

_BUDGET = 1_500_000  # array entries in all, and never the clock, so that the figures are the same everywhere
_FEWEST_TRIALS, _MOST_TRIALS = 120, 4_000
_INFORMATION = 0.21  # in a match between players who are a usual distance apart
_FIELDS_FOR_DRAWS = 8
_KEYS = 60_000  # Keys of 16 bits sort in linear time.


def trials_for(entries: int) -> int:
    return int(np.clip(_BUDGET // max(entries, 1), _FEWEST_TRIALS, _MOST_TRIALS))


def draw_rate(meetings: Meetings, strengths: Strengths, rng: np.random.Generator) -> float:
    """The share of draws between equals."""
    if not (draws := (meetings.games - meetings.swing).sum()):
        return 0.0
    fields = strengths.sample(_FIELDS_FOR_DRAWS, rng)
    closeness = 2 * logistic(-np.abs(fields[:, meetings.a] - fields[:, meetings.b])).mean(axis=0)
    return min(float(draws / (meetings.games @ closeness + 1)), 1.0)


def later_estimates(truth: Floats, fitted: Strengths, matches: Floats, rng: np.random.Generator) -> Floats:
    """Where the estimates will stand once each player has played so many more matches."""
    variance = fitted.deviation**2
    trust = 1 - 1 / (1 + variance * matches * _INFORMATION)
    luck = np.sqrt(trust * (1 - trust) * variance) * rng.standard_normal(truth.shape)
    return fitted.mean + trust * (truth - fitted.mean) + luck


def best(keys: Floats, number: int) -> Mask:
    """In each trial, those with the highest keys."""
    chosen = np.zeros(keys.shape, bool)
    np.put_along_axis(chosen, np.argpartition(-keys, min(number, keys.shape[1]) - 1)[:, :number], True, axis=1)
    return chosen


class Playout:
    def __init__(self, truth: Floats, points: Floats, worth: Floats, draws: float, rng: np.random.Generator) -> None:
        """`worth` is that of a loss, a draw and a win."""
        self.truth, self.worth, self.draws, self.rng = truth.astype(np.float32), worth, draws, rng
        self.points = np.tile(points, (len(truth), 1))
        self._starts = np.arange(len(truth))[:, None] * len(points)
        self._played: list[tuple[Ints, Ints, Ints]] = []  # the sides, as places in the flat arrays, and a's halves

    def play(self, a: Ints, b: Ints) -> None:
        """The same matches in every trial. A player may have several."""
        a, b = a + self._starts, b + self._starts
        halves = self._halves(a, b)
        self.points += self._total(a, self.worth[halves]) + self._total(b, self.worth[2 - halves])
        self._played.append((a, b, halves))

    def play_neighbours(self, playing: Mask, reach: float, bye: float, times: int = 1) -> None:
        """A round in which players meet others within about `reach` points. It may stand for several."""
        low, high = self.points.min(), self.points.max()
        key = (high - self.points).astype(np.float32) + reach * self.rng.random(self.points.shape, np.float32)
        key = np.where(playing, key * (_KEYS / (high - low + reach)), _KEYS + 1).astype(np.uint16)
        here = np.broadcast_to(playing.sum(axis=-1, keepdims=True), self._starts.shape)
        order = (np.argsort(key, kind="stable") + self._starts)[:, : here.max()]
        a, b, points = order[:, : order.shape[1] // 2 * 2 : 2], order[:, 1::2], self.points.ravel()
        seated = np.arange(a.shape[1]) < here // 2
        if times == 1:
            halves = self._halves(a, b)
            gains = self.worth[halves], self.worth[2 - halves]
        else:
            won = self.rng.binomial(times, self._expected(a, b))
            halves, gains = 2 * won // times, (self._points_for(won, times), self._points_for(times - won, times))
        points[a] += gains[0] * seated
        points[b] += gains[1] * seated
        odd = np.flatnonzero(here % 2)
        points[order[odd, here[odd, 0] - 1]] += bye
        self._played.append((a, b, halves))

    def play_many(self, expected: Floats, matches: Ints) -> None:
        """So many matches that their sum is about normal, and each player's luck their own."""
        drawn = 2 * self.draws * np.minimum(expected, 1 - expected)
        loss, draw, win = self.worth
        shares = (1 - expected - drawn / 2, loss), (drawn, draw), (expected - drawn / 2, win)
        mean = sum(share * worth for share, worth in shares)
        variance = sum(share * (worth - mean) ** 2 for share, worth in shares)
        self.points += matches * mean + np.sqrt(matches * variance) * self.rng.standard_normal(expected.shape)

    def opposition(self, a: Ints, b: Ints, since: int) -> Floats:
        """The final points of the opponents in these matches, and in those played here after so many turns."""
        total, points = np.zeros(self.points.shape), self.points.ravel()
        for one, other, *_ in ((a + self._starts, b + self._starts), *self._played[since:]):
            total += self._total(one, points[other]) + self._total(other, points[one])
        return total

    def tie_breaks(self, earlier: Meetings) -> tuple[Floats, Floats]:
        """Wins less losses against those who end on the same points; and Sonneborn-Berger."""
        direct, beaten = np.zeros((2, *self.points.shape))
        points, taken = self.points.round(6).ravel(), 2 * earlier.taken
        past = earlier.a + self._starts, earlier.b + self._starts, taken, earlier.games
        for a, b, halves, games in (past, *((*each, np.ones(1, np.int64)) for each in self._played)):
            margin = 1.0 * (halves - games) * (points[a] == points[b])
            direct += self._total(a, margin) - self._total(b, margin)
            beaten += self._total(a, halves * points[b]) + self._total(b, (2 * games - halves) * points[a])
        return direct, beaten

    def _expected(self, a: Ints, b: Ints) -> Floats:
        return logistic(self.truth.take(a) - self.truth.take(b))  # type: ignore[arg-type]

    def _halves(self, a: Ints, b: Ints) -> Ints:
        expected, luck = self._expected(a, b), self.rng.random(a.shape, np.float32)
        if not self.draws:
            return 2 * (luck < expected)
        drawn = self.draws * np.minimum(expected, 1 - expected)
        return (luck < expected - drawn).astype(np.int64) + (luck < expected + drawn)

    def _points_for(self, won: Ints, matches: int) -> Floats:
        points: Floats = won * self.worth[2] + (matches - won) * self.worth[0]
        return points

    def _total(self, places: Ints, values: Floats) -> Floats:
        total = np.bincount(places.ravel(), values.ravel(), self.points.size)
        return np.asarray(total, np.float64).reshape(self.points.shape)
