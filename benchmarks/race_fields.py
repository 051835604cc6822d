"""The race against Swiss and knockout on real records, from the folder in `TOURNEY_FIELDS`.

The best player is the Borda winner, and the loss is in percentage points of Borda score.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks import swiss
from benchmarks.race import SEED, print_header, print_row, scale_option, shown
from tourney.simulation.fields import read_field
from tourney.simulation.study import Estimate, Study, method_named

RUNS = 1_500
DUTCH_RUNS, DUTCH_RUNS_IF_LARGE = 400, 100


def main(arguments: Sequence[str] = ()) -> None:
    parser = scale_option(__doc__)
    parser.add_argument("--fields", type=Path, default=os.environ.get("TOURNEY_FIELDS") or None)
    options = parser.parse_args(arguments)
    paths = sorted(options.fields.glob("*.csv")) if options.fields else []
    if not paths:
        print("Real fields are skipped: name a folder of CSV files with --fields or TOURNEY_FIELDS.", file=sys.stderr)
        return
    if not swiss.INSTALLED:
        print(swiss.MISSING, file=sys.stderr)

    print_header("Field", "Method", "Runs", "Best crowned, %", "Borda score lost, points", "Less the race's")
    for path in paths:
        field = read_field(path)
        large = field.size > 24
        rounds = 9 if large else 7
        methods = [
            (
                label,
                method_named(name, {"rounds": rounds} | (swiss.BY_LOT if name == "swiss" else {}), field.size)[0],
                RUNS,
            )
            for label, name in (("Race", "race"), ("Plain Swiss", "swiss"), ("Knockout", "knockout"))
        ]
        if swiss.INSTALLED:
            methods.insert(
                1, ("FIDE Dutch Swiss", swiss.DutchSwiss(rounds), DUTCH_RUNS_IF_LARGE if large else DUTCH_RUNS)
            )
        race = None
        for label, method, runs in methods:
            outcomes = Study(method, field, SEED).run(max(2, round(runs * options.scale)))
            lost = Estimate.mean_of(outcomes.merit_lost)
            race = race or lost
            # The field is the same in every run, so all runs count, as independent samples.
            gap = Estimate(lost.value - race.value, (lost.standard_error**2 + race.standard_error**2) ** 0.5)
            print_row(
                f"{path.stem}, {field.size} × {rounds}" if lost is race else "",
                label,
                f"{len(outcomes.rounds):,}",
                shown(Estimate.share_of(outcomes.best_crowned), 100),
                shown(lost, 100),
                "" if lost is race else shown(gap, 100, "+"),
            )


if __name__ == "__main__":
    main(sys.argv[1:])
