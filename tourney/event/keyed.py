"""Results entered with one key. The key may prove to be the start of a score, and then it must leave no trace."""

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.values import frozen
from tourney.event import actions
from tourney.event.ledger import Ledger
from tourney.stages.rounds.stage import RoundStage
from tourney.store.journal import Edit
from tourney.store.phones import GameRow, PhoneRows, ReportRow


@frozen
class Keyed:
    """What it takes to take one back."""

    action_id: int
    edit: Edit  # that gave the match its result
    last_round: int
    settled: list[tuple[ReportRow, GameRow | None]]  # the phones' reports, which no undo brings back


def enter(ledger: Ledger, match: Match, result: str) -> tuple[str, Keyed]:
    """Give a match its first result."""
    phones = PhoneRows(ledger.file)
    waiting = [(row, phones.unbooked_game(row.match_id)) for row in phones.pending()]
    if match.suggested:
        summary = actions.played(ledger, match.a, match.b or "", result)
    else:
        summary = actions.record(ledger, match.id, result, correct=False, seen=match, more={})
    still_waiting = set(phones.pending()) if waiting else set()
    edit = next(edit for edit in ledger.write.edits if edit.table == "matches" and (edit.after or {}).get("result"))
    settled = [(row, game) for row, game in waiting if row not in still_waiting]
    return summary, Keyed(ledger.write.last_id() + 1, edit, ledger.read.last_round(), settled)


def open_again(ledger: Ledger, keyed: Keyed) -> str:
    """Where someone else has written since, so that an undo would take back their work instead."""
    edit, row = keyed.edit, ledger.read.match(keyed.edit.key)
    if row is None or row.result != (edit.after or {})["result"]:
        return "Someone else has changed that result already"
    stage = ledger.holding(row.id)
    described = stage.as_match(row).describe()
    in_plain_rounds = Offer.SKIPPING in stage.offers
    if stage.is_past or (in_plain_rounds and stage.last > keyed.last_round):
        raise TourneyError(
            f"The first key of that score entered a result ({described}), and someone else has drawn the next round "
            "since. Undo their draw and that result with x on the History tab."
        )
    if edit.before is None:
        ledger.write.delete("matches", row.id)
    else:
        ledger.write.update("matches", row.id, **edit.before)
        _wait_for_a_table(stage, row.id)
    if in_plain_rounds and stage.match_row(row.id).state != State.POSTPONED:
        for later in ledger.read.rounds(row.round, stage.last):
            ledger.write.update("rounds", later.number, decided_by=None)
    stage.replay()
    stage.settle()
    return f"Took back {stage.heading(row.round)}{described}"


def _wait_for_a_table(stage: RoundStage, match_id: int) -> None:
    """If another match has been called to its own meanwhile, or has one of its players."""
    own, playing = stage.match_row(match_id), stage.read.waiting(State.PLAYING)
    in_the_way = any(
        row.table_number == own.table_number or {row.a_id, row.b_id} & {own.a_id, own.b_id}
        for row in playing
        if row.id != own.id
    )
    if own.state == State.PLAYING and in_the_way:
        stage.write.update("matches", match_id, state=State.QUEUED.value, table_number=None)


def restore_reports(ledger: Ledger, keyed: Keyed) -> None:
    phones = PhoneRows(ledger.file)
    for report, game in keyed.settled:
        if game is not None:
            report = report._replace(match_id=phones.game_between(game.a_id, game.b_id).match_id)
        else:
            row = ledger.read.match(report.match_id)
            if row is None or row.result is not None:
                continue
        latest = phones.reports_on(report.match_id).get(report.player_id)
        if latest is None or latest.sent == report.sent:
            phones.put_report(report)
