"""Drawing rounds, and changing a draw by hand."""

from copy import deepcopy

import numpy as np

from tourney.domain.arrays import Mask
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import whole
from tourney.domain.match import Origin, State
from tourney.domain.player import Status
from tourney.domain.wording import count
from tourney.formats.contest import Contest
from tourney.stages.rounds import lots, tables
from tourney.stages.rounds.rounds import Rounds
from tourney.store.journal import now
from tourney.store.queries import MatchRow, PlayerRow

MAX_AHEAD = 1000


def draw_rounds(stage: Rounds, ahead: int) -> str:
    """Make sure that the current round is drawn, and `ahead` more after it."""
    ahead = whole(ahead, "The number of rounds ahead", 0, MAX_AHEAD)
    stage.refuse_if_finished("pair another round")
    contest, drawn = stage.contest, stage.read.last_round()
    if ahead and not contest.draws_ahead:
        raise TourneyError(
            f"In a {stage.settings.format} each round depends on the results of the last, so none can be "
            "drawn ahead. Pair one round at a time."
        )
    if not stage.drew_by_lot:
        stage.check_field()
    if drawn <= contest.round:
        announce_line_up(stage)
        contest = stage.contest
    wanted = contest.round + 1 + ahead
    wanted = max(min(wanted, contest.drawable_through or wanted), contest.round + 1)
    if ahead:
        contest = deepcopy(contest)
    for number in range(drawn + 1, wanted + 1):
        # Rounds that are still open tell the next draw who has met and who has had the bye.
        for round_ in stage.rounds(contest.round + 1, number - 1):
            contest.take(round_)
        if (obstacle := _draw_round(stage, contest, number)) is not None:
            if number == stage.contest.round + 1:
                raise TourneyError(obstacle)
            break  # What can be played now is not held up by a later round.
    tables.call_next(stage)
    last = stage.read.last_round()
    return f"Drew round {last}" if last == drawn + 1 else f"Drew rounds {drawn + 1} to {last}"


def announce_line_up(stage: Rounds) -> None:
    """Keep the seeds and groups that a draw rests on, so that a new rating moves nobody."""
    contest = stage.contest
    if (order := contest.line_up(present_in(stage, stage.read.last_round() + 1))) is None:
        return
    stored, edits = {row.player_id: row.id for row in stage.read.entrants(stage.number)}, len(stage.write.edits)
    for seed, (player_id, group) in enumerate(
        zip(stage.roster.ids[order].tolist(), contest.group[order], strict=True), 1
    ):
        place = {"seed": seed, "group_name": stage.group_names[group]}
        if player_id in stored:
            stage.write.update("entrants", stored[player_id], **place)
        else:
            stage.write.insert("entrants", stage=stage.number, player_id=player_id, **place)
    if len(stage.write.edits) > edits:
        stage.forget()


def undraw(stage: Rounds) -> int:
    """Delete the rounds that are drawn and have no result. Returns the first of them."""
    number = _open_round(stage)[0].round
    rows = stage.read.matches(number, stage.read.last_round())
    if settled := next((row for row in rows if row.state == State.DONE), None):
        raise TourneyError(
            f"Round {settled.round} already has a result: {stage.as_match(settled).describe()}. Undo that first, or "
            "swap two players."
        )
    for row in rows:
        stage.write.delete("matches", row.id)
    for later in range(stage.read.last_round(), number - 1, -1):
        stage.write.delete("rounds", later)
    for table, rulings in (("adjustments", stage.read.adjustments), ("keep_apart", stage.read.keep_apart)):
        for ruling in rulings(stage.number):
            if (ruling.after_round or 0) >= number:  # The new draw heeds it.
                stage.write.update(table, ruling.id, after_round=number - 1)
    for entrant in stage.read.entrants(stage.number) if number == stage.first else ():
        stage.write.delete("entrants", entrant.id)
    stage.forget()
    return number


def still_to_play(stage: Rounds) -> list[MatchRow]:
    rows = stage.read.matches(stage.read.last_decided_round() + 1, stage.read.last_round())
    return [row for row in rows if row.state in (State.QUEUED, State.PLAYING, State.BYE)]


def present_in(stage: Rounds, number: int) -> Mask:
    present = stage.roster.having(Status.ACTIVE)
    if skips := stage.read.skips(number, number):
        present &= ~np.isin(stage.roster.ids, [skip.player_id for skip in skips])
    return present


def _draw_round(stage: Rounds, contest: Contest, number: int) -> str | None:
    """Returns the obstacle, if the round cannot be drawn."""
    roster, present = stage.roster, present_in(stage, number)
    if (here := int(present.sum())) < 2:
        way_out = "Add players first." if len(roster) < 2 else "Add, check in or bring back players, or finish."
        return f"A round needs two players, and round {number} would have {count(here, 'player')}. {way_out}"
    lot, rng = lots.next_lot(stage, contest, number, present)
    draw = contest.draw(present, rng)
    if not len(draw.a):
        return contest.obstacle(present)
    pairs: list[lots.Pair] = [*zip(roster.ids[draw.a].tolist(), roster.ids[draw.b].tolist(), strict=True)]
    called = {} if number > stage.contest.round + 1 else tables.free_tables(stage, pairs)
    pairs += [(player_id, None) for player_id in roster.ids[draw.byes].tolist()]
    has_bye = np.zeros(len(roster), bool)
    has_bye[draw.byes] = True
    stage.write.insert(
        "rounds",
        number=number,
        present=roster.to_ranges(present),
        contenders=roster.to_ranges(contest.in_question),
        byes=roster.to_ranges(has_bye),
        clock_started=now() if number == stage.contest.round + 1 else None,
        lot=lot,
        away=None if draw.away is None else roster.to_ranges(draw.away),
        first_draw=lots.draw_escaped(stage, contest, number, pairs),
    )
    for position, ((a_id, b_id), reason) in enumerate(zip(pairs, contest.explain(draw), strict=True)):
        state = State.BYE if b_id is None else State.PLAYING if position in called else State.QUEUED
        stage.insert_match(number, a_id, b_id, state, table_number=called.get(position), reason=reason)
    for skip in stage.read.skips(number, number):
        if (
            skip.points is not None
            and (seat := roster.seat_of.get(skip.player_id)) is not None
            and contest.playing[seat]
        ):
            give_requested_bye(stage, number, skip.player_id, skip.points)
    return None


