"""Deciding rounds in order, replaying them after a change, and storing what is announced."""

import numpy as np

from tourney.domain.standing import EndedBy
from tourney.event.ledger import Ledger
from tourney.event.peer_standings import gather_rankings
from tourney.event.standings import gather
from tourney.formats import peer
from tourney.formats.contest import Contest
from tourney.store.journal import now


def settle(ledger: Ledger) -> None:
    """Decide each round whose results are all in, and end the event if that settles it."""
    contest, stored = ledger.contest, ledger.read.ending()
    called_off = stored is not None and stored.ended_by == EndedBy.ORGANIZER
    if not ledger.has_matches:
        _settle_rankings(ledger, called_off)
        return
    last = ledger.read.last_round()
    while (ending := contest.ending() if contest.round else None) is None:
        number = contest.round + 1
        if called_off or number > last or ledger.read.round_is_open(number):
            break
        ledger.take(contest, next(ledger.rounds(number, number)))
        contest.decide()
        ledger.write.update("rounds", number, decided_by=contest.rule)
    for row in ledger.read.rounds(contest.round + 1, contest.round + 1):
        if row.clock_started is None and row.present and ending is None:  # It was drawn ahead, and its turn has come.
            ledger.write.update("rounds", row.number, clock_started=now())
    _announce_eliminations(ledger, contest)
    if _strike_withdrawn_contenders(ledger, contest):
        replay(ledger)
    elif ending is not None:
        _announce_ending(ledger, ending.by, ending.winner, ending.certified)
    elif called_off:
        call_off(ledger)
    else:
        ledger.write.delete("ending", 1)
        _announce_tiers(ledger, final=False)


def replay(ledger: Ledger, first_round: int = 1) -> None:
    """Decide the closed rounds again from this one on. The stored pairings stay as they are."""
    ledger.forget()
    if not ledger.fresh_contest().guaranteed:
        # On points a player can be out and then back, so the stored verdicts do not tell an earlier round's.
        first_round = 1
    ledger.cache.forget_from(first_round)
    decided = ledger.read.last_decided_round()
    contest = ledger.follow(ledger.fresh_contest(), min(first_round - 1, decided))
    for round_ in ledger.rounds(first_round, decided):
        ledger.take(contest, round_)
        contest.decide()
    for row in ledger.read.rounds(first_round, decided):
        if row.decided_by != contest.rule:
            ledger.write.update("rounds", row.number, decided_by=contest.rule)
    ledger.contest = contest
    settle(ledger)


def call_off(ledger: Ledger) -> None:
    """End the event where it stands, naming whoever tops the standings."""
    if ledger.has_matches:
        _announce_ending(ledger, EndedBy.ORGANIZER, gather(ledger).leader(), certified=False)
    else:
        _settle_rankings(ledger, called_off=True)


def _settle_rankings(ledger: Ledger, called_off: bool) -> None:
    all_in = ledger.bundles.assigned() and not ledger.bundles.awaited(1)
    if all_in or called_off:
        by, winner_id = EndedBy.LIMIT if all_in else EndedBy.ORGANIZER, gather_rankings(ledger).leader_id()
        rule = peer.rule_name(ledger.settings)
        ledger.write.put("ending", 1, ended_by=by.value, winner_id=winner_id, certified=0, rule=rule)
    else:
        ledger.write.delete("ending", 1)


def _announce_eliminations(ledger: Ledger, contest: Contest) -> None:
    for seat in np.flatnonzero(contest.out_in != ledger.announced_out()):
        player_id, round_ = int(ledger.roster.ids[seat]), int(contest.out_in[seat])
        if round_:
            ledger.write.put("eliminations", player_id, round=round_, rule=contest.rule)
        else:
            ledger.write.delete("eliminations", player_id)


def _announce_ending(ledger: Ledger, by: EndedBy, winner: int, certified: bool) -> None:
    winner_id, rule = ledger.roster.id_of(winner), ledger.contest.rule
    ledger.write.put("ending", 1, ended_by=by.value, winner_id=winner_id, certified=int(certified), rule=rule)
    _announce_tiers(ledger, final=True)


def due_placements(ledger: Ledger, contest: Contest, final: bool) -> dict[int, tuple[int, int | None]]:
    """The tiers that are settled; and at the end, everyone else's likeliest."""
    likely = gather(ledger).likely_tiers if final else np.zeros_like(contest.tier)
    tiers = np.where(contest.placed_in > 0, contest.tier, likely)
    return {
        int(ledger.roster.ids[seat]): (int(tiers[seat]), int(contest.placed_in[seat]) or None)
        for seat in np.flatnonzero(tiers)
    }


def _announce_tiers(ledger: Ledger, final: bool) -> None:
    if ledger.settings.tiers is None and ledger.settings.top is None:
        return
    due, stored = due_placements(ledger, ledger.contest, final), ledger.read.placements()
    for player_id in stored.keys() - due.keys():
        ledger.write.delete("placements", player_id)
    for player_id, (tier, round_) in due.items():
        if stored.get(player_id) != (tier, round_):
            ledger.write.put("placements", player_id, tier=tier, round=round_, rule=ledger.contest.rule)


def _strike_withdrawn_contenders(ledger: Ledger, contest: Contest) -> bool:
    """Someone who left while they could still win must not be the reason that others are out."""
    leavers = contest.field.withdrawn & ~contest.field.struck & (contest.out_in == 0)
    for player_id in ledger.roster.ids[leavers].tolist():
        ledger.write.update("players", player_id, struck=1)
    return bool(leavers.any())
