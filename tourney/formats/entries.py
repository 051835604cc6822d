"""What a format that ranks entries concludes, whether the entrants rank bundles or judges compare pairs."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen
from tourney.stats.estimates import USUAL_CONFIDENCE, Estimates, drawn_ranks, in_elo, middle_ranks, shortlist
from tourney.stats.strength import Strengths

NEUTRAL_SCORE = 0.5  # of an entry that nobody has judged
SURELY_AT_RANDOM = 0.8  # the chance, of someone who is then pointed out
_DRAWS = 1000


@frozen
class PanelEstimates(Estimates):
    """With what the model makes of those who ranked or voted."""

    strengths: Strengths
    agreement: Floats  # by grader or judge; NaN for one who compared nothing
    disagrees: Mask  # likewise
    taste: float = 0.0  # of judges: the correlation between one's votes on one entry


@frozen
class EntryRanking:
    order: Ints  # entries, best first
    score: Floats  # by entry: the share of the others that it beats
    judged: Ints  # by entry: how many rankings or votes compare it with another
    estimates: PanelEstimates | None = None


def by_score(score: Floats, rng: np.random.Generator) -> Ints:
    """Ties go by lot, so that entering early is worth nothing."""
    return np.lexsort((rng.permutation(len(score)), -score))


def estimates_for(
    order: Ints, judged: Ints, strengths: Strengths, agreement: Floats, disagrees: Mask, rng: np.random.Generator
) -> PanelEstimates:
    entries = len(order)
    ranks = drawn_ranks(strengths.for_order, _DRAWS, rng)
    (best, worst), chance = middle_ranks(ranks).T, (ranks == 1).mean(axis=0)
    shortlisted = shortlist(chance, np.ones(entries, bool), USUAL_CONFIDENCE)
    given = np.argsort(order) + 1
    best = np.where(judged > 0, np.minimum(best, given), 1)
    worst = np.where(judged > 0, np.maximum(worst, given), entries)
    elo, plausible = in_elo(strengths), np.column_stack([best, worst])
    return PanelEstimates(chance, shortlisted, elo, plausible, strengths.converged, strengths, agreement, disagrees)
