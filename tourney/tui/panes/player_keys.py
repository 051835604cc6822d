"""The keys of every tab whose rows are players."""

from collections.abc import Awaitable, Callable

from tourney.domain.errors import TourneyError
from tourney.domain.player import Player
from tourney.tui.desk import Desk
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import players
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import Pane

DETAIL = Key("enter", "player('detail')", "details", help="The player's matches, and why they stand where they do")
EDIT = Key("e", "player('edit')", "edit", help="Rename, rate, or fix a table")
CHECK = Key("c", "player('check')", "check in/out", "in/out", help="Check in or out. Nobody checked out is paired")
SKIP = Key("k", "player('skip')", help="Skip the next round, or play it after all")
WITHDRAW = Key("w", "player('withdraw')", "withdraw", help="Withdraw, or bring back")
OPTIONS = Key("o", "player('menu')", "options", help="All options, such as reinstating or removing")
PLAYER_KEYS = (DETAIL, EDIT, CHECK, SKIP, WITHDRAW, OPTIONS)

_FLOWS: dict[str, Callable[[Desk, Player], Awaitable[None]]] = {
    "detail": players.detail,
    "edit": players.edit,
    "check": players.check,
    "skip": players.skip,
    "withdraw": players.withdraw,
    "menu": players.menu,
}


class PlayerRowsPane(Pane):
    BINDINGS = bind(PLAYER_KEYS)

    async def action_player(self, flow: str) -> None:
        if self.table.selected is None:
            raise TourneyError("There are no players yet. Press a to add some.")
        await _FLOWS[flow](self.desk, await players.current(self.desk, self.table.selected.id))

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda row: bool(row.id == found.player.id))
