"""Checking that a stage's rounds are possible, and that its verdicts follow from its results."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from tourney.domain.errors import TourneyError
from tourney.domain.match import Origin, State
from tourney.domain.result import Result, parse_result
from tourney.domain.standing import EndedBy
from tourney.stages.rounds.rounds import Rounds
from tourney.stages.rounds.verdicts import due_placements
from tourney.store.queries import MatchRow


def faults(stage: Rounds, own_faults: Callable[[Rounds], list[str]]) -> list[str]:
    if stage.read.bundles.assigned():
        return ["The event has bundles, which belong to peer grading."]
    return own_faults(stage) + match_faults(stage) or ([] if stage.is_past else _verdict_faults(stage))


def round_faults(stage: Rounds) -> list[str]:
    roster, first, last = stage.records.roster, stage.first, stage.last
    rounds, rows, decided = (
        stage.read.rounds(first, last),
        stage.read.matches(first, last),
        stage.read.last_decided_round(),
    )
    if len(rounds) != last - stage.after:
        return ["A round is missing."]
    if strays := [row for row in rows if {row.a_id, row.b_id or row.a_id} - stage.roster.seat_of.keys()]:
        return [f"Match {strays[0].id} has a player who did not reach its stage."]
    found = [
        f"Round {row.number} was decided out of order." for row in rounds if row.decided_by and row.number > decided
    ]
    if decided < last and not stage.read.round_is_open(decided + 1) and stage.read.ending() is None:
        found.append(f"Round {decided + 1} has all its results but was never decided.")
    seated = Counter((row.round, player) for row in rows for player in (row.a_id, row.b_id) if player is not None)
    found += [
        f"{roster.name_of(player)} is in round {number} more than once."
        for (number, player), times in seated.items()
        if times > 1
    ]
    found += [
        f"{roster.name_of(skip.player_id)} both skips round {skip.round} and is in it."
        for skip in stage.read.skips()
        if (skip.round, skip.player_id) in seated and skip.points is None
    ]
    present = [round_.present for round_ in stage.rounds(first, last)]
    for row in rows:
        if row.round <= decided and row.state in (State.QUEUED, State.PLAYING):
            found.append(f"Match {row.id} is open in a decided round.")
        players = [stage.roster.seat_of[player] for player in (row.a_id, row.b_id) if player is not None]
        if row.origin == Origin.DRAWN and not all(present[row.round - first][seat] for seat in players):
            found.append(f"Match {row.id} was drawn for someone who was away.")
    return found


def match_faults(stage: Rounds) -> list[str]:
    rows = stage.read.matches(stage.first, stage.last)
    found = [
        f"The score of match {row.id} contradicts its result."
        for row in rows
        if (row.a_games is not None and Result.from_score(row.a_games, row.b_games or 0).outcome != row.result)
        or (row.share and (row.a_games is not None or Result.from_share(row.share).outcome != row.result))
    ]
    found += [f"The first game of match {row.id} makes no sense." for row in rows if _bad_first_game(stage, row)]
    found += [f"Match {row.id} is filed under another stage." for row in rows if (row.stage or 1) != stage.number]
    tables = Counter(row.table_number for row in rows if row.state == State.PLAYING)
    found += [f"Table {table} has more than one match." for table, times in tables.items() if table and times > 1]
    return found


def _bad_first_game(stage: Rounds, row: MatchRow) -> bool:
    try:
        return row.first_game is not None and not (parse_result(row.first_game) and stage.settings.paired)
    except TourneyError:
        return True


def _verdict_faults(stage: Rounds) -> list[str]:
    contest, decided = stage.fresh_contest(), stage.read.last_decided_round()
    if any(row.decided_by != contest.rule for row in stage.read.rounds(stage.first, decided)):
        return []  # Verdicts of another version of the rule stand as they were announced.
    for round_ in stage.rounds(stage.first, decided):
        contest.take(round_)
        contest.decide()
    found = [
        f"The stored verdict on {stage.roster.names[seat]} does not follow from the results."
        for seat in np.flatnonzero(contest.out_in != stage.announced_out())
    ]
    due, stored = contest.ending() if contest.rounds_taken else None, stage.read.ending()
    expected = None if due is None else (due.by, stage.roster.id_of(due.winner), due.certified)
    if stored is None or stored.ended_by != EndedBy.ORGANIZER:
        follows = (stored and stored[:3]) == expected
    elif stage.settings.schedule == "free" and expected is not None:  # It can be closed after its verdict.
        follows = stored[1:3] == expected[1:] if expected[2] else not stored.certified
    else:
        follows = expected is None and not stored.certified
    if not follows:
        found.append("The stored ending does not follow from the results.")
    tiered = stage.settings.tiers is not None or stage.settings.top is not None
    if stage.read.placements() != due_placements(stage, contest, final=tiered and stored is not None):
        found.append("The stored tiers do not follow from the results.")
    cached = stage.follow(stage.fresh_contest(), decided).tally.arrays()
    if not all(np.array_equal(array, cached[name]) for name, array in contest.tally.arrays().items()):
        found.append("The cached totals disagree with the matches. Drop the cache table to have it rebuilt.")
    return found
