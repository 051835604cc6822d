"""Prizes, and who gets them: in their order, and one a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from tourney.domain.only import Only
from tourney.domain.placing import levels
from tourney.domain.player import Player, Status
from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import count, listing


@dataclass(frozen=True)
class Prize:
    title: str
    only: Only
    places: int


@dataclass(frozen=True, slots=True)
class Award:
    title: str
    place: int
    name: str | None  # None if it goes to nobody
    only: str | None
    shared: bool  # with others who are level
    final: bool  # False while results are still to come
    note: str | None = None


def award(prizes: Sequence[Prize], standings: Standings, players: Sequence[Player]) -> list[Award]:
    """Those who are level share the places that they cover, even into the next prize for the same people."""
    by_id = {player.id: player for player in players}
    started = standings.has_places
    left = [
        standing for standing in standings if started and standing.status != Status.WITHDRAWN and _took_part(standing)
    ]
    awards: list[Award] = []
    running_on: dict[Only, tuple[int, str]] = {}  # places that a tie has covered in advance, and whose
    for prize in prizes:
        covered, whose = running_on.pop(prize.only, (0, ""))
        rows: list[tuple[int, Standing | None, bool, str | None]] = [(1, None, True, whose)] * bool(covered)
        for level in levels(prize.only.among(left, by_id)):
            if covered >= prize.places:
                break
            note = None
            if len(level) > 1:
                note = f"{len(level):,} share {count(min(len(level), prize.places - covered), 'place')}"
                whose = f"Shared by {listing([each.name for each in level], 4)}, level for {prize.title}"
            rows += [(covered + 1, each, len(level) > 1, note) for each in level]
            covered += len(level)
        if covered > prize.places:
            running_on[prize.only] = covered - prize.places, whose
        elif covered < prize.places:
            rows.append((covered + 1, None, False, _why_nobody(prize, started, standings, by_id)))
        served = {winner.id for _, winner, _, _ in rows if winner}
        left = [standing for standing in left if standing.id not in served]
        awards += [
            Award(
                prize.title,
                place,
                winner.name if winner else None,
                str(prize.only) or None,
                shared,
                standings.final,
                note,
            )
            for place, winner, shared, note in rows
        ]
    return awards


def _took_part(standing: Standing) -> bool:
    """In a bracket, which has no points, a place can be reached by walkovers alone."""
    if standing.judged is not None:
        return standing.judged > 0
    return standing.points is None or any((standing.points, standing.wins, standing.draws, standing.losses))


def _why_nobody(prize: Prize, started: bool, standings: Standings, players: dict[int, Player]) -> str:
    if not started:
        return "No results yet"
    return "Nobody else qualifies" if prize.only.among(standings, players) else "Nobody qualifies"
