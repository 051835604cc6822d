"""The votes as they stand: which of them count, the standings, and what the organizer should know of them."""

import math
from collections import Counter
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from tourney.domain.audience import ForOrganizer, with_advice
from tourney.domain.judging import Judge, Pair, Presence, VoteChoice
from tourney.domain.names import name_key, printable
from tourney.domain.placing import announcement
from tourney.domain.settings import Settings
from tourney.domain.standing import Competition, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing, odds
from tourney.formats import judged
from tourney.formats.entries import EntryRanking
from tourney.formats.judged import FAVOURITE, GOAL, VOTES
from tourney.formats.judged.choosing import FAIR_SHOWINGS, prospect
from tourney.formats.judged.favourite import Sorting
from tourney.formats.judged.votes import Votes
from tourney.scoring.standings import StandingsBuilder
from tourney.stages.entries import EntriesSnapshot
from tourney.store.judging import ConflictRow, JudgeRow, PairRow, VoteRow

_SCORES = {VoteChoice.A.value: 1.0, VoteChoice.TIE.value: 0.5, VoteChoice.B.value: 0.0}
# Below these, more votes are said to change little: the chance of another leader, the share of the entries that would
# rise a tier, and the average move as a share of the field.
_LITTLE_UPSET, _LITTLE_CROSSING, _LITTLE_MOVEMENT = 0.1, 0.01, 0.03
_FEW_JUDGES = 3
_MANY_SKIPS = 8
_STRONG_TASTE = 0.2


# The same votes are fitted for the verdict, the standings and the list of judges.
@lru_cache(maxsize=2)
def _rank(settings: Settings, votes: Votes, staying: tuple[int, ...]) -> EntryRanking:
    return judged.rank(settings, votes, np.array(staying))


