"""Which pair a judge gets next, and what more votes would change."""

from collections.abc import Sequence

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.formats.judged.votes import Votes, quick_fit, worth
from tourney.stats.estimates import drawn_ranks
from tourney.stats.logistic import blur, logistic
from tourney.stats.strength import Strengths

FAIR_SHOWINGS = 3  # Every entry gets so many before any is favoured.
_CANDIDATES = 48
_DRAWS, _MOST_STRENGTHS_DRAWN = 400, 200_000
_MOST_VOTES_AHEAD = 200

Lines = Sequence[int] | None  # the places after which the order matters; None for all of them


@frozen
class JudgesTurn:
    """One judge asks for a pair. Each array of pairs has a row for a and one for b."""

    judge: int
    staying: Mask
    allowed: Mask  # staying, and no conflict of theirs
    had: Ints  # the pairs that they have voted on or skipped
    skipped: Ints  # by them, lately
    in_hand: Ints  # the pairs that other judges are looking at
    carried: int | None = None  # on a floor, the entry that they have just seen

    def partners(self, entry: int) -> Mask:
        a, b = self.had
        partners: Mask = self.allowed & self.allowed[entry]
        partners[[entry, *a[b == entry], *b[a == entry]]] = False
        return partners

    def with_a_partner(self) -> Mask:
        met = np.bincount(self.had[:, self.allowed[self.had].all(axis=0)].ravel(), minlength=len(self.allowed))
        found: Mask = self.allowed & (met < self.allowed.sum() - 1)
        return found


def choose(votes: Votes, turn: JudgesTurn, lines: Lines, rng: np.random.Generator) -> tuple[int, int] | None:
    """Of the pairs that are owed most showings, the one that says most about the order across the lines."""
    if not (possible := turn.with_a_partner()).any():
        return None
    strengths, size = quick_fit(votes), votes.entries
    doubt = _doubt(strengths, turn.staying, lines, rng)
    skips, in_hand = (np.bincount(pairs.ravel(), minlength=size) for pairs in (turn.skipped, turn.in_hand))
    owed = (FAIR_SHOWINGS - votes.by_entry() - skips - in_hand).clip(0)
    owed[skips > 1] = -FAIR_SHOWINGS - 1  # It may be the entry, and not the pair, that they cannot judge.
    carried = turn.carried if turn.carried is not None and possible[turn.carried] else None
    wanted = np.lexsort((-doubt * strengths.deviation * rng.uniform(0.7, 1, size), -owed))
    first = wanted[possible[wanted]][0] if carried is None else carried
    # In a large field only some are weighed, among whom there is sure to be a pair.
    some = [[first], wanted[turn.partners(first)[wanted]][:_CANDIDATES], wanted[possible[wanted]][:_CANDIDATES]]
    weighed = np.unique(np.concatenate([*some, np.argsort(-doubt)[: _CANDIDATES // 2]]))
    own = votes.judge == turn.judge
    seen = votes.by_entry(own, own)[weighed] + 1
    gain = _gains(strengths, weighed, doubt[weighed], worth(seen[:, None], seen), turn.in_hand)
    gain /= np.outer(1 + skips[weighed], 1 + skips[weighed]) ** 2
    open_ = np.array([turn.partners(entry)[weighed] for entry in weighed.tolist()])
    if carried is not None:
        open_[weighed != carried] = False
    debt = np.where(open_, owed[weighed, None] + owed[weighed], -np.inf)
    # The lot settles ties, and which entry comes first.
    best = np.where(debt == debt.max(), gain * rng.uniform(0.98, 1, gain.shape), -np.inf).argmax()
    a, b = weighed[[*np.unravel_index(best, gain.shape)]].tolist()
    return a, b


def _doubt(strengths: Strengths, staying: Mask, lines: Lines, rng: np.random.Generator) -> Floats:
    """How open it is on which side of a line each entry belongs."""
    doubt = staying.astype(np.float64)
    if lines is not None:
        draws = min(_DRAWS, _MOST_STRENGTHS_DRAWN // int(staying.sum()))
        ranks = drawn_ranks(strengths.for_order.only(np.flatnonzero(staying)), draws, rng)
        above = np.array([((ranks <= line).sum(axis=0) + 0.1) / (draws + 0.2) for line in lines])
        doubt[staying] = (above * (1 - above)).sum(axis=0)
    return doubt


def _gains(strengths: Strengths, seats: Ints, doubt: Floats, weight: Floats, in_hand: Ints) -> Floats:
    """For each pair of these: how far a vote would narrow the differences that are close and in doubt."""
    mean, covariance = strengths.mean[seats], strengths.covariance_with(seats)[seats]
    gap = mean[:, None] - mean
    told = _information(gap, _of_differences(covariance))
    for a, b in np.searchsorted(seats, in_hand[:, np.isin(in_hand, seats).all(axis=0)]).T.tolist():
        moved = covariance[a] - covariance[b]
        covariance -= np.outer(moved, moved) / (1 / told[a, b] + moved[a] - moved[b])
    variance = _of_differences(covariance)
    matters = np.outer(doubt, doubt) * np.exp(-(gap**2) / (2 * variance)) / np.sqrt(variance)
    np.fill_diagonal(matters, 0)
    narrowed = _of_differences(covariance @ (np.diag(matters.sum(axis=0)) - matters) @ covariance)
    gains: Floats = narrowed / (1 / (weight * told) + variance)
    return gains


def _of_differences(covariance: Floats) -> Floats:
    diagonal = covariance.diagonal()
    variances: Floats = np.maximum(diagonal[:, None] + diagonal - 2 * covariance, 1e-30)
    return variances


def _information(gap: Floats, variance: Floats) -> Floats:
    """In one vote, on the difference between its two entries."""
    factor = blur(variance)
    expected = logistic(gap * factor)
    return np.maximum(factor * expected * (1 - expected), 1e-6)


@frozen
class Prospect:
    """What some more votes, on pairs like the latest, would do to the ranking."""

    votes: int
    upset: float  # the chance that any entry rises across a line, such as to first place
    crossing: float  # how many entries would rise across a line
    movement: float  # in places, for the average entry


def prospect(votes: Votes, strengths: Strengths, staying: Ints, lines: Lines, rng: np.random.Generator) -> Prospect:
    """`strengths` are those of `staying`. More votes shift the estimates by a normal amount that can be drawn now."""
    latest = np.flatnonzero(np.isin(votes.a, staying) & np.isin(votes.b, staying))[-len(staying) :]
    latest = np.resize(latest, min(max(len(staying), 10), _MOST_VOTES_AHEAD))
    a, b = (np.searchsorted(staying, side[latest]) for side in (votes.a, votes.b))
    moved = strengths.covariance_with(a) - strengths.covariance_with(b)
    shared = moved[a] - moved[b]
    told = votes.weights()[latest] * _information(strengths.mean[a] - strengths.mean[b], shared.diagonal())
    shifts = np.linalg.solve(np.linalg.cholesky(shared + np.diag(1 / told)), moved.T)
    draws = min(_DRAWS, _MOST_STRENGTHS_DRAWN // len(staying))
    means = np.vstack([np.zeros(len(a)), rng.standard_normal((draws, len(a)))]) @ shifts + strengths.mean
    now, later = np.split(np.argsort(np.argsort(-means)), [1])
    risen = np.any([(now >= line) & (later < line) for line in lines or [1]], axis=0)
    upset = risen.any(axis=1)
    return Prospect(len(a), float(upset.mean()), float(risen.sum(axis=1).mean()), float(np.abs(later - now).mean()))
