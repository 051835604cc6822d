"""The roster."""

from textual.app import ComposeResult
from textual.content import Content

from tourney.api import Event
from tourney.domain.player import Player, Status
from tourney.domain.wording import count
from tourney.tui.desk import Desk
from tourney.tui.keys import Key
from tourney.tui.panes.player_rows import PlayerRowsPane
from tourney.tui.player_keys import CHECK, EDIT, WITHDRAW
from tourney.tui.widgets.cells import Cell, widest
from tourney.tui.widgets.table import Column, Table, spare

NEXT = Key("n", "", "next round", "next")
_TONES = {Status.ACTIVE: "good", Status.ABSENT: "warning", Status.WITHDRAWN: "muted"}


class PlayersPane(PlayerRowsPane):
    TITLE = "Players"
    SHORTCUT = "p"
    KEYS = (Key("a", "", "add"), Key("i", "", "import"), CHECK, WITHDRAW, Key("o", "", "more"), NEXT, EDIT)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Player] = Table(self._columns, empty="Press a to type names, i for a file, or paste a list.")
        self._players: list[Player] = []

    def compose(self) -> ComposeResult:
        yield self.table

    async def catch_up(self) -> None:
        known = {player.id for player in self._players}
        self._players = await self.desk.read(Event.players)
        self.table.show(self._players, identity=lambda player: player.id)
        if known and len(self._players) == len(known) + 1:
            self.table.select(lambda player: player.id not in known)
        here = sum(player.status == Status.ACTIVE for player in self._players)
        away = f", {here:,} here" if here < len(self._players) else ""
        self.table.border_title = Content(count(len(self._players), "player") + away)

    def _columns(self, width: int) -> list[Column[Player]]:
        name_width = widest((player.name for player in self._players), 20, spare(width, 5, 6, 24))
        return [
            Column("No.", 5, lambda player: [(str(player.id), "muted")], ">"),
            Column("Player", name_width, lambda p: [(p.name, "muted" if p.status == Status.WITHDRAWN else "")]),
            Column("Rating", 6, lambda player: str(player.rating or ""), ">"),
            Column("Status", spare(width, 5, 6, name_width), _presence),
        ]


def _presence(player: Player) -> Cell:
    return [(player.presence, _TONES[player.status])]
