"""Matches that a program had to play again. A bot that crashes when it is behind would otherwise never lose."""

import math

import numpy as np

from tourney.domain.arrays import Floats, Ints, RunningState
from tourney.evidence.objections.doubts import Doubt, Objection
from tourney.stats.head_to_head import HeadToHead

_CLEARLY = 2.33  # standard errors, which luck passes once in a hundred
_A_PATTERN = 3  # retried matches
_TIMES_THE_LOSSES = 3
_PATIENCE = 30  # retried matches of one pair


class FailedCalls(RunningState):
    def __init__(self, players: int) -> None:
        self.calls = 0
        self.retried = HeadToHead(players)  # the matches in which any failed

    def add(self, a: Ints, b: Ints, margin: Floats, calls: Ints) -> None:
        self.retried.add(a[calls > 0], b[calls > 0], margin[calls > 0])

    def most_retried(self) -> int:
        a, b = self.retried.pairs()
        return int(np.bincount(np.append(a, b), np.tile(self.retried.games, 2), 1).argmax())

    def objection(self, winner: int, matches: HeadToHead) -> Objection | None:
        """A failed call does not say whose fault it was, so the winner's matches are set against all others."""
        if not len(self.retried.keys):
            return None
        a, b = matches.pairs()
        retried = np.zeros_like(matches.sums)
        retried[matches.keys.searchsorted(self.retried.keys)] = self.retried.sums
        own, games, again = (a == winner) | (b == winner), matches.games, retried[:, 0]
        if not again[own].any():
            return None
        share = again[own].sum() / games[own].sum()
        others = np.append(a[~own], b[~own])
        theirs, their_games = (np.bincount(others, np.tile(each[~own], 2), 1) for each in (again, games))
        if ((theirs >= _A_PATTERN) & (theirs >= share * their_games)).any():
            return None  # Someone else fails as often without the winner.
        if _clearly_more(again[own].sum(), games[own].sum(), again[~own].sum(), games[~own].sum()):
            return Objection(Doubt.MORE_FAILURES, winner, final=True)
        # With too few other matches to compare, all that shows is a winner who seldom loses and often plays again.
        row = int(np.where(own, games, -1).argmax())
        sign, rival = (1, int(b[row])) if a[row] == winner else (-1, int(a[row]))
        losses = (games[row] - sign * matches.sums[row, 2]) / 2
        at_worst = sign * (matches.sums[row, 2] - retried[row, 2]) - again[row]
        if again[row] <= _TIMES_THE_LOSSES * losses or at_worst > 3 * math.sqrt(games[row]):
            return None
        return Objection(Doubt.HIDDEN_LOSSES, winner, [rival], final=again[row] >= _PATIENCE)


def _clearly_more(some: float, of: float, others: float, of_others: float) -> bool:
    if not of_others:
        return False
    pooled, spread = (some + others) / (of + of_others), 1 / of + 1 / of_others
    return some / of - others / of_others - spread / 2 > _CLEARLY * math.sqrt(pooled * (1 - pooled) * spread)
