"""An open event: the headline, the tabs, the messages and the keys."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.match import State
from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import count
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Option
from tourney.tui.dialogs.find import Find, Found
from tourney.tui.dialogs.help import READING, Help
from tourney.tui.flows import event as event_flows
from tourney.tui.flows import matches, players, roster
from tourney.tui.keys import Key
from tourney.tui.panes.history import HistoryPane
from tourney.tui.panes.pane import Pane
from tourney.tui.panes.players import PlayersPane
from tourney.tui.panes.progress import ProgressPane
from tourney.tui.panes.round import RoundPane
from tourney.tui.panes.standings import StandingsPane
from tourney.tui.phones import PhonesPane
from tourney.tui.player_keys import PLAYER_KEYS
from tourney.tui.queueing import in_turn
from tourney.tui.widgets.key_bar import KeyBar
from tourney.tui.widgets.standings_table import StandingsTable
from tourney.tui.widgets.status import Headline, MessageLines
from tourney.tui.widgets.tab_bar import TabBar
from tourney.tui.widgets.table import Table

UNDO = Key("u", "undo", "undo", help="Undo your last action, whatever it was")
NEXT = Key("n", "next_round", "next round", "next", help="Draw the next round")
FIND = Key("slash", "find", "find", shown="/", help="Find a player or a table; also the pairings by name")
HELP = Key("question_mark", "help", "help", shown="?")
QUIT = Key("q", "app.quit", "quit", help="Quit. Everything is already saved")
KEYS = (
    UNDO,
    NEXT,
    Key("U", "redo", help="Redo"),
    FIND,
    Key("a", "add", help="Add players. You can also paste a list at any time"),
    Key("i", "import", help="Add players from a file"),
    Key("m", "menu", help="Menu: settings, export and print, check-in, finish, theme"),
    Key("tab", "turn_tab(1)", help="The next tab. Each also opens with its underlined letter"),
    Key("shift+tab", "turn_tab(-1)"),
    HELP,
    QUIT,
)
_TONES = {"": "", "notable": "bold $accent", "news": "bold $accent", "refusal": "bold $error"}
_LOOK_EVERY_SECONDS = 0.4
_READ_REFUSAL_SECONDS = 5  # before news of other writers may replace it


class EventScreen(Screen[None]):
    PANES: ClassVar[Sequence[type[Pane]]] = (
        RoundPane,
        StandingsPane,
        PlayersPane,
        ProgressPane,
        HistoryPane,
        PhonesPane,
    )
    KEYS: ClassVar[Sequence[Key]] = KEYS
    READING: ClassVar[Mapping[str, str]] = READING
    AUTO_FOCUS = ""

    def __init__(self, event: Event, greeting: str = "") -> None:
        super().__init__()
        self.desk = Desk(self.app, event, self)
        self.panes = [pane(self.desk) for pane in self.PANES]
        self.pane = self.panes[0]
        self.messages = MessageLines()
        self._greeting = greeting
        self._headline = Headline()
        self._tabs = TabBar([(pane.TITLE, pane.SHORTCUT) for pane in self.PANES])
        self._key_bar = KeyBar()
        self._ending_shown: object = None
        self._refusal_until = 0.0
        tabs = (Key(pane.SHORTCUT, f"open_tab({position})") for position, pane in enumerate(self.PANES))
        for key in (*self.KEYS, *tabs):
            self._bindings.bind(key.keys, key.action, priority=True)

    def compose(self) -> ComposeResult:
        yield self._headline
        yield self._tabs
        yield from self.panes
        yield self.messages
        yield self._key_bar

    async def on_mount(self) -> None:
        await self.action_open_tab(self.first_tab())
        self.tell(self._greeting)
        self.run_worker(self.desk.keep_standings_fresh())
        self.run_worker(self._watch_file())
        self.set_interval(1, self._show_headline)

    async def show_floor(self) -> None:
        self._show_headline()
        await self.pane.catch_up()

    def show_standings(self) -> None:
        standings = self.desk.standings
        assert standings is not None
        self._show_headline()
        self.pane.show_standings()
        self.messages.show(summary=Content.styled(standings.summary, "$muted" if not standings.finished else ""))
        self._offer_finish()

    def tell(self, message: str, tone: str = "") -> None:
        if tone == "news" and time.monotonic() < self._refusal_until:
            return
        self._refusal_until = time.monotonic() + _READ_REFUSAL_SECONDS * (tone == "refusal")
        self.messages.show(message=Content.styled(message, _TONES[tone]))
        self._show_headline()

    def on_screen_resume(self) -> None:
        self._offer_finish()

    def on_table_clicked(self) -> None:
        self.app.simulate_key("enter")

    def on_paste(self, event: events.Paste) -> None:
        if event.text.strip():
            in_turn(self.app, partial(roster.paste, self.desk, event.text))

    async def action_open_tab(self, position: int) -> None:
        self.pane = self.panes[position]
        for pane in self.panes:
            pane.display = pane is self.pane
        self.set_focus(self.pane.table)
        self._tabs.show(self.pane.TITLE)
        self._key_bar.show(self.bar_keys())
        self.tell("")
        await self.pane.catch_up()
        self.pane.show_standings()

    async def action_turn_tab(self, step: int) -> None:
        await self.action_open_tab((self.panes.index(self.pane) + step) % len(self.panes))

    async def action_next_round(self) -> None:
        if not isinstance(self.pane, RoundPane):
            await self.action_open_tab(0)
        await matches.next_round(self.desk)

    async def action_undo(self) -> None:
        await event_flows.undo(self.desk)

    async def action_redo(self) -> None:
        await event_flows.redo(self.desk)

    async def action_add(self) -> None:
        await roster.add(self.desk)

    async def action_import(self) -> None:
        await roster.import_file(self.desk)

    async def action_find(self) -> None:
        async def go_to(found: Found) -> None:
            if not self.pane.go_to(found):
                await players.detail(self.desk, found.player)

        floor = self.desk.floor
        await self.desk.ask(Find("Find", await self.desk.read(Event.players), floor.matches + floor.postponed, go_to))

    async def action_menu(self) -> None:
        await event_flows.menu(self.desk, self.app_options())

    def app_options(self) -> list[Option]:
        async def run(action: str) -> None:
            await self.app.run_action(action)

        return [
            Option("r", "Redo", self.action_redo),
            Option("t", "Switch between light and dark", partial(run, "switch_theme")),
            Option("z", "Close this event", partial(run, "close_event")),
        ]

    async def action_help(self) -> None:
        await self.desk.ask(Help(self.help_sections(), self.READING))

    async def show_finish(self) -> None:
        await event_flows.show_finish(self.desk)

    def first_tab(self) -> int:
        return 0 if self.desk.floor.last_round else self.PANES.index(PlayersPane)

    def standings_table(self, standings: Standings) -> Table[Standing]:
        """The table of the finish dialog."""
        table = StandingsTable()
        table.show_standings(standings)
        return table

    def help_sections(self) -> dict[str, Sequence[Key]]:
        return {
            "Entering results": RoundPane.KEYS,
            "Anywhere": self.KEYS,
            "On a player": PLAYER_KEYS,
            "On the Hall tab": PhonesPane.KEYS,
        }

    def bar_keys(self) -> Sequence[Key]:
        own = {key.keys for key in self.pane.KEYS}
        return (*self.pane.KEYS, *(key for key in self.KEYS if key.keys not in own))

    def saved_label(self) -> Content:
        if self.desk.save_failed:
            return Content.styled(" NOT SAVED ", "bold reverse $error")
        return Content.styled("saved", "$success")

    async def _watch_file(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
            try:
                if await self.desk.changed_elsewhere():
                    in_turn(self.app, self.desk.notice_others)
            except TourneyError as refusal:
                self.tell(str(refusal), "refusal")

    def _offer_finish(self) -> None:
        standings = self.desk.standings
        ending = standings and standings.finished and (standings.winner, standings.ended_by, standings.round)
        if ending != self._ending_shown and self.is_active:
            self._ending_shown = ending
            if ending:
                in_turn(self.app, self.show_finish)

    def _show_headline(self) -> None:
        floor = self.desk.floor
        reports = Content.styled(f"{floor.reports}  " if floor.reports else "", "bold $warning")
        self._headline.show(floor.settings.name, self.headline_facts(), reports + self._clock() + self.saved_label())

    def headline_facts(self) -> list[str]:
        floor, standings = self.desk.floor, self.desk.standings
        facts = [floor.settings.format]
        if floor.last_round:
            of = f" of {floor.settings.rounds}" if floor.settings.rounds else ""
            facts.append(f"round {floor.current_round}{of}")
        games = [match for match in floor.matches if match.state != State.BYE]
        if floor.finished:
            facts.append("finished")
        elif games and floor.shown_round == floor.current_round:
            facts.append(f"{sum(match.result is not None for match in games)} of {len(games)} results in")
        if standings and floor.last_round and not floor.finished:
            number, word = len(standings.contenders), "survive" if standings.guaranteed_bounds else "can win"
            if standings.tiers and standings.guaranteed_bounds:
                number, word = sum(player.tier is not None for player in standings), "placed"
            facts.append(f"{number:,} of {len(standings):,} {word}")
        elif standings and not floor.last_round:
            facts.append(count(len(standings), "player"))
        return facts

    def _clock(self) -> Content:
        floor = self.desk.floor
        if floor.finished or floor.clock_started is None or floor.settings.round_minutes is None:
            return Content()
        left = floor.settings.round_minutes * 60 - int((datetime.now(UTC) - floor.clock_started).total_seconds())
        if left <= 0:
            return Content.styled("time is up", "bold $error") + "  "
        return Content.styled(f"{left // 60}:{left % 60:02}", "bold $warning" if left <= 60 else "bold") + "  "
