"""How much a side is worth, in games whose sides were not drawn by lot. docs/proofs/free.md has the reasons."""

import math
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.stats.head_to_head import HeadToHead

LEAST_EDGE = 0.05  # in score a game. It is allowed for either way round, since it often cannot be measured.
_HINT, _MARGIN = 0.5, 1.5  # standard errors: from where a measured edge is heeded, and how much is added to it
_STRONG_SIDE, _FAR_BETTER = 0.8, 20  # what it wins between equals; and in likelihood
_LEAST_EVENNESS = 0.1
_A_PATTERN, _WORTH_A_WORD = 20, 0.03  # games; and in score a game


class Edge(NamedTuple):
    """The most that each side is taken to be worth, in score a game."""

    first: float = 0
    second: float = 0

    def worth(self, lean: Floats) -> Floats:
        """The most that it can cost to have been second `lean` times more often than first."""
        return np.maximum(self.first * lean, -self.second * lean)

    def or_more(self, other: "Edge") -> "Edge":
        return Edge(max(self.first, other.first), max(self.second, other.second))


class Sides(HeadToHead):
    """Mantel's estimate, pair by pair, so that strong players who mostly come first are not taken for an edge.

    Only the pairs that met both ways round have a say.
    """

    def __init__(self, players: int, habit: float) -> None:
        """Whoever makes a habit of naming the winner first, or last, is taken to do so in this share of the games."""
        super().__init__(players)
        self.habit = habit
        self._totals = np.zeros(5)

    def add(self, a: Ints, b: Ints, margin: Floats, times: Floats | Ints | Mask | float = 1) -> None:
        rows = np.unique(self.rows_for(np.minimum(a, b), np.maximum(a, b)))
        self._totals -= self._parts(rows)
        super().add(a, b, margin, times)
        self._totals += self._parts(rows)

    def _parts(self, rows: Ints) -> Floats:
        games, side, margin, swing, by_side = self.sums[rows].T
        each = 1 / np.maximum(games, 1)
        balance = games - side**2 * each
        # An edge shows less between players who are far apart, and it is the edge between equals that counts.
        evenness = np.maximum(1 - (margin * each) ** 2, _LEAST_EVENNESS)
        surplus = by_side - side * margin * each
        variance = balance * (swing - margin**2 * each) / np.maximum(games - 1, 1)
        parts: Floats = np.array([surplus, variance, balance * evenness, by_side, swing]).sum(axis=1)
        return parts

    @property
    def tell_the_winner(self) -> bool:
        """Whether that habit explains the games far better than even a strong side would."""
        by_side, swing = self._totals[3:].round(6).tolist()
        as_usual, exceptions = (swing + abs(by_side)) / 2, (swing - abs(by_side)) / 2
        log_odds = as_usual * math.log(self.habit / _STRONG_SIDE)
        log_odds += exceptions * math.log((1 - self.habit) / (1 - _STRONG_SIDE))
        return bool(log_odds >= math.log(_FAR_BETTER))

    def measured(self) -> tuple[float, float]:
        """The first side's edge between equals, in score a game, and its standard error."""
        surplus, variance, balance = self._totals[:3].round(6).tolist()
        if variance <= 0:
            return 0, math.inf
        return surplus / balance / 2, math.sqrt(variance) / balance / 2

    def edge(self) -> Edge:
        """In steps of `LEAST_EDGE`, so that it seldom changes."""
        if self.tell_the_winner or not len(self.keys):
            return Edge()
        edge, error = self.measured()
        if abs(edge) <= _HINT * error:
            return Edge(LEAST_EDGE, LEAST_EDGE)
        most = min(math.ceil((abs(edge) + _MARGIN * error) / LEAST_EDGE) * LEAST_EDGE, 0.5)
        return Edge(most, LEAST_EDGE) if edge > 0 else Edge(LEAST_EDGE, most)

    def leans(self) -> tuple[Floats, Floats]:
        """By seat: how many more games they had as second than as first, and their games in all."""
        (a, b), (games, side) = self.pairs(), self.sums[:, :2].T
        lean = np.bincount(b, side, self.players) - np.bincount(a, side, self.players)
        in_all = np.bincount(a, games, self.players) + np.bincount(b, games, self.players)
        return lean.astype(float), in_all.astype(float)


class Uneven(NamedTuple):
    """A player whose sides are so uneven that a verdict rests on what is allowed for them."""

    seat: int
    side: str  # "first" or "second"
    share: float  # of their games
    allowed: float  # what a side may score between equals


def most_uneven(sides: Sides, among: Mask) -> Uneven | None:
    lean, games = sides.leans()
    edge = sides.edge()
    allowed = edge.worth(lean) / np.maximum(games, 1) * (among & (games >= _A_PATTERN))
    seat = int(allowed.argmax())
    if allowed[seat] < _WORTH_A_WORD:
        return None
    share = (1 + abs(lean[seat]) / games[seat]) / 2
    return (
        Uneven(seat, "second", share, 0.5 + edge.first)
        if lean[seat] > 0
        else Uneven(seat, "first", share, 0.5 + edge.second)
    )


def typed_sides(players: int) -> Sides:
    """People who type the winner first do not do so every time."""
    return Sides(players, habit=0.97)


def logged_sides(players: int) -> Sides:
    return Sides(players, habit=0.999)
