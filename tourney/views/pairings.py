"""One round as it goes on the wall and the tables."""

import re
from functools import cached_property

from tourney.domain.match import Match, State
from tourney.domain.names import unaccented
from tourney.domain.offers import Offer
from tourney.domain.player import Status
from tourney.domain.values import frozen
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.views.crosstable import MARKS, mark_of
from tourney.views.scores import Scores


@frozen(slots=True)
class Seat:
    name: str
    match: Match | None  # None: they skip the round
    opponent: str | None = None

    def side(self, sides: tuple[str, str] | None) -> str:
        return sides[self.name != self.match.a] if sides and self.match and self.opponent else ""


@frozen
class Pairings:
    round: int
    by_table: list[Match]
    by_name: list[Seat]
    slips: list[Match]
    postponed: list[Match]  # from any round
    next_step: str | None  # set when the round has nothing left to play
    scores: Scores

    @cached_property
    def title(self) -> str:
        """A bracket's matches go by their labels."""
        labels = [*dict.fromkeys(match.label for match in self.slips or self.by_table if match.label)]
        return f"Round {self.round:,}" if not labels else labels[0] if len(labels) == 1 else "The bracket"

    @cached_property
    def tagged(self) -> bool:
        """Whether the matches' labels or groups say more than the title."""
        return any(match.tag not in ("", self.title) for match in self.by_table)


NO_PAIRINGS = Pairings(0, [], [], [], [], None, Scores())


def pairings_for(event: OpenEvent, round_: int | None) -> Pairings:
    """By default the round being played, with slips only for the results still to come."""
    number = round_ or Office(event).current_round()
    listed = event.matches(number) if number else []
    if round_ is None and Office(event).offers(Offer.BRACKET):
        listed = event.matches()  # of several rounds at once
    seats = {
        player_id: Seat(name, match, opponent)
        for match in listed
        for player_id, name, opponent in ((match.a_id, match.a, match.b), (match.b_id, match.b, match.a))
        if player_id and name
    }
    # Whoever has gone on to a later match is listed with that.
    latest = (m for m in listed if not m.label or all(seats[p].match is m for p in (m.a_id, m.b_id) if p))
    matches = sorted(latest, key=_table_order)
    skipping = {player_id for skipped, player_id in Office(event).skipped() if skipped == number} - seats.keys()
    seats |= {player.id: Seat(player.name, None) for player in event.players() if player.id in skipping}
    over = event.finished or Office(event).between_stages
    to_come = [] if over else [match for match in matches if match.b and match.result is None]
    return Pairings(
        round=number,
        by_table=matches,
        by_name=sorted(seats.values(), key=lambda seat: alphabetical(seat.name)),
        slips=[match for match in matches if match.b] if round_ else to_come,
        postponed=event.postponed(),
        next_step=None if to_come or round_ else next_step(event),
        scores=Scores.of(event.stages()),
    )


def next_step(event: OpenEvent) -> str:
    """What to do when no match is waiting for its result."""
    if event.finished:
        return "The event is finished, so there is nothing more to play."
    if Office(event).between_stages:
        return "This stage is over. Pair to start the next, then export again."
    if event.round:
        return f"Every result of round {event.round:,} is in. Pair the next round, then export again."
    if sum(player.status != Status.WITHDRAWN for player in event.players()) < 2:
        return "No round has been drawn yet. Add at least two players, then pair round 1."
    return "No round has been drawn yet. Pair round 1, then export again."


def fared(match: Match, is_a: bool) -> str:
    """A result in a word, from one side."""
    mark = mark_of(match, is_a)
    return {"FW": "won", "FL": "absent"}.get(mark, MARKS[mark])


def _table_order(match: Match) -> tuple[bool, bool, bool, int, int]:
    return match.b is None, match.state == State.POSTPONED, match.table is None, match.table or 0, match.id


def alphabetical(name: str) -> list[str]:
    """Émile goes under E, and Team 2 before Team 10."""
    return [re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), unaccented(name)), name]
