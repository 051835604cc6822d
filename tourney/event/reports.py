"""What players send in from their phones: reports of their own matches."""

from collections.abc import Callable, Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.match import Match, State
from tourney.domain.offers import Offer
from tourney.domain.result import Outcome, Result, parse_result, spelled_score
from tourney.domain.values import frozen
from tourney.domain.wording import listing
from tourney.event.ledger import Ledger
from tourney.stages.played import played
from tourney.stages.rounds import results
from tourney.stages.rounds.stored import as_match
from tourney.store.phones import GameRow, LinkRow, PhoneRows, ReportRow

MOST_MATCHES_SHOWN = 30
_FROM_SIDE_A = {"won": Outcome.A_WON, "lost": Outcome.B_WON, "drew": Outcome.DRAW}
_FROM_SIDE_B = {"won": Outcome.B_WON, "lost": Outcome.A_WON, "drew": Outcome.DRAW}
_WHERE_TO_SETTLE = "on the app's Hall tab, or with tourney reports"
Agreed = tuple[Match, Result]


class OutOfDateError(TourneyError):
    title = "That has changed meanwhile"


@frozen(slots=True)
class Claim:
    """A result from one player's own side."""

    said: str  # won, lost or drew
    score: tuple[int, int] | None = None  # their own games first
    drawn_games: int | None = None

    def __str__(self) -> str:
        return f"{self.said} {spelled_score(*self.score, self.drawn_games)}" if self.score else self.said


@frozen(slots=True)
class Report:
    """One player's word on a match. It affects nothing while it is pending."""

    match: Match
    by: str
    by_id: int
    result: Result
    disputed: bool
    sent: int
    opponent_left: bool = False  # They have withdrawn, and so may never answer.

    @property
    def against(self) -> str:
        return (self.match.b or "") if self.by_id == self.match.a_id else self.match.a

    @property
    def match_id(self) -> int | None:
        """None for a game that nobody booked."""
        return None if self.match.unbooked else self.match.id

    @property
    def claim(self) -> Claim:
        return _claim_of(self.result, self.by_id == self.match.a_id)

    def describe(self) -> str:
        return self.result.describe(self.match.a, self.match.b or "")


@frozen(slots=True)
class OwnMatch:
    """A match without a result, as one of its players sees it."""

    match: Match
    opponent: str
    stamp: str  # goes with a report, and is out of date once that is in or the players change
    mine: Claim | None
    theirs: Claim | None  # turned round, so that to agree is to send it back
    dismissed: bool
    denied: bool  # It was the opponent who dismissed it.
    their_stamp: str  # goes with a denial of the opponent's report


def own_match(ledger: Ledger, match: Match, player_id: int) -> OwnMatch:
    rows = PhoneRows(ledger.file).reports_on(match.id)
    own, other = rows.get(player_id), rows.get(_opponent_id(match, player_id))
    mine, theirs = (
        _claim_of(_reported(row), player_id == match.a_id) if row and row.state == "pending" else None
        for row in (own, other)
    )
    opponent = ledger.roster.name_of(_opponent_id(match, player_id))
    dismissed = own is not None and own.state == "dismissed"
    denied = dismissed and own is not None and bool(own.denied)
    return OwnMatch(match, opponent, _stamp(match, own), mine, theirs, dismissed, denied, _stamp(match, other))


def takes_a_result(ledger: Ledger, match: Match) -> bool:
    """A postponed match is still to be played when the last round is over."""
    return not ledger.stage.closed or (match.state is State.POSTPONED and Offer.ROUNDS in ledger.stage.offers)


