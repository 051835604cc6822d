"""How a stage in rounds answers what an event asks of every stage."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from tourney.domain.attributes import GROUP
from tourney.domain.change import Notice
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.match import State
from tourney.domain.names import name_key
from tourney.domain.offers import Offer
from tourney.domain.settings import POINTS, Settings
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count, listing
from tourney.stages.rounds import audit, lots, news, pairing, presence, results, rulings, tables, verdicts
from tourney.stages.rounds.field import given_groups
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.rounds.standings import RoundSnapshot, gather
from tourney.store.queries import EndingRow, PlayerRow


def too_few(take: int, players: int) -> str:
    return f"A top {take:,} needs at least {take:,} players, and there are {players:,}. Take fewer, or add players."


class RoundStage(Rounds):
    offers = frozenset({Offer.MATCHES, Offer.ROUNDS, Offer.SKIPPING, Offer.CHECK_IN, Offer.REINSTATING})
    start = "round 1 is drawn"
    next_step = "Pair the next round."

    @property
    def started(self) -> bool:
        return self.last > self.after

    def draw(self, ahead: int) -> str:
        return pairing.draw_rounds(self, ahead)

    def swap(self, first: str, second: str) -> str:
        return pairing.swap(self, first, second)

    def advance(self, changed_round: int) -> None:
        results.advance(self, changed_round)

    def replay(self) -> None:
        verdicts.replay(self)

    def notes(self) -> list[str]:
        return [*([] if self.is_past else super().notes()), *rulings.in_words(self)]

    def progress(self) -> str:
        return count(self.read.last_round(), "round")

    def refusal(self, offer: Offer) -> str:
        if offer is Offer.BRACKET:
            return f"This stage ({self.settings.format}) has no bracket. To end with one, add a knockout stage."
        if offer is Offer.FIXTURES:
            return f"Only a round robin knows its matches in advance, and this stage is {self.settings.format}."
        if offer is Offer.FREE_ORDER:
            return (
                "This event is in rounds, so its matches are drawn: use pair. To let any two play, create an event "
                "with --schedule free."
            )
        if offer is Offer.VOTES:
            return (
                f"This event ({self.settings.format}) has matches, and no judges, votes or files of entries. "
                "Create an event with --format judged for that."
            )
        return (
            f"This event ({self.settings.format}) has matches, and bundles and rankings are for peer grading. "
            "Create an event with --format peer for that."
        )

    def settle(self) -> None:
        verdicts.settle(self)
        tables.call_next(self)

    def snapshot(self) -> RoundSnapshot:
        return gather(self)

    def faults(self) -> list[str]:
        return audit.faults(self, audit.round_faults)

    def news(self) -> list[Notice]:
        return news.verdicts(self)

    def outlook(self) -> str | None:
        return self.contest.outlook()

    def ending_in_words(self, ending: EndingRow) -> str:
        return news.ending_in_words(self, ending)

    def announce_ending(self, by: EndedBy, winner_id: int | None, certified: bool = False) -> None:
        super().announce_ending(by, winner_id, certified)
        verdicts.announce_tiers(self, final=True)

    def check_field(self) -> None:
        self.contest.check_field()
        self._check_groups()
        staying = int(np.count_nonzero(~self.field.withdrawn))
        if self.following is not None and self.following.take > staying:
            raise SettingError(too_few(self.following.take, staying))

    def _check_groups(self) -> None:
        named = {name_key(name): name for name in given_groups(self) if name} if len(self.group_names) > 1 else {}
        if len(named) >= len(self.group_names):
            raise SettingError(
                f"The players are in {len(named):,} groups ({listing(sorted(named.values()))}), and the event has "
                f"{len(self.group_names) - 1:,}. Set groups, or change theirs."
            )

    def admit(self, name: str, player_id: int | None = None) -> None:
        if player_id is None and self.number > 1:
            raise TourneyError(f"Stage {self.number} has begun, and is only for those who qualified.")
        if player_id is None and not self.closed and self.drew_by_lot and self.fresh_contest().fixed_roster:
            raise TourneyError(
                "This event uses the published bounds, which take no late entries once round 1 is drawn. "
                "Undo back to before the draw, or start an event with tight bounds (--bounds tight)."
            )

    def forget_players(self, players: Sequence[PlayerRow]) -> None:
        presence.forget_players(self, players)

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        presence.let_go(self, player_ids, open_match)

    def field_changed(self, evidence_at_stake: bool = True) -> None:
        presence.field_changed(self, evidence_at_stake)

    def player_changed(self, player: PlayerRow, values: Mapping[str, object]) -> None:
        if GROUP.name in values:
            if any(row.player_id == player.id and row.group_name for row in self.read.entrants(1)):
                raise TourneyError(f"{player.name}'s group was fixed by the draw. Undo back to before it.")
            self._check_groups()
        if "fixed_table" not in values:
            return
        if (table := values["fixed_table"]) is not None:
            whole(table, "The table", 1, self.settings.tables or MAX_PLAYERS)
        for row in self.read.waiting(State.PLAYING):
            if player.id in (row.a_id, row.b_id) and table not in (None, row.table_number):
                self.remarks.append(f"That starts with their next match; this one stays on table {row.table_number}.")
        tables.call_next(self)

    def settings_changed(self, before: Settings, changed: Collection[str]) -> None:
        after, drawn, ending = self.settings, self.last - self.after, self.read.ending()
        if after.rounds is not None and after.rounds < drawn:
            raise SettingError(f"The event already has {count(drawn, 'round')}. Choose {drawn} or more, or finish it.")
        for player_id, table in self.roster.fixed_tables.items():
            if after.tables is not None and after.tables < table <= (before.tables or table):
                name = self.roster.name_of(player_id)
                raise SettingError(f"{name} always plays at table {table}. Give them another table first.")
        if "best_of" in changed and ending is None and self.contest.judges_whole_field:
            self._mark_earlier_length(before.best_of)
        if any(each.name in changed for each in (Settings.rounds, Settings.tiebreaks, *POINTS)) and not (
            ending and ending.certified
        ):
            # Evidence does not depend on points or on the rounds left, so those verdicts stand as announced.
            (verdicts.settle if self.contest.guaranteed else verdicts.replay)(self)
        tables.requeue_from_lost_tables(self)
        tables.call_next(self)

    def reversed(self) -> None:
        lots.remember_undone(self)
        self.rebuild()

    def rebuild(self) -> None:
        """Work the contest out again from the earliest round that the running action has touched."""
        touched = [self.read.last_decided_round() + 1]
        for edit in self.write.edits:
            if edit.table == "matches" and edit.after is None and edit.before is not None:
                touched.append(edit.before["round"])
            # A match may have been changed and then deleted.
            elif edit.table == "matches" and (row := self.read.match(edit.key)) is not None:
                touched.append(row.round)
        self.cache.forget_from(min(touched))
        self.contest  # noqa: B018 - rebuilt now, while its checkpoints can be saved

    def _mark_earlier_length(self, best_of: int | None) -> None:
        """A longer match favours the stronger player more, which moves every score against the field."""
        played = set(self.played()[:, 0].tolist())
        for row in self.read.rounds(self.first + self.imported_rounds, self.read.last_round()):
            if row.played_as is None and row.number in played:
                self.write.update("rounds", row.number, played_as=best_of or 0)
        self.forget()
        if not self.contest.intact:
            self.remarks.append("Matches of different lengths do not add up, so the result cannot be certified.")
