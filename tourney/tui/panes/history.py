"""Who changed what, and when."""

from textual.app import ComposeResult
from textual.content import Content

from tourney.api import Event
from tourney.domain.change import Action, Change
from tourney.domain.errors import TourneyError
from tourney.tui.desk import Desk
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import Pane
from tourney.tui.widgets.cells import clipped, widest
from tourney.tui.widgets.table import Column, Table, spare

_SHOWN = 1000


class HistoryPane(Pane):
    TITLE = "History"
    SHORTCUT = "h"
    KEYS = (
        Key("x", "undo_anyones", "undo anyone's", help="Undo the last action even if someone else took it"),
        Key("U", "", "redo"),
    )
    BINDINGS = bind([KEYS[0], Key("enter", "show_in_full")])

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.table: Table[Action] = Table(self._columns)
        self._actions: list[Action] = []

    def compose(self) -> ComposeResult:
        yield self.table

    async def catch_up(self) -> None:
        self._actions = await self.desk.read(lambda event: event.history(_SHOWN))
        self.table.show(self._actions)
        self.table.border_title = Content("History, newest first")
        cut = len(self._actions) == _SHOWN
        self.table.border_subtitle = Content("tourney history lists the earlier ones" if cut else "")

    async def action_undo_anyones(self) -> None:
        seen = self.desk.floor.revision

        def undo(event: Event) -> Change:
            with event.batch():
                if event.revision != seen:
                    raise TourneyError("The event has changed again. Look at the history, then try once more.")
                return event.undo()

        await self.desk.confirm("Undo this?", "undo", undo)

    def action_show_in_full(self) -> None:
        if (action := self.table.selected) is not None:
            self.desk.tell(f"{action.at.astimezone():%d %b %Y %H:%M:%S}, {action.who}: {action.summary}.")

    def _columns(self, width: int) -> list[Column[Action]]:
        who = widest((action.who for action in self._actions), 3, width // 4)
        what = spare(width, 12, who)
        return [
            Column("When", 12, lambda action: [(f"{action.at.astimezone():%d %b %H:%M}", "muted")]),
            Column("What", what, lambda action: clipped(action.summary, what)),
            Column("Who", who, lambda action: [(action.who, "muted")]),
        ]
