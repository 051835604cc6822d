"""Creating an event: from its kind, or in three steps from the occasion, the question and the details."""

import asyncio
import math
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from textual.app import App

from tourney import api, formats
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.kinds import typed_number
from tourney.domain.limits import MAX_PLAYERS
from tourney.domain.names import clean_name
from tourney.domain.settings import POINTS, Setting, Settings
from tourney.formats.event_kinds import EventKind
from tourney.formats.format import Format
from tourney.simulation import planner
from tourney.stages.free.stage import FreeStage
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.choose_format import ChooseFormat, Way
from tourney.tui.dialogs.choose_kind import ChooseKind
from tourney.tui.dialogs.dialog import ask
from tourney.tui.dialogs.form import Form, FormField, Values, typed_path

_OCCASION = [
    FormField("name", "Name", blank="Tournament"),
    FormField("players", "Players expected", blank="not sure", hint="A rough number will do. The names come later."),
    FormField.of(Settings.tables),
    FormField("minutes", "Minutes a match", hint="With the hours, this gives the number of rounds."),
    FormField("hours", "Hours in all", blank="as long as it takes"),
    FormField("rounds", "Or: rounds", blank="as many as fit", hint="If you already know how many there will be."),
]
# A form is kinder than a flag: it takes a percentage, and one field for the tiers or the top.
_IN_THE_FORM = {
    "confidence": FormField(
        "confidence", "How sure, in %", 95, hint="At 95, at most 1 event in 20 certifies the wrong player."
    ),
    "tiers": replace(FormField.of(Settings.tiers), hint=f"{Settings.tiers.help} One number, such as 8, means a top 8."),
}
_RANK_IF_FREE = replace(FormField.of(Settings.rank_by, "strength"), label="If free, rank by")
_CUT = FormField("take", "Top cut", blank="no cut", hint="So many go on to a knockout, evenly from any groups.")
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
        await ask(self._app, ChooseKind(self._ask_the_rest, self._ask_occasion))

    async def _ask_the_rest(self, kind: EventKind) -> None:
        format_, playoff = formats.FORMATS[kind.format], formats.FORMATS[formats.AFTER_A_CUT]
        own = _open_to_change(format_, kind)
        can_cut = Settings.rounds in format_.shared_settings
        later = [each for each in playoff.own_settings if can_cut and each not in format_.own_settings]
        filled = {**kind.settings, **kind.after_the_cut}
        fields = {
            each.name: _IN_THE_FORM.get(each.name) or FormField.of(each, filled.get(each.name, each.default))
            for each in (*own, *later)
        }
        cut = [replace(_CUT, value=kind.cut)] * can_cut
        first = [_OCCASION[0], *(fields.pop(name) for name in kind.asked), *cut * bool(kind.cut)]
        of_playoff = [replace(fields.pop(each.name), label=f"… {each.label.lower()}") for each in later]
        more = [
            *fields.values(),
            *cut * (not kind.cut),
            *of_playoff,
            FormField("file", "Save as", blank="after its name"),
        ]

        async def create(values: Values) -> None:
            self._name = clean_name(values["name"] or kind.title)
            given = {**kind.settings, **_given(own, values), "name": self._name}
            take = typed_number(values.get(_CUT.name, ""))
            then = None if take is None else {"take": take, **_given(later, values)}
            await self._create(format_, given, values["file"], then)

        first[0] = replace(first[0], blank=kind.title)
        title = f"New event: {kind.title.lower()} ({format_.name})"
        await ask(self._app, Form(title, first, create, "create", kind.rules, more))

    async def _create(self, format_: Format, given: dict[str, Any], file: str, cut: Mapping[str, Any] | None) -> None:
        def make(path: Path | None) -> api.Event:
            event = api.create(path, format_.name, via="app", **given)
            if cut is not None:
                event.add_stage(**cut)
            return event

        path = typed_path(file or str(free_path(self._name)))
        path = path if path.suffix else path.with_name(path.name + ".tourney")
        if cut is not None:  # First in memory, so that a refused stage leaves no file behind.
            (await asyncio.to_thread(make, None)).close()
        event = await asyncio.to_thread(make, path)
        await self._show_event(event, f"Created {path}. Now add the {format_.entrant[1]}.")

    async def _ask_occasion(self) -> None:
        fields = [replace(field, value=self._typed.get(field.name)) for field in _OCCASION]
        text = "Leave blank whatever you do not know."
        await ask(self._app, Form("New event, 1 of 3: the occasion", fields, self._take_occasion, "next", text))

    async def _take_occasion(self, values: Values) -> None:
        self._typed, self._name = values, clean_name(values["name"] or "Tournament")
        players, minutes, hours = (_number(values, field) for field in (_OCCASION[1], *_OCCASION[3:5]))
        if players is not None and (players % 1 or not 2 <= players <= MAX_PLAYERS):
            raise SettingError(f"Expect a whole number of players, from 2 to {MAX_PLAYERS:,}.")
        self._players = None if players is None else int(players)
        self._tables, self._rounds = (_setting(each, values) for each in (Settings.tables, Settings.rounds))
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

        is_short = rounds and rounds < _ROUNDS_FOR_A_GUARANTEE
        likeliest = formats.presets()[0][0].name if is_short else formats.DEFAULT_FORMAT
        dialog = ChooseFormat(
            make_plan if players and rounds else None, likeliest, self._ask_details, self._ask_occasion
        )
        await ask(self._app, dialog)

    async def _ask_details(self, way: Way, typed: Values | None = None) -> None:
        known = {"rounds": self._rounds, "round_minutes": self._round_minutes, **way.preset.settings}
        fields = [
            _IN_THE_FORM.get(each.name) or FormField.of(each, known.get(each.name, each.default))
            for each in _asked(way)
        ]
        if Settings.schedule in _asked(way):
            fields = [_RANK_IF_FREE if field.name == _RANK_IF_FREE.name else field for field in fields]
        fields.append(FormField("file", "Save as", free_path(self._name), hint="One file holds the whole event."))
        fields = [replace(field, value=typed[field.name]) for field in fields] if typed else fields
        title = f"New event, 3 of 3: {way.preset.label.lower()}"
        await ask(self._app, Form(title, fields, partial(self._take_details, way), "create", way.question))

    async def _take_details(self, way: Way, values: Values) -> None:
        given = _given(_asked(way), values)
        if given.get("schedule") == "rounds":
            given.pop(_RANK_IF_FREE.name, None)
        if isinstance(given.get("tiers"), int):
            given["top"] = given.pop("tiers")
        tables = self._tables if Settings.tables in way.format.shared_settings else None
        given = {**way.preset.settings, **given, "name": self._name, "tables": tables}
        create = partial(self._create, way.format, given, values["file"], way.then)
        if (
            warning := await asyncio.to_thread(self._warning, way, formats.settings_for(way.format.name, given))
        ) is None:
            await create()
            return
        options = [
            Option("c", "Create it as it is", create),
            Option("d", "Change the details", partial(self._ask_details, way, values)),
            Option("b", "Choose another format", self._ask_question),
        ]
        await ask(self._app, Choice("Before you start", options, warning))

    def _warning(self, way: Way, settings: Settings) -> str | None:
        players = self._players or sum(settings.tiers or ())
        try:
            warning = way.format.warning(settings, players)
        except TourneyError as misfit:
            return f"That does not fit the {players:,} players you expect. {misfit}"
        if players and settings.rounds and Settings.tiers in way.format.needs:
            given = {each.name: settings[each] for each in way.format.own_settings}
            return planner.plan(players, settings.rounds, tiers=given, workers=1).advice
        return warning


