"""Actions that reach across an event's stages and reports."""

from collections.abc import Iterable, Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.player import Entrant
from tourney.domain.result import Result
from tourney.domain.standing import EndedBy
from tourney.event import players, reports, stages
from tourney.event.ledger import Ledger
from tourney.stages import played as by_name
from tourney.stages.judging import panel
from tourney.stages.judging.standings import JudgingSnapshot
from tourney.stages.rounds import results, skips
from tourney.stages.rounds.stage import RoundStage

Entrants = str | Entrant | Iterable[str | Entrant]


def played(ledger: Ledger, a: str, b: str, result: str) -> str:
    return reports.minding_games(ledger, lambda: by_name.played(ledger.rounds(Offer.MATCHES), a, b, result))


def record(
    ledger: Ledger, match_id: int, result: str, correct: bool, seen: Match | None, more: dict[str, object]
) -> str:
    stage = ledger.holding(match_id)
    announced = stages.going_on(ledger) if not stage.is_past else None
    before = stage.as_match(stage.match_row(match_id))
    summary = reports.minding_games(ledger, lambda: results.record(stage, match_id, result, correct, seen, more))
    if stage.is_past and ledger.write.edits:
        stages.mind_the_cut(ledger, stage)
    elif announced is not None:
        stages.tell_who_goes_on(ledger, announced)
    elif before.result is not None and _changes_the_points(before, stage):
        stages.mind_the_draw(ledger, before.round)
    return summary


def _changes_the_points(before: Match, stage: RoundStage) -> bool:
    after = stage.as_match(stage.match_row(before.id))
    if stage.settings.evidence == "scores":
        return after.recorded != before.recorded
    return (after.result, after.share, after.split_score) != (before.result, before.share, before.split_score)


def remove(ledger: Ledger, names: Sequence[str]) -> str:
    return reports.minding_leavers(ledger, lambda: players.remove(ledger, names))


def withdraw(ledger: Ledger, names: Sequence[str], open_match: str | None, keep_evidence: bool) -> str:
    return reports.minding_leavers(ledger, lambda: players.withdraw(ledger, names, open_match, keep_evidence))


def skip(ledger: Ledger, name: str, round_: int | None, through: int | None, points: float | None, cancel: bool) -> str:
    summary = skips.skip(ledger.rounds(Offer.SKIPPING), name, round_, through, cancel, points)
    if round_ is not None and any(edit.table == "matches" for edit in ledger.write.edits):
        stages.mind_the_draw(ledger, round_)
    return summary


def finish(ledger: Ledger) -> str:
    if ledger.between_stages:
        raise TourneyError(f"Stage {ledger.stage.number} is over. Pair to start the next, or remove it to end here.")
    if ledger.stage.closed:
        raise TourneyError("The event is already finished. The standings show how it ended.")
    reports.minding_the_end(ledger, ledger.stage.call_off)
    return f"Finished stage {ledger.stage.number}" if ledger.between_stages else "Finished the event"


def reopen(ledger: Ledger) -> str:
    ending = ledger.read.ending()
    if ending is None:
        raise TourneyError(f"The event is not finished, so there is nothing to reopen. {ledger.stage.next_step}")
    if not ledger.stage.closed:
        raise TourneyError("The event takes games as it is, so there is nothing to reopen. Its verdict follows them.")
    if ending.ended_by != EndedBy.ORGANIZER:
        ledger.stage.refuse_if_finished("play on")
    ledger.write.delete("ending", 1)
    ledger.stage.settle()
    return "Reopened the event"


def as_entrants(given: Iterable[object]) -> list[Entrant]:
    entrants = []
    for item in given:
        if isinstance(item, Iterable) and not isinstance(item, str | bytes):
            entrants += as_entrants(item)
        else:
            entrants.append(item if isinstance(item, Entrant) else Entrant(item))  # type: ignore[arg-type]
    return entrants


def enter_report(ledger: Ledger, match: Match, result: Result) -> str:
    announced = stages.going_on(ledger)
    summary = reports.enter(ledger, match, result)
    if announced is not None:  # Between two stages, a postponed match can move the cut.
        stages.tell_who_goes_on(ledger, announced)
    return summary


def accept_report(ledger: Ledger, report: reports.Report) -> str:
    reports.still_pending(ledger, report)
    return f"{enter_report(ledger, report.match, report.result)}, as reported by {report.by}"


def votes_so_far(ledger: Ledger, judge: str | None = None) -> JudgingSnapshot:
    stage = ledger.judging()
    return stage.snapshot(None if judge is None else panel.find(stage, judge).id)
