"""Rounds as the formats see them. Players are seats, counted from 0 in order of entry."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.values import frozen

NOBODY = -1
NO_CLUSTER = 0  # of a game that is evidence by itself


class Code(IntEnum):
    """An outcome as a number. The played ones come first."""

    A_WON = 0
    DRAW = 1
    B_WON = 2
    A_ABSENT = 3
    B_ABSENT = 4
    BOTH_ABSENT = 5
    VOID = 6
    UNPLAYED = 7


_A_SCORES = np.array([1, 0.5, 0, 0, 1, 0, 0, 0])
_B_SCORES = np.array([0, 0.5, 1, 1, 0, 0, 0, 0])


class Counted(NamedTuple):
    """Games in no order: how many times a, on the first side, and b had each outcome."""

    a: Ints
    b: Ints
    outcome: Ints
    times: Ints
    fractions: Floats  # a row an entry: its games' `fraction_sums`
    cluster: Ints  # the same for games that are one piece of evidence, as votes on one prompt are; or NO_CLUSTER

    @property
    def played(self) -> "Counted":
        kept = self.outcome <= Code.B_WON.value
        return self if kept.all() else Counted._make(column[kept] for column in self)

    @property
    def scores(self) -> tuple[Floats, Floats]:
        """Each entry's mean, as evidence: whoever does not turn up loses, and a void game is a win for both."""
        void = self.outcome == Code.VOID.value
        short = self.fractions[:, 0] / self.times / 2
        return _A_SCORES[self.outcome] + void + short, _B_SCORES[self.outcome] + void - short


@frozen
class Field:
    """The roster as it stands. A change to it replays the event."""

    withdrawn: Mask
    left_as_contender: Mask  # Nobody may be out on their account.
    reinstated_after: Ints  # cannot go out in this round or before; 0 for most
    ratings: Floats  # NaN for the unrated
    bonus: Floats  # points that the organizer has given or taken
    seeds: Ints  # as announced, from 1; 0 for whoever has none yet
    groups: Ints  # as announced or asked for, from 1; 0 for none
    apart: Ints  # a row a keep-apart rule: those with the same number, unless it is 0, are not to meet
    apart_through: Ints  # the last round of each rule
    after: int = 0  # the rounds of earlier stages. This one's numbers run on from there.
    cut: int = 0  # how many go on to the next stage, if there is one

    @classmethod
    def of(cls, players: int) -> "Field":
        nobody, none = np.zeros(players, bool), np.zeros(players, np.int64)
        no_rules = np.zeros((0, players), np.int64)
        return cls(nobody, nobody, none, np.full(players, np.nan), np.zeros(players), none, none, no_rules, none[:0])

    def kept_apart(self, a: Ints, b: Ints, number: int) -> Mask:
        """Whether these must not meet in that round. The arrays may have any shapes that broadcast."""
        rules = self.apart[self.apart_through >= number]
        a, b = np.broadcast_arrays(a, b)
        barred: Mask = ((rules[:, a] == rules[:, b]) & (rules[:, a] > 0)).any(axis=0)
        return barred

    def __len__(self) -> int:
        return len(self.withdrawn)


@frozen
class Draw:
    """Who plays whom, in table order, and who has a bye."""

    a: Ints
    b: Ints
    byes: Ints
    away: Mask | None = None  # only where it works through cycles: who is of the field, but not here
    guests: tuple[int, ...] = ()  # those who play although they are out

    @classmethod
    def by_lot(cls, seats: Ints, rng: np.random.Generator) -> "Draw":
        """A uniformly random matching, with sides and any bye by lot as well."""
        order = rng.permutation(seats)
        paired = len(order) // 2 * 2
        return cls(order[0:paired:2], order[1:paired:2], order[paired:])

    def __add__(self, other: "Draw") -> "Draw":
        return Draw(np.r_[self.a, other.a], np.r_[self.b, other.b], np.r_[self.byes, other.byes])