def give_requested_bye(stage: Rounds, number: int, player_id: int, points: float) -> None:
    asked = {"origin": Origin.ADDED.value, "bye_points": points, "reason": "They asked for a bye."}
    stage.insert_match(number, player_id, None, State.BYE, **asked)


def swap(stage: Rounds, first_name: str, second_name: str) -> str:
    stage.refuse_if_finished("swap players")
    first, second = stage.roster.find(first_name), stage.roster.find(second_name)
    if first == second:
        raise TourneyError(f"That is {first.name} twice. Name two different players.")
    rows = _open_round(stage)
    places = dict.fromkeys((_open_place(rows, first), _open_place(rows, second)))
    if all(row.b_id is None for row in places):
        raise TourneyError(f"{first.name} and {second.name} both have a bye. Choose someone who has a match.")
    if len({row.group_name for row in places}) > 1:
        raise TourneyError(f"{first.name} and {second.name} are in different groups. Choose two of one group.")
    other = {first.id: second.id, second.id: first.id}
    for row in places:
        stage.write.update(
            "matches",
            row.id,
            a_id=other.get(row.a_id, row.a_id),
            b_id=other.get(row.b_id or 0, row.b_id),
            origin=Origin.SWAPPED.value,
            reason="Swapped by the organizer.",
            **dict.fromkeys(("first_game", "replay", "note")),
        )
    tables.requeue_if_misplaced(stage, [row.id for row in places])
    if stage.contest.guaranteed and stage.read.rounds(rows[0].round, rows[0].round)[0].away is None:
        stage.remarks.append("Hand-made matches count for points, but prove nothing about anyone.")
    tables.call_next(stage)
    return f"Swapped {first.name} and {second.name}"


def seat(stage: Rounds, name: str) -> str:
    """Give a latecomer the seat opposite whoever has the bye."""
    stage.refuse_if_finished("seat a player")
    player, rows = stage.roster.find(name), _open_round(stage)
    if any(row.a_id == player.id and _is_requested_bye(row) for row in rows):
        raise TourneyError(f"{player.name} asked for a bye in round {rows[0].round}. Cancel that first.")
    if any(player.id in (row.a_id, row.b_id) for row in rows):
        raise TourneyError(f"{player.name} is already in this round. To move them, swap two players.")
    if not present_in(stage, rows[0].round)[stage.roster.seat_of[player.id]]:
        raise TourneyError(f"{player.name} is away for this round. Check them in or bring them back first.")
    if not stage.contest.playing[stage.roster.seat_of[player.id]]:
        raise TourneyError(f"{player.name} is out. Reinstate them first.")
    if (bye := free_bye(stage)) is None:
        raise TourneyError(f"Nobody has the bye, so there is no free seat. {player.name} plays from the next round.")
    stage.write.update(
        "matches",
        bye.id,
        b_id=player.id,
        state=State.QUEUED.value,
        # Someone swapped into the bye was drawn to play, and must stay marked as moved.
        origin=(Origin.SWAPPED if bye.origin == Origin.SWAPPED else Origin.ADDED).value,
        bye_points=None,
        reason="A latecomer took the seat opposite the bye.",
    )
    tables.call_next(stage)
    return f"Seated {player.name} opposite {stage.roster.name_of(bye.a_id)}"


def free_bye(stage: Rounds) -> MatchRow | None:
    """The bye of the current round, if its holder is here to play."""
    number = stage.read.last_decided_round() + 1
    present, seat_of = present_in(stage, number), stage.roster.seat_of
    rows = stage.read.matches(number, number)
    byes = (row for row in rows if row.b_id is None and not _is_requested_bye(row))
    return next((row for row in byes if present[seat_of[row.a_id]]), None)


def _is_requested_bye(row: MatchRow) -> bool:
    return row.b_id is None and row.origin == Origin.ADDED


def _open_round(stage: Rounds) -> list[MatchRow]:
    number = stage.read.last_decided_round() + 1
    if not (rows := stage.read.matches(number, number)):
        raise TourneyError("No round is being played. Pair the next round first.")
    return rows


def _open_place(rows: list[MatchRow], player: PlayerRow) -> MatchRow:
    row = next((row for row in rows if player.id in (row.a_id, row.b_id)), None)
    if row is None or player.status != Status.ACTIVE or _is_requested_bye(row):
        raise TourneyError(f"{player.name} is not playing in round {rows[0].round}. Choose someone who is.")
    if row.state in (State.DONE, State.POSTPONED):
        raise TourneyError(f"{player.name}'s match is already {row.state}. Only players on open tables can swap.")
    return row
