"""The standings of peer grading, from the rankings that have been handed in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from tourney.domain.audience import ForOrganizer
from tourney.domain.standing import Competition, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing
from tourney.formats import peer
from tourney.formats.entries import EntryRanking
from tourney.scoring.standings import StandingsBuilder
from tourney.stages.entries import EntriesSnapshot
from tourney.stages.stage import Stage

# The same rankings are fitted for an action's preview, for its verdict and for the standings that follow.
_rank = lru_cache(maxsize=2)(peer.rank)


@frozen
class PeerSnapshot(EntriesSnapshot):
    size: int  # of a bundle; 0 before they are assigned
    rankings: dict[int, list[int]]  # by the grader's id: the entries' ids, best first
    awaited: list[int]

    @cached_property
    def outcome(self) -> EntryRanking:
        number = {self.roster.rows[seat].id: position for position, seat in enumerate(self.seats)}
        rankings = (tuple(number[entry] for entry in order if entry in number) for order in self.rankings.values())
        return _rank(self.settings, len(self.seats), tuple(rankings))

    @property
    def compared(self) -> bool:
        return bool(self.rankings and self.seats and self.outcome.judged.any())

    def standings(self) -> Standings:
        awaited = [self.roster.name_of(grader_id) for grader_id in self.awaited]
        standings = self._placed(Competition.GRADING, awaited=awaited)
        notes = notes_on(standings, awaited) + standings.notes
        return replace(standings, summary=self._summary(standings), notes=notes)

    def _add_own_figures(self, table: StandingsBuilder) -> None:
        if not self.compared:
            return
        outcome, estimates = self.outcome, self.outcome.estimates
        if estimates is None:
            points = [round(score * self.size * (self.size - 1), 6) for score in outcome.score.tolist()]
            table.add(self.seats, points=np.where(outcome.judged > 0, points, np.nan))
            return
        measured = ~np.isnan(estimates.agreement)
        graders = self.roster.seats([*self.rankings])[measured].tolist()
        table.add(graders, agreement=estimates.agreement[measured], disagrees=estimates.disagrees[measured])

    def _summary(self, standings: Standings) -> str:
        if self.ending is not None and self.ending.winner_id is None:
            return "The event ended with no leader to name."
        if not self.size:
            if len(self.seats) < 3:
                return ForOrganizer("Add at least three entries to begin.", "Waiting for entries.")
            return f"{len(self.seats):,} entries are ready for their bundles to be assigned."
        expected = len(self.rankings) + len(self.awaited)
        handed_in = f"{len(self.rankings):,} of {count(expected, 'ranking')}"
        if not self.compared:
            return f"There is nothing to compare yet, with {handed_in} in."
        summary = f"{self._who_leads(standings)} The graders have handed in {handed_in}."
        if standings[0].chance is None:
            return f"{summary} The paper's scores do not say how sure it is."
        return summary


def notes_on(players: Sequence[Standing], awaited: Sequence[str]) -> list[str]:
    """The warnings on the standings. The hall is given them too, but is not told which graders they are about."""
    notes: list[str] = []
    compared = any(player.judged for player in players)
    if awaited and compared:
        counted = f"Not handed in: {count(len(awaited), 'ranking')}."
        notes.append(ForOrganizer(f"Not handed in: {listing(awaited)}.", counted, awaited))
    unjudged = [player.name for player in players if player.contender and not player.judged]
    if compared and unjudged:
        notes.append(f"Judged by nobody, and so placed in the middle: {listing(unjudged)}.")
    outliers = [player.name for player in players if player.disagrees]
    if outliers:
        about = "At odds with the other graders, so that their rankings count for little"
        named = f"{about}: {listing(outliers)}. Check that they were entered best first."
        notes.append(ForOrganizer(named, f"{about}: {count(len(outliers), 'grader')}.", outliers))
    return notes


def gather_rankings(stage: Stage) -> PeerSnapshot:
    rows, gradings = stage.read.bundles.all(), stage.read.bundles.gradings()
    rankings: dict[int, list[int]] = {row.grader_id: [] for row in rows if row.done}
    for _, grader_id, entry_id in sorted((g.place, g.grader_id, g.entry_id) for g in gradings if g.place):
        if grader_id in rankings:
            rankings[grader_id].append(entry_id)
    size = len(gradings) // len(rows) if rows else 0
    return PeerSnapshot(stage.roster, stage.settings, stage.read.ending(), size, rankings, stage.read.bundles.awaited())
