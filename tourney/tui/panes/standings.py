"""The standings in full, with their notes."""

from textual.app import ComposeResult
from textual.content import Content

from tourney.domain.wording import percent
from tourney.tui.desk import Desk
from tourney.tui.panes.player_rows import PlayerRowsPane
from tourney.tui.player_keys import DETAIL, OPTIONS
from tourney.tui.widgets.notes import Notes
from tourney.tui.widgets.standings_table import StandingsTable


class StandingsPane(PlayerRowsPane):
    TITLE = "Standings"
    SHORTCUT = "s"
    KEYS = (DETAIL, OPTIONS)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: StandingsTable = StandingsTable()
        self._notes = Notes()

    def compose(self) -> ComposeResult:
        yield self.table
        yield self._notes

    def show_standings(self) -> None:
        if (standings := self.desk.standings) is None:
            return
        self.table.show_standings(standings)
        self.table.border_title = Content("Standings")
        self.table.border_subtitle = Content(
            f"all bars hold together at {percent(standings.confidence or 0)} confidence"
            if standings.guaranteed_bounds
            else "bars are a model's 95% estimates, not guarantees"
        )
        self._notes.show(standings.notes)
