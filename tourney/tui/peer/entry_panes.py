"""The tabs whose rows are entries: the list of them, and the standings."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult
from textual.content import Content

from tourney.api import Event
from tourney.domain.errors import TourneyError
from tourney.domain.player import Player, Status
from tourney.domain.wording import count
from tourney.tui.desk import Desk
from tourney.tui.dialogs.find import Found
from tourney.tui.flows.players import current
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import Pane
from tourney.tui.peer import flows
from tourney.tui.peer.ranks_table import RanksTable
from tourney.tui.widgets.cells import Cell, clipped, widest
from tourney.tui.widgets.notes import Notes
from tourney.tui.widgets.table import Column, Table, spare

DETAIL = Key("enter", "entry('detail')", "details", help="Who graded it, and how they placed it")
EDIT = Key("t", "entry('edit')", "title and link", "title", help="Edit its title, its link or the name")
WITHDRAW = Key("w", "entry('withdraw')", "withdraw", help="Withdraw, or bring back")
REMOVE = Key("delete,backspace", "entry('remove')", shown="del", help="Remove an entry that was added by mistake")
ENTRY_KEYS = (DETAIL, EDIT, WITHDRAW, REMOVE)

_FLOWS: dict[str, Callable[[Desk, Player], Awaitable[None]]] = {
    "detail": lambda desk, player: flows.detail(desk, player.id),
    "edit": flows.edit,
    "withdraw": flows.withdraw,
    "remove": flows.remove,
}


class EntryRowsPane(Pane):
    BINDINGS = bind(ENTRY_KEYS)

    async def action_entry(self, flow: str) -> None:
        if self.table.selected is None:
            raise TourneyError("There are no entries yet. Press a to add some.")
        await _FLOWS[flow](self.desk, await current(self.desk, self.table.selected.id))

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda row: bool(row.id == found.player.id))


class EntriesPane(EntryRowsPane):
    TITLE = "Entries"
    SHORTCUT = "e"
    KEYS = (Key("a", "", "add"), Key("i", "", "import"), EDIT, WITHDRAW)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Player] = Table(self._columns, empty="Press a to type names, i for a file, or paste a list.")
        self._entries: list[Player] = []

    def compose(self) -> ComposeResult:
        yield self.table

    async def catch_up(self) -> None:
        self._entries = await self.desk.read(Event.players)
        self.table.show(self._entries, identity=lambda entry: entry.id)
        self.table.border_title = Content(count(len(self._entries), "entry", "entries"))
        ready = self._entries and not await self.desk.read(Event.assigned_bundles)
        self.table.border_subtitle = Content("when every entry is in, n assigns the bundles" if ready else "")

    def _columns(self, width: int) -> list[Column[Player]]:
        name = widest((entry.name for entry in self._entries), 12, width // 3)
        title = widest((entry.title or "" for entry in self._entries), 12, width // 3)
        link = spare(width, name, title)
        return [
            Column("Name", name, lambda e: [(e.name, "muted" if e.status == Status.WITHDRAWN else "")]),
            Column("Title", title, _title),
            Column("Link", link, lambda entry: [(clipped(entry.link or "", link), "muted")]),
        ]


def _title(entry: Player) -> Cell:
    return [("withdrawn", "warning")] if entry.status == Status.WITHDRAWN else entry.title or ""


class RanksPane(EntryRowsPane):
    TITLE = "Standings"
    SHORTCUT = "s"
    KEYS = (DETAIL,)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: RanksTable = RanksTable()
        self._notes = Notes()

    def compose(self) -> ComposeResult:
        yield self.table
        yield self._notes

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is None:
            return
        self.table.show_standings(standings)
        self.table.border_title = Content("Standings")
        modelled = any(entry.rank_range for entry in standings)
        self.table.border_subtitle = Content("bars are a model's 95% estimates, not guarantees" * modelled)
        self._notes.show(standings.notes)
