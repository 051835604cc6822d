"""The roster in motion: who joins, leaves, sits out and comes back."""

from collections.abc import Iterable, Sequence

import numpy as np

from tourney.domain.bundle import clean_link, clean_title
from tourney.domain.errors import TourneyError
from tourney.domain.limits import MAX_PLAYERS, MAX_RATING, MAX_ROUNDS
from tourney.domain.match import State
from tourney.domain.names import clean_name, free_name, name_key, printable
from tourney.domain.numbers import whole
from tourney.domain.player import Entrant, Player, Status
from tourney.domain.result import Outcome, Result
from tourney.domain.wording import count, listing
from tourney.event import bundles, results, settings, tables, verdicts
from tourney.event.ledger import Ledger
from tourney.formats.tier_sizes import tier_sizes
from tourney.store.queries import MatchRow, PlayerRow

OPEN_MATCH_CHOICES = ("forfeit", "void")
_NO_CHECK_IN = "Peer grading has no check-in: every entry is graded. To leave one out, withdraw it."


def listed(ledger: Ledger) -> list[Player]:
    current = ledger.read.last_decided_round() + 1
    skips: dict[int, tuple[int, ...]] = {}
    for skip in ledger.read.skips(current):
        skips[skip.player_id] = (*skips.get(skip.player_id, ()), skip.round)
    players = []
    for row, name in zip(ledger.roster.rows, ledger.roster.names, strict=True):
        sits_out = skips.get(row.id, ())
        status = Status.ABSENT if row.status == Status.ACTIVE and current in sits_out else Status(row.status)
        title, link = (text and printable(text) for text in (row.title, row.link))
        players.append(Player(row.id, name, row.rating, status, row.fixed_table, sits_out, title, link))
    return players


def add(ledger: Ledger, entrants: Iterable[Entrant], *, namesakes: bool, absent: bool, keep_evidence: bool) -> str:
    """With `namesakes`, a name that is taken gets a suffix. Without, it is reported and left out."""
    if absent:
        ledger.need_matches(_NO_CHECK_IN)
    taken = set(ledger.roster.by_key)
    added, repeated, renamed = [], [], []
    for entrant in entrants:
        given = clean_name(entrant.name)
        if not namesakes and name_key(given) in taken:
            repeated.append(given)
            continue
        name = free_name(given, taken)
        if len(taken) >= MAX_PLAYERS:
            raise TourneyError(f"An event holds at most {MAX_PLAYERS:,} players. Split it into several.")
        taken.add(name_key(name))
        added.append(name)
        renamed += [name] * (name != given)
        status = Status.ABSENT if absent else Status.ACTIVE
        # A roster's titles may be those of chess players, so only peer grading keeps them.
        entry = {} if ledger.has_matches else {"title": clean_title(entrant.title), "link": clean_link(entrant.link)}
        ledger.write.insert("players", name=name, rating=_rating(entrant.rating), status=status.value, **entry)
    if repeated:
        ledger.remarks.append(f"Already entered, so not added again: {listing(repeated)}.")
    if renamed:
        ledger.remarks.append(f"Someone already has that name, so the namesake is {listing(renamed)}.")
    if not added:
        return "Added nobody"
    bundles.refuse_latecomer(ledger, added[0])
    ledger.refuse_if_finished("add players")
    if ledger.read.last_round() > ledger.read.imported_rounds() and ledger.fresh_contest().fixed_roster:
        raise TourneyError(
            "This event uses the published bounds, which take no late entries once round 1 is drawn. "
            "Undo back to before the draw, or start an event with tight bounds (--bounds tight)."
        )
    _field_changed(ledger, keep_evidence)
    return f"Added {listing(added, 4)}"


def remove(ledger: Ledger, names: Sequence[str]) -> str:
    players = _find_all(ledger, names)
    involved = np.zeros(len(ledger.roster), bool)
    for round_ in ledger.rounds(1, ledger.read.last_round()):
        involved |= round_.present | round_.contenders
        involved[round_.a] = involved[round_.b] = involved[round_.byes] = True
    for player in players:
        if involved[ledger.roster.seat_of[player.id]]:
            raise TourneyError(f"{player.name} was on the list when a round was drawn. Withdraw them instead.")
        if ledger.bundles.of(player.id):
            raise TourneyError(f"{player.name} is in the bundles that were assigned. Withdraw them instead.")
    ledger.refuse_if_finished("remove players")
    leaving = {player.id for player in players}
    for skipped in ledger.read.skips():
        if skipped.player_id in leaving:
            ledger.write.delete("skips", skipped.id)
    for player in players:
        ledger.write.delete("eliminations", player.id)
        ledger.write.delete("placements", player.id)
        ledger.write.delete("players", player.id)
    verdicts.replay(ledger)
    return f"Removed {_names(players)}"


