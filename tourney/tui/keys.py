"""Keys, each described once for its binding, the key bar and the help."""

from collections.abc import Iterable
from dataclasses import dataclass

from textual.binding import Binding, BindingType


@dataclass(frozen=True)
class Key:
    keys: str  # Textual's names, with commas between
    action: str
    label: str = ""  # for the key bar; without one, the key is not in the bar
    short: str = ""  # for a narrow key bar
    shown: str = ""  # how the key is written, if not as its name
    help: str = ""

    @property
    def first(self) -> str:
        return self.keys.split(",")[0]

    @property
    def cap(self) -> str:
        return self.shown or self.first


def bind(keys: Iterable[Key]) -> list[BindingType]:
    """The app runs priority bindings one at a time, in the order typed, however fast that is."""
    return [Binding(key.keys, key.action, show=False, priority=True) for key in keys]
