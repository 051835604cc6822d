"""The app: its screens, its themes, and what becomes of a refusal."""

import asyncio
from collections.abc import Awaitable, Mapping

from textual import events
from textual.actions import ActionParseResult
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import Screen
from textual.theme import Theme
from textual.widgets import Input

from tourney.api import Event
from tourney.domain.errors import EventFileError, TourneyError
from tourney.event.session import OthersWroteError
from tourney.tui.demo import DemoScreen, create_demo
from tourney.tui.desk import StaleError
from tourney.tui.dialogs.choice import Alert
from tourney.tui.dialogs.dialog import Dialog, prose
from tourney.tui.dialogs.pick import Pick
from tourney.tui.event_screen import EventScreen
from tourney.tui.hosting import Hosting, HostingApp
from tourney.tui.keys import Key, Turn, bind
from tourney.tui.start import StartScreen

# The greys are near enough to neutral to stay grey on a 256-colour terminal.
DARK = Theme(
    name="tourney-dark",
    dark=True,
    primary="#6cb6ff",
    secondary="#464d5a",
    accent="#f2c14e",
    success="#6fd39b",
    warning="#f0a35e",
    error="#ff7b7b",
    foreground="#dde3ec",
    background="#15171b",
    surface="#15171b",
    panel="#22252b",
    variables={"faint": "#484e5a", "muted": "#979faa", "selected": "#333944", "rival": "#ff8ac4"},
)
LIGHT = Theme(
    name="tourney-light",
    dark=False,
    primary="#0b5cad",
    secondary="#9fb0c8",
    accent="#8a5a00",
    success="#13703f",
    warning="#a34d00",
    error="#b3261e",
    foreground="#1c2430",
    background="#fcfcfa",
    surface="#fcfcfa",
    panel="#e9edf3",
    variables={"faint": "#c5cdd8", "muted": "#5b6778", "selected": "#d6e6fa", "rival": "#b81d73"},
)


class TourneyApp(HostingApp):
    TITLE = "tourney"
    CSS_PATH = "tourney.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS = bind([Key("ctrl+c", "quit")])

    def __init__(
        self,
        event: Event | None = None,
        demo: bool = False,
        light: bool = False,
        picking: Event | None = None,
        hosting: Hosting | None = None,
    ) -> None:
        """With `demo`, the event's players are simulated; without an event, the demo brings its own.

        With `picking`, it asks that event's questions and ends. Without `hosting`, it cannot serve.
        """
        super().__init__()
        self.event, self.hosting = event, hosting
        self._demo, self._picking = demo, picking
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = (LIGHT if light else DARK).name

    @property
    def event_screen(self) -> EventScreen | None:
        return next((screen for screen in self.screen_stack if isinstance(screen, EventScreen)), None)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return DARK.variables

    async def on_mount(self) -> None:
        if self._picking is not None:
            await self.push_screen(Pick(self._picking, self.exit))
        elif self._demo:
            await self.show_demo()
        elif self.event is not None:
            await self.show_event(self.event, "")
        else:
            await self.action_close_event()

    def on_unmount(self) -> None:
        if self.event is not None:
            self.event.close()

    async def show_event(self, event: Event, greeting: str) -> None:
        await self._show(EventScreen(event, greeting), event)

    async def show_demo(self) -> None:
        event = self.event or create_demo()
        await self._show(DemoScreen(event), event)

    async def action_close_event(self) -> None:
        await self._show(StartScreen(self.show_event, self.show_demo), None)

    def action_switch_theme(self) -> None:
        self.theme = (LIGHT if self.current_theme.dark else DARK).name

    def post_message(self, message: Message) -> bool:
        """Keys wait in the queue behind a running action, so one that calls it off is caught on its way in."""
        if isinstance(message, events.Key) and message.key in ("escape", "ctrl+c"):
            screen = self.event_screen
            if screen is not None and screen.desk.call_off() and message.key == "escape":
                return True
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        screen = self.event_screen if isinstance(event, events.Key | events.MouseDown | events.Paste) else None
        if screen is None or event.is_forwarded:
            await self._pass_on(event)
            return
        # A click or a paste counts as a key, since it breaks a run of digits.
        stroke = screen.desk.keystrokes.begin(event.character if isinstance(event, events.Key) else None)
        try:
            if await self._guarded(screen.catch_score(stroke)) is False:
                await self._pass_on(event)
        finally:
            screen.desk.keystrokes.end()

    async def _pass_on(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and isinstance(event, events.Key):
            # Textual binds keys by class. A screen's `own_keys` depend on what it shows.
            for key in getattr(self.screen, "own_keys", ()):
                if {event.key, event.character} & {*key.keys.split(",")} and await self.run_action(
                    key.action, self.screen
                ):
                    return
        await super().on_event(event)
        if typed and isinstance(self.focused, Input):
            # Let the field take this letter before the next key, which may be Enter, reads it.
            taken = asyncio.Event()
            if self.focused.call_later(taken.set):
                await taken.wait()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        return await self._guarded(super().run_action(action, default_namespace, namespaces)) is not False

    def on_table_clicked(self) -> None:
        self.simulate_key("enter")

    async def on_turn(self, turn: Turn) -> None:
        await self._guarded(turn.step())

    async def _guarded(self, step: Awaitable[object]) -> object:
        try:
            return await step
        except TourneyError as refusal:
            await self._refuse(refusal)
            return None

    async def _refuse(self, refusal: TourneyError) -> None:
        message, screen = str(refusal), self.event_screen
        if isinstance(refusal, OthersWroteError):
            message += " To undo it anyway, press x on the History tab."
        if screen is not None and isinstance(refusal, EventFileError):
            screen.desk.save_failed = True
            screen.tell(message, "refusal")
        if isinstance(self.screen, Dialog):
            self.screen.refuse(message)
        elif screen is None or isinstance(refusal, EventFileError | StaleError):
            self.bell()
            await self.push_screen(Alert(refusal.title, prose(message)))
        else:
            screen.tell(message, "refusal")

    async def _show(self, screen: Screen[None], event: Event | None) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        if self.event is not None and self.event is not event:
            self.event.close()
        self.event = event
        await self.push_screen(screen)