def withdraw(ledger: Ledger, names: Sequence[str], open_match: str | None, keep_evidence: bool) -> str:
    if open_match not in (None, *OPEN_MATCH_CHOICES):
        raise TourneyError(f"An open match becomes a forfeit or void, not {open_match!r:.40}.")
    if open_match is not None:
        ledger.need_matches("Peer grading has no matches to forfeit or void. Withdraw them without that choice.")
    players, out = _find_all(ledger, names), ledger.read.eliminations()
    for player in players:
        if player.status == Status.WITHDRAWN:
            raise TourneyError(f"{player.name} has already withdrawn. To bring them back, use return.")
        ledger.write.update("players", player.id, status=Status.WITHDRAWN.value, struck=int(player.id not in out))
    leaving = {player.id for player in players}
    if open_match is None:
        _warn_of_open_matches(ledger, leaving)
    else:
        for row in unplayed_matches(ledger, leaving):
            results.store_result(ledger, row.id, Result(_unplayed_outcome(row, leaving, open_match)))
            if len(ledger.remarks) < 3:
                ledger.remarks.append(f"Round {row.round}: {ledger.as_match(ledger.match_row(row.id)).describe()}.")
    if ledger.bundles.assigned():
        ledger.remarks.append("Their entry leaves every bundle. A ranking that they have handed in still counts.")
    _field_changed(ledger, keep_evidence)
    return f"Withdrew {_names(players)}"


def unplayed_matches(ledger: Ledger, player_ids: set[int]) -> list[MatchRow]:
    finished = ledger.read.ending() is not None
    states = (State.POSTPONED,) if finished else (State.PLAYING, State.QUEUED, State.POSTPONED)
    return [row for state in states for row in ledger.read.waiting(state) if player_ids & {row.a_id, row.b_id}]


def bring_back(ledger: Ledger, names: Sequence[str], keep_evidence: bool) -> str:
    players = _find_all(ledger, names)
    for player in players:
        if player.status != Status.WITHDRAWN:
            raise TourneyError(
                f"{player.name} has not withdrawn. Check in someone who is absent; reinstate someone who is out."
            )
        bundles.refuse_latecomer(ledger, player.name, player.id)
        ledger.write.update("players", player.id, status=Status.ACTIVE.value, struck=0)
    _field_changed(ledger, keep_evidence)
    return f"Brought back {_names(players)}"


def mark(ledger: Ledger, names: Sequence[str], here: bool) -> str:
    """Check players in or out. Nobody who is checked out is paired."""
    ledger.need_matches(_NO_CHECK_IN)
    players = _find_all(ledger, names)
    next_round = ledger.read.last_round() + 1
    skips = ledger.read.skips(ledger.read.last_decided_round() + 1, next_round) if here else []
    for player in players:
        if player.status == Status.WITHDRAWN:
            raise TourneyError(f"{player.name} has withdrawn. To bring them back, use return.")
        ledger.write.update("players", player.id, status=(Status.ACTIVE if here else Status.ABSENT).value)
        for skipped in skips:
            if skipped.player_id == player.id:
                ledger.write.delete("skips", skipped.id)
                ledger.remarks.append(f"{player.name} no longer skips round {skipped.round}.")
    ledger.forget()
    if not here:
        _warn_of_open_matches(ledger, {player.id for player in players})
        _warn_of_pause(ledger)
    return f"Checked {'in' if here else 'out'} {_names(players)}"


def skip(ledger: Ledger, name: str, round_: int | None, cancel: bool) -> str:
    ledger.need_matches()
    ledger.refuse_if_finished("skip a round")
    player, next_round = ledger.roster.find(name), ledger.read.last_round() + 1
    last = ledger.settings.rounds or MAX_ROUNDS
    number = next_round if round_ is None else whole(round_, "The round", 1, MAX_ROUNDS)
    if number < next_round:
        raise TourneyError(f"Round {number} is already drawn. Record a forfeit, or postpone or void the match.")
    if number > last:
        raise TourneyError(f"There is no round {number}: the event has {count(last, 'round')}.")
    if player.status == Status.WITHDRAWN:
        raise TourneyError(f"{player.name} has withdrawn. To bring them back, use return.")
    booked = [row for row in ledger.read.skips(number, number) if row.player_id == player.id]
    if cancel:
        for row in booked:
            ledger.write.delete("skips", row.id)
        return f"{player.name} plays round {number}"
    if not booked:
        ledger.write.insert("skips", round=number, player_id=player.id)
        _warn_of_pause(ledger)
    return f"{player.name} skips round {number}"


