"""What an action did, and the history of all of them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from typing import Self

from tourney.domain.values import frozen


class About(Enum):
    REMARK = auto()
    TABLE_CALLED = auto()
    WENT_OUT = auto()
    CAME_BACK = auto()
    PLACED = auto()
    UNDONE = auto()  # later matches, by a correction
    PAIR_AGAIN = auto()  # The round being played was drawn from results that have changed since.
    ENDING = auto()
    NO_BACKUP = auto()


class Notice(str):
    """A sentence for the organizer, with its kind and its players for the code, which never reads the words."""

    kind: About
    players: tuple[str, ...]

    def __new__(cls, sentence: str, kind: About = About.REMARK, players: Sequence[str] = ()) -> Self:
        notice = super().__new__(cls, sentence)
        notice.kind, notice.players = kind, tuple(players)
        return notice


@frozen(slots=True)
class Change:
    summary: str
    consequences: tuple[Notice, ...] = ()  # who is out or back, a new winner, a warning
    went_out: tuple[str, ...] = ()
    came_back: tuple[str, ...] = ()

    @classmethod
    def of(cls, summary: str, *sentences: str) -> "Change":
        notices = [each if isinstance(each, Notice) else Notice(each) for each in sentences]
        went_out, came_back = (
            tuple(name for notice in notices if notice.kind is kind for name in notice.players)
            for kind in (About.WENT_OUT, About.CAME_BACK)
        )
        # An ending makes it needless to say who can no longer win, but callers are still given their names.
        return cls(summary, tuple(filter(None, notices)), went_out, came_back)

    def with_remarks(self, *sentences: str) -> "Change":
        return replace(self, consequences=self.consequences + Change.of("", *sentences).consequences)

    def says(self, kind: About) -> list[Notice]:
        return [notice for notice in self.consequences if notice.kind is kind]

    def __str__(self) -> str:
        return " ".join((f"{self.summary}.", *self.consequences))


@frozen(slots=True)
class Action:
    id: int
    at: datetime
    who: str
    summary: str