def take(ledger: Ledger, player_id: int, match_id: int, claim: Claim, stamp: str) -> Agreed | None:
    """Store a report. Returns the match and its result, if both players now agree on one."""
    match, phones = _match(ledger, match_id), PhoneRows(ledger.file)
    if match is None and Match.is_unbooked_id(match_id):
        if player_id in phones.reports_on(match_id):
            return None  # Their page shows what became of it.
        raise OutOfDateError("That game has been entered or dropped meanwhile. Look at your latest results.")
    if match is None or match.b_id is None or player_id not in (match.a_id, match.b_id):
        raise OutOfDateError("That is not one of your matches. Look at your pairing again.")
    result, rows = _result_of(claim, match, player_id, ledger.stage.settings.best_of), phones.reports_on(match.id)
    own, other = rows.get(player_id), rows.get(_opponent_id(match, player_id))
    if own is not None and _reported(own) == result and (own.state == "pending" or match.result == result.outcome):
        return None  # Sent twice.
    if match.result is not None:
        raise OutOfDateError(_has_a_result(match))
    if not takes_a_result(ledger, match):
        over = "stage" if ledger.between_stages else "event"
        raise OutOfDateError(f"The {over} is finished, so it takes no more reports. Tell the organizer.")
    if stamp != _stamp(match, own):
        raise OutOfDateError("Your page was out of date, so nothing was sent. Check the match, and report it again.")
    ledger.rounds(Offer.MATCHES).check_result(match, result)
    a_games, b_games = result.games or (None, None)
    sent = own.sent + 1 if own else 1
    said = (result.outcome.value, a_games, b_games)
    phones.put_report(ReportRow(match.id, player_id, *said, "pending", sent, result.drawn_games))
    agreed = _agreed(result, _reported(other)) if other and other.state == "pending" else None
    return None if agreed is None else (match, agreed)


def take_back(ledger: Ledger, player_id: int, match_id: int, stamp: str, theirs: bool) -> None:
    """Drop a player's own report, or deny `theirs`, the opponent's, who is then told. A repeat does nothing."""
    match, phones = _match(ledger, match_id), PhoneRows(ledger.file)
    if match is None:
        return  # Their page shows what became of it.
    if player_id not in (match.a_id, match.b_id):
        raise OutOfDateError("That is not one of your matches. Look at your pairing again.")
    if match.result is not None:
        raise OutOfDateError(_has_a_result(match))
    rows = phones.reports_on(match.id)
    row = rows.get(_opponent_id(match, player_id) if theirs else player_id)
    if row is None or row.state == "void" or (theirs and row.state == "dismissed"):
        return
    if stamp != _stamp(match, row):
        raise OutOfDateError("That report has been changed meanwhile, so it was not taken back. Look at it again.")
    phones.put_report(row._replace(state="dismissed", denied=1) if theirs else row._replace(state="void"))
    # Without the game, a tap on an "Agree" that is still on the opponent's screen cannot start it anew.
    game = phones.unbooked_game(match.id)
    if game is not None and all(each.state == "void" for each in phones.reports_on(match.id).values()):
        phones.drop_game(game.id)


def _has_a_result(match: Match) -> str:
    return f"This match already has a result: {match.describe()}. If it is wrong, tell the organizer."


def enter(ledger: Ledger, match: Match, result: Result) -> str:
    stage = ledger.rounds(Offer.MATCHES)
    if match.unbooked:
        # Its players are in the order of their ids, which says nothing of who had which side.
        return played(stage, match.a, match.b or "", result.spelled, no_sides=True, withdrawn_too=True)
    return results.record(stage, match.id, result.spelled, False, None)


def take_game(ledger: Ledger, holder: LinkRow, opponent_id: int, claim: Claim, stamp: str) -> Agreed | None:
    """As `take`, for a game that goes by the opponent. It is their booked match, if they have one."""
    player_id, phones = holder.player_id, PhoneRows(ledger.file)
    if opponent_id == player_id:
        raise TourneyError("You cannot play yourself. Choose your opponent.")
    if opponent_id not in ledger.roster.seat_of or not ledger.roster.staying(opponent_id):
        raise OutOfDateError("That player is not in the event. Choose your opponent again, or see the organizer.")
    if not ledger.roster.staying(player_id):
        raise OutOfDateError("You have withdrawn, so you cannot report a game. See the organizer.")
    waiting = [own for own in own_matches(ledger, player_id) if opponent_id == _opponent_id(own.match, player_id)]
    # First the one that the opponent has reported, since this is most likely the answer to that.
    own = min(waiting, key=lambda own: (own.mine is not None, own.theirs is None), default=None)
    if stamp != str(holder.sent):
        if own is not None and own.mine == claim:
            return None  # Sent twice.
        raise OutOfDateError("That form has been sent once already. If this is another game, fill it in again.")
    if own is not None and own.mine:
        raise TourneyError(
            f"Your last game against {own.opponent} still waits for their word. When it counts, report the next."
        )
    if own is None or own.match.unbooked:
        own = own_match(ledger, _as_unbooked(ledger, phones.game_between(player_id, opponent_id)), player_id)
    phones.put_link(holder._replace(sent=holder.sent + 1))
    return take(ledger, player_id, own.match.id, claim, own.stamp)


