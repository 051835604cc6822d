"""Prospects where a bracket comes before the cut. It ranks by the place of the last loss, and then by seed.

Both players of a match may stay away. They then come last of those who share their place.
"""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.bracket import Half
from tourney.domain.rounds import NOBODY
from tourney.formats.knockout import LOSSES, Knockout
from tourney.formats.prospects.outlook import Outlook, Prospects
from tourney.stats.logistic import logistic
from tourney.stats.playout import best, trials_for


def prospects(contest: Knockout, outlook: Outlook) -> Prospects:
    players, cut, staying = len(contest.field), contest.field.cut, ~contest.field.withdrawn
    seed = np.full(players, players)
    seed[contest.by_seed] = np.arange(len(contest.by_seed))
    last_life = np.array([contest.settings[LOSSES] == 1 or s.half is not Half.MAIN for s in contest.bracket.slots])
    rank = outlook.rank
    if outlook.to_come.stopped:
        return Prospects(1.0 * best(np.where(staying, -rank, -np.inf)[None], cut)[0], *np.zeros((2, players), bool))
    places = _played_out(contest, last_life, outlook.fields(trials_for(4 * players)), outlook.rng)
    behind = (2 * places + contest.no_shows) * (players + 1.0) + seed
    chance = best(np.where(staying, -behind, -np.inf), cut).mean(axis=0)
    if not contest.rounds_taken:  # Whoever is not here at the draw moves everyone's seed.
        return Prospects(chance, *np.zeros((2, players), bool))

    worst = _worst_places(contest, last_life)
    settled = worst == 0
    worst[settled] = contest.places[settled]
    ends = np.unique([*contest.bracket.place[last_life], len(contest.by_seed) + 1, players + 2])
    sharing = ends[ends.searchsorted(worst, side="right")] - worst
    ahead = sharing - 1  # of those who share that place. Whoever has a match to come may yet stay away from it.
    for place in np.unique(worst).tolist():
        rivals = staying & np.where(settled, worst == place, worst >= place)
        own = settled & ~contest.no_shows & (worst == place)
        ahead[own] = np.minimum(ahead[own], np.sort(seed[rivals]).searchsorted(seed[own], side="right") - 1)
    surely_ahead = np.sort(worst[staying]).searchsorted(worst)
    return Prospects(chance, worst + ahead <= cut, settled & (surely_ahead >= cut))


def _played_out(contest: Knockout, last_life: Mask, truth: Floats, rng: np.random.Generator) -> Ints:
    """Everyone's final place in each trial. Whoever has withdrawn forfeits."""
    bracket, trials = contest.bracket, np.arange(len(truth))[:, None]
    # A last seat stands for NOBODY, who fills each vacancy and loses to anyone.
    who, places = np.tile(contest.who, (len(truth), 1)), np.tile(np.append(contest.places, 0), (len(truth), 1))
    truth = np.column_stack([truth - 1e3 * contest.field.withdrawn, np.full(len(truth), -2e3)])
    waiting = np.setdiff1d(np.arange(len(bracket.a)), contest.decided())
    for number in np.unique(bracket.round[waiting]).tolist():
        slots = waiting[bracket.round[waiting] == number]
        a, b = who[:, bracket.a[slots]], who[:, bracket.b[slots]]
        a_wins = rng.random(a.shape) < logistic(truth[trials, a] - truth[trials, b])
        winners = bracket.winner_of(slots)
        who[:, winners], who[:, winners + 1] = np.where(a_wins, a, b), np.where(a_wins, b, a)
        final = last_life[slots]
        places[trials, who[:, winners[final] + 1]] = bracket.place[slots[final]]
    return places[:, :NOBODY]


def _worst_places(contest: Knockout, last_life: Mask) -> Ints:
    """By seat: the worst place on any path from where they stand, or 0 for whoever has no match to come."""
    bracket, worst = contest.bracket, np.ones(len(contest.who), np.int64)  # by source
    for number in range(int(bracket.round.max(initial=0)), 0, -1):
        slots = np.flatnonzero(bracket.round == number)
        winners = bracket.winner_of(slots)
        after = np.max([worst[winners], worst[winners + 1], bracket.place[slots] * last_life[slots]], axis=0)
        worst[bracket.a[slots]] = worst[bracket.b[slots]] = after
    waiting = np.setdiff1d(np.arange(len(bracket.a)), contest.decided())
    sources = np.append(bracket.a[waiting], bracket.b[waiting])
    sources = sources[contest.who[sources] != NOBODY]
    places = np.zeros(len(contest.field), np.int64)
    places[contest.who[sources]] = worst[sources]
    return places
