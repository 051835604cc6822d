"""Ordinary situations that tempt a wrong certificate, played through the public API. Each trial says whether it came.

"Best" is the best, by a hair. The tests play these briefly, and benchmarks/certificates.py at length.
"""

import csv
import random
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path
from unittest import mock
from unittest.mock import patch

import tourney
from tourney.event.office import Office

PAIR = ["Best", "Rival"]
RING = ["Rock", "Scissors", "Paper"]


def chance(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def game(luck, a, b, first_scores=0.5, lead=10):
    """With Best so many Elo ahead of everyone else."""
    edge = first_scores / (1 - first_scores) * 10 ** (lead * ((a == "Best") - (b == "Best")) / 400)
    return a, b, "1-0" if luck.random() < edge / (1 + edge) else "0-1"


def wronged(standings):
    """Best is ruled out, which every wrong certificate needs."""
    return not next(player.contender for player in standings if player.name == "Best")


@contextmanager
def evenings():
    """Gives a function that moves the events' clock on by a day."""
    moment = [datetime(2030, 1, 1, tzinfo=UTC)]
    with mock.patch("tourney.store.journal.datetime", wraps=datetime) as clock:
        clock.now = lambda _: moment[0]
        yield lambda: moment.append(moment.pop() + timedelta(days=1))


def as_event(rows, format_="elimination", players=(), **settings):
    """A log as evidence. Its rows are tuples or mappings."""
    rows = [row if isinstance(row, dict) else dict(zip(("a", "b", "result"), row, strict=True)) for row in rows]
    names = sorted({*players, *(row[side] for row in rows for side in "ab")})
    event = tourney.create(None, format_, names, schedule="free", **{"seed": 1, **settings})
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "log.csv")).open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        event.import_results(path, as_evidence=True)
    return event


def judged(rows, by, run):
    """The standings of a leaderboard, or of an event in this format."""
    if by == "leaderboard":
        return tourney.leaderboard(rows, as_evidence=True)
    with as_event(rows, by, seed=run) as event:
        return event.standings()


def ring(luck, games, wins=0.6):
    rows = []
    for winner, loser in zip(RING, RING[1:] + RING[:1], strict=True):
        for _ in range(games):
            a, b = luck.sample([winner, loser], 2)
            rows.append((a, b, "1-0" if (luck.random() < wins) == (a == winner) else "0-1"))
    return rows


@dataclass(frozen=True)
class Circle:
    """Whether anyone is certified, when three beat each other in a ring and a weak newcomer has hardly played."""

    newcomers_games: int
    games: int = 500

    def __call__(self, run):
        luck = random.Random(run)
        rows = ring(luck, self.games)
        if not self.newcomers_games:
            with as_event(rows, players=["New"]) as event:
                return [event.certified]
        rows += [("New", name, "1-0" if luck.random() < chance(-300) else "0-1") for name in RING]
        return [tourney.leaderboard(rows, as_evidence=True).certified]


@dataclass(frozen=True)
class CircleInRounds:
    """Whether anyone is certified, when three beat each other in a ring, and one of them also beats a fourth."""

    def __call__(self, run):
        luck, beats = random.Random(run), dict(zip(RING, RING[1:] + RING[:1], strict=True))

        def play(a, b):
            upper = a if beats.get(a) == b or (a, b) == ("Rock", "Reed") else b
            wins = 0.5 if "Reed" in (a, b) and "Rock" not in (a, b) else 0.8
            return upper if luck.random() < wins else b if upper == a else a

        with tourney.create(None, players=[*RING, "Reed"], seed=run, rounds=300) as event:
            event.run(play)
            return [event.certified]


@dataclass(frozen=True)
class ParallelJobs:
    """Sixteen matches are booked at a time, and the first mover scores 80%."""

    games: int = 320
    settings: dict = field(default_factory=dict)

    def __call__(self, run):
        luck = random.Random(run)
        with tourney.create(None, players=PAIR, schedule="free", seed=run, **self.settings) as event:
            while not event.finished and len(event.matches(all=True)) < self.games:
                for match in Office(event).book(16):
                    if not event.finished:
                        event.record(match.id, game(luck, match.a, match.b, 0.8)[2])
            return [wronged(event.standings())]


