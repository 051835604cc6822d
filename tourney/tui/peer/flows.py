"""The organizer's steps in peer grading."""

from functools import partial
from pathlib import Path

from tourney.api import Event
from tourney.domain.bundle import Bundle
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.player import Player, Status
from tourney.domain.settings import parse_setting
from tourney.domain.standing import EndedBy
from tourney.domain.wording import count
from tourney.files.rankings import import_rankings
from tourney.tui.desk import Action, Desk
from tourney.tui.dialogs.choice import Choice, Confirm, Option
from tourney.tui.dialogs.finish import Finish
from tourney.tui.dialogs.form import Field, Form, Values, typed_path
from tourney.tui.flows.event import export, undo
from tourney.tui.peer.dialogs import EntryDetail
from tourney.tui.peer.rank_dialog import Order, RankBundle


async def confirm(desk: Desk, title: str, verb: str, action: Action, more: str = "") -> None:
    preview = await desk.rehearse(action)
    text = "\n\n".join(filter(None, (f"This would happen: {preview.summary}.", "\n".join(preview.consequences), more)))
    await desk.ask(Confirm(title, text, verb, partial(desk.act, action)))


async def assign(desk: Desk) -> None:
    async def go_ahead() -> None:
        change = await desk.act(Event.assign)
        desk.tell(f"{change} Press x to print or export them.")

    preview = await desk.rehearse(Event.assign)
    text = (
        f"This makes {preview.summary.removeprefix('Assigned ')}, and no entry can be added afterwards. "
        "For another size, see the settings in the menu."
    )
    await desk.ask(Confirm("Assign the bundles?", text, "assign", go_ahead))


async def rank(desk: Desk, bundle: Bundle) -> None:
    async def save(order: Order) -> None:
        def action(event: Event) -> Change:
            return event.rank(bundle.grader, order.ranked, unjudged=order.unjudged, correct=bundle.done)

        await (confirm(desk, "Correct this ranking?", "correct it", action) if bundle.done else desk.act(action))

    async def reopen_first() -> None:
        await desk.act(Event.reopen)
        await desk.ask(RankBundle(bundle, save))

    if desk.floor.finished and not bundle.done:
        await desk.ask(Confirm("Reopen the event?", "It must be open to take a late ranking.", "reopen", reopen_first))
    else:
        await desk.ask(RankBundle(bundle, save))


async def unrank(desk: Desk, bundle: Bundle) -> None:
    await confirm(desk, "Remove this ranking?", "remove it", lambda event: event.unrank(bundle.grader))


async def import_file(desk: Desk) -> None:
    async def read(values: Values) -> None:
        if not values["path"]:
            raise TourneyError("Type the name of a file, or drop the file on this window.")
        await preview_import(desk, typed_path(values["path"]))

    hint = "CSV or XLSX: the exported bundles filled in, or a row for each grader with their entries, best first."
    field = Field("path", "File", blank="rankings.csv", hint=hint, is_path=True)
    await desk.ask(Form("Rankings from a file", [field], read, verb="preview"))


async def preview_import(desk: Desk, path: Path) -> None:
    # The preview names every ranking that would be corrected.
    await confirm(desk, "Import these rankings?", "import", lambda event: import_rankings(event, path, correct=True))


async def detail(desk: Desk, entry_id: int) -> None:
    for entry in await desk.fresh_standings():
        if entry.id == entry_id:
            await desk.ask(EntryDetail(entry, await desk.read(Event.assigned_bundles)))


async def edit(desk: Desk, player: Player) -> None:
    async def save(values: Values) -> None:
        def apply(event: Event) -> Change:
            about = {key: values[key] for key in ("title", "link") if values[key] != (getattr(player, key) or "")}
            with event.batch():
                changes = [event.describe(player.name, **about)] if about else []
                if values["name"] != player.name:
                    changes.append(event.rename(player.name, values["name"]))
            return Change(". ".join(change.summary for change in changes) or "Nothing changed")

        await desk.act(apply)

    fields = [
        Field("title", "Title", player.title, "none"),
        Field("link", "Link", player.link, "none", "Where graders can see it. Only http and https can be clicked."),
        Field("name", "Name", player.name),
    ]
    await desk.ask(Form(f"{player.name}'s entry", fields, save))


async def withdraw(desk: Desk, player: Player) -> None:
    """Or, for someone who has withdrawn, bring them back."""
    if player.status == Status.WITHDRAWN:
        await confirm(desk, "Bring them back?", "bring back", lambda event: event.return_(player.name))
    else:
        await confirm(desk, "Withdraw?", "withdraw", lambda event: event.withdraw(player.name))


async def remove(desk: Desk, player: Player) -> None:
    await desk.act(lambda event: event.remove(player.name))


async def menu(desk: Desk, extra: list[Option]) -> None:
    options = [
        Option("s", "Settings: name and bundle size…", partial(settings, desk)),
        Option("x", "Export or print…", partial(export, desk)),
        Option("i", "Rankings from a file…", partial(import_file, desk)),
    ]
    if desk.floor.finished:
        options += [Option("w", "Show the result", partial(show_finish, desk)), *await _ways_on(desk)]
    else:
        options.append(Option("f", "Finish now, without the missing rankings…", partial(finish, desk)))
    await desk.ask(Choice("Menu", [*options, *extra]))


async def settings(desk: Desk) -> None:
    before = desk.floor.settings

    async def save(values: Values) -> None:
        typed = {name: parse_setting(name, text) for name, text in values.items()}
        if changes := {name: value for name, value in typed.items() if value != getattr(before, name)}:
            await desk.act(lambda event: event.set(**changes))

    hint = "How many entries each entrant ranks. It is fixed once the bundles are assigned."
    fields = [Field("name", "Name", before.name), Field("bundle", "Bundle size", before.bundle, "to suit", hint)]
    await desk.ask(Form("Settings", fields, save))


async def finish(desk: Desk) -> None:
    awaited = len((await desk.fresh_standings()).awaited or ())
    more = f"No entry loses by the {count(awaited, 'missing ranking')}. " * bool(awaited)
    await confirm(desk, "Finish now?", "finish", Event.finish, f"{more}You can reopen the event later.")


async def show_finish(desk: Desk) -> None:
    standings = await desk.fresh_standings()
    if standings.finished:
        options = [Option(way.key, way.label.lower(), way.run) for way in await _ways_on(desk)]
        options += [Option("x", "export", partial(export, desk)), Option("u", "undo", partial(undo, desk))]
        await desk.ask(Finish(standings, desk.watcher.standings_table(standings), options))


async def _ways_on(desk: Desk) -> list[Option]:
    called_off = (await desk.fresh_standings()).ended_by == EndedBy.ORGANIZER
    return [Option("o", "Reopen", partial(desk.act, Event.reopen))] * called_off
