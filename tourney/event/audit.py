"""Checking that an event file is sound and that its verdicts follow from its results."""

from collections import Counter

import numpy as np

from tourney.domain.match import Origin, State
from tourney.domain.player import Status
from tourney.domain.result import Result
from tourney.domain.standing import EndedBy
from tourney.event import peer_audit
from tourney.event.ledger import Ledger
from tourney.event.verdicts import due_placements


def faults(ledger: Ledger) -> list[str]:
    """One sentence for each thing that is wrong. Later checks rely on the earlier ones."""
    if structure := ledger.file.faults(thorough=True):
        return [f"The file is damaged: {fault}." for fault in structure]
    if not ledger.has_matches:
        return _history_faults(ledger) + (_roster_faults(ledger) or peer_audit.faults(ledger))
    if ledger.bundles.assigned():
        return ["The event has bundles, which belong to peer grading."]
    return _history_faults(ledger) + (_roster_faults(ledger) + _round_faults(ledger) or _verdict_faults(ledger))


def _history_faults(ledger: Ledger) -> list[str]:
    found = [f"Entry {entry_id} of the history is unreadable." for entry_id in ledger.write.unreadable()]
    if len(ledger.write.latest(None)) != ledger.write.last_id():
        found.append("Part of the history is missing.")
    return found


def _roster_faults(ledger: Ledger) -> list[str]:
    roster, limit = ledger.roster, ledger.settings.tables
    found = ["Two players have the same name."] * (len(roster.by_key) < len(roster))
    for row, name in zip(roster.rows, roster.names, strict=True):
        if not name:
            found.append(f"Player {row.id} has no name.")
        if row.struck and row.status != Status.WITHDRAWN:
            found.append(f"{name} is struck from the evidence but has not withdrawn.")
        if limit is not None and (row.fixed_table or 0) > limit:
            found.append(f"{name} always plays at table {row.fixed_table}, which does not exist.")
    return found


def _round_faults(ledger: Ledger) -> list[str]:
    roster, last, decided = ledger.roster, ledger.read.last_round(), ledger.read.last_decided_round()
    rounds, rows = ledger.read.rounds(1, last), ledger.read.matches(1, last)
    if len(rounds) != last:
        return ["A round is missing."]
    found = [f"Round {row.number} was decided out of order." for row in rounds[decided:] if row.decided_by]
    if decided < last and not ledger.read.round_is_open(decided + 1) and ledger.read.ending() is None:
        found.append(f"Round {decided + 1} has all its results but was never decided.")
    seated = Counter((row.round, player) for row in rows for player in (row.a_id, row.b_id) if player is not None)
    found += [
        f"{roster.name_of(player)} is in round {number} more than once."
        for (number, player), times in seated.items()
        if times > 1
    ]
    found += [
        f"{roster.name_of(skip.player_id)} both skips round {skip.round} and is in it."
        for skip in ledger.read.skips()
        if (skip.round, skip.player_id) in seated
    ]
    present = [round_.present for round_ in ledger.rounds(1, last)]
    for row in rows:
        if row.round <= decided and row.state in (State.QUEUED, State.PLAYING):
            found.append(f"Match {row.id} is open in a decided round.")
        if row.a_games is not None and Result.from_score(row.a_games, row.b_games or 0).outcome != row.result:
            found.append(f"The score of match {row.id} contradicts its result.")
        players = [roster.seat_of[player] for player in (row.a_id, row.b_id) if player is not None]
        if row.origin == Origin.DRAWN and not all(present[row.round - 1][seat] for seat in players):
            found.append(f"Match {row.id} was drawn for someone who was away.")
    tables = Counter(row.table_number for row in rows if row.state == State.PLAYING)
    found += [f"Table {table} has more than one match." for table, times in tables.items() if table and times > 1]
    return found


def _verdict_faults(ledger: Ledger) -> list[str]:
    contest, decided = ledger.fresh_contest(), ledger.read.last_decided_round()
    if any(row.decided_by != contest.rule for row in ledger.read.rounds(1, decided)):
        return []  # Verdicts of another version of the rule stand as they were announced.
    for round_ in ledger.rounds(1, decided):
        contest.take(round_)
        contest.decide()
    found = [
        f"The stored verdict on {ledger.roster.names[seat]} does not follow from the results."
        for seat in np.flatnonzero(contest.out_in != ledger.announced_out())
    ]
    due, stored = contest.ending() if decided else None, ledger.read.ending()
    expected = due and (due.by, ledger.roster.id_of(due.winner), due.certified)
    called_off = stored is not None and stored.ended_by == EndedBy.ORGANIZER and not stored.certified
    if (None if called_off or stored is None else stored[:3]) != expected:
        found.append("The stored ending does not follow from the results.")
    tiered = ledger.settings.tiers is not None or ledger.settings.top is not None
    if ledger.read.placements() != due_placements(ledger, contest, final=tiered and stored is not None):
        found.append("The stored tiers do not follow from the results.")
    cached = ledger.follow(ledger.fresh_contest(), decided).tally.arrays()
    if not all(np.array_equal(array, cached[name]) for name, array in contest.tally.arrays().items()):
        found.append("The cached totals disagree with the matches. Drop the cache table to have it rebuilt.")
    return found