@dataclass(frozen=True)
class SidesInTurn:
    """Three play `borda` in round robins, whose sides are taken in turn, and the first mover scores 80%."""

    def __call__(self, run):
        luck = random.Random(run)
        with tourney.create(None, "borda", [*PAIR, "Third"], seed=run, rounds=150) as event:
            event.run(lambda a, b: game(luck, a, b, 0.8)[2])
            return [wronged(event.standings())]


@dataclass(frozen=True)
class MostlySecond:
    """Best has the worse side in a share `second` of the games."""

    by: str  # a leaderboard, a log in an event of this format, or typed into a ladder
    games: int
    first_scores: float = 0.55
    second: float = 1

    def __call__(self, run):
        luck = random.Random(run)
        sides = (PAIR[::-1] if luck.random() < self.second else PAIR for _ in range(self.games))
        rows = [game(luck, *pair, self.first_scores) for pair in sides]
        if self.by != "typed":
            return [wronged(judged(rows, self.by, run))]
        with evenings() as next_day, tourney.create(None, players=PAIR, schedule="free", seed=run) as event:
            for row in rows:
                event.played(*row)
                next_day()
                if event.finished:
                    break
            return [wronged(event.standings())]


@dataclass(frozen=True)
class SharedPrompts:
    """Each prompt suits some models: it moves each one's strength by 200 Elo, give or take."""

    by: str
    prompts: int
    votes: int = 20
    models: int = 2

    def __call__(self, run):
        luck, rows = random.Random(run), []
        names = ["Best", *(f"Rival {number}" for number in range(1, self.models))]
        for prompt in range(self.prompts):
            elo = {name: luck.gauss(10 * (name == "Best"), 200) for name in names}
            for _ in range(self.votes):
                a, b = luck.sample(names, 2)
                result = "1-0" if luck.random() < chance(elo[a] - elo[b]) else "0-1"
                rows.append({"a": a, "b": b, "result": result, "prompt": f"Question {prompt}"})
        return [wronged(judged(rows, self.by, run))]


@dataclass(frozen=True)
class SortedEvenings:
    """Best wins 52%. Each pair's ten games of an evening are typed winner first, the evening's winner's wins first."""

    evenings: int
    format: str = "elimination"
    players: int = 2

    def __call__(self, run):
        luck, names = random.Random(run), ["Best", *(f"Rival {number}" for number in range(1, self.players))]
        with evenings() as next_day, tourney.create(None, self.format, names, schedule="free", seed=run) as event:
            for _ in range(self.evenings):
                for a, b in combinations(names, 2):
                    wins = sum(luck.random() < (0.52 if a == "Best" else 0.5) for _ in range(10))
                    runs = sorted([[(a, b)] * wins, [(b, a)] * (10 - wins)], key=len, reverse=True)
                    for winner, loser in runs[0] + runs[1]:
                        try:
                            event.played(winner, loser, "1-0")
                        except tourney.TourneyError:
                            assert event.finished
                if event.finished:
                    break
                next_day()
            return [wronged(event.standings())]


@dataclass(frozen=True)
class Crashing:
    """Whether a bot 10 Elo behind the best is certified, when it crashes in a share of the games that it would lose."""

    bots: int
    share: float = 1

    def __call__(self, run):
        luck = random.Random(run)
        elo = {"Best": 0, "Crasher": -10, **{f"Bot {number}": -100 for number in range(2, self.bots)}}

        def play(a, b):
            winner, loser = (a, b) if luck.random() < chance(elo[a] - elo[b]) else (b, a)
            if loser == "Crasher" and luck.random() < self.share:
                raise RuntimeError("Out of memory")
            return winner

        no_pauses = patch("tourney.runner.limits._FIRST_DEFAULT_PAUSE_SECONDS", 0)
        with no_pauses, tourney.create(None, players=elo, seed=run, rounds=300) as event:
            try:
                event.run(play)
            except tourney.TourneyError:  # Every retry of one match failed.
                return [False]
            return [event.certified and event.winner != "Best"]
