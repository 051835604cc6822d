"""Whether the stated chances and intervals of a race are honest.

A spread of 70 to 400 Elo is drawn log-uniformly for each run, except in the last two rows. The intervals claim 95%. The
second table takes the first six rows together, by the chance that was stated.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from benchmarks.race import SEED, print_header, print_row, scale_option, shown
from tourney import formats
from tourney.formats.contest import Results
from tourney.formats.on_points import PointsContest
from tourney.simulation.fields import RandomField
from tourney.simulation.play import play_event
from tourney.simulation.study import Estimate, referee_for
from tourney.simulation.workers import run_trials

# The field, the rounds and the runs.
MIXED = [
    (RandomField(players, 70, draw_rate, spread_up_to=400), rounds, runs)
    for players, rounds in ((16, 7), (32, 9))
    for draw_rate, runs in ((0, 4_000), (0.4, 1_000), (0.7, 1_000))
]
OTHERS = [
    (RandomField(200, 70, spread_up_to=400), 10, 300),
    (RandomField(1_000, 70, spread_up_to=400), 12, 150),
    (RandomField(16, 80), 7, 1_000),
    (RandomField(16, 400), 7, 1_000),
]


@dataclass(frozen=True)
class Claims:
    source: RandomField
    rounds: int

    def __call__(self, run: int) -> tuple[float, ...]:
        referee, size = referee_for(self.source, SEED, run), self.source.size
        settings = formats.settings_for("race", {"rounds": self.rounds, "seed": run})
        contest = play_event(settings, referee.players, referee.rng).contest
        assert isinstance(contest, PointsContest)
        results = Results([""] * size, contest.tally, contest.history.meetings(), contest.strengths())
        table = contest.assess(results)
        leader, merit = table.order[0], referee.players.merit
        expected = 1 / (1 + 10 ** ((merit - merit[:, None]) / 400))
        score = (expected.sum(axis=1) - 0.5) / (size - 1)
        covered = (table.low <= score) & (score <= table.high)
        stated = results.strengths.chances(np.ones(size, bool))[leader]
        return (
            stated,
            leader == merit.argmax(),
            covered.mean(),
            covered[leader],
            contest.tally.draws.mean() / self.rounds,
        )


def main(arguments: Sequence[str] = ()) -> None:
    scale = scale_option(__doc__).parse_args(arguments).scale
    cases = MIXED + OTHERS
    tables = run_trials([(Claims(source, rounds), max(2, round(runs * scale))) for source, rounds, runs in cases])
    print_header(
        "Event", "Spread", "Drawn", "Runs", "Leader's stated chance, %", "Leader was best, %", "Difference",
        "Intervals covering, %", "The leader's, %",
    )  # fmt: skip
    for (source, rounds, _), table in zip(cases, tables, strict=True):
        stated, best, covered, leader_covered, drawn = table.T
        print_row(
            f"{source.size} × {rounds}",
            f"{source.spread:g}" + (f" to {source.spread_up_to:g}" if source.spread_up_to else ""),
            f"{drawn.mean():.0%}",
            f"{len(table):,}",
            f"{100 * stated.mean():.1f}",
            f"{100 * best.mean():.1f}",
            shown(Estimate.mean_of(stated - best), 100, "+"),
            shown(Estimate.mean_of(covered), 100),
            shown(Estimate.share_of(leader_covered), 100),
        )

    print()
    print_header("Stated chance", "Runs", "Stated on average, %", "Leader was best, %")
    stated, best = np.concatenate(tables[: len(MIXED)]).T[:2]
    for low, high in pairwise((0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1)):
        if (band := (low < stated) & (stated <= high)).any():
            actual = shown(Estimate.share_of(best[band]), 100)
            print_row(f"{low:.0%} to {high:.0%}", f"{band.sum():,}", f"{100 * stated[band].mean():.1f}", actual)


if __name__ == "__main__":
    main(sys.argv[1:])
