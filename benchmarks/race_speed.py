"""How long a race's pairing, the strength model and `tourney plan` take.

py4swiss is timed on the same position as the race, without reading its file.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import swiss
from benchmarks.race import SEED, print_header, print_row
from tourney import formats
from tourney.domain.rounds import Field, Round
from tourney.simulation.fields import RandomField
from tourney.simulation.planner import plan
from tourney.simulation.study import referee_for
from tourney.stats.meetings import Meetings
from tourney.stats.strength import fit_strengths

PLAYERS, ROUNDS_PLAYED = 1_000, 3


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def pairing() -> None:
    """Both pair the same position."""
    referee, present = referee_for(RandomField(PLAYERS), SEED, 0), np.ones(PLAYERS, bool)
    race = formats.start(formats.settings_for("race", {"rounds": 11}), Field.of(PLAYERS))
    dutch = swiss.DutchEvent(PLAYERS, 11)
    for number in range(1, ROUNDS_PLAYED + 1):
        draw = race.draw(present, referee.rng)
        outcome = referee.play(draw.a, draw.b)
        race.take(Round.as_drawn(number, draw, outcome, present, race.contenders))
        dutch.record(draw.a, draw.b, outcome, draw.byes)
    ours = cpu_seconds(lambda: race.explain(race.draw(present, referee.rng)))
    print_header(f"Pairing round {ROUNDS_PLAYED + 1} of {PLAYERS:,} players", "CPU time", "Against the race")
    print_row("Race, with its explanations", f"{1000 * ours:.1f} ms", "")
    if not swiss.INSTALLED:
        print(swiss.MISSING, file=sys.stderr)
    elif dutch.pair() is not None:
        print_row("py4swiss", f"{dutch.pairing_seconds:.1f} s", f"{dutch.pairing_seconds / ours:,.0f} times")


def fit_with_chances(meetings: Meetings) -> None:
    fit_strengths(meetings).chances(np.ones(meetings.players, bool))


def model() -> None:
    print_header("Players", "Matches", "Fit, CPU ms", "With chances, CPU ms", "Peak allocation, MB")
    for players, rounds in ((16, 7), (32, 9), (256, 10), (1_000, 200), (4_096, 12), (10_000, 20)):
        referee = referee_for(RandomField(players), SEED, 0)
        for _ in range(rounds):
            referee.play(*referee.rng.permutation(players).reshape(2, -1))
        meetings = referee.meetings()
        fit, both = (cpu_seconds(partial(work, meetings)) for work in (fit_strengths, fit_with_chances))
        tracemalloc.start()
        fit_with_chances(meetings)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(
            f"{players:,}", f"{referee.matches:,}", f"{1000 * fit:.1f}", f"{1000 * both:.1f}", f"{peak / 1e6:.1f}"
        )


def planning() -> None:
    print_header("Plan", "Workers", "Wall time", "Runs a format")
    for players, rounds, workers in ((32, 9, None), (32, 9, 1), (1_000, 12, None), (10_000, 17, None)):
        start = time.perf_counter()
        runs = [len(row.outcomes.rounds) for row in plan(players, rounds, workers=workers).rows]
        seconds = time.perf_counter() - start
        print_row(f"{players:,} × {rounds}", workers or "every core", f"{seconds:.1f} s", f"{min(runs)} to {max(runs)}")


def main() -> None:
    for table in (pairing, model, planning):
        table()
        print()


if __name__ == "__main__":
    main()
