"""A bracket, as it is drawn."""

from enum import StrEnum

from tourney.domain.match import Match
from tourney.domain.values import frozen


class Half(StrEnum):
    MAIN = "main"
    LOSERS = "losers"
    AFTER = "after"  # the match for third place, or the grand final and its reset


@frozen(slots=True)
class Side:
    name: str | None  # None until it is known
    seed: int | None
    source: int | None  # the number of the tie that they come from
    as_loser: bool  # of that tie
    won: bool
    vacant: bool = False  # Nobody will come, because both players of an earlier match stayed away.


@frozen(slots=True)
class Tie:
    """A place in the bracket. It has a match once both sides are known, or a bye if one of them is vacant."""

    number: int  # from 1, each after those that feed it
    label: str
    half: Half
    column: int  # within its half, from 0
    row: int  # within its column, from 0. A bye leaves a gap.
    a: Side
    b: Side
    match: Match | None

    @property
    def to_play(self) -> bool:
        """Whether it still needs a result, now or once its players are known."""
        return not (self.a.vacant or self.b.vacant) and (self.match is None or self.match.result is None)
