"""`leaderboard`: its order beside evalica's, what its intervals cover, and how often it certifies or warns in error.

Simulated fields are spread by 150 Elo, and 30% of the votes between equals are ties. In an uneven one, how often a
model is in a vote is log-normal. `llm_crowd`, from the folder in `TOURNEY_FIELDS`, is 1,499 of Dmitry Ustalov's LLMFAO
crowd votes (CC BY 4.0); for its coverage each pair's votes are drawn again from its record, and the truth is evalica's
fit of the record. At near-ties the rivals are 2 Elo behind, and the log is looked at 8 times as it doubles. The bound
allows 5%.
"""

import csv
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

import tourney
from benchmarks.race import print_header, print_row, shown
from tests.arena import Arena, looked_at_as_it_grows
from tourney.domain.arrays import Floats, Ints
from tourney.ratings.leaderboard import Leaderboard, rank
from tourney.simulation.study import Estimate

Rows = Sequence[tuple[str, str, str]]
Case = tuple[Arena, Ints]
LOOKS = [50 * 2**doublings for doublings in range(8)]
BATCH, MOST_BOUGHT = 500, 40_000


def evalica_elo(rows: Rows) -> dict[str, float]:
    import evalica

    winners = {"model_a": evalica.Winner.X, "tie": evalica.Winner.Draw, "model_b": evalica.Winner.Y}
    a, b, told = zip(*rows, strict=True)
    elo = 400 * np.log10(evalica.bradley_terry(a, b, [winners[each] for each in told], limit=1000).scores)
    return dict(1500 + elo - elo.mean())


def agreement(board: Leaderboard, theirs: dict[str, float]) -> list[str]:
    ours, elo = np.array([(player.elo, theirs[player.name]) for player in board]).T
    agreed = (elo[:, None] > elo)[np.triu_indices(len(elo), 1)]
    return [f"{agreed.sum():,} of {len(agreed):,}", f"{100 * agreed.mean():.1f}", f"{np.abs(ours - elo).mean():.1f}"]


def real_votes(path: Path) -> tuple[list[str], Ints]:
    with path.open(encoding="utf-8") as file:
        records = [*csv.reader(file)][1:]
    names = sorted({name for record in records for name in record[:2]})
    log = [
        (names.index(a), names.index(b), outcome)
        for a, b, *counts in records
        for outcome, times in enumerate(counts)
        for _ in range(int(times))
    ]
    return names, np.array(log).T


def drawn_again(arena: Arena, log: Ints, rng: np.random.Generator) -> Case:
    _, starts, pair, sizes = np.unique(
        log[0] * 1000 + log[1], return_index=True, return_inverse=True, return_counts=True
    )
    return arena, log[:, starts[pair] + rng.integers(0, sizes[pair])]


def covered(arena: Arena, log: Ints, times: int) -> list[float]:
    totals, truth = arena.totals(log, times), arena.elo
    free, anchored = (sorted(rank(totals, anchor), key=lambda p: p.id) for anchor in (None, (arena.names[0], truth[0])))
    ranks = (-truth).argsort().argsort() + 1
    return [
        np.mean([p.elo_low <= elo <= p.elo_high for p, elo in zip(free, truth, strict=True)]),
        np.mean([p.elo_low <= elo <= p.elo_high for p, elo in zip(anchored[1:], truth[1:], strict=True)]),
        np.mean([p.rank_range[0] <= true <= p.rank_range[1] for p, true in zip(free, ranks, strict=True)]),
        free[truth.argmax()].shortlisted,
    ]


def simulated(players: int, votes: int, **options: float) -> Callable[[np.random.Generator], Case]:
    return lambda rng: (arena := Arena.drawn(rng, players, **options), arena.log(rng, votes))


def stronger_first(rng: np.random.Generator) -> Case:
    """In four votes of five."""
    arena = Arena.drawn(rng, 20)
    a, b = arena.pairs(rng, 5000)
    turned = (arena.elo[a] < arena.elo[b]) == (rng.random(len(a)) < 0.8)
    return arena, arena.votes(rng, np.where(turned, b, a), np.where(turned, a, b))


def in_a_circle(rng: np.random.Generator) -> Case:
    """Three of ten equals each score 65% against the next."""
    arena = Arena(np.full(10, 1500.0))
    log = arena.log(rng, 10_000)
    among = (log[:2] < 3).all(axis=0) & (rng.random(log.shape[1]) < 0.3)
    log[2, among] = np.where((log[0] + 1) % 3 == log[1], 0, 2)[among]
    return arena, log


def bought(rng: np.random.Generator, chosen: bool) -> tuple[int, bool]:
    """The further votes to a certified best who is 30 Elo ahead, and whether that is the right one."""
    arena = Arena(np.array([1730.0, *np.linspace(1700, 1300, 19)]))
    log, seat = arena.log(rng, 5000), {name: place for place, name in enumerate(arena.names)}
    while (board := arena.board(log, as_evidence=True)).totals.weighed.ending() is None and log.shape[
        1
    ] < 5000 + MOST_BOUGHT:
        pairs = np.array([(seat[s.a], seat[s.b]) for s in board.suggest(BATCH, batch=True)]).T
        log = np.hstack([log, arena.votes(rng, *pairs) if chosen else arena.log(rng, 10 * BATCH)])
    return log.shape[1] - 5000, board.winner == arena.names[0]


