"""The bounds and the size of the field, round by round."""

import math
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial

import numpy as np

from tourney.domain.arrays import Floats
from tourney.domain.values import frozen
from tourney.stages.overall import model_of_all_stages
from tourney.stages.rounds.rounds import CHECKPOINT_EVERY, Rounds
from tourney.stages.rounds.stored import meetings_of
from tourney.stats.estimates import in_elo, shortlist


@frozen
class Moment:
    """The arrays are in the order of `Progress.player_ids`."""

    round: int
    contenders: int  # where nobody is crowned, those still in doubt
    score: Floats
    low: Floats
    high: Floats
    shortlisted: int  # an estimate
    games: int  # In free order, show this in place of the round.
    elo: Floats  # a row a player: an estimate, and the ends of its 95% interval


@frozen
class Progress:
    player_ids: list[int]
    moments: list[Moment]


def trace(stages: Sequence[Rounds], reading: Callable[[], AbstractContextManager[object]], points: int) -> Progress:
    """The file is held for one step at a time, so that results can go in meanwhile."""
    with reading():
        everyone, decided = stages[0].records.roster, stages[0].read.last_decided_round()
        played = np.concatenate([stage.played() for stage in stages])
        courses = [(stage, stage.roster, stage.fresh_contest(), min(stage.last, decided)) for stage in stages]
    moments: list[Moment] = []
    counted_rows, meetings = 0, meetings_of(everyone, courses[-1][2].settings, played[:0])
    for stage, roster, contest, last in courses:
        after, seats = contest.field.after, everyone.seats(roster.ids)
        own = meetings_of(roster, contest.settings, played[:0])
        for number in (after + taken for taken in _sampled(last - after, max(points // len(stages), 1))):
            with reading():
                if stage.records.roster is not everyone or stage.roster is not roster:
                    # The past has changed under us; whoever is watching will ask again.
                    return Progress(everyone.ids.tolist(), moments)
                stage.follow(contest, number)
            rows = int(np.searchsorted(played[:, 0], number, side="right"))
            new, counted_rows = played[counted_rows:rows], rows
            own = own.plus(meetings_of(roster, contest.settings, new))
            results = cache(partial(contest.results, roster.names, contest.tally, own))
            if len(stages) == 1:
                strengths = results().estimated
            else:
                meetings = meetings.plus(meetings_of(everyone, courses[-1][2].settings, new))
                strengths = model_of_all_stages(everyone, courses[-1][2].settings, meetings)
            bounds, possible = np.full((3, len(everyone)), np.nan), np.ones(len(everyone), bool)
            if stage is stages[-1]:  # One stage's bounds say nothing of another's.
                bounds[:, seats] = contest.plotted_bounds(results)
            possible[seats] = contest.may_be_strongest
            listed = shortlist(strengths.chances(~everyone.field.withdrawn), possible, 1 - contest.settings.delta)
            counted = int((contest.contenders if contest.crowns_a_winner else contest.in_question).sum())
            score, low, high = bounds
            moments.append(Moment(number, counted, score, low, high, int(listed.sum()), rows, in_elo(strengths)))
    return Progress(everyone.ids.tolist(), moments)


def _sampled(last: int, points: int) -> list[int]:
    """At most `points` rounds, ending with the last, and on checkpoints where they are far apart."""
    step = max(1, math.ceil(last / points))
    if step > CHECKPOINT_EVERY // 2:
        step = CHECKPOINT_EVERY << ((step - 1) // CHECKPOINT_EVERY).bit_length()
    return [*range(step, last, step), last] if last else []
