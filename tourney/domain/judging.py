"""Judges, the pairs that they are given, and what an entry has to show them."""

from enum import StrEnum

from tourney.domain.bundle import Entry
from tourney.domain.values import frozen

PICTURE, TEXT = "picture", "text"
PICTURE_TYPE = "image/webp"  # of every picture that is kept


class VoteChoice(StrEnum):
    A = "a"
    B = "b"
    TIE = "tie"
    SKIP = "skip"


class Presence(StrEnum):
    ACTIVE = "active"
    LEFT = "left"
    DISCARDED = "discarded"  # They have left, and their votes do not count.


@frozen(slots=True)
class Pair:
    id: int
    judge: str
    a: str  # on a floor, the entry that the judge has just seen
    b: str
    a_id: int
    b_id: int
    choice: VoteChoice | None = None  # None while it is open
    counts: bool = False  # It has a vote, and no conflict or removal has set that aside.

    @property
    def winner(self) -> str | None:
        return self.a if self.choice is VoteChoice.A else self.b if self.choice is VoteChoice.B else None

    @property
    def stamp(self) -> str:
        return f"{self.a_id}-{self.b_id}"

    def describe(self) -> str:
        if self.winner is not None:
            return f"{self.winner} over {self.b if self.choice is VoteChoice.A else self.a}"
        if self.choice is None:
            return f"{self.a} or {self.b}"
        return f"a {self.choice} {'between' if self.choice is VoteChoice.TIE else 'of'} {self.a} and {self.b}"


@frozen(slots=True)
class Judge:
    id: int
    name: str
    status: Presence
    votes: int  # that count
    skips: int
    conflicts: tuple[str, ...]
    pair: Pair | None  # the one that they hold
    agreement: float | None = None  # an estimate: how often they chose the entry that the other judges rate higher
    disagrees: bool = False  # so much at odds with the others that their votes count for little


@frozen(slots=True)
class Exhibit:
    """A file as it is kept: a picture as WebP, or a text as UTF-8."""

    kind: str
    file_name: str
    content: bytes


@frozen(slots=True)
class Work:
    """Files that are about to be an entry's, under the name that they give it."""

    name: str
    exhibits: list[Exhibit]


@frozen(slots=True)
class Showing:
    """An entry as a judge is shown it."""

    entry: Entry
    text: str | None
    picture: str | None  # its digest
