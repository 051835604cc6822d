"""The protocol that every match format follows: draw rounds, take results, give a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cached_property
from itertools import islice
from typing import ClassVar

import numpy as np

from tourney.domain.arrays import Floats, Ints, Mask, RunningState
from tourney.domain.errors import TourneyError
from tourney.domain.kinds import whole
from tourney.domain.limits import MAX_SUGGESTED
from tourney.domain.rounds import Draw, Field, Round
from tourney.domain.settings import Settings
from tourney.domain.standing import EndedBy, Standings
from tourney.domain.values import frozen
from tourney.evidence.sequential_test import SequentialTest
from tourney.scoring.tally import Tally
from tourney.scoring.tier_sizes import check_sizes
from tourney.stats.meetings import Meetings
from tourney.stats.strength import Strengths, fit_strengths


@frozen
class Ending:
    by: EndedBy
    winner: int  # NOBODY where the format crowns nobody
    certified: bool = False


@frozen
class Results:
    """Everything entered so far, including the rounds that are still open."""

    names: Sequence[str]
    tally: Tally
    meetings: Meetings
    strengths: Strengths  # from the results alone, so it may decide a place
    ratings: Floats | None = None
    of_all_stages: Callable[[], Strengths] | None = None  # the estimates for these seats, where there are others

    @cached_property
    def estimated(self) -> Strengths:
        """Informed by the ratings. It is for showing, and must never decide a place or enter a guarantee."""
        if self.of_all_stages is not None:
            return self.of_all_stages()
        return self.strengths if self.ratings is None else fit_strengths(self.meetings, self.ratings)

    @cached_property
    def for_places(self) -> tuple[Meetings, Strengths]:
        """With forfeits as losses, since staying away must never do better than losing."""
        meetings = self.tally.with_walkovers(self.meetings)
        return meetings, self.strengths if meetings is self.meetings else fit_strengths(meetings)

    def scores(self, against: Mask) -> tuple[Floats, Floats, Floats]:
        """The estimated score, low and high of whoever has played."""
        known = self.tally.played > 0
        score, low, high = self.estimated.scores(against)
        return np.where(known, score, np.nan), np.where(known, low, 0), np.where(known, high, 1)


@frozen
class Assessment:
    """A format's part of the standings. The arrays are by seat, except for `order`."""

    order: Ints  # seats, best first
    score: Floats  # NaN where there is nothing to go on
    low: Floats
    high: Floats
    reasons: Mapping[int, str] = field(default_factory=dict)  # by seat: why out, or how a tie was broken
    notes: tuple[str, ...] = ()
    rounds_left: int | None = None  # an estimate
    lead_by: str | None = None  # the tie-break that picks the leader, such as "by lot"
    tier_ranges: Ints | None = None  # a row a seat: the best and the worst tier that points still allow
    rounds_left_range: tuple[int, int] | None = None
    proved_ranks: Ints | None = None  # a row a seat: the best and the worst rank that is not ruled out
    places: Ints | None = None  # which can be shared, and count within each group. By default, the ranks.
    tiebreaks: Mapping[str, Floats] = field(default_factory=dict)  # in their order, where the organizer chose them


@frozen
class Suggested:
    a: int
    b: int
    reason: str  # a sentence without names

    def by_lot(self, rng: np.random.Generator) -> "Suggested":
        """The same match, with its sides drawn by lot."""
        return self if rng.random() < 0.5 else Suggested(self.b, self.a, self.reason)


