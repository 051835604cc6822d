"""An open event: the headline, the tabs, the messages and the keys."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.screen import Screen

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Finish, Help, Option
from tourney.tui.dialogs.find import Find
from tourney.tui.flows import by_name, roster, scores, stages
from tourney.tui.flows import event as event_flows
from tourney.tui.keys import FILTER, PLAYER_KEYS, SWITCH_BARS, Key, in_turn
from tourney.tui.keystrokes import Stroke
from tourney.tui.panes.bracket import BracketDesk, BracketPane
from tourney.tui.panes.bundles import BundlesPane
from tourney.tui.panes.free import FreePane
from tourney.tui.panes.hall import HallPane
from tourney.tui.panes.history import HistoryPane
from tourney.tui.panes.judges import JudgesPane
from tourney.tui.panes.matches import MatchesPane
from tourney.tui.panes.pane import Pane, PlayerRowsPane, ResultsPane
from tourney.tui.panes.players import PlayersPane, StandingsPane
from tourney.tui.panes.progress import ProgressPane
from tourney.tui.panes.round import RoundPane
from tourney.tui.widgets.bars import Headline, KeyBar, MessageLines, TabBar
from tourney.views.places import meanings
from tourney.views.sheet import Basis

UNDO = Key("u", "undo", "undo", help="Undo your last action, whatever it was")
KEYS = (
    Key("U", "redo", help="Redo"),
    Key("slash", "find", "find", shown="/", help="Find a name or a table; also the pairings by name"),
    Key("l", "fixtures", help="The fixture list: every round, played and to come", needs=Offer.FIXTURES),
    Key("a", "add", help="Add names. You can also paste a list at any time"),
    Key("tab", "turn_tab(1)", help="The next tab. Each also opens with its underlined letter"),
    Key("shift+tab", "turn_tab(-1)"),
    Key("question_mark", "help", "help", shown="?"),
    Key("q", "app.quit", "quit", help="Quit. Everything is already saved"),
)
RESULTS_PANES: Sequence[type[ResultsPane]] = (BracketDesk, RoundPane, FreePane, BundlesPane, JudgesPane)
PANES: Sequence[type[Pane]] = (BracketPane, StandingsPane, PlayersPane, ProgressPane, HistoryPane, HallPane)
_TONES = {"": "", "notable": "bold $accent", "news": "bold $accent", "refusal": "bold $error"}
_LOOK_EVERY_SECONDS = 0.4
_READ_REFUSAL_SECONDS = 5  # before news of other writers may replace it


class EventScreen(Screen[None]):
    AUTO_FOCUS = ""
    SPACE_IN_SCORES = True

    def __init__(self, event: Event, greeting: str = "") -> None:
        super().__init__()
        self.desk = Desk(self.app, event, self)
        self.messages = MessageLines()
        self._greeting = greeting
        self._headline = Headline()
        self._tabs = TabBar()
        self._key_bar = KeyBar()
        self._ending_shown: object = None
        self._refusal_until = 0.0
        self._made: dict[type[Pane], Pane] = {}  # A tab outlives its stage, and the Hall's keeps serving.
        self._fit_the_stage()
        self.pane = self.panes[0]

    def _fit_the_stage(self) -> None:
        """The tabs and the keys follow from what the stage offers."""
        desk = self.desk
        self._stage = desk.room.stages.current.number, desk.room.offers
        first = next(kind for kind in RESULTS_PANES if desk.offers(kind.NEEDS))
        kinds = [first, *(kind for kind in PANES if desk.offers(kind.NEEDS))]
        self._made |= {kind: kind(desk) for kind in kinds if kind not in self._made}
        self.panes = [self._made[kind] for kind in kinds]
        self.results = cast(ResultsPane, self.panes[0])
        self._guaranteed = desk.room.settings.confidence is not None
        keys = (UNDO, *self.results.ANYWHERE, *[replace(SWITCH_BARS, label="")] * self._guaranteed, *KEYS)
        self._keys = [key for key in keys if desk.offers(key.needs)]
        tabs = (Key(pane.SHORTCUT, f"open_tab({position})") for position, pane in enumerate(self.panes))
        self.own_keys = (*self._keys, *tabs)
        self._tabs.show([(pane.TITLE, pane.SHORTCUT) for pane in self.panes])

    def compose(self) -> ComposeResult:
        yield self._headline
        yield self._tabs
        yield from self.panes
        yield self.messages
        yield self._key_bar

    async def on_mount(self) -> None:
        first = self.results if self.desk.room.started else self.query_one(PlayersPane)
        await self.action_open_tab(self.panes.index(first))
        self.tell(self._greeting)
        self.run_worker(self.desk.keep_standings_fresh())
        self.run_worker(self._watch_file())
        self.set_interval(1, self._show_headline)

    async def show_floor(self) -> None:
        if self._stage != (self.desk.room.stages.current.number, self.desk.room.offers):
            self._fit_the_stage()
            await self.mount_all([pane for pane in self.panes if not pane.is_attached], before=self.messages)
            await self.action_open_tab(self.panes.index(self.pane) if self.pane in self.panes else 0)
        if not (self.desk.room.has_verdict or self.desk.room.stages.between):
            self._ending_shown = None  # so that the same ending is shown again after it was taken back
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

    async def catch_score(self, stroke: Stroke) -> bool:
        """Whether the key went into a score, whatever dialog its first digits have brought up."""
        if stroke.character == " " and not self.SPACE_IN_SCORES:
            return False
        selected = self.pane.table.selected if isinstance(self.pane, MatchesPane) else None
        return await scores.catch(self.desk, stroke, selected if selected and selected.b else None)

    def on_screen_resume(self) -> None:
        self._offer_finish()

    def on_paste(self, event: events.Paste) -> None:
        if event.text.strip():
            in_turn(self.app, partial(self.results.take_paste, event.text))

    async def action_open_tab(self, position: int) -> None:
        self.pane = self.panes[position]
        for pane in self._made.values():
            pane.display = pane is self.pane
        self.set_focus(self.pane.table)
        self._tabs.active = self.pane.TITLE
        self._key_bar.keys = self.bar_keys()
        self.tell("")
        await self.pane.catch_up()
        self.pane.show_standings()

    async def action_turn_tab(self, step: int) -> None:
        await self.action_open_tab((self.panes.index(self.pane) + step) % len(self.panes))

    async def action_next_step(self) -> None:
        if self.pane is not self.results:
            await self.action_open_tab(0)
        await (stages.start(self.desk) if self.desk.room.stages.between else self.results.next_step())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # The screen's keys come before a tab's, and some tabs have an x or an a of their own.
        shared = {"export": "x", "add": "a"}.get(action)
        return all(key.first != shared or not key.action for key in self.pane.KEYS)

    async def action_switch_bars(self) -> None:
        if not (await self.desk.fresh_standings()).guaranteed_bounds:
            raise TourneyError("This event has no guarantee to show, so its bars are estimates.")
        self.desk.drawn = Basis.GUARANTEE if self.desk.drawn is Basis.ESTIMATE else Basis.ESTIMATE
        self.pane.show_standings()

    async def action_export(self) -> None:
        await event_flows.export(self.desk)

    async def action_undo(self) -> None:
        await event_flows.undo(self.desk)

    async def action_redo(self) -> None:
        await self.desk.act(lambda event: event.redo(own_only=True))

    async def action_add(self) -> None:
        await roster.add(self.desk)

    async def action_import(self) -> None:
        await self.results.take_file()

    async def action_find(self) -> None:
        matches = self.desk.room.matches + self.desk.room.postponed if self.desk.offers(Offer.MATCHES) else None
        await self.desk.ask(Find("Find", await self.desk.read(Event.players), matches, self.pane.look_up))

    async def action_matches(self) -> None:
        chosen = self.pane.table.selected if isinstance(self.pane, PlayerRowsPane) else None
        await (by_name.matches_of(self.desk, chosen.name) if chosen else by_name.whose_matches(self.desk))

    async def action_fixtures(self) -> None:
        await by_name.fixtures(self.desk)

    async def action_menu(self) -> None:
        of_the_app = [
            Option("r", "Redo", self.action_redo),
            Option("t", "Switch between light and dark", partial(self.app.run_action, "switch_theme")),
            Option("z", "Close this event", partial(self.app.run_action, "close_event")),
        ]
        await event_flows.menu(self.desk, self.results.menu_options(), of_the_app)

    async def action_help(self) -> None:
        columns = meanings(self.desk.standings) if self.desk.standings else {}
        await self.desk.ask(Help(self.help_sections(), {**columns, **self.results.READING}))

    def help_sections(self) -> dict[str, Sequence[Key]]:
        return {
            **self.results.KEY_SECTIONS,
            "Anywhere": self._keys,
            f"On the {self.desk.format.entrant[1]}": [
                key for key in (*PLAYER_KEYS, FILTER) if self.desk.offers(key.needs)
            ],
            "On the Hall tab": HallPane.KEYS,
        }

    def bar_keys(self) -> Sequence[Key]:
        own = {key.keys: key for key in self.pane.bar_keys() if self.desk.offers(key.needs)}
        if not self._guaranteed:
            own.pop(SWITCH_BARS.keys, None)
        return (*own.values(), *(key for key in self._keys if key.keys not in own))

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
        ending: object = None
        if standings and standings.finished:
            # While a ladder plays on, further games are no news unless they change the verdict.
            last_round = standings.round if self.desk.room.finished else None
            ending = tuple(standings.winners), standings.honour, standings.ended_by, last_round
        if self.desk.standings_revision != self.desk.room.revision:
            return
        if standings and standings.finished != self.desk.room.has_verdict:
            return  # They were read just after an action that the screen has yet to show.
        if self.desk.room.stages.between:
            ending = self.desk.room.stages.current
        shown = self.app.screen
        if isinstance(shown, Finish) and not shown.answering and (ending is None or ending != self._ending_shown):
            in_turn(self.app, partial(self.app.run_action, "close", shown))  # Another program has changed the result.
        if ending != self._ending_shown and self.is_active:
            self._ending_shown = ending
            if ending:
                in_turn(self.app, partial(event_flows.show_finish, self.desk))

    def _show_headline(self) -> None:
        room = self.desk.room
        reports = Content.styled(f"{room.reports}  " if room.reports else "", "bold $warning")
        facts = [self.desk.format.title or room.settings.format, room.stages.place, *self.results.facts()]
        self._headline.parts = room.settings.name, [*filter(None, facts)], reports + self._clock() + self.saved_label()

    def _clock(self) -> Content:
        if (clock := self.desk.room.clock) is None:
            return Content()
        left = clock.seconds_left
        look = "bold $error" if not left else "bold $warning" if left <= 60 or clock.ends_at is None else "bold"
        return Content.styled(str(clock), look) + "  "
