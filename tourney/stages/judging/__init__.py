"""A stage in which judges vote on pairs of entries."""

from collections.abc import Collection, Mapping, Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.judging import TEXT, Presence
from tourney.domain.limits import MAX_JUDGES, MAX_TEXT_BYTES, MAX_VOTES
from tourney.domain.names import name_key
from tourney.domain.offers import Offer
from tourney.domain.settings import Settings
from tourney.formats import judged
from tourney.formats.judged import FAVOURITE, GOAL, VOTES
from tourney.stages.entries import EntriesStage
from tourney.stages.judging.standings import JudgingSnapshot
from tourney.store.judging import digest_of
from tourney.store.queries import PlayerRow

_NO_MATCHES = "A judged event has votes, not matches, rounds or bundles. Its commands are judges and vote."
_REFUSALS = {
    Offer.CHECK_IN: "Judging has no check-in. To leave an entry out for now, withdraw it. It keeps its votes.",
    Offer.REINSTATING: "Nobody is eliminated by judges. To undo a withdrawal, use return.",
}
_UTF8_GROWTH = 3  # at most, from another encoding


class JudgingStage(EntriesStage):
    offers = frozenset({Offer.VOTES, Offer.ENTRIES})
    called, results = "Judging", "votes"
    start = "the first vote is in"
    next_step = "Let the judges vote."
    way_past_the_limit = "set it to more votes"

    @property
    def rule(self) -> str:
        return judged.RULE

    @property
    def started(self) -> bool:
        return self.read.judging.vote_count() > 0

    @property
    def all_in(self) -> bool:
        wanted = self.settings[VOTES]
        return (
            wanted is not None and self.read.judging.vote_count() >= wanted and len(self.snapshot().counted) >= wanted
        )

    def progress(self) -> str:
        return self.snapshot().progress

    def refusal(self, offer: Offer) -> str:
        return _REFUSALS.get(offer, _NO_MATCHES)

    def snapshot(self, judge_id: int | None = None) -> JudgingSnapshot:
        """With a judge, it has their pairs and votes alone. Their phone asks for those every few seconds."""
        rows = self.read.judging
        judges = [judge for judge in rows.judges() if judge_id in (None, judge.id)]
        conflicts = [row for row in rows.conflicts() if judge_id in (None, row.judge_id)]
        lists = judges, conflicts, rows.votes(judge_id), rows.open_pairs(judge_id)
        return JudgingSnapshot(self.roster, self.settings, self.read.ending(), *lists)

    def faults(self) -> list[str]:
        rows, judges = self.read.judging, self.read.judging.judges()
        if self.has_rounds or self.read.bundles.assigned():
            return ["A judged event has no rounds or bundles, and this one has."]
        if len(judges) > MAX_JUDGES or rows.vote_count() > MAX_VOTES:
            return [f"An event holds at most {MAX_JUDGES:,} judges and {MAX_VOTES:,} votes."]
        if len({name_key(judge.name) for judge in judges} - {""}) < len(judges):
            return ["A judge has no name, or two have the same."]
        return [
            f"The {row.kind} of {self.roster.name_of(row.entry_id)} is not the one that was kept."
            for row in rows.exhibits()
            if digest_of(content := rows.content(row.digest)) != row.digest
            or (row.kind == TEXT and len(content) > _UTF8_GROWTH * MAX_TEXT_BYTES)
        ] or self.ending_faults()

    def admit(self, name: str, player_id: int | None = None) -> None:
        if self.started and player_id is None and not self.read.ending():
            self.remarks.append("A late entry goes into the next pairs, until it has caught up.")

    def forget_players(self, players: Sequence[PlayerRow]) -> None:
        rows, ids = self.read.judging, {player.id for player in players}
        for vote in rows.votes():
            for entry_id in ids & {vote.a_id, vote.b_id}:
                raise TourneyError(f"{self.roster.name_of(entry_id)} has been before a judge. Withdraw it instead.")
        for table, own in (("conflicts", rows.conflicts()), ("exhibits", rows.exhibits())):
            for row in own:
                if row.entry_id in ids:
                    self.write.delete(table, row.id)

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        super().let_go(player_ids, open_match)
        if self.started:
            self.remarks.append("A judge who holds it gets another pair. Its votes still tell of its rivals.")

    def player_changed(self, player: PlayerRow, values: Mapping[str, object]) -> None:
        if "name" in values:  # An entry under a judge's name is a conflict.
            self.settle()

    def settings_changed(self, before: Settings, changed: Collection[str]) -> None:
        self.check_panel()
        self.settle()

    def reversed(self) -> None:
        if self.settings[GOAL] == FAVOURITE:  # The next question followed from the answer that was taken back.
            for pair in self.snapshot().open_pairs[1:]:
                self.read.judging.take_back(pair.id)

    def check_panel(self) -> None:
        heard = [judge for judge in self.read.judging.judges() if judge.status != Presence.DISCARDED]
        if self.settings[GOAL] == FAVOURITE and len(heard) > 1:
            raise TourneyError("A favourite is one judge's. For several judges, set the goal to winner or ranking.")
