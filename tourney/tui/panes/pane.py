"""What the event screen expects of a tab."""

from collections.abc import Sequence
from typing import Any, ClassVar

from textual.containers import Container

from tourney.tui.desk import Desk
from tourney.tui.dialogs.find import Found
from tourney.tui.keys import Key
from tourney.tui.widgets.table import Table


class Pane(Container):
    """Only the tab in view is kept up to date; another catches up when it is opened."""

    TITLE: ClassVar[str]
    SHORTCUT: ClassVar[str]
    KEYS: ClassVar[Sequence[Key]] = ()

    table: Table[Any]  # holds the keyboard's focus

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk

    async def catch_up(self) -> None:
        """The matches or the roster may have changed."""

    def show_standings(self) -> None:
        """New standings have been worked out."""

    def go_to(self, found: Found) -> bool:
        """Put the cursor on a player, if this tab shows them."""
        return False
