"""The standings of an event in several stages: one model over every match, and those who got further first."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.audience import in_a_row, with_advice
from tourney.domain.placing import not_the_end
from tourney.domain.settings import Settings
from tourney.domain.stage import StageInfo
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import listing
from tourney.stages.roster import Roster
from tourney.stages.rounds.standings import RoundSnapshot
from tourney.stats.estimates import Estimates, estimate
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths, fit_strengths

_OF_ONE_STAGE = ("evidence_against", "proved_ranks", "behind", "tier", "likely_tier", "tier_chances", "tier_range")
_SUMMED = ("wins", "draws", "losses", "scored", "conceded")


@frozen
class Overall:
    roster: Roster
    begun: Sequence[RoundSnapshot]
    meetings: Meetings  # of every stage
    planned: StageInfo | None  # the next to begin

    @cached_property
    def strengths(self) -> Strengths:
        return model_of_all_stages(self.roster, self.begun[-1].settings, self.meetings)

    @cached_property
    def stages(self) -> list[RoundSnapshot]:
        if len(self.begun) == 1:
            return [*self.begun]
        return [replace(stage, of_all_stages=partial(self.strengths.only, self._seats(stage))) for stage in self.begun]

    def of_stage(self, number: int) -> Standings:
        stage = self.stages[number - 1]
        if len(self.stages) == 1:
            return stage.standings()
        return stage.standings(self._estimates.only(self._seats(stage)))

    def standings(self) -> Standings:
        table = self.of_stage(len(self.stages))
        if len(self.stages) > 1:
            table = self._with_earlier_stages(table)
        planned = self.planned
        if planned is None:
            return table
        cut = f"top {planned.take:,}"
        if not table.finished:
            return replace(
                table, summary=in_a_row(table.summary, f"The {cut} go on to the next stage ({planned.format}).")
            )
        names = listing([self.stages[-1].roster.names[seat] for seat in self.stages[-1].going_on], 8)
        summary = with_advice(
            f"Stage {table.stage} is over. The {cut} go on: {names}.", f"Pair to start the next ({planned.format})."
        )
        return replace(not_the_end(table), summary=summary)

    def _seats(self, stage: RoundSnapshot) -> Ints:
        return self.roster.seats(stage.roster.ids)

    @cached_property
    def _estimates(self) -> Estimates:
        order = dict.fromkeys(seat for stage in self.stages[::-1] for seat in self._seats(stage)[stage.order].tolist())
        possible = np.ones(len(self.roster), bool)
        for stage in self.stages:
            possible[self._seats(stage)] &= stage.contest.may_be_strongest | stage.contest.field.withdrawn
        confidence, staying = 1 - self.stages[-1].settings.delta, ~self.roster.field.withdrawn
        return estimate(self.strengths, staying, confidence, order=np.array([*order]), possible=possible)

    def _with_earlier_stages(self, table: Standings) -> Standings:
        players = {player.id: player for player in table}
        for number in range(len(self.stages) - 1, 0, -1):
            earlier, previous = self.of_stage(number), None
            for player in earlier:
                if player.id in players:
                    players[player.id] = _carried_on(players[player.id], player)
                    continue
                level = previous is not None and previous.place == player.place and player.group is None
                place = players[previous.id].place if previous and level else len(players) + 1
                players[player.id], previous = _left_behind(player, earlier, place), player
        ranked = [replace(player, rank=rank) for rank, player in enumerate(players.values(), 1)]
        if table.guaranteed_bounds:
            note = f"The guarantee compares only the {len(table):,} of this stage, by this stage's matches."
            return replace(table, players=ranked, notes=[note, *table.notes])
        scores = np.column_stack(self.strengths.scores(~self.roster.field.withdrawn)).tolist()
        bars = [dict(zip(("score", "low", "high"), scores[self.roster.seat_of[p.id]], strict=True)) for p in ranked]
        return replace(table, players=[replace(player, **bar) for player, bar in zip(ranked, bars, strict=True)])


def model_of_all_stages(roster: Roster, settings: Settings, meetings: Meetings) -> Strengths:
    rated = settings.use_ratings and not np.isnan(roster.field.ratings).all()
    return fit_strengths(meetings, roster.field.ratings if rated else None)


def _carried_on(further: Standing, earlier: Standing) -> Standing:
    """Records add up. A bracket has no table of its own, so the one before it stays on show."""
    both = {name: (getattr(further, name), getattr(earlier, name)) for name in _SUMMED}
    changes: dict[str, Any] = {name: sum(filter(None, pair)) for name, pair in both.items() if pair != (None, None)}
    if further.points is None:
        changes |= {"points": earlier.points, "tiebreaks": earlier.tiebreaks, "group": earlier.group}
    return replace(further, **changes)


def _left_behind(player: Standing, stage: Standings, place: int | None) -> Standing:
    blank: dict[str, Any] = dict.fromkeys((*_OF_ONE_STAGE, "placed_in_round", "score", "low", "high"))
    reason = f"Did not go on from stage {stage.stage}. {player.reason or ''}".strip()
    gone = player.out_in_round if player.sent_home else stage.round
    out: dict[str, Any] = {"contender": False, "fate": Fate.MISSED_CUT, "sent_home": True, "out_in_round": gone}
    return replace(player, **blank, **out, reason=reason, place=place)
