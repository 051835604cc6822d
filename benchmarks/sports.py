"""Invented sports and ratings, and events played with them through the formats' own code.

A sport turns gaps in strength, in log-odds of the match, into a's row of scores and b's.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tourney import formats
from tourney.domain.arrays import Floats
from tourney.domain.rounds import Field, Round
from tourney.formats.contest import Contest, Results
from tourney.stats.logistic import ELO, logistic
from tourney.stats.meetings import Meetings

Rng = np.random.Generator


def _first_to(target: int, by: int, scale: float, gap: Floats, rng: Rng) -> Floats:
    a = (rng.random((100, len(gap))) < logistic(scale * gap)).cumsum(axis=0)
    b = np.arange(1, 101)[:, None] - a
    last = ((np.maximum(a, b) >= target) & (abs(a - b) >= by)).argmax(axis=0)
    return np.array([side[last, np.arange(len(gap))] for side in (a, b)], float)


def _wins(gap: Floats, rng: Rng) -> Floats:
    return _first_to(1, 1, 1, gap, rng)


def _draws(gap: Floats, rng: Rng) -> Floats:
    """Between equals, 40% are drawn."""
    expected, luck = logistic(gap), rng.random(len(gap))
    half_band = 0.4 * np.minimum(expected, 1 - expected)
    return np.array([luck < expected - half_band, luck > expected + half_band], float)


def _runaway(gap: Floats, rng: Rng) -> Floats:
    """Scores span several orders of magnitude."""
    lead = 0.75 * (gap + rng.logistic(size=len(gap)))
    return np.ceil(np.exp(rng.normal(5, 1, len(gap)) + np.outer([0.5, -0.5], lead)))


def _freaks(gap: Floats, rng: Rng) -> Floats:
    """Scores near 400, and one in thirty loses its last digit."""
    lead = 25 * (gap + rng.logistic(size=len(gap)))
    scores = (400 + np.array([lead, -lead])).round()
    return np.where((rng.random(len(gap)) < 1 / 30) & (scores < 400), scores // 10, scores)


def _idle_margins(gap: Floats, rng: Rng) -> Floats:
    """The loser's score says nothing."""
    return np.where(_wins(gap, rng), 11.0, rng.integers(0, 10, len(gap)))


SPORTS: dict[str, Callable[[Floats, Rng], Floats]] = {
    "wins": _wins,
    "draws": _draws,
    "to 11": lambda gap, rng: _first_to(11, 2, 0.255, gap, rng),
    "sets": lambda gap, rng: _first_to(2, 1, 0.65, gap, rng),
    "goals": lambda gap, rng: rng.poisson(1.4 * np.exp(np.outer([0.37, -0.37], gap))).astype(float),
    "runaway": _runaway,
    "freaks": _freaks,
    "idle margins": _idle_margins,
}
RATINGS: dict[str, Callable[[Floats, Rng], Floats]] = {
    "none": lambda elo, rng: np.full(len(elo), np.nan),
    "good": lambda elo, rng: 1500 + elo + rng.normal(0, 100, len(elo)),
    "rough": lambda elo, rng: 1500 + elo + rng.normal(0, 200, len(elo)),
    "useless": lambda elo, rng: rng.normal(1500, 200, len(elo)),
    "reversed": lambda elo, rng: 3000 - RATINGS["good"](elo, rng),
    "half missing": lambda elo, rng: np.where(rng.random(len(elo)) < 0.5, np.nan, RATINGS["good"](elo, rng)),
}


@dataclass(frozen=True)
class Case:
    sport: str = "wins"
    ratings: str = "none"
    rounds: int = 7
    format: str = "race"
    settings: tuple[tuple[str, object], ...] = ()
    players: int = 16
    spread: tuple[float, float] = (200, 200)  # in Elo; each run's is drawn between these, log-uniformly
    unscored: float = 0.0  # the share of results entered without their score

    def play(self, seed: int, run: int) -> tuple[Floats, Contest, Results]:
        """Also the true strengths in Elo, which are the same in every case but for their spread."""
        rng = np.random.default_rng([seed, run])
        elo = rng.normal(0, 1, self.players) * np.exp(rng.uniform(*np.log(self.spread)))
        settings = formats.settings_for(self.format, {"rounds": self.rounds, "seed": run, **dict(self.settings)})
        contest = formats.start(settings, replace(Field.of(self.players), ratings=RATINGS[self.ratings](elo, rng)))
        present, played = np.ones(self.players, bool), []
        while contest.ending() is None:
            draw = contest.draw(present, rng)
            games = SPORTS[self.sport]((elo[draw.a] - elo[draw.b]) * ELO, rng)
            outcome = (1 - np.sign(games[0] - games[1])).astype(np.int64)
            round_ = Round.as_drawn(contest.round + 1, draw, outcome, present, contest.in_question)
            games *= (rng.random(len(outcome)) >= self.unscored) & (settings.evidence == "scores")
            contest.take(replace(round_, games=games))
            contest.decide()
            played.append((draw.a, draw.b, round_.a_score, games))
        meetings = Meetings.of(self.players, *(np.hstack(column) for column in zip(*played, strict=True)))
        return elo, contest, contest.results([""] * self.players, contest.tally, meetings)
