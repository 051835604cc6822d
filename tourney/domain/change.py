"""What an action did, and the history of all of them."""

from dataclasses import dataclass, replace
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Change:
    summary: str
    consequences: tuple[str, ...] = ()  # sentences: who is out or back, a new winner, a warning
    went_out: tuple[str, ...] = ()
    came_back: tuple[str, ...] = ()

    def with_remarks(self, *sentences: str) -> "Change":
        return replace(self, consequences=(*self.consequences, *sentences))

    def __str__(self) -> str:
        return " ".join((f"{self.summary}.", *self.consequences))


@dataclass(frozen=True, slots=True)
class Action:
    id: int
    at: datetime
    who: str
    summary: str
