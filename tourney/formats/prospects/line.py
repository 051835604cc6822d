"""Who is on which side of a cut by points, whatever the results still to come. A tie never counts in their favour."""

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.formats.on_points import PointsContest
from tourney.formats.prospects.outlook import ToCome
from tourney.formats.round_robin import RoundRobin
from tourney.scoring.ranking import places_within

_ROUNDING = 2e-6


def decided(contest: PointsContest, to_come: ToCome) -> tuple[Mask, Mask]:
    """Who is safe, and who can no longer make it. The contest has the open rounds in its tally and history."""
    field = contest.field
    safe, lost = np.zeros((2, len(field)), bool)
    if contest.by_strength or contest.sends_home or contest.may_be_uneven:
        return safe, lost
    safe, lost, staying = ~safe, ~lost, np.flatnonzero(~field.withdrawn)
    for floor, ceiling in _bounds(contest, to_come):
        ceiling = ceiling + to_come.matches(len(field)) * contest.match_points
        low, high, at_once = (each[staying] for each in (floor, ceiling, _at_once(contest, ceiling, to_come)))
        group, opponents = contest.group[staying], opponents_in(contest.group)[staying]
        safe[staying] &= _rank(low - _ROUNDING, at_once, group, opponents, field.cut) <= field.cut
        lost[staying] &= _rank(high + _ROUNDING, low, group, opponents, field.cut, itself=1) > field.cut
    return safe, lost


def opponents_in(group: Ints) -> Ints:
    opponents: Ints = np.maximum(np.bincount(group)[group] - 1, 1)
    return opponents


def _bounds(contest: PointsContest, to_come: ToCome) -> list[tuple[Floats, Floats]]:
    """For each way that the stage may end: the least and the most merit, apart from the matches that are drawn."""
    now, settings = contest.merit(contest.tally), contest.settings
    if to_come.stopped or contest.played_out():
        return [(now, now)]
    if not isinstance(contest, RoundRobin):
        return [(now, now + contest.points_to_come())]
    owed, complete = contest.owed(), contest.merit_when_complete()
    bounds = [(complete, complete + owed * contest.match_points)]
    if settings.rounds is not None:  # It may stop short, and byes are then not evened out.
        rounds = settings.rounds - contest.rounds_taken
        matches = np.minimum(owed, rounds) * max(contest.match_points - settings.bye_points, 0)
        byes = rounds * settings.bye_points
        short = now + (np.minimum(owed, rounds) * contest.match_points if contest.group.any() else matches + byes)
        bounds = [*bounds[: int(owed.max() <= rounds)], (now, short)]
    return bounds


def _at_once(contest: PointsContest, ceiling: Floats, to_come: ToCome) -> Floats:
    """Two who are to meet cannot both reach their ceilings: the lower one becomes the most that both can reach."""
    settings, (a, b) = contest.settings, (to_come.a, to_come.b)
    if isinstance(contest, RoundRobin) and not (to_come.stopped or contest.played_out() or settings.rounds):
        owed = contest.fixtures() if contest.owed().sum() <= len(ceiling) * 3 else (a[:0], b[:0])
        a, b = np.append(a, owed[0]), np.append(b, owed[1])
    # A match counts only if it is the first for both, so that the pairs share nobody.
    first = np.full(len(ceiling), len(a))
    np.minimum.at(first, np.append(a, b), np.tile(np.arange(len(a)), 2))
    staying = ~contest.field.withdrawn
    apart = (first[a] == np.arange(len(a))) & (first[b] == first[a]) & staying[a] & staying[b]
    a, b = a[apart], b[apart]
    upper, lower = np.where(ceiling[a] >= ceiling[b], (a, b), (b, a))
    gains = np.array(
        [(settings.loss_points, settings.win_points), (0, settings.forfeit_points), [settings.draw_points] * 2]
    )
    short = contest.match_points - gains[:, :, None]
    ceiling = ceiling.copy()
    ceiling[lower] = np.minimum(ceiling[upper] - short[:, 0], ceiling[lower] - short[:, 1]).max(axis=0)
    return ceiling


def _rank(own: Floats, others: Floats, group: Ints, opponents: Ints, cut: int, itself: int = 0) -> Ints:
    """Each player's rank if they score `own` and the rest `others`. It is exact only as to the side of the cut.

    A player's own entry in `others` is counted with the rest if it is the higher, and otherwise as `itself`.
    """
    span = max(own.max(), others.max()) - min(own.min(), others.min()) + 1
    ranked = np.sort(others + span * group)
    place = np.sort(group).searchsorted(group, side="right") - ranked.searchsorted(own + span * group) + itself
    places = places_within(np.argsort(-others), group)
    above = np.sort(places).searchsorted(place)
    if not group.any():
        return np.asarray(above + 1, np.int64)
    # Those with one place in their groups straddle the line, and are compared by points a match.
    at_the_line = np.sort(places)[cut - 1]
    rivals, a_match = np.flatnonzero(places == at_the_line), own / opponents + (2 * itself - 1) * _ROUNDING
    best_of = np.full(group.max() + 1, -np.inf)
    best_of[group[rivals]] = others[rivals] / opponents[rivals]
    beaten_by = len(best_of) - np.sort(best_of).searchsorted(a_match) - (best_of[group] >= a_match)
    return np.asarray(above + 1 + beaten_by * (place == at_the_line), np.int64)
