"""Run a live tournament, and know how sure you are of the winner. docs/reference/python.md lists the API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tourney.api import Event, create, import_event, leaderboard, open, restore, season
    from tourney.domain.anonymity import Hidden
    from tourney.domain.bundle import Bundle, Entry
    from tourney.domain.change import About, Action, Change, Notice
    from tourney.domain.clock import Clock, Ticking
    from tourney.domain.errors import TourneyError
    from tourney.domain.judging import Judge, Pair, Presence, VoteChoice
    from tourney.domain.match import Match, Origin, State, Suggestion
    from tourney.domain.player import Entrant, Player, Status
    from tourney.domain.prizes import Award
    from tourney.domain.result import Outcome, Result
    from tourney.domain.season import Season, SeasonStanding
    from tourney.domain.settings import Settings
    from tourney.domain.stage import Course, StageInfo
    from tourney.domain.standing import Competition, EndedBy, Fate, Honour, Standing, Standings
    from tourney.event.reports import Claim, Report
    from tourney.ratings.leaderboard import Leaderboard, Record
    from tourney.runner.games import RunMatch
    from tourney.runner.loop import RunReport, StoppedBy

# Each name is loaded on first use, so that neither a command nor a simulator's worker pays for what it does not need.
_EXPORTS = {
    "api": ["Event", "create", "import_event", "leaderboard", "open", "restore", "season"],
    "domain.anonymity": ["Hidden"],
    "domain.bundle": ["Bundle", "Entry"],
    "domain.change": ["About", "Action", "Change", "Notice"],
    "domain.clock": ["Clock", "Ticking"],
    "domain.errors": ["TourneyError"],
    "domain.judging": ["Judge", "Pair", "Presence", "VoteChoice"],
    "domain.match": ["Match", "Origin", "State", "Suggestion"],
    "domain.player": ["Entrant", "Player", "Status"],
    "domain.prizes": ["Award"],
    "domain.result": ["Outcome", "Result"],
    "domain.season": ["Season", "SeasonStanding"],
    "domain.settings": ["Settings"],
    "domain.stage": ["Course", "StageInfo"],
    "domain.standing": ["Competition", "EndedBy", "Fate", "Honour", "Standing", "Standings"],
    "event.reports": ["Claim", "Report"],
    "ratings.leaderboard": ["Leaderboard", "Record"],
    "runner.games": ["RunMatch"],
    "runner.loop": ["RunReport", "StoppedBy"],
}
__all__ = [
    "About",
    "Action",
    "Award",
    "Bundle",
    "Change",
    "Claim",
    "Clock",
    "Competition",
    "Course",
    "EndedBy",
    "Entrant",
    "Entry",
    "Event",
    "Fate",
    "Hidden",
    "Honour",
    "Judge",
    "Leaderboard",
    "Match",
    "Notice",
    "Origin",
    "Outcome",
    "Pair",
    "Player",
    "Presence",
    "Record",
    "Report",
    "Result",
    "RunMatch",
    "RunReport",
    "Season",
    "SeasonStanding",
    "Settings",
    "StageInfo",
    "Standing",
    "Standings",
    "State",
    "Status",
    "StoppedBy",
    "Suggestion",
    "Ticking",
    "TourneyError",
    "VoteChoice",
    "create",
    "import_event",
    "leaderboard",
    "open",
    "restore",
    "season",
]


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"tourney.{module}"), name)
    raise AttributeError(f"module 'tourney' has no attribute {name!r}")
