"""Karpov and Zhang's experiment with a fixed confidence: five equal tiers at 99%, medians of 5 runs.

The arms are those of [paper_budget](#paper_budget), in fields small enough for LUCBRank. NORMAL is redrawn until no gap
at a line is under 0.0002. Our LUCBRank uses Kullback-Leibler bounds, and pulls in steps of 1% of an arm's pulls so far;
its rounds are counted as if it pulled one at a time. The tight rule is played round by round, so it is left out where a
gap is under 0.01: that takes millions of rounds.
"""

import sys

import numpy as np

from benchmarks.paper_arms import fifths, lucb_rank, normal, play_rule, real_fields, uniform
from benchmarks.plotting import PLOTS, line_plot
from benchmarks.race import SEED, print_header, print_row
from tourney.domain.arrays import Floats
from tourney.domain.wording import roughly
from tourney.simulation.study import misplaced

DELTA, RUNS = 0.01, 5
SIZES = (10, 20, 40)
_TOO_CLOSE, _TOO_CLOSE_FOR_TIGHT = 0.0002, 0.01

METHODS = {
    "BRank": lambda means, sizes, rng: play_rule(means, sizes, rng, confidence=1 - DELTA, bounds="published"),
    "LUCBRank": lambda means, sizes, rng: lucb_rank(means, sizes, DELTA, rng),
    "Tight": lambda means, sizes, rng: play_rule(means, sizes, rng, confidence=1 - DELTA),
}


def closest_line(means: Floats) -> float:
    ranked, lines = np.sort(means)[::-1], fifths(len(means)).cumsum()[:-1]
    return float((ranked[lines - 1] - ranked[lines]).min())


def separable_normal(size: int) -> Floats:
    """The first draw of NORMAL without a near-tie at a line, which would outweigh everything else."""
    rng = np.random.default_rng(SEED)
    while closest_line(means := normal(size, rng)) < _TOO_CLOSE:
        pass
    return means


def compare(name: str, means: Floats) -> dict[str, float]:
    """The median pulls of each method."""
    if closest_line(means) < _TOO_CLOSE:
        print(f"{name} of {len(means)} is skipped: it has a tie at a line, which never ends.", file=sys.stderr)
        return {}
    pulls, waits, wrong = {}, {}, 0
    for label, method in METHODS.items():
        if label == "Tight" and closest_line(means) < _TOO_CLOSE_FOR_TIGHT:
            continue
        runs = [method(means, fifths(len(means)), np.random.default_rng([SEED, run])) for run in range(RUNS)]
        wrong += sum(misplaced(tiers, means) for tiers, _, _ in runs)
        pulls[label], waits[label] = np.median([figures for _, *figures in runs], axis=0)
    print_row(
        f"{name}, {len(means)}",
        f"{closest_line(means):.4f}",
        *(f"{float(f'{pulls[label]:.3g}'):,.0f}" if label in pulls else "" for label in METHODS),
        f"{pulls['BRank'] / pulls['LUCBRank']:.0f}",
        f"{waits['BRank']:,.0f}",
        roughly(waits["LUCBRank"]),
        wrong,
    )
    return pulls


def main() -> None:
    pulls = [f"{label}'s pulls" for label in METHODS]
    print_header("Arms", "Closest gap", *pulls, "BRank ÷ LUCBRank", "BRank's batches", "LUCBRank's rounds", "Misplaced")
    plots = []
    for name, arms in (("UNIFORM", uniform), ("NORMAL", separable_normal)):
        found = {size: medians for size in SIZES if (medians := compare(name, arms(size)))}
        everywhere = [label for label in METHODS if all(label in medians for medians in found.values())]
        series = {label: ([*found], [medians[label] for medians in found.values()]) for label in everywhere}
        title = f"{name}: five tiers at {1 - DELTA:.0%} confidence"
        path = PLOTS / f"confidence_{name.lower()}.svg"
        plots.append(line_plot(path, title, "Arms", "Pulls to finish", series, log_y=True))
    if fields := real_fields():
        name = max(fields, key=lambda name: fields[name].size)
        compare(name, fields[name].table.merit)
    print(*plots, sep="\n")


if __name__ == "__main__":
    main()
