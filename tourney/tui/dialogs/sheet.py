"""A table to look through, with its verdict and warnings, and keys that may act on the row at the cursor."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Generic

from textual.widgets import Static

from tourney.domain.values import frozen
from tourney.tui.dialogs.dialog import CLOSE, Dialog, prose
from tourney.tui.keys import Key
from tourney.tui.widgets.table import Table
from tourney.views.sheet import Row, Sheet


@frozen
class RowOption(Generic[Row]):
    key: str
    label: str
    run: Callable[[Row | None], Awaitable[object]]


class SheetDialog(Dialog[RowOption[Row]]):
    def __init__(
        self, title: str, sheet: Sheet[Row], options: Sequence[RowOption[Row]], empty: str = "", told: str = ""
    ) -> None:
        """`told` is what the last action did, since the dialog hides the message line."""
        self._table: Table[Row] = Table(empty=empty)
        self._table.show(sheet)
        self._options = options
        above: list[Static] = [prose(text, look) for text, look in ((told, "emphasis"), (sheet.verdict, "")) if text]
        above += [prose("\n".join(sheet.warnings), "note")] * bool(sheet.warnings)
        super().__init__(title, *above, self._table, then=lambda option: option.run(self._table.selected))
        self.own_keys = [Key(each.key, f"pick({place})", each.label) for place, each in enumerate(options)]
        self.keys = (*self.own_keys, CLOSE)

    async def action_pick(self, position: int) -> None:
        await self.answer(self._options[position])
