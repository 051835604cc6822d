"""Checking that an event file is sound and that its verdicts follow from its results."""

from collections import Counter

import numpy as np

from tourney.domain.match import State
from tourney.domain.names import name_key
from tourney.domain.standing import EndedBy
from tourney.event.ledger import Ledger


def faults(ledger: Ledger) -> list[str]:
    """One sentence for each thing that is wrong. Later checks rely on the earlier ones."""
    if structure := ledger.file.faults(thorough=True):
        return [f"The file is damaged: {fault}." for fault in structure]
    return _pairing_faults(ledger) or _verdict_faults(ledger)


def _pairing_faults(ledger: Ledger) -> list[str]:
    roster, last, decided = ledger.roster, ledger.read.last_round(), ledger.read.last_decided_round()
    found = []
    if len({name_key(name) for name in roster.names}) < len(roster):
        found.append("Two players have the same name.")
    rounds = ledger.read.rounds(1, last)
    if len(rounds) != last:
        found.append("A round is missing.")
    found += [f"Round {row.number} was decided out of order." for row in rounds[decided:] if row.decided_by]
    rows = ledger.read.matches(1, last)
    seated = Counter((row.round, player) for row in rows for player in (row.a_id, row.b_id) if player is not None)
    found += [
        f"{roster.name_of(player)} is in round {number} more than once."
        for (number, player), times in seated.items()
        if times > 1
    ]
    found += [
        f"Match {row.id} is open in a decided round."
        for row in rows
        if row.round <= decided and row.state in (State.QUEUED, State.PLAYING)
    ]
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
    expected = due and (due.by, int(ledger.roster.ids[due.winner]), due.certified)
    called_off = stored is not None and stored.ended_by == EndedBy.ORGANIZER and not stored.certified
    if (None if called_off or stored is None else stored[:3]) != expected:
        found.append("The stored ending does not follow from the results.")
    if not np.array_equal(contest.tally.points(ledger.settings), ledger.contest.tally.points(ledger.settings)):
        found.append("The cached totals disagree with the matches. Drop the cache table to have it rebuilt.")
    return found
