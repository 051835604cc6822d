"""Two entries side by side, and one key for the better. It goes on to the judge's next pair by itself."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tourney.api import Event
from tourney.domain.anonymity import without_names
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Pair, Showing, VoteChoice
from tourney.event.jury import Jury
from tourney.formats.format import ANONYMOUS
from tourney.tui.dialogs.dialog import CLOSE, Dialog
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.picture import Picture

Act = Callable[[Callable[[Event], Change]], Awaitable[Change]]
LEFT = Key("left,1", "choose('a')", "the left", shown="←", help="The left one is better. 1 does the same")
RIGHT = Key("right,2", "choose('b')", "the right", shown="→", help="The right one is better. 2 does the same")
UNDO = Key("u", "undo", "undo", help="Take back the last vote")
SCROLL = (Key("down", "scroll(3)", shown="↑↓", help="Scroll both texts"), Key("up", "scroll(-3)"))
COMPARING_KEYS = (
    *(LEFT, RIGHT),
    Key("t", "choose('tie')", "level", help="Neither is better"),
    Key("s", "choose('skip')", "skip", help="The judge cannot compare these two, and is not asked again"),
    *(UNDO, *SCROLL),
)


class ComparedEntry(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.picture, self._words = Picture(), Static()
        self.page = VerticalScroll(self._words, can_focus=False)

    def compose(self) -> ComposeResult:
        yield self.picture
        yield self.page

    def show(self, title: str, showing: Showing, picture: bytes) -> None:
        entry = showing.entry
        about = (entry.title, "bold"), (entry.location, "$accent"), (entry.description, ""), (entry.link, "$muted")
        parts = [Content.styled(text, look) for text, look in (*about, (showing.text, "")) if text]
        self.border_title = Content(title)
        self.picture.show(picture)
        if not (parts or picture):
            parts = [Content.styled(entry.name, "bold")]
        self._words.update(Content("\n").join(parts))
        self.page.display = bool(parts)
        self.page.set_class(bool(picture) and not showing.text, "caption")
        self.page.scroll_home(animate=False)


class Compare(Dialog[None]):
    KEYS: ClassVar[Sequence[Key]] = (*COMPARING_KEYS, CLOSE)
    BINDINGS = bind(KEYS)

    def __init__(self, event: Event, judge: str, act: Act) -> None:
        self.event, self.judge, self.act = event, judge, act
        self.pair: Pair | None = None
        self.sides, self.status = (ComparedEntry(), ComparedEntry()), Static(classes="status")
        self._taken = 0  # votes, since it was opened
        super().__init__(f"{judge}: which is better?", self.status, Horizontal(*self.sides))

    async def on_mount(self) -> None:  # type: ignore[override]
        await self.load()

    async def load(self, told: str = "") -> None:
        self.pair = pair = await asyncio.to_thread(self.event.next_pair, self.judge)
        await self.show(*[(pair.a_id, "← "), (pair.b_id, "→ ")] if pair else ())
        self.status.update(Content(told))
        if pair is None:
            self.ran_out()

    def ran_out(self) -> None:
        self.action_close()

    async def show(self, *entries: tuple[int, str]) -> None:
        def read(entry_id: int, code: str) -> tuple[Showing, bytes]:
            showing = Jury(self.event).showing(entry_id)
            picture = Jury(self.event).picture(showing.picture) if showing.picture else b""
            return without_names(showing, code) if self.event.settings[ANONYMOUS] else showing, picture

        async def prepare(place: int, entry_id: int) -> tuple[Showing, bytes]:
            showing, picture = await asyncio.to_thread(read, entry_id, f"Entry {'AB'[place]}")
            await self.sides[place].picture.prepare(picture)
            return showing, picture

        # Both are ready before either changes, so that the screen is painted once.
        ready = await asyncio.gather(*(prepare(place, entry_id) for place, (entry_id, _) in enumerate(entries)))
        for side, (_, sign), (showing, picture) in zip(self.sides, entries, ready, strict=False):
            side.show(sign + showing.entry.name, showing, picture)
        for place, side in enumerate(self.sides):
            side.display = place < len(entries)
        self.refuse("")

    async def action_choose(self, choice: str) -> None:
        if (pair := self.pair) is None:
            return
        try:
            change = await self.act(lambda event: Jury(event).choose(pair.id, VoteChoice(choice)))
        except TourneyError:
            await self.load()  # It may have been answered on the phone, or have lapsed.
            raise
        self._taken += 1
        await self.load("Saved." if self.event.settings[ANONYMOUS] else str(change))

    async def action_undo(self) -> None:
        if not self._taken:
            raise TourneyError("No vote has been taken here yet. To correct an earlier one, press v on the judge.")
        await self.act(lambda event: event.undo(own_only=True))
        self._taken -= 1
        await self.load("Took back the last vote.")

    def action_scroll(self, lines: int) -> None:
        for side in self.sides:
            side.page.scroll_relative(y=lines, animate=False)
