"""What the organizer rules: byes on request, bonuses and penalties, keeping players apart, and pairing again."""

from collections.abc import Awaitable, Callable
from functools import partial

from tourney.api import Event
from tourney.domain.attributes import CLUB
from tourney.domain.contacts import is_contact
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.player import Player
from tourney.event.office import Office
from tourney.stages.rounds.rulings import Powers, Ruling
from tourney.tui.desk import Action, Desk
from tourney.tui.dialogs.choice import Option
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.dialogs.sheet import RowOption, SheetDialog
from tourney.views.sheet import Column, Sheet

_THROUGH = FormField(
    "through", "Through round", blank="to the end", hint="Rounds that are already drawn do not change."
)


async def menu_options(desk: Desk) -> list[Option]:
    powers = await desk.read(lambda event: Office(event).powers())
    redraw = partial(desk.confirm, "Pair this round again?", "pair again", Event.redraw)
    untouched = desk.room.open_matches and not any(match.result for match in desk.room.matches)
    return [
        *[Option("e", "Pair this round again…", redraw)] * bool(powers.redraw and untouched),
        *[Option("y", _title(powers) + "…", partial(show, desk))] * (powers.apart or powers.points),
    ]


async def player_options(desk: Desk, player: Player) -> list[Option]:
    powers = await desk.read(lambda event: Office(event).powers())
    return [
        *[Option("y", "Give a bye on request, such as half a point…", partial(_bye, desk, player))] * powers.byes,
        *[Option("p", "Give bonus or penalty points…", partial(_adjust, desk, player))] * powers.points,
        *[Option("a", "Keep apart from someone…", partial(_apart_from, desk, player))] * powers.apart,
    ]


async def show(desk: Desk, told: str = "") -> None:
    async def cancel(ruling: Ruling | None) -> None:
        if ruling is None:
            raise TourneyError("There is nothing to cancel.")
        await _act(desk, lambda event: Office(event).drop_ruling(ruling))

    async def whom(title: str, flow: Callable[[Desk, Player], Awaitable[None]]) -> None:
        await desk.ask(Find(title, await desk.read(Event.players), [], lambda found: flow(desk, found.player)))

    powers, rulings = await desk.read(lambda event: (Office(event).powers(), Office(event).rulings()))
    apart = [
        RowOption[Ruling]("c", "clubs apart", lambda _: _apart_by(desk)),
        RowOption[Ruling]("a", "two apart", lambda _: whom("Keep whom apart?", _apart_from)),
    ]
    points = RowOption[Ruling]("p", "points", lambda _: whom("Bonus or penalty for whom?", _adjust))
    options = [*apart * powers.apart, *[points] * powers.points, RowOption[Ruling]("x", "cancel it", cancel)]
    sheet = Sheet([Column[Ruling]("In force", name="words", cut="end")], rulings)
    await desk.ask(SheetDialog(_title(powers), sheet, options, "None so far.", told))


def _title(powers: Powers) -> str:
    return "Keeping apart, bonuses and penalties" if powers.apart else "Bonuses and penalties"


async def _bye(desk: Desk, player: Player) -> None:
    async def save(values: Values) -> None:
        round_, points = typed_number(values["round"]), typed_number(values["points"].replace("½", ".5") or "0")
        await desk.act(lambda event: event.skip(player.name, round_, points=points))

    room = desk.room
    seated = {match.round for match in await desk.read(lambda event: event.matches_of(player.name))}
    # Someone who was left out of the round being played has come late for it.
    is_late = room.last_round == room.shown_round and room.open_matches and room.last_round not in seated
    usual = room.last_round if is_late else room.last_round + 1
    fields = [
        FormField("round", "Round", usual, hint="One to come, or one that was drawn without them."),
        FormField(
            "points", "Points", desk.room.settings.draw_points, hint="Usually those of a draw. 0 takes a bye back."
        ),
    ]
    await desk.ask(Form(f"A bye for {player.name}", fields, save, "give it"))


async def _adjust(desk: Desk, player: Player) -> None:
    async def save(values: Values) -> None:
        await _act(desk, lambda event: event.adjust(player.name, typed_number(values["points"]), values["reason"]))

    fields = [
        FormField("points", "Points", blank="-1", hint="1 is a bonus, and -1 a penalty."),
        FormField("reason", "Reason", hint="Everyone sees it under the standings."),
    ]
    await desk.ask(Form(f"Bonus or penalty for {player.name}", fields, save, "give it"))


async def _apart_from(desk: Desk, player: Player) -> None:
    async def until(found: Found) -> None:
        async def save(values: Values) -> None:
            through = typed_number(values["through"])
            await _act(desk, lambda event: event.keep_apart(player.name, found.player.name, through=through))

        await desk.ask(Form(f"Keep {player.name} from {found.player.name}", [_THROUGH], save, "keep apart"))

    others = [other for other in await desk.read(Event.players) if other.id != player.id]
    await desk.ask(Find(f"Keep {player.name} apart from whom?", others, [], until))


async def _apart_by(desk: Desk) -> None:
    async def save(values: Values) -> None:
        await _act(desk, lambda event: event.keep_apart(by=values["by"], through=typed_number(values["through"])))

    keys = [
        each.name
        for each in await desk.read(lambda event: Office(event).attributes())
        if not (each.own_column or is_contact(each.name))
    ]
    if not keys:
        raise TourneyError("Nobody has a club yet. On the Players tab, e gives a player one.")
    by = FormField(
        "by", "Those of the same", CLUB.name if CLUB.name in keys else keys[0], choices=keys, hint="← → changes this."
    )
    await desk.ask(Form("Keep apart", [by, _THROUGH], save, "keep apart"))


async def _act(desk: Desk, action: Action) -> None:
    await show(desk, str(await desk.act(action)))
