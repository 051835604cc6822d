"""Who changed what, and when."""

from tourney.api import Event
from tourney.domain.change import Action, Change
from tourney.domain.errors import TourneyError
from tourney.event.open_event import session_of
from tourney.tui.desk import Desk
from tourney.tui.keys import Key, bind
from tourney.tui.panes.pane import Pane
from tourney.tui.widgets.table import Table
from tourney.views.lists import history_sheet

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
        self.table: Table[Action] = Table()

    async def catch_up(self) -> None:
        actions = await self.desk.read(lambda event: event.history(_SHOWN))
        self.table.show(history_sheet(actions))
        self.table.entitle("History, newest first", "tourney history lists the earlier ones" * (len(actions) == _SHOWN))

    async def action_undo_anyones(self) -> None:
        seen = self.desk.room.revision

        def undo(event: Event) -> Change:
            with event.batch():
                if session_of(event).revision != seen:
                    raise TourneyError("The event has changed again. Look at the history, then try once more.")
                return event.undo()

        await self.desk.confirm("Undo this?", "undo", undo)

    def action_show_in_full(self) -> None:
        if (action := self.table.selected) is not None:
            self.desk.tell(f"{action.at.astimezone():%d %b %Y %H:%M:%S}, {action.who}: {action.summary}.")
