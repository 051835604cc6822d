"""The standings of a stage in rounds."""

import math
from collections import Counter
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from tourney.domain.audience import ForOrganizer, with_advice
from tourney.domain.kinds import shown
from tourney.domain.match import State
from tourney.domain.placing import placed
from tourney.domain.player import Status
from tourney.domain.result import Outcome
from tourney.domain.standing import EndedBy, Standing, Standings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import listing
from tourney.formats import cut
from tourney.formats.contest import Assessment, Contest, Ending, Results
from tourney.formats.on_points import PointsContest
from tourney.formats.ranking import BY_LOT, places_within
from tourney.formats.rounds import NOBODY, Round
from tourney.formats.tally import Tally
from tourney.formats.tier_sizes import tier_chances, tier_sizes, tiers_by_seat
from tourney.formats.unscored import tied_at_the_line
from tourney.stages.rounds import summary
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.stage import Snapshot
from tourney.stats.arrays import Floats, Ints
from tourney.stats.estimates import estimate
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths
from tourney.store.queries import EndingRow, MatchRow

_MOST_NAMED = 12


@dataclass(frozen=True)
class RoundSnapshot(Snapshot):
    contest: Contest
    tally: Tally  # including the open rounds
    meetings: Meetings
    round: int
    skipping: frozenset[int]
    notes: list[str]
    placements: dict[int, tuple[int, int | None]]
    unplayed: list[MatchRow]  # at the event's end
    stage: int
    group_names: list[str | None]
    to_come: cut.ToCome | None  # only before a cut
    unscored: list[MatchRow]  # only before a cut, and at the end
    of_all_stages: Callable[[], Strengths] | None = None

    @cached_property
    def results(self) -> Results:
        results = self.contest.results(self.roster.names, self.tally, self.meetings)
        return replace(results, of_all_stages=self.of_all_stages)

    @cached_property
    def order(self) -> list[int]:
        """The seats, best first."""
        winner = self.roster.seat_of[self.ending.winner_id] if self.ending and self.ending.winner_id else NOBODY
        order: list[int] = cut.winner_first(self.assessment.order, winner).tolist()
        return order

    @cached_property
    def assessment(self) -> Assessment:
        return self.contest.assess(self.results)

    @property
    def going_on(self) -> Ints:
        return cut.going_on(np.array(self.order, np.int64), self.contest.field)

    @cached_property
    def tier_sizes(self) -> list[int] | None:
        return tier_sizes(self.contest.settings, int(np.count_nonzero(~self.contest.field.withdrawn)))

    @cached_property
    def likely_tiers(self) -> Ints:
        """By seat; 0 for none, as for everyone before the first result."""
        if self.tier_sizes is None or not self.has_results:
            return np.zeros(len(self.roster), np.int64)
        return tiers_by_seat(self.assessment.order, ~self.contest.field.withdrawn, self.tier_sizes)

    @property
    def has_results(self) -> bool:
        return bool(len(self.meetings.a) or self.tally.forfeits.any())

    def leader_id(self) -> int | None:
        earned = self.has_results or self.stage > 1  # Reaching a later stage is a result too.
        if not (self.contest.crowns_a_winner and self.contest.contenders.any() and earned):
            return None
        able = ~self.contest.field.withdrawn if self.contest.guaranteed else self.contest.contenders
        return self.roster.id_of(next(seat for seat in self.assessment.order if able[seat]))

    @property
    def overtaken(self) -> bool:
        """Whether today's rule would rank someone else above a winner whom an earlier version announced."""
        ending = self.ending
        if ending is None or ending.winner_id is None or ending.certified or ending.rule == self.contest.rule:
            return False
        return self.roster.seat_of[ending.winner_id] != int(self.assessment.order[0])

    @property
    def lead_by(self) -> str | None:
        return self.assessment.lead_by if self.has_results and not self.overtaken else None

    @property
    def unplayed_rounds(self) -> Collection[int]:
        """Once it has stopped before a cut: those that were drawn and never begun, whose byes count for nothing."""
        return self.to_come.without_byes if self.to_come else ()

    @cached_property
    def missing_scores(self) -> str | None:
        """A warning, if who goes on or who wins rests on scores that some results lack."""
        contest = self.contest
        if not self.unscored or not isinstance(contest, PointsContest):
            return None
        tied = tied_at_the_line(contest, contest.ranking_of(self.results), np.array(self.order))
        ids = set(self.roster.ids[tied].tolist())
        if not (rows := [row for row in self.unscored if row.a_id in ids or row.b_id in ids]):
            return None
        name = self.roster.name_of
        matches = listing([f"match {row.id} ({name(row.a_id)} v {name(row.b_id or 0)})" for row in rows], _MOST_NAMED)
        stake = "Who goes on" if contest.field.cut else "First place"
        return with_advice(
            f"{stake} rests on a tie-break by scores, and there is no score for {matches}.",
            f"Correct {'it' if len(rows) == 1 else 'each'} to its score.",
        )

    def standings(self, estimates: list[dict[str, Any]] | None = None) -> Standings:
        """`estimates` are by seat, and replace those within this field."""
        ending = self.ending
        players = self._players(estimates or self._estimates()) if len(self.roster) else []
        outlook = self.contest.outlook() if self.round == 0 and ending is None else None
        stands = "The winner stands as announced, under an earlier version of the ranking." if self.overtaken else None
        warnings = filter(None, (outlook, stands, self.missing_scores))
        standings = self._standings(
            players if self.tier_sizes is None else self._with_tiers(players, self.tier_sizes),
            round=self.round,
            summary="",
            notes=[*warnings, *self.notes, *(self.assessment.notes if players else ())],
            guaranteed_bounds=self.contest.intact,
            estimated_rounds_left=self.assessment.rounds_left if players and ending is None else None,
            rounds_left_range=self.assessment.rounds_left_range if players and ending is None else None,
            tiers=self.tier_sizes,
            from_ratings=self.contest.prior_ratings is not None,
            games=int(self.tally.played.sum()) // 2 if self.settings.schedule == "free" else None,
            stage=self.stage,
            cut=self.contest.field.cut or None,
            in_groups=bool(self.contest.group.any()),
        )
        postponed = [row for row in self.unplayed if row.state == State.POSTPONED]
        chasers = _could_come_first(standings, self.contest, postponed)
        standings = placed(standings, by_lot=self.lead_by == BY_LOT, postponed=bool(postponed), open_to=chasers)
        return summary.summed_up(standings, self.contest, self.unplayed, self.lead_by, chasers)

    def _with_tiers(self, players: list[Standing], sizes: list[int]) -> list[Standing]:
        staying = ~self.contest.field.withdrawn
        if not staying.any():
            return players
        chances = tier_chances(self.results.estimated, staying, sizes).tolist()
        tiered = []
        for player in players:
            seat = self.roster.seat_of[player.id]
            tier, placed_in = self.placements.get(player.id, (None, None))
            likely = tier or int(self.likely_tiers[seat]) or None
            estimates = chances[seat] if staying[seat] else None
            player = replace(player, tier=tier, placed_in_round=placed_in, likely_tier=likely, tier_chances=estimates)
            if likely and (ranges := self.assessment.tier_ranges) is not None:
                best, worst = (tier, tier) if tier else ranges[seat].tolist()
                player = replace(player, tier_range=(min(best, likely), max(worst, likely)))
            tiered.append(player)
        tiered.sort(key=lambda player: player.likely_tier or len(sizes) + 1)
        ranked: list[Standing] = []
        for _, level in groupby(tiered, lambda player: (player.place, player.likely_tier is None)):
            place = len(ranked) + 1
            ranked += [replace(player, rank=rank, place=place) for rank, player in enumerate(level, place)]
        return ranked

    def _estimates(self) -> list[dict[str, Any]]:
        return estimate(
            self.results.estimated,
            ~self.contest.field.withdrawn,
            1 - self.contest.settings.delta,
            order=np.array(self.order),
            possible=self.contest.may_be_strongest,
            proved_ranks=self.assessment.proved_ranks,
        ).fields()

    def _places(self) -> Ints:
        """Before a result nothing parts anyone, and the lot that lists them gives no place."""
        order = np.array(self.order)
        if not self.has_results:
            return places_within(order, self.contest.group, self.tally.points(self.settings))
        return places_within(order, self.contest.group) if self.assessment.places is None else self.assessment.places

    def _players(self, estimates: list[dict[str, Any]]) -> list[Standing]:
        assessment, contest, tally, order = self.assessment, self.contest, self.tally, self.order
        staying, group, seeds = ~contest.field.withdrawn, contest.group.tolist(), contest.field.seeds.tolist()
        places = self._places().tolist()
        tiebreaks = {name: values.tolist() for name, values in assessment.tiebreaks.items()}
        scores = [tally.scored.tolist(), tally.conceded.tolist()] if tally.scored.any() else [[None] * len(order)] * 2
        evidence = np.full(len(order), np.nan) if assessment.evidence is None else assessment.evidence
        # As lists, because reading arrays one entry at a time is slow with thousands of players.
        evidence_against, score, low, high = map(_known, (evidence, assessment.score, assessment.low, assessment.high))
        wins, draws, losses, out_in = (a.tolist() for a in (tally.wins, tally.draws, tally.losses, contest.out_in))
        points, contenders = tally.points(contest.settings).tolist(), contest.contenders.tolist()
        playing = contest.playing.tolist()
        behind = _known(np.full(len(order), np.nan) if assessment.behind is None else assessment.behind)
        ranks = [[0, 0]] * len(order) if assessment.proved_ranks is None else assessment.proved_ranks.tolist()
        prospects = self.to_come and cut.prospects(contest, self.results, np.array(order), self.to_come)
        cut_chance, safe = (
            (prospects.chance.tolist(), prospects.safe.tolist()) if prospects else [[None] * len(order)] * 2
        )
        return [
            Standing(
                id=(row := self.roster.rows[seat]).id,
                rank=rank,
                name=self.roster.names[seat],
                status=Status.ABSENT if row.id in self.skipping and staying[seat] else Status(row.status),
                contender=contenders[seat],
                out_in_round=out_in[seat] or None,
                evidence_against=evidence_against[seat],
                points=points[seat] if contest.scores_points else None,
                wins=wins[seat],
                draws=draws[seat],
                losses=losses[seat],
                score=score[seat],
                low=low[seat],
                high=high[seat],
                reason=assessment.reasons.get(seat),
                sent_home=bool(out_in[seat]) and not playing[seat],
                proved_ranks=(ranks[seat][0], ranks[seat][1]) if ranks[seat][0] else None,
                behind=behind[seat],
                place=places[seat],
                group=self.group_names[group[seat]],
                scored=scores[0][seat],
                conceded=scores[1][seat],
                tiebreaks={name: values[seat] for name, values in tiebreaks.items()},
                stage=self.stage,
                seed=seeds[seat] or None,
                cut_chance=cut_chance[seat],
                safe=safe[seat],
                **estimates[seat],
            )
            for rank, seat in enumerate(order, 1)
        ]


