"""From the judges' votes to a ranking. Every figure is an estimate: docs/proofs/judged.md says of what."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.formats.entries import NEUTRAL_SCORE, SURELY_AT_RANDOM, EntryRanking, by_score, estimates_for
from tourney.stats.logistic import blur, logistic
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths, fit_strengths

# A judge's taste is the correlation between their votes on one entry. A fit hides about the usual amount of it.
_USUAL_TASTE, _LEAST_TASTE, _MOST_TASTE = 0.08, 0.05, 0.5
_TASTE_DOUBT = 10  # against so few repeated sightings, the usual amount stands
_PANELS = 8  # More judges than this are compared with the rest in so many groups.
# How closely a judge may follow the others: fully, half, not at all, or the other way round; and how often each is met.
_FOLLOWING = np.array([1.0, 0.5, 0.0, -1.0])
_USUAL_SHARES = np.array([0.8, 0.1, 0.08, 0.02])
_LEAST_TO_DIFFER = 3  # Of two judges who disagree, neither is the odd one out.


@frozen
class Votes:
    """Those that count, oldest first. Entries and judges are numbered from 0."""

    entries: int
    judges: int
    judge: Ints
    a: Ints
    b: Ints
    score: Floats  # a's: 1, a half or 0

    def __len__(self) -> int:
        return len(self.a)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Votes) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def _key(self) -> tuple[int, int, bytes]:
        return self.entries, self.judges, np.array([self.judge, self.a, self.b, self.score]).tobytes()

    def first(self, number: int) -> "Votes":
        return Votes(
            self.entries, self.judges, self.judge[:number], self.a[:number], self.b[:number], self.score[:number]
        )

    def by_entry(self, for_a: Floats | Mask | None = None, for_b: Floats | Mask | None = None) -> Ints:
        return (np.bincount(self.a, for_a, self.entries) + np.bincount(self.b, for_b, self.entries)).astype(np.int64)

    def judges_by_entry(self) -> Ints:
        return np.bincount(np.unique(self._sightings) % self.entries, minlength=self.entries)

    def weights(self, taste: float = _USUAL_TASTE) -> Floats:
        _, sighting, times = np.unique(self._sightings, return_inverse=True, return_counts=True)
        times_a, times_b = times[sighting].reshape(2, -1)
        return worth(times_a, times_b, taste)

    def taste(self, trust: Floats) -> float:
        """An estimate, from how far one judge's surprises on one entry lean the same way."""
        mean = self.fit(self.weights() * trust).mean
        surprise = trust * (self.score - logistic(mean[self.a] - mean[self.b]))
        _, sighting, times = np.unique(self._sightings, return_inverse=True, return_counts=True)
        total, squares = (np.bincount(sighting, np.concatenate([surprise, -surprise]) ** power) for power in (1, 2))
        found = (total**2 - squares).sum() / ((times - 1) @ squares + _TASTE_DOUBT)
        return float(np.clip(_USUAL_TASTE + found, _LEAST_TASTE, _MOST_TASTE))

    def fit(self, weights: Floats) -> Strengths:
        kept = weights > 0
        a, b, score, weights = self.a[kept], self.b[kept], self.score[kept], weights[kept]
        won = np.where(a < b, score, 1 - score)
        records = np.column_stack([weights * won, np.zeros(len(won)), weights * (1 - won)])
        return fit_strengths(Meetings.added_up(self.entries, a, b, records))

    @property
    def _sightings(self) -> Ints:
        return np.concatenate([self.judge * self.entries + self.a, self.judge * self.entries + self.b])


def worth(times_a: Ints, times_b: Ints, taste: float = _USUAL_TASTE) -> Floats:
    """Of a vote by a judge who has seen its two entries so often. They bring the same taste each time."""
    weights: Floats = 1 / (1 + taste * ((times_a + times_b) / 2 - 1))
    return weights


def rank(votes: Votes, staying: Ints, rng: np.random.Generator) -> EntryRanking:
    """Of the entries in `staying`, numbered in its order. Votes on the others still link them."""
    trust, agreement, disagrees = _beside_the_rest(votes)
    trust = trust[votes.judge]
    taste = votes.taste(trust)
    strengths = votes.fit(votes.weights(taste) * trust).only(staying)
    judged = votes.by_entry()[staying]
    # An entry that nobody has seen stands in the middle, and must not win by that.
    order = by_score(strengths.mean.round(9), rng)
    first = order[judged[order] > 0][:1]
    order = np.concatenate([first, order[~np.isin(order, first)]])
    score = np.where(judged > 0, strengths.scores(np.ones(len(staying), bool))[0].round(9), NEUTRAL_SCORE)
    estimates = estimates_for(order, judged, strengths, agreement, disagrees, rng)
    return EntryRanking(order, score, judged, replace(estimates, taste=taste))


def quick_fit(votes: Votes) -> Strengths:
    """For choosing pairs. The judges are weighed anew only when the votes have grown by a quarter or so."""
    dropped = max(len(votes).bit_length() - 3, 4)
    trust, _, _ = _beside_the_rest(votes.first(len(votes) >> dropped << dropped))
    return votes.fit(votes.weights() * trust[votes.judge])


@lru_cache(maxsize=4)
def _beside_the_rest(votes: Votes) -> tuple[Floats, Floats, Mask]:
    """By judge: how much their votes count, how often they side with the rest, and whether they are at odds."""
    voters, weights = np.unique(votes.judge), votes.weights()
    panel = np.searchsorted(voters, votes.judge) % _PANELS
    lead = np.zeros(len(votes))  # of a over b, as the other judges see it
    panels = min(len(voters), _PANELS) if len(voters) > 1 else 0
    for number in range(panels):
        own = panel == number
        rest, a, b = votes.fit(weights * ~own), votes.a[own], votes.b[own]
        lead[own] = (rest.mean[a] - rest.mean[b]) * blur(rest.deviation[a] ** 2 + rest.deviation[b] ** 2)

    def by_judge(values: Floats | Mask) -> Floats:
        return np.bincount(votes.judge, values, votes.judges).astype(np.float64)

    expected = logistic(np.outer(_FOLLOWING, lead)).clip(0.02, 0.98)
    fits = weights * (votes.score * np.log(expected) + (1 - votes.score) * np.log(1 - expected))
    logs = np.array([*map(by_judge, fits)]) + np.log(_USUAL_SHARES)[:, None]
    kinds = np.exp(logs - np.logaddexp.reduce(logs, axis=0))
    sided = np.sign(lead.round(9)) * np.sign(votes.score - 0.5)
    compared = by_judge(sided != 0)
    agreement = np.where(compared > 0, by_judge(sided > 0) / np.maximum(compared, 1), np.nan)
    if len(voters) < _LEAST_TO_DIFFER:
        return np.ones(votes.judges), agreement, np.zeros(votes.judges, bool)
    trust = _FOLLOWING.clip(0) @ kinds + 1e-6
    return trust / trust[voters].max(), agreement, kinds[_FOLLOWING <= 0].sum(axis=0) > SURELY_AT_RANDOM
