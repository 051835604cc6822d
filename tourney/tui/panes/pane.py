"""What the event screen expects of a tab."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Container

from tourney.domain.errors import TourneyError
from tourney.domain.offers import Offer
from tourney.tui.desk import Desk
from tourney.tui.dialogs.choice import Option
from tourney.tui.dialogs.find import Found
from tourney.tui.flows import players, roster
from tourney.tui.keys import PLAYER_KEYS, Key, bind
from tourney.tui.widgets.table import Table


class Pane(Container):
    """Only the tab in view is kept up to date; another catches up when it is opened."""

    TITLE: str
    SHORTCUT: str
    NEEDS: ClassVar[Offer | None] = None  # The tab is there only if the stage offers this.
    KEYS: ClassVar[Sequence[Key]] = ()

    table: Table[Any]  # holds the keyboard's focus

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    def compose(self) -> ComposeResult:
        yield self.table

    def bar_keys(self) -> Sequence[Key]:
        return self.KEYS

    async def catch_up(self) -> None:
        """The matches or the roster may have changed."""

    def show_standings(self) -> None:
        """New standings have been worked out."""

    async def look_up(self, found: Found) -> None:
        if not self.go_to(found):
            await players.detail(self.desk, found.player)

    def go_to(self, found: Found) -> bool:
        """Put the cursor on a player, if this tab shows them."""
        return False


class ResultsPane(Pane):
    """The first tab, where a stage's results go in. It gives the whole screen its words."""

    KEY_SECTIONS: ClassVar[Mapping[str, Sequence[Key]]]
    READING: ClassVar[Mapping[str, str]]  # how to read the standings
    ANYWHERE: ClassVar[Sequence[Key]]  # the screen's keys that depend on the stage

    async def next_step(self) -> None:
        raise NotImplementedError

    def facts(self) -> list[str]:
        """For the headline."""
        raise NotImplementedError

    def menu_options(self) -> list[Option]:
        raise NotImplementedError

    async def take_file(self) -> None:
        await roster.import_file(self.desk)

    async def take_paste(self, text: str) -> None:
        await roster.paste(self.desk, text)


class PlayerRowsPane(Pane):
    """A tab whose rows are players."""

    BINDINGS = bind(PLAYER_KEYS)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        # A slip onto Backspace must not delete a player where the help never mentions it.
        needs: dict[object, Offer] = {("remove",): Offer.ENTRIES, ("attach",): Offer.VOTES}
        return self.desk.offers(needs.get(parameters))

    async def action_player(self, flow: str) -> None:
        if self.table.selected is None:
            raise TourneyError(f"There are no {self.desk.format.entrant[1]} yet. Press a to add some.")
        await players.run(self.desk, self.table.selected.id, flow)

    def go_to(self, found: Found) -> bool:
        return self.table.select(lambda row: bool(row.id == found.player.id))