def gather(stage: Rounds) -> RoundSnapshot:
    contest, last = deepcopy(stage.contest), stage.last
    ending, placements = _as_it_ended(stage) if stage.is_past else (stage.read.ending(), stage.read.placements())
    tally = deepcopy(contest.tally)
    before_a_cut, open_rounds = contest.field.cut and not stage.is_past, []
    for round_ in stage.rounds(contest.round + 1, last):
        tally.add(round_, byes_wait=_byes_wait(stage, round_, stopped=ending is not None))
        if before_a_cut:
            open_rounds.append(round_)
    current = contest.round + 1
    skipping = frozenset(skip.player_id for skip in stage.read.skips(current, current))
    notes = stage.notes()
    if (cost := stage.read.cost()) is not None:
        notes.append(ForOrganizer(f"The matches on record have cost {shown(cost)}."))
    states = (State.POSTPONED, State.PLAYING, State.QUEUED) if ending and not stage.is_past else ()
    unplayed = [row for state in states for row in stage.read.waiting(state)]
    return RoundSnapshot(
        stage.roster,
        stage.settings,
        ending,
        contest,
        tally,
        stage.meetings(),
        last,
        skipping,
        notes,
        placements,
        unplayed,
        stage.number,
        stage.group_names,
        _to_come(stage, open_rounds, stopped=ending is not None) if before_a_cut else None,
        _without_a_score(stage, tally) if before_a_cut or (ending and not stage.is_past) else [],
    )


