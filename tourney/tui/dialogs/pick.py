"""One person picks their favourite of some pictures or texts."""

import asyncio
from collections.abc import Callable

from textual.content import Content

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.event.jury import Jury
from tourney.event.open_event import session_of
from tourney.tui.dialogs.compare import LEFT, RIGHT, SCROLL, UNDO, Compare
from tourney.tui.hosting import RunningServer, hosting_of
from tourney.tui.keys import Key, bind, in_turn
from tourney.tui.widgets.bars import KeyBar
from tourney.views.judging import Picked

_BROWSER = Key("b", "browser", "sharper, in a browser", "browser")
_QUIT = Key("q,escape", "close", "quit")
_DONE, _GO_ON = Key("enter", "done", "done"), Key("g", "go_on", "go on to the next place", "go on")
_ASKING = (LEFT, RIGHT, UNDO, _BROWSER, _QUIT)
_LOOK_EVERY_SECONDS = 0.4


class Pick(Compare, inherit_bindings=False):
    """It stops at each place that is settled, and goes on when asked to."""

    KEYS = _ASKING
    BINDINGS = bind([*_ASKING, *SCROLL, _DONE, _GO_ON])

    def __init__(self, event: Event, when_done: Callable[[], object] = lambda: None) -> None:
        super().__init__(event, Jury(event).panel()[0].name, lambda action: asyncio.to_thread(action, event))
        self.heading = event.settings.name
        self._when_done = when_done
        self._wanted = 1  # places
        self._server: RunningServer | None = None
        self._revision: object = None

    def on_mount(self) -> None:  # type: ignore[override]
        self.set_interval(_LOOK_EVERY_SECONDS, self._follow_the_browser)
        self.call_after_refresh(self.refuse, " ".join(self.event.import_remarks))

    async def on_unmount(self) -> None:
        if self._server is not None:
            await asyncio.to_thread(self._server.stop)

    async def load(self, told: str = "") -> None:
        picked = await asyncio.to_thread(Picked.read, self.event)
        if len(picked.placed) < self._wanted:
            await super().load()
        else:
            self.pair = None
        if self.pair is None:
            await self.show(*[(picked.first_id, "★ ")] if picked.first_id else ())
        self.status.update(Content(picked.question if self.pair else picked.answer))
        answered = (_DONE, UNDO) if picked.whole else (_DONE, _GO_ON, UNDO)
        self.query_one(KeyBar).keys = _ASKING if self.pair else answered
        self._revision = session_of(self.event).revision

    def ran_out(self) -> None:
        """What is settled stays on show."""

    async def action_go_on(self) -> None:
        picked = await asyncio.to_thread(Picked.read, self.event)
        self._wanted = len(picked.placed) + 1
        await self.load()

    async def action_undo(self) -> None:
        if not await asyncio.to_thread(self.event.votes):
            raise TourneyError("You have not answered anything yet.")
        await self.act(Event.undo)
        await self.action_go_on()

    def action_done(self) -> None:
        if self.pair is None:
            self.action_close()

    def action_close(self) -> None:
        super().action_close()
        self._when_done()

    async def action_browser(self) -> None:
        if (hosting := hosting_of(self.app)) is None:
            raise TourneyError("This app was started without a web server.")
        self._server = self._server or await asyncio.to_thread(hosting.start, self.event, 0, None)
        url = await asyncio.to_thread(hosting.own_page, self.event, self._server.url, self.judge)
        self.app.open_url(url)
        self.status.update(Content(f"On this computer only: {url}"))
        self._revision = session_of(self.event).revision

    def _follow_the_browser(self) -> None:
        if self._server is not None and self._revision != session_of(self.event).revision:
            in_turn(self.app, self.load)
