"""Run a live tournament, and know how sure you are of the winner. docs/reference/python.md lists the API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tourney.api import Event, create, import_event, leaderboard, open, restore, season
    from tourney.domain.change import Change
    from tourney.domain.errors import TourneyError
    from tourney.domain.match import Match, Suggestion
    from tourney.domain.player import Entrant, Player
    from tourney.domain.standing import Standing, Standings

__all__ = [
    "Change",
    "Entrant",
    "Event",
    "Match",
    "Player",
    "Standing",
    "Standings",
    "Suggestion",
    "TourneyError",
    "create",
    "import_event",
    "leaderboard",
    "open",
    "restore",
    "season",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, lightest first, so that the simulator's workers do not pay for the store.
    if name in __all__:
        for home in ("domain.errors", "domain.change", "domain.player", "domain.match", "domain.standing", "api"):
            if name in (members := vars(import_module(f"tourney.{home}"))):
                return members[name]
    raise AttributeError(f"module 'tourney' has no attribute {name!r}")
