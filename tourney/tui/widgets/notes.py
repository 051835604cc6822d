"""What to know before trusting the standings."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Static


class Notes(Static):
    def show(self, notes: Sequence[str]) -> None:
        self.update(Content("\n".join(f"! {note}" for note in notes)))
        self.display = bool(notes)
