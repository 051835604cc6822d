"""Where one player stands, in a few words."""

import math

from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.wording import count, odds


def fate_in_words(player: Standing, standings: Standings) -> str:
    if player.tier_range is not None:
        return _tiers_in_reach(player, *player.tier_range)
    if player.likely_tier is not None and not standings.of_entries:
        return _how_sure_of(player, player.likely_tier)
    if player.out_in_round is not None:
        return _out(player, standings)
    if player.status != Status.ACTIVE:
        return player.status.value
    if standings.of_entries:
        return f"judged {count(player.judged, 'time')}" if player.judged else "not judged yet"
    percent = percent_of_the_way_out(player)
    return f"{percent}% of the way out" if percent else "in"


def percent_of_the_way_out(player: Standing) -> int:
    """Rounded down. Evidence that the format does not act on takes nobody any of the way."""
    return math.floor((player.evidence_against or 0) * 100) if player.fate is Fate.SURVIVING else 0


def _tiers_in_reach(player: Standing, best: int, worst: int) -> str:
    if best == worst:
        return f"sure of tier {best}" if player.tier is None else f"tier {best}"
    tiers = f"tier {best} or {worst}" if worst == best + 1 else f"tier {best} to {worst}"
    return f"{tiers}, went home" if player.sent_home else tiers


def _how_sure_of(player: Standing, tier: int) -> str:
    if player.placed_in_round is not None:
        return f"placed in round {player.placed_in_round}"
    if player.tier is None:
        words = "in doubt"
    elif player.in_likeliest_tier:
        words = "likeliest tier"
    else:
        words = "tier by rank"
    return words if player.tier_chances is None else f"{words} ({odds(player.tier_chances[tier - 1])} est.)"


def _out(player: Standing, standings: Standings) -> str:
    withdrawn = player.status == Status.WITHDRAWN
    if player.sent_home:  # In free order, `out_in_round` counts steps, which mean nothing to a reader.
        words = "out" if standings.in_free_order else f"out in round {player.out_in_round}"
    elif player.fate is Fate.CANNOT_WIN and standings.cut and not withdrawn:
        words = "cannot go on"
    else:
        words = player.fate.value
    return f"{words}, withdrawn" if withdrawn else words
