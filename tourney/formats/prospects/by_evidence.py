"""Prospects where no table of points decides: the ranking is taken to follow the estimates of strength."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.formats.contest import Contest
from tourney.formats.prospects.outlook import Outlook, Prospects
from tourney.scoring.tier_sizes import tier_sizes
from tourney.stats.playout import best, later_estimates, trials_for

_USUAL_MATCHES = 30  # still to come for a player near the line, where nothing limits the rounds


def prospects(contest: Contest, outlook: Outlook) -> Prospects:
    field, to_come, tally = contest.field, outlook.to_come, outlook.results.tally
    # A settled tier falls behind the tiers above it. Being out only means not being first, and settles no other place.
    ends = np.cumsum([0, *(tier_sizes(contest.settings, int(np.count_nonzero(~field.withdrawn))) or ())])
    placed = contest.placed_in > 0
    inside, outside = placed & (ends[contest.tier] <= field.cut), placed & (ends[contest.tier - 1] >= field.cut)
    level = inside - outside.astype(int)

    rounds = _USUAL_MATCHES + float(tally.played.max(initial=0))
    if contest.last_round is not None and contest.settings.schedule != "free":
        rounds = min(rounds, contest.last_round - contest.round - len(to_come.open_rounds))
    matches = to_come.matches(len(field)) + max(rounds, 0) * (not to_come.stopped) * contest.playing
    firm = not to_come.postponed
    return Prospects(chances(contest, outlook, level, matches), inside & firm, outside & firm)


def chances(contest: Contest, outlook: Outlook, level: Ints | Mask, matches: Floats) -> Floats:
    """A higher level comes first, whatever the estimates."""
    players, fitted = len(contest.field), outlook.results.strengths
    keys = later_estimates(outlook.fields(trials_for(3 * players)), fitted, matches, outlook.rng)
    # Start from the order that the rule itself gives today.
    keys += (fitted.mean[np.argsort(-fitted.mean)][outlook.rank] - fitted.mean) - 1e-9 * outlook.rank
    keys = np.where(contest.field.withdrawn, -np.inf, keys + 1e3 * level)
    chance: Floats = best(keys, contest.field.cut).mean(axis=0)
    return chance