def own_matches(ledger: Ledger, player_id: int) -> list[OwnMatch]:
    """Those without a result, beginning with the games that nobody booked."""
    phones = PhoneRows(ledger.file)
    matches = [_as_unbooked(ledger, row) for row in phones.games_of(player_id)]
    matches += [as_match(row, ledger.roster) for row in phones.waiting_for(player_id, MOST_MATCHES_SHOWN)]
    return [own_match(ledger, match, player_id) for match in matches if takes_a_result(ledger, match)]


def _match(ledger: Ledger, match_id: int) -> Match | None:
    if Match.is_unbooked_id(match_id):
        game = PhoneRows(ledger.file).unbooked_game(match_id)
        return None if game is None else _as_unbooked(ledger, game)
    row = ledger.read.match(match_id)
    return None if row is None else as_match(row, ledger.roster)


def _as_unbooked(ledger: Ledger, game: GameRow) -> Match:
    name_of = ledger.roster.name_of
    return Match.between(game.a_id, name_of(game.a_id), game.b_id, name_of(game.b_id), id=game.match_id)


def pending(ledger: Ledger) -> list[Report]:
    """Those that can still count: disputes first, then by round and table."""
    return [report for report in _unsettled(ledger) if takes_a_result(ledger, report.match)]


def _unsettled(ledger: Ledger) -> list[Report]:
    by_match: dict[int, list[ReportRow]] = {}
    for row in PhoneRows(ledger.file).pending():
        by_match.setdefault(row.match_id, []).append(row)
    reports = []
    for match_id, rows in by_match.items():
        match = _match(ledger, match_id)
        if match is None:
            raise ledger.file.damaged("a report from a phone is about no match")
        for row in rows:
            by = ledger.roster.name_of(row.player_id)
            left = not ledger.roster.staying(_opponent_id(match, row.player_id))
            reports.append(Report(match, by, row.player_id, _reported(row), len(rows) > 1, row.sent, left))
    return sorted(reports, key=_place_in_list)


def sent_by(ledger: Ledger, sender: str, opponent: str | None, match_id: int | None) -> Report:
    """The one pending report that fits."""
    ledger.require(Offer.MATCHES)
    by = ledger.roster.find(sender)
    own = [report for report in pending(ledger) if report.by_id == by.id]
    if not own:
        raise TourneyError(f"No report of {by.name}'s is waiting. See those that are with reports list.")
    against = None if opponent is None else ledger.roster.name_of(ledger.roster.find(opponent).id)
    fitting = [report for report in own if against in (None, report.against) and match_id in (None, report.match_id)]
    if len(fitting) == 1:
        return fitting[0]
    choices = listing(
        [f"{each.against} (match {each.match_id})" if each.match_id else each.against for each in fitting or own]
    )
    if not fitting:
        raise TourneyError(f"That is not a report of {by.name}'s. Those that wait are against {choices}.")
    raise TourneyError(
        f"{by.name} has several reports waiting, against {choices}. Name the opponent, or give the match (--match)."
    )


def minding_games(ledger: Ledger, action: Callable[[], str]) -> str:
    """Take an action that enters results, and say which reports of unbooked games they were taken to settle."""
    phones = PhoneRows(ledger.file)
    before = [report for report in pending(ledger) if report.match.unbooked] if phones.has_games() else []
    summary = action()
    dropped = [report for report in before if phones.unbooked_game(report.match.id) is None]
    if dropped:
        ledger.remarks.append(
            f"That settles what a phone had reported: {_listed(dropped)}. If it was another game, enter it."
        )
    return summary


def minding_leavers(ledger: Ledger, action: Callable[[], str]) -> str:
    """Take an action by which players leave, and say what becomes of the reports on their games."""
    before = [(report, _staying(ledger, report.match)) for report in pending(ledger)]
    summary = action()
    if not before:
        return summary
    unsettled = {(report.match.id, report.by_id) for report in _unsettled(ledger)}
    theirs = [report for report, staying in before if _staying(ledger, report.match) < staying]
    kept = [report for report in theirs if (report.match.id, report.by_id) in unsettled]
    waiting = [report for report in kept if takes_a_result(ledger, report.match)]
    dropped = [report for report in theirs if report not in kept]
    if waiting:
        ledger.remarks.append(
            f"What a phone has reported still waits: {_listed(waiting)}. Accept or dismiss it {_WHERE_TO_SETTLE}."
        )
    ledger.remarks += left_out([report for report in kept if report not in waiting])
    if dropped:
        ledger.remarks.append(
            f"That sets aside what a phone had reported: {_listed(dropped)}. If it was played, enter that result."
        )
    return summary