class Contest(RunningState, ABC):
    """One event under one rule, from its first round to its last.

    A live event, a replay and a simulation all go: `draw`, `take`, `decide`, `ending`, and round again.
    The state is a function of the settings, the field and the rounds taken. To catch up with rounds
    that were decided earlier, an event sets `out_in` as it was announced and calls `take` alone, so
    `take` reads `out_in` only through `contenders_in`, and `decide` changes nothing but `out_in`.
    `placed_in` and `tier` are announced and restored in the same way.
    """

    rule: ClassVar[str]  # stored with each verdict; its number goes up when the same results could decide otherwise
    title: ClassVar[str] = "the strongest"  # what the winner is claimed to be
    fide_type: ClassVar[str] = ""  # its code in a tournament report, if it has one
    guaranteed: ClassVar[bool] = False
    draws_ahead: ClassVar[bool] = False
    fixed_roster: ClassVar[bool] = False
    judges_whole_field: ClassVar[bool] = False  # any change to the roster changes the question
    scores_points: ClassVar[bool] = True
    decisive: ClassVar[bool] = False  # Every match needs a winner.
    grants_byes: ClassVar[bool] = False  # A player may ask for one.

    # With one, the standings show the evidence against each player. Only a guaranteed format acts on it.
    test_type: ClassVar[type[SequentialTest] | None] = None
    test: SequentialTest | None = None

    def __init__(self, settings: Settings, field: Field) -> None:
        self.settings = settings
        self.field = field
        if self.test_type is not None:
            self.test = self.test_type(settings, field)
        self.tally = Tally(len(field), field.bonus, keeps_cards=settings.tiebreaks is not None)
        self.round = field.after
        self.out_in = np.zeros(len(field), np.int64)  # the round in which each player went out, or 0
        self.placed_in = np.zeros(len(field), np.int64)  # the round in which each player's tier was settled, or 0
        self.tier = np.zeros(len(field), np.int64)  # that tier, counted from 1

    @property
    def rounds_taken(self) -> int:
        return self.round - self.field.after

    @property
    def group(self) -> Ints:
        """By seat, from 1. It is 0 for everyone where there are no groups."""
        return np.zeros(len(self.field), np.int64)

    @property
    def top_seed_has_a(self) -> bool | None:
        """In round 1, where the other sides follow from that."""
        return None

    def line_up(self, present: Mask) -> Ints | None:
        """The seats in order of seed, where a draw rests on it. The event then keeps it, and everyone's group."""
        return None

    def advancing(self, order: Ints, came_from: Ints) -> Ints:
        """The seats in order of seed, given their order in the stage before, and by seat their group there."""
        return order

    def check_apart(self) -> None:
        """Refuse keep-apart rules that the next draw could not heed."""
        raise TourneyError(
            f"This format ({self.settings.format}) cannot keep players apart. A swiss or a race can, and a round "
            "robin can put them in different groups."
        )

    @property
    def contenders(self) -> Mask:
        still_in: Mask = (self.out_in == 0) & ~self.field.withdrawn
        return still_in

    def contenders_in(self, number: int) -> Mask:
        """Who could still win when that round began, counting those who withdrew only once they were out."""
        still_in: Mask = ((self.out_in == 0) | (self.out_in >= number)) & ~self.field.left_as_contender
        return still_in

    @property
    def playing(self) -> Mask:
        """Who has not gone home. In some formats that includes players who cannot win."""
        return ~self.field.withdrawn if self.judges_whole_field else self.contenders

    @property
    def may_be_strongest(self) -> Mask:
        """Who is not ruled out. Without a guarantee, someone who cannot win may still be the strongest."""
        return self.contenders & (self.tier <= 1) if self.guaranteed else ~self.field.withdrawn

    @property
    def prior_ratings(self) -> Floats | None:
        """What the estimates start from."""
        return self.field.ratings if self.settings.use_ratings and not np.isnan(self.field.ratings).all() else None

    def results(self, names: Sequence[str], tally: Tally, meetings: Meetings) -> Results:
        return Results(names, tally, meetings, fit_strengths(meetings), self.prior_ratings)

    @property
    def in_question(self) -> Mask:
        """Whom the next round is meant to tell us about. It comes back as `Round.contenders`."""
        return self.contenders

    @property
    def intact(self) -> bool:
        """Whether there is a guarantee, and its proof still covers this event."""
        return self.guaranteed and self.test is not None and self.test.intact

    @property
    def needs_everyone(self) -> bool:
        """Whether a round that anyone misses proves nothing."""
        return False

    @property
    def crowns_a_winner(self) -> bool:
        return True

    @property
    def drawable_through(self) -> int | None:
        """The last round that can be drawn before any more results are in."""
        return self.last_round

    @property
    def last_round(self) -> int | None:
        """The round after which the event ends at the latest."""
        return self.settings.rounds and self.field.after + self.settings.rounds

    @abstractmethod
    def draw(self, present: Mask, rng: np.random.Generator) -> Draw:
        """Pair the next round from those present. A draw without matches means that none is possible."""

    def take(self, round_: Round) -> None:
        """Learn from the next round's results."""
        self.round = round_.number
        self.tally.add(round_)
        if self.test is not None:
            self.test.take(round_, self.tested_in(round_.number))

    def tested_in(self, number: int) -> Mask:
        """Whom the test still had in question when that round began."""
        return self.contenders_in(number)

    def case_against(self) -> Floats | None:
        """By seat, the test's evidence as it is shown, from 0 to 1."""
        return None if self.test is None else self.test.evidence().clip(0, 1).round(9)

    def behind(self) -> Floats | None:
        """By seat, how far behind the best the test proves them to be. It is 0 until the case against them is made."""
        if self.test is None or not self.test.intact:
            return None
        return np.where(self.case_against() == 1, self.test.behind(), 0)

    @abstractmethod
    def decide(self) -> None:
        """Update `out_in` after a round was taken."""

    @abstractmethod
    def ending(self) -> Ending | None:
        """How the event has ended, if it has."""

    @abstractmethod
    def assess(self, results: Results) -> Assessment:
        """Rank the players and bound their scores. This changes nothing."""

    def ranked(self, results: Callable[[], Results]) -> Ints:
        """The order of `assess` alone, after the rounds taken. `results` is called only if needed."""
        return self.assess(results()).order

    def plotted_bounds(self, results: Callable[[], Results]) -> tuple[Floats, Floats, Floats]:
        """Score, low and high alone. `results` fits the model, so it is called only if needed."""
        assessment = self.assess(results())
        return assessment.score, assessment.low, assessment.high

    def check_field(self) -> None:
        """Refuse a field that the settings do not fit. Asked on creation and before the first draw."""
        check_sizes(self.settings, int(np.count_nonzero(~self.field.withdrawn)))

    def sum_up(self, standings: Standings) -> str | None:
        """Where the event stands, if the usual sentence about a leader will not do."""
        return None

    def explain(self, draw: Draw) -> list[str | None]:
        """A sentence without names for each match of a draw just made, then one for each bye."""
        return [None] * (len(draw.a) + len(draw.byes))

    def suggest(self, able: Mask, rng: np.random.Generator, seat: int | None = None) -> Iterator[Suggested]:
        """In free order: distinct matches among those able, or of one seat, the most useful first."""
        return iter(())

    def batch(self, able: Mask, rng: np.random.Generator, size: int) -> list[Suggested]:
        """In free order: so many matches to play before any result is in. A pair may come many times."""
        return [*islice(self.suggest(able, rng), size)]

    def draw_one(self, present: Mask, rng: np.random.Generator) -> Draw:
        """The first suggestion, as a draw."""
        first = [(match.a, match.b) for match in islice(self.suggest(present, rng), 1)]
        a, b = np.array(first, np.int64).reshape(-1, 2).T
        return Draw(a, b, a[:0])

    def obstacle(self, present: Mask) -> str:
        """Why `draw` found no match, and the way out."""
        return "Fewer than two of those still in are here. Check the others in, withdraw them, or finish the event."

    def outlook(self) -> str | None:
        """A warning, if these settings are unlikely to give this field what the format promises."""
        return None

    def one_more_round(self, results: Results) -> str | None:
        """What another round would buy, in a sentence, where the format can tell."""
        return None


def suggested(
    contest: Contest,
    able: Mask,
    rng: np.random.Generator,
    how_many: int,
    seat: int | None = None,
    batch: bool = False,
    booked: Container[frozenset[int]] = (),
) -> list[Suggested]:
    """Different matches that are not booked, or a `batch`."""
    how_many = whole(how_many, "The count", 1, MAX_SUGGESTED)
    if batch and seat is not None:
        raise TourneyError("A batch is for the whole field. Ask for a batch, or for one player's matches.")
    if batch:
        return contest.batch(able, rng, how_many)
    return [*islice((m for m in contest.suggest(able, rng, seat) if frozenset((m.a, m.b)) not in booked), how_many)]
