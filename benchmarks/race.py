"""The race against Swiss, knockout and round robin on invented fields.

True ratings are normal with a spread of 200 Elo, there are no draws, and nobody is seeded. Elo lost is the best
player's rating less the winner's. Run k has the same players under every method, and differences are taken run by run
over the runs that both rows have. [Hindsight](proofs/race.md#scoring-in-hindsight) estimates the same average with less
noise. FIDE Dutch Swiss is py4swiss 0.3.1. Swiss breaks ties by Buchholz, then Sonneborn-Berger.
"""

import argparse
import sys
from collections.abc import Sequence

from benchmarks import swiss
from tourney.simulation.fields import RandomField
from tourney.simulation.play import Method
from tourney.simulation.study import Estimate, Outcomes, Study, method_named

SEED = 2026  # nothing was tuned on it
RUNS, FEWER_RUNS = 4_000, 500
DUTCH_RUNS = {16: 1_000, 32: 400}  # py4swiss takes 20 to 80 times as long as a race
EVENTS = ((16, 7), (32, 9), (16, 15))


def shown(estimate: Estimate, scale: float = 1, sign: str = "") -> str:
    return f"{scale * estimate.value:{sign}.1f} ± {scale * estimate.standard_error:.1f}".replace("-", "−")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*labels: str) -> None:
    print_row(*labels)
    print("|" + "---|" * len(labels))


def scale_option(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--scale", type=float, default=1, help="multiply the number of runs by this")
    return parser


def methods(players: int, rounds: int) -> list[tuple[str, Method, int]]:
    """The baseline first."""

    def named(name: str, **settings: object) -> Method:
        return method_named(name, {"rounds": rounds, **settings}, players)[0]

    if rounds >= players - 1:
        baselines = [("Round robin", named("round-robin"), RUNS)]
    else:
        dutch = [("FIDE Dutch Swiss", swiss.DutchSwiss(rounds), DUTCH_RUNS[players])]
        baselines = [*(dutch if swiss.INSTALLED else []), ("Plain Swiss", named("swiss", **swiss.BY_LOT), RUNS)]
    return [
        *baselines,
        ("Knockout", named("knockout"), RUNS),
        ("Race", named("race"), RUNS),
        ("Race, `--cut`", named("race", cut=True), RUNS if players == 32 else FEWER_RUNS),
        ("Race, `--cut-to 2`", named("race", cut_to=2), FEWER_RUNS),
        ("Race, `--max-meetings 1`", named("race", max_meetings=1), FEWER_RUNS),
    ]


def differences(ours: Outcomes, baseline: Outcomes) -> list[str]:
    """On the fields that both played."""
    if ours is baseline:
        return ["", ""]
    shared = min(len(ours.rounds), len(baseline.rounds))
    return [
        shown(Estimate.mean_of(mine[:shared] - theirs[:shared]), sign="+")
        for mine, theirs in (
            (ours.merit_lost, baseline.merit_lost),
            (ours.lost_in_hindsight, baseline.lost_in_hindsight),
        )
    ]


def main(arguments: Sequence[str] = ()) -> None:
    scale = scale_option(__doc__).parse_args(arguments).scale
    if not swiss.INSTALLED:
        print(swiss.MISSING, file=sys.stderr)
    for players, rounds in EVENTS:
        print(f"\n### {players} players × {rounds} rounds\n")
        print_header(
            "Method", "Runs", "Best crowned, %", "Elo lost", "Less the first row's",
            "Elo lost, in hindsight", "Less the first row's", "Matches",
        )  # fmt: skip
        baseline = None
        for label, method, runs in methods(players, rounds):
            outcomes = Study(method, RandomField(players), SEED, hindsight=True).run(max(2, round(runs * scale)))
            baseline = baseline or outcomes
            plain, sharper = differences(outcomes, baseline)
            print_row(
                label,
                f"{len(outcomes.rounds):,}",
                shown(Estimate.share_of(outcomes.best_crowned), 100),
                shown(Estimate.mean_of(outcomes.merit_lost)),
                plain,
                shown(Estimate.mean_of(outcomes.lost_in_hindsight)),
                sharper,
                f"{outcomes.matches.mean():.0f}",
            )


if __name__ == "__main__":
    main(sys.argv[1:])
