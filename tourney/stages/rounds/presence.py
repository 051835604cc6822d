"""Who plays in the next rounds: those who check in or out, leave or are let back in."""

from collections.abc import Sequence

import numpy as np

from tourney.domain.errors import TourneyError
from tourney.domain.match import State
from tourney.domain.player import Status
from tourney.domain.result import Outcome, Result
from tourney.domain.wording import listing
from tourney.evidence.parts.whole_field import KEEP_EVIDENCE
from tourney.scoring.tier_sizes import tier_sizes
from tourney.stages.roster import names_of
from tourney.stages.rounds import results, tables, verdicts
from tourney.stages.rounds.rounds import Rounds
from tourney.store.queries import AdjustmentRow, EntrantRow, MatchRow, PlayerRow, SkipRow


def field_changed(stage: Rounds, evidence_at_stake: bool) -> None:
    verdicts.replay(stage)
    if evidence_at_stake and stage.drew_by_lot:
        if stage.contest.judges_whole_field:
            stage.remarks.append(
                "The players have changed and the evidence so far is kept, so the result cannot be certified."
                if stage.settings[KEEP_EVIDENCE]
                else "The players have changed, so the evidence starts again: only rounds with exactly these players "
                "count toward a certified result. Points stay. To keep the evidence and give up a certified "
                "result, undo this and choose to keep it (--keep-evidence)."
            )
        if (sizes := tier_sizes(stage.settings, int((~stage.roster.field.withdrawn).sum()))) is not None:
            stage.remarks.append(f"The tiers now hold {', '.join(map(str, sizes))}.")
    tables.call_next(stage)


def forget_players(stage: Rounds, players: Sequence[PlayerRow]) -> None:
    involved = np.zeros(len(stage.roster), bool)
    if stage.is_past:
        raise TourneyError(f"Stage {stage.number + 1} has begun, so nobody can be removed. Withdraw them instead.")
    for round_ in stage.rounds(1, stage.read.last_round()):
        involved |= round_.field | round_.contenders
        involved[round_.a] = involved[round_.b] = involved[round_.byes] = True
    for player in players:
        if involved[stage.roster.seat_of[player.id]]:
            raise TourneyError(f"{player.name} was on the list when a round was drawn. Withdraw them instead.")
        stage.write.delete("eliminations", player.id)
        stage.write.delete("placements", player.id)
    leaving = {player.id for player in players}
    rows: dict[str, Sequence[SkipRow | EntrantRow | AdjustmentRow]] = {
        "skips": stage.read.skips(),
        "entrants": stage.read.entrants(stage.number),
        "adjustments": stage.read.adjustments(stage.number),
    }
    for table, theirs in rows.items():
        for row in theirs:
            if row.player_id in leaving:
                stage.write.delete(table, row.id)


def let_go(stage: Rounds, leaving: set[int], open_match: str | None) -> None:
    if open_match is None:
        _warn_of_open_matches(stage, leaving)
        return
    for row in unplayed_matches(stage, leaving):
        results.store_result(stage, row.id, Result(_unplayed_outcome(row, leaving, open_match)))
        if len(stage.remarks) < 3:
            stage.remarks.append(f"{stage.heading(row.round)}{stage.as_match(stage.match_row(row.id)).describe()}.")


def mark(stage: Rounds, names: Sequence[str], here: bool) -> str:
    """Check players in or out. Nobody who is checked out is paired."""
    players = stage.roster.find_all(names, withdrawn_too=False)
    next_round = stage.read.last_round() + 1
    skips = stage.read.skips(stage.read.last_decided_round() + 1, next_round) if here else []
    for player in players:
        stage.write.update("players", player.id, status=(Status.ACTIVE if here else Status.ABSENT).value)
        for skipped in skips:
            if skipped.player_id != player.id:
                continue
            if skipped.points is not None and skipped.round < next_round:
                stage.remarks.append(f"{player.name} keeps the bye that they asked for in round {skipped.round}.")
            else:
                stage.write.delete("skips", skipped.id)
                stage.remarks.append(f"{player.name} no longer skips round {skipped.round}.")
    stage.records.forget()
    if not here:
        _warn_of_open_matches(stage, {player.id for player in players})
        warn_of_pause(stage)
    return f"Checked {'in' if here else 'out'} {names_of(players)}"


def reinstate(stage: Rounds, names: Sequence[str]) -> str:
    players, out = stage.roster.find_all(names, withdrawn_too=False), stage.read.eliminations()
    if stage.contest.fixed_roster:
        raise TourneyError(
            "This event uses the published bounds, which cannot overrule an elimination. If a result was wrong, "
            "correct it."
        )
    for player in players:
        if player.id not in out:
            raise TourneyError(f"{player.name} is not out, so there is nothing to overrule.")
        stage.write.update("players", player.id, reinstated_after=stage.read.last_round())
    verdicts.replay(stage)
    if still_out := [player.name for player in players if player.id in stage.read.eliminations()]:
        raise TourneyError(f"{listing(still_out)} can no longer reach the lead. Add rounds to give them time.")
    tables.call_next(stage)
    return f"Reinstated {names_of(players)}"


def unplayed_matches(stage: Rounds, player_ids: set[int]) -> list[MatchRow]:
    states = (State.POSTPONED,) if stage.closed else (State.PLAYING, State.QUEUED, State.POSTPONED)
    return [row for state in states for row in stage.read.waiting(state) if player_ids & {row.a_id, row.b_id}]


def _warn_of_open_matches(stage: Rounds, player_ids: set[int]) -> None:
    if rows := unplayed_matches(stage, player_ids):
        matches = listing([f"match {row.id} ({stage.as_match(row).describe()})" for row in rows], 4)
        stage.remarks.append(f"Still open: {matches}. Record a result, a forfeit or void.")


def warn_of_pause(stage: Rounds) -> None:
    if stage.contest.rounds_taken and stage.contest.needs_everyone:
        stage.remarks.append("A round that anyone misses gives points, but brings a certified winner no closer.")


def _unplayed_outcome(row: MatchRow, leaving: set[int], choice: str) -> Outcome:
    if choice == "void":
        return Outcome.VOID
    if row.a_id in leaving:
        return Outcome.BOTH_ABSENT if row.b_id in leaving else Outcome.A_ABSENT
    return Outcome.B_ABSENT
