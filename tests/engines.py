"""Simulated chess engines that play pairs of games, and the sequential test that engine testers use on them."""

import math
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from tourney import formats
from tourney.domain.rounds import Field, Round

SHARES = np.arange(5) / 4
_DEVIATIONS = np.linspace(-3, 3, 61)
_WEIGHTS = np.exp(-(_DEVIATIONS**2) / 2) / np.exp(-(_DEVIATIONS**2) / 2).sum()
_UNSEEN = 0.001  # of a pair, added to each count, so that every mean is possible


@dataclass(frozen=True)
class Book:
    """Openings whose bias toward White is normal, in Elo. It takes a lead of `drawing` Elo to win half the games."""

    drawing: float
    bias: float
    spread: float

    def game(self, lead):
        """The chances of a loss, a draw and a win, for each opening."""
        win, loss = (1 / (1 + 10 ** ((self.drawing - side * lead) / 400)) for side in (1, -1))
        return np.array([loss, 1 - win - loss, win])

    @property
    def draws(self):
        return self.game(self.bias + self.spread * _DEVIATIONS)[1] @ _WEIGHTS

    def pair(self, lead):
        """The chance of each of `SHARES`, from both sides of one opening."""
        bias = self.bias + self.spread * _DEVIATIONS
        both = (self.game(lead + bias) * _WEIGHTS) @ self.game(lead - bias).T
        return np.bincount(np.add.outer(range(3), range(3)).ravel(), both.ravel())


BALANCED, UNBALANCED, BLITZ = Book(300, 30, 60), Book(300, 280, 80), Book(100, 30, 60)


@cache
def chances(book, gap):
    """For an engine that expects ½ + gap a game."""
    low, high = -2000, 2000
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if book.pair(middle) @ SHARES < 0.5 + gap else (low, middle)
    return book.pair(low)


def log_likelihood(counts, mean):
    """By row, under the likeliest distribution with that mean: counts / (1 + θ (share − mean)) for the θ that fits."""
    off, low, high = SHARES - mean, np.full(len(counts), -1 / (1 - mean)), np.full(len(counts), 1 / mean)
    for _ in range(30):
        theta = (low + high) / 2
        too_low = (counts * off / (1 + theta[:, None] * off)).sum(axis=1) > 0
        low, high = np.where(too_low, theta, low), np.where(too_low, high, theta)
    return -(counts * np.log1p(theta[:, None] * off)).sum(axis=1)


def exact_ratio(counts, epsilon):
    return log_likelihood(counts, 0.5 + epsilon) - log_likelihood(counts, 0.5 - epsilon)


def normal_ratio(counts, epsilon):
    """The usual shortcut. It trusts the variance so far, so pairs of ¼ and ¾ are imagined at the start."""
    pairs = counts.sum(axis=1)
    lead = counts @ (SHARES - 0.5) / pairs
    variance = (counts @ (SHARES - 0.5) ** 2 - pairs * lead**2 + 2 * 0.25**2) / (pairs + 2)
    return 2 * epsilon * pairs * lead / variance


def gsprt(shares, epsilon, error, log_ratio=exact_ratio):
    """The pentanomial generalized SPRT of ½ − ε against ½ + ε: its pairs and whether it chose the second, or None."""
    counts = (np.asarray(shares)[:, None] == SHARES).cumsum(axis=0) + _UNSEEN
    ratio = log_ratio(counts, epsilon)
    ended = np.flatnonzero(np.abs(ratio) >= math.log((1 - error) / error))
    return (int(ended[0]) + 1, bool(ratio[ended[0]] < 0)) if len(ended) else None


def with_shares(number, draw, shares, present, contenders):
    round_ = Round.as_drawn(number, draw, 1 - np.sign(shares - 0.5).astype(int), present, contenders)
    return replace(round_, shares=np.where(shares % 0.5, shares, np.nan))


@dataclass(frozen=True)
class Engines:
    """Each is so far behind engine 0 against everyone, in score a game. It returns the games, and who was crowned."""

    book: Book
    behind: tuple
    settings: dict = field(default_factory=dict)
    rounds: int = 100_000

    def shares(self, run):
        """Engine 0's against engine 1, as a run of two engines sees them."""
        luck = np.random.default_rng([11, run])
        while True:
            yield self._share(self.behind[1], luck.random())

    def _share(self, gap, luck):
        return SHARES[min(chances(self.book, round(gap, 9)).cumsum().searchsorted(luck), 4)]

    def __call__(self, run):
        lot, luck, size = np.random.default_rng([12, run]), np.random.default_rng([11, run]), len(self.behind)
        settings = formats.settings_for("elimination", {"paired": True, "rounds": self.rounds, **self.settings})
        contest, present, games = formats.start(settings, Field.of(size)), np.ones(size, bool), 0
        while (ending := contest.ending()) is None:
            draw = contest.draw(present, lot)
            first, second = np.minimum(draw.a, draw.b), np.maximum(draw.a, draw.b)
            gaps = [self.behind[j] - self.behind[i] for i, j in zip(first, second, strict=True)]
            shares = np.array([self._share(gap, luck.random()) for gap in gaps])
            shares = np.where(draw.a == first, shares, 1 - shares)
            contest.take(with_shares(contest.round + 1, draw, shares, present, contest.contenders))
            contest.decide()
            games += 2 * len(draw.a)
        return games, ending.winner if ending.certified else -1, bool(contest.out_in[0])
