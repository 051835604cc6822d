"""A cut: who goes on and how they are seeded, and before it each player's prospects. See docs/proofs/cut.md."""

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.rounds import Field
from tourney.domain.settings import Settings
from tourney.formats import start
from tourney.formats.contest import Contest, Results
from tourney.formats.knockout import Knockout
from tourney.formats.on_points import PointsContest
from tourney.formats.prospects import by_evidence, in_a_bracket, on_points
from tourney.formats.prospects.outlook import Outlook, Prospects, ToCome

__all__ = ["Prospects", "ToCome", "going_on", "prospects", "seeded", "winner_first"]

_LEAST_DOUBT = 1e-4  # What no trial showed may still happen.


def winner_first(order: Ints, winner: int) -> Ints:
    return order[np.argsort(order != winner, kind="stable")]


def going_on(order: Ints, field: Field) -> Ints:
    """The seats of those who make the cut, best first. Groups are ranked place by place, so each sends its share."""
    return order[~field.withdrawn[order]][: field.cut]


def seeded(seats: Ints, contest: Contest, following: Settings) -> Ints:
    """Those who go on, in order of their seeds in the next stage."""
    return seats[start(following, Field.of(len(seats))).advancing(np.arange(len(seats)), contest.group[seats])]


def prospects(contest: Contest, results: Results, order: Ints, to_come: ToCome) -> Prospects:
    """`order` is the ranking as it stands."""
    field = contest.field
    staying = ~field.withdrawn
    if (to_come.stopped and not len(to_come.a)) or np.count_nonzero(staying) <= field.cut:
        through = np.isin(np.arange(len(field)), going_on(order, field))
        return Prospects(through.astype(np.float64), through, ~through)
    outlook = Outlook(results, order, to_come, np.random.default_rng(0))
    if isinstance(contest, Knockout):
        found = in_a_bracket.prospects(contest, outlook)
    elif isinstance(contest, PointsContest):
        found = on_points.prospects(contest, outlook)
    else:
        found = by_evidence.prospects(contest, outlook)
    chance, safe, lost = found.chance, found.safe & staying, found.lost | ~staying
    if not (to_come.begun or contest.rounds_taken or contest.line_up(staying) is not None):
        # Nothing tells these players apart, so neither may the luck of the trials.
        traits = np.column_stack([np.nan_to_num(field.ratings), field.bonus, staying, results.estimated.mean])
        kind = np.unique(traits.round(9), axis=0, return_inverse=True)[1].ravel()
        chance = chance if to_come.skips else (np.bincount(kind, chance) / np.bincount(kind))[kind]
    chance = np.where(safe | lost, safe, chance.clip(_LEAST_DOUBT, 1 - _LEAST_DOUBT)).round(4)
    return Prospects(chance, safe, lost)
