"""Ordinary situations that tempt a wrong certificate, under default settings. The rule allows 5%.

The best is 10 Elo ahead, and an error is that they are ruled out or another is certified. In a circle, any certificate
is an error. `tests/temptations.py` has each situation in full. The last rows are what the product cannot tell.
"""

import sys

from benchmarks.free import figures, share
from benchmarks.race import print_header, print_row
from tests.temptations import (
    Circle,
    CircleInRounds,
    Crashing,
    MostlySecond,
    ParallelJobs,
    SharedPrompts,
    SidesInTurn,
    SortedEvenings,
)

SITUATIONS = [
    ("A ring of three, and a newcomer with 3 games: leaderboard", Circle(3), 200),
    ("The same, and a newcomer with no games: event", Circle(0), 60),
    ("A ring among four, in rounds", CircleInRounds(), 60),
    ("16 jobs in free order, the first mover scores 80%", ParallelJobs(), 200),
    ("Sides in turn in `borda`, the first mover scores 80%", SidesInTurn(), 40),
    ("The best is always second, the first side scores 55%: leaderboard", MostlySecond("leaderboard", 3000), 400),
    ("The same: log in `borda`", MostlySecond("borda", 3000), 60),
    ("The same: 400 games typed into a ladder", MostlySecond("typed", 400), 100),
    (
        "The best is second in 3 of 4, the first side scores 80%: leaderboard",
        MostlySecond("leaderboard", 300, 0.8, 0.75),
        400,
    ),
    ("The same: 100 games typed into a ladder", MostlySecond("typed", 100, 0.8, 0.75), 200),
    ("100 prompts with 20 votes each: leaderboard", SharedPrompts("leaderboard", 100), 400),
    ("20 prompts with 50 votes each: leaderboard", SharedPrompts("leaderboard", 20, 50), 400),
    ("The same, among 5 models: log in `elimination`", SharedPrompts("elimination", 20, 50, 5), 100),
    ("The same: log in `borda`", SharedPrompts("borda", 20, 50, 5), 100),
    ("20 evenings typed wins first, the best wins 52%", SortedEvenings(20), 200),
    ("The same, in `borda`", SortedEvenings(20, "borda"), 100),
    ("A bot crashes whenever it is behind: 2 bots", Crashing(2), 60),
    ("The same: 6 bots", Crashing(6), 60),
    ("It crashes in half of its losses: 6 bots", Crashing(6, 0.5), 60),
    ("Cannot tell: it crashes in half of its losses, 2 bots", Crashing(2, 0.5), 30),
    ("Cannot tell: the best is always second, the first side scores 65%", MostlySecond("leaderboard", 1000, 0.65), 100),
]


def main() -> None:
    print_header("Situation", "Runs", "Wrong, %")
    for label, trial, runs in SITUATIONS:
        if not sys.argv[1:] or any(word in label for word in sys.argv[1:]):
            print_row(label, runs, share(figures(trial, runs)[0]))


if __name__ == "__main__":
    main()
