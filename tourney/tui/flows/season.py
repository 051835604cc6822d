"""A table over many events."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from tourney import api
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.names import printable
from tourney.domain.season import SeasonStanding
from tourney.files.paths import events_at
from tourney.files.write.export import write_season
from tourney.tui.dialogs.dialog import ask
from tourney.tui.dialogs.form import Form, FormField, Values, named_path
from tourney.tui.dialogs.sheet import RowOption, SheetDialog
from tourney.tui.flows.saving import ask_where
from tourney.views.honours import season_sheet


async def begin(app: App[Any]) -> None:
    async def add_up(values: Values) -> None:
        pattern = named_path(values["files"])
        if not (files := await asyncio.to_thread(events_at, pattern)):
            raise TourneyError(f"No event file fits {printable(str(pattern))}. Name a folder, or use * for any text.")
        season = await asyncio.to_thread(api.season, files, typed_number(values["best"]), values["points"] or None)

        async def show(told: str = "") -> None:
            where = partial(ask_where, app, "Export the season", Path("season.xlsx"), write, "End it in .xlsx or .csv.")
            save = RowOption[SeasonStanding]("x", "export", lambda _: where())
            await ask(app, SheetDialog("Season", season_sheet(season), [save], told=told))

        async def write(out: Path) -> None:
            await show(str(await asyncio.to_thread(write_season, season, out)))

        await show()

    fields = [
        FormField("files", "Events", "*.tourney", hint="A folder, or a name with * for any text.", is_path=True),
        FormField("best", "Best", blank="all count", hint="With 5, only each player's best five events count."),
        FormField("points", "Points by place", blank="the points scored", hint="From the first down, such as 10,7,5."),
    ]
    await ask(app, Form("A season's table", fields, add_up, "add up"))
