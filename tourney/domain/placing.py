"""Who won, and who holds each place. It is worked out here alone, and everything else reads it off `Standings`.

A format says only how its players compare: their order, and which of them it cannot part.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from tourney.domain.player import Status
from tourney.domain.standing import Honour, Standing, Standings
from tourney.domain.wording import listing


def placed(
    standings: Standings, *, by_lot: bool = False, postponed: bool = False, open_to: Sequence[str] = ()
) -> Standings:
    """Settles the places and who is first. `open_to` are those whom a postponed match could still put first."""
    final = standings.finished and not postponed
    if not standings.has_places:
        return replace(standings, players=[replace(player, place=None) for player in standings], final=final)
    players = _first_kept_for_those_who_stay(standings.players)
    first = [player for player in players if player.place == 1]
    leaders = [player.name for player in first if player.status != Status.WITHDRAWN or player.name == standings.winner]
    if standings.winner is not None and (standings.certified or standings.winner not in leaders):
        leaders = [standings.winner]
    honour = _honour(standings, leaders, by_lot, bool(open_to))
    return replace(standings, players=players, leaders=leaders, honour=honour, final=final)


def not_the_end(standings: Standings) -> Standings:
    """The standings of a stage that is over, as those of an event that goes on."""
    return replace(standings, finished=False, final=False, ended_by=None, winner=None, certified=False, honour=None)


def levels(standings: Iterable[Standing]) -> list[list[Standing]]:
    """Those who share each place, best first. In a stage of groups, the groups' winners share the first."""

    def place(standing: Standing) -> int:
        return standing.place or standing.rank

    return [[*level] for _, level in groupby(sorted(standings, key=place), place)]


def announcement(standings: Standings, lead_by: str | None = None) -> str:
    """Who finished first, in a sentence. `lead_by` is the tie-break that decided it, such as "on Buchholz"."""
    names = listing(standings.winners)
    match standings.honour:
        case None:
            return "The event ends with no leader to name."
        case Honour.JOINT:
            return f"{names} share first place."
        case Honour.NOT_FINAL:
            leads = "leads" if len(standings.winners) == 1 else "share the lead"
            return f"{names} {leads}, but a postponed match can still change that."
        case Honour.UNCERTIFIED:
            return f"{names} finishes first, not certified."
        case Honour.BY_LOT:
            return f"{names} finishes first by lot."
        case Honour.WINNER:
            return f"{names} finishes first {lead_by}." if lead_by else f"{names} finishes first."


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


def _first_kept_for_those_who_stay(players: list[Standing]) -> list[Standing]:
    """Whoever has withdrawn does not share first place with those who have not, and comes next after them."""
    for group in {player.group for player in players if player.place == 1 and player.status == Status.WITHDRAWN}:
        first = [player for player in players if player.place == 1 and player.group == group]
        staying = [player for player in first if player.status != Status.WITHDRAWN]
        left = [replace(player, place=len(staying) + 1) for player in first if player.status == Status.WITHDRAWN]
        rows = {was.rank: replace(now, rank=was.rank) for was, now in zip(first, staying + left, strict=True)}
        players = [rows.get(player.rank, player) for player in players]
    return players
