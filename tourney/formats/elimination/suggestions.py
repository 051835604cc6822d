"""The matches that would say most in free order. No guarantee rests on the choice, but sides are always by lot."""

from collections.abc import Iterator, Sequence

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.evidence.own_games import OwnGamesTest
from tourney.evidence.parts.running_ratings import Ratings
from tourney.formats.contest import Suggested

_LEADER = "The leader against someone who could still be the best."
_BOTH_IN = "Each could still be the best."
_NEW = "Someone who has not played yet could be the best."
_LAST = "The last one left, against someone whom they have yet to get the better of."
_CLOSE = "Chosen for being near in strength."


class Suggester:
    """Whoever looks best, against whoever comes top in a sample. Both lean toward the little known."""

    def __init__(self, ratings: Ratings, contenders: Mask, able: Mask, rng: np.random.Generator) -> None:
        self._mean, self._deviation = ratings.mean, np.sqrt(ratings.variance)
        self._contenders, self._rng = contenders, rng
        self._sample = self._mean + self._deviation * rng.normal(0.5, 1, len(able))
        self._rivals = self._by_sample(np.flatnonzero(able & contenders))

    def among_contenders(self, played: Floats) -> Iterator[Suggested]:
        mean, rivals = self._mean, self._rivals
        top = mean[self._contenders].max(initial=-np.inf)
        for anchor in rivals[np.argsort(-(mean + self._deviation)[rivals], kind="stable")].tolist():
            rivals = rivals[rivals != anchor]
            for rival in rivals.tolist():
                if not (played[anchor] and played[rival]):
                    reason = _NEW
                else:
                    reason = _LEADER if top in (mean[anchor], mean[rival]) else _BOTH_IN
                yield Suggested(anchor, rival, reason).by_lot(self._rng)

    def for_the_last_one(self, seat: int, unbeaten: Ints) -> Iterator[Suggested]:
        for rival in self._by_sample(unbeaten).tolist():
            yield Suggested(seat, rival, _LAST).by_lot(self._rng)

    def for_one(self, seat: int, able: Mask) -> Iterator[Suggested]:
        """A contender is tested best by the strongest. Someone who is out is offered the closest games."""
        others = np.flatnonzero(able)
        others = others[np.argsort(np.abs(self._mean[others] - self._mean[seat]), kind="stable")]
        tests = self._rivals if self._contenders[seat] else self._rivals[:0]
        for seats, reason in ((tests, _BOTH_IN), (others[~np.isin(others, tests)], _CLOSE)):
            yield from (Suggested(seat, other, reason).by_lot(self._rng) for other in seats.tolist() if other != seat)

    def _by_sample(self, seats: Ints) -> Ints:
        return seats[np.argsort(-self._sample[seats])]


def batch_against_the_leader(test: OwnGamesTest, seats: Ints, size: int) -> list[Suggested]:
    """The leader of these meets each rival in proportion to the games that would rule that rival out."""
    mean, variance = test.ratings.mean, test.ratings.variance
    leader = int(seats[mean[seats].argmax()])
    rivals = seats[seats != leader]
    rivals = rivals[np.argsort(-mean[rivals], kind="stable")]
    # A gap is taken to be no smaller than the doubt about it, and no rival may need more than the batch.
    gaps = np.tanh(np.hypot(mean[leader] - mean[rivals], np.sqrt(variance[leader] + variance[rivals])) / 2) / 2
    needed = test.games_to_rule_out(gaps, rivals).clip(1, size)
    # Interleaved, so that any first part of the list is a fair batch too.
    turns = np.ceil(needed / needed.sum() * size).astype(np.int64)
    due = np.concatenate([(np.arange(times) + 0.5) / need for times, need in zip(turns, needed, strict=True)])
    chosen = np.repeat(rivals, turns)[np.argsort(due, kind="stable")[:size]]
    return [Suggested(leader, rival, _LEADER) for rival in chosen.tolist()]


def in_couples(matches: Sequence[Suggested], rng: np.random.Generator) -> list[Suggested]:
    """Every other game of a pair has its sides by lot, and the next changes them, so that the answers favour nobody."""
    waiting: dict[frozenset[int], Suggested] = {}
    coupled = []
    for match in matches:
        pair = frozenset((match.a, match.b))
        if pair in waiting:
            first = waiting.pop(pair)
            coupled.append(Suggested(first.b, first.a, first.reason))
        else:
            waiting[pair] = match.by_lot(rng)
            coupled.append(waiting[pair])
    return coupled
