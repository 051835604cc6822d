"""The shortlist, the Elo intervals and the rank ranges, and what scores and ratings add.

16 players with a spread of 200 Elo play a race, unless a row says otherwise. Good ratings are wrong by 100 Elo and
rough ones by 200. The favourite is whoever has the highest stated chance. Shortlist, intervals and ranges claim 95%.
With scores, the race ranks by strength unless a row says otherwise. A rally of a game to 11 has 0.255 of the game's
log-odds. `benchmarks/sports.py` has the other sports, whose scales the model is never told. The second table gives the
winner's stated chance less the true one, in points, by the winner's seeding and by what was stated.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.race import SEED, print_header, print_row, scale_option, shown
from benchmarks.sports import Case
from tourney.domain.arrays import Floats
from tourney.simulation.study import Estimate
from tourney.simulation.workers import run_trials
from tourney.stats.estimates import estimate

SCORES = (("evidence", "scores"), ("rank_by", "strength"))
RUNS, FEWER_RUNS = 2_500, 500
CASES = {
    "No ratings": (Case(), RUNS),
    "No ratings, spreads of 70 to 400": (Case(spread=(70, 400)), RUNS),
    "Good ratings": (Case(ratings="good"), RUNS),
    "Rough ratings": (Case(ratings="rough"), FEWER_RUNS),
    "Useless ratings": (Case(ratings="useless"), RUNS),
    "Reversed ratings": (Case(ratings="reversed"), FEWER_RUNS),
    "Half are unrated": (Case(ratings="half missing"), RUNS),
    "40% draws": (Case("draws"), RUNS),
    "40% draws, good ratings": (Case("draws", "good"), FEWER_RUNS),
    "`elimination`": (Case(format="elimination"), FEWER_RUNS),
    "`elimination`, good ratings": (Case(format="elimination", ratings="good"), FEWER_RUNS),
    "Games to 11, 5 rounds": (Case("to 11", rounds=5, settings=SCORES), RUNS),
    "Games to 11": (Case("to 11", settings=SCORES), RUNS),
    "Games to 11, by points": (Case("to 11", settings=SCORES[:1]), FEWER_RUNS),
    "Games to 11, half without a score": (Case("to 11", settings=SCORES, unscored=0.5), FEWER_RUNS),
    "Games to 11, good ratings": (Case("to 11", "good", settings=SCORES), FEWER_RUNS),
    "Best of 3 sets": (Case("sets", settings=SCORES), FEWER_RUNS),
    "Goals": (Case("goals", settings=SCORES), FEWER_RUNS),
    "Runaway scores": (Case("runaway", settings=SCORES), FEWER_RUNS),
    "One score in 30 mistyped": (Case("freaks", settings=SCORES), FEWER_RUNS),
    "Margins that say nothing": (Case("idle margins", settings=SCORES), FEWER_RUNS),
}


@dataclass(frozen=True)
class Claims:
    case: Case
    seed: int = SEED

    def __call__(self, run: int) -> tuple[float, ...]:
        elo, contest, results = self.case.play(self.seed, run)
        order, best = contest.assess(results).order, elo.argmax()
        found = estimate(results.estimated, np.ones(len(elo), bool), order=order, possible=contest.may_be_strongest)
        # Results show only differences, so the truth is put on the estimates' level.
        truth, rank = elo - elo.mean() + found.elo[:, 0].mean(), np.argsort(np.argsort(-elo)) + 1
        ratings, winner = contest.field.ratings, order[0]
        return (
            elo[best] - elo[order[0]],
            found.shortlisted.sum(),
            found.shortlisted[best],
            found.chance.max(),
            found.chance.argmax() == best,
            np.mean((found.elo[:, 1] <= truth) & (truth <= found.elo[:, 2])),
            np.mean((found.ranks[:, 0] <= rank) & (rank <= found.ranks[:, 1])),
            np.mean(found.ranks[:, 1] - found.ranks[:, 0] + 1),
            found.chance[winner],
            winner == best,
            np.nan if np.isnan(ratings[winner]) else 1 + np.sum(ratings > ratings[winner]),
        )


def misstated(stated: Floats, right: Floats, seeding: Floats) -> list[str]:
    groups = (stated >= 0, seeding == 1, seeding > 1, np.isnan(seeding), stated < 0.5, stated >= 0.5)
    return [shown(Estimate.mean_of((stated - right)[each]), 100, "+") if each.sum() > 1 else "" for each in groups]


def main(arguments: Sequence[str] = ()) -> None:
    parser = scale_option(__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--only", default="", help="the rows whose labels contain this")
    options = parser.parse_args(arguments)
    print_header(
        "16 × 7", "Runs", "Elo lost", "Shortlist, median", "Mean", "Holds the strongest, %",
        "Favourite's stated chance, %", "Less the true", "Elo intervals covering, %", "Rank ranges covering, %",
        "Ranks wide",
    )  # fmt: skip
    by_winner = {}
    for label, (case, runs) in CASES.items():
        if options.only not in label:
            continue
        (table,) = run_trials([(Claims(case, options.seed), max(2, round(runs * options.scale)))], workers=1)
        lost, listed, held, stated, right, covered, ranked, width, *winners = table.T
        if runs == RUNS:
            by_winner[label] = misstated(*winners)
        print_row(
            label,
            f"{len(table):,}",
            shown(Estimate.mean_of(lost)),
            f"{np.median(listed):g}",
            f"{Estimate.mean_of(listed):.2f}",
            shown(Estimate.share_of(held), 100),
            f"{100 * stated.mean():.1f}",
            shown(Estimate.mean_of(stated - right), 100, "+"),
            shown(Estimate.mean_of(covered), 100),
            shown(Estimate.mean_of(ranked), 100),
            f"{width.mean():.1f}",
        )
    print()
    print_header("The winner", "Any", "Top seed", "Another seed", "Unrated", "Stated under 50%", "50% or more")
    for label, cells in by_winner.items():
        print_row(label, *cells)


if __name__ == "__main__":
    main(sys.argv[1:])
