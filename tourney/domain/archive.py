"""A past event as another program's file tells it."""

from collections.abc import Mapping
from dataclasses import field
from enum import Enum, auto

from tourney.domain.player import Entrant
from tourney.domain.result import Result
from tourney.domain.values import frozen
from tourney.domain.wording import count


def packed_into(rounds: int) -> str:
    return f"No rounds are given, so the matches were packed into {count(rounds, 'round')}."


@frozen(slots=True)
class PastMatch:
    """`a` and `b` are positions in the archive's list of players."""

    round: int
    a: int
    b: int
    result: Result | None  # None: paired but not yet played
    row: int = field(default=0, compare=False)  # of the file
    in_round: bool = field(default=True, compare=False)  # False where the round is only the reader's packing
    cluster: str | None = None  # Games that share it, as votes on one prompt do, are one piece of evidence.
    reported_as: str | None = None  # a chess report's own codes, where the result does not tell them


@frozen(slots=True)
class PastBye:
    round: int
    player: int
    points: float | None = None  # None: given by the pairing, and worth what the event gives for a bye


@frozen(slots=True)
class PastSkip:
    round: int
    player: int


@frozen(slots=True)
class PastAdjustment:
    after_round: int
    player: int
    points: float


@frozen(slots=True)
class PastRule:
    """These players are not to meet in these rounds."""

    first: int
    last: int
    players: tuple[int, ...]


class PastFormat(Enum):
    SWISS = auto()
    ALL_PLAY_ALL = auto()


@frozen(slots=True)
class System:
    """How a file says that its event was paired."""

    plan: PastFormat
    cycles: int = 1


@frozen(slots=True)
class Archive:
    """Rounds run from 1 with no gaps, and nobody appears twice in one."""

    name: str | None
    players: tuple[Entrant, ...]
    matches: tuple[PastMatch, ...]
    byes: tuple[PastBye, ...] = ()
    skips: tuple[PastSkip, ...] = ()
    planned_rounds: int | None = None
    remarks: tuple[str, ...] = ()  # what was left out or assumed, to tell the organizer
    scoring: Mapping[str, float] = field(default_factory=dict)  # the settings for points, where the file has its own
    seeded: bool = False  # The players are in the order of their starting numbers.
    tiebreaks: tuple[str, ...] | None = None
    adjustments: tuple[PastAdjustment, ...] = ()
    apart: tuple[PastRule, ...] = ()
    batch: str = ""  # of suggestions, if the file holds the answers to one
    winner_first: bool = False  # Its columns name the winner and the loser, and so are no sides.
    # Games in which each side has its own result, such as ½-0. Only an event in rounds takes them.
    split_games: tuple[PastMatch, ...] = ()
    byes_ahead: tuple[PastBye, ...] = ()  # asked for in rounds that are not yet paired; an absence is worth 0
    system: System | None = None
    particulars: Mapping[str, object] = field(default_factory=dict)  # the settings for its place, dates and arbiters

    @property
    def games(self) -> tuple[PastMatch, ...]:
        return self.matches + self.split_games

    @property
    def rulings_left_out(self) -> list[str]:
        """For a format that cannot take them."""
        given = {"260 (forbidden pairs)": self.apart, "299 (extra points)": self.adjustments}
        return [f"Record {record} was left out." for record, rulings in given.items() if rulings]

    @property
    def rounds(self) -> int:
        return max([*(match.round for match in self.games), *(bye.round for bye in self.byes)], default=0)

    @property
    def has_rounds(self) -> bool:
        """False for a plain list of games, which suits free order."""
        return any(match.in_round for match in self.games) or not self.matches

    @property
    def remarks_on_games(self) -> tuple[str, ...]:
        """For whoever takes the games and not the rounds."""
        return (*(remark for remark in self.remarks if remark != packed_into(self.rounds)), *self.rulings_left_out)

    @property
    def under_way(self) -> int:
        """The latest round with a result, not counting one of which only a fixture was brought forward."""
        played = {match.round for match in self.games if match.result is not None}
        waiting = {match.round for match in self.games if match.result is None}
        untouched = waiting - played
        return max((number for number in played if number not in waiting or number - 1 not in untouched), default=1)
