"""What the standings show of the model: the shortlist, strengths in Elo, and plausible ranks. All are estimates."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.stats import gaussian
from tourney.stats.logistic import ELO
from tourney.stats.posterior import IN_FULL_UP_TO
from tourney.stats.strength import Z_95, Strengths

USUAL_CONFIDENCE = 0.95
_FIELDS_IMAGINED = 800
_TAIL = 0.025
_LEVELS = 64
_OTHERS_SAMPLED = 512


@frozen
class Estimates:
    """By seat."""

    chance: Floats  # of being the strongest
    shortlisted: Mask
    elo: Floats  # a row a seat: the estimate, and the ends of its 95% interval
    ranks: Ints  # a row a seat: the best and the worst plausible rank; zeros for whoever has left
    converged: bool  # the fit that they come from

    def only(self, seats: Ints) -> "Estimates":
        """The same figures for these seats, numbered from 0 in the order given."""
        return Estimates(
            self.chance[seats], self.shortlisted[seats], self.elo[seats], self.ranks[seats], self.converged
        )


def estimate(
    strengths: Strengths,
    staying: Mask,
    confidence: float = USUAL_CONFIDENCE,
    *,
    order: Ints | None = None,
    possible: Mask | None = None,
    proved_ranks: Ints | None = None,
    anchor: tuple[int, float] | None = None,
) -> Estimates:
    """Each range takes in the player's place in `order`, and none of it contradicts what is proved.

    `possible` marks those whom a guarantee has not ruled out as the strongest.
    """
    seats, ranks = np.flatnonzero(staying), np.zeros((len(staying), 2), np.int64)
    chance = strengths.chances(staying)
    if len(seats):
        ranks[seats] = _plausible_ranks(strengths.for_order.only(seats))
    if order is not None:
        placed, places = order[staying[order]], np.arange(1, len(seats) + 1)
        ranks[placed] = np.column_stack([np.minimum(ranks[placed, 0], places), np.maximum(ranks[placed, 1], places)])
    possible = staying if possible is None else staying & possible
    if proved_ranks is not None:
        possible = possible & (proved_ranks[:, 0] <= 1)
    shortlisted = shortlist(chance, possible, confidence)
    ranks[shortlisted, 0] = 1
    if proved_ranks is not None:
        proved = staying & (proved_ranks[:, 0] > 0)
        ranks[proved] = ranks[proved].clip(proved_ranks[proved, :1], proved_ranks[proved, 1:])
    elo = in_elo(strengths if anchor is None else strengths.anchored(*anchor))
    return Estimates(chance, shortlisted, elo, ranks, strengths.converged)


def shortlist(chance: Floats, possible: Mask, confidence: float) -> Mask:
    """The fewest of those possible whose chances add up to the confidence, or else all. Equals go together."""
    if not possible.any():
        return possible
    likeliest = np.sort(chance[possible])[::-1]
    least = likeliest[likeliest.cumsum()[:-1].searchsorted(confidence - 1e-9)]
    listed: Mask = possible & (chance >= least * (1 - 1e-6))
    return listed


def in_elo(strengths: Strengths) -> Floats:
    margins = np.outer(strengths.deviation, [0, -Z_95, Z_95])
    elo: Floats = strengths.centre + (strengths.mean[:, None] + margins) / ELO
    return elo


def drawn_ranks(strengths: Strengths, draws: int, rng: np.random.Generator) -> Ints:
    """Everyone's rank in each of so many plausible fields, one row a field."""
    drawn = strengths.sample(draws, rng)
    ranks = np.empty(drawn.shape, np.int64)
    np.put_along_axis(ranks, np.argsort(-drawn), np.arange(1, drawn.shape[1] + 1), axis=1)
    return ranks


def middle_ranks(ranks: Ints) -> Ints:
    """A row a player: the ends of the middle 95% of their drawn ranks."""
    last = len(ranks) - 1
    ends: Ints = np.sort(ranks, axis=0)[[round(_TAIL * last), round((1 - _TAIL) * last)]].T
    return ends


def _plausible_ranks(strengths: Strengths) -> Ints:
    mean, deviation, players = strengths.mean, strengths.deviation, len(strengths.mean)
    if players <= IN_FULL_UP_TO:
        return middle_ranks(drawn_ranks(strengths, _FIELDS_IMAGINED, np.random.default_rng(0)))
    # In a large field the others' luck evens out, so a rank follows from the player's own strength.
    ends = mean[:, None] + np.outer(deviation, [Z_95, -Z_95])
    levels = np.linspace(ends.min(), ends.max(), _LEVELS)
    by_strength = np.argsort(mean)
    # Each of the very best and worst counts alone, and one stands for many in between.
    edges = np.unique((players * np.sin(np.linspace(0, np.pi / 2, _OTHERS_SAMPLED)) ** 2).round().astype(int))
    others = by_strength[(edges[:-1] + edges[1:]) // 2]
    above = gaussian.cdf((mean[others] - levels[:, None]) / deviation[others]) @ np.diff(edges)
    ahead = np.interp(ends, levels, above) - [_TAIL, 1 - _TAIL]
    ranks = np.column_stack([np.floor(1 + ahead[:, 0]), np.ceil(1 + ahead[:, 1])])
    return ranks.clip(1, players).astype(np.int64)
