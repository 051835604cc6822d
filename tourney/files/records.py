"""Values as the JSON that scripts are promised."""

from dataclasses import asdict, fields
from typing import Any

from tourney.domain.match import Match
from tourney.domain.player import Player
from tourney.domain.standing import Standings


def match_record(match: Match) -> dict[str, Any]:
    return {field.name: getattr(match, field.name) for field in fields(match)}


def player_record(player: Player) -> dict[str, Any]:
    return asdict(player)


def standings_record(standings: Standings) -> dict[str, Any]:
    return asdict(standings)