def _staying(ledger: Ledger, match: Match) -> int:
    """How many of its two players are still in the event."""
    return sum(each in ledger.roster.seat_of and ledger.roster.staying(each) for each in (match.a_id, match.b_id or 0))


def _listed(reports: Sequence[Report]) -> str:
    return listing([f"{report.by}'s ({report.describe()})" for report in reports], 3)


def minding_the_end(ledger: Ledger, action: Callable[[], None]) -> None:
    """Take an action that ends the event, and name the reports that it leaves out."""
    before = pending(ledger)
    action()
    ledger.remarks += left_out([report for report in before if not takes_a_result(ledger, report.match)])


def left_out(reports: Sequence[Report]) -> list[str]:
    """What the organizer must know of these reports when the event ends without them."""
    matches = {report.match.id: report.match.describe() for report in reports}
    if not matches:
        return []
    return [
        f"Left out, with a report from a phone still waiting: {listing([*matches.values()])}. "
        f"To count a report, accept it while the event is open, {_WHERE_TO_SETTLE}."
    ]


def still_pending(ledger: Ledger, report: Report) -> ReportRow:
    rows = PhoneRows(ledger.file).reports_on(report.match.id)
    row = rows.get(report.by_id)
    if row is None or row.state != "pending" or row.sent != report.sent:
        raise OutOfDateError(f"{report.by}'s report has just been changed or settled. Look at the list again.")
    if not report.disputed and sum(other.state == "pending" for other in rows.values()) > 1:
        raise OutOfDateError(f"{report.by}'s report has just been disputed. Look at the list again.")
    return row


def dismiss(ledger: Ledger, report: Report) -> None:
    PhoneRows(ledger.file).put_report(still_pending(ledger, report)._replace(state="dismissed"))


def _place_in_list(report: Report) -> tuple[int, ...]:
    match = report.match
    return not report.disputed, match.round, match.table or 0, abs(match.id), report.by_id != match.a_id


def _agreed(first: Result, second: Result) -> Result | None:
    """Only what both said: a score that one of them left out is not kept."""
    if first == second:
        return first
    return Result(first.outcome) if first.outcome == second.outcome and None in (first.games, second.games) else None


def _result_of(claim: Claim, match: Match, player_id: int, best_of: int | None) -> Result:
    is_a = player_id == match.a_id
    outcome = (_FROM_SIDE_A if is_a else _FROM_SIDE_B).get(claim.said)
    if outcome is None:
        raise TourneyError("Say whether you won, lost or drew.")
    if claim.score is None:
        return Result(outcome)
    own, other = claim.score
    if Result.from_score(own, other).outcome != _FROM_SIDE_A[claim.said]:
        raise TourneyError(f"A score of {own}-{other} does not fit “I {claim.said}”. Put your own score first.")
    if min(own, other) < 0:
        raise TourneyError("A score cannot be negative. Correct it, or leave it out.")
    try:
        parse_result(f"{own}-{other}-{claim.drawn_games or 0}", best_of)
    except TourneyError:
        where = f"in a best of {best_of}" if best_of else "here"
        raise TourneyError(f"A score of {own}-{other} is not possible {where}. Correct it, or leave it out.") from None
    return Result(outcome, (own, other) if is_a else (other, own), claim.drawn_games or None)


def _claim_of(result: Result, is_a: bool) -> Claim:
    words, games = _FROM_SIDE_A if is_a else _FROM_SIDE_B, result.games
    said = next(word for word, outcome in words.items() if outcome == result.outcome)
    return Claim(said, games if games is None or is_a else (games[1], games[0]), result.drawn_games)


def _reported(row: ReportRow) -> Result:
    games = None if row.a_games is None else (row.a_games, row.b_games or 0)
    return Result(Outcome(row.result), games, row.drawn_games)


def _opponent_id(match: Match, player_id: int) -> int:
    return match.a_id if player_id == match.b_id else match.b_id or 0


def _stamp(match: Match, own: ReportRow | None) -> str:
    return f"{match.a_id}-{match.b_id}-{own.sent if own else 0}"
