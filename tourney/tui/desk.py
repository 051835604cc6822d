"""The organizer's desk: runs actions off the screen's thread, and keeps what the screen shows up to date."""

import asyncio
import threading
import time
from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any, Protocol, TypeVar

from textual.app import App

from tourney.api import Event
from tourney.domain.change import About, Change
from tourney.domain.clock import Clock
from tourney.domain.errors import TourneyError
from tourney.domain.match import Match
from tourney.domain.offers import Offer
from tourney.domain.settings import Settings
from tourney.domain.standing import Standings
from tourney.domain.values import frozen
from tourney.domain.waiting import CALLED_OFF, watching
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.event.phones import Phones
from tourney.formats import FORMATS
from tourney.formats.format import Format
from tourney.tui.dialogs.choice import Confirm, Step
from tourney.tui.dialogs.dialog import Dialog, ask
from tourney.tui.keystrokes import Keystrokes
from tourney.views.games import GameLists
from tourney.views.scores import Scores
from tourney.views.sheet import Basis
from tourney.views.stages import Stages

Value = TypeVar("Value")
Action = Callable[[Event], Change]
_SUGGESTED, _LATEST = 3, 30


@frozen
class Room:
    """The room at one moment. It is quick to read, unlike the standings."""

    revision: tuple[int, int]
    settings: Settings
    stages: Stages
    offers: frozenset[Offer]
    started: bool
    finished: bool  # It takes nothing more.
    has_verdict: bool  # A ladder may have one, and play on.
    current_round: int
    last_round: int
    shown_round: int
    matches: list[Match]  # of the round shown, and in a bracket of the later rounds too
    postponed: list[Match]  # from other rounds
    clock: Clock | None
    disputed: frozenset[int]  # match ids
    reports: str  # what the phones have sent that waits for the organizer, in a few words
    draws_ahead: bool
    games: GameLists | None  # in free order, where the rounds are 0 and the matches are those booked

    @classmethod
    def read(cls, event: Event, browsing: int | None) -> "Room":
        with session_of(event).reading():  # at one instant, or it could be half of one stage and half of the next
            return cls._read(event, browsing)

    @classmethod
    def _read(cls, event: Event, browsing: int | None) -> "Room":
        revision = session_of(event).revision
        games = GameLists.read(event, _SUGGESTED, _LATEST) if Office(event).offers(Offer.FREE_ORDER) else None
        current, last = (0, 0) if games else (Office(event).current_round(), event.round)
        reports = Phones(event).reports_in_brief()
        shown = min(browsing or current, last)
        at_once = Office(event).offers(Offer.BRACKET) and shown == current
        matches = games.booked if games else event.matches(None if at_once else shown) if shown else []
        return cls(
            revision=revision,
            settings=event.settings,
            stages=Stages(event.stages()),
            offers=frozenset(filter(Office(event).offers, Offer)),
            started=Office(event).started,
            finished=Office(event).closed,
            has_verdict=event.finished,
            current_round=current,
            last_round=last,
            shown_round=shown,
            matches=matches,
            postponed=[match for match in event.postponed() if match.round < shown == current],
            clock=event.clock(),
            disputed=frozenset(report.match.id for report in (event.reports() if reports else ()) if report.disputed),
            reports=reports,
            draws_ahead=Office(event).draws_ahead(),
            games=games,
        )

    @cached_property
    def scores(self) -> Scores:
        return Scores.of(self.stages.all)

    @cached_property
    def open_matches(self) -> list[Match]:
        return [] if self.finished or self.stages.between else [match for match in self.matches if match.is_open]


class StaleError(TourneyError):
    """A refusal because the screen was behind the file."""

    title = "The event has just changed"


class Watcher(Protocol):
    async def show_floor(self) -> None: ...
    def show_standings(self) -> None: ...
    def tell(self, message: str, tone: str = "") -> None: ...