@frozen
class Round:
    """A round and its results. `a`, `b`, `outcome`, `drawn` and `swapped` have one entry a match."""

    number: int
    a: Ints
    b: Ints
    outcome: Ints
    drawn: Mask  # the draw put these players on a table, as opposed to an import or a late seat
    swapped: Mask  # after the draw
    byes: Ints
    bye_awards: Floats  # points for each bye; NaN where it is worth the event's usual
    unseated: Ints  # drawn to play, then swapped into the bye
    drawn_byes: Ints  # whoever the draw gave a bye, wherever they sat in the end
    present: Mask  # by seat: in the room at the draw
    contenders: Mask  # by seat: could still win at the draw
    escaped: Draw | None = None  # the round's first draw, if that was seen, undone and replaced by another
    played_as: int | None = None  # the best-of that it was played under, 0 for none, if that setting changed later
    games: Floats | None = None  # a's row and b's, with drawn games shared; 0 and 0 where no score was entered
    drawn_games: Ints | int = 0  # by match
    shares: Floats | None = None  # by match: a's fractional score, or NaN where the outcome says it all
    lost_anyway: Mask | None = None  # a's row and b's: who was given a loss in a game that nobody won, as in ½-0
    late: Mask | np.bool_ = np.False_  # by match: postponed, whether or not it has been played since
    away: Mask | None = None  # as in `Draw`; None for a round drawn by lot
    failed_calls: Ints | None = None  # by match, where a program had any
    # In free order a round is one step: a game, a log, or some bookings. `drawn` marks what counts as evidence.
    unordered: bool = False  # a log, which may have been sorted
    booked: tuple[Ints, Ints, Ints] | None = None  # the matches booked in this step: a key for each, a and b
    bookings: Ints | None = None  # by match: the key of the booking that it settles, or 0
    typed: bool = False  # Its games were neither booked nor suggested, and may have been typed in any order.
    earlier_steps: int = 0  # of its sitting, whose games it holds too
    joins_sitting: bool = False  # So were those of the step before, minutes earlier.
    sided: Mask | np.bool_ = np.False_  # by match: a had the first side, and not by lot
    clusters: Ints | None = None  # by match, as in `Counted`

    @classmethod
    def as_drawn(cls, number: int, draw: Draw, outcome: Ints, present: Mask, contenders: Mask) -> "Round":
        drawn = np.ones(len(draw.a), bool)
        awards = np.full(len(draw.byes), np.nan)
        matches, byes = (draw.a, draw.b, outcome, drawn, ~drawn), (draw.byes, awards, draw.byes[:0], draw.byes)
        return cls(number, *matches, *byes, present, contenders, away=draw.away)

    @property
    def field(self) -> Mask:
        """Those whom the round measured against each other."""
        return self.present if self.away is None else self.present | self.away

    @property
    def played(self) -> Mask:
        return self.outcome <= Code.B_WON.value

    @property
    def a_score(self) -> Floats:
        """From 0 to 1. It has a meaning only where the match was played."""
        return 1 - self.outcome / 2 if self.shares is None else self.scores[0]

    @property
    def softness(self) -> Floats:
        """By match: how far a fractional win is from a whole one toward a draw, from 0 to 1."""
        return np.zeros(len(self.a)) if self.shares is None else np.nan_to_num(1 - np.abs(2 * self.shares - 1))

    @property
    def settled(self) -> Mask:
        """Played or forfeited."""
        return self.outcome <= Code.BOTH_ABSENT.value

    @property
    def scores(self) -> tuple[Floats, Floats]:
        """Each side's score where the match is settled. Whoever does not turn up loses."""
        a_score, b_score = _A_SCORES[self.outcome], _B_SCORES[self.outcome]
        if self.shares is None:
            return a_score, b_score
        whole = np.isnan(self.shares)
        return np.where(whole, a_score, self.shares), np.where(whole, b_score, 1 - self.shares)

    def scores_by(self, evidence: str | None) -> tuple[Floats, Floats]:
        """As `scores`, but by "scores" a score counts as ½ + (for − against) / (for + against), held from 0 to 1."""
        a_score, b_score = self.scores
        if evidence != "scores" or self.games is None:
            return a_score, b_score
        total = self.games.sum(axis=0)
        margin = ((self.games[0] - self.games[1]) / np.maximum(total, 1)).clip(-0.5, 0.5)
        return np.where(total > 0, 0.5 + margin, a_score), np.where(total > 0, 0.5 - margin, b_score)

    @property
    def in_the_lot(self) -> Mask:
        """The contenders whom the round's first draw took in."""
        if self.escaped is None:
            return self.present & self.contenders
        drawn = np.setdiff1d(np.r_[self.escaped.a, self.escaped.b, self.escaped.byes], self.escaped.guests)
        return np.isin(np.arange(len(self.present)), drawn)