def _byes_wait(stage: Rounds, round_: Round, stopped: bool) -> bool:
    """A bye counts with the rest of its round: when that is over, or was stopped after some of it had been played."""
    return bool(len(round_.byes)) and stage.is_open(round_.number) and not (stopped and round_.settled.any())


def _without_a_score(stage: Rounds, tally: Tally) -> list[MatchRow]:
    """The played matches that lack one, if the organizer means scores to count."""
    chosen = [TIE_BREAKS[name] for name in stage.settings.tiebreaks or ()]
    wanted = tally.scored.any() or any(each.needs_scores for each in chosen)
    if not (wanted and isinstance(stage.contest, PointsContest)):
        return []
    played = stage.played()
    rounds = np.unique(played[~played[:, 4:].any(axis=1), 0]).tolist()
    rows = (row for number in rounds for row in stage.read.matches(number, number))
    return [row for row in rows if row.result and Outcome(row.result).played and row.a_games is None and not row.share]


def _could_come_first(standings: Standings, contest: Contest, postponed: list[MatchRow]) -> list[str]:
    """The rivals who, with these matches, could still reach whoever is first, or first in their group."""
    if not postponed or standings.winner is None or contest.guaranteed or not contest.scores_points:
        return []
    in_hand = Counter(player for row in postponed for player in (row.a_id, row.b_id))
    win = max(contest.settings.win_points, contest.settings.forfeit_points)
    first: dict[str | None, Standing] = {}
    rivals = []
    for player in standings.contenders:
        leader = first.setdefault(player.group, player)
        # Reaching their points is enough, even without a match in hand: any result can move a tie-break.
        in_reach = (player.points or 0) + in_hand[player.id] * win >= (leader.points or 0)
        if player is not leader and (in_reach or contest.settings.rank_by == "strength"):
            rivals.append(player.name)
    return rivals


