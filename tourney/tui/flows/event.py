"""Actions on the event as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tourney.api import Event
from tourney.domain.change import About
from tourney.domain.offers import Offer
from tourney.domain.particulars import PARTICULARS
from tourney.domain.settings import Changes, Setting, Settings
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count
from tourney.event.office import Office
from tourney.files.write.export import Writer, writers_of
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Confirm, Finish, Option
from tourney.tui.dialogs.form import Form, FormField, Values, changed
from tourney.tui.flows import prizes, rulings, stages
from tourney.tui.flows.saving import save_as


async def menu(desk: Desk, of_the_stage: list[Option], of_the_app: list[Option]) -> None:
    options = [
        Option("s", "Settings…", partial(settings, desk)),
        Option("x", "Export or print…", partial(export, desk)),
        *[Option("g", "Stages: a top cut or a playoff…", partial(stages.menu, desk))] * desk.offers(Offer.MATCHES),
        *of_the_stage,
        *await rulings.menu_options(desk),
        Option("p", "Prizes…", partial(prizes.show, desk)),
    ]
    if desk.offers(Offer.ROUNDS):
        options.append(Option("R", "Rating report: place, dates and arbiters…", partial(particulars, desk)))
    if desk.room.finished or desk.room.stages.between:
        label = "Show the result" if desk.room.finished else "Show who goes on"
        options += [Option("w", label, partial(show_finish, desk)), *await _ways_on(desk)]
    elif desk.room.stages.following:
        end = partial(desk.confirm, "End this stage now?", "end it", Event.finish)
        options.append(Option("f", "End this stage now…", end))
    else:
        if desk.room.has_verdict:
            options.append(Option("w", "Show the result so far", partial(show_finish, desk)))
        options.append(Option("f", "Finish the event now…", partial(finish, desk)))
    await desk.ask(Choice("Menu", [*options, *of_the_app]))


async def undo(desk: Desk) -> None:
    await desk.act(lambda event: event.undo(own_only=True))


async def settings(desk: Desk) -> None:
    def place(setting: Setting[Any]) -> tuple[bool, bool]:
        """After the name comes what was set and has yet to fit the field."""
        return setting is not Settings.name, setting.changes is not Changes.UNTIL_START or before[setting] is None

    before = desk.room.settings
    changeable = [
        setting for setting in await desk.read(lambda event: Office(event).changeable()) if setting not in PARTICULARS
    ]
    await _edit(desk, "Settings", sorted(changeable, key=place))


async def particulars(desk: Desk) -> None:
    await _edit(desk, "For the rating report", PARTICULARS)


async def _edit(desk: Desk, title: str, declared: Sequence[Setting[Any]]) -> None:
    async def save(values: Values) -> None:
        changes: dict[str, Any] = changed(declared, fields, values)
        if changes:
            await desk.act(lambda event: event.set(**changes))

    fields = [FormField.of(setting, desk.room.settings[setting]) for setting in declared]
    await desk.ask(Form(title, fields, save))


async def finish(desk: Desk) -> None:
    def preview(event: Event) -> list[str]:
        remarks = event.finish().says(About.REMARK)
        standings = event.standings()
        return [*remarks, standings.summary, *standings.notes]

    lines = await desk.rehearse(preview)
    if waiting := len(desk.room.open_matches):
        lines.append(
            f"{'There are' if waiting > 1 else 'There is'} still {count(waiting, 'open match', 'open matches')}."
        )
    if awaited := len((await desk.fresh_standings()).awaited or ()):
        lines.append(f"No entry loses by the {count(awaited, 'missing ranking')}.")
    text = "\n\n".join([*lines, "You can reopen the event later."])
    await desk.ask(Confirm("Finish now?", text, "finish", partial(desk.act, Event.finish)))


async def add_round(desk: Desk) -> None:
    number = max(desk.room.stages.limit or 0, desk.room.last_round) + 1
    rounds = number - desk.room.stages.after
    buys = (
        await desk.read(lambda event: Office(event).one_more_round())
        or "One more round adds a little evidence, and may change the order."
    )
    add = partial(desk.act, lambda event: event.set(rounds=rounds))
    await desk.ask(Confirm(f"Add round {number}?", buys, "add the round", add))


async def export(desk: Desk) -> None:
    async def name_file(writer: Writer) -> None:
        await save_as(desk, writer.label, writer.what + writer.extension, lambda e, out: e.export(out, writer.what))

    writers = zip("123456789abcdefghijklm", writers_of(desk.event), strict=False)
    options = [Option(key, writer.label, partial(name_file, writer)) for key, writer in writers]
    await desk.ask(Choice("Export or print", options))


async def show_finish(desk: Desk) -> None:
    standings = await desk.fresh_standings()
    ways_on = [replace(way, label=way.label.lower().rstrip("…")) for way in await _ways_on(desk)]
    take_back = Option("u", "undo", partial(undo, desk))
    if standings.finished:
        options = [Option("p", "prizes", partial(prizes.show, desk)), Option("x", "export", partial(export, desk))]
        cut = [Option("t", "top cut", partial(stages.add, desk))] * desk.offers(Offer.SKIPPING)
        await desk.ask(Finish(standings, [*ways_on, *options, *cut, take_back]))
    else:
        await stages.show_between(desk, [*ways_on, take_back])


async def _ways_on(desk: Desk) -> list[Option]:
    ended_by = await desk.read(lambda event: Office(event).stage_ended_by())
    if ended_by == EndedBy.ORGANIZER:
        return [Option("o", "Reopen and play on", partial(desk.act, Event.reopen))]
    if ended_by == EndedBy.LIMIT and desk.room.last_round == desk.room.stages.limit:
        return [Option("a", "Add a round…", partial(add_round, desk))]
    return []
