"""Rounds that a player sits out, and the byes that they ask for."""

from tourney.domain import kinds
from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_ROUNDS
from tourney.domain.wording import count
from tourney.stages.rounds import pairing, presence, verdicts
from tourney.stages.rounds.rounds import Rounds
from tourney.store.queries import MatchRow, PlayerRow

_LONGEST_HOLIDAY = 1000


def skip(stage: Rounds, name: str, round_: int | None, through: int | None, cancel: bool, points: object = None) -> str:
    stage.refuse_if_finished("skip a round")
    (player,), next_round = stage.roster.find_all([name], withdrawn_too=False), stage.last + 1
    award = _award(stage, points)
    first = next_round if round_ is None else kinds.whole(round_, "The round", 1, MAX_ROUNDS)
    final = first if through is None else kinds.whole(through, "The last round away", 1, MAX_ROUNDS)
    drawn = range(min(first, final), min(max(first, final) + 1, next_round))
    byes = _byes_in_drawn_rounds(stage, player, drawn) if drawn else {}
    if final < first:
        raise TourneyError(f"Round {final} comes before round {first}. Give the first round away, then the last.")
    if final > (last := stage.after + (stage.settings.rounds or MAX_ROUNDS)):
        raise TourneyError(f"There is no round {final}: the event has {count(last, 'round')}.")
    if final - first >= _LONGEST_HOLIDAY:
        raise TourneyError(f"A holiday lasts at most {_LONGEST_HOLIDAY:,} rounds. Check {player.name} out instead.")

    booked = {row.round: row.id for row in stage.read.skips(first, final) if row.player_id == player.id}
    if cancel:
        for row_id in booked.values():
            stage.write.delete("skips", row_id)
    else:
        for number in range(first, final + 1):
            if number in booked:
                stage.write.update("skips", booked[number], points=award)
            else:
                stage.write.insert("skips", round=number, player_id=player.id, points=award)
        if len(booked) <= final - first:
            presence.warn_of_pause(stage)
    if drawn:
        _give_late(stage, player, drawn, byes, None if cancel else award)

    rounds = f"round {first}" if first == final else f"rounds {first} to {final}"
    if cancel:
        return f"{player.name} has no bye in {rounds}" if drawn else f"{player.name} plays {rounds}"
    return f"{player.name} skips {rounds}" + (f", with a bye worth {award:g}" if award else "")


def _award(stage: Rounds, points: object) -> float | None:
    if points is None:
        return None
    if not stage.contest.grants_byes:
        raise TourneyError(f"This format ({stage.settings.format}) gives no points for a missed round. Leave them out.")
    most = stage.settings.win_points
    worth = kinds.number(lambda given: 0 <= given <= most, f"from 0 to a win's {most:g}")
    return worth.check(points, "The points for a bye") or None


def _byes_in_drawn_rounds(stage: Rounds, player: PlayerRow, drawn: range) -> dict[int, MatchRow]:
    """Those that they asked for, by round. A round that is drawn can be skipped only by someone it left out."""
    own = {row.round: row for row in stage.read.matches_of(player.id) if row.round in drawn}
    if drawn[0] < stage.first:
        raise TourneyError(f"Round {drawn[0]} is already drawn, in an earlier stage. Choose one of this stage.")
    if not stage.contest.grants_byes:
        raise TourneyError(f"Round {drawn[0]} is already drawn. Record a forfeit, or postpone or void the match.")
    for number, row in own.items():
        if row.b_id is not None:
            raise TourneyError(
                f"Round {number} is already drawn, and {player.name} has a match in it. Record a forfeit, or postpone "
                "or void the match. While the round has no result, you can check them out and pair it again first."
            )
        if row.bye_points is None:
            raise TourneyError(f"Round {number} is already drawn, and gave {player.name} its bye.")
    seat = stage.roster.seat_of[player.id]
    if not stage.contest.playing[seat] and 0 < stage.contest.out_in[seat] < drawn[-1]:
        raise TourneyError(f"{player.name} was out before round {drawn[-1]}, so there is no bye to give.")
    return own


def _give_late(stage: Rounds, player: PlayerRow, drawn: range, byes: dict[int, MatchRow], award: float | None) -> None:
    """As the draw would have, had they asked in time. No table moves."""
    edits = len(stage.write.edits)
    for number in drawn:
        if award is None and number in byes:
            stage.write.delete("matches", byes[number].id)
        elif award is not None and number in byes:
            stage.write.update("matches", byes[number].id, bye_points=award)
        elif award is not None:
            pairing.give_requested_bye(stage, number, player.id, award)
    if len(stage.write.edits) > edits:
        verdicts.replay(stage)