def _asked(way: Way) -> list[Setting[Any]]:
    """What the format cannot do without comes first, and what makes another of its presets is left out."""
    format_ = way.format
    preset = {name for each in format_.presets for name in each.settings}
    numbers = {name for name, value in way.preset.settings.items() if not isinstance(value, bool)}
    own = [each for each in format_.own_settings if each.name not in preset - numbers]
    shared = [each for each in format_.shared_settings if each is not Settings.tables]
    rules = [each for each in shared if not each.about_the_occasion]
    in_free_order = way.preset.settings.get(Settings.schedule.name) == "free"
    idle = (*FreeStage.idle_settings, Settings.schedule, Settings.bounds) if in_free_order else ()
    return [each for each in dict.fromkeys([*format_.needs, *rules, *own, *shared]) if each.asked and each not in idle]


def _open_to_change(format_: Format, kind: EventKind) -> list[Setting[Any]]:
    idle = (*FreeStage.idle_settings, Settings.bounds) if "schedule" in kind.settings else (Settings.rank_by,)
    usual = [
        each for each in format_.shared_settings if each.asked or each in (Settings.sides, Settings.paired, *POINTS)
    ]
    asked = (each for each in format_.own_settings if each.asked or each.name in kind.asked)
    own = [each for each in asked if each not in (Settings.schedule, Settings.tiers)]
    return [each for each in (*usual, *own) if each not in idle]


def _given(asked: list[Setting[Any]], values: Values) -> dict[str, Any]:
    given: dict[str, Any] = {each.name: each.kind.parse(values[each.name].rstrip("% ")) for each in asked}
    if isinstance(level := given.get("confidence"), int | float) and level > 1:
        given["confidence"] = round(level / 100, 12)
    return given


def _setting(setting: Setting[Any], values: Values) -> Any:
    value = setting.kind.parse(values[setting.name])
    return None if value is None else setting.checked(value)


def _number(values: Values, field: FormField) -> float | None:
    value = typed_number(values[field.name].replace(",", "."))
    if value is not None and not (isinstance(value, int | float) and 0 < value < 1e6):
        raise SettingError(f"“{field.label}” needs a number above 0, or nothing.")
    return value
