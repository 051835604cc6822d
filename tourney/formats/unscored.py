"""The ties in which a tie-break by scores decides something, and so a result without a score matters."""

import numpy as np

from tourney.domain.arrays import Ints, Mask
from tourney.formats.on_points import PointsContest
from tourney.scoring.ranking import Ranking, places_within


def tied_at_the_line(contest: PointsContest, ranking: Ranking, order: Ints) -> Mask:
    """By seat: level before the scores are read with someone across the cut or, without one, across first place."""
    tied = np.zeros(len(order), bool)
    if (first_by_scores := ranking.first_by_scores) is None:
        return tied
    field, group = contest.field, contest.group
    staying = order[~field.withdrawn[order]]
    place = places_within(np.append(staying, order[field.withdrawn[order]]), group)
    above = np.isin(np.arange(len(order)), staying[: field.cut]) if field.cut else place == 1
    comparisons = [np.vstack([group, ranking.merit, ranking.tie_breaks[:first_by_scores]])]
    if field.cut and group.any():
        comparisons.append(np.vstack([place, contest.merit_a_match(ranking), ranking.across_groups[:first_by_scores]]))
    for rows in comparisons:
        tie = np.unique(rows[:, staying], axis=1, return_inverse=True)[1].ravel()
        tied[staying] |= np.isin(tie, np.intersect1d(tie[above[staying]], tie[~above[staying]]))
    return tied
