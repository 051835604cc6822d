"""The standings of a stage in rounds."""

from collections import Counter
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.audience import ForOrganizer, with_advice
from tourney.domain.kinds import shown
from tourney.domain.match import State
from tourney.domain.placing import placed
from tourney.domain.player import Status
from tourney.domain.result import Outcome
from tourney.domain.rounds import NOBODY, Round
from tourney.domain.standing import Competition, EndedBy, Standing, Standings
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.values import frozen
from tourney.domain.wording import listing
from tourney.formats import prospects as cut
from tourney.formats.contest import Assessment, Contest, Ending, Results
from tourney.formats.guaranteed import GuaranteedContest
from tourney.formats.on_points import PointsContest
from tourney.formats.unscored import tied_at_the_line
from tourney.scoring.ranking import BY_LOT, places_within
from tourney.scoring.standings import StandingsBuilder, notes_on_the_fit, ranges, unless_zero
from tourney.scoring.tally import Tally
from tourney.scoring.tier_sizes import tier_chances, tier_sizes, tiers_by_seat
from tourney.stages.rounds import summary
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.stage import Snapshot
from tourney.stats.estimates import Estimates, estimate
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths
from tourney.store.queries import EndingRow, MatchRow

_MOST_NAMED = 12


@frozen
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
        able = ~self.contest.field.withdrawn if self.contest.guaranteed else self.contest.contenders
        if not (self.contest.crowns_a_winner and able.any() and earned):
            return None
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
        rows = [row for row in self.unscored if row.a_id in ids or row.b_id in ids]
        if not rows:
            return None
        name = self.roster.name_of
        matches = listing([f"match {row.id} ({name(row.a_id)} v {name(row.b_id or 0)})" for row in rows], _MOST_NAMED)
        stake = "Who goes on" if contest.field.cut else "First place"
        return with_advice(
            f"{stake} rests on a tie-break by scores, and there is no score for {matches}.",
            "Correct it to its score." if len(rows) == 1 else "Correct each to its score.",
        )

    def standings(self, estimates: Estimates | None = None) -> Standings:
        """`estimates` are by seat, and replace those within this field."""
        ending, in_free_order = self.ending, self.settings.schedule == "free"
        players, caveats = [], []
        if len(self.roster):
            estimates = estimates or self._estimates()
            players, caveats = self._players(estimates), [*self.assessment.notes, *notes_on_the_fit(estimates)]
        outlook = self.contest.outlook() if self.round == 0 and ending is None else None
        stands = "The winner stands as announced, under an earlier version of the ranking." if self.overtaken else None
        warnings = filter(None, (outlook, stands, self.missing_scores))
        standings = self._standings(
            Competition.FREE_ORDER if in_free_order else Competition.ROUNDS,
            players,
            round=self.round,
            summary="",
            notes=[*warnings, *self.notes, *caveats],
            guaranteed_bounds=self.contest.intact,
            estimated_rounds_left=self.assessment.rounds_left if players and ending is None else None,
            rounds_left_range=self.assessment.rounds_left_range if players and ending is None else None,
            tiers=self.tier_sizes,
            from_ratings=self.contest.prior_ratings is not None,
            games=int(self.tally.played.sum()) // 2 if in_free_order else None,
            stage=self.stage,
            cut=self.contest.field.cut or None,
            in_groups=bool(self.contest.group.any()),
        )
        postponed = [row for row in self.unplayed if row.state == State.POSTPONED]
        chasers = _could_come_first(standings, self.contest, postponed)
        standings = placed(standings, by_lot=self.lead_by == BY_LOT, postponed=bool(postponed), open_to=chasers)
        return summary.summed_up(standings, self.contest, self.unplayed, self.lead_by, chasers)

    def _estimates(self) -> Estimates:
        return estimate(
            self.results.estimated,
            ~self.contest.field.withdrawn,
            1 - self.contest.settings.delta,
            order=np.array(self.order),
            possible=self.contest.may_be_strongest,
            proved_ranks=self.assessment.proved_ranks,
        )

    def _places(self) -> Ints:
        """Before a result nothing parts anyone, and the lot that lists them gives no place."""
        order = np.array(self.order)
        if not self.has_results:
            return places_within(order, self.contest.group, self.tally.points(self.settings))
        return places_within(order, self.contest.group) if self.assessment.places is None else self.assessment.places

    def _players(self, estimates: Estimates) -> list[Standing]:
        assessment, contest, roster, field = self.assessment, self.contest, self.roster, self.contest.field
        statuses = [
            Status.ABSENT if row.id in self.skipping and not withdrawn else Status(row.status)
            for row, withdrawn in zip(roster.rows, field.withdrawn.tolist(), strict=True)
        ]
        table = StandingsBuilder(roster.ids, roster.names, statuses)
        by_evidence = isinstance(contest, GuaranteedContest)  # Any other may hold a test, and puts nobody out by it.
        table.add_fates(contest.contenders, field.withdrawn, contest.out_in, by_evidence=by_evidence)
        table.add_estimates(estimates)
        table.add_evidence(contest.case_against(), contest.behind(), assessment.proved_ranks)
        table.add(score=assessment.score, low=assessment.low, high=assessment.high)
        table.add([*assessment.reasons], reason=[*assessment.reasons.values()])
        table.add(
            place=self._places(),
            sent_home=(contest.out_in > 0) & ~contest.playing,
            group=[self.group_names[group] for group in contest.group.tolist()],
            stage=[self.stage] * len(roster),
            seed=unless_zero(field.seeds),
        )
        self._add_records(table)
        prospects = self.to_come and cut.prospects(contest, self.results, np.array(self.order), self.to_come)
        if prospects:
            table.add(cut_chance=prospects.chance, safe=prospects.safe)
        if self.tier_sizes is None or field.withdrawn.all():
            return table.players(self.order)
        return self._in_tiers(table, self.tier_sizes)

    def _add_records(self, table: StandingsBuilder) -> None:
        tally = self.tally
        table.add(wins=tally.wins, draws=tally.draws, losses=tally.losses)
        if self.contest.scores_points:
            table.add(points=tally.points(self.contest.settings))
        if tally.scored.any():
            table.add(scored=tally.scored, conceded=tally.conceded)
        tiebreaks = {name: values.tolist() for name, values in self.assessment.tiebreaks.items()}
        table.add(tiebreaks=[{name: tiebreaks[name][seat] for name in tiebreaks} for seat in range(len(self.roster))])

    def _in_tiers(self, table: StandingsBuilder, sizes: list[int]) -> list[Standing]:
        """A tier that was announced stands, so the tiers come before the order within them."""
        staying = ~self.contest.field.withdrawn
        chances = tier_chances(self.results.estimated, staying, sizes)
        table.add(np.flatnonzero(staying).tolist(), tier_chances=chances[staying].tolist())
        announced = [self.placements.get(row.id, (0, None)) for row in self.roster.rows]
        tier = np.array([tier for tier, _ in announced])
        likely = np.where(tier > 0, tier, self.likely_tiers)
        table.add(tier=unless_zero(tier), likely_tier=unless_zero(likely))
        table.add(placed_in_round=[number for _, number in announced])
        if self.assessment.tier_ranges is not None:
            best, worst = np.where(tier > 0, tier, self.assessment.tier_ranges.T)
            table.add(tier_range=ranges(np.column_stack([np.minimum(best, likely), np.maximum(worst, likely)])))
        order = sorted(self.order, key=lambda seat: likely[seat] or len(sizes) + 1)
        level_with = [*zip(self._places().tolist(), (likely > 0).tolist(), strict=True)]
        places: list[int] = []
        for _, level in groupby(order, lambda seat: level_with[seat]):
            places += [len(places) + 1] * len([*level])
        table.add(order, place=places)
        return table.players(order)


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
    cost = stage.read.cost()
    if cost is not None:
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
    tiers: dict[int, tuple[int, int | None]] = {
        ids[seat]: (int(contest.tier[seat]), int(contest.placed_in[seat])) for seat in np.flatnonzero(contest.tier)
    }
    ending = contest.ending() or Ending(EndedBy.ORGANIZER, NOBODY)
    return EndingRow(ending.by.value, stage.roster.id_of(ending.winner), ending.certified, contest.rule), tiers
