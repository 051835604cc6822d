"""An event in free order at one moment: what is booked, what is worth playing, and what was just played."""

from tourney.domain.match import Match
from tourney.domain.values import frozen
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent, session_of


@frozen
class GameLists:
    booked: list[Match]
    suggested: list[Match]
    latest: list[Match]  # newest first

    @classmethod
    def read(cls, event: OpenEvent, suggested: int, latest: int) -> "GameLists":
        with session_of(event).reading():
            booked = [] if Office(event).closed else Office(event).unplayed()
            return cls(booked, Office(event).suggested_matches(suggested), Office(event).latest_results(latest))
