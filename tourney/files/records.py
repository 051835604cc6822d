"""Values as the JSON that scripts are promised."""

from dataclasses import asdict, fields
from typing import Any

from tourney.domain.bundle import Bundle
from tourney.domain.match import Match
from tourney.domain.player import Player
from tourney.domain.standing import Standings


def match_record(match: Match) -> dict[str, Any]:
    return {field.name: getattr(match, field.name) for field in fields(match)}


def bundle_record(bundle: Bundle) -> dict[str, Any]:
    """The ranking and the unjudged go by name, as `rank` takes them."""
    return {
        "grader": bundle.grader,
        "grader_id": bundle.grader_id,
        "sheet": bundle.sheet,
        "entries": [{field.name: getattr(entry, field.name) for field in fields(entry)} for entry in bundle.entries],
        "done": bundle.done,
        "ranking": None if bundle.ranking is None else [entry.name for entry in bundle.ranking],
        "unjudged": [entry.name for entry in bundle.unjudged],
    }


def player_record(player: Player) -> dict[str, Any]:
    return asdict(player)


def standings_record(standings: Standings) -> dict[str, Any]:
    return asdict(standings)
