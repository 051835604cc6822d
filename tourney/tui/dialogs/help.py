"""The keys, and how to read the standings."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from tourney.tui.dialogs.dialog import CLOSE, Dialog, prose
from tourney.tui.keys import Key, bind

READING = {
    "Score  ├──●──┤": "The dot is what a player scores a match: 1 for always winning, 0 for always losing. The bar "
    "is how far luck could be hiding the truth. It narrows as they play.",
    "Toward out  ■■■■····": "The case that a player is not the best. When it is full they are out, even if their bar "
    "still overlaps the leader's.",
    "Best (est.)": "A model's estimate of the chance that a player is the strongest. Whatever is marked est. is a "
    "good guess, not a guarantee.",
    "Certified": "The guarantee was reached: at 95% confidence, at most 1 event in 20 certifies the wrong player.",
    "Saving": "Every action is on disk before it shows. Quit at any moment and open the file again to carry on.",
}


class Help(Dialog[None]):
    KEYS = (Key("down", "scroll(1)", "scroll", shown="↑↓"), CLOSE)
    BINDINGS = bind([Key("question_mark,q,enter", "close")])

    def __init__(self, sections: Mapping[str, Sequence[Key]], reading: Mapping[str, str]) -> None:
        super().__init__("Help")
        self._sections = sections
        self._reading = reading

    def body(self) -> ComposeResult:
        with VerticalScroll():
            for title, keys in self._sections.items():
                yield Static(Content(title), classes="heading")
                lines = [Content.assemble((f"{key.cap:>6}  ", "bold $accent"), key.help) for key in keys if key.help]
                yield Static(Content("\n").join(lines), classes="prose")
            for title, text in self._reading.items():
                yield Static(Content(title), classes="heading")
                yield prose(text)
