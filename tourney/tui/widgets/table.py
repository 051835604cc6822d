"""The house table. It draws only the lines in view, so its speed does not depend on its length."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Generic

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tourney.domain.values import frozen
from tourney.tui.keys import Key, bind
from tourney.tui.widgets.cells import FittedColumn, banner_line, fitted, lay_out
from tourney.views.sheet import GAP, TONES, Piece, Row, Sheet

MARGIN = 2  # holds the cursor's mark, which shows without colour too


@frozen
class Divider:
    text: str


class Table(ScrollView, Generic[Row], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"table--{name}" for name in (*TONES, "cursor")}
    BINDINGS = bind(
        [
            Key("up", "move(-1)"),
            Key("down", "move(1)"),
            Key("pageup", "page(-1)"),
            Key("pagedown", "page(1)"),
            Key("home", "move(-1000000)"),
            Key("end", "move(1000000)"),
        ]
    )

    class Moved(Message):
        """The cursor is on another row."""

    class Clicked(Message):
        """A row was chosen with the mouse: a click on the cursor's row, or any click in a menu."""

    def __init__(
        self, *, empty: str = "", header: bool = True, menu: bool = False, cursor: bool = True, id: str | None = None
    ) -> None:
        super().__init__(id=id)
        self.rows: Sequence[Row | Divider] = ()
        self.empty = empty
        self.can_focus = cursor
        self._sheet = Sheet[Row]((), ())
        self._slots: tuple[int, Sequence[FittedColumn[Row]]] | None = None  # and the width that they were laid out for
        self._headed = header
        self._menu = menu
        self._has_cursor = cursor
        self.cursor = 0
        self._drawn: dict[int, tuple[list[Piece], bool]] = {}
        self._styles: dict[tuple[str, bool], Style] = {}

    @property
    def _header(self) -> int:
        """Its height."""
        return self._headed * (1 + bool(self._sheet.banners))

    @property
    def selected(self) -> Row | None:
        row = self.rows[self.cursor] if self.cursor < len(self.rows) else None
        return None if isinstance(row, Divider) else row

    def show(self, sheet: Sheet[Row], identity: Callable[[Row], object] | None = None) -> None:
        """With `identity`, the cursor stays with its row wherever that has moved."""
        rows: list[Row | Divider] = []
        for heading, group in sheet.groups():
            rows += [Divider(heading), *group] if heading else group
        selected, self.rows, self._sheet, self._slots = self.selected, rows, sheet, None
        if self.virtual_size.height != len(rows) + self._header:
            self.virtual_size = Size(0, len(rows) + self._header)
        if identity is None or selected is None or not self.select(lambda row: identity(row) == identity(selected)):
            self.move_to(self.cursor)
        self._repaint_changes(range(self.size.height))

    def entitle(self, title: str, subtitle: str = "") -> None:
        # Setting a title repaints the widget, even when it is the same.
        if self.border_title != title:
            self.border_title = Content(title)
        if (self.border_subtitle or "") != subtitle:
            self.border_subtitle = Content(subtitle)

    def select(self, wanted: Callable[[Row], bool], start: int = 0) -> bool:
        """Move to the first wanted row from `start` on, going round past the end."""
        for step in range(len(self.rows)):
            index = (start + step) % len(self.rows)
            row = self.rows[index]
            if not isinstance(row, Divider) and wanted(row):
                self.move_to(index)
                return True
        return False

    def move_to(self, index: int) -> None:
        was, last = self.cursor, len(self.rows) - 1
        index, step = max(0, min(index, last)), -1 if index < self.cursor else 1
        while 0 <= index <= last and isinstance(self.rows[index], Divider):
            step = 1 if index == 0 else -1 if index == last else step
            index += step
        if index != self.cursor:
            self.cursor = index
            self.post_message(self.Moved())
        self._keep_cursor_in_view()
        self._repaint_changes(row + self._header - self.scroll_offset.y for row in (was, index))

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 2))

    def on_resize(self) -> None:
        self._keep_cursor_in_view()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._header or not self._has_cursor:
            return
        index = offset.y - self._header + self.scroll_offset.y
        if index < len(self.rows) and not isinstance(self.rows[index], Divider):
            chosen = self._menu or index == self.cursor
            self.move_to(index)
            if chosen:
                self.post_message(self.Clicked())

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles.clear()

    def render_line(self, y: int) -> Strip:
        pieces, at_cursor = self._drawn[y] = self._content(y)
        segments = [Segment(text, self._style(tone, at_cursor)) for text, tone in pieces if text]
        width = self.scrollable_content_region.width
        return Strip(Segment.simplify(segments)).adjust_cell_length(width, self._style("", at_cursor))

    def _repaint_changes(self, lines: Iterable[int]) -> None:
        """Painting a line costs far more than working out whether it has changed."""
        width, height = self.size
        for y in lines:
            if 0 <= y < height and self._drawn.get(y) != self._content(y):
                self.refresh(Region(0, y, width, 1))

    def _content(self, y: int) -> tuple[list[Piece], bool]:
        """A line's text, and whether the cursor is on it."""
        width = self.scrollable_content_region.width
        index = y - self._header + self.scroll_offset.y
        if not self.rows:
            return fitted([(self.empty, "muted")], width, "^") if y == min(1, self.size.height - 1) else [], False
        if y < self._header - 1:
            return [(" " * MARGIN, ""), *banner_line(self._sheet, self._laid_out(width))], False
        if y < self._header:
            return self._line(width, lambda slot: slot.heading), False
        if index >= len(self.rows):
            return [], False
        row = self.rows[index]
        if isinstance(row, Divider):
            rule = "─" * (width - cell_len(row.text) - 6)
            return [("  ─ ", "faint"), (row.text, "muted"), (f" {rule}", "faint")], False
        pieces = self._line(width, lambda slot: slot.cell(row))
        if self._has_cursor and index == self.cursor:
            return [("▸ ", "accent"), *pieces[1:]], True
        return pieces, False

    def _laid_out(self, width: int) -> Sequence[FittedColumn[Row]]:
        if self._slots is None or self._slots[0] != width:
            self._slots = width, lay_out(self._sheet, width - MARGIN - 1, self._headed)
        return self._slots[1]

    def _line(self, width: int, cell_of: Callable[[FittedColumn[Row]], list[Piece]]) -> list[Piece]:
        pieces: list[Piece] = [(" " * MARGIN, "")]
        for slot in self._laid_out(width):
            pieces += [*cell_of(slot), (" " * GAP, "")]
        return pieces

    def _style(self, tone: str, at_cursor: bool) -> Style:
        if (tone, at_cursor) not in self._styles:
            parts = filter(None, ("cursor" if at_cursor else "", tone))
            layers = (self.get_component_rich_style(f"table--{part}", partial=True) for part in parts)
            self._styles[tone, at_cursor] = Style.combine([self.rich_style, *layers])
        return self._styles[tone, at_cursor]

    def _keep_cursor_in_view(self) -> None:
        """By half a page at a time, so that the rows hold still while results go in."""
        visible, top = self.size.height - self._header, self.scroll_offset.y
        context = min(1, (visible - 1) // 2)
        if visible > 0 and self._has_cursor and not top + context <= self.cursor < top + visible - context:
            self.scroll_to(y=max(0, self.cursor - visible // 2), animate=False, immediate=True, force=True)
