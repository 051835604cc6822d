"""The usual events in two stages, each fitted to the players and the rounds."""

from collections.abc import Iterator, Mapping

from tourney.domain.values import frozen
from tourney.formats import elimination, knockout, race, round_robin, swiss
from tourney.formats.round_robin import rounds_for

_FEWEST_ROUNDS = 3  # in a stage that is not a bracket


@frozen
class Design:
    label: str
    format: str
    settings: Mapping[str, object]  # as keywords of `tourney.create`
    then: Mapping[str, object]  # as keywords of `add_stage`
    rounds: int  # of the first stage
    later_rounds: int


def knockout_rounds(players: int) -> int:
    return (players - 1).bit_length()


def designs(players: int, rounds: int) -> Iterator[Design]:
    for design in (_swiss_into_a_cut, _groups_into_a_playoff, _race_into_elimination):
        if (found := design(players, rounds)) is not None:
            yield found


def _swiss_into_a_cut(players: int, rounds: int) -> Design | None:
    """The largest cut that leaves the Swiss enough rounds to tell the field apart."""
    for take in (8, 4, 2):
        playoff = knockout_rounds(take)
        first = min(rounds - playoff, players // 2 + 1)  # More may have no legal pairing.
        if players >= 2 * take and first >= max(_FEWEST_ROUNDS, knockout_rounds(players) - (take == 2)):
            settings, then = {"rounds": first, "pairing": "groups"}, {"take": take, "format": knockout.FORMAT.name}
            return Design(f"Swiss, then a top {take}", swiss.FORMAT.name, settings, then, first, playoff)
    return None


def _groups_into_a_playoff(players: int, rounds: int) -> Design | None:
    """The largest groups that fit, sending two each if there is time, and else one."""
    for each in (2, 1):
        for groups in (2, 4, 8, 16, 32):
            take, first = each * groups, rounds_for(-(-players // groups))
            if players >= 3 * groups and first + knockout_rounds(take) <= rounds:
                label, then = f"{groups} groups, then a top {take}", {"take": take, "format": knockout.FORMAT.name}
                return Design(label, round_robin.FORMAT.name, {"groups": groups}, then, first, knockout_rounds(take))
    return None


def _race_into_elimination(players: int, rounds: int) -> Design | None:
    least = knockout_rounds(players)
    first = min(max(least, rounds // 2), 4 * least)
    if players < 8 or rounds - first < _FEWEST_ROUNDS:
        return None
    then = {"take": 4, "format": elimination.FORMAT.name, "rounds": rounds - first}
    return Design("Race, then elimination", race.FORMAT.name, {"rounds": first}, then, first, rounds - first)
