"""The games that two engines need with `--paired` and `--epsilon`, beside the pentanomial generalized SPRT of engine
testing. That tests ½ − ε against ½ + ε with both errors at 5%, which is what tourney promises at 95%. Both see the same
pairs of games. *Worse* is how often the weaker engine was named, which is an error from a gap of ε on; ± is one
standard error. ε = 0.02 is 14 Elo. *Normal* is the test's common approximation, and *unpaired* is our rule for events
without `--paired`, given the same pairs in 15 or 20 runs.

Each simulated opening favours White by a normal number of Elo: 280 ± 80 in the unbalanced book, and 30 ± 60 in the
others. `tests/engines.py` has the model and the test. The second table is the guarantee where it is hardest to keep,
and the third one real event of `examples/engines.py`, played on until both rules had ended.
"""

import itertools
import math
import sys
from dataclasses import dataclass, replace

import numpy as np

import tourney
from benchmarks.page import ROOT
from tests.engines import BALANCED, BLITZ, UNBALANCED, Engines, exact_ratio, gsprt, normal_ratio
from tourney.runner import run_command
from tourney.simulation.workers import run_trials

BOOKS = {"unbalanced": UNBALANCED, "balanced": BALANCED, "weak engines": BLITZ}
# The book, ε, the gap in ε, the runs, and the runs of the unpaired rule.
CASES = [
    ("unbalanced", 0.02, 0, 150, 15),
    ("unbalanced", 0.02, 0.5, 150, 0),
    ("unbalanced", 0.02, 1, 1000, 20),
    ("unbalanced", 0.02, 2, 150, 20),
    ("unbalanced", 0.02, 4, 150, 20),
    ("balanced", 0.02, 1, 1000, 0),
    ("balanced", 0.02, 2, 100, 0),
    ("weak engines", 0.02, 1, 150, 0),
    ("unbalanced", 0.01, 1, 80, 0),
    ("unbalanced", 0.05, 0, 200, 0),
    ("unbalanced", 0.05, 1, 1000, 0),
    ("unbalanced", 0.05, 2, 200, 0),
]
OVER = 0.0505
NEAR_TIES = [
    ("2 equals, no ε, 300 pairs at most: one named beforehand goes out", Engines(UNBALANCED, (0, 0), {}, 300), 200),
    ("4 equals, the same", Engines(UNBALANCED, (0,) * 4, {}, 300), 150),
    ("3 just over ε = 0.05 behind: one is certified", Engines(UNBALANCED, (0, *[OVER] * 3), {"epsilon": 0.05}), 400),
    ("1 just over ε = 0.05 behind, few draws: the same", Engines(BLITZ, (0, OVER), {"epsilon": 0.05}), 800),
]
STRONGER, WEAKER, REAL_EPSILON = "stockfish nodes=1400", "stockfish nodes=1000", 0.05


@dataclass(frozen=True)
class Beside:
    engines: Engines

    def __call__(self, run):
        games, winner, _ = self.engines(run)
        figures, coming = [games, winner == 1], self.engines.shares(run)
        shares = [*itertools.islice(coming, games // 2)]
        for log_ratio in (exact_ratio, normal_ratio):
            while not (ended := gsprt(shares, self.engines.settings["epsilon"], 0.05, log_ratio)):
                shares += itertools.islice(coming, len(shares))
            figures += [2 * ended[0], ended[1]]
        return figures


def rate(happened):
    return f"{happened.mean():.1%} ± {math.sqrt(happened.var() / len(happened)):.1%}"


def simulated():
    print("| Book, draws | ε | Gap | Runs | Games | SPRT | Ratio | Worse | Worse, SPRT ", end="")
    print("| Ratio to normal | Worse, normal | Unpaired |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
    for book, epsilon, gap, runs, unpaired_runs in CASES:
        engines = Engines(BOOKS[book], (0, gap * epsilon), {"epsilon": epsilon})
        ours, our_errors, theirs, their_errors, normal, its_errors = run_trials([(Beside(engines), runs)], 1)[0].T
        ratio = ours.mean() / theirs.mean()
        error = (ours - ratio * theirs).std() / theirs.mean() / math.sqrt(runs)
        unpaired = replace(engines, settings={"epsilon": epsilon, "paired": False})
        before = f"{np.mean([unpaired(run)[0] for run in range(unpaired_runs)]):,.0f}" if unpaired_runs else ""
        worse = [rate(errors) if gap else "" for errors in (our_errors, their_errors, its_errors)]
        print(
            f"| {book}, {BOOKS[book].draws:.0%} | {epsilon} | {gap * epsilon:g} | {runs:,} | {ours.mean():,.0f} | "
            f"{theirs.mean():,.0f} | {ratio:.2f} ± {error:.2f} | {worse[0]} | {worse[1]} | "
            f"{ours.mean() / normal.mean():.2f} | {worse[2]} | {before} |"
        )


def near_ties():
    print("\n| Case | Runs | How often |\n|---|--:|--:|")
    for label, engines, runs in NEAR_TIES:
        _, winner, best_is_out = run_trials([(engines, runs)], workers=1)[0].T
        print(f"| {label} | {runs} | {rate((winner > 0) | (best_is_out > 0))} |")


def real():
    command = [sys.executable, str(ROOT / "examples" / "engines.py"), "{a}", "{b}", "{seed}"]
    settings = {"players": [STRONGER, WEAKER], "seed": 1, "paired": True}

    def shares(event):
        scores = ((match.recorded.a_score, match.a) for match in event.matches(all=True) if match.result)
        return [score if a == STRONGER else 1 - score for score, a in scores]

    event = tourney.create(None, epsilon=REAL_EPSILON, **settings)
    run_command(event, command)
    seen = shares(event)
    # Another event supplies any further pairs that the test needs.
    more = tourney.create(None, "round-robin", cycles=100, **settings | {"seed": 2})
    while (ended := gsprt(seen + shares(more), REAL_EPSILON, 0.05)) is None:
        run_command(more, command, max_matches=1)
    counts = ", ".join(str(seen.count(share / 4)) for share in range(5))
    print(f"\n| `{STRONGER}` against `{WEAKER}`, ε = {REAL_EPSILON} | Games | Winner |\n|---|--:|---|")
    print(f"| tourney, on pairs of 0, ½, 1, 1½ and 2 points: {counts} | {2 * len(seen)} | `{event.winner}` |")
    print(f"| SPRT | {2 * ended[0]} | `{(STRONGER, WEAKER)[ended[1]]}` |")


def main() -> None:
    simulated()
    near_ties()
    real()


if __name__ == "__main__":
    main()
