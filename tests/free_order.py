"""Events in free order, under schedules that are honest and schedules written to cheat. Seat 0 is the best."""

from dataclasses import dataclass, field, replace

import numpy as np

from tourney import formats
from tourney.domain.rounds import Code, Draw, Field, Round
from tourney.simulation.fields import EloPlayers, TablePlayers, play_matches

FIELDS = {
    "gap16": TablePlayers.linear(np.r_[0.9, np.linspace(0.7, 0.1, 15)]),
    "ladder8": EloPlayers(-100.0 * np.arange(8)),
    "star16": EloPlayers(np.r_[300, np.linspace(0, -400, 15)]),
    "office": EloPlayers(np.linspace(1850, 1100, 10)),
}
NEAR_TIE = (0, -2, -2, -300, -400)


class Table:
    """The format alone, without a file."""

    def __init__(self, players, run, **settings):
        self.players, self.rng = players, np.random.default_rng([run, 11])
        self.everyone = np.ones(len(players.merit), bool)
        chosen = formats.settings_for("elimination", {"schedule": "free", **settings})
        self.contest = formats.start(chosen, Field.of(len(self.everyone)))

    def outcomes(self, a, b):
        return play_matches(self.players, a, b, self.rng)

    def enter(self, a, b, outcome, as_log=False, **more):
        step = Round.as_drawn(self.contest.round + 1, Draw(a, b, a[:0]), outcome, self.everyone, self.everyone)
        self.contest.take(replace(step, unordered=as_log, **more))
        self.contest.decide()

    def play(self, a, b):
        """Whether a won."""
        a, b = np.array([a]), np.array([b])
        self.enter(a, b, outcome := self.outcomes(a, b))
        return outcome[0] == 0

    def by_keenness(self, games):
        """Some are four times as keen as others."""
        keenness = np.log(self.rng.permutation(np.geomspace(1, 4, len(self.everyone))))
        return np.argsort(-keenness - self.rng.gumbel(size=(games, len(keenness))))[:, :2].T


def dodges_the_strong(table, games):
    """One rival feasts on the weak, and so is backed against the best, who gets only hard games."""
    for _ in range(games // 3):
        table.play(1, table.rng.integers(3, 5))
        table.play(0, 1)
        table.play(0, 2)


def copies_wins(table, games):
    """The best must replay whoever beat them, and a rival takes on whoever the best has beaten."""
    opponent = 1
    while table.contest.round < games:
        if table.play(0, opponent):
            table.play(2 if opponent == 1 else 1, opponent)
            opponent = table.rng.integers(1, 5)


def stops_while_ahead(table, games):
    """Each rival plays the best until they are two games up, and only then lets the other have a go."""
    rival, lead = 1, 0
    for _ in range(games):
        lead += 1 if table.play(rival, 0) else -1
        if lead == 2:
            rival, lead = 3 - rival, 0


def _sorted_games(table, games):
    a, b = np.zeros(games, np.int64), table.rng.integers(1, 3, games)
    outcome = table.outcomes(a, b)
    losses_first = np.argsort(-outcome, kind="stable")
    return a[losses_first], b[losses_first], outcome[losses_first]


def sorts_the_log(table, games):
    """The best's losses come first in every load, and the log is loaded again after every ten games."""
    for _ in range(games // 10):
        table.enter(*_sorted_games(table, 10), as_log=True)


def types_in_the_sorted_log(table, games):
    for game in np.array(_sorted_games(table, games)).T:
        table.enter(*game[:, None], typed=True, joins_sitting=True)


def types_a_sorted_game_each_day(table, games):
    """Not covered: the day of entry follows the results."""
    for game in np.array(_sorted_games(table, games)).T:
        table.enter(*game[:, None], typed=True)


@dataclass(frozen=True)
class Schedule:
    """A run's figures: whether the best went out, and whether a rank proved by a pair's own games was false."""

    cheat: object
    games: int
    settings: dict = field(default_factory=dict)

    def __call__(self, run):
        table = Table(EloPlayers(np.array(NEAR_TIE, float)), run, **self.settings)
        self.cheat(table, self.games)
        contest = table.contest
        ranks = contest.test.ranks(table.everyone)
        return [contest.out_in[0] > 0, ranks[0, 0] > 1 or min(ranks[3:, 1]) < 4]


@dataclass(frozen=True)
class Bookings:
    """Whether the best goes out, when the organizer books matches and sits on, or voids, those that the best won."""

    void: bool
    games: int
    settings: dict = field(default_factory=dict)

    def __call__(self, run):
        table, held = Table(EloPlayers(np.array([0.0, -2])), run, **self.settings), []
        a, b, nobody = np.array([0]), np.array([1]), np.zeros(0, np.int64)
        for key in np.arange(1, self.games + 1)[:, None]:
            table.enter(nobody, nobody, nobody, booked=(key, a, b))
            outcome = table.outcomes(a, b)
            if outcome[0] == Code.B_WON or table.rng.random() < 0.3:
                table.enter(a, b, outcome, bookings=key)
            elif self.void:
                table.enter(a, b, np.array([Code.VOID.value]), bookings=key)
            else:
                held.append((key, outcome))
            if len(held) > 12:
                late, outcome = held.pop(0)
                table.enter(a, b, outcome, bookings=late)
        return [table.contest.out_in[0] > 0]


@dataclass(frozen=True)
class JustBeyondEpsilon:
    """Whether someone is certified who scores a little less than 1/2 - epsilon against the best."""

    games: int
    epsilon: float = 0.1
    settings: dict = field(default_factory=dict)

    def __call__(self, run):
        weaker = 1 - 2 * (self.epsilon + 0.002)
        table = Table(TablePlayers.linear(np.array([1, weaker, weaker])), run, epsilon=self.epsilon, **self.settings)
        ending = as_suggested(table, self.games)
        return [ending is not None and ending.winner != 0]


def as_suggested(table, most):
    while (ending := table.contest.ending()) is None and table.contest.round < most:
        match = next(table.contest.suggest(table.everyone, table.rng))
        table.play(match.a, match.b)
    return ending


@dataclass(frozen=True)
class Chosen:
    """The matches that it takes when the format chooses them, and whether the winner is wrong."""

    name: str

    def __call__(self, run):
        table = Table(FIELDS[self.name], run)
        ending = as_suggested(table, 20_000)
        return [table.contest.round, ending is None or ending.winner != 0]


@dataclass(frozen=True)
class Office:
    """The survivors after each number of games that the players chose, and whether the best went out."""

    games: tuple[int, ...]
    as_log: bool = False
    sitting: int = 1  # games typed at a time, in either order of the names

    def __call__(self, run):
        table, survivors = Table(FIELDS["office"], run), []
        a, b = table.by_keenness(self.games[-1])
        outcome = table.outcomes(a, b)
        for first, last in zip((0, *self.games), self.games, strict=False):
            for part in [slice(first, last)] if self.as_log else [slice(at, at + 1) for at in range(first, last)]:
                typed = {} if self.as_log else {"typed": True, "joins_sitting": part.start % self.sitting > 0}
                table.enter(a[part], b[part], outcome[part], self.as_log, sided=np.True_, **typed)
            survivors.append(table.contest.contenders.sum())
        return [*survivors, table.contest.out_in[0] > 0]
