"""Karpov and Zhang's setting: each player is a coin with a known bias, and a pull is one toss.

Our rules run here unchanged, with each batch drawn as one binomial. UNIF, SAR and LUCBRank are baselines only.
"""

import math
import os
import sys
from pathlib import Path

import numpy as np

from tourney import formats
from tourney.domain.arrays import Floats, Ints, Mask
from tourney.domain.rounds import Field
from tourney.evidence.tiers import Pulls
from tourney.formats import tiers
from tourney.formats.tiers.boundaries import cut, gaps
from tourney.formats.tiers.contest import TiersContest
from tourney.formats.tiers.tight import TightTiers
from tourney.simulation.fields import RecordedField, read_field

_BETWEEN_CHECKS = 0.03  # of the rounds so far


def real_fields() -> dict[str, RecordedField]:
    folder = os.environ.get("TOURNEY_FIELDS")
    fields = {path.stem: read_field(path) for path in sorted(Path(folder).glob("*.csv"))} if folder else {}
    if not fields:
        print("Real fields are skipped: name a folder of CSV files in TOURNEY_FIELDS.", file=sys.stderr)
    return fields


def uniform(players: int) -> Floats:
    return 1 - np.arange(1, players + 1) / players


def normal(players: int, rng: np.random.Generator, deviation: float = 0.01) -> Floats:
    return rng.normal(0.5, deviation, players).clip(0, 1)


def fifths(players: int) -> Ints:
    return np.diff(np.arange(6) * players // 5)


def play_rule(means: Floats, sizes: Ints, rng: np.random.Generator, **given: object) -> tuple[Ints, int, int]:
    """The tiers that one of our rules gives, with its pulls and the number of times it waited for results."""
    given |= {"tiers": sizes.tolist(), "seed": int(rng.integers(2**62))}
    contest = tiers.start(formats.settings_for(tiers.FORMAT.name, given), Field.of(len(means)))
    batches = 0
    while contest.ending() is None and (rounds := next_batch(contest)):
        matches = contest.in_question * rounds
        if compares_pairs(contest):
            scores = (rng.random((rounds, len(means))) < means) * contest.in_question
            won = scores.sum(axis=0).astype(float)
            bet_on_pairs(contest, scores)
        else:
            won = rng.binomial(matches, means).astype(float)
        contest.round += rounds
        contest.test.spent += int(matches.sum())
        pulls = Pulls(matches.astype(float), won, won, np.zeros(len(means), bool), rounds)
        contest.test.narrow(pulls, contest.round)
        contest.note_pulls(pulls)
        contest.decide()
        batches += 1
    return contest.likeliest_tiers(contest.test.totals.mean()), contest.test.spent, batches


def compares_pairs(contest: TiersContest) -> bool:
    return isinstance(contest, TightTiers) and contest.test.rivalries.players > 0


def bet_on_pairs(contest: TightTiers, won: Mask) -> None:
    """Many rounds without draws at once, with a row for each."""
    wanted, capital = contest.in_question, contest.test.rivalries.capital
    ahead = (won.T.astype(float) @ ~won * (wanted & wanted[:, None]))[..., None]
    capital.by_stake += ahead * np.log1p(capital.stakes) + ahead.swapaxes(0, 1) * np.log1p(-capital.stakes)
    contest.test.rivalries.declare(capital.by_stake)


def next_batch(contest: TiersContest) -> int:
    affordable = contest.test.budget_left / np.count_nonzero(contest.in_question)
    if contest.drawable_through != contest.last_round:
        return int(min(contest.drawable_through - contest.round, affordable))
    if contest.settings.budget is not None:
        return int(affordable)
    # The tight bounds may be checked after every round. Checking less often can only cost them pulls.
    return 1 + int(contest.round * _BETWEEN_CHECKS)


def unif(means: Floats, sizes: Ints, budget: int, rng: np.random.Generator) -> Ints:
    """Everyone gets the same number of pulls."""
    return cut(rng.binomial(budget // len(means), means).astype(float), sizes, rng.random(len(means)))


def sar(means: Floats, sizes: Ints, budget: int, rng: np.random.Generator) -> Ints:
    """Successive accepts and rejects (Bubeck, Wang and Viswanathan): n − 1 phases, each placing the clearest case."""
    players = len(means)
    log_bar = 0.5 + (1 / np.arange(2, players + 1)).sum()
    tier, room, won, lot = np.zeros(players, np.int64), sizes.copy(), np.zeros(players), rng.random(players)
    seats, pulls = np.arange(players), 0
    while np.count_nonzero(room) > 1:
        quota = math.ceil((budget - players) / (log_bar * len(seats)))
        if quota > pulls:
            won[seats] += rng.binomial(quota - pulls, means[seats])
            pulls = quota
        by_score = cut(won[seats], room, lot[seats])
        clearest = (gaps(won[seats], room, by_score) - lot[seats] / 2).argmax()
        tier[seats[clearest]] = by_score[clearest]
        room[by_score[clearest] - 1] -= 1
        seats = np.delete(seats, clearest)
    tier[seats] = room.argmax() + 1
    return tier


def lucb_rank(means: Floats, sizes: Ints, delta: float, rng: np.random.Generator) -> tuple[Ints, int, int]:
    """LUCBRank (Katariya and others): at each open line, pull the lowest bound above it and the highest below.

    The bounds are Kullback-Leibler's, at the rate ln(n t^1.1 / δ). To finish in seconds, a step gives an arm 1% more
    pulls than it has, and counts as that many of the algorithm's rounds.
    """
    players = len(means)
    pulls, won, lot = np.ones(players, np.int64), rng.binomial(1, means), rng.random(players)
    lines, rounds = sizes.cumsum()[:-1].tolist(), 1
    while True:
        score = won / pulls
        low, high = _kl_bounds(score, math.log(players * rounds**1.1 / delta) / pulls)
        order = np.lexsort((-lot, -score))
        pairs = {line: (order[low[order[:line]].argmin()], order[line + high[order[line:]].argmax()]) for line in lines}
        lines = [line for line, (upper, lower) in pairs.items() if low[upper] <= high[lower]]
        if not lines:
            return cut(score, sizes, lot), int(pulls.sum()), rounds
        steps = [1 + min(pulls[arm] for arm in pairs[line]) // 100 for line in lines]
        for line, step in zip(lines, steps, strict=True):
            for arm in pairs[line]:
                pulls[arm] += step
                won[arm] += rng.binomial(step, means[arm])
        rounds += int(sum(steps)) // len(steps)


def _kl_bounds(score: Floats, allowed: Floats) -> Floats:
    """The means furthest below and above each score whose divergence from it is `allowed`, by Newton's method."""
    p = np.array([1 - score, score]).clip(1e-9, 1 - 1e-6)
    # Both starting points lie beyond the root, from where the steps on a convex function never overshoot.
    entropy = -p * np.log(p) - (1 - p) * np.log1p(-p)
    q = np.minimum(p + np.sqrt(allowed / 2), 1 - np.exp(-(allowed + entropy) / (1 - p))).clip(max=1 - 1e-9)
    for _ in range(3):
        excess = np.maximum(-entropy - p * np.log(q) - (1 - p) * np.log1p(-q) - allowed, 0)
        q -= excess * q * (1 - q) / (q - p)
    return np.array([1 - q[0], q[1]])
