"""A stage in which people rank bundles of entries."""

import re
from collections import Counter
from collections.abc import Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.domain.wording import count
from tourney.formats import peer
from tourney.formats.peer import BUNDLE
from tourney.stages.entries import EntriesStage
from tourney.stages.grading.standings import PeerSnapshot, gather_rankings
from tourney.stages.stage import Stage
from tourney.store.queries import PlayerRow

_CODE = re.compile(r"[A-Z]{2}[0-9]{2}")
_SHEET = re.compile(r"S+[0-9]{1,5}")
_NO_MATCHES = "A peer-graded event has bundles, not matches or rounds. See them with bundles, and enter them with rank."
_REFUSALS = {
    Offer.VOTES: "In peer grading the entrants are the judges. For a panel, create an event with --format judged.",
    Offer.CHECK_IN: "Peer grading has no check-in: every entry is graded. To leave one out, withdraw it.",
    Offer.REINSTATING: "Nobody is eliminated in peer grading. To undo a withdrawal, use return.",
}


class GradingStage(EntriesStage):
    offers = frozenset({Offer.BUNDLES, Offer.ENTRIES})
    called, results = "Peer grading", "rankings"
    start = "the bundles are already assigned"
    next_step = "Enter the rankings."

    @property
    def rule(self) -> str:
        return peer.rule_name(self.settings)

    @property
    def started(self) -> bool:
        return self.read.bundles.assigned()

    def progress(self) -> str:
        return count(sum(row.done for row in self.read.bundles.all()), "ranking")

    def refusal(self, offer: Offer) -> str:
        return _REFUSALS.get(offer, _NO_MATCHES)

    @property
    def all_in(self) -> bool:
        return self.started and not self.read.bundles.awaited(1)

    def snapshot(self) -> PeerSnapshot:
        return gather_rankings(self)

    def faults(self) -> list[str]:
        if self.has_rounds:
            return ["A peer-graded event has no rounds, and this one has."]
        return _bundle_faults(self) or self.ending_faults()

    def admit(self, name: str, player_id: int | None = None) -> None:
        if self.started and (player_id is None or self.read.bundles.of(player_id) is None):
            raise TourneyError(
                f"The bundles are already assigned, and {name} is in none of them. Fitting in a late entry would "
                "change bundles that graders may be working on. Undo back to before the assignment, then assign them "
                "again. That discards the rankings handed in so far."
            )

    def forget_players(self, players: Sequence[PlayerRow]) -> None:
        for player in players:
            if self.read.bundles.of(player.id):
                raise TourneyError(f"{player.name} is in the bundles that were assigned. Withdraw them instead.")

    def let_go(self, player_ids: set[int], open_match: str | None) -> None:
        super().let_go(player_ids, open_match)
        if self.started:
            self.remarks.append("Their entry leaves every bundle. A ranking that they have handed in still counts.")


def _bundle_faults(stage: Stage) -> list[str]:
    rows, gradings, roster = stage.read.bundles.all(), stage.read.bundles.gradings(), stage.roster
    if not rows:
        return []
    size = stage.settings[BUNDLE] or max(round(len(gradings) / len(rows)), 2)
    places: dict[int, list[int | None]] = {row.grader_id: [] for row in rows}
    for grading in gradings:
        places[grading.grader_id].append(grading.place)
    graded = Counter(grading.entry_id for grading in gradings)
    found = [
        f"{roster.name_of(player_id)} has no bundle."
        for player_id in sorted({*roster.ids[~roster.field.withdrawn].tolist(), *graded} - places.keys())
    ]
    for row in rows:
        name, given = roster.name_of(row.grader_id), sorted(filter(None, places[row.grader_id]))
        if len(places[row.grader_id]) != size or graded[row.grader_id] != size:
            found.append(f"{name} does not both grade and get graded {size} times.")
        if given != [*range(1, len(given) + 1)]:
            found.append(f"The places in {name}'s ranking do not run from 1 without a gap or a tie.")
        if given and not row.done:
            found.append(f"{name}'s bundle has places but is not marked as handed in.")
        if not (_CODE.fullmatch(row.code) and _SHEET.fullmatch(row.sheet)):
            found.append(f"{name}'s code or sheet is not one that tourney gives out.")
    return found
