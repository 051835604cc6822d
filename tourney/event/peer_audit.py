"""Checking the tables of peer grading."""

import re
from collections import Counter

from tourney.domain.standing import EndedBy
from tourney.event.ledger import Ledger
from tourney.event.peer_standings import gather_rankings
from tourney.formats import peer

_CODE = re.compile(r"[A-Z]{2}[0-9]{2}")
_SHEET = re.compile(r"S+[0-9]{1,5}")


def faults(ledger: Ledger) -> list[str]:
    if ledger.read.last_round() or ledger.read.skips() or ledger.read.eliminations() or ledger.read.placements():
        return ["A peer-graded event has no rounds, and this one has."]
    return _bundle_faults(ledger) or _ending_faults(ledger)


def _bundle_faults(ledger: Ledger) -> list[str]:
    rows, gradings, roster = ledger.bundles.all(), ledger.bundles.gradings(), ledger.roster
    if not rows:
        return []
    size = ledger.settings.bundle or max(round(len(gradings) / len(rows)), 2)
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


def _ending_faults(ledger: Ledger) -> list[str]:
    stored, all_in = ledger.read.ending(), ledger.bundles.assigned() and not ledger.bundles.awaited()
    if stored is None:
        return ["Every ranking is in, but the event was never ended."] * all_in
    if stored.certified or stored.ended_by != (EndedBy.LIMIT if all_in else EndedBy.ORGANIZER):
        return ["The stored ending does not follow from the rankings."]
    if stored.rule != peer.rule_name(ledger.settings):
        return []  # The winner by another version of the rule stands as announced.
    if stored.winner_id != gather_rankings(ledger).leader_id():
        return ["The stored winner does not follow from the rankings."]
    return []
