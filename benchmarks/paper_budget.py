"""Karpov and Zhang's experiments with a fixed budget: arms misplaced, over 100 runs.

An arm is a coin with a known bias, and a batch is one binomial draw. UNIFORM has 500 means 1 − i/n, and NORMAL draws
them around 0.5 with a deviation of 0.01. The Borda scores of the 43 `rps_bots` stand in for the paper's MOVIE. SRank
and tight are the product's code. UNIF and SAR are our own implementations, for the benchmarks only.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks import paper_arms
from benchmarks.paper_arms import fifths, play_rule, real_fields, sar, unif
from benchmarks.plotting import PLOTS, line_plot
from benchmarks.race import SEED, print_header, print_row
from tourney.domain.arrays import Floats, Ints
from tourney.simulation.study import Estimate, misplaced

ARMS, TOP, RUNS = 500, 10, 100
Method = Callable[[Floats, Ints, int, np.random.Generator], Ints]
Arms = Callable[[np.random.Generator], Floats]


def _ours(means: Floats, sizes: Ints, budget: int, rng: np.random.Generator, **given: object) -> Ints:
    return play_rule(means, sizes, rng, budget=budget, **given)[0]


METHODS: dict[str, Method] = {
    "UNIF": unif,
    **{f"SRank, R = {batches}": partial(_ours, bounds="published", batches=batches) for batches in (2, 5, 10)},
    "Tight": _ours,
    "SAR": sar,
}


def errors(method: Method, arms: Arms, sizes: Ints, budget: int) -> Estimate:
    wrong = []
    for run in range(RUNS):
        rng = np.random.default_rng([SEED, run])
        means = arms(rng)
        wrong.append(misplaced(method(means, sizes, budget, rng), means))
    return Estimate.mean_of(np.array(wrong, float))


def compare(name: str, arms: Arms, budgets: tuple[int, ...], top: bool) -> str:
    players = len(arms(np.random.default_rng(0)))
    task, sizes = (f"top {TOP}", np.array([TOP, players - TOP])) if top else ("five tiers", fifths(players))
    # SAR is for a top alone.
    methods = {label: method for label, method in METHODS.items() if top or method is not sar}
    lines: dict[str, list[float]] = {label: [] for label in methods}
    for budget in budgets:
        cells = []
        for label, method in methods.items():
            wrong = errors(method, arms, sizes, budget)
            lines[label].append(wrong.value)
            cells.append(f"{wrong.value:.2f} ± {wrong.standard_error:.2f}")
        print_row(f"{name}, {task}" if budget == budgets[0] else "", f"{budget:,}", *cells, *[""] * (not top))
    return line_plot(
        PLOTS / f"budget_{name.lower()}_{'top' if top else 'five'}.svg",
        f"{name}: {task} of {players}",
        "Budget, in pulls",
        "Misplaced",
        {label: (budgets, values) for label, values in lines.items()},
        log_x=True,
    )


def main() -> None:
    fields: list[tuple[str, Arms, tuple[int, ...]]] = [
        ("UNIFORM", lambda rng: paper_arms.uniform(ARMS), (10_000, 50_000, 200_000, 1_000_000)),
        ("NORMAL", partial(paper_arms.normal, ARMS), (100_000, 1_000_000, 10_000_000, 100_000_000)),
    ]
    if real := [(name, field) for name, field in real_fields().items() if field.size > TOP]:
        name, largest = max(real, key=lambda named: named[1].size)
        fields.append((name, lambda rng: largest.table.merit, (5_000, 50_000, 500_000, 5_000_000)))
    print_header("Arms", "Budget", *METHODS)
    plots = [compare(name, arms, budgets, top) for top in (True, False) for name, arms, budgets in fields]

    print()
    print_header("Share of 50,000 pulls spent on UNIFORM's top 10", "R = 2", "R = 5", "R = 10")
    arms_and_sizes = paper_arms.uniform(ARMS), np.array([TOP, ARMS - TOP])
    for label, bounds in (("SRank", "published"), ("Tight", "tight")):
        rng = np.random.default_rng(SEED)
        spent = (play_rule(*arms_and_sizes, rng, budget=50_000, batches=r, bounds=bounds)[1] for r in (2, 5, 10))
        print_row(label, *(f"{pulls / 50_000:.1%}" for pulls in spent))
    print(*plots, sep="\n")


if __name__ == "__main__":
    main()
