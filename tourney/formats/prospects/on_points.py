"""Prospects where points decide: bounds for who is safe, and the remaining rounds played out for the chances."""

from copy import copy, deepcopy

import numpy as np

from tourney.domain.arrays import Floats, Ints
from tourney.formats.on_points import PointsContest
from tourney.formats.prospects import by_evidence, line
from tourney.formats.prospects.outlook import Outlook, Prospects
from tourney.formats.round_robin import RoundRobin
from tourney.stats.logistic import blur, logistic
from tourney.stats.playout import Playout, best, draw_rate, trials_for

_MOST_STEPS = 16  # More rounds are played several at a time.
_MOST_FIXTURES = 6_000  # More are summed for each player.
_EVERYONE_UP_TO = 128
_TIE_DOUBT = 0.6  # in wins: how far the real tie-breaks stray from the opponents' points
_TIE = 1e-7  # the width of the tie-breaks, below any gap in points


def prospects(contest: PointsContest, outlook: Outlook) -> Prospects:
    to_come, tally, players = outlook.to_come, outlook.results.tally, len(contest.field)
    contest = _with_open_rounds(contest, outlook)
    rounds = 0 if to_come.stopped or contest.played_out() else (contest.last_round or 0) - contest.round
    safe, lost = line.decided(contest, to_come)
    if contest.by_strength or contest.uneven(tally):
        matches = to_come.matches(players) + 1.0 * rounds * contest.playing
        return Prospects(by_evidence.chances(contest, outlook, ~contest.at_home, matches), safe, lost)
    if isinstance(contest, RoundRobin):
        return Prospects(_by_fixtures(contest, outlook, rounds), safe, lost)
    return Prospects(_by_standing(contest, outlook, rounds), safe, lost)


def _with_open_rounds(contest: PointsContest, outlook: Outlook) -> PointsContest:
    """They count as drawn, with their byes, and nobody is sent home on their account."""
    contest = copy(contest)
    contest.tally, contest.history = deepcopy(contest.tally), deepcopy(contest.history)
    for round_ in outlook.to_come.open_rounds:
        contest.tally.add(round_, byes_wait=round_.number in outlook.to_come.without_byes)
        contest.history.add(round_)
        contest.round = round_.number
    return contest


def _playout(contest: PointsContest, outlook: Outlook, points: Floats, seats: Ints, trials: int) -> Playout:
    settings, results, rng = contest.settings, outlook.results, outlook.rng
    worth = np.array([settings.loss_points, settings.draw_points, settings.win_points])
    truth, draws = (
        results.estimated.only(seats).sample(trials, rng),
        draw_rate(results.meetings, results.estimated, rng),
    )
    return Playout(truth, points[seats], worth, draws, rng)


