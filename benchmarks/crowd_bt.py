"""Crowd-BT (Chen, Bennett, Collins-Thompson and Horvitz, 2013), with the priors and the exploration that Gavel uses."""

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.formats.judged.choosing import JudgesTurn
from tourney.formats.judged.votes import Votes
from tourney.stats.logistic import logistic

JUDGE_PRIOR, JUDGE_INTEREST, EXPLORING, LEAST_VIEWS, LEAST_SHRINK = (10.0, 1.0), 0.1, 0.25, 2, 1e-4


class CrowdBT:
    """Each entry has a normal belief and each judge a beta, for the chance that they answer truly."""

    def __init__(self, entries: int, judges: int, rng: np.random.Generator) -> None:
        self.mean, self.variance, self.rng = np.zeros(entries), np.ones(entries), rng
        self.truthful, self.taken = np.tile(JUDGE_PRIOR, (judges, 1)), 0

    def order(self, votes: Votes) -> Ints:
        self._catch_up(votes)
        return np.argsort(-self.mean)

    def choose(self, votes: Votes, turn: JudgesTurn) -> tuple[int, int] | None:
        """On a floor as Gavel does it: an entry that is new to the judge, not busy, and if possible little seen."""
        self._catch_up(votes)
        everyone = np.arange(votes.entries)
        if turn.carried is None:
            a, b = np.nonzero(np.triu([turn.partners(entry) for entry in everyone]))
        else:
            b = np.setdiff1d(everyone, turn.had)
            b = b if len(b) else np.flatnonzero(turn.partners(turn.carried))
            for preferred in (~np.isin(everyone, turn.in_hand[1]), votes.by_entry() < LEAST_VIEWS):
                b = b[preferred[b]] if preferred[b].any() else b
            a = np.full(len(b), turn.carried)
        gain = self.rng.random(len(a))
        if self.rng.random() > EXPLORING:
            gain = 1e-9 * gain + self._expected_gain(turn.judge, a, b) + self._expected_gain(turn.judge, b, a)
        return int(a[gain.argmax()]), int(b[gain.argmax()])

    def _catch_up(self, votes: Votes) -> None:
        for number in range(self.taken, len(votes)):
            pair = np.array([votes.a[number], votes.b[number]])[:: 1 if votes.score[number] else -1]
            judge = votes.judge[number]
            _, self.mean[pair], self.variance[pair], self.truthful[judge] = self._after(judge, *pair)
        self.taken = len(votes)

    def _after(self, judge: int, winner: Ints, loser: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        """The chance of this vote, and the beliefs that it would leave."""
        (right, wrong), both = self.truthful[judge], np.array([winner, loser])
        gap, variance = self.mean[winner] - self.mean[loser], self.variance[both]
        plain, tilted = logistic(gap), logistic(gap + np.log(right / wrong))
        mean = self.mean[both] + variance * np.array([tilted - plain, plain - tilted])
        shrink = np.maximum(1 + variance * (tilted * (1 - tilted) - plain * (1 - plain)), LEAST_SHRINK)
        better = plain + variance.sum(axis=0) / 2 * plain * (1 - plain) * (1 - 2 * plain)
        total = right + wrong
        chance = (better * right + (1 - better) * wrong) / total
        # The judge's posterior is a mixture of two betas, matched by its first two moments.
        told_truly = better * right / total / chance
        first = (right + told_truly) / (total + 1)
        second = (right + 1) * (right + 2 * told_truly) / ((total + 1) * (total + 2))
        return chance, mean, variance * shrink, np.array([first, 1 - first]) * (first - second) / (second - first**2)

    def _expected_gain(self, judge: int, winner: Ints, loser: Ints) -> Floats:
        from scipy.special import betaln, digamma  # The tests import this module, and have no SciPy.

        chance, mean, variance, truthful = self._after(judge, winner, loser)
        both, before = np.array([winner, loser]), self.truthful[judge]
        ratio = variance / self.variance[both]
        of_entries = ((mean - self.mean[both]) ** 2 / self.variance[both] + ratio - 1 - np.log(ratio)).sum(axis=0) / 2
        moved = (truthful - before[:, None]) * (digamma(truthful) - digamma(truthful.sum(axis=0)))
        return chance * (of_entries + JUDGE_INTEREST * (betaln(*before) - betaln(*truthful) + moved.sum(axis=0)))
