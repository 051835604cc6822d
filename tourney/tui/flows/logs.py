"""Loading a log of games."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import App
from textual.containers import VerticalScroll

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.match import Suggestion
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.files.write.leaderboard import write_batch
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Choice, Option, Step
from tourney.tui.dialogs.dialog import CLOSE, Dialog, ask, prose
from tourney.tui.dialogs.form import Form, FormField, Values, named_path
from tourney.tui.flows import roster

_EVIDENCE = "A log can rule players out only if no game was left out of it because of its result."
EVIDENCE = FormField("evidence", "Count as evidence", "no", hint=_EVIDENCE, choices=("no", "yes"))
CLUSTER = FormField(
    "cluster",
    "Cluster by",
    blank="a column such as prompt",
    hint="Rows that share this column's value are one piece of evidence. Type none if every row stands alone.",
)
Batch = tuple[list[Suggestion], int]  # and the games so far
_GROWN = {"let the app tell": None, "grown: an earlier log again": True, "new: none was loaded before": False}
_UNKNOWN = ("refuse the log", "add them as players")


class Notes(Dialog[None]):
    KEYS = (CLOSE,)

    def __init__(self, title: str, notes: Iterable[str]) -> None:
        super().__init__(title, VerticalScroll(*map(prose, notes)))


def without_rounds(as_league: Callable[..., Awaitable[None]], in_rounds: Step) -> Choice:
    options = [
        Option("f", "Free order, and the log gives estimates only", partial(as_league, as_evidence=False)),
        Option("e", "Free order, and the log is evidence: it has every game", partial(as_league, as_evidence=True)),
        Option("r", "Sort its games into rounds, and play on in rounds", in_rounds),
    ]
    text = f"In free order, any two go on playing whenever they like.\n\n{_EVIDENCE}"
    return Choice("This log has no rounds", options, text)


async def players_or_games(desk: Desk) -> None:
    options = [
        Option("p", "Players…", partial(roster.import_file, desk)),
        Option("g", "Games: a log, or one that has grown…", partial(load, desk)),
    ]
    await desk.ask(Choice("Load from a file", options))


async def load(desk: Desk) -> None:
    async def preview(values: Values) -> None:
        action = partial(
            Event.import_results,
            source=named_path(values["path"]),
            as_evidence=values.get("evidence") == "yes",
            grown=_GROWN[values["grown"]],
            add_players=values["unknown"] == _UNKNOWN[1],
            cluster=values.get("cluster") or None,
        )
        await desk.confirm("Load these games?", "load them", action)

    # Another log may take this one's place in the form, so the organizer vouches each time.
    fields = [
        FormField(
            "path",
            "File",
            await desk.read(lambda event: Office(event).last_log()),
            "games.csv",
            "CSV, a workbook, JSON Lines, TRF or PGN.",
            is_path=True,
        ),
        *[EVIDENCE] * desk.offers(Offer.FREE_ORDER),
        FormField("unknown", "Unknown names", _UNKNOWN[0], hint="← → changes this.", choices=_UNKNOWN),
        FormField(
            "grown",
            "Grown or new",
            next(iter(_GROWN)),
            hint="Of a grown log, only the new rows go in.",
            choices=[*_GROWN],
        ),
    ]
    if desk.offers(Offer.FREE_ORDER):
        fields.append(CLUSTER)
    await desk.ask(Form("Load a log of games", fields, preview, "preview"))


async def save_batch(
    app: App[Any], beside: Path, suggest: Callable[[int], Awaitable[Batch]], tell: Callable[[str], object]
) -> None:
    async def save(values: Values) -> None:
        found, games = await suggest(typed_number(values["size"]))
        if not found:
            raise TourneyError("Only one is left who could be the best, so no comparison is needed.")
        tell(str(await asyncio.to_thread(write_batch, found, games, named_path(values["path"]))))

    fields = [
        FormField(
            "size", "Comparisons", 100, hint="The leader meets each rival as often as it takes to tell them apart."
        ),
        FormField(
            "path",
            "Save as",
            beside.with_name(f"{beside.stem}-next.csv"),
            hint="Fill in its column result.",
            is_path=True,
        ),
    ]
    await ask(app, Form("The next comparisons", fields, save))


async def save_event_batch(desk: Desk) -> None:
    async def suggest(size: int) -> Batch:
        return await desk.with_progress(lambda event: (event.suggest(size, batch=True), event.standings().games or 0))

    await save_batch(desk.app, desk.event.path or Path("demo"), suggest, desk.tell)
