"""The start screen."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from tourney import api, formats
from tourney.domain.errors import DamagedFileError
from tourney.domain.names import printable
from tourney.domain.settings import Settings
from tourney.files.read.import_settings import AIMS, format_to_see
from tourney.files.read.results import read_results
from tourney.files.write.event_json import is_json
from tourney.store.backups import backups_of
from tourney.tui.dialogs.choice import OPTION_COLUMNS, Confirm, Option
from tourney.tui.dialogs.dialog import ask
from tourney.tui.dialogs.form import Form, FormField, Values, file_form, named_path, typed_path
from tourney.tui.dialogs.pick import Pick
from tourney.tui.flows import leaderboard, logs, season
from tourney.tui.flows.new_event import NewEvent, free_path
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.bars import KeyBar
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Sheet

_LOGO = """\
╺┳╸┏━┓╻ ╻┏━┓┏┓╻┏━╸╻ ╻
 ┃ ┃ ┃┃ ┃┣┳┛┃┗┫┣╸ ┗┳┛
 ╹ ┗━┛┗━┛╹┗╸╹ ╹┗━╸ ╹ """
_RECENT = 6
Opener = Callable[[api.Event, str], Awaitable[None]]

# More than this would be cut off in the event's message line.
_REMARKS_IN_A_LINE = 2
_LENGTH_OF_A_LINE = 150


class StartScreen(Screen[None]):
    KEYS = (Key("down", "", "move", shown="↑↓"), Key("enter", "choose", "choose"), Key("q", "app.quit", "quit"))
    BINDINGS = bind([*KEYS[1:], *(Key(key, f"pick('{key}')") for key in "noildsp123456")])
    AUTO_FOCUS = ""

    def __init__(self, show_event: Opener, show_demo: Callable[[], Awaitable[None]]) -> None:
        super().__init__()
        self._show_event = show_event
        self._table: Table[Option] = Table(header=False, menu=True)
        self._options = [
            Option("n", "New event", lambda: NewEvent(self.app, show_event).begin()),
            Option("o", "Open an event file…", self._ask_for_event),
            Option("i", "Import past results…", self._ask_for_results),
            Option("l", "A leaderboard from a log…", lambda: leaderboard.begin(self.app)),
            Option("s", "A season's table…", lambda: season.begin(self.app)),
            Option("p", "Pick a favourite from a folder…", self._ask_for_folder),
            Option("d", "Try the demo, with invented players", show_demo),
        ]

    def compose(self) -> ComposeResult:
        recent = [
            Option(str(number), f"{printable(path.name)}  ·  {when:%d %b %H:%M}", partial(self._open, path))
            for number, (when, path) in enumerate(_events_here()[:_RECENT], 1)
        ]
        listed = [*self._options, *recent]
        self._table.show(Sheet(OPTION_COLUMNS, listed, group=lambda option: "In this folder" * (option in recent)))
        self._table.styles.height = len(self._table.rows) + 2
        self._options += recent
        with Vertical(id="welcome"):
            yield Static(Content(_LOGO), id="logo")
            yield Static(Content("Find the strongest player, and know how sure you are."), id="motto")
            yield self._table
        yield KeyBar(self.KEYS)

    def on_mount(self) -> None:
        self.set_focus(self._table)

    async def action_choose(self) -> None:
        if self._table.selected is not None:
            await self._table.selected.run()

    async def action_pick(self, key: str) -> None:
        if self._table.select(lambda option: option.key == key):
            await self.action_choose()

    async def _open(self, path: Path) -> None:
        async def restore() -> None:
            change = await asyncio.to_thread(api.restore, path)
            await self._show_event(await asyncio.to_thread(api.open, path, via="app"), str(change))

        try:
            event = await asyncio.to_thread(api.open, path, via="app")
        except DamagedFileError as damage:
            if not (backups := backups_of(path)):
                raise
            latest = f"The latest backup is from {_changed(backups[-1]):%d %b %H:%M}. "
            text = f"{damage.finding}\n\n{latest}"
            text += "Whatever was entered after that is not in it. The damaged file will be kept."
            await ask(self.app, Confirm("Restore the latest backup?", text, "restore it", restore))
        else:
            await self._show_event(event, "")

    async def _ask_for_event(self) -> None:
        await ask(self.app, file_form("Open an event", "open", "club.tourney", "→ completes a name.", self._open))

    async def _ask_for_folder(self) -> None:
        async def pick(folder: Path) -> None:
            event = await asyncio.to_thread(api.picking, [folder], None, None, "app")
            await ask(self.app, Pick(event))

        hint = "A folder of pictures or texts. You compare two at a time."
        await ask(self.app, file_form("Pick a favourite", "begin", "logos", hint, pick))

    async def _ask_for_results(self) -> None:
        async def load(values: Values) -> None:
            source = named_path(values["path"])
            path = typed_path(values["file"]) if values["file"] else free_path(source.stem)

            async def bring_in(format_: str | None, **settings: Any) -> None:
                settings |= {"evidence": values["evidence"]} if format_ else {}
                settings["cluster"] = values["cluster"] or None
                event = await asyncio.to_thread(api.import_event, path, source, format_, via="app", **settings)
                app, remarks = self.app, event.import_remarks
                await self._show_event(event, " ".join([f"Imported into {path}.", *remarks[:_REMARKS_IN_A_LINE]]))
                if len(remarks) > _REMARKS_IN_A_LINE or len("".join(remarks)) > _LENGTH_OF_A_LINE:
                    await ask(app, logs.Notes("What the import assumed or left out", remarks))

            if is_json(source):  # It brings its own settings.
                await bring_in(None)
                return
            archive = await asyncio.to_thread(read_results, source)
            format_ = AIMS[values["then"]] or format_to_see(archive)
            if archive.has_rounds:
                await bring_in(format_)
            else:
                league = format_ if format_ in formats.owners_of("schedule") else formats.DEFAULT_FORMAT
                await ask(
                    self.app,
                    logs.without_rounds(partial(bring_in, league, schedule="free"), partial(bring_in, format_)),
                )

        kinds, aims = "A log in CSV, JSON Lines or a workbook, TRF, PGN, or tourney's JSON.", list(AIMS)
        fields = [
            FormField("path", "Results", hint=kinds, is_path=True),
            FormField("then", "In order to", aims[0], choices=aims, hint="← → changes this."),
            FormField.of(Settings.evidence),
            FormField("file", "Save as", blank="named after the results", hint="The new event file."),
            logs.CLUSTER,
        ]
        await ask(self.app, Form("Import past results", fields, load, verb="import"))


def _changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


def _events_here() -> list[tuple[datetime, Path]]:
    """Newest first."""
    files = [path for path in Path().glob("*.tourney") if path.is_file()]
    return sorted(((_changed(path), path) for path in files), reverse=True)
