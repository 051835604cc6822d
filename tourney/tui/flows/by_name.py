"""Reaching a match by its players' names."""

from dataclasses import replace
from functools import partial

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.player import Player, Status
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.tui.desk import Desk
from tourney.tui.dialogs.find import Find, FindFixture, FindMatch, Found
from tourney.tui.flows import matches
from tourney.views.lists import fixtures_sheet, own_matches_sheet, side_headings

_SUGGESTED = 3
_MOST_FIXTURES = 2000


async def new_game(desk: Desk) -> None:
    async def ask_opponent(first: Found) -> None:
        _require_playing(first.player)
        await desk.ask(
            Find(f"{first.player.name} played…", players, [], partial(ask_result, first.player), first.player)
        )

    async def ask_result(a: Player, second: Found) -> None:
        if (b := second.player) == a:
            raise TourneyError(f"That is {a.name} twice. Name their opponent.")
        _require_playing(b)
        await matches.ask_result(desk, Match.between(a.id, a.name, b.id, b.name))

    await desk.read(lambda event: Office(event).refuse_if_finished("enter a game"))
    if len(players := await desk.read(Event.players)) < 2:
        raise TourneyError("A game needs two players. Press a to add them.")
    await desk.ask(Find("Who just played?", players, [], ask_opponent))


def _require_playing(player: Player) -> None:
    if player.status == Status.WITHDRAWN:
        raise TourneyError(f"{player.name} has withdrawn. To bring them back, press w on the Players tab.")


async def whose_matches(desk: Desk) -> None:
    players = await desk.read(Event.players)
    await desk.ask(Find("Whose matches?", players, [], lambda found: matches_of(desk, found.player.name)))


async def matches_of(desk: Desk, name: str) -> None:
    def read(event: Event) -> tuple[Player, list[Match]]:
        with session_of(event).reading():
            own = [match for match in event.matches_of(name) if match.b is not None]
            player = next(player for player in event.players() if player.name == name)
            suggests = Office(event).offers(Offer.FREE_ORDER) and player.status != Status.WITHDRAWN
            suggested = Office(event).suggested_matches(_SUGGESTED, name) if suggests else []
        return player, [*(m for m in own if m.result is None), *suggested, *(m for m in reversed(own) if m.result)]

    player, listed = await desk.read(read)
    if not listed:
        raise TourneyError(f"{name} has no matches yet.")
    sheet = replace(own_matches_sheet(listed, player.id, desk.room.scores, desk.offers(Offer.ROUNDS)), group=_group)
    await desk.ask(FindMatch(player, sheet, partial(matches.menu, desk)))


async def fixtures(desk: Desk) -> None:
    async def open_(match: Match) -> None:
        if match.suggested:
            raise TourneyError(
                f"Round {match.round} is not drawn yet. To play it early, draw rounds ahead in the menu."
            )
        await matches.menu(desk, match)

    listed, whole = await desk.read(lambda event: Office(event).fixtures(_MOST_FIXTURES))
    sheet = fixtures_sheet(listed, side_headings(desk.room.settings), desk.room.scores)
    await desk.ask(FindFixture("Fixtures" if whole else f"Fixtures up to round {listed[-1].round}", sheet, open_))


def _group(match: Match) -> str:
    return "Suggested next" if match.suggested else "Still to play" if match.result is None else "Played, latest first"