@frozen
class JudgingSnapshot(EntriesSnapshot):
    judges: list[JudgeRow]
    conflicts: list[ConflictRow]
    rows: list[VoteRow]
    handed_out: list[PairRow]

    @cached_property
    def number_of(self) -> dict[int, int]:
        """By a judge's id."""
        return {judge.id: number for number, judge in enumerate(self.judges)}

    @cached_property
    def barred(self) -> set[tuple[int, int]]:
        """The ids of a judge and an entry. An entry under the judge's own name needs no declaring."""
        own = ((judge.id, self.roster.by_key.get(name_key(judge.name))) for judge in self.judges)
        return {(row.judge_id, row.entry_id) for row in self.conflicts} | {(id_, e.id) for id_, e in own if e}

    def _clear(self, row: PairRow | VoteRow) -> bool:
        return (row.judge_id, row.a_id) not in self.barred and (row.judge_id, row.b_id) not in self.barred

    @cached_property
    def counted(self) -> dict[int, VoteRow]:
        aside = {judge.id for judge in self.judges if judge.status == Presence.DISCARDED}
        return {r.id: r for r in self.rows if r.choice in _SCORES and r.judge_id not in aside and self._clear(r)}

    @cached_property
    def open_pairs(self) -> list[PairRow]:
        """Those that can still be voted on, oldest first."""
        active = {judge.id for judge in self.judges if judge.status == Presence.ACTIVE}
        staying = {self.roster.rows[seat].id for seat in self.seats}
        asked = [p for p in self.handed_out if p.judge_id in active and {p.a_id, p.b_id} <= staying and self._clear(p)]
        had = {(row.judge_id, frozenset((row.a_id, row.b_id))) for row in self.rows} if asked else set()
        return [pair for pair in asked if (pair.judge_id, frozenset((pair.a_id, pair.b_id))) not in had]

    @cached_property
    def votes(self) -> Votes:
        seat, counted = self.roster.seat_of, self.counted.values()
        numbers = [(self.number_of[row.judge_id], seat[row.a_id], seat[row.b_id]) for row in counted]
        judge, a, b = np.array(numbers, np.int64).reshape(-1, 3).T
        return Votes(
            len(self.roster), len(self.judges), judge, a, b, np.array([_SCORES[row.choice] for row in counted])
        )

    @cached_property
    def outcome(self) -> EntryRanking:
        return _rank(self.settings, self.votes, tuple(self.seats))

    @cached_property
    def compared(self) -> bool:
        return bool(self.votes.by_entry()[self.seats].any())

    @cached_property
    def sorting(self) -> Sorting:
        sorting = Sorting(self.votes, ~self.roster.field.withdrawn)
        sorting.settle()
        return sorting

    @cached_property
    def unparted(self) -> set[int]:
        """A favourite is the judge's own word, so the model does not choose among those whom nothing has beaten."""
        if self.settings[GOAL] != FAVOURITE or self.sorting.placed:
            return set()
        front = set(self.sorting.front().tolist())
        return {entry for entry, seat in enumerate(self.seats) if seat in front and self.outcome.judged[entry]}

    def pair(self, row: PairRow | VoteRow) -> Pair:
        judge, name = printable(self.judges[self.number_of[row.judge_id]].name), self.roster.name_of
        choice = VoteChoice(row.choice) if isinstance(row, VoteRow) else None
        return Pair(row.id, judge, name(row.a_id), name(row.b_id), row.a_id, row.b_id, choice, row.id in self.counted)

    def panel(self) -> list[Judge]:
        """Without what takes a fit."""
        votes = Counter(row.judge_id for row in self.counted.values())
        skips = Counter(row.judge_id for row in self.rows if row.choice == VoteChoice.SKIP)
        held = {} if self.ending else {row.judge_id: self.pair(row) for row in reversed(self.open_pairs)}
        conflicts: dict[int, list[str]] = {judge.id: [] for judge in self.judges}
        for judge_id, entry_id in sorted(self.barred):
            conflicts[judge_id].append(self.roster.name_of(entry_id))
        return [
            Judge(id_, printable(name), Presence(status), votes[id_], skips[id_], tuple(conflicts[id_]), held.get(id_))
            for id_, name, status in self.judges
        ]

    def assessed_panel(self) -> list[Judge]:
        estimates = self.outcome.estimates if self.compared else None
        if estimates is None:
            return self.panel()
        figures = zip(self.panel(), estimates.agreement.tolist(), estimates.disagrees.tolist(), strict=True)
        return [replace(j, agreement=None if math.isnan(share) else share, disagrees=odd) for j, share, odd in figures]

    def standings(self) -> Standings:
        standings = self._placed(Competition.JUDGING, votes=len(self.votes))
        notes = self._notes(standings.players) + standings.notes
        return replace(standings, summary=self._summary(standings), notes=notes)

    def _add_own_figures(self, table: StandingsBuilder) -> None:
        votes, seats = self.votes, range(len(self.roster))
        wins, ties, losses = (votes.by_entry(votes.score == score, votes.score == 1 - score) for score in (1, 0.5, 0))
        table.add(wins=wins, draws=ties, losses=losses, judged=wins + ties + losses, judges=votes.judges_by_entry())
        if self.settings[GOAL] == FAVOURITE:
            reasons = [None if seat in self.sorting.placed else "Its place is still open." for seat in seats]
            table.add(score=[None for _ in seats], reason=reasons)

    @property
    def progress(self) -> str:
        wanted, voters = self.settings[VOTES], len({row.judge_id for row in self.counted.values()})
        votes = count(len(self.votes), "vote") if wanted is None else f"{len(self.votes):,} of {count(wanted, 'vote')}"
        return f"{votes} from {count(voters, 'judge')}" if voters else votes

    def _summary(self, standings: Standings) -> str:
        if self.ending is not None and self.ending.winner_id is None:
            return "The event ended with no leader to name."
        if not self.compared:
            if len(self.seats) < 2:
                return ForOrganizer("Add at least two entries to begin.", "Waiting for entries.")
            if not any(judge.status == Presence.ACTIVE for judge in self.judges):
                return with_advice(f"{len(self.seats):,} entries are ready.", "Now add the judges.")
            return f"{len(self.seats):,} entries are ready for the first vote."
        if self.settings[GOAL] != FAVOURITE:
            return f"{self._who_leads(standings)} Cast for all entries together: {self.progress}."
        placed = [self.roster.names[seat] for seat in self.sorting.placed]
        if not placed:
            left = f"{len(self.sorting.front()):,} entries are still unbeaten, after {count(len(self.votes), 'vote')}."
            return f"{announcement(standings)} {left}" if standings.finished else left
        favourite = f"{placed[0]} is the favourite, after {count(len(self.votes), 'vote')}."
        return f"{favourite} Then: {listing(placed[1:], 5)}." if len(placed) > 1 else favourite

    def _notes(self, players: list[Standing]) -> list[str]:
        if not self.compared:
            return []
        if self.settings[GOAL] == FAVOURITE:
            placed = len(self.sorting.placed)
            if not 0 < placed < len(self.seats):
                return []
            return [f"Below place {placed:,} the order is a guess, until there are more votes."]
        entries, panel = [player for player in players if player.contender], self.assessed_panel()
        choosy = [judge for judge in panel if judge.skips > max(judge.votes, _MANY_SKIPS) and judge.votes]
        voters, skipped = sum(bool(judge.votes) for judge in panel), self._often_skipped({judge.id for judge in choosy})
        thin = [entry.name for entry in entries if (entry.judged or 0) < FAIR_SHOWINGS]
        lone = [entry.name for entry in entries if entry.judges == 1 < voters and (entry.judged or 0) >= FAIR_SHOWINGS]
        notes: list[str] = []
        if thin:
            notes.append(f"Fewer than {FAIR_SHOWINGS} votes, so their places say little: {listing(thin)}.")
        if lone:
            notes.append(f"Seen by one judge only: {listing(lone)}.")
        if skipped:
            notes.append(
                with_advice(f"Skipped more often than judged: {listing(skipped)}.", "Check that they can be seen.")
            )
        at_odds = [judge for judge in panel if judge.disagrees]
        if at_odds:
            notes.append(_about_judges("At odds with the other judges, so that their votes count for little", at_odds))
        if choosy:
            notes.append(_about_judges("Skipping most pairs, and so choosing what they vote on", choosy))
        if voters < _FEW_JUDGES:
            notes.append(f"This is the taste of {count(voters, 'judge')}. Others might well choose otherwise.")
        elif self.outcome.estimates and self.outcome.estimates.taste > _STRONG_TASTE:
            notes.append("The judges' tastes differ widely. Others might choose otherwise, whatever the estimates say.")
        if self.ending is None and len(entries) > 1:
            notes += map(ForOrganizer, self._outlook(owed=bool({*thin} - {*skipped})))
        return notes

    def _often_skipped(self, not_by: set[int]) -> list[str]:
        rows = (row for row in self.rows if row.choice == VoteChoice.SKIP and row.judge_id not in not_by)
        skips = Counter(id_ for row in rows for id_ in (row.a_id, row.b_id))
        judged = self.votes.by_entry()
        return [self.roster.names[s] for s in self.seats if skips[self.roster.rows[s].id] > max(judged[s], 2)]

    def _outlook(self, owed: bool) -> list[str]:
        """Whether more votes are worth having."""
        if not self._pairs_left():
            return ["The judges have seen every pair that they may. Finish the event, or add judges."]
        if owed:
            return ["More votes still matter: some entries are still owed their first showings."]
        assert self.outcome.estimates is not None
        entries, rng = len(self.seats), np.random.default_rng([self.settings.seed, 3])
        lines = judged.lines(self.settings, entries)
        ahead = prospect(self.votes, self.outcome.estimates.strengths, np.array(self.seats), lines, rng)
        part = math.sqrt(min(ahead.votes / entries, 1))  # In a large field, fewer votes are foreseen than it needs.
        if lines is None:
            effect = f"would move an entry by an estimated {ahead.movement:.1f} places on average"
            little = ahead.movement < part * max(_LITTLE_MOVEMENT * entries, 0.3)
        elif self.tiers:
            effect = f"would lift an estimated {ahead.crossing:.1f} entries into a higher tier"
            if ahead.crossing < 1:
                effect = f"have an estimated {odds(ahead.upset)} chance of moving an entry to another tier"
            little = ahead.crossing < part * max(_LITTLE_CROSSING * entries, 0.15)
        else:
            effect = f"have an estimated {odds(ahead.upset)} chance of changing the leader"
            little = ahead.upset < part * _LITTLE_UPSET
        return [f"More votes {'would change little' if little else 'still matter'}: another {ahead.votes} {effect}."]

    def _pairs_left(self) -> bool:
        staying = {self.roster.rows[seat].id for seat in self.seats}
        barred = Counter(judge_id for judge_id, entry_id in self.barred if entry_id in staying)
        had = Counter(row.judge_id for row in self.rows if {row.a_id, row.b_id} <= staying and self._clear(row))
        active = (judge.id for judge in self.judges if judge.status == Presence.ACTIVE)
        return any(had[id_] < math.comb(len(staying) - barred[id_], 2) for id_ in active)


def _about_judges(finding: str, judges: list[Judge]) -> ForOrganizer:
    """The hall is told how many, but not who."""
    names = [judge.name for judge in judges]
    return ForOrganizer(f"{finding}: {listing(names)}.", f"{finding}: {count(len(names), 'judge')}.", names)
