"""The JSON that scripts are promised. Each name is listed, so that no change to a class changes it unseen."""

from typing import TYPE_CHECKING, Any

from tourney.domain.bundle import Bundle
from tourney.domain.change import Action
from tourney.domain.clock import Clock
from tourney.domain.judging import Judge, Pair
from tourney.domain.match import Match
from tourney.domain.player import Player
from tourney.domain.prizes import Award
from tourney.domain.stage import StageInfo
from tourney.domain.standing import Standings

if TYPE_CHECKING:
    from tourney.domain.season import Season
    from tourney.ratings.leaderboard import Leaderboard

Record = dict[str, Any]

_MATCH = (
    *("id", "round", "table", "a", "b", "a_id", "b_id", "state", "result", "games", "origin", "reason"),
    *("bye_points", "drawn_games", "stage", "group", "label", "share", "note", "cost", "first_game", "replay"),
    *("failed_calls", "case", "earlier_cases", "reported_as"),
)
_PLAYER = ("id", "name", "rating", "status", "fixed_table", "skips", "title", "link", "attributes")
_ENTRY = ("id", "name", "title", "link", "code")
_STANDINGS = (
    *("name", "format", "round", "confidence", "epsilon", "finished", "ended_by", "winner", "certified", "summary"),
    *("notes", "guaranteed_bounds", "estimated_rounds_left", "players", "tiers", "awaited", "rounds_left_range"),
    *("games", "from_ratings", "stage", "cut", "in_groups", "only", "votes", "leaders", "winners", "honour", "final"),
    "kind",
)
_STANDING = (
    *("id", "rank", "name", "status", "contender", "out_in_round", "evidence_against", "points", "wins", "draws"),
    *("losses", "score", "low", "high", "chance", "tier", "reason", "sent_home", "likely_tier", "placed_in_round"),
    *("tier_chances", "rank_range", "title", "link", "judged", "agreement", "disagrees", "tier_range"),
    *("shortlisted", "elo", "elo_low", "elo_high", "proved_ranks", "behind"),
    *("place", "group", "scored", "conceded", "tiebreaks", "stage", "seed", "cut_chance", "safe", "affiliation"),
    *("judges", "fate"),
)


def match_record(match: Match) -> Record:
    return _record(match, _MATCH)


def player_record(player: Player) -> Record:
    return _record(player, _PLAYER)


def standings_record(standings: Standings) -> Record:
    return _record(standings, _STANDINGS) | {"players": [_record(player, _STANDING) for player in standings]}


def leaderboard_record(board: "Leaderboard") -> Record:
    own = _record(board, ("anchor", "rows_left_out", "remarks"))
    return standings_record(board) | own | {"head_to_head": [record._asdict() for record in board.head_to_head()]}


def stage_record(stage: StageInfo) -> Record:
    own = {name: value for name, value in vars(stage.settings).items() if value is not None}
    return _record(stage, ("number", "format", "take", "state", "first_round", "last_round")) | {"settings": own}


def award_record(award: Award) -> Record:
    return _record(award, ("title", "place", "name", "only", "shared", "final", "note"))


def season_record(season: "Season") -> Record:
    names = ("rank", "place", "name", "federation_id", "points", "events", "results", "counted")
    players = [_record(player, names) for player in season]
    return _record(season, ("events", "finished", "summary", "notes")) | {"players": players}


def clock_record(clock: Clock) -> Record:
    return _record(clock, ("round", "state", "seconds_left"))


def action_record(action: Action) -> Record:
    return {"id": action.id, "at": action.at.isoformat(), "who": action.who, "summary": action.summary}


def bundle_record(bundle: Bundle) -> Record:
    """The ranking and the unjudged go by name, as `rank` takes them."""
    return _record(bundle, ("grader", "grader_id", "sheet")) | {
        "entries": [_record(entry, _ENTRY) for entry in bundle.entries],
        "done": bundle.done,
        "ranking": None if bundle.ranking is None else [entry.name for entry in bundle.ranking],
        "unjudged": [entry.name for entry in bundle.unjudged],
    }


def pair_record(pair: Pair) -> Record:
    return _record(pair, ("id", "judge", "a", "b", "a_id", "b_id", "choice", "winner", "counts"))


def judge_record(judge: Judge) -> Record:
    names = ("id", "name", "status", "votes", "skips", "conflicts", "agreement", "disagrees")
    return _record(judge, names) | {"pair": judge.pair and pair_record(judge.pair)}


def _record(value: object, names: tuple[str, ...]) -> Record:
    return {name: getattr(value, name) for name in names}
