"""Recording, correcting and postponing results, and ending the event."""

from collections.abc import Mapping

from tourney.domain.errors import TourneyError
from tourney.domain.kinds import number as a_number
from tourney.domain.limits import MAX_COST, MAX_NOTE_LENGTH
from tourney.domain.match import Match, Origin, State
from tourney.domain.names import printable
from tourney.domain.result import Result, parse_result
from tourney.stages.rounds import tables, verdicts
from tourney.stages.rounds.rounds import Rounds
from tourney.store.calls import cases_as_text
from tourney.store.queries import MatchRow

COST = a_number(lambda cost: 0 <= cost <= MAX_COST, f"a number from 0 to {MAX_COST:,}")


def details(note: object, cost: object) -> dict[str, object]:
    """As columns, and only those that are given."""
    columns: dict[str, object] = {} if cost is None else {"cost": COST.check(cost, "The cost")}
    return columns if note is None else columns | {"note": clean_note(note)}


def clean_note(note: object) -> str | None:
    """A long one is cut, since refusing it would lose the result."""
    line = "" if note is None else printable(str(note)[: 4 * MAX_NOTE_LENGTH])
    return (line if len(line) <= MAX_NOTE_LENGTH else f"{line[: MAX_NOTE_LENGTH - 1]}…") or None


def keep_progress(stage: Rounds, so_far: Match) -> str:
    """What a program has played and spent on a match that is still open. It counts for nothing yet."""
    match = _real_match(stage, so_far.id, so_far)
    kept = {name: getattr(so_far, name) for name in ("first_game", "replay", "note", "cost")}
    if so_far.earlier_cases != match.earlier_cases:  # A replay has a case of its own.
        kept |= {"case_number": so_far.case, "earlier_cases": cases_as_text(so_far.earlier_cases)}
    stage.write.update("matches", match.id, **kept)
    if so_far.first_game and not match.first_game:
        return f"First game of match {match.id}: {parse_result(so_far.first_game).describe(match.a, match.b or '')}"
    return f"Match {match.id} ({match.describe()}) is to be played again"


def record(
    stage: Rounds, match_id: int, text: str, correct: bool, seen: Match | None, more: Mapping[str, object] = {}
) -> str:
    """`more` is from `details`."""
    match = _real_match(stage, match_id, seen)
    assert match.b is not None
    result = stage.read_result(text)
    described = stage.heading(match.round) + result.describe(match.a, match.b)
    # What is typed replaces a chess report's own codes, such as those of ½-0, which is stored as a draw.
    is_same = match.recorded == result and stage.match_row(match.id).reported_as is None
    if is_same and all(getattr(match, name) == value for name, value in more.items()):
        stage.remarks.append("That was already recorded.")
        return described
    stage.check_result(match, result)
    if match.result is not None and not correct:
        raise TourneyError(
            f"Match {match.id} already has a result: {match.describe()}. {stage.at_stake(match, result)}"
            "To change it, enter it as a correction (--correct)."
        )
    if match.is_open:
        stage.refuse_if_finished("record this match")
    if more:
        stage.write.update("matches", match.id, **more)
    stage.advance(store_result(stage, match.id, result))
    return described if match.result is None else f"{described} (was: {match.describe()})"


def store_result(stage: Rounds, match_id: int, result: Result) -> int:
    """Returns the round that it belongs to."""
    number = stage.round_for_result(stage.match_row(match_id))
    outdated = dict.fromkeys(("first_game", "replay", "reported_as"))
    stage.write.update("matches", match_id, round=number, **outdated, **as_columns(result))
    return number


def as_columns(result: Result) -> dict[str, object]:
    a_games, b_games = result.games or (None, None)
    games = {"a_games": a_games, "b_games": b_games, "drawn_games": result.drawn_games}
    return {"state": State.DONE.value, "result": result.outcome.value, "share": result.share, **games}


def unplayed(stage: Rounds) -> list[MatchRow]:
    """Earliest first."""
    rows = [row for state in (State.PLAYING, State.QUEUED, State.POSTPONED) for row in stage.read.waiting(state)]
    return sorted(rows, key=lambda row: (row.round, row.id))


def advance(stage: Rounds, changed_round: int) -> None:
    if stage.is_past:
        stage.forget()
        return
    if changed_round <= stage.read.last_decided_round():
        verdicts.replay(stage, changed_round)
    elif not stage.is_open(changed_round) or stage.read.ending() is not None:
        verdicts.settle(stage)
    tables.call_next(stage)


def postpone(stage: Rounds, match_id: int, seen: Match | None) -> str:
    match = _real_match(stage, match_id, seen)
    if not match.is_open:
        raise TourneyError(f"Match {match.id} is already {match.state}. Only an open match can be postponed.")
    stage.refuse_if_finished("postpone this match")
    origin = Origin.POSTPONED if match.origin == Origin.DRAWN else match.origin
    stage.write.update("matches", match.id, state=State.POSTPONED.value, table_number=None, origin=origin.value)
    stage.advance(match.round)
    heading = stage.heading(match.round)
    return f"{heading}postponed {match.describe()}" if heading else f"Postponed {match.describe()}"


def _real_match(stage: Rounds, match_id: int, seen: Match | None) -> Match:
    match = stage.as_match(stage.match_row(match_id))
    if match.b is None:
        raise TourneyError(f"Match {match.id} is {match.a}'s bye, which needs no result. Choose another match.")
    if seen is not None and _essence(seen) != _essence(match):
        raise TourneyError(
            f"Someone else has just changed this match, and it now reads: {match.describe()}. "
            "Your entry was not saved. If it is still right, enter it again."
        )
    return match


def _essence(match: Match) -> object:
    return match.a_id, match.b_id, match.recorded