def _by_standing(contest: PointsContest, outlook: Outlook, rounds: int) -> Floats:
    """Each round pairs neighbours on points, and the opponents' points stand for every tie-break."""
    field, settings, to_come, rng = contest.field, contest.settings, outlook.to_come, outlook.rng
    points, steps = contest.merit(contest.tally), min(rounds, _MOST_STEPS)
    seats = _worth_playing(contest, outlook, points, rounds)
    history, inside = contest.history, np.isin(np.arange(len(field)), seats)
    met = history.paired_among(inside)
    met_a, met_b = (seats.searchsorted(side).repeat(np.minimum(history.times_paired(*met), 3)) for side in met)
    play = _playout(contest, outlook, points, seats, trials_for(len(seats) * (steps + 3) + len(met_a) // 2))
    among = inside[to_come.a] & inside[to_come.b]
    play.play(seats.searchsorted(to_come.a[among]), seats.searchsorted(to_come.b[among]))

    playing = np.broadcast_to(contest.playing[seats], play.points.shape)
    here, numbers = ~np.isin(seats, to_come.away), contest.round + np.linspace(0, rounds, steps + 1).round().astype(int)
    skipped = np.array(to_come.skips).reshape(-1, 3)
    stayed = np.zeros(play.points.shape) + history.opponents_total(np.ones(len(field)))[seats]
    if to_come.open_rounds and not to_come.stopped:
        playing = contest.likely_to_play_on(contest.round, play.points, playing, rng)
    for after, last in zip(numbers[:-1].tolist(), numbers[1:].tolist(), strict=True):
        missed = skipped[(after < skipped[:, 0]) & (skipped[:, 0] <= last)]
        missing, awards = (np.bincount(missed[:, 1].astype(int), w, len(field))[seats] for w in (None, missed[:, 2]))
        # The more of the field that they have met, the further players must look for a new opponent.
        reach = settings.win_points * contest.pairing_reach(after + 1)
        play.play_neighbours(playing & here & (2 * missing <= last - after), reach, settings.bye_points, last - after)
        play.points += awards
        stayed += playing
        playing = contest.likely_to_play_on(last, play.points, playing, rng)

    final = points + (rounds + to_come.matches(len(field))) * play.worth[1] * contest.playing
    faced, taken = history.opponents_total(np.ones(len(field))), contest.rounds_taken
    so_far, today, staying = history.opponents_total(points), np.zeros(len(field)), ~field.withdrawn
    so_far += history.byes * _for_a_bye(contest, so_far / np.maximum(faced, 1), points, taken)
    # Whoever played longer for the same points lost more often.
    longer = play.points.max() * contest.sends_home
    # Among those who are level, the organizer's own tie-breaks give today's order.
    net = so_far - longer * faced
    shown = contest.merit(outlook.results.tally)  # without the byes of the rounds that are open
    today[np.lexsort((outlook.rank, shown))] = net[np.lexsort((-net, shown))]
    opposition = history.opponents_total(final * ~inside)[seats] + play.opposition(met_a, met_b, since=1)
    average = opposition / np.maximum(faced[seats] + steps, 1)
    opposition += history.byes[seats] * _for_a_bye(contest, average, play.points, taken + rounds)
    ties = (today - net - 1e-2 * outlook.rank / len(field))[seats] + opposition - longer * stayed
    unsettled = min(rounds + 2 * len(to_come.a) / len(field), 1)
    ties += _TIE_DOUBT * settings.win_points * np.sqrt(unsettled) * rng.standard_normal(ties.shape)
    keys = play.points.round(6) + _TIE * _scaled(ties)
    chance = np.zeros(len(field))
    chance[seats] = best(np.where(staying[seats], keys + np.ptp(keys) * playing, -np.inf), field.cut).mean(axis=0)
    return chance


def _for_a_bye(contest: PointsContest, opponents_average: Floats, own: Floats, rounds: int) -> Floats:
    """The points of the opponent that a bye lacks, as the first tie-break to weigh opponents makes up for it."""
    for name in contest.settings.tiebreaks or ():
        if name in ("omw", "ogw"):
            return opponents_average
        if name in ("buchholz", "buchholz-cut1", "sonneborn-berger"):
            return np.minimum(own, rounds * contest.settings.draw_points)
    return np.zeros_like(own)


def _worth_playing(contest: PointsContest, outlook: Outlook, points: Floats, rounds: int) -> Ints:
    """In a large field, leaving out those who are all but out of it buys more trials for the rest."""
    field, to_come, win = contest.field, outlook.to_come, contest.settings.win_points
    if len(field) <= _EVERYONE_UP_TO or contest.sends_home:
        return np.arange(len(field))
    at_the_line = np.sort(points[~field.withdrawn])[-field.cut] + rounds // 3 * win
    near = points + (rounds + to_come.matches(len(field))) * win >= at_the_line - 1e-9
    near[to_come.a[near[to_come.b]]] = near[to_come.b[near[to_come.a]]] = True
    return np.flatnonzero(near)


def _by_fixtures(contest: RoundRobin, outlook: Outlook, rounds: int) -> Floats:
    """Who meets whom is known. A tie-break that cannot be played out, such as goals, drifts from today's order."""
    field, to_come, meetings, rng = contest.field, outlook.to_come, outlook.results.meetings, outlook.rng
    players, owed = len(field), contest.owed() * bool(rounds)
    share = min(rounds / max(owed.max(), 1), 1)  # of the fixtures, where the rounds are limited
    points = contest.merit_when_complete() if rounds and share == 1 else contest.merit(contest.tally)
    matches = (owed * share).astype(np.int64) + to_come.matches(players)
    if matches.sum() <= 2 * _MOST_FIXTURES and share in (0, 1) and owed.sum() <= 2 * _MOST_FIXTURES:
        a, b = contest.fixtures() if rounds else (owed[:0], owed[:0])
        in_full = len(meetings.a) <= _MOST_FIXTURES
        entries = 3 * players + matches.sum() + in_full * len(meetings.a)
        play = _playout(contest, outlook, points, np.arange(players), trials_for(entries))
        play.play(np.append(to_come.a, a), np.append(to_come.b, b))
        direct, beaten = play.tie_breaks(meetings) if in_full else np.zeros((2, *play.points.shape))
    else:
        play = _playout(contest, outlook, points, np.arange(players), trials_for(6 * players))
        play.play_many(_against_those_left(contest, outlook, play), matches)
        direct, beaten = np.zeros((2, *play.points.shape))
    left = matches / np.maximum(matches + outlook.results.tally.played, 1)
    drift = np.sqrt(left) * rng.random(direct.shape) - np.sqrt(1 - left) * _within_ties(points, outlook.rank)
    names = contest.settings.tiebreaks or ("direct", "sonneborn-berger")
    by_beaten = next((name for name in names if name != "direct"), None) == "sonneborn-berger"
    rest, final = _scaled(beaten * by_beaten + drift / 8), play.points.round(6)
    keys = np.where(field.withdrawn, -np.inf, final + _TIE * _scaled(2 * direct * (names[0] == "direct") + rest))
    chance: Floats = best(_across_groups(keys, final + _TIE * rest, contest), field.cut).mean(axis=0)
    return chance


def _against_those_left(contest: RoundRobin, outlook: Outlook, play: Playout) -> Floats:
    """The expected score against opponents as strong, and as varied, as those still to be met."""
    model, active, group, to_come = outlook.results.estimated, ~contest.field.withdrawn, contest.group, outlook.to_come

    def total(values: Floats) -> Floats:
        own = values * active
        owed = contest.cycles * (np.bincount(group, own)[group] - own) - contest.history.opponents_total(own)
        drawn = np.bincount(np.append(to_come.a, to_come.b), values[np.append(to_come.b, to_come.a)], len(own))
        return np.asarray(owed * (not to_come.stopped) + drawn, np.float64)

    number = np.maximum(total(np.ones(len(group))), 1)
    mean = total(model.mean) / number
    variance = np.maximum(total(model.mean**2 + model.deviation**2) / number - mean**2, 0)
    return logistic(blur(variance) * (play.truth - mean))


def _across_groups(keys: Floats, points: Floats, contest: RoundRobin) -> Floats:
    """By the place in the group, and then by points a match."""
    group, staying = contest.group, ~contest.field.withdrawn
    if not group.any():
        return keys
    order = np.argsort(-keys)
    order = np.take_along_axis(order, np.argsort(group.astype(np.uint16)[order], kind="stable"), axis=1)
    places, ranked = np.zeros(keys.shape), np.sort(group)
    np.put_along_axis(places, order, np.arange(len(group)) - ranked.searchsorted(ranked), axis=1)
    a_match = points / line.opponents_in(group)
    return np.where(staying, a_match - places * (np.ptp(a_match) + 1), -np.inf)


def _within_ties(points: Floats, rank: Ints) -> Floats:
    """From 0 for the first of those on the same points to 1 for the last."""
    ranked, position = np.sort(points), np.lexsort((rank, points)).argsort()
    first, end = ranked.searchsorted(points), ranked.searchsorted(points, side="right")
    share: Floats = (position - first + 0.5) / (end - first)
    return share


def _scaled(values: Floats) -> Floats:
    scaled: Floats = (values - values.min()) / (np.ptp(values) + 1e-9)
    return scaled
