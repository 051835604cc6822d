"""An event's stages: planning them, going on from one to the next, and drawing again."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace

from tourney import formats
from tourney.domain.change import About, Notice
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_PLAYERS, MAX_STAGES
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.result import Outcome, Result
from tourney.domain.stage import Course, StageInfo
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.wording import count, listing
from tourney.event import reports
from tourney.event.ledger import Ledger
from tourney.formats.prospects import seeded
from tourney.stages.overall import Overall
from tourney.stages.rounds import pairing, results, tables
from tourney.stages.rounds.stage import RoundStage, too_few
from tourney.stages.rounds.stored import meetings_of, played_between


def listed(ledger: Ledger) -> list[StageInfo]:
    infos = []
    for number, settings in ledger.settings_by_stage.items():
        take = ledger.later_stages[number].take if number > 1 else None
        stage = ledger.stages[number - 1] if number <= len(ledger.stages) else None
        if stage is None or not stage.started:
            infos.append(StageInfo(number, settings, take, Course.PLANNED, None, None))
            continue
        over = stage is not ledger.stage or ledger.read.ending() is not None
        first = last = None
        if isinstance(stage, RoundStage) and Offer.ROUNDS in stage.offers:
            first, last = stage.first, stage.last if over else stage.contest.last_round
        infos.append(StageInfo(number, settings, take, Course.OVER if over else Course.UNDER_WAY, first, last))
    return infos


def standings(ledger: Ledger, number: int | None) -> Callable[[], Standings]:
    """The statistics run when it is called, which need not hold up the file."""
    if number is not None and whole(number, "The stage", 1, len(ledger.settings_by_stage)) > len(ledger.stages):
        raise TourneyError(f"Stage {number} has not begun, so it has no standings yet.")
    if not ledger.later_stages:
        return ledger.stage.snapshot().standings
    begun = [stage.snapshot() for stage in ledger.stages if isinstance(stage, RoundStage)]
    played = played_between(ledger.read, 1, ledger.read.last_round() if len(begun) > 1 else 0)
    meetings = meetings_of(ledger.roster, ledger.stage.settings, played)
    overall = Overall(ledger.roster, begun, meetings, next(iter(listed(ledger)[len(begun) :]), None))
    return overall.standings if number is None else lambda: overall.of_stage(number)


def add(ledger: Ledger, take: object, given: Mapping[str, object]) -> str:
    stage, number = ledger.rounds(Offer.MATCHES), len(ledger.settings_by_stage) + 1
    if number > MAX_STAGES:
        raise TourneyError(f"An event has at most {MAX_STAGES} stages.")
    take = whole(take, "The number who go on", 2, MAX_PLAYERS)
    before = ledger.later_stages[number - 1].take if number - 1 > stage.number else sum(~stage.field.withdrawn)
    if take > before and len(ledger.roster):
        raise SettingError(too_few(take, int(before)))
    own = {name: value for name, value in given.items() if value is not None}
    for name in ("name", "seed"):
        if name in own:
            raise SettingError(f"The {name} is the whole event's. Leave it out.")
    settings = formats.following(ledger.settings_by_stage[number - 1], own)
    formats.check_chosen(settings)
    ledger.remarks += filter(None, [formats.FORMATS[settings.format].warning(settings, take)])
    stored = json.dumps({name: vars(settings)[name] for name in own}, ensure_ascii=False)
    ledger.write.insert("stages", number=number, take=take, settings=stored)
    _cut_changed(stage)
    return f"Added stage {number}: the top {take:,} go on to {settings.format}"


def set_take(ledger: Ledger, take: object) -> str:
    stage = ledger.rounds(Offer.MATCHES)
    following = stage.following
    if following is None:
        raise TourneyError("No stage follows this one. Add one first.")
    take, staying = whole(take, "The number who go on", 2, MAX_PLAYERS), int(sum(~stage.field.withdrawn))
    if take > staying and len(ledger.roster):
        raise SettingError(too_few(take, staying))
    after = ledger.later_stages.get(following.number + 1)
    if after is not None and after.take > take:
        raise SettingError(f"Stage {after.number} takes {after.take:,} of them. Choose at least that, or remove it.")
    settings = ledger.settings_by_stage[following.number]
    ledger.remarks += filter(None, [formats.FORMATS[settings.format].warning(settings, take)])
    ledger.write.update("stages", following.number, take=take)
    _cut_changed(stage)
    return f"The top {take:,} go on to stage {following.number}"


def remove(ledger: Ledger) -> str:
    number = len(ledger.settings_by_stage)
    if number == 1:
        raise TourneyError("The event has only one stage, so there is none to remove.")
    if ledger.stage.number == number:
        _take_back(ledger)
    for table, rows in (
        ("adjustments", ledger.read.adjustments(number)),
        ("keep_apart", ledger.read.keep_apart(number)),
    ):
        for row in rows:
            ledger.write.delete(table, row.id)
    ledger.write.delete("stages", number)
    if number == 2:
        _free_from_lost_tables(ledger)
    _cut_changed(ledger.rounds(Offer.MATCHES))
    return f"Removed stage {number}"


def _free_from_lost_tables(ledger: Ledger) -> None:
    """A player may have been given a table that only the removed stage had."""
    for player_id, table in ledger.roster.fixed_tables.items():
        if table > (ledger.settings.tables or table):
            ledger.write.update("players", player_id, fixed_table=None)
            ledger.remarks.append(f"Table {table} goes with it, so {ledger.roster.name_of(player_id)} plays at any.")


def draw(ledger: Ledger, ahead: int) -> str:
    """The next round, which may be the first of the next stage."""
    if not ledger.between_stages:
        return ledger.rounds().draw(ahead)
    _go_on(ledger)
    ledger.remarks += tables.without_their_tables(ledger.rounds())
    drew = ledger.rounds().draw(ahead)
    return f"Started stage {ledger.stage.number} ({ledger.stage.settings.format}). {drew}"


def in_matches(ledger: Ledger) -> list[RoundStage]:
    ledger.require(Offer.MATCHES)
    return [stage for stage in ledger.stages if isinstance(stage, RoundStage)]


def fixtures(ledger: Ledger, most: int) -> tuple[list[Match], bool]:
    """Only in a rehearsal: it draws the rounds to come, so that the list is what the draw will give."""
    stage = ledger.rounds(Offer.FIXTURES)
    drawn, over = stage.last, ledger.read.ending() is not None
    ahead = min(most // max(len(stage.roster) // 2, 1), pairing.MAX_AHEAD)
    if not over:
        for player in stage.roster.rows:  # Those not checked in yet are still expected.
            if player.status == Status.ABSENT:
                ledger.write.update("players", player.id, status=Status.ACTIVE.value)
        ledger.forget()
        stage.draw(ahead)
    matches = map(stage.as_match, ledger.read.matches(stage.first, stage.last))
    listed = [match if match.round <= drawn else replace(match, id=0, table=None) for match in matches]
    return listed, over or stage.last <= stage.contest.round + ahead


def redraw(ledger: Ledger) -> str:
    stage = ledger.rounds()
    stage.refuse_if_finished("pair again")
    if stage.contest.guaranteed:
        raise TourneyError(
            "The guarantee rests on the lot, so a round cannot be drawn again. Swap two players instead."
        )
    before = [(row.a_id, row.b_id) for row in pairing.still_to_play(stage)]
    if stage.number > 1 and ledger.read.last_decided_round() == stage.after:
        _take_back(ledger)
    elif Offer.BRACKET in stage.offers and ledger.read.last_decided_round() > stage.after:
        raise TourneyError("The bracket is under way, and its results say who meets next. Correct one instead.")
    else:
        _undraw(ledger, stage)
    draw(ledger, 0)
    if [(row.a_id, row.b_id) for row in pairing.still_to_play(ledger.rounds())] == before:
        ledger.remarks.append("The pairings are the same as before.")
    return f"Drew round {ledger.read.last_decided_round() + 1} again"


def _undraw(ledger: Ledger, stage: RoundStage) -> None:
    reported = _reports_on_the_draw(ledger)
    pairing.undraw(stage)
    if reported:
        raise TourneyError(
            f"{reported[0].by} has reported that {reported[0].describe()}, so the round is under way. "
            "If that is a mistake, dismiss the report first."
        )


def _reports_on_the_draw(ledger: Ledger) -> list[reports.Report]:
    decided = ledger.read.last_decided_round()
    return [report for report in reports.pending(ledger) if report.match.round > decided]


def _is_untouched(ledger: Ledger, number: int) -> bool:
    """Whether this is the round being played, and nothing has come in for it or a later one."""
    if ledger.read.ending() is not None or number != ledger.read.last_decided_round() + 1:
        return False
    rows = ledger.read.matches(number, ledger.read.last_round())
    return all(row.state != State.DONE for row in rows) and not _reports_on_the_draw(ledger)


def mind_the_draw(ledger: Ledger, changed_round: int) -> None:
    """After a change to the points of an earlier round, where they decide who meets whom: offer to pair again."""
    stage = ledger.stage
    if not isinstance(stage, RoundStage) or Offer.SKIPPING not in stage.offers:
        return
    number = stage.last
    if number <= max(changed_round, stage.imported_rounds) or stage.contest.draws_ahead or stage.contest.guaranteed:
        return
    if _is_untouched(ledger, number):
        offer = f"Round {number} was paired before this change and has no results, so you can pair it again (redraw)."
        ledger.remarks.append(Notice(offer, About.PAIR_AGAIN))
    elif ledger.read.last_decided_round() < number and ledger.read.ending() is None:
        ledger.remarks.append(f"Round {number} is under way, so its pairings stand.")


def mind_the_cut(ledger: Ledger, stage: RoundStage) -> None:
    """After a correction in a stage that is past: say if others would now go on, and move nobody."""
    went = [row.player_id for row in ledger.read.entrants(stage.number + 1)]
    due = _seeded(ledger, stage)
    if due == went:
        return
    come, go = _exchanged(ledger, went, due)
    change = f"{listing(come)} would now go on in place of {listing(go)}" if come else "The seeds would now differ"
    stays, following = f"{change}. Stage {stage.number + 1} stays as it was drawn.", ledger.stages[stage.number]
    if following is ledger.stage and _is_untouched(ledger, following.after + 1) and _may_redraw(ledger):
        ledger.remarks.append(
            Notice(f"{stays} It has no results, so you can seed it afresh (redraw).", About.PAIR_AGAIN)
        )
    elif _may_redraw(ledger):
        ledger.remarks.append(f"{stays} To seed it afresh, undo its results and redraw.")
    else:
        ledger.remarks.append(f"{stays} To seed it afresh, undo back to before it began.")


def _may_redraw(ledger: Ledger) -> bool:
    return not ledger.rounds().contest.guaranteed


def going_on(ledger: Ledger) -> list[int] | None:
    """Between two stages, the ids of those who would start the next."""
    if not ledger.between_stages:
        return None
    ids: list[int] = ledger.roster.ids[ledger.rounds(Offer.MATCHES).snapshot().going_on].tolist()
    return ids


def tell_who_goes_on(ledger: Ledger, announced: list[int]) -> None:
    """After a correction between two stages. A tie-break can move the cut while nobody goes out on points."""
    come, go = _exchanged(ledger, announced, going_on(ledger) or announced)
    if come and go:
        ledger.remarks.append(f"{listing(come)} now {'goes' if len(come) == 1 else 'go'} on in place of {listing(go)}.")


def _exchanged(ledger: Ledger, old: list[int], new: list[int]) -> tuple[list[str], list[str]]:
    """The names of those who come, and of those who go."""
    name_of = ledger.roster.name_of
    return [name_of(each) for each in new if each not in old], [name_of(each) for each in old if each not in new]


def _cut_changed(stage: RoundStage) -> None:
    """On points, a cut decides who is still in the running."""
    stage.records.forget()
    if not stage.contest.guaranteed:
        stage.replay()


def _seeded(ledger: Ledger, stage: RoundStage) -> list[int]:
    snapshot, following = stage.snapshot(), ledger.settings_by_stage[stage.number + 1]
    ids: list[int] = stage.roster.ids[seeded(snapshot.going_on, snapshot.contest, following)].tolist()
    return ids


def _go_on(ledger: Ledger) -> None:
    stage = ledger.rounds(Offer.MATCHES)
    if not stage.snapshot().has_results:
        raise TourneyError(f"Stage {stage.number} has no results to seed the next by. Reopen it.")
    if late := ledger.read.waiting(State.POSTPONED):
        matches = listing([f"match {row.id} ({stage.as_match(row).describe()})" for row in late], 4)
        raise TourneyError(f"A postponed match could change who goes on. First record or void {matches}.")
    going = _seeded(ledger, stage)
    if len(going) < 2:
        raise TourneyError("Fewer than two players are left to go on. Bring some back, or remove the next stage.")
    _remark_on_the_line(stage)
    if Offer.BRACKET not in stage.offers:
        _void_idle_byes(stage)
    unplayed = results.unplayed(stage)
    if unplayed:
        ledger.remarks.append(f"Voided {count(len(unplayed), 'match', 'matches')} that stage {stage.number} left open.")
    for row in unplayed:
        if Offer.ROUNDS in stage.offers and Offer.BRACKET not in stage.offers:
            results.store_result(stage, row.id, Result(Outcome.VOID))
        else:
            ledger.write.delete("matches", row.id)
    last, number = ledger.read.last_round(), stage.number + 1
    for round_ in range(ledger.read.last_decided_round() + 1, last + 1):
        ledger.write.update("rounds", round_, decided_by=stage.rule)
    for skip in ledger.read.skips(last + 1):
        ledger.write.delete("skips", skip.id)
    _clear_verdicts(ledger)
    ledger.write.update(
        "stages", number, first_round=last + 1, withdrawn=ledger.roster.to_ranges(ledger.roster.field.withdrawn)
    )
    for seed, player_id in enumerate(going, 1):
        ledger.write.insert("entrants", stage=number, player_id=player_id, seed=seed)
    ledger.forget()


def _void_idle_byes(stage: RoundStage) -> None:
    """A bye counts with the rest of its round, so it brings nothing where none of that was played."""
    for number in stage.snapshot().unplayed_rounds:
        for row in stage.read.matches(number, number):
            if row.b_id is None:
                stage.write.update("matches", row.id, bye_points=0)


def _remark_on_the_line(stage: RoundStage) -> None:
    snapshot = stage.snapshot()
    staying, cut = [seat for seat in snapshot.order if not stage.field.withdrawn[seat]], stage.field.cut
    places = None if stage.contest.group.any() else snapshot.assessment.places
    if snapshot.missing_scores:
        stage.remarks.append(snapshot.missing_scores)
    if len(staying) < cut:
        stage.remarks.append(f"Only {len(staying):,} are left to go on, and not {cut:,}.")
    elif len(staying) > cut and places is not None and places[staying[cut - 1]] == places[staying[cut]]:
        inside, outside = (stage.roster.names[seat] for seat in staying[cut - 1 : cut + 1])
        by = "seed" if stage.contest.decisive else "lot"
        stage.remarks.append(f"{inside} and {outside} share a place, and {inside} goes on by {by}.")


def _take_back(ledger: Ledger) -> None:
    """The latest stage is as if it had not begun."""
    stage = ledger.rounds()
    if ledger.read.last_decided_round() > stage.after:
        raise TourneyError(f"Stage {stage.number} has results. Undo them first.")
    _clear_verdicts(ledger)
    _undraw(ledger, stage)
    for adjustment in ledger.read.adjustments(stage.number):
        ledger.write.delete("adjustments", adjustment.id)
    ledger.write.update("stages", stage.number, first_round=None, withdrawn=None)
    ledger.forget()
    earlier = ledger.rounds(Offer.MATCHES)
    earlier.announce_ending(EndedBy.ORGANIZER, None)  # unless its own rule ends it
    earlier.replay()


def _clear_verdicts(ledger: Ledger) -> None:
    for table, rows in (("eliminations", ledger.read.eliminations()), ("placements", ledger.read.placements())):
        for player_id in rows:
            ledger.write.delete(table, player_id)
    ledger.write.delete("ending", 1)
