"""A tab whose rows are players."""

from tourney.domain.errors import TourneyError
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import players
from tourney.tui.keys import bind
from tourney.tui.panes.pane import Pane
from tourney.tui.player_keys import PLAYER_KEYS


class PlayerRowsPane(Pane):
    BINDINGS = bind(PLAYER_KEYS)

    async def action_player(self, flow: str) -> None:
        if self.table.selected is None:
            raise TourneyError("There are no players yet. Press a to add some.")
        await players.run(self.desk, self.table.selected.id, flow)

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda row: bool(row.id == found.player.id))