class Desk:
    def __init__(self, app: App[Any], event: Event, watcher: Watcher) -> None:
        self.app = app
        self.event = event
        self.room = Room.read(event, None)
        self.standings: Standings | None = None
        self.standings_revision: object = None
        self.drawn = Basis.ESTIMATE  # whose bars and bands are shown
        self.save_failed = False
        self.acting = False  # the room being shown follows from the organizer's own action
        self.watcher = watcher
        self.keystrokes = Keystrokes()
        self._browsing: int | None = None
        self._call_off: Callable[[], None] | None = None
        self._standings_wanted = asyncio.Event()
        self._standings_wanted.set()

    def offers(self, offer: Offer | None) -> bool:
        return offer is None or offer in self.room.offers

    @property
    def format(self) -> Format:
        return FORMATS[self.room.settings.format]

    @property
    def wants_scores(self) -> bool:
        return self.room.settings.evidence == "scores"

    async def read(self, question: Callable[[Event], Value]) -> Value:
        return await asyncio.to_thread(question, self.event)

    async def act(self, action: Action) -> Change:
        """The change shows only once it is on disk."""
        change, room = await self.with_progress(lambda event: (action(event), Room.read(event, self._browsing)))
        self.save_failed = False
        self.acting = True
        try:
            await self._show(room)
        finally:
            self.acting = False
        self.tell(str(change), "notable" if change.went_out or change.came_back else "")
        if reasons := change.says(About.PAIR_AGAIN):
            title = f"Pair round {room.current_round} again?"
            text = f"{' '.join(reasons)} If games have begun, press Esc to keep the pairings."
            await self.ask(Confirm(title, text, "pair again", self._pair_again))
        return change

    async def _pair_again(self) -> None:
        self.follow_play()
        await self.act(Event.redraw)

    async def rehearse(self, action: Callable[[Event], Value]) -> Value:
        return await self.with_progress(lambda event: session_of(event).rehearse(lambda: action(event)))

    async def with_progress(self, work: Callable[[Event], Value]) -> Value:
        """Slow work shows its progress, until `call_off`."""
        loop, called_off = asyncio.get_running_loop(), threading.Event()
        shown = False

        def show(message: str) -> None:
            nonlocal shown
            shown = True
            self.tell(message)
            if isinstance(self.app.screen, Dialog):
                self.app.screen.refuse(message)

        def show_progress(progress: str) -> None:
            self._call_off = called_off.set
            show(f"{progress} Esc cancels.")

        def watcher(progress: str) -> None:
            if called_off.is_set():
                raise TourneyError(CALLED_OFF)
            loop.call_soon_threadsafe(show_progress, progress)

        async def count_the_seconds() -> None:
            """For work that tells nothing of itself, such as waiting for another program."""
            for seconds in count(1):
                await asyncio.sleep(1)
                if self._call_off is None:
                    show(f"Working, {seconds} s.")

        counting = asyncio.create_task(count_the_seconds())
        try:
            with watching(watcher):
                return await self.read(work)
        finally:
            counting.cancel()
            called_off.set()
            self._call_off = None
            if shown and self.app.is_running:
                show("")

    def call_off(self) -> bool:
        """Whether there was slow work to stop."""
        if self._call_off is not None:
            self._call_off()
        return self._call_off is not None

    async def confirm(self, title: str, verb: str, action: Action, then: Step | None = None) -> None:
        """Show what an action would change, and take it only if the organizer agrees."""
        preview = await self.rehearse(action)

        async def apply() -> None:
            await self.act(action)
            if then is not None:
                await then()

        nothing = ["Nobody goes out or comes back."] if self.offers(Offer.REINSTATING) else []
        lines = [f"{preview.summary}.", *(preview.consequences or nothing)]
        text = "Nothing has changed yet. This is what would happen:\n" + "".join(f"\n• {line}" for line in lines)
        await self.ask(Confirm(title, text, verb, apply))

    async def ask(self, dialog: Dialog[Any]) -> None:
        await ask(self.app, dialog)

    def tell(self, message: str, tone: str = "") -> None:
        self.watcher.tell(message, tone)

    async def browse(self, round_: int | None) -> None:
        """Show this round; None follows the one being played."""
        self._browsing = None if round_ == self.room.current_round else round_
        await self.reload()

    def follow_play(self) -> None:
        """From the next action on, show the round being played."""
        self._browsing = None

    async def reload(self) -> None:
        await self._show(await self.read(lambda event: Room.read(event, self._browsing)))

    async def changed_elsewhere(self) -> bool:
        return await self.read(lambda event: session_of(event).revision) != self.room.revision

    async def notice_others(self) -> None:
        before = self.room.revision[0]
        await self.reload()
        # A pending report changes the file, but not its history.
        if self.room.revision[0] != before and (latest := await self.read(lambda event: event.history(1))):
            self.tell(f"Meanwhile, {latest[0].who}: {latest[0].summary}.", "news")

    async def fresh_standings(self, in_background: bool = False) -> Standings:
        if self.standings is None or self.standings_revision != self.room.revision:
            revision = self.room.revision
            standings = await (self.read if in_background else self.with_progress)(Event.standings)
            # A slower, older request must not replace a newer answer.
            if self.standings_revision != self.room.revision:
                self.standings, self.standings_revision = standings, revision
                self.watcher.show_standings()
            return standings
        return self.standings

    async def keep_standings_fresh(self) -> None:
        """Runs for as long as the event is open. The longer the statistics take, the more they give way to keys."""
        took = 0.0
        while True:
            await self._standings_wanted.wait()
            await asyncio.sleep(min(3 * took, 1))
            self._standings_wanted.clear()
            started = time.monotonic()
            try:
                await self.fresh_standings(in_background=True)
            except TourneyError as refusal:
                self.tell(str(refusal), "refusal")
            took = time.monotonic() - started

    async def _show(self, room: Room) -> None:
        if room.revision != self.room.revision:
            self._standings_wanted.set()
        self.room = room
        await self.watcher.show_floor()
