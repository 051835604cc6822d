"""Deciding rounds in order, replaying them after a change, and storing what is announced."""

import numpy as np

from tourney.formats.contest import Contest, Ending
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.rounds.standings import gather
from tourney.store.journal import now


def settle(stage: Rounds) -> None:
    """Decide each round whose results are all in, and end the event if that settles it."""
    contest, called_off = stage.contest, stage.called_off
    last = stage.read.last_round()
    while not called_off and (number := contest.round + 1) <= last and not stage.is_open(number):
        if not stage.plays_on and _ending(contest) is not None:
            break
        stage.take(contest, next(stage.rounds(number, number)))
        contest.decide()
        stage.write.update("rounds", number, decided_by=contest.rule)
    ending = _ending(contest)
    for row in stage.read.rounds(contest.round + 1, contest.round + 1):
        if row.clock_started is None and row.present and ending is None:  # It was drawn ahead, and its turn has come.
            stage.write.update("rounds", row.number, clock_started=now())
    announce_eliminations(stage, contest)
    if _strike_withdrawn_contenders(stage, contest):
        replay(stage)
    elif ending is not None and not (called_off and stage.settings.schedule == "free"):
        stage.announce_ending(ending.by, stage.roster.id_of(ending.winner), ending.certified)
    elif called_off:
        stage.call_off()
    else:
        stage.write.delete("ending", 1)
        announce_tiers(stage, final=False)


def _ending(contest: Contest) -> Ending | None:
    return contest.ending() if contest.rounds_taken else None


def replay(stage: Rounds, first_round: int = 1) -> None:
    """Decide the closed rounds again from this one on. The stored pairings stay as they are."""
    stage.records.forget()
    if not stage.fresh_contest().guaranteed:
        # On points a player can be out and then back, so the stored verdicts do not tell an earlier round's.
        first_round = 1
    first_round = max(first_round, stage.first)
    stage.cache.forget_from(first_round)
    decided = stage.read.last_decided_round()
    contest = stage.follow(stage.fresh_contest(), min(first_round - 1, decided))
    for round_ in stage.rounds(first_round, decided):
        stage.take(contest, round_)
        contest.decide()
    for row in stage.read.rounds(first_round, decided):
        if row.decided_by != contest.rule:
            stage.write.update("rounds", row.number, decided_by=contest.rule)
    stage.contest = contest
    settle(stage)


def announce_eliminations(stage: Rounds, contest: Contest) -> None:
    for seat in np.flatnonzero(contest.out_in != stage.announced_out()):
        player_id, round_ = int(stage.roster.ids[seat]), int(contest.out_in[seat])
        if round_:
            stage.write.put("eliminations", player_id, round=round_, rule=contest.rule)
        else:
            stage.write.delete("eliminations", player_id)


def due_placements(stage: Rounds, contest: Contest, final: bool) -> dict[int, tuple[int, int | None]]:
    """The tiers that are settled; and at the end, everyone else's likeliest."""
    likely = gather(stage).likely_tiers if final else np.zeros_like(contest.tier)
    tiers = np.where(contest.placed_in > 0, contest.tier, likely)
    return {
        int(stage.roster.ids[seat]): (int(tiers[seat]), int(contest.placed_in[seat]) or None)
        for seat in np.flatnonzero(tiers)
    }


def announce_tiers(stage: Rounds, final: bool) -> None:
    if stage.settings.tiers is None and stage.settings.top is None:
        return
    due, stored = due_placements(stage, stage.contest, final), stage.read.placements()
    for player_id in stored.keys() - due.keys():
        stage.write.delete("placements", player_id)
    for player_id, (tier, round_) in due.items():
        if stored.get(player_id) != (tier, round_):
            stage.write.put("placements", player_id, tier=tier, round=round_, rule=stage.contest.rule)


def _strike_withdrawn_contenders(stage: Rounds, contest: Contest) -> bool:
    """Someone who left while they could still win must not be the reason that others are out."""
    leavers = contest.field.withdrawn & ~contest.field.left_as_contender & (contest.out_in == 0)
    for player_id in stage.roster.ids[leavers].tolist():
        stage.write.update("players", player_id, struck=1)
    return bool(leavers.any())
