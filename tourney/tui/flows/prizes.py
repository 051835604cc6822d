"""The prize list."""

from functools import partial

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.only import typed_conditions
from tourney.domain.prizes import Award
from tourney.event.office import Office
from tourney.tui.desk import Action, Desk
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.dialogs.sheet import RowOption, SheetDialog
from tourney.tui.flows.saving import save_as
from tourney.views.honours import prizes_sheet


async def show(desk: Desk, told: str = "") -> None:
    async def remove(award: Award | None) -> None:
        if award is None:
            raise TourneyError("There is no prize to remove.")
        await _act(desk, lambda event: event.remove_prize(award.title))

    standings = await desk.fresh_standings()
    awards = await desk.read(lambda event: Office(event).awards(standings))
    options = [
        RowOption[Award]("a", "add", lambda _: _add(desk)),
        RowOption[Award]("x", "remove", remove),
        RowOption[Award](
            "p", "print", lambda _: save_as(desk, "Prize list", "prizes.html", lambda e, out: e.export(out, "prizes"))
        ),
        *[RowOption[Award]("u", "undo", lambda _: _act(desk, partial(Event.undo, own_only=True)))] * bool(told),
    ]
    empty = "Press a to add one. They are given in order, one a person."
    await desk.ask(SheetDialog("Prizes", prizes_sheet(awards, standings), options, empty, told))


async def _add(desk: Desk) -> None:
    async def save(values: Values) -> None:
        places, only = typed_number(values["places"] or "1"), typed_conditions(values["only"])
        await _act(desk, lambda event: event.add_prize(values["title"], only, places))

    fields = [
        FormField("title", "Title", blank="Best junior", hint="It comes after the others, so add the greatest first."),
        FormField("only", "Only for", blank="everyone", hint="Such as category=U18, or club=Oslo and rating<1600."),
        FormField("places", "Places", 1, hint="With 3, there is a first, a second and a third."),
    ]
    await desk.ask(Form("Add a prize", fields, save, "add"))


async def _act(desk: Desk, action: Action) -> None:
    await show(desk, str(await desk.act(action)))
