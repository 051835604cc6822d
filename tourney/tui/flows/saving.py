"""Asking where a file is to go."""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App

from tourney.api import Event
from tourney.domain.change import Change
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Confirm
from tourney.tui.dialogs.dialog import ask
from tourney.tui.dialogs.form import Form, FormField, Values, named_path


async def save_as(desk: Desk, title: str, ending: str, write: Callable[[Event, Path], Change]) -> None:
    """Suggests a name beside the event's own."""
    own = desk.event.path or Path("demo")
    name = own.with_name(f"{own.stem}-{ending}")
    await ask_where(desk.app, title, name, lambda out: desk.act(lambda event: write(event, out)))


async def ask_where(
    app: App[Any], title: str, name: Path, save: Callable[[Path], Awaitable[Any]], hint: str = ""
) -> None:
    """Asks again before replacing a file."""

    async def named(values: Values) -> None:
        out = named_path(values["path"])
        if os.path.isfile(out):  # noqa: PTH113 - never raises
            await ask(app, Confirm("Replace that file?", f"{out} already exists.", "replace it", partial(save, out)))
        else:
            await save(out)

    await ask(app, Form(title, [FormField("path", "Save as", name, hint=hint, is_path=True)], named))
