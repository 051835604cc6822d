"""Simulated logs of votes, with known strengths."""

from dataclasses import dataclass

import numpy as np

from tourney.domain.rounds import Counted
from tourney.files.read.log_tally import added_up
from tourney.ratings.leaderboard import LogTotals, rank
from tourney.stats.logistic import ELO, logistic

WINNERS = np.array(["model_a", "tie", "model_b"])


@dataclass(frozen=True)
class Arena:
    elo: np.ndarray
    ties: float = 0.3  # between equals
    first_side: float = 0  # its advantage, in Elo
    keenness: np.ndarray | None = None  # how often each is in a vote

    @classmethod
    def drawn(cls, rng, players, spread=150, uneven=False, **others):
        elo = rng.normal(0, spread, players)
        return cls(1500 + elo - elo.mean(), keenness=rng.lognormal(0, 1, players) if uneven else None, **others)

    @property
    def names(self):
        return [f"model-{seat:04d}-chat" for seat in range(len(self.elo))]

    def pairs(self, rng, votes):
        shares = None if self.keenness is None else self.keenness / self.keenness.sum()
        a, b = rng.choice(len(self.elo), (2, votes), p=shares)
        while (same := a == b).any():
            b[same] = rng.choice(len(self.elo), same.sum(), p=shares)
        return a, b

    def votes(self, rng, a, b):
        """As a, b and the outcome's code."""
        score = logistic((self.elo[a] - self.elo[b] + self.first_side) * ELO)
        tie, luck = 2 * self.ties * np.minimum(score, 1 - score), rng.random(len(a))
        return np.array([a, b, 1 * (luck > score - tie / 2) + (luck > score + tie / 2)])

    def log(self, rng, votes):
        return self.votes(rng, *self.pairs(rng, votes))

    def rows(self, log):
        names = np.array(self.names)
        return [*zip(names[log[0]].tolist(), names[log[1]].tolist(), WINNERS[log[2]].tolist(), strict=True)]

    def totals(self, log, times=1):
        games = Counted(*log, np.full(log.shape[1], times), np.zeros((log.shape[1], 2)), 0 * log[0])
        return LogTotals("Arena", self.names, added_up(games))

    def board(self, log, times=1, **options):
        return rank(self.totals(log, times), **options)


def looked_at_as_it_grows(arena, rng, looks, times=1):
    """Whether the best, in seat 0, was ever ruled out, and whether another was ever certified."""
    log, out, wrong = arena.log(rng, max(looks)), False, False
    for votes in looks:
        contest = arena.totals(log[:, :votes], times).weighed
        ending = contest.ending()
        out |= not contest.contenders[0]
        wrong |= bool(ending and ending.certified and ending.winner != 0)
    return out, wrong
