"""Who won, and who holds each place. It is worked out here alone, and everything else reads it off `Standings`.

A format says only how its players compare: their order, and which of them it cannot part.
"""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tourney.domain.player import Status
from tourney.domain.standing import Honour, Standing, Standings
from tourney.domain.wording import listing


@dataclass(frozen=True)
class Step:
    """Of the podium: those who share a place, and how many places they cover. Vacant places have nobody."""

    players: list[Standing]
    places: int

    def only(self, ids: Container[int]) -> "Step":
        """Those below move up into the places of whoever is left out, but never into vacant ones."""
        if not self.players:
            return self
        kept = [player for player in self.players if player.id in ids]
        return Step(kept, min(self.places, len(kept)))


def placed(
    standings: Standings, *, by_lot: bool = False, postponed: bool = False, open_to: Sequence[str] = ()
) -> Standings:
    """Settles the places and who is first. `open_to` are those whom a postponed match could still put first."""
    final = standings.finished and not postponed
    if not standings.has_places:
        return replace(standings, players=[replace(player, place=None) for player in standings], final=final)
    players = standings.players
    for group in {player.group for player in players if player.place == 1}:
        players = _with_first_settled(players, group, standings)
    leaders = [
        player.name
        for player in players
        if player.place == 1 and (player.status != Status.WITHDRAWN or player.name == standings.winner)
    ]
    honour = _honour(standings, leaders, by_lot, bool(open_to))
    return replace(standings, players=players, leaders=leaders, honour=honour, final=final)


def not_the_end(standings: Standings) -> Standings:
    """The standings of a stage that is over, as those of an event that goes on."""
    return replace(standings, finished=False, final=False, ended_by=None, winner=None, certified=False, honour=None)


def levels(standings: Iterable[Standing]) -> list[list[Standing]]:
    """Those who share each place, best first. In a stage of groups, the groups' winners share the first."""
    return [[*level] for _, level in groupby(sorted(standings, key=_place), _place)]


def podium(standings: Standings) -> list[Step]:
    """Every place from the first down. A place is vacant where nobody turned up to play for it."""
    shared = levels(player for player in standings if player.place is not None)
    if standings.in_groups:
        return [Step(level, len(level)) for level in shared]
    steps, next_free = [], 1
    places = [_place(level[0]) for level in shared]
    for level, place, following in zip(shared, places, [*places[1:], None], strict=False):
        if place > next_free:
            steps.append(Step([], place - next_free))
        covered = len(level) if following is None else min(len(level), following - place)
        steps.append(Step(level, covered))
        next_free = place + covered
    return steps


def places_in_the_field(standings: Standings) -> dict[int, int]:
    """By id, for a list that knows no groups. It has only those who have a place."""
    places: dict[int, int] = {}
    place = 1
    for step in podium(standings):
        places |= {player.id: place for player in step.players}
        place += step.places
    return places


def announcement(standings: Standings, lead_by: str | None = None) -> str:
    """Who finished first, in a sentence. `lead_by` is the tie-break that decided it, such as "on Buchholz"."""
    names, alone = listing(standings.winners), len(standings.winners) == 1
    match standings.honour:
        case None:
            return "The event ends with no leader to name."
        case Honour.JOINT:
            return f"{names} share first place{'' if standings.confidence is None else ', not certified'}."
        case Honour.NOT_FINAL:
            return f"{names} {'leads' if alone else 'share the lead'}, but a postponed match can still change that."
        case Honour.UNCERTIFIED:
            return f"{names} finishes first, not certified."
        case Honour.BY_LOT:
            return f"{names} finishes first by lot."
        case Honour.WINNER:
            return f"{names} finishes first {lead_by}." if lead_by else f"{names} finishes first."


def _place(standing: Standing) -> int:
    return standing.place or standing.rank


def _honour(standings: Standings, leaders: Sequence[str], by_lot: bool, still_open: bool) -> Honour | None:
    if standings.winner is None:
        return None
    if standings.certified:
        return Honour.WINNER
    if still_open:
        return Honour.NOT_FINAL
    if len(leaders) > 1:
        return Honour.JOINT
    if by_lot:
        return Honour.BY_LOT
    return Honour.WINNER if standings.confidence is None else Honour.UNCERTIFIED


def _with_first_settled(players: list[Standing], group: str | None, standings: Standings) -> list[Standing]:
    """An announced winner is first, and alone if certified. Whoever withdrew shares it with nobody who stayed."""
    members = [player for player in players if player.group == group and player.place is not None]
    level = [player for player in members if player.place == 1]
    winner = [player for player in members if player.name == standings.winner]
    if winner and (standings.certified or winner[0].place != 1):
        first = winner
    else:
        first = [player for player in level if player.status != Status.WITHDRAWN or player in winner] or level
    if first == level:
        return players
    chosen = {player.id for player in first}
    settled: list[Standing] = []
    for sharing in [first, *levels(player for player in members if player.id not in chosen)]:
        place = max(len(settled) + 1, _place(sharing[0])) if settled else 1
        settled += [replace(player, place=place) for player in sharing]
    rows = {was.rank: replace(now, rank=was.rank) for was, now in zip(members, settled, strict=True)}
    return [rows.get(player.rank, player) for player in players]
