"""Prizes, and who gets them: in their order, and one a person."""

from collections.abc import Sequence, Set

from tourney.domain.only import Only
from tourney.domain.placing import Step, podium
from tourney.domain.player import Player, Status
from tourney.domain.standing import Honour, Standing, Standings
from tourney.domain.values import frozen
from tourney.domain.wording import count, listing


@frozen
class Prize:
    title: str
    only: Only
    places: int


@frozen(slots=True)
class Award:
    title: str
    place: int
    name: str | None  # None if it goes to nobody
    only: str | None
    shared: bool  # with others who are level
    final: bool  # False while results are still to come
    note: str | None = None


def award(
    prizes: Sequence[Prize], standings: Standings, players: Sequence[Player], stayed_away: Sequence[Set[int]]
) -> list[Award]:
    """Those who are level share the places that they cover, even into the next prize for the same people.

    `stayed_away` has the two ids of each match in a bracket that both forfeited.
    """
    by_id, winners = {player.id: player for player in players}, set(standings.winners)
    may_win = {
        each.id for each in standings if each.name in winners or (each.status != Status.WITHDRAWN and _took_part(each))
    }
    left = [step.only(may_win) for step in podium(standings)]
    awards: list[Award] = []
    running_on: dict[Only, tuple[int, str]] = {}  # places that a tie has covered in advance, and whose
    for prize in prizes:
        covered, whose = running_on.pop(prize.only, (0, ""))
        rows: list[tuple[int, Standing | None, bool, str | None]] = [(1, None, True, whose)] if covered else []
        for position, step in enumerate(left):
            if covered >= prize.places:
                break
            if not step.players:
                # A place that is vacant in the whole field means nothing to a prize that is only for some.
                if step.places and not prize.only:
                    vacant = min(step.places, prize.places - covered)
                    rows.append((covered + 1, None, False, "Nobody holds this place"))
                    left[position], covered = Step([], step.places - vacant), covered + vacant
                continue
            level = prize.only.among(step.players, by_id)
            if prize.only:
                level = _without_double_forfeits(level, stayed_away)
            if not level:
                continue
            places, note = min(len(level), step.places), None
            if len(level) > 1:
                note = f"{len(level):,} share {count(min(places, prize.places - covered), 'place')}"
                whose = f"Shared by {listing([each.name for each in level], 4)}, level for {prize.title}"
            elif standings.honour is Honour.BY_LOT and level[0].name in winners:
                note = "By lot"
            rows += [(covered + 1, each, len(level) > 1, note) for each in level]
            left[position], covered = (
                step.only({each.id for each in step.players} - {each.id for each in level}),
                covered + places,
            )
        if covered > prize.places:
            running_on[prize.only] = covered - prize.places, whose
        elif covered < prize.places:
            rows.append((covered + 1, None, False, _why_nobody(prize, standings, by_id)))
        only = str(prize.only) or None
        awards += [
            Award(prize.title, place, winner.name if winner else None, only, shared, standings.final, note)
            for place, winner, shared, note in rows
        ]
    return awards


def _without_double_forfeits(level: Sequence[Standing], stayed_away: Sequence[Set[int]]) -> list[Standing]:
    """Two rivals for a prize cannot share it by both staying away, since the loser would have had none of it."""
    rivals = {each.id for each in level}
    barred = {player for pair in stayed_away if pair <= rivals for player in pair}
    return [each for each in level if each.id not in barred]


def _took_part(standing: Standing) -> bool:
    """In a bracket, which has no points, a place can be reached by walkovers alone."""
    if standing.judged is not None:
        return standing.judged > 0
    return standing.points is None or any((standing.points, standing.wins, standing.draws, standing.losses))


def _why_nobody(prize: Prize, standings: Standings, players: dict[int, Player]) -> str:
    if not standings.has_places:
        return "No results yet"
    return "Nobody else qualifies" if prize.only.among(standings, players) else "Nobody qualifies"
