"""The row of tabs."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.widget import Widget


class TabBar(Widget):
    def __init__(self, tabs: Sequence[tuple[str, str]]) -> None:
        """Each tab is a title and the key that opens it, which is underlined in the title."""
        super().__init__()
        self._tabs = [*tabs, ("Menu", "m")]
        self._active = ""

    def show(self, title: str) -> None:
        self._active = title
        self.refresh()

    def render(self) -> Content:
        labels = []
        for title, key in self._tabs:
            label = Content.styled(f" {title} ", "bold reverse $primary" if title == self._active else "$muted")
            place = title.lower().index(key) + 1
            labels.append(label.stylize("underline", place, place + 1))
        return Content(" ").join(labels)

    def on_click(self, event: events.Click) -> None:
        offset, end = event.get_content_offset(self), 0
        for title, key in self._tabs:
            end += len(title) + 3
            if offset is not None and offset.x < end:
                self.app.simulate_key(key)
                return