def _to_come(stage: Rounds, open_rounds: list[Round], stopped: bool) -> cut.ToCome:
    """Once the stage has ended, going on voids its open matches and waits for the postponed."""
    roster, late = stage.roster, stage.read.waiting(State.POSTPONED)
    rows = late if stopped else [*stage.read.waiting(State.PLAYING), *stage.read.waiting(State.QUEUED), *late]
    a, b = roster.seats([row.a_id for row in rows]), roster.seats([row.b_id or 0 for row in rows])
    away = np.flatnonzero(roster.having(Status.ABSENT) & stage.started)
    skips = [
        (skip.round, roster.seat_of[skip.player_id], skip.points or 0)
        for skip in stage.read.skips(stage.last + 1)
        if skip.player_id in roster.seat_of
    ]
    without_byes = {round_.number for round_ in open_rounds if stopped and _byes_wait(stage, round_, stopped)}
    return cut.ToCome(a, b, open_rounds, bool(late), stopped, away, skips, without_byes)


def _as_it_ended(stage: Rounds) -> tuple[EndingRow, dict[int, tuple[int, int | None]]]:
    """By today's results. What stands as announced is who went on."""
    contest, ids = stage.contest, stage.roster.ids.tolist()
    tiers = {
        ids[seat]: (int(contest.tier[seat]), int(contest.placed_in[seat])) for seat in np.flatnonzero(contest.tier)
    }
    ending = contest.ending() or Ending(EndedBy.ORGANIZER, NOBODY)
    return EndingRow(ending.by.value, stage.roster.id_of(ending.winner), ending.certified, contest.rule), dict(tiers)


def _known(values: Floats) -> list[float | None]:
    # Adding zero turns -0.0 into 0.0.
    return [None if math.isnan(value) else value + 0.0 for value in values.tolist()]