def runs(count: int) -> Iterator[np.random.Generator]:
    return (np.random.default_rng([13, run]) for run in range(count))


def shares(outcomes: Floats) -> list[str]:
    return [shown(Estimate.share_of(column), 100) for column in np.array(outcomes, float).T]


def main() -> None:
    fields = [
        ("100 models, 20,000 votes", simulated(100, 20_000), 100),
        ("30 models, 3,000 votes, uneven", simulated(30, 3000, uneven=True), 400),
        ("8 models, 200 votes, no ties", simulated(8, 200, ties=0), 1000),
        ("10 models, 100,000 votes", simulated(10, 100_000), 300),
        ("500 models, 20,000 votes", simulated(500, 20_000), 30),
    ]
    print_header("Log", "Pairs in evalica's order", "%", "Mean difference, Elo")
    if (crowd := Path(os.environ.get("TOURNEY_FIELDS", ""), "llm_crowd.csv")).exists():
        names, log = real_votes(crowd)
        by_seat = evalica_elo((stand_in := Arena(np.zeros(len(names)))).rows(log))
        truth = Arena(np.array([by_seat[name] for name in stand_in.names]))
        print_row("`llm_crowd`", *agreement(tourney.leaderboard(crowd), dict(zip(names, truth.elo, strict=True))))
        real = [("`llm_crowd`, drawn again", lambda rng: drawn_again(truth, log, rng), 500)]
    else:
        print("llm_crowd.csv is skipped: name its folder with TOURNEY_FIELDS.", file=sys.stderr)
        real = []
    for label, case, _ in fields[:2] + fields[3:]:
        arena, votes = case(next(runs(1)))
        print_row(label, *agreement(tourney.leaderboard(rows := arena.rows(votes)), evalica_elo(rows)))

    print()
    print_header("Truth covered, %", "Runs", "Elo ± interval", "With an anchor", "Rank range", "Best shortlisted")
    repeated = ("Not covered: 30 models, 1,000 votes each logged 3 times", simulated(30, 1000), 100)
    for label, case, count in (*real, *fields, repeated):
        *means, listed = np.array([covered(*case(rng), 3 if case is repeated[1] else 1) for rng in runs(count)]).T
        print_row(label, count, *(shown(Estimate.mean_of(each), 100) for each in means), *shares(listed[:, None]))

    print()
    print_header("`--as-evidence` at near-ties", "Runs", "Best ruled out, %", "Another certified, %")
    for label, players, options, times, count in (
        ("2 models", 2, {"ties": 0}, 1, 1000),
        ("5 models", 5, {}, 1, 500),
        ("2 models, the first side 70 Elo better, sides by lot", 2, {"first_side": 70}, 1, 500),
        ("Not covered: 2 models, each vote logged 3 times", 2, {"ties": 0}, 3, 200),
    ):
        arena = replace(Arena(np.array([1502.0, *[1500] * (players - 1)])), **options)
        print_row(label, count, *shares([looked_at_as_it_grows(arena, rng, LOOKS, times) for rng in runs(count)]))

    print()
    print_header("Warnings, % of logs", "Runs", "A favoured side", "A circle")
    for label, case, count in (
        ("False: 5 equals, 100 votes", simulated(5, 100, spread=0), 1000),
        ("False: 20 equals, 5,000 votes", simulated(20, 5000, spread=0), 1000),
        ("False: 100 equals, 100,000 votes, no ties", simulated(100, 100_000, spread=0, ties=0), 200),
        ("False: 20 models, the stronger first in 80% of 5,000 votes", stronger_first, 1000),
        ("True: the first side scores 53% between equals, 5,000 votes", simulated(20, 5000, first_side=21), 200),
        ("True: 3 of 10 equals score 65% in a circle, 10,000 votes", in_a_circle, 200),
    ):
        notes = (" ".join(arena.board(log).notes) for arena, log in map(case, runs(count)))
        print_row(label, count, *shares([("side" in text, "circle" in text) for text in notes]))

    print()
    print_header(
        "20 models and 5,000 votes, the best 30 Elo ahead", "Runs", "Median further votes", "Best certified, %"
    )
    for label, chosen, count in ((f"`next --batch {BATCH}`", True, 100), ("Pairs by lot", False, 40)):
        votes, right = np.array([bought(rng, chosen) for rng in runs(count)]).T
        median = f"{'over ' * int(np.median(votes) >= MOST_BOUGHT)}{np.median(votes):,.0f}"
        print_row(label, count, median, *shares(right[:, None]))


if __name__ == "__main__":
    main()