def reinstate(ledger: Ledger, names: Sequence[str]) -> str:
    ledger.need_matches("Nobody is eliminated in peer grading. To undo a withdrawal, use return.")
    players, out = _find_all(ledger, names), ledger.read.eliminations()
    if ledger.contest.fixed_roster:
        raise TourneyError(
            "This event uses the published bounds, which cannot overrule an elimination. If a result was wrong, "
            "correct it."
        )
    for player in players:
        if player.status == Status.WITHDRAWN:
            raise TourneyError(f"{player.name} has withdrawn. To bring them back, use return.")
        if player.id not in out:
            raise TourneyError(f"{player.name} is not out, so there is nothing to overrule.")
        ledger.write.update("players", player.id, reinstated_after=ledger.read.last_round())
    verdicts.replay(ledger)
    if still_out := [player.name for player in players if player.id in ledger.read.eliminations()]:
        raise TourneyError(f"{listing(still_out)} can no longer reach the lead. Add rounds to give them time.")
    tables.call_next(ledger)
    return f"Reinstated {_names(players)}"


def rename(ledger: Ledger, old: str, new: str) -> str:
    player, name = ledger.roster.find(old), clean_name(new)
    if ledger.roster.by_key.get(name_key(name), player) != player:
        suggestion = free_name(name, ledger.roster.by_key)
        raise TourneyError(f"Another player is called {name}. Choose a different name, such as {suggestion}.")
    ledger.write.update("players", player.id, name=name)
    ledger.forget()
    return f"Renamed {player.name} to {name}"


def rate(ledger: Ledger, name: str, rating: int | None) -> str:
    ledger.need_matches("Ratings play no part in peer grading. An entry can have a title and a link.")
    player, rating = ledger.roster.find(name), _rating(rating)
    ledger.write.update("players", player.id, rating=rating)
    ledger.forget()
    return f"{player.name} is unrated" if rating is None else f"Rated {player.name} {rating}"


def fix_table(ledger: Ledger, name: str, table: int | None) -> str:
    ledger.need_matches()
    player = ledger.roster.find(name)
    if table is not None:
        table = whole(table, "The table", 1, ledger.settings.tables or MAX_PLAYERS)
    ledger.write.update("players", player.id, fixed_table=table)
    ledger.forget()
    for row in ledger.read.waiting(State.PLAYING):
        if player.id in (row.a_id, row.b_id) and table not in (None, row.table_number):
            ledger.remarks.append(f"That starts with their next match; this one stays on table {row.table_number}.")
    tables.call_next(ledger)
    return f"{player.name} plays at any table" if table is None else f"{player.name} always plays at table {table}"


def _field_changed(ledger: Ledger, keep_evidence: bool) -> None:
    if keep_evidence:
        settings.store(ledger, keep_evidence=True)
    started = ledger.read.last_round() > ledger.read.imported_rounds()
    verdicts.replay(ledger)
    if started and ledger.contest.judges_whole_field:
        ledger.remarks.append(
            "The players have changed and the evidence so far is kept, so the result cannot be certified."
            if ledger.settings.keep_evidence
            else "The players have changed, so the evidence starts again: only rounds with exactly these players "
            "count toward a certified result. Points stay. To keep the evidence and give up a certified "
            "result, undo this and choose to keep it (--keep-evidence)."
        )
    sizes = tier_sizes(ledger.settings, int((~ledger.roster.field.withdrawn).sum()))
    if started and sizes is not None:
        ledger.remarks.append(f"The tiers now hold {', '.join(map(str, sizes))}.")
    tables.call_next(ledger)


def _warn_of_open_matches(ledger: Ledger, player_ids: set[int]) -> None:
    if rows := unplayed_matches(ledger, player_ids):
        matches = listing([f"match {row.id} ({ledger.as_match(row).describe()})" for row in rows], 4)
        ledger.remarks.append(f"Still open: {matches}. Record a result, a forfeit or void.")


def _warn_of_pause(ledger: Ledger) -> None:
    contest = ledger.contest
    if contest.round and contest.judges_whole_field and not ledger.settings.keep_evidence:
        ledger.remarks.append("A round that anyone misses gives points, but brings a certified winner no closer.")


def _unplayed_outcome(row: MatchRow, leaving: set[int], choice: str) -> Outcome:
    if choice == "void":
        return Outcome.VOID
    if row.a_id in leaving:
        return Outcome.BOTH_ABSENT if row.b_id in leaving else Outcome.A_ABSENT
    return Outcome.B_ABSENT


def _find_all(ledger: Ledger, names: Sequence[str]) -> list[PlayerRow]:
    if not names:
        raise TourneyError("Name at least one player.")
    return [*dict.fromkeys(ledger.roster.find(name) for name in names)]


def _names(players: Sequence[PlayerRow]) -> str:
    return listing([player.name for player in players], 4)


def _rating(rating: object) -> int | None:
    return None if rating is None else whole(rating, "A rating", 0, MAX_RATING) or None
