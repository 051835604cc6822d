"""An event in free order at one moment: what is booked, what is worth playing, and what was just played."""

from dataclasses import dataclass

from tourney.domain.match import Match
from tourney.event.actions import Actions


@dataclass(frozen=True)
class Games:
    booked: list[Match]
    suggested: list[Match]
    latest: list[Match]  # newest first

    @classmethod
    def read(cls, event: Actions, suggested: int, latest: int) -> "Games":
        with event.reading():
            booked = [] if event.closed else event.unplayed()
            return cls(booked, event.suggested_matches(suggested), event.latest_results(latest))
