"""Creating an event in three steps: the occasion, the question, the details."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from textual.app import App

from tourney import api, formats
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.names import clean_name
from tourney.domain.settings import Settings, checked, parse_setting
from tourney.formats.rounds import Field as Entries
from tourney.simulation import planner
from tourney.simulation.tier_study import plan_tiers
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.choose_format import ChooseFormat, Way
from tourney.tui.dialogs.dialog import ask
from tourney.tui.dialogs.form import Field, Form, Values, typed_path

_OCCASION = [
    Field("name", "Name", blank="Tournament"),
    Field("players", "Players expected", blank="not sure", hint="A rough number will do. The names come later."),
    Field("tables", "Tables", blank="enough for all", hint="With fewer tables than matches, matches queue."),
    Field("minutes", "Minutes a match", hint="With the hours, this gives the number of rounds."),
    Field("hours", "Hours in all", blank="as long as it takes"),
    Field("rounds", "Or: rounds", blank="as many as fit", hint="If you already know how many there will be."),
]
_DETAILS = {
    "confidence": Field(
        "confidence", "How sure, in %", 95, hint="At 95, at most 1 event in 20 certifies the wrong player."
    ),
    "epsilon": Field(
        "epsilon",
        "Close enough",
        blank="only the very best",
        hint="0.05 accepts a winner who scores within 0.05 a match of the best. It ends a near-tie far sooner.",
    ),
    "bounds": Field(
        "bounds",
        "Bounds",
        "tight",
        choices=("tight", "published"),
        hint="Both keep the guarantee. Published follows the paper, and takes some 30 times as many rounds.",
    ),
    "cut_to": Field("cut_to", "Players in the last round", 2, hint="The field shrinks to this on a fixed schedule."),
    "max_meetings": Field(
        "max_meetings", "Most meetings of a pair", blank="no limit", hint="Rematches are how a race finds the best."
    ),
    "tiers": Field(
        "tiers",
        "Tier sizes",
        blank="no tiers",
        hint="From the top, such as 4,4,8. One number, such as 8, means a top 8.",
    ),
    "budget": Field("budget", "Budget", blank="none", hint="The most matches in all, counted once for each player."),
    "batches": Field("batches", "Batches", blank="automatic", hint="With a budget: a batch can all be drawn ahead."),
    "bundle": Field("bundle", "Entries to rank, each", blank="automatic", hint="More gives a truer ranking."),
}
_BEST_OF = Field("best_of", "Best of", blank="any score", hint="Typed scores are checked against this many games.")
_CLOCK = Field("round_minutes", "Round clock, minutes", blank="no clock", hint="For the whole round, queue and all.")
_ROUNDS_FOR_A_GUARANTEE = 100


def free_path(name: str) -> Path:
    """A file name for an event of this name that nothing has yet."""
    stem = re.sub(r"\W+", "-", name.casefold()).strip("-")[:50] or "tournament"
    paths = (Path(f"{stem}{f'-{number}' * (number > 1)}.tourney") for number in count(1))
    return next(path for path in paths if not path.exists())


class NewEvent:
    def __init__(self, app: App[Any], show_event: Callable[[api.Event, str], Awaitable[None]]) -> None:
        self._app = app
        self._show_event = show_event
        self._typed: Values = {}
        self._name = ""
        self._players: int | None = None
        self._tables: int | None = None
        self._rounds: int | None = None
        self._round_minutes: int | None = None

    async def begin(self) -> None:
        fields = [replace(field, value=self._typed.get(field.name)) for field in _OCCASION]
        text = "Leave blank whatever you do not know."
        await ask(self._app, Form("New event, 1 of 3: the occasion", fields, self._take_occasion, "next", text))

    async def _take_occasion(self, values: Values) -> None:
        self._typed, self._name = values, clean_name(values["name"] or "Tournament")
        players, minutes, hours = (_number(values, field) for field in (_OCCASION[1], *_OCCASION[3:5]))
        if players is not None and (players % 1 or not 2 <= players <= MAX_PLAYERS):
            raise SettingError(f"Expect a whole number of players, from 2 to {MAX_PLAYERS:,}.")
        self._players = None if players is None else int(players)
        self._tables, self._rounds = (_setting(name, values[name]) for name in ("tables", "rounds"))
        sittings = math.ceil((self._players or 2) // 2 / (self._tables or MAX_PLAYERS))
        self._round_minutes = math.ceil(minutes * sittings) if minutes and minutes >= 1 else None
        if hours is not None and self._rounds is None:
            if minutes is None or (self._tables and not self._players):
                raise SettingError("To turn hours into rounds, give the players and the minutes a match takes.")
            self._rounds = planner.rounds_that_fit(self._players or 2, self._tables, minutes, hours)
            if not self._rounds:
                raise SettingError("Not even one round fits. Add tables or hours, or shorten the matches.")
        await self._ask_question()

    async def _ask_question(self) -> None:
        players, rounds = self._players, self._rounds

        def make_plan(progress: Callable[[float], None]) -> planner.Plan:
            return planner.plan(players or 2, rounds, workers=1, progress=progress)

        likeliest = "race" if rounds and rounds < _ROUNDS_FOR_A_GUARANTEE else formats.DEFAULT_FORMAT
        dialog = ChooseFormat(make_plan if players and rounds else None, likeliest, self._ask_details, self.begin)
        await ask(self._app, dialog)

    async def _ask_details(self, way: Way, typed: Values | None = None) -> None:
        format_ = formats.FORMATS[way.format]
        names = [name for name in format_.own_settings if name in _DETAILS]
        own = [_DETAILS[name] for name in names if name != "cut_to" or name in way.settings]
        file = Field("file", "Save as", free_path(self._name), hint="One file holds the whole event.")
        fields = [*own, file]
        if format_.has_matches:
            rounds = Field(
                "rounds", "Rounds", self._rounds, "no limit", "The event ends after this round at the latest."
            )
            # What the format cannot do without comes first.
            first = [rounds, *own] if way.crowns else [replace(own[0], blank="4,4,8"), rounds, *own[1:]]
            fields = [*first, _BEST_OF, replace(_CLOCK, value=self._round_minutes), file]
        fields = [replace(field, value=typed[field.name]) for field in fields] if typed else fields
        title = f"New event, 3 of 3: {way.label.lower()}"
        await ask(self._app, Form(title, fields, partial(self._take_details, way), "create", way.question))

    async def _take_details(self, way: Way, values: Values) -> None:
        path = typed_path(values["file"] or str(free_path(self._name)))
        path = path if path.suffix else path.with_name(path.name + ".tourney")
        given: dict[str, Any] = {
            name: parse_setting(name, text.rstrip("% ")) for name, text in values.items() if name != "file"
        }
        if isinstance(level := given.get("confidence"), int | float) and level > 1:
            given["confidence"] = round(level / 100, 12)
        if isinstance(given.get("tiers"), int):
            given["top"] = given.pop("tiers")
        format_ = formats.FORMATS[way.format]
        given = {**way.settings, **given, "name": self._name, "tables": self._tables if format_.has_matches else None}

        async def create() -> None:
            event = await asyncio.to_thread(lambda: api.create(path, way.format, via="app", **given))
            await self._show_event(event, f"Created {path}. Now add the players.")

        if (warning := await asyncio.to_thread(self._warning, formats.settings_for(format_, given))) is None:
            await create()
            return
        options = [
            Option("c", "Create it as it is", create),
            Option("d", "Change the details", partial(self._ask_details, way, values)),
            Option("b", "Choose another format", self._ask_question),
        ]
        await ask(self._app, Choice("Before you start", options, warning))

    def _warning(self, settings: Settings) -> str | None:
        players = self._players or sum(settings.tiers or ())
        contest = formats.start(settings, Entries.of(players))
        try:
            if players:
                contest.check_field()
        except TourneyError as misfit:
            return f"That does not fit the {players:,} players you expect. {misfit}"
        tiered = {"tiers": settings.tiers, "top": settings.top}
        if players and settings.rounds and contest.guaranteed and any(tiered.values()):
            given = {**tiered, "confidence": settings.confidence, "bounds": settings.bounds, "budget": settings.budget}
            return plan_tiers(players, settings.rounds, given | {"batches": settings.batches}, workers=1).advice
        return contest.outlook()


def _setting(name: str, text: str) -> Any:
    value = parse_setting(name, text)
    return None if value is None else checked(name, value)


def _number(values: Values, field: Field) -> float | None:
    value = parse_setting(field.name, values[field.name].replace(",", "."))
    if value is not None and not (isinstance(value, int | float) and 0 < value < 1e6):
        raise SettingError(f"“{field.label}” needs a number above 0, or nothing.")
    return value
