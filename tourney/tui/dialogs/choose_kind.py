"""The first question of a new event."""

from collections.abc import Awaitable, Callable
from operator import attrgetter

from textual.content import Content

from tourney.formats.event_kinds import EVENT_KINDS, EventKind
from tourney.tui.dialogs.dialog import CANCEL, Dialog, prose
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Column, Sheet

_OTHER = EventKind(
    "Something else",
    "Compare all the formats",
    "Give the players and the time you have. The app simulates events like yours, and shows how often each format "
    "crowns the strongest.",
    "",
)
_KEYS = dict(zip("123456789j", EVENT_KINDS, strict=False)) | {"0": _OTHER}


class ChooseKind(Dialog[EventKind]):
    KEYS = (Key("enter", "choose", "choose"), CANCEL)
    BINDINGS = bind([*KEYS, *(Key(key, f"pick('{key}')") for key in _KEYS)])

    def __init__(self, then: Callable[[EventKind], Awaitable[None]], other: Callable[[], Awaitable[None]]) -> None:
        self._table: Table[EventKind] = Table(header=False, menu=True)
        self._rules = prose("", "emphasis")
        super().__init__(
            "New event: what kind?",
            self._table,
            self._rules,
            then=lambda kind: other() if kind is _OTHER else then(kind),
        )
        kinds, key_of = [*EVENT_KINDS, _OTHER], {kind.title: key for key, kind in _KEYS.items()}
        columns = [
            Column[EventKind]("Key", lambda kind: key_of.get(kind.title, ""), tone="accent"),
            Column[EventKind]("Kind", attrgetter("title")),
            Column[EventKind]("About", attrgetter("about"), tone="muted", cut="end"),
        ]
        self._table.show(Sheet(columns, kinds))
        self._table.styles.height = len(kinds)
        self.on_table_moved()

    def on_table_moved(self) -> None:
        if self._table.selected is not None:
            self._rules.update(Content(self._table.selected.rules))

    async def action_choose(self) -> None:
        if self._table.selected is not None:
            await self.answer(self._table.selected)

    async def action_pick(self, key: str) -> None:
        await self.answer(_KEYS[key])
