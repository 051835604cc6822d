"""The event screen, with keys that let simulated players play."""

import asyncio
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from tourney.api import Event
from tourney.tui.demo import play_rounds
from tourney.tui.event_screen import EventScreen
from tourney.tui.keys import Key, bind
from tourney.tui.queueing import in_turn
from tourney.tui.widgets.key_bar import KeyBar

KEYS = (
    Key("space", "play_round", "simulate a round", help="Simulated players play a round"),
    Key("z", "play_on", "play to the end, or pause", help="They play on to the end; again to pause"),
)
_SECONDS_A_STEP = 0.12
_PAUSE_AT_ELIMINATION = 0.7
_SPEED_UP_EVERY = 50  # rounds, so that a close finish does not keep a newcomer waiting


class DemoScreen(EventScreen):
    BINDINGS = bind(KEYS)

    def __init__(self, event: Event) -> None:
        super().__init__(event, "These players are invented. Key in their results, or let them play.")
        self._playing = False

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyBar(KEYS).add_class("demo")

    def saved_label(self) -> Content:
        return Content.styled("demo", "$accent")

    def help_sections(self) -> dict[str, Sequence[Key]]:
        return {"This demo": KEYS, **super().help_sections()}

    async def action_play_round(self) -> None:
        self._playing = False
        self.desk.follow_play()
        await self.desk.act(play_rounds)

    async def action_play_on(self) -> None:
        self._playing = not self._playing
        self.workers.cancel_group(self, "demo")
        await self._play_on()

    async def _play_on(self) -> None:
        if not self._playing:
            return
        self._playing = False  # It stays so if the step is refused.
        self.desk.follow_play()
        rounds = 1 + self.desk.floor.last_round // _SPEED_UP_EVERY
        change = await self.desk.act(partial(play_rounds, rounds=rounds))
        if not self.desk.floor.finished and self.is_active:
            self._playing = True
            self.run_worker(self._after(_PAUSE_AT_ELIMINATION if change.went_out else _SECONDS_A_STEP), group="demo")

    async def _after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        in_turn(self.app, self._play_on)
