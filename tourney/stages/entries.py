"""What the stages that rank entries share: how they end, and the standings that follow from an `EntryRanking`."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tourney.domain.change import Notice
from tourney.domain.errors import TourneyError
from tourney.domain.names import printable
from tourney.domain.placing import placed
from tourney.domain.player import Status
from tourney.domain.settings import Settings
from tourney.domain.standing import Competition, EndedBy, Honour, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import listing, odds
from tourney.formats.entries import EntryRanking
from tourney.formats.format import GradingFormat
from tourney.scoring.standings import StandingsBuilder, notes_on_the_fit
from tourney.scoring.tier_sizes import tier_chances, tier_sizes, tiers_by_seat
from tourney.stages.showing import what_is_hidden, what_is_newly_hidden
from tourney.stages.stage import Snapshot, Stage


@frozen
class EntriesSnapshot(Snapshot):
    @property
    @abstractmethod
    def outcome(self) -> EntryRanking: ...

    @property
    @abstractmethod
    def compared(self) -> bool:
        """Whether there is an outcome to speak of."""

    @abstractmethod
    def _add_own_figures(self, table: StandingsBuilder) -> None:
        """What only this way of collecting results has to show."""

    @cached_property
    def seats(self) -> list[int]:
        """Those who have not withdrawn. The format numbers them from 0, in this order."""
        return [*map(int, np.flatnonzero(~self.roster.field.withdrawn))]

    @cached_property
    def tiers(self) -> list[int] | None:
        return tier_sizes(self.settings, len(self.seats))

    def leader_id(self) -> int | None:
        return self.roster.rows[self.seats[self.order[0]]].id if self.compared else None

    @cached_property
    def order(self) -> list[int]:
        """The entries of the outcome, best first. One that nobody has judged is never first, even by lot."""
        order: list[int] = self.outcome.order.tolist()
        first = self.unparted or [next(entry for entry in order if self.outcome.judged[entry])]
        return sorted(order, key=lambda entry: entry not in first)

    @property
    def unparted(self) -> Collection[int]:
        """The entries that share first place, where the format draws no lot between them."""
        return ()

    def ranks(self) -> dict[int, int]:
        """By seat, best first."""
        return {self.seats[entry]: rank for rank, entry in enumerate(self.order, 1)}

    def _placed(self, kind: Competition, **rest: Any) -> Standings:
        """Still without their summary, and the notes on graders or judges."""
        notes = notes_on_the_fit(self.outcome.estimates) if self.compared else []
        standings = self._standings(kind, self._players(), round=0, summary="", notes=notes, tiers=self.tiers, **rest)
        return placed(standings, by_lot=bool(self._level_with_first(standings)))

    def _level_with_first(self, players: Sequence[Standing]) -> list[str]:
        """Those whom only the lot puts behind the first."""
        if not players or players[0].score is None:
            return []
        return [player.name for player in players[1:] if player.score == players[0].score]

    def _players(self) -> list[Standing]:
        rows, withdrawn = self.roster.rows, self.roster.field.withdrawn
        order = [*self.order] if self.compared else [*range(len(self.seats))]
        if self.ending is not None:  # As announced, whatever a later version of the rule would say.
            winner_id = self.ending.winner_id
            order.sort(key=lambda entry: rows[self.seats[entry]].id != winner_id)
        table = StandingsBuilder(self.roster.ids, self.roster.names, [Status(row.status) for row in rows])
        table.add_fates(~withdrawn, withdrawn, np.zeros(len(rows), np.int64))
        table.add(
            title=[row.title and printable(row.title) for row in rows],
            link=[row.link and printable(row.link) for row in rows],
            judged=[0] * len(rows),
        )
        ranked = [self.seats[entry] for entry in order]
        if self.compared:
            table.add(ranked, place=[1 if entry in self.unparted else rank for rank, entry in enumerate(order, 1)])
            self._add_outcome(table)
            if self.tiers:
                self._add_tiers(table, order, self.tiers)
        self._add_own_figures(table)
        return table.players([*ranked, *np.flatnonzero(withdrawn).tolist()])

    def _add_outcome(self, table: StandingsBuilder) -> None:
        score, judged, estimates = self.outcome.score, self.outcome.judged, self.outcome.estimates
        _, same_score, entries_with = np.unique(score, return_inverse=True, return_counts=True)
        reasons = [*map(_reason, judged.tolist(), (entries_with[same_score] > 1).tolist())]
        table.add(self.seats, judged=judged, score=np.where(judged > 0, score, np.nan), reason=reasons)
        if estimates is None:
            return
        table.add(shortlisted=[False] * len(self.roster))
        table.add_estimates(estimates, self.seats)
        most, least = 1 - (estimates.ranks.T - 1) / max(len(self.seats) - 1, 1)  # the scores that those ranks deserve
        table.add(self.seats, low=np.minimum(score, least), high=np.maximum(score, most))

    def _add_tiers(self, table: StandingsBuilder, order: list[int], sizes: list[int]) -> None:
        everyone, estimates = np.ones(len(order), bool), self.outcome.estimates
        tiers = tiers_by_seat(np.array(order), everyone, sizes)
        table.add(self.seats, likely_tier=tiers, tier=tiers if self.ending else None)
        if estimates is not None:
            table.add(self.seats, tier_chances=tier_chances(estimates.strengths.for_order, everyone, sizes).tolist())

    def _who_leads(self, standings: Standings) -> str:
        first, level = standings[0], listing(self._level_with_first(standings), 4)
        if standings.honour is Honour.BY_LOT:
            opening = f"{first.name} finishes first by lot, level with {level}."
        elif level:
            opening = f"{first.name} is level with {level}, and leads only by lot."
        else:
            opening = f"{first.name} leads." if self.ending is None else f"{first.name} finishes first."
        if self.tiers:
            top = [player for player in standings if player.likely_tier == 1]
            names = listing([player.name for player in top], 8)
            opening = f"The top {len(top):,}{' as it stands' if self.ending is None else ''}: {names}."
            chances = [player.tier_chances[0] for player in top if player.tier_chances]
            if chances:
                return f"{opening} An estimated {sum(chances):.1f} of them truly belong there."
        if first.chance is None:
            return opening
        rivals = [player.name for player in standings[1:] if player.rank_range and player.rank_range[0] == 1]
        doubt = f", and {listing(rivals, 4)} could still be" if rivals else ""
        return f"{opening} The chance that it is the best entry is an estimated {odds(first.chance)}{doubt}."


def _reason(judged: int, level: bool) -> str | None:
    if not judged:
        return "Nobody has judged it yet, so it stands in the middle."
    return "Level with another entry; the order between them is by lot." if level else None


class EntriesStage(Stage):
    called: ClassVar[str]  # to begin a sentence
    results: ClassVar[str]  # what it collects
    open_settings = (Settings.tiers, Settings.top)  # No guarantee rests on where the ranking is cut.

    @property
    @abstractmethod
    def all_in(self) -> bool: ...

    def settle(self) -> None:
        if self.all_in:
            self.announce_ending(EndedBy.LIMIT, self.snapshot().leader_id())
        elif self.called_off:
            self.call_off()
        else:
            self.write.delete("ending", 1)

    def outlook(self) -> str | None:
        return what_is_hidden(self)

    def news(self) -> list[Notice]:
        hidden = what_is_newly_hidden(self)
        return [Notice(hidden)] if hidden else []

    def check_field(self) -> None:
        assert isinstance(self.format, GradingFormat)
        self.format.check_field(self.settings, int((~self.roster.field.withdrawn).sum()))

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        if open_match is not None:
            raise TourneyError(f"{self.called} has no matches to forfeit or void. Withdraw them without that choice.")

    @property
    def has_rounds(self) -> bool:
        read = self.read
        return bool(read.last_round() or read.skips() or read.eliminations() or read.placements())

    def ending_faults(self) -> list[str]:
        stored, all_in = self.read.ending(), self.all_in
        if stored is None:
            return [f"Every {self.results[:-1]} is in, but the event was never ended."] if all_in else []
        if stored.certified or stored.ended_by != (EndedBy.LIMIT if all_in else EndedBy.ORGANIZER):
            return [f"The stored ending does not follow from the {self.results}."]
        if stored.rule != self.rule:
            return []  # The winner by another version of the rule stands as announced.
        if stored.winner_id != self.snapshot().leader_id():
            return [f"The stored winner does not follow from the {self.results}."]
        return []
